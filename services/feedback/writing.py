"""Drafting, submitting and amending one's own scorecard. No rating is ever worked out from someone's words."""

from datetime import UTC, datetime

from services.feedback.dto import (
    AmendScorecard,
    Answers,
    Blank,
    Criterion,
    Given,
    OwnCandidate,
    SavedDraft,
    SaveDraft,
    SubmitScorecard,
    Submitted,
)
from services.feedback.models import Draft, Scorecard, Words
from services.feedback.panel import Panel, panel_meant
from services.feedback.telling import tell_of_scorecard
from services.feedback.templates import criteria_of, criterion_named, pinned_template
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.errors import Conflict, Invalid
from services.kernel.permissions import Permission

_MOST_NOTES = 20_000


@command(Permission.GIVE_FEEDBACK)
def submit_scorecard(ctx: Context, args: SubmitScorecard) -> Submitted:
    """Submit your interview feedback on a candidate: a recommendation, ratings and your own words. It is then locked.

    Pass only the ratings that the person gave as numbers. They are asked for any others that are required.
    """
    panel = _open_panel(ctx, args)
    application, begun = panel.application, panel.begun
    template, drafted = pinned_template(ctx, application.job.pk), panel.blank().draft
    given, unused = laid_over(drafted, args, criteria_of(template))
    _require_complete(panel, given, criteria_of(template), unused)
    result = Submitted(
        candidate=application.candidate,
        job=application.job,
        given=given,
        interview=begun.title if begun else None,
        unused=unused,
        is_early=not begun and any(seat.interview_id for seat in panel.seats),
        replaces_draft_notes=(drafted.notes or "") not in (given.notes or ""),
    )
    ctx.require_as_previewed(result)
    scorecard = Scorecard(job_application_id=application.pk, template_version_id=template.id)
    scorecard.interview_id = begun.interview_id if begun else None
    _store(ctx, scorecard, given)
    if panel.draft:
        ctx.session.delete(panel.draft)
    tell_of_scorecard(Panel(ctx, application), "given")
    return result


@command(Permission.GIVE_FEEDBACK)
def save_draft(ctx: Context, args: SaveDraft) -> SavedDraft:
    """Keep an unfinished scorecard for later. Only you can see it."""
    panel = _open_panel(ctx, args)
    blank = panel.blank()
    before = Given() if args.replace else blank.draft
    given, unused = laid_over(before, args, blank.criteria)
    if before.notes and args.notes and before.notes not in args.notes:
        given.notes = f"{before.notes}\n{args.notes}"
    if len(given.notes or "") > _MOST_NOTES:
        raise Invalid("notes", f"With those of your draft, that is more than {_MOST_NOTES:,} characters of notes.")
    if given == before and not args.replace:
        raise Invalid("notes", "What should I add to your draft?")
    draft = panel.draft or Draft(job_application_id=panel.application.pk, user_id=ctx.actor.user_id)
    draft.content, draft.saved_at = given.model_dump(), datetime.now(UTC)
    ctx.add(draft)
    return SavedDraft(**dict(blank) | {"draft": given, "saved_at": draft.saved_at}, unused=unused)


@command(Permission.GIVE_FEEDBACK)
def amend_scorecard(ctx: Context, args: AmendScorecard) -> Submitted:
    """Add a correction to your latest scorecard on a candidate. The original stays, and both are shown."""
    panel = _held_panel(ctx, args)
    application = panel.application
    if not panel.own:
        raise Conflict(f"You have submitted no scorecard for {application.candidate}, so there is nothing to amend.")
    latest = panel.own[-1]
    ctx.versions.require_as_previewed("scorecard", {"amends": str(latest.id)})
    given, unused = laid_over(Given(), args, list(map(Criterion.model_validate, latest.criteria)))
    if not given.notes:
        raise Invalid("notes", f"What do you want to add to your scorecard for {application.candidate}, and why?")
    original = ctx.get(Scorecard, latest.id)
    amendment = Scorecard(amends_id=original.id, job_application_id=original.job_application_id)
    amendment.interview_id, amendment.template_version_id = original.interview_id, original.template_version_id
    _store(ctx, amendment, given)
    tell_of_scorecard(Panel(ctx, application), "amended")
    return Submitted(
        candidate=application.candidate,
        job=application.job,
        given=given,
        interview=latest.interview_title,
        unused=unused,
    )


def blank_for(ctx: Context, args: OwnCandidate) -> Blank:
    panel = panel_meant(ctx, args)
    _require_unsubmitted(panel)
    return panel.blank()


def blank_amendment_for(ctx: Context, args: OwnCandidate) -> Blank:
    panel = panel_meant(ctx, args)
    submitted = [each for row in panel.own[-1:] for each in map(Criterion.model_validate, row.criteria)]
    criteria = [each.model_copy(update={"required": False}) for each in submitted]
    return panel.blank().model_copy(update={"criteria": criteria, "draft": Given()})


def laid_over(before: Given, answers: Answers, criteria: list[Criterion]) -> tuple[Given, list[str]]:
    """Also lists what was said about no criterion."""
    ratings, comments = before.ratings | answers.ratings, before.comments | answers.comments
    names = {said: found.name for said in (*ratings, *comments) if (found := criterion_named(said, criteria))}
    rated = {names[said]: mark for said, mark in ratings.items() if said in names}
    given = Given(
        recommendation=answers.recommendation or before.recommendation,
        ratings={each.name: rated[each.name] for each in criteria if each.name in rated},
        # Words are kept even if their criterion has gone since they were drafted.
        comments={names.get(said, said): words for said, words in comments.items()},
        notes=answers.notes or before.notes,
    )
    return given, [said for said in ratings if said not in names]


def _held_panel(ctx: Context, args: OwnCandidate) -> Panel:
    panel = panel_meant(ctx, args)
    ctx.serialise(f"scorecards {panel.application.pk}")
    return panel


def _open_panel(ctx: Context, args: OwnCandidate) -> Panel:
    panel = _held_panel(ctx, args)
    _require_unsubmitted(panel)
    return panel


def _require_unsubmitted(panel: Panel) -> None:
    if not panel.can_submit:
        who = panel.application.candidate
        raise Conflict(f"Your scorecard for {who} is already in, and locked. You can amend it.")


def _require_complete(panel: Panel, given: Given, criteria: list[Criterion], unused: list[str]) -> None:
    unrated = [each.name for each in criteria if each.required and each.name not in given.ratings]
    needs = ["your recommendation"] * (not given.recommendation)
    needs += [f"a rating from 1 to 5 for {', '.join(unrated)}"] * bool(unrated)
    if not needs:
        return
    application = panel.application
    said = [f"Your scorecard for {application.candidate}, {application.job}, still needs {' and '.join(needs)}."]
    said += [f"It has no criterion called {' or '.join(unused)}."] * bool(unused)
    said += [f"Your words are in the form: “{given.notes}”"] * (0 < len(given.notes or "") < 500)
    raise Invalid("ratings", " ".join(said))


def _store(ctx: Context, scorecard: Scorecard, given: Given) -> None:
    assert ctx.actor.user_id
    scorecard.user_id, scorecard.recommendation = ctx.actor.user_id, given.recommendation
    scorecard.ratings = given.ratings
    ctx.add(Words(id=ctx.add(scorecard).id, notes=given.notes, comments=given.comments))
