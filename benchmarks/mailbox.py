"""A fetched mail, from its bytes to its inbox item. Microsoft's own time is not in it."""

import tempfile
from collections.abc import Iterator
from email.message import EmailMessage
from email.utils import make_msgid
from pathlib import Path

from benchmarks.demo import Demo
from benchmarks.importing import write_cvs
from benchmarks.timing import Row, measure, timed
from services.intake.service import receive_mail, unpack_mail
from services.kernel.access import Actor, ActorKind
from services.kernel.context import Caller


def receiving(demo: Demo) -> Iterator[Row]:
    """These people are new each time, and they stay."""
    [(known,)] = demo.sql("SELECT count(*) FROM app.raw_intake")
    caller = Caller(demo.runtime, Actor(ActorKind.INTEGRATION))

    def receive(content: bytes) -> bool:
        files = unpack_mail(content)
        with caller.transaction("channel.poll") as ctx:
            receive_mail(ctx, files, is_private=lambda _: False)
        return [file.mail and file.mail.is_document for file in files] == [True]

    with tempfile.TemporaryDirectory() as folder:
        write_cvs(Path(folder), range(3_000_000 + known, 3_000_000 + known + demo.samples))
        mails = list(map(_mail_with, Path(folder).iterdir()))
    yield measure("Take in a mail with a CV", None, mails, lambda content: timed(lambda: receive(content)))


def _mail_with(cv: Path) -> bytes:
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "North Recruiting <cv@north.example>", "A Warehouse Supervisor for you"
    mail["Message-ID"] = make_msgid(domain="north.example")
    mail.set_content("The CV is attached.")
    mail.add_attachment(cv.read_bytes(), "application", "octet-stream", filename=cv.name)
    return bytes(mail)
