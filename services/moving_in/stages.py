"""What another system's stage or status means here."""

import re
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

OUTCOMES = ("hired", "rejected", "withdrawn")
KINDS = ("applied", "screening", "assessment", "interview", "offer")

# In each, the first that fits wins.
_ENDINGS = {
    "active": r"\b(?:to|pending|ready to|for|recommend\w*|maybe|possible) (?:be )?(?:reject|hire)"
    r"|not (?:yet )?rejected|\?",
    "withdrawn": r"withdr[ae]w|drop(?:ped)? ?out|not interested|no longer interested|offer (?:declined|rejected)"
    r"|(?:declined|rejected) (?:the |our )?offer|(?:candidate|they) (?:declined|rejected)|by candidate"
    r"|(?:accepted|took) (?:an)?other|zuruckgezogen|desist",
    "rejected": r"reject|disqualif|declined|unsuccessful|regret|no hire|turned down|unqualified|unsuitable|failed"
    r"|\bnot (?:a (?:good )?fit|hired?|selected|suitable|qualified|successful|shortlisted|in consideration"
    r"|proceeding|progressing|moving forward)|^no$|absage|abgelehnt|refuse|rechazad|descartad",
    "hired": r"(?<!already )\bhired\b(?! (?:elsewhere|another|someone|other))|^hire$|placed|joined|onboard|eingestellt"
    r"|embauche|contratad",
    "archived": r"archived|^closed$|inactive",
}
_KINDS = {
    "offer": r"offer|reference|background check|angebot|offre|oferta",
    "screening": r"screen|phone|recruiter|shortlist|qualifying|\bcall\b|contacted|replied|reached out",
    "assessment": r"assess|\btest|take ?home|assignment|challenge|exercise|case study|\btask",
    "interview": r"interview|on ?site|face to face|panel|final|\bround|gesprach|entretien|entrevista",
    "applied": r"appl(?:ied|icant|ication)|\bnew\b|review|sourced|\blead\b|prospect|received|submitted|no contact"
    r"|\bneu\b|beworben|eingegangen",
}
_UNDER_WAY = r"^(?:active|open|in (?:progress|process)|ongoing|pending|(?:on )?hold|converted|aktiv)$"


class Standing(NamedTuple):
    kind: str | None = None
    ending: str | None = None
    """An outcome, or "archived", which only its reason explains."""
    is_understood: bool = True


@lru_cache(maxsize=4096)
def standing_of(words: str) -> Standing:
    words = " ".join(re.findall(r"[a-z0-9]+|\?", anyascii(words[:200]).lower()))
    ending = next((name for name, pattern in _ENDINGS.items() if re.search(pattern, words)), None)
    kind = next((name for name, pattern in _KINDS.items() if re.search(pattern, words)), None)
    is_understood = bool(kind or ending not in (None, "active") or re.search(_UNDER_WAY, words))
    return Standing(kind, None if ending == "active" else ending, is_understood)
