import pytest

from intents.forms import read_form
from intents.registry import INTENTS
from tests.company import cv_text


@pytest.fixture(scope="module")
def recruiter(new_company):
    with new_company() as company:
        maya = company.staff("maya")
        maya.upload(
            cv_text("Ola Berg", "ola@example.org", "Wrote C++ and Java/Scala for IT operations."),
            cv_text("Ida Frost", "ida@example.org", "Wrote C# on .NET, and trained a xylophonist."),
            cv_text("王伟", "wang@example.org", "Ran tests."),
        )
        yield maya


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("xylophonist", {"Ida Frost"}),
        ("C++", {"Ola Berg"}),
        ("c#", {"Ida Frost"}),
        (".NET", {"Ida Frost"}),
        ("scala", {"Ola Berg"}),
        ("IT operations", {"Ola Berg"}),
        ("王伟", {"王伟"}),
        ("zoe muller", {"Zoë Müller"}),
        ("O'Connor", {"Liam O'Connor"}),
        ("Will", {"Will Mayer"}),
        ("kafka and kubernetes", {"Priya Raman"}),
        ("kafka -kubernetes", {"Wei Chen"}),
        ("forklift OR hubspot", {"Liam O'Connor", "Sara Novak"}),
        ('"settlement platform"', {"Priya Raman"}),
        ("Pirya Raman", {"Priya Raman"}),
        ("WEI.CHEN@example.org", {"Wei Chen"}),
        ("07700 900102", {"Tom Becker", "Thomas Becker"}),
        ("'; DROP TABLE app.candidate; -- %_\\", set()),
        ("&|!():*", set()),
    ],
)
def test_search(recruiter, query, names):
    assert {hit.candidate.name for hit in recruiter.do("candidate.search", query=query).data.hits} == names


def test_search_quotes_the_line_and_can_keep_to_one_job(recruiter):
    found = recruiter.do("candidate.search", query="excel", job="JOB-1006").data
    assert {hit.candidate.code for hit in found.hits} == {"CAN-5009", "CAN-5012"}
    assert all("Excel" in hit.snippet for hit in found.hits)


def test_a_person_added_by_hand_has_an_intake_and_needs_a_contact(company, maya):
    assert maya.ask("candidate.add", name="Ida Frost").asks_for == "email"
    assert maya.ask("candidate.add", name="Ida Frost", email="ida at example").asks_for == "email"
    person = maya.do("candidate.add", name="Ida Frost", phone="+44 20 7946 0958").data.candidate
    origin = """SELECT channel_key, e164 FROM app.candidate c JOIN app.raw_intake i ON i.id = created_from_raw_intake_id
                JOIN app.candidate_phone p ON p.candidate_id = c.id WHERE c.id = %s"""
    assert company.sql(origin, person.pk) == [("manual", "+442079460958")]
    assert person.code in maya.ask("candidate.add", name="Ida Frost", phone="020 7946 0958").text


def test_a_correction_is_searchable_at_once_and_cannot_take_anothers_address(maya):
    maya.do("candidate.update", candidate="CAN-5002", name="Tom Bäckerling", email="tb@example.net")
    assert [hit.candidate.code for hit in maya.do("candidate.search", query="backerling").data.hits] == ["CAN-5002"]
    assert maya.do("candidate.show", candidate="CAN-5002").data.emails == ["tb@example.net"]
    assert (
        "belongs to Wei Chen" in maya.ask("candidate.update", candidate="CAN-5002", email="wei.chen@example.org").text
    )


def test_undo_does_not_overwrite_a_colleagues_later_correction(company, maya):
    maya.do("candidate.update", candidate="CAN-5002", email="first@example.net")
    company.staff("jonas").do("candidate.update", candidate="CAN-5002", email="second@example.net")
    assert maya.ask("action.undo").outcome == "refused"
    assert maya.do("candidate.show", candidate="CAN-5002").data.emails == ["second@example.net"]


def test_an_edit_form_changes_only_what_was_touched_and_can_empty_a_field(maya, helen):
    form = maya.ask("candidate.update", candidate="CAN-5008").blocks[1]
    helen.do("candidate.update", candidate="CAN-5008", email="new@example.net")
    typed = {field.name: field.value for field in form.fields} | {"location": "Hoboken", "phone": ""}
    maya.do("candidate.update", **read_form(INTENTS["candidate.update"], typed | form.carried))
    person = maya.do("candidate.show", candidate="CAN-5008").data
    assert (person.emails, person.phones, person.location) == (["new@example.net"], [], "Hoboken")
    assert "needs an e-mail address" in maya.ask("candidate.update", candidate="CAN-5008", clear=["email"]).text
    assert maya.ask("candidate.update", candidate="CAN-5008", clear=["name"]).outcome == "needs_input"


def test_a_salary_can_be_taken_out_of_a_job(maya):
    draft = maya.do("job.edit", job="JOB-1001", clear=["salary_min", "salary_max", "description"]).data.draft
    assert (draft.salary, draft.description, draft.location) == (None, None, "London")
