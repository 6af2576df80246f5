"""Reads a stranger's MIME into a `Mail`. It touches no database."""

import email
import email.policy
import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from email.parser import BytesHeaderParser
from email.utils import getaddresses
from itertools import count
from typing import Any, Literal

from services.intake.dto import Envelope, Sender
from services.intake.mails.bodies import forwarded_senders, text_of_html, without_links

MAX_PARTS = 200
MAX_DEPTH = 5
MAX_LINES = 1_000_000
_TOO_DEEP = f"This e-mail is nested deeper than {MAX_DEPTH} forwards. Open it, and upload the CV by itself."
_MAX_HEADER = 4000
_MAX_BODY = 1_000_000
_MAX_TEXT = 20_000
_ICON_BYTES, _LOGO_BYTES = 8 * 1024, 100 * 1024

_MESSAGE_ID = re.compile(r"<[^<>\s]{1,500}>")
_ADDRESS = re.compile(r"[^@\s,;<>]{1,64}@[^@\s.,;<>]+(?:\.[^@\s.,;<>]+)+")
_DAEMON = re.compile(r"(?:mailer-daemon|postmaster|microsoftexchange[0-9a-f]{32})@")
_AWAY = re.compile(
    r"(?:automatic reply|auto(?:matic)?[- ]?(?:reply|response)|out of (?:the )?office(?: auto\w*)?|automatische antwort"
    r"|abwesenheitsnotiz|réponse automatique|respuesta automática)\s*:",
    re.IGNORECASE,
)
_PACKAGING = re.compile(r".*\.(?:vcf|ics|p7s|asc)|att\d{5}\.(?:txt|html?)", re.IGNORECASE)
_LOGO_NAME = re.compile(r"image\d{3}\.|outlook-|logo|signature|banner", re.IGNORECASE)


class UnreadableMail(Exception):
    """Its message is for a recruiter."""


@dataclass
class Mail:
    envelope: Envelope
    body: str
    files: list[tuple[str, bytes]] = field(default_factory=list)
    attached: list["Mail"] = field(default_factory=list)


def read_mail(content: bytes) -> Mail:
    try:
        message = _parse(content.removeprefix(b"\xef\xbb\xbf").lstrip())
        if "from" not in message and "subject" not in message:
            raise UnreadableMail("This is not an e-mail in the .eml format: it has no sender and no subject.")
        return _read(message, depth=0)
    except (ValueError, TypeError, LookupError, RecursionError) as error:  # The library's, on broken headers.
        raise UnreadableMail("This e-mail is damaged. Open the original, or ask for it to be sent again.") from error


class _PlainHeaders(email.policy.Compat32):
    """Bounded plain strings. The modern policy parses a header anew at each use, and slowly if it is hostile."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return " ".join(value[:_MAX_HEADER].encode(errors="surrogateescape").decode(errors="replace").split())


_POLICY = _PlainHeaders()


class _Part(Message):
    """It knows its depth, because the parser's work grows with lines times depth."""

    depth = 0

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        if payload.depth > 4 * (MAX_DEPTH + 1):
            raise UnreadableMail(_TOO_DEEP)
        super().attach(payload)


def _parse(content: bytes) -> Message:
    if max(content.count(b"\n"), content.count(b"\r")) > MAX_LINES:
        raise UnreadableMail("This e-mail has over a million lines. Ask for the CVs in smaller mails.")
    numbers = count()

    def new_part(policy: email.policy.Policy = _POLICY) -> Message:
        if next(numbers) > MAX_PARTS:
            raise UnreadableMail(f"This e-mail has over {MAX_PARTS} parts. Ask for the CVs in smaller mails.")
        return _Part(policy)

    return email.message_from_bytes(content, new_part, policy=_POLICY)


