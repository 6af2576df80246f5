"""How well search finds a CV from a request in other words. It adds 30 people to the plain demo that is running."""

import time
from pathlib import Path

from cli.demo.sample import act
from cli.installation import installation
from db.errors import SetupError
from intents import dispatcher
from services.identity.service import caller_by_email, company
from services.kernel.context import Caller
from services.search.dto import Hits

_WAITING = """
    SELECT EXISTS (SELECT FROM app.raw_intake WHERE state = 'received')
        OR EXISTS (SELECT FROM app.v_search_cv WHERE embedded_with IS NULL)
"""


def main() -> None:
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    with installation() as runtime:
        if not ((found := company(runtime)) and found.is_demo):
            raise SetupError("This adds people, so it runs only on the demo.")
        files = [_cv(number, title, work) for number, (title, work, _) in enumerate(rows) if title]
        act(runtime, "maya", "intake.upload", files=files)
        maya = caller_by_email(runtime, "maya@example.com")
        while _is_waiting(maya):
            time.sleep(1)
        results = [(title, _search(maya, request)) for title, _, request in rows]
    answered = [(title, [hit.title for hit in found.hits], found) for title, found in results if title]
    by_words = sum(hit.title == title and not hit.is_by_meaning for title, _, found in answered for hit in found.hits)
    print(f"Of {len(answered)} requests with an answer, words alone find it for {by_words}.")
    print(f"It comes first for {sum(titles[:1] == [title] for title, titles, _ in answered)},")
    print(f"and in the first five for {sum(title in titles[:5] for title, titles, _ in answered)}.")
    print(f"{sum(not titles for _, titles, _ in answered)} find nobody.")
    print(
        f"Others shown beside it, in all: {sum(found.total - (title in titles) for title, titles, found in answered)}."
    )
    unanswerable = [found.total for title, found in results if not title]
    print(f"Of {len(unanswerable)} requests with no answer, {sum(map(bool, unanswerable))} find someone.")


def _cv(number: int, title: str, work: str) -> dict[str, object]:
    name = f"Robin {title.split()[-1][::-1].capitalize()}{'aeiou'[number % 5]}"
    lines = [name, f"robin{number}@example.org", "", "Experience", f"{title}, Alder Group", "Jan 2018 - Present"]
    text = "\n".join([*lines, *(f"- {line}." for line in work.split("|"))])
    return {"filename": f"{name}.txt", "content": text.encode()}


def _is_waiting(caller: Caller) -> bool:
    with caller.transaction("benchmark") as ctx:
        return ctx.connection.execute(_WAITING).fetchone() == (True,)


def _search(caller: Caller, request: str) -> Hits:
    found = dispatcher.run(caller, "candidate.search", {"query": request, "limit": 50}).data
    assert isinstance(found, Hits)
    return found


if __name__ == "__main__":
    main()
