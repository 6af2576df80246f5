"""A webhook's address and events. They are read as typed, because an address can look like a name or a command."""

import re

from assistant.slots.sheet import Readers, Sheet
from services.integrations_outbound.dto import AddWebhook, Event, OneWebhook

_ADDRESS = re.compile(r"(?:https?://[^\s<>\"“”]*|\b(?:[a-z0-9-]+\.)+[a-z]{2,}\b(?:[:/][^\s<>\"“”]*)?)", re.I)
_JOBS = r"(?:jobs?|roles?|reqs?|requisitions?|vacanc\w+)"
_EVENTS: dict[Event, str] = {
    "hired": r"hire[sd]?|(?:new )?(?:starters?|joiners?)",
    "offer_accepted": r"accept\w* (?:an |the |their )?offers?|offers?(?: \w+)?[ ._]accept\w+|acceptances?",
    "received": r"new appli\w+|appli\w+(?: \w+)?[ ._](?:receiv|arriv|com)\w+|(?:someone|anyone|people) appl\w+",
    "moved": r"move[sd]?|stages?",
    "ended": r"reject\w+|withdr[ae]w\w*|ended|ends",
    "job_opened": rf"(?:new|open(?:ed)?) (?:(?:and|or) closed )?{_JOBS}|{_JOBS}(?: \w+){{0,3}}[ ._]open\w*",
    "job_closed": rf"closed {_JOBS}|{_JOBS}(?: \w+){{0,3}}[ ._]clos\w+",
}
_EVERYTHING = r"\b(?:(?:all|every)(?: the)? events?|everything)\b"
_TERMS = r"\b(?:terms|pay|salar\w+|compensation|comp)\b"
_REFUSED = re.compile(
    r"\b(?:without|not?|except|excluding|never|leave out|dont|\w+n['’]t)\b.*?(?=[,;.]|\b(?:but|just|only|with)\b|$)",
    re.I,
)


def _address(sheet: Sheet) -> str | None:
    """Of those that say https, the first; failing that, anything like a host."""
    found = sorted(_ADDRESS.findall(sheet.message.text), key=lambda each: "://" not in each)
    sheet.message.read(0, len(sheet.message.text))
    return found[0].rstrip(".,;:!?)'’") if found else None


def _read_new(sheet: Sheet) -> None:
    address = _address(sheet) or ""
    words = sheet.message.text.replace(address, ",") if address else sheet.message.text
    sheet.put("url", address if "://" in address or not address else f"https://{address}")
    wanted, refused = _REFUSED.sub("", words), " ".join(_REFUSED.findall(words))
    events = list(_EVENTS) if re.search(_EVERYTHING, wanted, re.I) else _events_in(wanted)
    if sheet.given and not re.search(r"\b(?:only|just|instead)\b", words, re.I):
        events = list(dict.fromkeys([*sheet.given.get("events", ["hired"]), *events]))
    sheet.put("events", [each for each in events if each not in _events_in(refused)])
    if re.search(_TERMS, words, re.I):
        sheet.put("with_terms", not re.search(_TERMS, refused, re.I))


def _events_in(words: str) -> list[Event]:
    return [event for event, said in _EVENTS.items() if re.search(rf"\b(?:{said})\b", words, re.I)]


def _read_which(sheet: Sheet) -> None:
    code, address = re.search(r"\b(?:web)?hook[- #]?(\d+)\b", sheet.message.text, re.I), _address(sheet)
    named = re.search(r"\b(?:the|our) (?!failed|dead|failing|outgoing)([\w-]+) web ?hook", sheet.message.text, re.I)
    sheet.put("webhook", f"HOOK-{code[1]}" if code else (address or (named[1] if named else ""))[:200])


READERS: Readers = [(AddWebhook, _read_new), (OneWebhook, _read_which)]
