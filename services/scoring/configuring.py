"""What an administrator can change about scoring. Each change to a job's configuration rescores that job."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

from sqlalchemy import ColumnElement, select, true

from services.config.dto import key_of
from services.identity.service import let_role_see_scores, roles_that_see_scores
from services.kernel.access import Subject
from services.kernel.command import command, query
from services.kernel.context import Context
from services.kernel.dto import JobName
from services.kernel.errors import Conflict, Invalid
from services.kernel.permissions import Permission
from services.requisition.service import find_job, job_names
from services.scoring.configurations import (
    DEFAULT,
    IN_FORCE,
    bind,
    bound_to,
    default_config,
    described,
    latest,
    settings_of,
    up_to_date,
)
from services.scoring.dto import Backfill, ConfigureScoring, ConfigView, Period, Reconfigured, Scoring, ShowScoring
from services.scoring.models import Binding, ConfigRow, Scorable, ScoringConfig
from services.scoring.rescoring import queue_rescore_of
from services.scoring.scorer import scorer_version
from services.scoring.scorer.config import Config

_BOUND = (
    select(Binding.job_id, ConfigRow).join(ConfigRow, ConfigRow.id == Binding.scoring_config_version_id).where(IN_FORCE)
)


@query(Permission.READ_PIPELINE)
def show_scoring(ctx: Context, args: ShowScoring) -> Scoring:
    """Show how scores are made: the bands and credits in force, each job's configuration, and who sees scores."""
    job = find_job(ctx, args.job) if args.job else None
    bindings = ctx.all(select(Binding).filter_by(job_id=job.pk).order_by(Binding.id.desc())) if job else []
    return Scoring(
        job=job,
        configurations=[view_config(ctx, bound_to(ctx, job.pk))] if job else configurations_in_use(ctx),
        periods=[
            Period.model_validate(
                vars(row) | {"configuration": _name(ctx.get(ConfigRow, row.scoring_config_version_id))}
            )
            for row in bindings
        ],
        seen_by=roles_that_see_scores(ctx),
    )


@command(Permission.MANAGE_SETTINGS)
def configure_scoring(ctx: Context, args: ConfigureScoring) -> Reconfigured:
    """Change how scores are made, for the company or for one job, or which roles see them."""
    job = find_job(ctx, args.job) if args.job else None
    roles = {role: sees for role, sees in ((args.show_scores_to, True), (args.hide_scores_from, False)) if role}
    has_settings = bool(args.model_dump(exclude_none=True).keys() - _NO_SETTINGS)
    if roles and job:
        raise Conflict("Who sees scores is set for the whole company, not for one job.")
    if not (roles or has_settings or (job and args.name)):
        raise Invalid("strong_from", "What should change about scoring?")
    change = _reconfigure(ctx, args, job, has_settings=has_settings) if has_settings or job else Reconfigured()
    for role, sees in roles.items():
        let_role_see_scores(ctx, role, sees=sees)
        change.seen_by = roles_that_see_scores(ctx)
    return change


@command(Permission.MANAGE_SETTINGS)
def backfill_scores(ctx: Context, args: Backfill) -> Reconfigured:
    """After an upgrade or a new skills vocabulary, rescore active applications with it. Nothing else does."""
    job = find_job(ctx, args.job) if args.job else None
    reason = args.reason or "Backfill for the running scorer and the newest vocabulary"
    bound = _bound(ctx, Binding.job_id == job.pk if job else true())
    fresh = {id: up_to_date(ctx, id, reason) for id in sorted({row.scoring_config_id for row in bound.values()})}
    moving = {
        job_id: fresh[row.scoring_config_id]
        for job_id, row in bound.items()
        if row.id != fresh[row.scoring_config_id].id
    }
    if not moving:
        raise Conflict(
            f"{job or 'Every job'} already uses the running scorer and the newest vocabulary, so no score would change."
        )
    return _rebind(ctx, moving, list({bound[job_id].id: bound[job_id] for job_id in moving}.values()), reason)


def paused_jobs(ctx: Context) -> list[JobName]:
    return list(job_names(ctx, _bound(ctx, ConfigRow.algorithm_code_version != scorer_version())).values())


def configurations_in_use(ctx: Context) -> list[ConfigView]:
    bound = _bound(ctx, ctx.visible(Subject.JOB, Binding.job_id))
    return [view_config(ctx, row) for _, row in sorted({row.id: row for row in bound.values()}.items())]


def view_config(ctx: Context, version: ConfigRow) -> ConfigView:
    jobs = _bound(ctx, (ConfigRow.id == version.id) & ctx.visible(Subject.JOB, Binding.job_id))
    return ConfigView.model_validate(
        vars(version)
        | {
            "pk": version.id,
            "settings": described(settings_of(ctx, version)),
            "scorer_version": version.algorithm_code_version,
            "vocabulary_version": version.vocabulary_version_id,
            "is_outdated": version.algorithm_code_version != scorer_version(),
            "jobs": len(jobs),
        }
    )


