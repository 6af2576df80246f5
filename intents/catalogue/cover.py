from intents.blocks import Row, action
from intents.registry import Confirm, Drawn, Read
from intents.wording import Viewer, counted, facts, lead, note, some_of, table, warning
from services.assignment.dto import CoverChange, Covers, CoverView
from services.assignment.service import arrange_cover, show_cover
from services.kernel.dto import JobName

_MOST_NAMED = 8
_STATES = {"upcoming": "To come", "in_force": "Now", "ended": "Ended"}


def _pair(change: CoverChange, verb: str) -> str:
    return f"{change.cover.covering.name} {verb} for {change.cover.absent.name}"


def _ask(change: CoverChange) -> str:
    return f"Stop {_pair(change, 'covering')}?" if change.is_ended else f"Have {_pair(change, 'cover')}?"


def _done(change: CoverChange) -> str:
    starts_later = change.cover.state == "upcoming"
    return _pair(change, "no longer covers" if change.is_ended else "will cover" if starts_later else "covers") + "."


def _changed(change: CoverChange, viewer: Viewer) -> Drawn:
    cover = change.cover
    absent, covering = cover.absent.name, cover.covering.name
    if change.is_ended:
        yield note(f"It was arranged for {_days(cover)}. Everything is with {absent} again.")
        return
    yield facts(
        {
            "Days": _days(cover),
            "Ends by itself": viewer.time(cover.ends_at),
            "Jobs": _jobs(change.jobs),
            "Tasks": f"All, except those about people or jobs that {covering} may not see",
            "Approvals": f"Yes, except of {covering}'s own jobs and offers" if change.approvals == "covered" else None,
        }
    )
    if change.lent:
        yield warning(f"Until then, {covering} gains access to {_jobs(change.lent)}, in the role that both hold.")
    if change.left:
        yield warning(f"{covering} does not hold {absent}'s role, so nobody covers {_jobs(change.left)}.")
    if change.approvals == "not_covered":
        yield warning(
            f"Approvals will wait for {absent}. Only someone in that role, or an HR administrator, covers them."
        )
    for other in change.also_covers:
        yield warning(f"{absent} is to cover for {other} in that time. That work does not pass on to {covering}.")
    yield note("Interviews and scorecards stay with the people on each panel.")


def _jobs(jobs: list[JobName]) -> str:
    return some_of(list(map(str, jobs)), _MOST_NAMED)


def _days(cover: CoverView) -> str:
    return f"{cover.first_day:%a %-d %b} to {cover.last_day:%a %-d %b %Y}"


def _covers(found: Covers, viewer: Viewer) -> Drawn:
    away = sum(cover.state == "in_force" for cover in found.covers)
    yield lead(f"{counted(away, 'colleague is', 'colleagues are')} covered now." if away else "Nobody is covered now.")
    yield table(["Away", "Covered by", "Days", "When"], (_row(cover, viewer) for cover in found.covers))


def _row(cover: CoverView, viewer: Viewer) -> Row:
    is_party = viewer.actor.user_id in (cover.absent.pk, cover.covering.pk) and cover.state != "ended"
    end = action("End", "assignment.cover", absent=cover.absent.email, first_day=str(cover.last_day), end=True)
    cells = [cover.absent.name, cover.covering.name, _days(cover), _STATES[cover.state]]
    return Row(cells=cells, detail=f"Arranged by {cover.arranged_by}", action=end if is_party else None)


Confirm(
    "assignment.cover",
    arrange_cover,
    title="Arrange or end holiday cover",
    example="Lee covers for me next week",
    ask=_ask,
    done=_done,
    show=_changed,
    next_steps=lambda _: [action("Who is away?", "assignment.away")],
)
Read(
    "assignment.away",
    show_cover,
    title="Show who is away",
    example="who is covering for whom?",
    show=_covers,
    next_steps=lambda _: [action("Arrange cover", "assignment.cover")],
)