def _read(message: Message, depth: int) -> Mail:
    parts = list(_leaves(message))
    body = _body(parts)
    mail = Mail(_envelope(message, body), body)
    if mail.envelope.kind != "reply":
        return mail
    has_document = any(_filename(part) and part.get_content_maintype() not in ("image", "message") for part in parts)
    for part in parts:
        if (inner := _attached_mail(part)) is not None:
            if depth >= MAX_DEPTH:
                raise UnreadableMail(_TOO_DEEP)
            mail.attached.append(_read(inner, depth + 1))
        elif (name := _filename(part)) and not _PACKAGING.fullmatch(name):
            content = _content(part)
            if not _is_decoration(part, name, len(content), has_document):
                mail.files.append((name, content))
    return mail


def _leaves(part: Message) -> Iterator[Message]:
    """An attached mail counts as one."""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for inner in _children(part):
            yield from _leaves(inner)
    else:
        yield part


def _children(part: Message) -> list[Message]:
    payload = part.get_payload() if part.is_multipart() else []
    return [inner for inner in payload if isinstance(inner, Message)]


def _attached_mail(part: Message) -> Message | None:
    if part.get_content_type() not in ("message/rfc822", "message/global") or not (inner := _children(part)):
        return None
    if part.get("content-transfer-encoding", "").lower() != "base64":
        return inner[0]
    inner[0]["Content-Transfer-Encoding"] = "base64"  # The standard forbids it, so the parser left it encoded.
    return _parse(_content(inner[0]))


