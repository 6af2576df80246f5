import re

from assistant.slots.interviews import read_arrangement, read_days
from assistant.slots.sheet import Readers, Sheet
from services.interview.self_booking.dto import InviteToBook

_OWN_WORDS = r"(?:(?<!\d):(?!//)|\b(?:saying|with the (?:note|message)):?) +(\S.*)"


def _read_invite(sheet: Sheet) -> None:
    """Only words that are set apart go into the mail, and they are never read for a time or a name."""
    message = sheet.message
    if found := re.search(_OWN_WORDS, message.shape, re.S | re.I):
        sheet.put("text", message.typed(found.span(1)).strip(' "“”'))
        message.read(*found.span())
    sheet.arguments.setdefault("text", sheet.given.get("text"))
    read_arrangement(sheet)
    read_days(sheet)


READERS: Readers = [(InviteToBook, _read_invite)]
