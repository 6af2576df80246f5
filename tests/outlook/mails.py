"""Mails as they reach a Microsoft 365 mailbox, and the worker's look into it."""

import mimetypes
from email.message import EmailMessage
from email.utils import parseaddr
from itertools import count

from channels.outlook.mailbox import poll_mailboxes
from services.kernel.access import SYSTEM
from services.kernel.context import Caller
from tests.outlook.microsoft365 import MAILBOX

DANA = "Dana Reyes <dana.reyes@example.org>"
AGENT = "Aldo Agent <aldo@northsearch.example>"

_numbers = count()


def mail(sender=DANA, subject="Application", text="Please see attached.", files=None, dmarc="pass", **headers):
    """A file that is itself a mail is attached as one."""
    message, domain = EmailMessage(), parseaddr(sender)[1].rpartition("@")[2]
    if dmarc:
        message["Authentication-Results"] = (
            f"spf=pass (sender IP is 192.0.2.1) smtp.mailfrom={domain}; dkim=none (message not signed) header.d=none;"
            f"dmarc={dmarc} action=none header.from={domain};compauth=pass reason=100"
        )
    given = {"From": sender, "To": MAILBOX, "Subject": subject, "Message-ID": f"<{next(_numbers)}@mail.example>"}
    for name, value in (given | {name.replace("_", "-"): value for name, value in headers.items()}).items():
        message[name] = value
    message.set_content(text)
    for name, content in (files or {}).items():
        if isinstance(content, EmailMessage):
            message.add_attachment(content)
        else:
            kind = (mimetypes.guess_type(name)[0] or "application/octet-stream").replace("message/", "application/")
            message.add_attachment(
                content.encode() if isinstance(content, str) else content, *kind.split("/"), filename=name
            )
    return message


def bounce(returned, recipient, action="failed"):
    return f"""From: Microsoft Outlook <MicrosoftExchange329e71ec88ae4615bbc36ab6ce41109e@example.com>
To: {MAILBOX}
Subject: Undeliverable: {returned["Subject"]}
Message-ID: <{next(_numbers)}@exchange.example>
Content-Type: multipart/report; report-type=delivery-status; boundary="report"

--report
Content-Type: text/plain

Your message to {recipient} couldn't be delivered.
--report
Content-Type: message/delivery-status

Reporting-MTA: dns;exchange.example

Final-Recipient: rfc822;{recipient}
Action: {action}
Status: 5.1.10
Diagnostic-Code: smtp;550 5.1.10 Recipient not found

--report
Content-Type: message/rfc822

{returned.as_string()}
--report--
""".encode()


def poll(company):
    poll_mailboxes.run(Caller(company.runtime, SYSTEM))


def mailed_items(company):
    """In the order of arrival."""
    codes = company.sql("SELECT reference_code FROM app.raw_intake WHERE channel_key = 'email' ORDER BY id")
    return [company.staff("maya").do("intake.list", item=code).data.items[0] for (code,) in codes]


def count_mailed(company):
    return company.value("SELECT count(*) FROM app.raw_intake WHERE channel_key = 'email'")