_NO_SETTINGS = {"name", "job", "kind", "reason", "show_scores_to", "hide_scores_from"}


def _reconfigure(ctx: Context, args: ConfigureScoring, job: JobName | None, *, has_settings: bool) -> Reconfigured:
    used = bound_to(ctx, job.pk) if job else None
    name = args.name or (job.code if job else DEFAULT)
    config = ctx.first(select(ScoringConfig).filter_by(key=key_of(name)))
    if not config and not has_settings:
        known = ctx.session.scalars(select(ScoringConfig.name).order_by(ScoringConfig.id))
        raise Invalid("name", f"There is no scoring configuration called {name}.", {each: each for each in known})
    config = config or ctx.add(ScoringConfig(key=key_of(name), name=name, owner_user_id=ctx.actor.user_id))
    ctx.serialise("scoring configurations")
    last = latest(ctx, config.id)
    base = (last if args.name else None) or used or latest(ctx, default_config(ctx).id)
    # A colleague's change between the preview and its confirmation would otherwise be built on unseen.
    ctx.versions.require_as_previewed("scoring", {"base": str(base and base.id)})
    settings = _changed(current := settings_of(ctx, base), args)
    if described(settings) == described(current) and base and (used.id == base.id if used else last is not None):
        raise Conflict(f"{job or _name(base)} is already scored that way.")
    reason = args.reason or ("Settings changed" if has_settings else "Chosen for this job")
    version = up_to_date(ctx, config.id, reason, settings)
    sharing = (
        _bound(ctx, (ConfigRow.scoring_config_id == config.id) & (ConfigRow.id != version.id)) if has_settings else {}
    )
    moving = dict.fromkeys([*sharing, *([job.pk] if job else [])], version)
    change = _rebind(ctx, moving, [before] if (before := used or base) else [], reason)
    return change.model_copy(update={"after": [view_config(ctx, version)]})


def _changed(config: Config, args: ConfigureScoring) -> Config:
    def given(**values: Any) -> dict[str, Any]:
        return {name: value for name, value in values.items() if value is not None}

    def share(percent: int | None) -> Decimal | None:
        return None if percent is None else Decimal(percent) / 100

    if args.emphasis and not args.kind:
        raise Invalid(
            "kind", "Which kind of requirement should count so?", {kind: kind.capitalize() for kind in config.rules}
        )
    rule = given(
        emphasis=args.emphasis,
        scale_min=share(args.nothing_below),
        scale_max=share(args.full_from),
        transform=args.curve,
        is_mandatory_gate=args.missed_must_have and args.missed_must_have == "never_strong",
    )
    config = replace(
        config,
        rules={kind: old._replace(**rule) if args.kind in (kind, None) else old for kind, old in config.rules.items()},
        **given(strong_from=args.strong_from, partial_from=args.partial_from, recent_years=args.recent_years),
        **given(listed_credit=share(args.listed_credit), stale_credit=share(args.stale_credit)),
    )
    if config.partial_from >= config.strong_from:
        bands = f"partial from {config.partial_from:.0f} and strong from {config.strong_from:.0f}"
        raise Invalid("partial_from", f"That makes {bands}. A partial match must start below a strong one.")
    if config.listed_credit > config.stale_credit:
        raise Invalid("listed_credit", "A skill that is only listed cannot earn more than one used in a job.")
    if any(rule.scale_min >= rule.scale_max for rule in config.rules.values()):
        raise Invalid("full_from", "Full credit must come later than where credit starts.")
    return config


def _rebind(ctx: Context, moving: dict[int, ConfigRow], before: list[ConfigRow], reason: str) -> Reconfigured:
    shown_before = [view_config(ctx, row) for row in before]
    for job_id, version in sorted(moving.items()):
        bind(ctx, job_id, version.id, reason)
        queue_rescore_of(ctx, job_id)
    return Reconfigured(
        before=shown_before,
        after=[view_config(ctx, row) for row in {row.id: row for row in moving.values()}.values()],
        jobs=sorted(job_names(ctx, moving).values(), key=lambda job: job.pk),
        active_applications=ctx.count(select(Scorable.id).where(Scorable.job_id.in_(moving))),
    )


def _bound(ctx: Context, which: ColumnElement[bool]) -> dict[int, ConfigRow]:
    """By job, leaving out discarded drafts."""
    bound = dict(ctx.session.execute(_BOUND.where(which)).all())
    return {job_id: bound[job_id] for job_id in sorted(job_names(ctx, bound))}


def _name(version: ConfigRow) -> str:
    return f"{version.name} version {version.version_no}"
