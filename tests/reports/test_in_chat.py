import pytest

from tests.assistant.chat import Chat


@pytest.fixture(scope="module")
def company(new_company):
    with new_company() as company:
        yield company


@pytest.mark.parametrize(
    ("text", "intent", "arguments"),
    [
        ("how many people applied in May", "kpis", {"period": "May"}),
        ("hiring numbers since 2026-11-15", "kpis", {"period": "since 2026-11-15"}),
        ("KPIs for Jonas's jobs last year", "kpis", {"period": "last year", "owner": "jonas@example.com"}),
        ("time to fill for the product designer job", "time_to_hire", {"job": "JOB-1003"}),
        ("could I have the funnel report in Excel?", "export", {"report": "funnel"}),
        ("give me the funnel", "funnel", {}),
        ("funnel for my jobs this year", "funnel", {"period": "this year", "owner": "me"}),
        ("funnel for JOB-1002 in 2026", "funnel", {"period": "2026", "job": "JOB-1002"}),
        ("time to hire in Data", "time_to_hire", {"department": "Data"}),
        ("time to hire for data analyst", "time_to_hire", {"job": "JOB-1002"}),
        ("acceptance rate in the finance dept, Q2 2026", "offers", {"period": "Q2 2026", "department": "finance"}),
        ("who did we hire from Design in 2026", "people", {"who": "hired", "period": "2026", "department": "Design"}),
        ("download the analyst applicants as csv", "export", {"report": "people", "job": "JOB-1002", "format": "csv"}),
        (
            "email Victor time to hire on the 15th of each month at 5",
            "schedule",
            {
                "report": "time_to_hire", "every": "month", "day_of_month": 15, "at": "17:00:00", "by": "mail",
                "user": "victor@example.com",
            },
        ),
    ],
)  # fmt: skip
def test_filters_in_plain_words(helen, text, intent, arguments):
    reply = Chat(helen).say(text)
    assert (reply.intent, reply.arguments) == (f"report.{intent}", arguments)
    assert reply.outcome in ("answered", "needs_confirmation")


def test_a_report_is_narrowed_exported_scheduled_and_stopped_in_one_conversation(maya):
    chat = Chat(maya)
    chat.say("show me the funnel for the backend role")
    assert chat.say("what about Q3?").arguments == {"job": "JOB-1001", "period": "Q3"}
    assert chat.say("and last quarter?").arguments == {"job": "JOB-1001", "period": "last quarter"}
    assert chat.say("for marketing").arguments == {"department": "marketing", "period": "last quarter"}
    assert chat.say("export that as csv").text.startswith("Export the funnel report for your jobs in Marketing")
    assert [block.type for block in chat.say("yes").blocks][:2] == ["text", "file"]
    scheduled = chat.say("send me this report every friday at 4pm")
    assert "(Marketing, last quarter) to you every Friday at 16:00" in scheduled.text
    assert chat.say("stop the weekly funnel report").outcome == "done"
    assert chat.say("which reports do I get?").data.schedules == []


def test_what_is_not_known_is_never_taken_for_everything(company, helen):
    assert Chat(helen).say("source breakdown for Xanadu").asks_for == "department"
    assert Chat(helen).say("send me the sources report every two weeks").outcome == "needs_input"
    assert Chat(company.staff("victor")).say("funnel for the backend role").outcome == "refused"
