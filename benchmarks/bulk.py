"""Work on hundreds or thousands of records at once."""

import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

import docx
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate

from benchmarks.demo import BIG_JOB, Demo, talentflow
from benchmarks.timing import Row, timed
from cli.demo.generator import applicant, trades

_RUNS = 2
_REJECTED = 1000
_IMPORTED = 300
_IMPORT_JOB = "JOB-1005"
_CVS_A_SECOND = 10
_HEADINGS = ("Profile", "Experience", "Education", "Skills", "Languages", "Interests")

_RESCORING = "SELECT 1 FROM procrastinate_jobs WHERE task_name = 'rescore_job' AND status IN ('todo', 'doing')"
_SCORED = """
    SELECT count(*) FILTER (WHERE r.job_version_id = j.current_version_id), count(*)
    FROM app.job j JOIN app.job_application a ON a.job_id = j.id AND a.status_key = 'active'
    LEFT JOIN app.ats_result r ON r.job_application_id = a.id AND r.is_current
    WHERE j.reference_code = %s
"""


def rescoring(demo: Demo) -> Iterator[Row]:
    """From pressing Confirm until the last score is stored. The second version puts the job back as it was."""
    maya, grace = demo.staff("maya"), demo.staff("grace")
    row = Row(f"Approve a version of {BIG_JOB} and rescore", 5)
    for change in ("add_requirements", "remove_requirements"):
        maya.do("job.edit", job=BIG_JOB, **{change: ["Tableau"]})
        maya.do("job.submit", job=BIG_JOB)
        _, preview = grace.post("job.approve", job=BIG_JOB)
        started = time.perf_counter()
        _, reply = grace.confirm(preview)
        while demo.sql(_RESCORING):
            time.sleep(0.05)
        seconds = time.perf_counter() - started
        [(scored, active)] = demo.sql(_SCORED, BIG_JOB)
        row.add(seconds, reply["outcome"] == "done" and scored == active)
        row.remark = f"{scored:,} applications"
    yield row


def rejection(demo: Demo) -> Iterator[Row]:
    maya = demo.staff("maya")
    previews, confirmations, undoings = (
        Row(f"Reject {_REJECTED:,}: {step}") for step in ("preview", "confirm", "reinstate")
    )
    selection = {"job": BIG_JOB, "matching": {"order": "worst", "first": _REJECTED}}
    for _ in range(_RUNS):
        seconds, preview = maya.post("application.reject", **selection, reason="Missing required skills")
        previews.add(seconds)
        seconds, reply = maya.confirm(preview)
        confirmations.add(seconds, len(reply["data"]["changes"]) == _REJECTED)
        codes = [change["application"]["candidate"]["code"] for change in reply["data"]["changes"]]
        seconds, reply = timed(lambda codes=codes: maya.do("application.reinstate", job=BIG_JOB, candidates=codes))
        undoings.add(seconds, len(reply["data"]["changes"]) == _REJECTED)
    yield from (previews, confirmations, undoings)


def importing(demo: Demo) -> Iterator[Row]:
    """The whole command, start-up included. These people are new each time, and they stay."""
    [(known,)] = demo.sql("SELECT count(*) FROM app.raw_intake")
    [(before, _)] = demo.sql(_SCORED, _IMPORT_JOB)
    now = datetime.now(UTC)
    with tempfile.TemporaryDirectory() as folder:
        for number in range(2_000_000 + known, 2_000_000 + known + _IMPORTED):
            person = applicant(
                number, trades()[number // 2 % len(trades())], now - timedelta(days=1), now, may_end=False
            )
            (_write_pdf if number % 2 else _write_docx)(Path(folder, str(number)), person.text.splitlines())
        seconds, _ = timed(lambda: talentflow("import", folder, "--as", "maya@example.com", "--job", _IMPORT_JOB))
    [(after, _)] = demo.sql(_SCORED, _IMPORT_JOB)
    remark = f"{after - before} scored, {(after - before) / seconds:.1f} a second"
    yield Row(f"`import` {_IMPORTED} CVs, PDF and DOCX", _IMPORTED / _CVS_A_SECOND, [seconds], remark=remark)


def _write_pdf(path: Path, lines: list[str]) -> None:
    styles = getSampleStyleSheet()
    body = [Paragraph(line, styles["Heading2" if line in _HEADINGS else "Normal"]) for line in lines[1:]]
    SimpleDocTemplate(f"{path}.pdf").build([Paragraph(lines[0], styles["Title"]), *body])


def _write_docx(path: Path, lines: list[str]) -> None:
    document = docx.Document()
    document.add_heading(lines[0], 0)
    for line in filter(None, lines[1:]):
        document.add_paragraph(line, "Heading 1" if line in _HEADINGS else None)
    document.save(f"{path}.docx")
