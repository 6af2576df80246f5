"""Offers as people talk about them. A sum is passed on as it was typed, and the service asks if it is in doubt."""

import re

from assistant.request import Doubt
from assistant.slots.generic import read_version
from assistant.slots.moments import old_times, plain_words, take_when, when_in
from assistant.slots.reasons import read_reason
from assistant.slots.sheet import Readers, Sheet
from assistant.words import quantities
from assistant.words.cues import phrases
from assistant.words.marking import POLITE, WISH
from assistant.words.message import READ, Kind, pattern
from services.offer.dto import (
    FIGURE,
    SCALES,
    SHARED_SIGNS,
    SIGNS,
    STANDARD,
    ApproveOffer,
    Hire,
    IssueOffer,
    ListOffers,
    OneOffer,
    RecordAnswer,
    RescindOffer,
    ReviseOffer,
    SendOfferBack,
    ShowOffer,
    Terms,
)
from services.offer.exchange.dto import ListRates, SetRate
from services.offer.templates.dto import EditLetter, ShowLetter

_CODES = (
    "aed|ars|aud|bdt|bhd|brl|cad|chf|clp|cny|cop|czk|dkk|egp|eur|gbp|ghs|hkd|huf|idr|ils|inr|iqd|isk|jod|jpy|kes|krw|kwd|"
    "lkr|lyd|mad|mxn|myr|ngn|nok|nzd|omr|pen|php|pkr|pln|qar|ron|rsd|sar|sek|sgd|thb|tnd|(?-i:TRY)|twd|uah|ugx|usd|vnd|"
    "xaf|xof|zar"
)
_NAMES = SIGNS | {"dollar": "USD", "dollars": "USD", "sterling": "GBP", "pound": "GBP", "$": "USD"}
_SIGN = "|".join([_CODES, *map(re.escape, sorted({*SIGNS, *SHARED_SIGNS}, key=len, reverse=True))])
_SUM = (
    rf"(?<![\w.,/])(?:(?:{_SIGN})\.? ?)?(?:{FIGURE})(?: ?(?:{'|'.join(SCALES)})\b)?"
    rf"(?: ?(?:%|percent\b|(?:{_SIGN})(?!\w| ?\d)))?(?![\w%]|[.,]\d)"
)
_PARTS = {
    "sign_on": r"(?:sign(?:ing)?[- ]?(?:on|up)|signing|joining|welcome|golden hello)(?: bonus)?",
    "Relocation": r"relo(?:cation)?(?: (?:bonus|allowance|package|support|costs))?",
    "Car allowance": r"car(?: allowance)?",
    "Housing allowance": r"housing(?: allowance)?",
    "Commission": r"commission",
    "bonus": r"(?:(?:annual|target|performance|yearly) )?(?:bonus|variable)",
    "base": r"base(?: pay| salary)?|salary|basic",
}
_OFFERED = (
    rf"(?:^|[,;.] | - |\b(?:so|but) ){POLITE}(?:{WISH})?(?:offer|pay|give|draft|make|revise|go|come|meet)\b"
    rf"[^\d,;.]{{0,60}}?({_SUM})"
)
"""Unlike what they ask for or earn now."""
_BENEFIT = r"(?:private |family )?(?:health ?care|(?:health|medical|dental|life) (?:insurance|cover))"
_SHARES = r"(?:stock |share )?(?:equity|options|rsus?|shares|stock)"
_VESTING = r"(?: (?:vesting )?over \w+ years)?"
_PERIODS = {"year": r"year|annum|yr|a", "month": r"month|mo", "week": r"week|wk", "day": "day", "hour": r"hour|hr|h"}
_ADVERBS = {
    "year": r"annually|yearly|p\.?a\b\.?",
    "month": "monthly|pcm",
    "week": "weekly",
    "day": "daily|day rate",
    "hour": "hourly",
}
_LOWERS = r"\b(?:lower|reduce|cut|drop|knock|decrease|down|take)\b"
_REMOVES = (
    r"\b(?:remove|drop|scrap|without|no|lose|delete|take (?:out|off)|get rid of)(?: the| an?| any| {candidate})? "
)
_STARTS = r"\b(?:start\w*|join\w*|begin\w*|first day|from|commenc\w+)\b"
_EXPIRES = r"\b(?:expir\w+|deadline|until|till|valid|open for|extend\w*|by|to (?:decide|answer|respond|reply|accept))\b"
_TO_ANSWER = r"(?:decide|answer|respond|reply|accept|think|sign|consider|get back|come back|make up|let us)"
_UNMARKED_DAY = r"the \d\d?(?:st|nd|rd|th)\b|in {duration}|(?:the )?end of (?:the|this) (?:week|month)"
_ANSWERS = {
    "reneged": r"reneg\w+|back(?:ed|ing) out|changed (?:\w+|{candidate}) mind|(?:not|n't) (?:be )?(?:joining|starting)",
    "negotiating": r"negotiat\w+|counter(?!sign)\w*|haggl\w+|push\w* back|wants? more|ask\w+ for|thinking",
    "declined": r"declin\w+|reject\w+|turn\w* .*down|sa\w+ no|refus\w+|pass(?:ed|ing)"
    r"|(?:not|n't) (?:be )?(?:accept|sign|tak)\w*|(?:an)?other offer|elsewhere|a no",
    "accepted": r"accept\w*|signed|sa\w+ yes|a yes|agreed|took|taking|is in|on board|countersigned",
}
_WHY = r"(?:[,:;]| - | over )\s*+(?!please|kindly|pls)(\S.*\w.*)"
_STATES = {
    "awaiting_approval": r"approvals?|sign[- ]?off|unapproved|not (?:yet )?approved|waiting (?:on|for) me",
    "sent_back": r"sent back",
    "approved": r"approved|ready",
    "out": r"out(?:standing)?|unanswered|unsigned|issued|sent|extended|with candidates"
    r"|(?:a?waiting|pending)(?: \w+){0,2} (?:answer|response|reply|signature)",
    "draft": r"drafts?",
    "negotiating": r"negotiat\w+",
    "accepted": r"accepted|signed",
    "declined": r"declined|rejected|turned down",
    "expired": r"expired|lapsed",
    "rescinded": r"rescinded|withdrawn|pulled",
    "reneged": r"reneged",
    "all": r"all|every|past|ever",
    "open": r"open|pending|live|active",
}


