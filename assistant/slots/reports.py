"""Which report, about which days and jobs, which of its people, and how often."""

import re
from calendar import day_name

from assistant.request import Doubt
from assistant.slots.sheet import Readers, Sheet
from assistant.words import quantities
from assistant.words.jobs import ANY_JOB
from assistant.words.marking import JOB_NOUN, STANDARD_STAGES
from assistant.words.message import HEAD, READ, Kind, Message
from services.analytics.dto import TITLES, ExportReport, Filters, Group, ListPeople, ScheduleReport
from services.kernel.periods import PERIOD, period_before

_REPORTS = {
    "time_to_hire": r"time[ -]to[ -](?:hire|fill)|tt[hf]|hiring (?:speed|time)|days to (?:hire|fill)",
    "funnel": r"funnel|conversions?|drop[ -]?offs?|time in stage|pipeline (?:report|numbers|stats)",
    "sources": r"sourc(?:es?|ing)(?: of hires?)?|channels?",
    "recruiters": r"recruiters?(?: performance)?|leaderboard|team performance",
    "offers": r"offers? (?:report|stats|numbers|figures|acceptance)|acceptance|offers(?! (?:sent|accepted|declined))",
    "kpis": r"kpis?|headline|dashboard|overview|summary"
    r"|(?:hiring|recruit\w+|key) (?:numbers|figures|metrics|stats|report)",
}
_PEOPLE = r"applicants|candidates|people|every(?:one|body)|names|applications|hires|those|them|rejections|withdrawals"
_WHO = {
    "declined": r"(?:declined|turned down|rejected|refused|said no to) (?:our |an |the |their )?offers?"
    r"|declined|turned us down",
    "accepted": r"accept(?:ed)?|said yes",
    "hired": r"hire[ds]?|joiners|starters",
    "rejected": r"reject(?:ed|ions)?",
    "withdrawn": r"withdr[ae]wn?|withdrawals|(?:dropped|pulled) out",
    "interviewed": r"interview(?:ed|s)?",
    "offered": r"offer(?:ed|s)?",
    "active": r"active|in process",
}
# A job may be nicknamed "marketing" too, but a report on marketing is about the department.
_FUNCTIONS = r"engineering|marketing|design|finance|operations|sales|product|legal|hr|support|research|logistics"
_WEEKDAY = r"(mon|tue|wed|thu|fri|sat|sun)(?:s?days?|nesdays?|rsdays?|urdays?|s|rs?)?"
_EVERY = {
    "weekday": r"(?:every|each|on) (?:week ?days?|working days?|business days?|work ?days?)|weekdays",
    "day": r"(?:every|each|once a) (?:day|morning|evening|night)|daily",
    "week": r"(?:every|each|once a|per) week|weekly",
    "month": r"(?:every|each|once a|per) month|monthly|(?<=of )the month",
    "quarter": r"(?:every|each|once a|per) quarter|quarterly",
}
_OTHER_RHYTHM = (
    r"\b(?:fortnight\w*|bi-?weekly|every (?:other|second|two|three|\d+) \w+|twice a \w+"
    r"|yearly|annually|hourly|every (?:year|hour))\b"
)
_DAY_OF_MONTH = (
    r"\b(?:on |at )?(?:the )?(?:(\d\d?)(?:st|nd|rd|th)|(first|start|beginning)|(last day|end))(?: day)?"
    r"(?= of (?:every|each|the) (?:month|quarter))|\bon the (\d\d?)(?:st|nd|rd|th)\b"
)
_STOP = (
    r"\b(?:stop|cancel|unsubscribe|turn off|switch off|no more|no longer|(?:don'?t|do not) (?:send|e-?mail|need|want)"
    r"|remove|delete|(?<!the )end(?! of)|kill|drop(?![ -]?off))\b"
)
_DEPARTMENT = (
    r"\b(?:in|for|of|from) (?:the |our )?(?!(?:my|our|the|each|every|whole|recruit\w+|hiring|talent) )"
    r"([\w&]+(?: [\w&]+)??) (?:department|dept|team|division|function)\b",
    r"\b(?!(?:my|our|the|each|every|by|per|whole|which|a) )([\w&]+) (?:department|dept)\b",
    rf"\b({_FUNCTIONS}|(?:(?<=\bin )|(?<=\bfor ))data)\b(?! (?:{JOB_NOUN}|wants?|needs?|asked)\b)",
)
_OCCASION = (
    r"\bfor (?:{day} (?:\w+ ){0,2}(?:meeting|review|sync|call|board|stand-?up)"
    r"|(?:the|my|our) (?:\w+ ){0,2}(?:meeting|review|sync|call|board|stand-?up) (?:on )?{day})"
)
"""That is when the figures are wanted, and not what they cover."""
_THE_ONE_BEFORE = r"the (one|week|month|quarter|year) before(?: that)?"
_NARROWING = (
    r"(?:(?:ok|and|now|just|only|same|what about|how about|for|in|over),? ){0,4}"
    rf"(?:{_THE_ONE_BEFORE}|{PERIOD}|my jobs|all jobs"
    rf"|(?:the )?(?:whole company|(?:{_FUNCTIONS}|data)(?: department| team)?))"
    r"(?: only| instead)?"
)


