"""From an uploaded evaluation set to counts for each group. Its rows are held only in memory, and only here."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache
from itertools import chain

from sqlalchemy import text

from services.document_parsing.service import read_safely
from services.fairness.dto import EvaluateSet, RecordAudit, ScoresFrom, Tally
from services.fairness.labels import COLUMNS, NO, YES, is_total, race_of, sex_of
from services.fairness.rates import median
from services.kernel.context import Caller
from services.kernel.errors import Invalid, TooLarge
from services.kernel.permissions import Permission
from services.kernel.spreadsheets import read_table
from services.requisition.dto import ShowJob
from services.requisition.service import find_job, show_job
from services.scoring.service import bound_to, scorer_of

MAX_ROWS = 500_000
MAX_CVS = 5000
MAX_LABELS = 40
_LONGEST_LABEL = 80
_ACTION = "fairness.evaluate"
_SCORES = text("""
    SELECT known.reference_code, a.score, a.band
    FROM app.v_application a JOIN app.v_identity USING (candidate_id) JOIN app.candidate known ON known.id = record_id
    WHERE a.job_id = :job AND a.status_key <> 'merged' ORDER BY a.attempt_no
""")
_SOURCES: dict[str, ScoresFrom] = {"score": "file", "candidate": "applications", "cv": "cvs"}


@dataclass(slots=True)
class _People:
    """One row: usually one person."""

    row: int
    sex: str | None
    race: str | None
    count: int
    selected: int | None
    score: Decimal | None
    subject: str
    """A candidate's code or the text of a CV, if the score is to come from that."""


def tally_set(caller: Caller, args: EvaluateSet) -> RecordAudit:
    [file] = args.files
    rows = read_table(
        file.filename, file.content, COLUMNS, [("sex", "race", "ethnicity"), ("selected", *_SOURCES)], MAX_ROWS
    )
    first = next(rows, None)
    if first is None:
        raise Invalid("files", f"{file.filename} has a header and no rows.")
    source = next((column for column in _SOURCES if column in first[1]), None)
    sex, race, total = cache(sex_of), cache(race_of), cache(is_total)
    people = [
        _read(number, cells, source, sex(labels[0]), race(*labels[1:]))
        for number, cells in chain([first], rows)
        for labels in [[cells.get(column, "") for column in ("sex", "race", "ethnicity")]]
        if not any(map(total, labels))
    ]
    _check_labels(people)
    audit = RecordAudit(
        name=args.name or " ".join(file.filename.split())[:200] or "Evaluation set",
        file_sha256=hashlib.sha256(file.content).hexdigest(),
        scores_from=_SOURCES.get(source or ""),
        selection_from="file" if "selected" in first[1] else None if source == "score" else "band",
        median=None,
        job=args.job,
        tallies=[],
    )
    if source in ("candidate", "cv"):
        if not args.job:
            raise Invalid("job", f"Against which job should the “{source}” column be scored?")
        scores = (
            _stored_scores(caller, args.job, people) if source == "candidate" else _new_scores(caller, audit, people)
        )
        for each, (score, band) in zip(people, scores, strict=True):
            each.score = score
            if audit.selection_from == "band" and band:
                each.selected = each.count * (band == "strong")
    audit.median, audit.tallies = _tally(people)
    return audit


def _read(row: int, cells: dict[str, str], source: str | None, sex: str | None, race: str | None) -> _People:
    def whole(column: str) -> int:
        if not re.fullmatch(r"(?:\d{1,7}|\d{1,3}(?:,\d{3}))(?:\.0)?", cells[column]):
            raise Invalid("files", f"Row {row}: “{cells[column][:40]}” under {column} is not {expected[column]}.")
        return int(cells[column].replace(",", "").removesuffix(".0"))

    expected = {"count": "a number of people", "selected": "yes, no or a number of people"}
    count, said = whole("count") if "count" in cells else 1, cells.get("selected", "").casefold()
    selected = None if not said else 0 if said in NO else count if said in YES - {"1"} else whole("selected")
    if (selected or 0) > count:
        raise Invalid("files", f"Row {row} has {selected:,} selected out of {count:,}.")
    typed = cells.get("score", "").removesuffix("%").strip()
    if typed and not re.fullmatch(r"-?\d{1,9}(?:[.,]\d{1,20})?", typed):
        raise Invalid("files", f"Row {row}: “{typed[:40]}” is not a score. Leave it empty if there is none.")
    if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", typed):
        raise Invalid("files", f"Row {row}: the comma in “{typed}” could mark thousands or decimals.")
    score = Decimal(typed.replace(",", ".")) if typed else None
    return _People(row, sex, race, count, selected, score, cells[source] if source and source != "score" else "")


