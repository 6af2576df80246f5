"""What another system's stage or status means here."""

import re
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

OUTCOMES = ("hired", "rejected", "withdrawn")
KINDS = ("applied", "screening", "assessment", "interview", "offer")

# In each, the first that fits wins.
_ENDINGS = {
    "active": r"\b(?:to|pending|awaiting|ready to|for|recommend\w*|maybe|possible) (?:be )?(?:reject|hire)"
    r"|not (?:yet )?(?:rejected|withdrawn)|failed to (?:reach|contact)|\?",
    "withdrawn": r"withdr[ae]w|drop(?:ped)? ?out|not interested|no longer interested|offer (?:declined|rejected)"
    r"|(?:declined|rejected|turned down) (?:the |our )?offer|pulled out|turned us down"
    r"|(?:joined|hired by) (?:an? )?(?:competitor|other|another)|(?:candidate|they) (?:declined|rejected)|by candidate"
    r"|(?:accepted|took) (?:an)?other|zuruckgezogen|desist",
    "rejected": r"reject|disqualif|declined|unsuccessful|regret|no hire|turned down|unqualified|unsuitable|failed"
    r"|\bnot (?:a (?:good )?fit|hired?|selected|suitable|qualified|successful|shortlisted|in consideration"
    r"|proceeding|progress(?:ing|ed)|moving forward|taken forward|offered|pass(?:ed)?)\b|^no(?: offer)?$"
    r"|absage|abgelehnt|refuse|rechazad|descartad",
    # A hire fills a job and skews every report, so all the words must say so: not "Placed on hold" or "Never hired".
    "hired": r"^(?:\d+ )?(?:(?:offer|accepted|signed|candidate|archived|closed|and) )*"
    r"(?:hired?|placed|joined|onboard(?:ed|ing)?|eingestellt|embauchee?|contratad[oa])"
    r"(?: (?:(?:on|in|from|start\w*) )?\d.*| (?:as|start\w*|onboard\w*|full time|part time|perm\w*|contract\w*)\b.*)?$",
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
_DENIED = re.compile(r"\b(?:no|not|never) (?:offer\w*|(?:invited to )?interview\w*|shortlist\w*)")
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
    reached = _DENIED.sub("", words)
    kind = next((name for name, pattern in _KINDS.items() if re.search(pattern, reached)), None)
    is_understood = bool(kind or ending not in (None, "active") or re.search(_UNDER_WAY, words))
    return Standing(kind, None if ending == "active" else ending, is_understood)
