"""Running the outbox in tests."""

from dataclasses import dataclass, field
from email import message_from_bytes, policy

from services.kernel.access import SYSTEM
from services.kernel.context import Caller
from services.mail.dto import Staged
from services.mail.service import courier


@dataclass
class Recorder:
    """A transport that keeps what it is given."""

    name: str = "Recorder"
    sender: str = "jobs@example.com"
    per_minute: int = 1_000_000
    sent: list = field(default_factory=list)

    def stage(self, mail):
        return Staged("", mail.message_id)

    def send(self, mail, reference):
        self.sent.append(message_from_bytes(mail.mime, policy=policy.default))


def go_live(company):
    """The sample company is a demo, which sends nothing."""
    company.sql("UPDATE app.company SET is_demo = false WHERE is_demo")


def let_pass(company, interval):
    company.sql(f"""
        UPDATE app.mail_route SET paused_until = paused_until - interval '{interval}';
        UPDATE app.mail_message SET due_at = due_at - interval '{interval}',
               expires_at = expires_at - interval '{interval}',
               handed_over_at = handed_over_at - interval '{interval}' WHERE state IN ('waiting', 'sending')""")


def make_rounds(company, transport):
    """Until the courier no longer asks for another."""
    while True:
        company.sql("DELETE FROM procrastinate_jobs WHERE queue_name = 'mail'")
        courier(transport).run(Caller(company.runtime, SYSTEM))
        if not company.value("SELECT count(*) FROM procrastinate_jobs WHERE queue_name = 'mail'"):
            return


def deliver(company, transport=None, after="6 minutes"):
    """Returns what a `Recorder` was given, unless there is another transport."""
    recorder = Recorder()
    go_live(company)
    let_pass(company, after)
    make_rounds(company, transport or recorder)
    return recorder.sent


def states(company):
    """Of the mail to and from candidates, oldest first."""
    return [
        state for (state,) in company.sql("SELECT state FROM app.mail_message WHERE staff_user_id IS NULL ORDER BY id")
    ]


def text_of(mail):
    return mail.get_content().replace("\r\n", "\n").removesuffix("\n")