def read_whose(sheet: Sheet) -> None:
    """While the talk is of one person's offer, a request that names nobody is about it."""
    message, people = sheet.message, sheet.focus.people
    is_unnamed = not any(each.kind is Kind.CANDIDATE for each in message.mentions) and "candidate" not in sheet.given
    is_all_known = all(word[0].lower() in sheet.lexicon or word[0][0].isdigit() for word in message.words())
    if is_unnamed and len(people) == 1 and is_all_known and not message.unread(Kind.JOB):
        sheet.put("candidate", people[0].code)
        sheet.put("job", people[0].job if sheet.focus.is_on_an_offer else None)
        sheet.is_exact &= sheet.focus.is_on_an_offer
    elif is_unnamed and not is_all_known:
        sheet.is_exact = False
    message.take(r"\bto {user}")


def read_terms(sheet: Sheet) -> None:
    message, is_a_change = sheet.message, issubclass(sheet.intent.input_model, ReviseOffer)
    if message.find(r"\b(?:because|reason)\b"):
        read_reason(sheet, "reason")
    sheet.put_phrase("conditions", r"\b(?:subject to|conditional (?:up)?on|contingent (?:up)?on|pending) ([^,;\n]+)")
    for span in old_times(plain_words(message), sheet.actor) if is_a_change else ():
        message.read(*span)
    _read_dates(sheet)
    sheet.keep("start_date", "expires_on")
    _as_plain_words(sheet)
    _read_recurring_allowances(sheet)
    if is_a_change:
        _read_removals(sheet)
    for source in (rf"{_SUM} (?:in |of )?{_SHARES}{_VESTING}", rf"\b{_SHARES}(?: of| to|:)? ({_SUM}{_VESTING})"):
        sheet.put_phrase("equity", source)
    if leave := message.take(r"\b(\d\d?) days?(?:'| of)? (?:annual |paid )?(?:leave|holiday|vacation|pto)s?\b"):
        sheet.arguments.setdefault(_other(sheet), []).append(f"Paid leave: {leave[1]} days")
    while benefit := message.take(rf"(?<!no )(?<!the )(?<!without )\b{_BENEFIT}\b"):
        sheet.arguments.setdefault(_other(sheet), []).append(benefit[0].capitalize())
    for period, words in _PERIODS.items():
        if message.take(rf"(?:\b(?:per|an?) |/ ?)(?:{words})\b(?! (?:later|earl))|\b(?:{_ADVERBS[period]})"):
            sheet.put("period", period)
    _read_sums(sheet)
    if code := message.take(rf"\bin ({_CODES}|euros?|pounds)\b"):
        sheet.put("currency", _code(code[1]))


