"""Requirements that are not about someone's work: languages, where they are, and their answers."""

import re
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from anyascii import anyascii

from services.config.dto import alternatives, languages_meeting
from services.scoring.scorer.blinding import BlindCv
from services.scoring.scorer.claims import is_claimed
from services.scoring.scorer.judgement import FULL, MISSING, Judgement, words

_LEVELS = ("A1", "A2", "B1", "B2", "C1", "C2")
_ONE_LEVEL_SHORT = Decimal("0.5")
_WOULD_MOVE = re.compile(
    r"\b(?:(?:willing|happy|open|ready|able) to relocat(?:e|ion)|relocating|umzugsbereit)\b(?: to ([^.;\n|]+))?", re.I
)
_NEGATED = re.compile(r"(?:\b(?:not|never|nicht|no longer)|n['’]t)(?: \w+){0,2} \Z", re.I)
_ALSO_CALLED = {
    "munchen": "munich", "muenchen": "munich", "koln": "cologne", "koeln": "cologne", "wien": "vienna",
    "nurnberg": "nuremberg", "zuerich": "zurich", "geneve": "geneva", "genf": "geneva", "bruxelles": "brussels",
    "den haag": "the hague", "milano": "milan", "roma": "rome", "torino": "turin", "sevilla": "seville",
    "lisboa": "lisbon", "praha": "prague", "warszawa": "warsaw", "kobenhavn": "copenhagen", "goteborg": "gothenburg",
    "londres": "london", "bengaluru": "bangalore", "bombay": "mumbai", "nyc": "new york", "ny": "new york",
    "uk": "united kingdom", "us": "united states", "usa": "united states", "uae": "united arab emirates",
    "deutschland": "germany", "osterreich": "austria", "schweiz": "switzerland", "suisse": "switzerland",
    "espana": "spain",
}  # fmt: skip


class Answer(NamedTuple):
    id: int
    value: str


def judge_language(term: str, level: str | None, cv: BlindCv, unstated_credit: Decimal) -> Judgement:
    wanted = {each.casefold() for name in alternatives(term) for each in languages_meeting(name)}
    judgements = [MISSING]
    for language in (each for each in cv.languages if each.name.casefold() in wanted):
        if level and not language.level:
            judgements.insert(0, Judgement("listed", unstated_credit, language.span))
        elif level and language.level and (gap := _LEVELS.index(level) - _LEVELS.index(language.level)) > 0:
            judgements.insert(0, Judgement("short", _ONE_LEVEL_SHORT if gap == 1 else Decimal(0), language.span))
        else:
            return Judgement("met", FULL, language.span)
    return max(judgements, key=lambda judgement: judgement.credit)


def judge_location(term: str, cv: BlindCv, moving_credit: Decimal) -> Judgement:
    """Whole names are compared, so that York is not New York."""
    wanted = [_place_names(place)[0] for place in alternatives(term)]
    if any(name in wanted for name in _place_names(cv.place_name or "")):
        return Judgement("met", FULL, cv.place)
    for offer in _WOULD_MOVE.finditer(cv.text):
        is_meant = is_claimed(cv.text, *offer.span()) and not _NEGATED.search(cv.text[: offer.start()][-40:])
        if is_meant and (not offer[1] or any(name in wanted for name in _place_names(offer[1]))):
            return Judgement("listed", moving_credit, cv.line_at(*offer.span()))
    return MISSING


def judge_answer(wanted: str, answer: Answer | None) -> Judgement:
    if answer is None:
        return Judgement("unanswered")
    is_met = _satisfies(answer.value, wanted)
    return Judgement("met" if is_met else "missing", FULL if is_met else Decimal(0), answer_id=answer.id)


def _satisfies(value: str, wanted: str) -> bool:
    if not wanted.startswith((">=", "<=")):
        return value.casefold() in (each.casefold() for each in (wanted, *alternatives(wanted)))
    try:
        number, bound = Decimal(value), Decimal(wanted[2:])
        return number >= bound if wanted.startswith(">") else number <= bound
    except InvalidOperation:  # The question asked for words when it was answered.
        return False


def _place_names(place: str) -> list[str]:
    parts = (" ".join(words(anyascii(part))) for part in re.split(r"[,/()|·]| - | or | and ", place))
    bare = (
        re.sub(r"^(?:greater|central|\d+) | (?:city|(?:metro\w* |bay )?area)$|\s\w*\d.*", "", part) for part in parts
    )
    return [_ALSO_CALLED.get(name, name) for name in bare]
