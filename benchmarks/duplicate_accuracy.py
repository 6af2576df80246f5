"""`python -m benchmarks.duplicate_accuracy`: how well duplicates are found, in a database of its own."""

import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import psycopg
import typer

from benchmarks.lookalikes import Population, Record
from cli.installation import connected
from db.embedded import embedded_database
from db.engine import connect_as_owner
from db.migrate import migrate
from db.programs import postgres_programs
from services.duplicate_review.service import check_for_duplicates
from services.kernel.access import SYSTEM
from services.kernel.context import Caller
from services.kernel.settings import Settings

_COLUMNS = {
    "candidate": "full_name_original, display_name, location_text, current_employer_name, created_from_raw_intake_id",
    "candidate_email": "candidate_id, address_original, address_normalised, is_identifying",
    "candidate_phone": "candidate_id, original",
    "candidate_link": "candidate_id, url",
    "candidate_education": "candidate_id, school",
    "candidate_employment": "candidate_id, employer_name, title, start_date, end_date",
}


def main(seed: int = 1, people: int = 3000) -> None:
    records = dict(enumerate(Population(seed, people).records, 1))
    with (
        tempfile.TemporaryDirectory() as home,
        embedded_database(Path(home), postgres_programs(Settings().cache)) as url,
    ):
        migrate(url)
        with connect_as_owner(url) as owner, connected(Settings(home=Path(home)), url) as runtime:
            _load(owner, records)
            for id in records:
                check_for_duplicates.run(Caller(runtime, SYSTEM), id)
            flagged = owner.execute(
                "SELECT candidate_a_id, candidate_b_id FROM app.duplicate_candidate_pair"
            ).fetchall()
    right = sum(records[one].person == records[other].person for one, other in flagged)
    duplicates = len(records) - len({record.person for record in records.values()})
    names = Counter((record.given, record.family) for record in records.values())
    print(f"{len(records):,} records, {sum(n * (n - 1) // 2 for n in names.values()):,} pairs with the same name.")
    print(f"Precision {right / len(flagged):.3f} ({right} of {len(flagged)} flagged).")
    print(f"Recall {right / duplicates:.3f} ({right} of {duplicates} duplicates).")


def _load(owner: psycopg.Connection[Any], records: dict[int, Record]) -> None:
    owner.execute("SET session_replication_role = replica")
    owner.execute("ALTER SYSTEM SET fsync = off")
    owner.execute("SELECT pg_reload_conf()")
    rows = [_rows(id, record) for id, record in records.items()]
    for table, columns in _COLUMNS.items():
        with owner.cursor().copy(f"COPY app.{table} ({columns}) FROM STDIN") as copy:
            for row in (row for each in rows for row in each[table]):
                copy.write_row(row)
    owner.execute("ANALYZE")


def _rows(id: int, record: Record) -> dict[str, list[tuple[Any, ...]]]:
    name = f"{record.given} {record.family}"
    return {
        "candidate": [(name, name, record.town, record.posts[0][0] if record.posts else None, 0)],
        "candidate_email": [(id, record.email, record.email, True)],
        "candidate_phone": [(id, record.phone)] if record.phone else [],
        "candidate_link": [(id, record.linkedin)] if record.linkedin else [],
        "candidate_education": [(id, record.school)] if record.school else [],
        "candidate_employment": [(id, *post) for post in record.posts],
    }


if __name__ == "__main__":
    typer.run(main)
