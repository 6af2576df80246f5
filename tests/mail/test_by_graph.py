"""Through the real Graph client, against the stand-in, which will deliver a mail twice if it is asked to."""

import time
from collections import Counter
from itertools import count

from channels.outlook import graph
from channels.outlook.sending import GraphTransport
from tests.mail.post import deliver, states
from tests.outlook.conftest import _microsoft365, microsoft  # noqa: F401
from tests.outlook.microsoft365 import MAILBOX, Refusal, throttled

PEOPLE = [f"CAN-{number}" for number in range(5001, 5011)]


def test_200_mails_with_timeouts_after_acceptance_are_200_deliveries(company, maya, microsoft, monkeypatch):  # noqa: F811
    for number in range(20):
        maya.do("message.send", candidates=PEOPLE, subject=f"News {number}", text="Hello {{ first_name }}")
    transport, asked, accepted, mishaps = GraphTransport(MAILBOX), count(1), count(1), Counter()
    transport.per_minute = 10**6
    monkeypatch.setattr(graph, "TIMEOUT_SECONDS", 1)

    def before(request):
        if request.path.endswith("/send") and (number := next(asked)) % 23 in (0, 11):
            mishaps["not accepted"] += 1
            raise throttled(1) if number % 23 else Refusal(504)

    def after(request):
        if request.path.endswith("/send") and (number := next(accepted)) % 4 == 0:
            mishaps["accepted"] += 1
            if number % 40:
                raise Refusal(504)
            time.sleep(1.3)

    microsoft.before, microsoft.after, microsoft.is_slow_to_file = before, after, True
    for turn in range(100):
        if set(states(company)) == {"sent"}:
            break
        deliver(company, transport, after="2 minutes")
        if turn % 3 == 2:
            microsoft.file_sent_mail()
    delivered = Counter((mail["To"], mail["Subject"]) for mail in microsoft.delivered)
    assert (len(delivered), delivered.total()) == (200, 200)
    assert states(company) == ["sent"] * 200
    assert (mishaps["accepted"], mishaps["not accepted"] > 10) == (50, True)