def read_schedule(sheet: Sheet) -> None:
    message = sheet.message
    sheet.put("stop", True if message.take(_STOP) else None)
    _read_rhythm(sheet)
    _read_report(sheet)
    if message.take(r"\b(?:e-?mail|mail|inbox|attach\w*|spreadsheet|excel)\b") and not sheet.has("stop"):
        sheet.put("by", "mail")
    message.take(r"\b(?:in|on|via|by|as an?) (?:teams|notification)\b")
    for colleague in message.unread(Kind.USER, Kind.EMAIL):
        is_owner = re.search(r"['’]s$", message.typed(colleague)) or message.text[: colleague.start].endswith("for ")
        if not sheet.has(field := "owner" if is_owner else "user"):
            sheet.put_record(field, colleague)
    if not sheet.has("report") and not sheet.has("stop"):
        _start_from_the_last(sheet, is_rolling=True)


def read_export(sheet: Sheet) -> None:
    message = sheet.message
    sheet.put("format", "csv" if message.take(r"\bcsv\b") else "xlsx" if message.take(r"\b(?:excel|xlsx?)\b") else None)
    if not message.find(r"\b(?:behind|list of|names|who)\b"):
        _read_report(sheet)
    is_pointing = message.find(r"\b(?:that|this|it|th[eo]se)\b") or any(each.is_pointer for each in message.mentions)
    if not sheet.has("report") and (is_pointing or not message.find(rf"\b(?:{_PEOPLE}|who)\b")):
        _start_from_the_last(sheet)
    if not sheet.has("report") and message.find(rf"\b(?:{_PEOPLE}|who)\b"):
        sheet.put("report", "people")


def read_group(sheet: Sheet) -> None:
    message = sheet.message
    if (
        sheet.intent.input_model is ExportReport
        and sheet.arguments.get("report", sheet.given.get("report")) != "people"
    ):
        return
    if sheet.intent.input_model is ListPeople and message.find(r"\b(?:behind|th[eo]se|that|they|them)\b|{candidate}"):
        _start_from_the_last(sheet)
    for label, spellings in (message.stages or STANDARD_STAGES).items():
        if message.take(
            rf"\b(?:reach(?:ed)?|(?:got|get|made it|make it) (?:to|as far as)) (?:the |an? )?(?:{spellings})\b"
        ):
            sheet.put("reached", label)
    sheet.put("who", next((who for who, words in _WHO.items() if message.take(rf"\b(?:{words})\b")), None))
    _read_period(sheet)
    _read_department(sheet)
    word = r"(?!(?:in|on|for|to|as|since|last|this|and|who)\b)[a-z][\w-]*"
    if found := message.find(rf"\b(?:via|through|from) (?:the |an? |our )?({word}(?: {word})?)"):
        sheet.put("source", message.typed(found.span(1)))
        message.read(*found.span())
    elif message.take(r"\b(?:referrals|referred)\b"):
        sheet.put("source", "referral")


