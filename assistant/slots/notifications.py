"""What someone wants to hear of, how, and at what hours."""

import re
from datetime import time

from assistant.request import Doubt
from assistant.slots.sheet import Readers, Sheet
from assistant.words import quantities
from assistant.words.message import Kind, pattern
from services.notifications.dto import MORNING, TOPICS, ConfigureNotifications, Mode

_TOPIC_WORDS = {
    "approvals": r"(?:job )?(?:approvals?|sign[- ]?offs?)(?: requests?)?|(?:needs?|waiting for) my approval",
    "new_applicants": r"(?:(?:new|strong|good|top) )*(?:applica(?:nt|tion)s?|candidates?(?! (?:e?-?mail|repl))|cvs)"
    r"|(?:some|any)(?:one|body) (?:\w+ )?applies",
    "assignments": r"(?:re)?assign\w+|owner(?:ship)?(?: changes)?|handovers?",
    "job_updates": r"job (?:updates?|status(?:es)?|changes?|reminders?)"
    r"|(?<!interview )(?<!feedback )(?<!scorecard )(?<!task )reminders?",
    "score_changes": r"(?:re)?scor(?:es?|ing)(?: (?:changes?|updates?))?",
    "duplicates": r"duplicates?|dupes?",
    "talent_pools": r"(?:talent )?pools?(?: match(?:es)?| fits?)?",
    "candidate_mail": r"(?:candidate )?(?:repl(?:y|ies)|bounces?)|candidate e?-?mails?",
    "interviews": r"interviews?(?: (?:reminders?|bookings?|changes?))?",
    "feedback": r"(?:feedback|scorecards?|assessments?)(?: reminders?)?",
    "offers": r"offers?(?! approvals?)",
    "shortlists": r"shortlists?|opinions?",
    "tasks": r"(?:tasks?|to-?dos?)(?: reminders?)?",
    "agenda": r"(?:(?:morning|daily) )?(?:agenda|briefing)|my day",
    "reports": r"(?:scheduled )?reports?",
    "webhooks": r"web ?hooks?",
}
_DIGEST = (
    r"(?:digests?|summary|summaries|round-?ups?|recap|batch\w*|one (?:message|e?-?mail) a day"
    r"|bundle\w*|once (?:a|per) day|daily)"
)
_STOP = (
    r"(?:stop|off|(?<!un)mute|silence|disable|no(?: more| longer)?|do ?n'?t|do not|never|quit|unsubscribe|enough|cancel"
    r"|without|remove|clear|drop|skip|pause|turn off|switch off|rid of|opt out)"
)
_AT_ONCE = r"(?:at once|immediate\w*|instant\w*|(?:right|straight) away|real[- ]?time|as they (?:come|happen|arrive))"
_START = (
    r"(?:on(?= *\W*$| again| for)|(?:turn|switch) (?:back )?on|unmute|enable|resume|again|start"
    r"|(?:tell|ping|notify|alert) me|let me know)"
)
_EVERYTHING = r"\b(?:every(?:thing)?|all|anything|the rest|notif\w+|alerts?|pings?|pinging|notifying)\b"
_EXCEPT = r"\b(?:except|apart from|other than|but(?: not)?(?= (?:for )?\w+(?: \w+)?\W*$))\b"
_CLAUSE = r"[;,]|\b(?:but|and)\b"
_HOUR = r"(?:(?:half past )?\d\d?(?:[:.]\d\d)? ?(?:[ap]\.?m\b\.?)?(?: o'?clock)?|noon|midday|midnight)(?![\d:])"
_DAYTIME = r"(?: (?:in the|at|every|each) (morning|afternoon|evening|night))?"
_WORKING = r"\bonly\b|\b(?:i work|my (?:\w+ )?hours are|(?:working|work|office) hours (?:are|is))\b"
_NO_QUIET_HOURS = (
    rf"\b{_STOP} (?:\w+ ){{0,2}}?(?:quiet (?:hours|time)|dnd)\b(?!.*\d)|\bquiet hours off|\b(?:at )?any (?:time|hour)"
)
_EVENING = time(18)


