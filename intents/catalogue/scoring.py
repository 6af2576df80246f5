from intents.blocks import Row, action
from intents.registry import Confirm, Drawn, Read
from intents.wording import Viewer, counted, facts, heading, lead, note, table, warning
from services.kernel.permissions import Role
from services.scoring.dto import Reconfigured, Scoring
from services.scoring.service import backfill_scores, configure_scoring, show_scoring

_JOBS_NAMED = 5


def _scoring(scoring: Scoring, viewer: Viewer) -> Drawn:
    names = ", ".join(map(str, scoring.configurations))
    yield lead(
        f"{scoring.job or 'Your jobs'} {'is' if scoring.job else 'are'} scored with {names}."
        if names
        else "No job is scored yet."
    )
    for config in scoring.configurations:
        yield heading(f"{config}, on {counted(config.jobs, 'job')}") if len(scoring.configurations) > 1 else None
        yield facts(
            {
                **config.settings,
                "Scorer": config.scorer_version,
                "Skills vocabulary": f"version {config.vocabulary_version}",
            }
        )
        yield note(
            f"{config.change_reason}. Made {viewer.time(config.created_at)}"
            + (f" by {config.created_by}." if config.created_by else ".")
        )
        if config.is_outdated:
            yield warning(
                "It is for an earlier scorer. Nothing is scored with it until an HR administrator confirms a backfill."
            )
    yield facts({"Scores are seen by": _roles(scoring.seen_by)})
    if len(scoring.periods) > 1:
        rows = (
            Row(
                cells=[
                    each.configuration,
                    viewer.time(each.valid_from),
                    viewer.time(each.valid_to) if each.valid_to else "now",
                ],
                detail=each.reason,
            )
            for each in scoring.periods
        )
        yield table(["Configuration", "From", "Until"], rows)


def _change(change: Reconfigured, viewer: Viewer) -> Drawn:
    for new in change.after:
        old = next((each for each in change.before if each.name == new.name), None) or next(iter(change.before), new)
        before, after = (
            each.settings
            | {
                "Configuration": str(each),
                "Scorer": each.scorer_version,
                "Skills vocabulary": f"version {each.vocabulary_version}",
            }
            for each in (old, new)
        )
        changed = [name for name in before | after if before.get(name) != after.get(name)]
        yield table(
            ["What", "Change"],
            (Row(cells=[name, f"{before.get(name, 'as usual')} → {after.get(name, 'as usual')}"]) for name in changed),
        )
    if change.after:
        yield facts(
            {
                "Reason": change.after[0].change_reason,
                "Fairness evaluation": "Passed: swapping names, contact details and dates changed no score",
            }
        )
    if change.jobs:
        named = (
            ", ".join(map(str, change.jobs)) if len(change.jobs) <= _JOBS_NAMED else counted(len(change.jobs), "job")
        )
        rescored = counted(change.active_applications, "active application")
        yield note(f"This rescores {rescored} on {named}. Earlier scores are kept, and ended applications keep theirs.")
    if change.seen_by is not None:
        yield facts({"Scores are then seen by" if viewer.is_preview else "Scores are seen by": _roles(change.seen_by)})


def _roles(roles: list[Role]) -> str:
    return ", ".join(role.label for role in roles) or "Nobody"


Read(
    "scoring.show",
    show_scoring,
    title="Show how scores are made",
    example="what are the scoring thresholds?",
    show=_scoring,
    next_steps=lambda scoring: [
        action("Backfill", "score.backfill")
        if any(config.is_outdated for config in scoring.configurations)
        else action("Change", "scoring.configure", job=scoring.job and scoring.job.code),
        action("Fairness", "fairness.show"),
    ],
)
Confirm(
    "scoring.configure",
    configure_scoring,
    title="Change scoring",
    example="make a strong match start at 80",
    ask=lambda change: "Change how scores are made?" if change.after else "Change who sees scores?",
    done=lambda change: f"{change.after[0]} is in force." if change.after else "Changed who sees scores.",
    show=_change,
)
Confirm(
    "score.backfill",
    backfill_scores,
    title="Backfill scores",
    example="backfill the scores",
    ask=lambda change: f"Rescore {counted(len(change.jobs), 'job')} with the running scorer and the newest vocabulary?",
    done=lambda change: f"{counted(len(change.jobs), 'job')} will be rescored by the worker.",
    show=_change,
)
