import pytest

from services.document_parsing.reader import read_cv
from tests.document_parsing.cvs import CV, JOBS, jobs, pdf, write

HEAD = "Nadia Rahman\nnadia.rahman@example.test | +44 20 7946 0123\n"
ADDRESS = "Peter Holt\nHead of Data, Heron Ltd\njobs@heron.test\n4 May 2024\n"
BODIES = [
    "Dear Mr Holt,\nI have used Kafka since 2019.\nYours sincerely,",
    "Sehr geehrter Herr Holt,\nseit 2019 nutze ich Kafka.\nMit freundlichen Grüßen",
    "Madame, Monsieur,\nJ'utilise Kafka depuis 2019.\nVeuillez agréer mes salutations distinguées.",
    "Estimado señor Holt:\nUso Kafka desde 2019.\nAtentamente,",
    "Application\nI am writing to apply, as I know Kafka.\nKind regards",
    "Hi Peter,\nI know Kafka.\nThanks,",
]
LETTER = f"{HEAD}{ADDRESS}{BODIES[0]}\nNadia Rahman\n"


@pytest.mark.parametrize("body", BODIES)
def test_a_letter_gives_only_its_writer(body):
    reading = read_cv(f"{HEAD}{ADDRESS}{body}\nNadia Rahman".encode())
    profile = reading.profile
    assert reading.is_cover_letter
    assert "cover letter" in reading.issues[0]
    assert (profile.name, profile.emails, profile.skills) == ("Nadia Rahman", ["nadia.rahman@example.test"], [])


def test_the_signature_names_the_writer_even_below_the_employers_address():
    profile = read_cv(f"{ADDRESS}+44 161 496 0000\n{BODIES[0]}\nNadia Rahman".encode()).profile
    assert (profile.name, profile.emails, profile.phones) == ("Nadia Rahman", [], [])


def test_a_letter_that_lists_its_writers_experience_is_still_a_letter():
    listing = LETTER.replace("I have used", "Skills:\n- Python\nI have used")
    assert read_cv(listing.encode()).is_cover_letter


@pytest.mark.parametrize(
    "pages", [(LETTER, CV), (CV, LETTER), (LETTER, CV.split("\n", 2)[2]), (CV, LETTER.removeprefix(HEAD))]
)
def test_a_letter_in_the_same_file_leaves_the_cv_as_it_is(pages):
    reading = read_cv(pdf(*(lambda canvas, text=text: write(canvas, text) for text in pages)))
    profile = reading.profile
    assert (reading.is_cover_letter, reading.issues, jobs(reading)) == (False, [], JOBS)
    assert (profile.name, profile.emails) == ("Nadia Rahman", ["nadia.rahman@example.test"])
    assert "Kafka" not in profile.skills


def test_a_cv_may_say_hello():
    reading = read_cv(CV.replace("\n\nEXPERIENCE", "\nHello there,\nI like data.\nEXPERIENCE").encode() + b"Thank you")
    assert (reading.is_cover_letter, jobs(reading)) == (False, JOBS)