def read_asking(sheet: Sheet) -> None:
    message = sheet.message
    read_version(sheet)
    _as_plain_words(sheet)
    if found := message.find(rf"({_SUM})(?: (more|extra|higher|on top))?"):
        words = message.read(*found.span(1))
        is_more = found[2] or pattern(r"\b(?:another|extra|by) $").search(message.shape, 0, found.start())
        sheet.put("asking", "+" * bool(is_more) + words)


def read_answer(sheet: Sheet) -> None:
    message = sheet.message
    read_version(sheet)
    first = phrases(message)[0]  # In "declined, wants more money" the rest is only the reason.
    telling = first if first.find(r"\b(?:declin|reject|refus|turn)") else message
    for answer, words in _ANSWERS.items():
        if not sheet.has("answer") and telling.find(rf"(?:\b|(?<=\w)(?=n't))(?:{words})\b"):
            sheet.put("answer", answer)
    if sheet.arguments.get("answer", sheet.given.get("answer")) == "accepted":
        read_start(sheet)
    if message.find(r"\b(?:because|reason|due to)\b"):
        read_reason(sheet, "reason")
    elif sheet.arguments.get("answer") != "accepted" and (why := message.find(_WHY)):
        sheet.put("reason", message.read(why.start(1)).strip(" ."))
    _leave_no_reason(sheet)


def read_approval(sheet: Sheet) -> None:
    if sheet.message.find(r"\b(?:because|reason)\b"):
        read_reason(sheet, "reason")
    _leave_no_reason(sheet)


def read_start(sheet: Sheet) -> None:
    if (days := sheet.message.unread(Kind.DAY)) and sheet.message.find(_STARTS):
        starts = pattern(rf"{_STARTS}[^,;]*$")
        day = next((each for each in days if starts.search(sheet.message.shape, 0, each.start)), days[-1])
        if span := sheet.days("start_date", day):
            sheet.put("start_date", span[0].isoformat())


def read_rescinding(sheet: Sheet) -> None:
    """Or the noun would be the start of the reason."""
    sheet.message.take(r"\b(?:(?:draft|signed) )?offer(?: letter| draft)?\b")


def read_issue(sheet: Sheet) -> None:
    _read_dates(sheet, has_start=False)
    sheet.put_phrase("template", r"\b(?:using|with|use|in) (?:the |our )?(?!offer\b|the\b)([\w-]+) (?:letter|template)")


def read_objection(sheet: Sheet) -> None:
    message = sheet.message
    named = message.find(r"\b(?:back|offer|package|it)\b")
    if not message.find(r"\b(?:because|reason)\b") and named:
        rest = pattern(r"(?:[,:;]| - )\s*(?!(?:please )?(?:send|bounce|kick|push|return) )(?=\S)")
        if found := rest.search(message.shape, named.end()):
            sheet.put("reason", message.read(found.end()).strip(" ."))
        elif first := message.find(r"^([^,;:]+)[,;:] (?:please )?(?:send|bounce|kick|push|return) "):
            sheet.put("reason", message.typed(first.span(1)))


def read_listing(sheet: Sheet) -> None:
    message = sheet.message
    if message.take(r"\b(?:expir(?:e|es|ing|y)|laps(?:e|ing)|run(?:ning)? out|deadlines?|due)\b"):
        days = message.unread(Kind.DAY)
        span = days and quantities.days(days[0].value or "", sheet.now.date(), sheet.actor.date_order, is_past=False)
        message.take_mention(Kind.DAY)
        wait = message.take_mention(Kind.DURATION)
        last = span[1] if span else sheet.now.date() + quantities.duration((wait and wait.value) or "a week")
        sheet.put("expires_by", last.isoformat())
    if message.take(r"\b(?:start\w*|join\w*)\b"):
        when = take_when(sheet, "starts_from")
        sheet.put("starts_from", (when.first_day or sheet.actor.today).isoformat())
        sheet.put("starts_by", when.last_day and when.last_day.isoformat())
    status = next((state for state, words in _STATES.items() if message.take(rf"\b(?:{words})\b")), None)
    sheet.put("status", status)
    if message.take(r"\bmy\b|\bmine\b|\b(?:do|have|did) i\b"):
        sheet.put("mine", True)


