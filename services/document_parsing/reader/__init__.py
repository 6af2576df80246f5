"""Turns the bytes of a CV into its text and a profile, with no database and no network.

`formats` reads a file into styled lines; `fields` finds the person's details in those lines.
"""

import hashlib
from pathlib import Path

from services.document_parsing.reader.document import MAX_BYTES, Unreadable
from services.document_parsing.reader.fields import read_fields
from services.document_parsing.reader.formats import read_document
from services.intake.dto import Reading

__all__ = ["MAX_BYTES", "PARSER_VERSION", "read_cv"]


def read_cv(content: bytes) -> Reading:
    """A file that cannot be read gives a `failure`, never an exception."""
    try:
        return read_fields(read_document(content))
    except Unreadable as reason:
        return Reading(failure=str(reason))


def _hash_of_sources() -> str:
    here = Path(__file__).parent
    paths = [*here.rglob("*.py"), *here.rglob("*.toml"), *(here.parents[1] / "config").glob("skills.*")]
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sorted(paths))).hexdigest()[:12]


PARSER_VERSION = _hash_of_sources()