def _check_labels(people: list[_People]) -> None:
    """Names or notes in the wrong column must not be stored as groups."""
    for column, labels in (("sex", {each.sex for each in people}), ("race", {each.race for each in people})):
        if len(labels) > MAX_LABELS or any(len(label or "") > _LONGEST_LABEL for label in labels):
            limit = f"at most {MAX_LABELS} different labels, of at most {_LONGEST_LABEL} characters"
            raise Invalid("files", f"The {column} column may hold {limit}. Is it the right column?")
    if not any(each.count and (each.sex or each.race) for each in people):
        raise Invalid("files", "Nobody in that file has a known sex or race.")


def _stored_scores(caller: Caller, job: str, people: list[_People]) -> list[tuple[Decimal | None, str | None]]:
    with caller.transaction(_ACTION) as ctx:
        named = find_job(ctx.under(Permission.SEE_SCORES), job)
        rows = ctx.session.execute(_SCORES, {"job": named.pk})
        latest = {code: (score, band) for code, score, band in rows}
    seen: dict[str, int] = {}
    for each in people:
        if (code := each.subject.upper()) not in latest:
            raise Invalid("files", f"Row {each.row}: “{each.subject[:40]}” is not the code of an applicant to {named}.")
        if seen.setdefault(code, each.row) != each.row:
            raise Invalid("files", f"Rows {seen[code]} and {each.row} are both about {code}.")
    return [latest[each.subject.upper()] for each in people]


def _new_scores(caller: Caller, audit: RecordAudit, people: list[_People]) -> list[tuple[Decimal | None, str | None]]:
    """An unreadable CV has no score, as it would have none in the product."""
    if len(people) > MAX_CVS:
        raise TooLarge(f"A set may hold at most {MAX_CVS:,} CVs.")
    with caller.transaction(_ACTION) as ctx:
        shown = show_job(ctx, ShowJob(job=audit.job or ""))
        scorer, audit.job_version_no = scorer_of(ctx, shown.job.pk), shown.version_no
        audit.scoring_config_version_id = bound_to(ctx, shown.job.pk).id
    today, scores = datetime.now(UTC).date(), list[tuple[Decimal | None, str | None]]()
    for reading in (read_safely(caller.runtime.settings, each.subject.encode()) for each in people):
        made = None if reading.failure else scorer.score(reading.text, reading.profile, today)
        scores.append((made.total, made.band) if made else (None, None))
    return scores


def _tally(people: Iterable[_People]) -> tuple[Decimal | None, list[Tally]]:
    people = [each for each in people if each.count]
    counts: Counter[Decimal] = Counter()
    for each in people:
        if each.score is not None:
            counts[each.score] += each.count
    middle = median(counts) if counts else None
    groups: dict[tuple[str | None, str | None], Counter[str]] = {}
    for each in people:
        group = groups.setdefault((each.sex, each.race), Counter())
        group["applicants"] += each.count
        if each.selected is not None:
            group.update(decided=each.count, selected=each.selected)
        if each.score is not None and middle is not None:
            group.update(scored=each.count, above_median=each.count * (each.score > middle))
    if not any(group["decided"] or group["scored"] for group in groups.values()):
        raise Invalid("files", "Nobody in that file has an outcome or a score.")
    return middle, [Tally(sex=sex, race=race, **group) for (sex, race), group in groups.items()]