def read_filters(sheet: Sheet) -> None:
    message = sheet.message
    message.take(_OCCASION)
    _read_period(sheet)
    _read_the_one_before(sheet)
    message.take(r"\b(?:give|make) me\b")  # It asks for the report, and not for their own jobs.
    if message.take(
        r"\bmy(?! team| dep| inbox| e-?mail| weekly| daily| monthly| sched| reports?\b)\b|\b(?:did|have|do|am) i\b"
    ):
        sheet.put("owner", None if sheet.has("stop") else "me")
    if sheet.intent.name == "report.recruiters" and len(colleagues := message.unread(Kind.USER)) > 1:
        for each in colleagues:  # To compare two, neither may be filtered out.
            message.read(each.start, each.end)
    _read_department(sheet)
    _read_the_unknown(sheet)
    is_for_all = message.take(r"\b(?:company[ -]?wide|whole company|all (?:jobs|roles|departments))\b")
    if is_for_all or sheet.has("department") or message.unread(Kind.JOB):
        _forget(sheet, "job", "department", *["owner"] * bool(is_for_all))


def periods_compared(message: Message) -> list[Message]:
    """The message once for each period of "November vs December", or nothing if it has only one."""
    joint = "vs\\.?|versus|against|compared (?:to|with)" + "|and|with|to" * bool(message.find(r"\bcompar"))
    found = re.search(rf"\b(?P<one>{PERIOD}) (?:{joint}) (?P<other>{PERIOD})(?![\w/-])", message.text[:HEAD], re.I)
    if not found:
        return []
    first, second = message.part(), message.part()
    first.blank(found.end("one"), found.end())
    second.blank(found.start(), found.start("other"))
    return [first, second]


def only_narrows_a_report(message: Message) -> bool:
    """As in "what about Q3?" or "and in finance", where nothing is marked as a day or a job."""
    return bool(re.fullmatch(_NARROWING, message.text[:HEAD].strip(" ?.!"), re.I))


def _read_report(sheet: Sheet) -> None:
    sheet.put(
        "report", next((name for name, words in _REPORTS.items() if sheet.message.take(rf"\b(?:{words})\b")), None)
    )


def _start_from_the_last(sheet: Sheet, *, is_rolling: bool = False) -> None:
    """As in "export that". Days that were only a button's would make every later report the same one."""
    intent, arguments = sheet.focus.report or ("", {})
    name, fields = intent.removeprefix("report."), sheet.intent.input_model.model_fields
    if sheet.given or name not in TITLES or (is_rolling and name == "people"):
        return
    kept = {key: value for key, value in (arguments | {"report": name}).items() if key in fields and key != "offset"}
    sheet.given = {key: value for key, value in kept.items() if not (is_rolling and key in ("since", "until"))}
    sheet.put("report", sheet.given.get("report"))
    for pointer in (each for each in sheet.message.unread(Kind.CANDIDATE) if each.is_pointer):
        sheet.message.read(pointer.start, pointer.end)


def _read_period(sheet: Sheet) -> None:
    """From the words as typed, since only some periods are marked as days. Other days are left to `read_fields`."""
    message = sheet.message
    found = re.finditer(
        rf"(?<![\w/.-])(?!may (?:i|we|be|have)\b)(?:{PERIOD})(?![\w/-])(?:['’]s)?", message.text[:HEAD], re.I
    )
    spans = [each.span() for each in found if _is_free(message, *each.span())]
    if spans or message.unread(Kind.DAY):
        _forget(sheet, "period", "since", "until")
    if spans and not sheet.has("period"):
        words = message.read(*max(spans, key=lambda span: span[1] - span[0]))
        sheet.put("period", re.sub(r"['’]s$", "", words))


def _read_the_one_before(sheet: Sheet) -> None:
    """The calendar week, month, quarter or year that comes before the last report's."""
    if sheet.focus.period and (found := _take_typed(sheet.message, rf"\b{_THE_ONE_BEFORE}\b")):
        since, until = period_before(*sheet.focus.period, found[1].lower())
        _forget(sheet, "period")
        sheet.arguments |= {"since": since.isoformat(), "until": until.isoformat()}


