import pytest

from cli.moving_in import import_sheet, report
from db.errors import SetupError
from tests.assistant.chat import Chat
from tests.moving_in.sheets import as_xlsx, file, rows_of
from tests.web.site import Site
from tests.web.test_pages import HOSTILE, parsed, words

SHEET = "Name,Email,Job,Stage,Applied,Remarks\nIda Frost,ida@example.org,Numbers,Parked,01/02/2024,=1+1\n"


def test_a_sheet_is_dropped_in_chat_asked_about_and_taken_back(helen):
    chat, rows = Chat(helen), rows_of(SHEET)
    assert chat.say("could you load the candidates from my Greenhouse spreadsheet").intent == "intake.import"
    asked = chat.say("these are for JOB-1002", files=[file(as_xlsx(Spring=rows, Autumn=rows), "people.xlsx")])
    asked = chat.press(asked, "Autumn")
    assert "could be day first or month first" in asked.text
    assert "applied 1 Feb 2024" in chat.say("day first").text
    assert "Imported 1 new candidate and 1 application" in chat.say("yes").text
    assert "Ida Frost" in chat.say("did that import go ok?").text
    assert "reverse the last import" in chat.say("undo").text
    assert chat.say("please roll back IMP-1").arguments == {"batch": "IMP-1"}
    assert "Reversed people.xlsx" in chat.say("yes").text


def test_the_mapping_is_corrected_on_its_page(company):
    site = Site(company)
    browser = site.browser("helen")
    hostile = SHEET.replace("Remarks", HOSTILE.replace(",", "").replace('"', ""))
    asked = browser.post("/forms/intake.import", data=browser.csrf, files={"files": ("a.csv", hostile.encode())})
    [address] = parsed(asked).xpath("//a[contains(@href, '/imports/sheets/')]/@href")
    assert site.browser("maya").get(address).status_code == 403
    chosen = browser.csrf | {"dates": "month_first", "jobs.Numbers": "JOB-1002", "stages.Parked": "Rejected"}
    page = browser.post(address, data=chosen)
    assert "Data Analyst (JOB-1002), rejected, applied 2 Jan 2024" in words(page)
    assert not parsed(page).xpath("//main//img")
    [download] = parsed(page).xpath("//a[contains(@href, 'rows.csv')]/@href")
    assert rows_of(browser.get(download).text)[1][-1] == "'=1+1"

    preview = browser.post("/forms/intake.import", data=chosen | {"sheet": address.rpartition("/")[2]})
    assert "Imported 1 new candidate" in words(browser.post(f"{preview.url.path}/confirm", data=browser.csrf))
    assert "a.csv" in words(browser.get("/imports"))
    assert "Ida Frost (CAN-" in words(browser.get("/imports/IMP-1"))
    assert "ida@example.org" in browser.get("/imports/IMP-1/rows.csv").text
    assert site.browser("maya").get("/imports/IMP-1/rows.csv").status_code == 403
    assert browser.get(address).status_code == 404


def test_the_command_previews_unless_it_is_confirmed(helen, tmp_path, capsys):
    (path := tmp_path / "people.csv").write_text(SHEET)
    with pytest.raises(SetupError, match="--dates day-first"):
        import_sheet(helen.caller, [path], {}, is_confirmed=True)
    choices = {"dates": "day_first", "job": "JOB-1002"}
    assert import_sheet(helen.caller, [path], choices, is_confirmed=False) is None
    assert not helen.do("intake.imports").data.batches
    report(helen.caller, import_sheet(helen.caller, [path], choices, is_confirmed=True))
    assert "Row 2: New candidate. Ida Frost (CAN-5013). Data Analyst (JOB-1002), Applied" in capsys.readouterr().out
