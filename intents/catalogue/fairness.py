from intents.blocks import Link, Row, action
from intents.links import fairness_page
from intents.registry import Drawn, Read, Write
from intents.wording import Viewer, counted, heading, lead, note, table
from services.fairness.dto import Audit, Fairness, GroupRate, RateTable
from services.fairness.service import record_audit, show_fairness, tally_set


def title_of(rates: RateTable) -> str:
    return f"{rates.measure.capitalize()} rates by {rates.by}"


def remarks_on(rate: GroupRate) -> str:
    remarks = {"below four fifths": rate.is_below_four_fifths, "under 2% of the sample": rate.is_small}
    return "; ".join(remark for remark, applies in remarks.items() if applies).capitalize()


def left_out_of(rates: RateTable) -> str:
    lacking = "no outcome" if rates.measure == "selection" else "no score"
    unknown = rates.by.replace(" and ", " or ")
    return f"Not in this table: {rates.unknown:,} of unknown {unknown}, and {rates.unmeasured:,} with {lacking}."


def finding_in(audit: Audit) -> str:
    ratios = [rate for rates in audit.tables for rate in rates.groups if rate.ratio]
    below = sum(rate.is_below_four_fifths for rate in ratios)
    if not below:
        return "No impact ratio is below four fifths" if ratios else "Nobody was favoured, so there is no impact ratio"
    return f"{below} of {len(ratios)} impact ratios {'are' if below > 1 else 'is'} below four fifths"


def _summary(audit: Audit) -> str:
    return f"{finding_in(audit)} in {audit.name}, {counted(audit.people, 'person', 'people')}."


def _audit(audit: Audit, viewer: Viewer) -> Drawn:
    for rates in audit.tables:
        yield heading(title_of(rates))
        rows = (
            Row(
                cells=[rate.group, f"{rate.favoured:,} of {rate.people:,}", rate.rate, rate.ratio or ""],
                detail=remarks_on(rate) or None,
            )
            for rate in rates.groups
        )
        yield table(
            ["Group", "Selected" if rates.measure == "selection" else "Above the median", "Rate", "Impact ratio"], rows
        )
        yield note(left_out_of(rates))
    yield None if viewer.is_preview else Link(label="Open the report", path=fairness_page(audit.id))


def _fairness(fairness: Fairness, viewer: Viewer) -> Drawn:
    if audit := fairness.audit:
        yield lead(f"{_summary(audit)} It was audited on {viewer.day(audit.created_at)}.")
        yield from _audit(audit, viewer)
    else:
        yield lead("There is no bias audit yet. One needs an evaluation set with group labels.")
    yield heading("Scoring configurations in use") if fairness.gates else None
    rows = (
        Row(
            cells=[gate.configuration, "Passed" if gate.has_passed else "Failed", viewer.day(gate.created_at)],
            detail=f"{gate.swaps} swaps of name, contact details, age and origin across {gate.cvs} CVs",
        )
        for gate in fairness.gates
    )
    yield table(["Configuration", "Swap test", "When"], rows)
    yield None if audit else Link(label="Open the report", path=fairness_page())


Read(
    "fairness.show",
    show_fairness,
    title="Show fairness evaluations",
    example="is the scoring biased?",
    show=_fairness,
    next_steps=lambda _: [action("Upload an evaluation set", "fairness.evaluate")],
)
Write(
    "fairness.evaluate",
    record_audit,
    prepare=tally_set,
    title="Run a bias audit",
    example="upload an evaluation set for a bias audit",
    ask=lambda audit: f"Keep this bias audit of {audit.name}? {finding_in(audit)}.",
    done=_summary,
    show=_audit,
)
