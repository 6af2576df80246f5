"""A mail as bytes. Nothing that anyone typed can become a header of its own."""

import re
from collections.abc import Sequence
from email.charset import QP, Charset
from email.encoders import encode_base64
from email.header import Header
from email.mime.base import MIMEBase
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.policy import compat32
from email.utils import formatdate

from services.mail.dto import Attachment, Undeliverable
from services.mail.models import Content

_ATOM = r"[a-z0-9!#$%&'*+/=?^_`{|}~-]+"
_ADDRESS = re.compile(rf"(?!.*=\?){_ATOM}(?:\.{_ATOM})*@[a-z0-9-]+(?:\.[a-z0-9-]+)+", re.I)
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")
_UTF8 = Charset("utf-8")
_UTF8.body_encoding = QP


def on_the_wire(address: str) -> str | None:
    """None for an address that plain SMTP cannot carry."""
    local, _, domain = address.rpartition("@")
    if set(domain) & set("ßς"):  # Python's IDNA would map these to someone else's domain
        return None
    try:
        encoded = f"{local}@{domain.encode('idna').decode()}"
    except UnicodeError:
        return None
    return encoded if _ADDRESS.fullmatch(encoded) else None


def require_address(address: str) -> str:
    if encoded := on_the_wire(address):
        return encoded
    raise Undeliverable(f"{address} is not an address that mail can carry.")


def compose(
    words: Content,
    body: str,
    attachments: Sequence[Attachment] = (),
    *,
    company: str,
    sender: str,
    message_id: str,
    answers: str | None,
    is_automatic: bool,
) -> bytes:
    # The newer EmailMessage decodes =?…?= in what it is given, and before Python 3.11.10 writes out the line breaks.
    mail = _parts(body, attachments)
    author = Header(" ".join(company.split()), "utf-8", header_name="From")
    author.append(f"<{require_address(sender)}>", "us-ascii")
    subject = " ".join(words.subject.split())
    is_plain = subject.isascii() and subject.isprintable() and "=?" not in subject and len(subject) < 900
    thread = answers if answers and _MESSAGE_ID.fullmatch(answers) else None
    headers = {
        "From": author,
        "To": require_address(words.address),
        "Reply-To": words.reply_to and require_address(words.reply_to),
        "Subject": Header(subject, "us-ascii" if is_plain else "utf-8", header_name="Subject"),
        "Date": formatdate(usegmt=True),
        "Message-ID": message_id,
        "In-Reply-To": thread,
        "References": thread,
        "Auto-Submitted": "auto-generated" if is_automatic else None,
    }
    for name, value in headers.items():
        if value:
            mail[name] = value  # type: ignore[assignment]
    return mail.as_bytes(policy=compat32.clone(linesep="\r\n"))


def _parts(body: str, attachments: Sequence[Attachment]) -> MIMEBase:
    """Mail programs offer to accept an invitation only if it is an alternative to the text."""
    text: MIMEBase = MIMEText(body + "\n", "plain", _UTF8)  # type: ignore[arg-type]
    invitations = [each for each in attachments if "method=" in each.media_type][:1]
    if invitations:
        text = MIMEMultipart("alternative", None, [text, _part(invitations[0])])
    files = [_part(each, is_file=True) for each in attachments if each not in invitations]
    return MIMEMultipart("mixed", None, [text, *files]) if files else text


def _part(attachment: Attachment, *, is_file: bool = False) -> MIMEBase:
    part = MIMEBase("application", "octet-stream")
    part.replace_header("Content-Type", attachment.media_type)
    if attachment.media_type.startswith("text/"):
        part.set_param("charset", "utf-8")
    if is_file:
        part.add_header("Content-Disposition", "attachment", filename=attachment.filename)
    part.set_payload(attachment.content)
    encode_base64(part)
    return part
