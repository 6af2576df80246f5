from tests.company import cv_text
from tests.intents.cast import RECRUITERS

BROKEN_FILE = {"item": "IN-7013"}

CALLS = {
    "intake.upload": (RECRUITERS, {"job": "JOB-1001", "files": [{"filename": "a.txt", "content": cv_text().encode()}]}),
    "intake.list": (RECRUITERS, {}),
    "intake.resolve": (RECRUITERS, BROKEN_FILE | {"name": "Ida Frost", "email": "ida@example.org"}),
    "intake.retry": (RECRUITERS, BROKEN_FILE),
    "intake.discard": (RECRUITERS, BROKEN_FILE),
}


def set_the_scene(company):
    company.staff("maya").upload(b"")