def read_preferences(sheet: Sheet) -> None:
    """It reads the words as typed, because "8" or "morning" may have been marked as anything."""
    message = sheet.message
    for mention in message.unread(Kind.TIME, Kind.DAY, Kind.DURATION, Kind.STAGE):
        message.unmark(mention)
    said = message.shape
    is_for_now = message.find(
        r"\b(?:today|tonight|tomorrow|this \w+|next \w+|for (?:an?|\d+|the next) \w+|\w+day)\b(?<!midday)"
    )
    if is_for_now or message.unread(Kind.JOB, Kind.CANDIDATE):
        # These settings are lasting, and cover every job, so the preview must say what would really be done.
        sheet.is_exact = False
    if _read_agenda_time(sheet, said):
        said = ""
    _read_digest_time(sheet)
    has_hours = _read_quiet_hours(sheet, said)
    _read_modes(sheet, said, has_hours=has_hours)
    # A word such as "off" that is left over must not be taken for the first topic's.
    sheet.keep(*TOPICS, "everything_else", "weekends")
    while message.take(rf"\b(?:{_STOP}|{_AT_ONCE}|{_DIGEST}|not|except)\b"):
        pass


def _read_agenda_time(sheet: Sheet, said: str) -> bool:
    """Says whether the message asks for the agenda to be sent."""
    if _has(said, _STOP) or not sheet.message.take(rf"\b(?:{_TOPIC_WORDS['agenda']})\b"):
        return False
    while sheet.message.take(rf"\b(?:{_DIGEST}|(?:each|every) (?:morning|day|weekday))\b"):
        pass
    if found := sheet.message.take(rf"\b({_HOUR})"):
        _put_time(sheet, "agenda_at", found[1], is_late=False if _has(said, "mornings?") else None)
    else:
        sheet.put("agenda_at", f"{MORNING:%H:%M}")
    return True


def _read_digest_time(sheet: Sheet) -> None:
    near = r"(?:(?!\b(?:quiet|after|before|and|but)\b)[^,;])*?"
    found = sheet.message.find(rf"\b{_DIGEST}\b{near}\b(?:at|to|for|around) (?P<at>{_HOUR}){_DAYTIME}")
    if found := found or sheet.message.find(rf"\b(?P<at>{_HOUR}){_DAYTIME},? (?:\w+ ){{0,4}}?{_DIGEST}\b"):
        sheet.message.read(*found.span("at"))
        hint = found[2] or next(iter(re.findall("morning|evening", sheet.message.text.lower())), None)
        _put_time(sheet, "digest_at", found["at"], is_late=hint != "morning" if hint else None)


def _read_quiet_hours(sheet: Sheet, said: str) -> bool:
    """Says whether the message is about hours at all."""
    message = sheet.message
    if message.take(_NO_QUIET_HOURS):
        sheet.put("no_quiet_hours", True)
        return True
    if weekends := message.take(
        r"\bweek-?ends?\b|\bsaturdays? (?:and|or) sundays?\b|\bweekdays only|\bonly on weekdays"
    ):
        is_quiet = "weekday" in weekends[0].lower() or _has(said, rf"{_STOP}|quiet|nothing|not")
        sheet.put("weekends", "quiet" if is_quiet and not _has(said, "unmute|again") else "as_usual")
    is_working_day = bool(pattern(_WORKING).search(said) or message.take(r"\b(?:outside|except)(?: of)?(?= \w* ?\d)"))
    start, end = ("quiet_until", "quiet_from") if is_working_day else ("quiet_from", "quiet_until")
    if span := message.take(rf"\b({_HOUR}) ?(?:-|to|and|until|till|til) ?({_HOUR})"):
        _put_range(sheet, (start, span[1]), (end, span[2]))
    for name, leads in (
        (start, "after|from|past|starting(?: at)?|starts? at|later than"),
        (end, "before|until|till|ends? at"),
    ):
        if found := message.take(rf"\b(?:{leads}) ({_HOUR}){_DAYTIME}"):
            _put_time(sheet, name, found[1], is_late=found[2] != "morning" if found[2] else name == "quiet_from")
    vague = message.take(
        r"\b(?:at night|overnight|nights|evenings?|(?:out(?:side)?(?: of)?|after) (?:\w+ )?(?:hours|work))\b"
    )
    if vague and not any(map(sheet.has, ("quiet_from", "quiet_until", "digest_at"))) and not _has(said, _DIGEST):
        sheet.arguments |= {"quiet_from": f"{_EVENING:%H:%M}", "quiet_until": f"{MORNING:%H:%M}"}
    return any(map(sheet.has, ("quiet_from", "quiet_until", "weekends"))) or _has(said, "quiet (?:hours|time)")


def _put_range(sheet: Sheet, first: tuple[str, str], second: tuple[str, str]) -> None:
    """Bare hours are a night or a working day, unless they rise, as in "quiet from 12 to 2"."""
    hours = [int(re.sub(r"\D.*", "", words) or 12) % 12 for _, words in (first, second)]
    is_one_stretch = (
        first[0] == "quiet_from" and hours[0] < hours[1] and "am" not in second[1] and hours[0] < 6 > hours[1]
    )
    for name, words in (first, second):
        _put_time(sheet, name, words, is_late=is_one_stretch or name == "quiet_from")


