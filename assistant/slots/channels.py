from assistant.slots.sheet import Readers, Sheet
from assistant.words.message import Kind
from services.integrations_inbound.dto import ConnectMailbox, OneMailbox, RetryDeadLetters


def _read_mailbox(sheet: Sheet) -> None:
    if mention := sheet.message.take_mention(Kind.EMAIL) or sheet.message.take_mention(Kind.USER):
        sheet.put("mailbox", sheet.message.typed(mention) if "@" in sheet.message.typed(mention) else None)
    sheet.message.take(r"\b(?:(?:recruit\w*|careers?|jobs|hiring|shared|outlook) )*(?:mailbox|connection)\b")


def _read_credentials(sheet: Sheet) -> None:
    sheet.put_phrase("credentials", r"\b(?:with|using) (?:the )?(\w+) (?:credentials|settings)\b")


def _read_dismissal(sheet: Sheet) -> None:
    if sheet.message.take(r"\b(?:dismiss|clear|forget|drop|ignore|remove|delete|give up on)\b"):
        sheet.put("dismiss", True)


READERS: Readers = [
    (OneMailbox, _read_mailbox),
    (ConnectMailbox, _read_credentials),
    (RetryDeadLetters, _read_dismissal),
]