def _is_free(message: Message, start: int, end: int) -> bool:
    overlapping = [each for each in message.mentions if each.start < end and each.end > start and each.options]
    return READ not in message.shape[start:end] and all(
        each.kind in (Kind.DAY, Kind.DURATION, Kind.PHONE) and start <= each.start and each.end <= end
        for each in overlapping
    )


def _read_department(sheet: Sheet) -> None:
    message = sheet.message
    for found in (each for source in _DEPARTMENT for each in re.finditer(source, message.text[:HEAD], re.I)):
        start, end = found.span(1)
        jobs = [each for each in message.unread(Kind.JOB) if each.start < end and each.end > start]
        titles = (re.sub(r"^(?:the|our|my) ", "", message.typed(job).lower()) for job in jobs)
        if READ not in message.shape[start:end] and all(title in found[1].lower() for title in titles):
            message.read(min([start, *(job.start for job in jobs)]), found.end())
            sheet.put("department", found[1])
            return


def _read_the_unknown(sheet: Sheet) -> None:
    """Passed on to be asked about, so that everyone's figures are not taken for those of something that we lack."""
    message = sheet.message
    job = message.find(rf"\b(?:for|on|fill) (?:the|our) ((?:[\w-]+ ){{1,3}}?){JOB_NOUN}\b")
    place = message.find(r"\b(?:in|for) (?:the )?([a-z]{3,}|{candidate})(?: (?:jobs|roles))?\W*$")
    if job and not any(word.lower() in (*ANY_JOB, "average", "typical") for word in job[1].split()):
        sheet.put("job", message.read(*job.span(1)))
    elif place and not sheet.has("department") and not _is_usual(sheet, message.typed(place.span(1)).lower()):
        sheet.put("department", message.read(*place.span(1)))


def _is_usual(sheet: Sheet, word: str) -> bool:
    """ "In total" is, but "for analytics" is not, although the examples know the word."""
    return sheet.lexicon.is_everyday(word) or any(sheet.lexicon.has_pair(before, word) for before in ("in", "for"))


def _read_rhythm(sheet: Sheet) -> None:
    message = sheet.message
    if other := _take_typed(message, _OTHER_RHYTHM):
        options = {name: f"Every {name}" for name in _EVERY}
        sheet.doubts.append(Doubt(field="every", question=f"I can't do “{other[0]}”. How often?", options=options))
    if found := _take_typed(
        message, rf"\b(?<!last )(?<!since )(?:(?:every|each|on) )?{_WEEKDAY}\b(?: (?:morning|afternoon|evening)s?)?"
    ):
        sheet.put("on", next(day.lower() for day in day_name if day.lower().startswith(found[1].lower())))
    if found := _take_typed(message, _DAY_OF_MONTH):
        sheet.put("day_of_month", int(found[1] or found[4] or (1 if found[2] else 31)))
    if not sheet.has("every"):
        sheet.put(
            "every", next((name for name, words in _EVERY.items() if _take_typed(message, rf"\b(?:{words})\b")), None)
        )
    if mention := message.take_mention(Kind.TIME):
        times = quantities.times(mention.value or "")
        sheet.put("at", f"{times[0]:%H:%M}" if times else mention.value)
    elif found := message.take(r"\bat (\d\d?)\b(?: o'?clock)?"):
        sheet.put("at", f"{int(found[1]) + 12 * (0 < int(found[1]) < 6)}:00")  # Nobody wants a report at 4 at night.


def _take_typed(message: Message, source: str) -> re.Match[str] | None:
    if found := re.search(source, message.text[:HEAD], re.I):
        message.read(*found.span())
    return found


def _forget(sheet: Sheet, *names: str) -> None:
    sheet.given = {name: value for name, value in sheet.given.items() if name not in names}


READERS: Readers = [
    (ScheduleReport, read_schedule),
    (ExportReport, read_export),
    (Group, read_group),
    (Filters, read_filters),
]
