from dataclasses import dataclass

from services.boards.settings import BoardSettings
from services.intake.dto import MAX_FILE_BYTES
from services.kernel.errors import Refusal
from services.posting.dto import Advert

FEEDS = "/feeds"
INDEED_APPLY = "/api/boards/indeed"
APPLICATIONS = "/api/boards/applications"
MAX_APPLICATION_BYTES = MAX_FILE_BYTES * 4 // 3 + 2 * 2**20
"""The largest CV in Base64, and the rest."""


class Malformed(Refusal):
    status = 400


class Gone(Refusal):
    status = 410


@dataclass(frozen=True)
class Place:
    city: str | None
    state: str | None
    country: str | None
    """Its ISO 3166 code."""
    is_remote: bool
    is_hybrid: bool


@dataclass(frozen=True)
class Feed:
    company: str
    base_url: str
    settings: BoardSettings
    adverts: list[Advert]
    with_questions: set[str]
    """The keys of the adverts that ask any. Only for Indeed."""