def _put_time(sheet: Sheet, name: str, words: str, *, is_late: bool | None) -> None:
    """`is_late` settles an hour that has no am or pm. With None, it is one of the working day."""
    plain = re.sub(r" ?o'?clock|(?<=[ap])\.|(?<=m)\.", "", words.lower()).replace("midnight", "0:00").strip()
    plain = re.sub(r"half past (\d+)", r"\1:30", plain)
    if (found := quantities.times(plain)) is None:
        sheet.doubts.append(Doubt(field=name, question=f"“{words.strip()}” is not a time that I can read. What time?"))
        return
    clock = found[0]
    if (
        re.fullmatch(r"[1-9][01]?(?:[:.]\d\d)?", plain)
        and clock.hour < 12
        and (clock.hour < 6 if is_late is None else is_late)
    ):
        clock = clock.replace(hour=clock.hour + 12)
    sheet.put(name, f"{clock:%H:%M}")


def _read_modes(sheet: Sheet, said: str, *, has_hours: bool) -> None:
    if (exception := pattern(_EXCEPT).search(said)) and (spared := _topics(sheet, said[exception.end() :])):
        if (mode := _mode(said[: exception.start()])) and not has_hours:
            sheet.put("everything_else", mode)
            instead = _mode(said[exception.end() :]) or ("off" if mode == "at_once" else "at_once")
            sheet.arguments |= dict.fromkeys(spared, instead)
        sheet.is_exact = False
        return
    clauses = [each for each in pattern(_CLAUSE).split(said) if each.strip()]
    modes = list(map(_mode, clauses))
    for index, clause in enumerate(clauses):
        is_about_hours = has_hours and _has(
            clause, rf"{_HOUR}|week\w+|s\w+days?|quiet|\w*nights?|evenings?|hours?|time|work"
        )
        mode = modes[index] or next(filter(None, [*modes[:index][::-1], *modes[index:]]), None)
        topics = _topics(sheet, clause)
        if is_about_hours and mode != "digest":
            # Quiet hours are for every topic, which is more than was asked for.
            sheet.is_exact &= not topics
        elif topics and mode:
            is_only = _has(clause, "only|just") and mode == "at_once" and len(set(filter(None, modes))) == 1
            sheet.arguments |= dict.fromkeys(topics, mode) | ({"everything_else": "off"} if is_only else {})
            sheet.is_exact &= not is_only
        elif modes[index]:
            _read_general(sheet, clause, modes[index])


def _read_general(sheet: Sheet, clause: str, mode: Mode | None) -> None:
    """A clause that names no topic."""
    if _has(clause, _DIGEST) and mode != "digest":
        sheet.put("no_digest", True)
    elif mode == "digest" and not _has(clause, "everything|all|the rest"):
        if not sheet.has("digest_at") and not sheet.arguments.keys() & TOPICS.keys():
            sheet.put("digest_at", f"{_EVENING if _has(clause, 'evenings?') else MORNING:%H:%M}")
    elif pattern(_EVERYTHING).search(clause):
        sheet.put("everything_else", mode)
        # "About" something that is no topic of ours must not silence all of them unseen.
        sheet.is_exact &= not _has(clause, r"(?:about|for|when|of) (?!every|any|all)\w+")


def _mode(words: str) -> Mode | None:
    if _has(words, _DIGEST) and not _has(
        words, rf"(?:{_STOP}|not in|out of|instead of) (?:\w+ ){{0,4}}?{_DIGEST}|{_DIGEST} off"
    ):
        return "digest"
    if _has(words, _AT_ONCE):
        return "at_once" if not _has(words, _STOP) or _has(words, _DIGEST) else "digest"
    if _has(words, _DIGEST):
        return "at_once"
    return "off" if _has(words, rf"{_STOP}|not|nothing") else "at_once" if _has(words, _START) else None


def _topics(sheet: Sheet, words: str) -> list[str]:
    named = [topic for topic, source in _TOPIC_WORDS.items() if _has(words, source)]
    for topic in named:
        sheet.message.take(rf"\b(?:{_TOPIC_WORDS[topic]})\b")
    return named


def _has(words: str, source: str) -> bool:
    return bool(pattern(rf"\b(?:{source})(?!\w)").search(words))


READERS: Readers = [(ConfigureNotifications, read_preferences)]
