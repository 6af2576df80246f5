"""Races and deaths on the way out."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from services.kernel.access import SYSTEM
from services.kernel.context import Caller
from services.mail.dto import Staged, TryLater
from services.mail.service import courier, mail_staff
from tests.assistant.chat import PRIYA, TOM, WEI
from tests.mail.post import Recorder, deliver, go_live, let_pass, make_rounds, states


class Killed(BaseException):
    """Nothing catches it, so nothing more is recorded."""


class Drafts(Recorder):
    """It can be asked afterwards."""

    knows = True

    def stage(self, mail):
        return Staged(mail.message_id, mail.message_id)

    def was_sent(self, sender, reference):
        return any(mail["Message-ID"] == reference for mail in self.sent) if self.knows else None

    def discard(self, sender, reference):
        self.discarded = reference


@pytest.mark.parametrize(
    ("kind", "has_left", "knows", "outcome"),
    [
        (Drafts, True, True, (1, "sent")),
        (Drafts, False, True, (1, "sent")),
        (Drafts, True, False, (1, "unknown")),
        (Recorder, False, False, (0, "unknown")),
    ],
)
def test_after_a_killed_worker_it_is_established_or_left_for_a_person(company, maya, kind, has_left, knows, outcome):
    def die(mail, reference):
        if has_left:
            kind.send(transport, mail, reference)
        raise Killed

    maya.do("message.send", candidate=PRIYA, text="Hi")
    transport = kind()
    transport.send, transport.knows = die, knows
    with pytest.raises(Killed):
        deliver(company, transport)
    assert "too late" in maya.ask("message.cancel").text
    del transport.send
    for _ in range(4):
        deliver(company, transport, after="40 minutes")
    assert (len(transport.sent), *states(company)) == outcome


def test_a_cancel_while_it_is_being_staged_still_stops_it(company, maya):
    class Slow(Drafts):
        def stage(self, mail):
            maya.do("message.cancel")
            return super().stage(mail)

    maya.do("message.send", candidate=PRIYA, text="Hi")
    for _ in range(2):
        deliver(company, transport := Slow())
    assert (transport.sent, states(company), bool(transport.discarded)) == ([], ["cancelled"], True)


def test_several_workers_send_each_mail_once(company, maya):
    maya.do("message.send", candidates=[f"CAN-{number}" for number in range(5001, 5013)], text="Hi")
    go_live(company)
    let_pass(company, "5 minutes")
    task = courier(transport := Recorder())
    with ThreadPoolExecutor(4) as workers:
        list(workers.map(lambda _: task.run(Caller(company.runtime, SYSTEM)), range(4)))
    deliver(company, transport)
    assert len({mail["To"] for mail in transport.sent}) == len(transport.sent) == 12


def test_a_request_to_slow_down_holds_all_mail_and_staff_then_go_first(company, maya):
    class Busy(Recorder):
        def send(self, mail, reference):
            self.sent.append(mail)
            raise TryLater("Too many", timedelta(minutes=10))

    maya.do("message.send", candidates=[PRIYA, TOM, WEI], text="Hi")
    deliver(company, busy := Busy())
    with maya.caller.transaction("test") as ctx:
        mail_staff(ctx, ctx.actor.user_id, "News", "Something happened.")
    assert (len(busy.sent), deliver(company, after="9 minutes")) == (1, [])
    first, *others = deliver(company, after="2 minutes")
    assert (first["To"], len(others)) == ("maya@example.com", 3)


def test_the_status_says_that_the_demo_keeps_its_mail(company, maya):
    maya.do("message.send", candidate="CAN-5001", text="Hi")
    let_pass(company, "4 minutes")
    make_rounds(company, None)
    assert "as this is the demo: 0 waiting, 0 to look at, 1 sent" in maya.do("channel.status").text
