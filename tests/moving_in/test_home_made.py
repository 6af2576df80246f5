"""Sheets as a recruiter keeps them by hand, rather than as a system exports them."""

from datetime import date

from services.moving_in.stages import standing_of
from tests.moving_in.sheets import as_csv, as_xlsx, file

TRACKER = [
    ["Hiring tracker, do not sort!"],
    ["Candidate", "Role applied", "Contact", "CV rec'd", "Applied", "Rejected", "Hired"],
    ["O'Neill, Siobhán", "Data Analyst", "sio@example.org", date(2024, 3, 4), "yes", date(2024, 3, 20), ""],
    ["Tom Abara", "Data Analyst", "07700 900124", date(2024, 3, 14), "yes", "", "✓"],
    ["Li Wen", "Data Analyst", "li@example.org / 07700 900125", date(2024, 2, 1), "", "Yes - no SQL", ""],
    ["Cy Dee", "Data Analyst", "cy@example.org", date(2024, 2, 2), "", "ask Jo", "No"],
]


def test_outcomes_may_be_ticked_dated_or_explained(company, helen):
    typed = [[f"{cell:%d/%m/%Y}" if isinstance(cell, date) else cell for cell in row] for row in TRACKER]
    files = file(as_xlsx(Spring=TRACKER), "tracker.xlsx"), file(as_csv(typed, ";"))
    one, other = (helen.ask("intake.import", files=[each]).data for each in files)
    assert one.rows == other.rows
    assert {row.name: row.application.partition("), ")[2] for row in one.rows} == {
        "Siobhán O'Neill": "rejected, applied 4 Mar 2024",
        "Tom Abara": "hired, applied 14 Mar 2024",
        "Li Wen": "rejected, applied 1 Feb 2024",
        "Cy Dee": "Applied, applied 2 Feb 2024",
    }
    assert [row.name for row in one.rows if row.remark] == ["Cy Dee"]

    listed = helen.do("intake.list", show="all").data.total
    helen.do("intake.import", files=[file(as_csv([*typed, ["Nobody"]]))])
    assert helen.do("intake.list", show="all").data.total == listed
    refused = company.value("SELECT reference_code FROM app.raw_intake WHERE state = 'set_aside'")
    assert "no file to read" in helen.ask("intake.retry", item=refused).text


def test_only_words_that_say_so_make_a_hire():
    others = "Placed on hold", "Joined competitor", "Not joined", "Never hired", "Other candidate hired", "Replaced"
    assert [each for each in others if standing_of(each).ending == "hired"] == []
    assert {standing_of(each).ending for each in ("HIRED!", "Placed", "Hired - starts 1 May", "7. Hired")} == {"hired"}
    assert standing_of("No offer")[:2] == (None, "rejected")