def read_rate(sheet: Sheet) -> None:
    message = sheet.message
    _as_plain_words(sheet)
    currency = rf"(?<![a-z])(?:{_CODES}|{'|'.join(map(re.escape, sorted(_NAMES, key=len, reverse=True)))})(?![a-z])"
    if message.find(r"\breport") and not message.find(r"\d") and (named := message.take(currency)):
        sheet.put("reporting_currency", _code(named[0]))
        return
    for name in ("currency", "to"):
        if named := message.take(currency):
            sheet.put(name, _code(named[0]))
    figures = list(iter(lambda: message.take(r"(?<![\d.,])\d+(?:[.,]\d+)?"), None))
    if figures and (len(figures) == 1 or figures[0][0] == "1") and not re.fullmatch(r"[1-9]\d*,\d{3}", figures[-1][0]):
        sheet.put("rate", figures[-1][0].replace(",", "."))
    if (days := message.unread(Kind.DAY)) and (
        span := quantities.days(days[0].value or "", sheet.now.date(), sheet.actor.date_order, is_past=True)
    ):
        message.take_mention(Kind.DAY)
        sheet.put("as_of", span[0].isoformat())


def read_currency(sheet: Sheet) -> None:
    if named := sheet.message.take(rf"\b(?:{_CODES}|euros?|yen|dollars?)\b"):
        sheet.put("currency", _code(named[0]))


def read_letter_name(sheet: Sheet) -> None:
    read_version(sheet)
    filler = r"(?!(?:the|our|an?|new|current|offer|default|of|edit|show|update|change|my|me|which|what)\b)"
    sheet.put_phrase("template", rf"\b(?:the|our|an?|new) {filler}([\w-]+) (?:offer )?letter")
    sheet.put_phrase("template", r"\b(?:called|named|in) (?!the\b|our\b)([\w-]+)")
    if not sheet.has("template") and "template" not in sheet.given:
        sheet.put("template", STANDARD)
    if "text" in sheet.intent.input_model.model_fields and (words := sheet.message.find(r":\s*(?=\S)")):
        sheet.put("text", sheet.message.read(words.end()))


def _read_dates(sheet: Sheet, *, has_start: bool = True) -> None:
    """The nearer cue before a day says which date it is."""
    message = sheet.message
    cues = {"start_date": _STARTS if has_start else "$^", "expires_on": _EXPIRES}
    for day in message.unread(Kind.DAY):
        before = {name: [*pattern(cue).finditer(message.shape, 0, day.start)] for name, cue in cues.items()}
        nearest = {name: found[-1].start() for name, found in before.items() if found}
        after = "expires_on" if not has_start or pattern(_EXPIRES).search(message.shape, day.end) else "start_date"
        name = max(nearest, key=nearest.__getitem__) if nearest else after
        if not sheet.has(name) and (span := sheet.days(name, day)):
            sheet.put(name, span[name == "expires_on"].isoformat())
    for name, cue in cues.items():
        found = not sheet.has(name) and message.find(rf"{cue}(?: date)?(?: on| at| to| until)? ({_UNMARKED_DAY})")
        if found and (when := when_in(message.typed(found.span(1)), sheet.actor)) and when.day:
            message.read(*found.span(1))
            sheet.put(name, when.day.isoformat())
    lasts = r"\b(?:valid|open|expir\w+|give {candidate})(?: for| in| after)? {duration}|{duration} to " + _TO_ANSWER
    if not sheet.has("expires_on") and (found := message.take(lasts)):
        wait = quantities.duration(message.within(found.span(), Kind.DURATION)[0].value or "")
        sheet.put("expires_on", (sheet.now.date() + wait).isoformat())
    if more := message.find(r"\b(?:extend\w*|push\w*)\b.*?\bby {duration}|\banother (?:{duration}|week)\b"):
        waits = message.within(more.span(), Kind.DURATION)
        message.read(*(waits[0].start, waits[0].end) if waits else more.span())
        days = quantities.duration((waits and waits[0].value) or "a week").days
        sheet.put("extend_days", days if issubclass(sheet.intent.input_model, ReviseOffer) else None)


def _read_removals(sheet: Sheet) -> None:
    removable = {name: words for name, words in _PARTS.items() if name != "base"}
    for name, words in (removable | {"equity": _SHARES, "conditions": "conditions?"}).items():
        if sheet.message.take(rf"{_REMOVES}(?:{words})\b(?! (?:to|by|from) \S*\d| bonus)"):
            sheet.arguments.setdefault("clear", []).append(name)


def _read_recurring_allowances(sheet: Sheet) -> None:
    """In "a car allowance of 400 a month" the month is not the base pay's."""
    recurring = rf"({_SUM}(?: (?:per|an?) |/)(?:{'|'.join(_PERIODS.values())})\b)"
    for name, words in _PARTS.items():
        source = rf"\b(?:{words})\b(?: of| to| at|:)? {recurring}|{recurring}(?: as an?| in| for)? (?:{words})\b"
        if not name.islower() and (found := sheet.message.take(source)):
            amount = sheet.message.typed(found.span(1 if found[1] else 2))
            sheet.arguments.setdefault(_other(sheet), []).append(f"{name}: {amount}")


