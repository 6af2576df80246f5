"""A large spreadsheet, from file to searchable people, and back out."""

import csv
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

import openpyxl

from benchmarks.demo import TALENTFLOW, Demo
from benchmarks.timing import Row, timed
from db.errors import SetupError
from intents import confirmations, dispatcher
from services.identity.service import caller_by_email
from services.moving_in.service import carry_on

_ROWS = 50_000
_ADMINISTRATOR = "helen@example.com"
_SYLLABLES = "an bel cor da el fin gar hal is jo ka lin mor na os pe qui ros sa tor ul ven wil ya zu"
_HEADER = [
    *("First Name", "Last Name", "Email", "Phone", "Location", "Company", "Title", "Job", "Stage", "Status", "Source"),
    *("Application Date", "Rejection Date", "Rejection Reason", "Notes"),
]


def moving_in(demo: Demo) -> Iterator[Row]:
    """The whole command, start-up and report included. Each import is reversed, so nobody stays."""
    for suffix in (".csv", ".xlsx"):
        with tempfile.TemporaryDirectory() as folder:
            write_sheet(path := Path(folder, f"people{suffix}"), _ROWS)
            seconds, megabytes = timed(lambda path=path: _import(path))
        yield Row(f"`import` {_ROWS:,} rows of {suffix}", 120, [seconds], remark=f"{megabytes:.0f} MB at most")
        yield Row(f"Reverse those {_ROWS:,} rows", None, [timed(lambda: _reverse(demo))[0]])


def write_sheet(path: Path, count: int) -> None:
    """Each row is a new person with an e-mail address, a phone number, an application and a note."""
    rows = map(_row, range(start := int(time.time()) % 900 * 100_000, start + count))
    if path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([_HEADER, *rows])
        return
    sheet = (book := openpyxl.Workbook(write_only=True)).create_sheet()
    for row in (_HEADER, *rows):
        sheet.append(row)
    book.save(path)


def _row(number: int) -> list[object]:
    chance = random.Random(number)
    first, last, town, firm = ("".join(chance.choices(_SYLLABLES.split(), k=size)).title() for size in (2, 3, 2, 3))
    applied = date(2021, 1, 1) + timedelta(days=chance.randrange(1400))
    is_rejected = chance.random() < 0.85
    return [
        *(first, last, f"{first}.{last}{number}@example.org", f"+49 151 {number:08}", town, f"{firm} Ltd"),
        chance.choice(["Analyst", "Senior Engineer", "Designer", "Accountant"]),
        f"JOB-{chance.randrange(1001, 1007)}",
        chance.choice(["Application Review", "Phone Screen", "Take Home Test", "Onsite"]),
        "Rejected" if is_rejected else "Active",
        chance.choice(["LinkedIn", "Referral", "Job fair"]),
        applied,
        *([applied + timedelta(days=chance.randrange(1, 60)), "Lacking skills"] if is_rejected else ["", ""]),
        f"Spoke about the work at {firm}, and would move from {town} for the right team.",
    ]


def _import(path: Path) -> float:
    """Returns the command's peak memory in MB."""
    command = [*TALENTFLOW, "import", str(path), "--as", _ADMINISTRATOR, "--yes"]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise SetupError("talentflow import failed.")
    return usage.ru_maxrss / 1024


def _reverse(demo: Demo) -> None:
    caller = caller_by_email(demo.runtime, _ADMINISTRATOR)
    preview = dispatcher.run(caller, "intake.reverse", {})
    if not preview.confirmation:
        raise SetupError(preview.text)
    confirmations.confirm(caller, preview.confirmation.id)
    while carry_on(caller, "latest").state == "reversing":
        pass
