"""A certificate or licence as a requirement."""

import re

from services.config.dto import alternatives

_HOLDS = re.compile(r"^(?:(?:be|have|has|holds?|holding|an?|the|valid|current|active|clean|full)\b,? )+", re.I)
_BY_NAME = re.compile(
    r"(?:certifi(?:cate|cation) ?(?::|in\b)|certified in\b) ?(.+)|(.+?)[ -](?:certifi(?:cate|cation|ed)|cert"
    r"|qualified)",
    re.I,
)
_NAMES_ITSELF = re.compile(r"(?:^| )(?:certified|chartered|licensed) \w|\blicen[cs]e$", re.I)


def read_certificate(words: str) -> str | None:
    """ "CPA certificate" is CPA, while "driving licence" and "Certified Scrum Master" keep their words."""
    words = _HOLDS.sub("", words)
    if found := _BY_NAME.fullmatch(words):
        return " or ".join(read_certificate(name) or name for name in alternatives(found[1] or found[2]))
    return words if _NAMES_ITSELF.search(words) else None


def certificate_label(term: str) -> str:
    return term if read_certificate(term) == term else f"{term} certificate"
