from collections.abc import Iterator

from intents.blocks import Action, Link, Row, Text, action
from intents.registry import Confirm, Drawn, Read
from intents.wording import Viewer, counted, facts, lead, note, shown_of, table, warning
from services.kernel.permissions import Permission
from services.posting.dto import PostingChange, Postings, PostingView
from services.posting.service import list_postings, publish_posting, withdraw_posting

_STATES = {
    "live": "Live",
    "paused": "Down while the job is on hold",
    "withdrawn": "Withdrawn",
    "replaced": "Replaced",
    "job_closed": "Came down when the job closed",
}


def _places(postings: list[PostingView]) -> str:
    return " and ".join(each.advert.place for each in postings)


def _published(change: PostingChange, viewer: Viewer) -> Drawn:
    first = change.published[0]
    if viewer.is_preview:
        advert = first.advert
        paid = [each for each in change.published if each.advert.pay]
        yield facts(
            {
                "Title": advert.title,
                "Version": first.version_no,
                "Where": ", ".join(filter(None, (advert.location, advert.department, advert.brand))),
                "Pay": f"{paid[0].advert.pay}, on {_places(paid)}" if paid else "Not shown",
                "Must have": "; ".join(advert.must_have),
                "Nice to have": "; ".join(advert.nice_to_have),
                "Questions": " · ".join(change.questions),
            }
        )
        yield Text(text=advert.description) if advert.description else warning("It has no description.")
        if change.hides_pay:
            yield note("Some places require pay in an advert. To print the band, say “publish it with the salary”.")
    else:
        yield facts({each.advert.place[0].upper() + each.advert.place[1:]: each.url for each in change.published})
        yield Link(label="See the advert", path=first.advert.path)
    if change.taken_down:
        yield warning(f"Its advert on {_places(change.taken_down)} comes down.")
    if any(each.advert.destination in ("indeed", "linkedin") for each in change.published):
        yield note("Indeed and LinkedIn show it once they next read your feed, if they have agreed to read it.")
    if any(each.advert.board for each in change.published):
        yield note("Put its link on that board yourself. Whoever applies through it is counted for the board.")
    if change.follow_up:
        yield note(f"Everyone who applies will get {change.follow_up}.")


def _withdrawn(change: PostingChange, viewer: Viewer) -> Drawn:
    yield note("The job stays open, and those who have applied are not affected.")
    if boards := [each for each in change.taken_down if each.advert.board]:
        yield note(f"Its link stops taking applications. Remove the advert from {_places(boards)} yourself.")


def _listed(found: Postings, viewer: Viewer) -> Drawn:
    whose = f" for {found.job}" if found.job else ""
    shown = shown_of(len(found.postings), found.total, found.offset)
    yield lead(f"{counted(found.total, 'advert')}{whose}.{shown}" if found.total else f"There are no adverts{whose}.")
    columns = ["Job", "Where", "State", "Published", "Applications", "Link"]
    yield table(columns, (_row(each, viewer) for each in found.postings))
    if found.not_advertised and not found.job:
        yield note(f"Open but not advertised: {', '.join(map(str, found.not_advertised[:20]))}.")


def _row(posting: PostingView, viewer: Viewer) -> Row:
    advert, code = posting.advert, posting.job.code
    state = _STATES[advert.state] + (f" on {viewer.day(posting.ended_at)}" if posting.ended_at else "")
    can_update = posting.is_outdated and viewer.actor.can(Permission.PUBLISH)
    return Row(
        cells=[
            str(posting.job),
            advert.place,
            f"{state}, in the words of version {posting.version_no}" if posting.is_outdated else state,
            viewer.day(advert.published_at),
            "" if posting.applications is None else f"{posting.applications:,}",
            "" if posting.ended_at else posting.url,
        ],
        action=action("Update", "posting.publish", job=code) if can_update else action("Job", "job.show", job=code),
    )


def _to_advertise(found: Postings) -> Iterator[Action]:
    for job in found.not_advertised[:3]:
        yield action(f"Publish {job.title}", "posting.publish", job=job.code)


def _after(change: PostingChange) -> list[Action]:
    return [action("Its adverts", "posting.list", job=change.job.code)]


Confirm(
    "posting.publish",
    publish_posting,
    title="Publish an advert",
    example="publish JOB-1001 on the careers site",
    ask=lambda it: f"Publish {it.job} on {_places(it.published)}?",
    done=lambda it: f"{it.job} is advertised on {_places(it.published)}.",
    show=_published,
    next_steps=_after,
)
Confirm(
    "posting.withdraw",
    withdraw_posting,
    title="Take an advert down",
    example="take down the advert for JOB-1001",
    ask=lambda it: f"Take {it.job} off {_places(it.taken_down)}?",
    done=lambda it: f"{it.job} is no longer advertised on {_places(it.taken_down)}.",
    show=_withdrawn,
    next_steps=_after,
)
Read(
    "posting.list",
    list_postings,
    title="List adverts",
    example="which jobs are advertised?",
    show=_listed,
    next_steps=_to_advertise,
)
