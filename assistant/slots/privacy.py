"""Consents, requests, holds and retention periods."""

import re

from assistant.request import Doubt
from assistant.slots.reasons import read_reason
from assistant.slots.sheet import Readers, Sheet, titled
from assistant.words import quantities
from assistant.words.message import Kind, pattern
from services.consent.dto import RecordConsent
from services.legal_holds.dto import ChangeHold
from services.privacy.dto import AskToRenew, ChangeRequest, ShowPrivacy
from services.retention.dto import ConfigureRetention

_NOT = r"(?:not|never|no|\w+n't|dont|doesnt|stop|quit|cease)"
_REACHING = (
    r"(?:contact\w*|e-?mail\w*|mail\w*|writ\w+|messag\w+|call\w*|hear\w*|approach\w*|bother\w*|reach\w*|in touch)"
)
_LIFT = r"(?:lift\w*|releas\w+|remov\w+|end|cancel\w*|drop|clear|unmark|revoke|take\b[^,;.]*\boff|took\b[^,;.]*\boff)"
_SILENCE = r"(?:do[ -]not[ -]contact|no[ -]contact|dnc)"
# In the order in which they are tried.
_WISHES = {
    "may_contact": (
        rf"\b{_LIFT}\b[^,;.]*\b{_SILENCE}|\bno longer (?:on |marked |as )*{_SILENCE}|\bre-?subscrib\w+"
        rf"|^(?!.*\b{_NOT}\b)(?=.*\b(?:again|now|resume|after all)\b).*?\b{_REACHING}"
    ),
    "do_not_contact": (
        rf"\b{_SILENCE}\b|\b{_NOT}\b(?: \S+){{0,4}}? {_REACHING}|\bunsubscrib\w+|\b(?:left|leave \S+) alone\b"
        r"|\bopt\w* (?:\S+ )?out of (?:\w+ ){0,2}(?:e-?mails?|mail\w*|contact|communications?|messages)"
    ),
    "withdrawn": (
        r"\b(?:withdr[ae]w\w*|revok\w+|retract\w*|rescind\w*|t[oa]+ke?[sn]? back|opt\w* out|no longer|refus\w+"
        rf"|declin\w+|said no|object\w*|{_NOT} (?:\w+ )?(?:want|agree|consent|wish|happy|ok|give)\w*)\b"
    ),
    "given": (
        r"\b(?:agree\w*|g[ai]ve[ns]?|consent\w*|happy|fine|ok(?:ay)?|yes|permission|renew\w*|opt\w* in|extend\w*"
        r"|(?:can|may) (?:keep|hold|store|retain)|allow\w*|stay|remain)\b"
    ),
}
_KINDS = {
    "erasure": (
        r"\b(?:eras\w+|delet\w+|forg[eo]t\w*|wip\w+|remov\w+|purg\w+|anonymi[sz]\w+|scrub\w*|destroy\w*|rtbf"
        r"|art(?:icle)?\.? ?17|gone from)\b"
    ),
    "access": (
        r"\b(?:access|d?sars?|cop(?:y|ies)|export\w*|portability|art(?:icle)?\.? ?15|(?:see|know) (?:what|all|every\w*)"
        r"|what (?:\w+ ){0,2}we (?:hold|have|store|keep))\b"
    ),
}
_STEPS = {
    "extend": r"\b(?:exten[ds]\w*|more time|push\w*|another (?:two|2) months)\b",
    "decline": r"\b(?:declin\w+|refus\w+|reject\w*|den(?:y|ied)|turn\w* down)\b",
    "close": r"\b(?:clos\w+|cancel\w*|withdr[ae]w\w*|(?:as|is) (?:done|complete\w*|answered|resolved))\b",
}
_PARTS = {
    "holds": r"\bhold(?:s|\b(?<=legal hold)|\b(?<=litigation hold))",
    "requests": r"\b(?:requests?|d?sars?|deadlines?|asked)\b",
    "expiring": r"\b(?:expir\w+|purged|due|about to|next purge|deleted|erased)\b",
    "policies": r"\b(?:polic\w+|periods?|rules?|how long|schedule)\b",
}
_PERIOD = (
    rf"\b(?:half a year|(?:(?P<number>{quantities.NUMBER}|\d+|eighteen|an?|another)[ -]?(?:more )?)"
    r"(?P<unit>years?|yrs?|months?|mos?|days?|weeks?))\b"
)
_A_PLACE = (
    r"(?!(?:the )?(?:database|system|general|total|place|file|our|their|all|every\w*|candidates?|applicants?|people"
    r"|data|hired?s?|up|at|max\w*|only|no|longer|now|good)\b)"
)
_PLACE_ENDS = (
    r"(?=\s*(?:$|[(:;.=\ue0ff])|,? (?:for|to|is|at|after|from|should|we|keep|covering|covers|including|which|jobs?"
    r"|roles?|candidates|applicants|please)\b)"
)
_LIFTING = (
    rf"^[^,;.]*?\b{_LIFT}\b[^,;]*\b(?:hold|freeze)|\b(?:hold|freeze)\b[^,;.]*\b(?:{_LIFT}|off|over|no longer)\b"
    rf"|[,;.] (?:so |please )?{_LIFT}\b[^,;]*\b(?:hold|freeze)|\bunfreeze\b|\bno longer needs?\b"
)
_JURISDICTION = (
    rf"\b(?:in|for) {_A_PLACE}(?:the )?([^\W\d][\w .,'-]*?){_PLACE_ENDS}",
    r"\b(?:the|our) (?!data|default|general|retention|current)([^\W\d][\w ]*?) (?:data )?(?:retention|policy)\b",
)


