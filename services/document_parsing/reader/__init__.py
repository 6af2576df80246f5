"""Turns the bytes of a CV into its text and a profile, with no database and no network.

`formats` reads a file into styled lines; `fields` finds the person's details in those lines.
"""

import hashlib
from pathlib import Path

from services.document_parsing.reader.document import HIDDEN_TEXT, MAX_BYTES, NeedsOcr, Unreadable
from services.document_parsing.reader.fields import read_fields
from services.document_parsing.reader.formats import read_document
from services.intake.dto import Reading

__all__ = ["MAX_BYTES", "PARSER_VERSION", "read_cv"]


def read_cv(content: bytes, tesseract: str | None = None) -> Reading:
    """A file that cannot be read gives a `failure`, never an exception. `tesseract` is that program's path."""
    try:
        document = read_document(content, tesseract)
    except Unreadable as reason:
        return Reading(failure=str(reason), needs_ocr=isinstance(reason, NeedsOcr))
    reading = read_fields(document)
    reading.needs_ocr = document.needs_ocr
    reading.profile.has_hidden_text = HIDDEN_TEXT in document.issues
    return reading


def _hash_of_sources() -> str:
    here = Path(__file__).parent
    config = here.parents[1] / "config"
    paths = [*here.rglob("*.py"), *here.rglob("*.toml"), *config.glob("skill_lists/*")]
    paths += [config / "skills.py", config / "bundled.py", *config.glob("languages.*")]
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sorted(paths))).hexdigest()[:12]


PARSER_VERSION = _hash_of_sources()
