from intents.blocks import Row, action
from intents.catalogue.candidates import role_of
from intents.registry import Drawn, Read
from intents.wording import Viewer, counted, lead, shown_of, table
from services.search.dto import Hits
from services.search.service import search_candidates


def _hits(found: Hits, viewer: Viewer) -> Drawn:
    if not found.total or found.is_approximate:
        yield lead(f"Nobody matches “{found.query}”." + (" These names are close." if found.total else ""))
    else:
        matches = counted(found.total, "person matches", "people match")
        yield lead(f"{matches} “{found.query}”.{shown_of(len(found.hits), found.total, found.offset)}")
    rows = (
        Row(
            cells=[str(hit.candidate), role_of(hit), hit.location or ""],
            detail=f"“{hit.snippet}”"
            if hit.snippet and hit.snippet.casefold() != hit.candidate.name.casefold()
            else None,
            action=action("Show", "candidate.show", candidate=hit.candidate.code),
        )
        for hit in found.hits
    )
    yield table(["Candidate", "Role", "Location"], rows, found.offset + 1)


Read(
    "candidate.search",
    search_candidates,
    title="Search for people",
    example="find people who know Kafka",
    show=_hits,
)