def read_wish(sheet: Sheet) -> None:
    message = sheet.message
    said = [(wish, found) for wish, source in _WISHES.items() if (found := message.find(source))]
    if said and _is_a_yes_and_a_no(sheet):
        question = "That is a yes and a no. Say one at a time: that they may stay on file, or that we may not write."
        sheet.doubts.append(Doubt(field="wish", question=question))
    elif said:
        wish, found = said[0]
        sheet.put("wish", wish)
        _read_around_people(sheet, found.span())
        # "Did not withdraw" and "hasn't agreed" hold the same words as what they deny.
        sheet.is_exact &= not (wish in ("given", "withdrawn") and message.find(rf"\b{_NOT}\b"))
    if sheet.arguments.get("wish", sheet.given.get("wish")) == "given":
        _read_months(sheet)
        if message.find(r"\b(?:until|till|through|to) {day}") and (day := message.take_mention(Kind.DAY)):
            span = sheet.days("until", day)
            sheet.put("until", span and span[1].isoformat())
        elif message.find(r"\b(?:until|till) \w") and not sheet.has("months"):
            sheet.doubts.append(Doubt(field="until", question="Until which day? Give a date such as 31 March 2030."))
    sheet.keep("wish", "until")


def _is_a_yes_and_a_no(sheet: Sheet) -> bool:
    """As in "she agreed to stay on file but wants no newsletters". A yes that was taken back is only a no."""
    yes, but, no = sheet.message.shape.partition(" but ")
    is_yes = pattern(_WISHES["given"]).search(yes) and not pattern(rf"\b{_NOT}\b").search(yes)
    return bool(is_yes and but and pattern(_WISHES["do_not_contact"]).search(no))


def read_request(sheet: Sheet) -> None:
    message = sheet.message
    read_reason(sheet, "reason")
    step = next((step for step, source in _STEPS.items() if message.take(source)), None)
    sheet.put("step", step)
    if step and not sheet.has("reason") and (why := message.find(r"(?:[,;:]| -) (\w.*)$")):
        sheet.put("reason", message.read(*why.span(1)))
    kinds = [kind for kind, source in _KINDS.items() if message.take(source)]
    if len(kinds) > 1:
        question = "That is two requests, each with a deadline of its own. Which shall I take first?"
        sheet.doubts.append(Doubt(field="kind", question=question, options={each: each.capitalize() for each in kinds}))
    else:
        sheet.put("kind", kinds and kinds[0])
    for day in message.unread(Kind.DAY):
        is_due = step or pattern(r"\b(?:due|deadline|by)\b(?: \w+)?\W*$").search(message.shape, 0, day.start)
        name, words = "due" if is_due else "received", message.read(day.start, day.end)
        if span := quantities.days(day.value or "", sheet.now.date(), sheet.actor.date_order, is_past=not is_due):
            sheet.put(name, span[0].isoformat())
            sheet.is_exact &= span[0] == span[1]
        else:
            sheet.doubts.append(Doubt(field=name, question=f"“{words}” is not a date that I can read. Which day?"))
    sheet.keep("kind", "step", "received", "due", "reason")


