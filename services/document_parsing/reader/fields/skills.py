"""The skills of the vocabulary that a CV names."""

from services.candidate.dto import Span
from services.config.dto import bundled_vocabulary
from services.document_parsing.reader.fields.addresses import LINK
from services.document_parsing.reader.fields.findings import Claim
from services.document_parsing.reader.fields.sections import Section


def skills(text: str, sections: list[Section], names: list[Span]) -> list[Claim]:
    """Ruby Swift of ruby@python.org has named no skill yet, and nor have her referees."""
    own = [" "] * len(text)
    for line in (line for section in sections if section.kind != "references" for line in section.lines):
        own[line.start : line.end + 1] = text[line.start : line.end + 1]
    addresses = (link.span() for link in LINK.finditer(text) if not link[0].endswith((".net", ".io")))
    for start, end in (*names, *addresses):
        own[start:end] = "\n" * (end - start)
    vocabulary = bundled_vocabulary()
    return [
        Claim(label, 0.85 if vocabulary.resolve(label).is_ordinary_word else 0.95, span)
        for span, label in vocabulary.first_mentions("".join(own))
    ]