def _read_sums(sheet: Sheet) -> None:
    """A name straight after a sum claims it, then a name before one. One sum with no name is the base pay."""
    message = sheet.message
    message.take(rf"\bfrom {_SUM}(?= to )|\b(?:not|instead of|rather than) {_SUM}")
    names = "|".join(_PARTS.values())
    # In "base 90k bonus 10%" each name comes first.
    do_names_lead = message.find(rf"\b(?:{names})(?:\W+(?:of|to|at|is|by))?\W+{_SUM} (?:{names})\b\W+{_SUM}")
    for is_name_first in (True, False) if do_names_lead else (False, True):
        for name, words in _PARTS.items():
            name_first = rf"\b(?:{words})\b[^\d,;{READ}]{{0,30}}?({_SUM})"
            sum_first = rf"({_SUM})(?: (?:as an?|in|of|for|to(?: the)?|on(?: the)?))? (?:{words})\b"
            if not sheet.has(name) and (found := message.find(name_first if is_name_first else sum_first)):
                _put_sum(sheet, name, found)
    if not sheet.has("base"):
        _read_unnamed_sum(sheet)


def _read_unnamed_sum(sheet: Sheet) -> None:
    message = sheet.message
    sums = list(pattern(f"({_SUM})").finditer(message.shape))
    like_pay = [each for each in sums if not re.fullmatch(r"\d{1,3} ?(?:%|percent)?", each[0])]
    offered = message.find(_OFFERED) if len(like_pay) > 1 else None
    if offered and not re.search(r"\bor\b", message.shape[like_pay[0].end() : like_pay[-1].start()]):
        _put_sum(sheet, "base", next((each for each in sums if each.end() >= offered.end()), offered))
    elif len(like_pay) > 1:
        options = {words: words for words in (message.read(*each.span()) for each in like_pay)}
        sheet.doubts.append(Doubt(field="base", question="Which of those is the base pay?", options=options))
    elif sums:
        _put_sum(sheet, "base", (like_pay or sums)[0])


def _put_sum(sheet: Sheet, name: str, found: re.Match[str]) -> None:
    message = sheet.message
    cue = r"\b(?:by|another|extra|additional)(?: an?)? $" + (r"|(?:\badd|\+) ?$" if name == "base" else "")
    is_change = pattern(cue).search(message.shape, 0, found.start(1))
    side = pattern(r" (?:(more|extra|higher|on top)|(less|lower|off))\b").match(message.shape, found.end(1))
    is_less = side[2] if side else pattern(_LOWERS).search(message.shape, 0, found.start(1))
    can_change = issubclass(sheet.intent.input_model, ReviseOffer)
    words = ("-" if is_less else "+") * bool(can_change and (is_change or side)) + message.typed(found.span(1))
    people = message.within(found.span(), Kind.CANDIDATE)
    message.read(*found.span(1 if people else 0))
    if name.islower():
        sheet.put(name, words)
    else:
        sheet.arguments.setdefault(_other(sheet), []).append(f"{name}: {words.lstrip('+')}")


def _leave_no_reason(sheet: Sheet) -> None:
    """Or the words of the request itself, such as "signed" or "fine by me", would be stored as one."""
    for word in list(sheet.message.words()):
        if not re.fullmatch(r"\d+|not?|never|\w+n't", word[0], re.I) or sheet.arguments.get("answer") == "declined":
            sheet.message.read(*word.span())


def _as_plain_words(sheet: Sheet) -> None:
    """The general grammars know fewer ways of writing a sum, and take a long one for a phone number."""
    for mention in sheet.message.unread(Kind.MONEY, Kind.PHONE, Kind.DURATION, Kind.STAGE):
        sheet.message.unmark(mention)


def _other(sheet: Sheet) -> str:
    return "add_other" if issubclass(sheet.intent.input_model, ReviseOffer) else "other"


def _code(words: str) -> str:
    return _NAMES.get(words.lower(), words.upper())


READERS: Readers = [
    (OneOffer, read_whose),
    (ReviseOffer, read_whose),
    (Terms, read_terms),
    (ShowOffer, read_asking),
    (RecordAnswer, read_answer),
    (ApproveOffer, read_approval),
    (IssueOffer, read_issue),
    (RescindOffer, read_rescinding),
    (SendOfferBack, read_objection),
    (ListOffers, read_listing),
    (Hire, read_start),
    (SetRate, read_rate),
    (ListRates, read_currency),
    (ShowLetter, read_letter_name),
    (EditLetter, read_letter_name),
]