def read_hold(sheet: Sheet) -> None:
    message = sheet.message
    is_lifting = message.find(_LIFTING)
    if is_lifting and not message.find(rf"\b(?:put|place|add|apply)\b[^,;.]*\bhold\b|\b{_NOT} {_LIFT}"):
        sheet.put("lift", True)
    after_a_pause = message.find(r"(?:{candidate}|{job}|hold)[^,;:\ue000-\ue0fe]*?(?:[,;:]| -) (\w.*)$")
    if message.find(r"\bbecause|\breason\b|\bdue to\b"):
        read_reason(sheet, "reason")
    elif why := after_a_pause or message.find(r"\b(?:for(?= (?:the|a|an|\S+) \w)|pending) ([^\ue000-\ue0ff]+)$"):
        is_the_request = re.search(r"\b(?:hold|freeze|preserve)\b", why[1], re.I)
        sheet.put(
            "reason", message.typed((0, why.start(1))).strip(",;:- ") if is_the_request else message.read(*why.span(1))
        )
    sheet.keep("reason")


def read_part(sheet: Sheet) -> None:
    if not sheet.message.unread(Kind.CANDIDATE):
        sheet.put("show", next((part for part, source in _PARTS.items() if sheet.message.take(source)), None))
    sheet.keep("show")


def read_renewal(sheet: Sheet) -> None:
    message = sheet.message
    if len(people := message.unread(Kind.CANDIDATE)) > 1 or any(each.is_group for each in people):
        sheet.arguments["candidates"] = []
        for each in people:
            sheet.put_record("candidates", each)
        sheet.keep("candidate")
    elif not people and message.find(r"\b(?:expir\w+|purge\w*|due|lapsing|run\w* out|renewals|everyone|requests)\b"):
        sheet.put("expiring", True)
    message.take(r"\b(?:in|within) (?:the )?(?:next )?{duration}|\bwithin \w+ \w+")
    _read_months(sheet)


def read_policy(sheet: Sheet) -> None:
    message = sheet.message
    for mention in message.unread(Kind.JOB, Kind.ZONE, Kind.CANDIDATE, Kind.USER):
        message.unmark(mention)  # A town is not the job in it.
    if hired := message.take(
        r"\b(includ\w+|purge|except|keep|not|spare)(?: the| those)? (?:hired(?: people)?|hires)\b"
    ):
        sheet.put("hired", "purge" if hired[1].lower().startswith(("includ", "purge")) else "keep")
    _read_months(sheet)
    message.take(r"\b(?:after|from|since|of) (?:their |the )?(?:last \w+|inactivity|no activity)")
    if not sheet.has("months") and message.take(
        r"\b(?:stop|end|remove|cancel|turn off|switch off|disable|scrap|drop)\b"
    ):
        sheet.put("stop", True)
    if places := message.take(r"(?:\bcover(?:ing|s)|\bincluding|\bthat is|\() ?([^\W\d][\w ,&'-]*)\)?"):
        sheet.put("places", _places(places[1]))
    if named := next(filter(None, map(message.find, _JURISDICTION)), None):
        first, *others = _places(message.read(*named.span(1)))
        sheet.put(
            "places" if others else "jurisdiction",
            [first, *others, *sheet.arguments.get("places", [])] if others else first,
        )
    sheet.keep("hired")


def _places(words: str) -> list[str]:
    parts = filter(None, map(str.strip, re.split(r",|&|\band\b|\bor\b", words)))
    return [part.upper() if len(part) == 2 else titled(part) for part in parts] or [words]


def _read_months(sheet: Sheet) -> None:
    message = sheet.message
    for mention in message.unread(Kind.DURATION):
        message.unmark(mention)
    if not (found := message.take(_PERIOD)):
        return
    words, unit = (found["number"] or "").lower(), (found["unit"] or "")[:1].lower()
    number = int(words) if words.isdigit() else 18 if words == "eighteen" else quantities.NUMBER_WORDS.get(words, 1)
    if unit in ("d", "w") or message.find(r"\d[.,]\ue0ff|\band a half\b|\b(?:twenty|thirty|forty)[ -]\ue0ff"):
        sheet.doubts.append(Doubt(field="months", question="How many whole months is that?"))
    else:
        sheet.put("months", number * (12 if unit == "y" else 1) if unit else 6)


def _read_around_people(sheet: Sheet, span: tuple[int, int]) -> None:
    kept = [each for each in sheet.message.mentions if span[0] <= each.start < span[1] and not each.is_echo]
    edges = [span[0], *(edge for each in kept for edge in (each.start, each.end)), span[1]]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        sheet.message.read(start, end)


READERS: Readers = [
    (RecordConsent, read_wish),
    (ChangeRequest, read_request),
    (ChangeHold, read_hold),
    (ShowPrivacy, read_part),
    (AskToRenew, read_renewal),
    (ConfigureRetention, read_policy),
]