def _content(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _filename(part: Message) -> str | None:
    """None for the text of the mail itself."""
    if name := part.get_filename():
        return _decoded(name)
    kind, is_attachment = part.get_content_maintype(), part.get_content_disposition() == "attachment"
    if kind in ("application", "image") or (kind == "text" and is_attachment):
        return "attachment" + (mimetypes.guess_extension(part.get_content_type()) or "")
    return None


def _is_decoration(part: Message, name: str, size: int, has_document: bool) -> bool:
    """A phone also puts the photograph of a CV inside the text, but that is large and comes alone."""
    if part.get_content_maintype() != "image":
        return False
    is_in_text = part.get_content_disposition() != "attachment" or bool(_LOGO_NAME.match(name))
    return size < _ICON_BYTES or (is_in_text and (has_document or size < _LOGO_BYTES))


def _body(parts: list[Message]) -> str:
    for kind in ("text/plain", "text/html"):
        texts = [_text(part) for part in parts if part.get_content_type() == kind and not _filename(part)]
        if text := "\n".join(texts)[:_MAX_BODY].strip():
            return text_of_html(text) if kind == "text/html" else text
    return ""


def _text(part: Message) -> str:
    content = _content(part)[:_MAX_BODY]
    charset = part.get_content_charset("utf-8").replace("us-ascii", "utf-8")
    try:
        text = content.decode(charset, errors="replace")
    except (LookupError, ValueError):
        text = content.decode(errors="replace")
    return _storable(text.replace("\r\n", "\n"))


def _envelope(message: Message, body: str) -> Envelope:
    authors = _senders(message.get_all("from", []))
    subject = _decoded(message.get("subject", ""))[:300]
    kind = _kind(message, authors, subject)
    answered = [*_ids(message, "in-reply-to"), *reversed(_ids(message, "references"))]
    envelope = Envelope(
        kind=kind,
        message_id=next(iter(_ids(message, "message-id")), None),
        date=_storable(message.get("date", ""))[:100],
        subject=subject,
        sender=authors[0] if authors else None,
        earlier_senders=_senders([*message.get_all("reply-to", []), *forwarded_senders(body)]),
        is_sender_confirmed=_verdict(message, authors),
        refers_to=list(dict.fromkeys([*_returned_ids(message), *answered] if kind != "reply" else answered))[:20],
        text=body[:_MAX_TEXT],
    )
    if kind == "bounce" or _delivery_reports(message):
        _add_report(envelope, message)
    return envelope


def _kind(message: Message, authors: list[Sender], subject: str) -> Literal["reply", "bounce", "auto_reply"]:
    """Job boards mark their mail `auto-generated`, and it carries real applications."""
    if reports := _delivery_reports(message):
        return "bounce" if any(_has_failed(report) for report in reports) else "auto_reply"
    if "x-failed-recipients" in message or (authors and _DAEMON.match(authors[0].address)):
        return "bounce"
    is_automatic = (
        message.get_content_type() == "multipart/report"
        or message.get("auto-submitted", "").lower().startswith("auto-replied")
        or message.get("precedence", "").lower() == "auto_reply"
        or "x-autoreply" in message
        or "x-autorespond" in message
        or _AWAY.match(subject)
    )
    return "auto_reply" if is_automatic else "reply"


def _delivery_reports(message: Message) -> list[Message]:
    statuses = (part for part in _leaves(message) if part.get_content_type() == "message/delivery-status")
    return [report for status in statuses for report in _children(status) if "action" in report]


def _has_failed(report: Message) -> bool:
    return str(report["action"]).lower().startswith("failed")


def _returned_ids(message: Message) -> Iterator[str]:
    for part in _leaves(message):
        if part.get_content_type() == "text/rfc822-headers":
            yield from _ids(BytesHeaderParser(policy=_POLICY).parsebytes(_content(part)), "message-id")
        elif returned := _attached_mail(part):
            yield from _ids(returned, "message-id")


def _add_report(envelope: Envelope, message: Message) -> None:
    failed = list(filter(_has_failed, _delivery_reports(message)))[:20]
    named = [report.get("final-recipient", "").rpartition(";")[2] for report in failed]
    envelope.failed_recipients = [each.address for each in _senders(named + message.get_all("x-failed-recipients", []))]
    reasons = (f"{report.get('status', '')} {report.get('diagnostic-code', '')}".strip() for report in failed)
    envelope.text = _storable("\n".join(reasons))[:_MAX_TEXT].strip() or without_links(envelope.text)
    envelope.is_report = True


def _verdict(message: Message, authors: list[Sender]) -> bool | None:
    """Only the topmost header is the receiving server's. The sender can write the others, and any quoted text."""
    header = message.get("authentication-results")
    if header is None:
        return None
    if any(len(raw) > _MAX_HEADER for name, raw in message.raw_items() if name.lower() == "authentication-results"):
        return False  # Padding could push the real verdict out of what is read.
    results = re.sub(r'"(?:[^"\\]|\\.)*+"|\([^()]*+\)', " ", header.lower()).split(";")
    dmarc = [result.split() for result in results if result.strip().startswith("dmarc=")]
    if (
        len(authors) != 1
        or len(message.get_all("from", [])) != 1
        or len(dmarc) != 1
        or header.lower().count("dmarc=") != 1
    ):
        return False
    verdict, *details = dmarc[0]
    domain = authors[0].address.rpartition("@")[2]
    return verdict in ("dmarc=pass", "dmarc=bestguesspass") and f"header.from={domain}" in details


def _senders(headers: list[str]) -> list[Sender]:
    found = (pair for header in headers[:20] for pair in _name_and_address(header[:500]))
    return [
        Sender(name=_decoded(name)[:200], address=address.lower())
        for name, address in found
        if len(address) <= 254 and address.isprintable() and _ADDRESS.fullmatch(address)
    ]


def _name_and_address(header: str) -> list[tuple[str, str]]:
    """Programs leave "Reyes, Dana" unquoted, which the library takes for two people."""
    if one := re.fullmatch(r"([^<>@]*)<([^<>]+)>", header.strip()):
        return [(one[1].strip(" \"'"), one[2].strip())]
    return getaddresses([header])


def _ids(message: Message, name: str) -> list[str]:
    return _MESSAGE_ID.findall(_storable(message.get(name, "")))


def _decoded(header: str) -> str:
    with suppress(ValueError, LookupError):
        header = str(email.policy.default.header_factory("subject", header[:1000]))
    return " ".join(_storable(header).split())


def _storable(text: str) -> str:
    """PostgreSQL takes neither a NUL nor half of a surrogate pair."""
    return text.replace("\0", "").encode(errors="replace").decode()
