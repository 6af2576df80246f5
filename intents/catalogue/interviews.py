from collections.abc import Iterator, Sequence
from typing import Any
from zoneinfo import ZoneInfo

from intents.blocks import Action, Choice, Link, Row, Table, action
from intents.interviewing import (
    absence_of,
    days_of,
    elsewhere,
    listed,
    names_of,
    status_of,
    week_of,
    when,
    where,
    zones_in,
)
from intents.inviting import invitation_blocks
from intents.registry import Confirm, Drawn, Read, Write
from intents.wording import Viewer, counted, facts, lead, note, shown_of, table, warning
from services.interview.dto import Availability, Booking, Interviews, InterviewView, NoShow, OpenSlots
from services.interview.service import (
    cancel_interviews,
    check_to_book,
    check_to_edit,
    check_to_find,
    check_to_move,
    edit_interview,
    find_slots,
    list_interviews,
    record_no_show,
    reschedule_interview,
    restore_availability,
    schedule_interview,
    set_availability,
    take_back_no_show,
)
from services.kernel.dto import MAX_ROWS

INTERVIEWS_PAGE = "/interviews"
_KINDS = {"upcoming": "upcoming interview", "past": "past interview", "cancelled": "cancelled interview"}
_KINDS |= {"no_show": "no-show"}


def _what(interviews: Sequence[InterviewView], article: str = "the") -> str:
    first = interviews[0]
    if len({each.candidate.code for each in interviews}) > 1:
        return counted(len(interviews), "interview")
    noun = f"{article} interview" if len(interviews) == 1 else f"{len(interviews)} interviews"
    return f"{noun} with {first.candidate} for {first.job}"


def _which(interviews: Sequence[InterviewView]) -> dict[str, Any]:
    first = interviews[0]
    return {"candidate": first.candidate.code, "interview": str(first.loop if len(interviews) > 1 else first.id)}


def _brief(interview: InterviewView) -> Action:
    return action("Brief", "interview.brief", candidate=interview.candidate.code, job=interview.job.code)


def _table(interviews: Sequence[InterviewView], viewer: Viewer, numbered_from: int | None = None) -> Table | None:
    rows = (
        Row(
            cells=[
                str(each.candidate),
                when(each.starts_at, each.ends_at, viewer),
                names_of(each.panel),
                str(each.job),
                "" if viewer.is_preview else status_of(each),
            ],
            detail=" · ".join(
                filter(None, [each.title, where(each), elsewhere(each.starts_at, zones_in([each]), viewer)])
            ),
            action=_brief(each) if numbered_from and each.status == "scheduled" else None,
        )
        for each in interviews[:MAX_ROWS]
    )
    return table(["Candidate", "When", "With", "Job", "Status"], rows, numbered_from)


def _booking(done: Booking, viewer: Viewer) -> Drawn:
    interviews, first, end = done.interviews, done.interviews[0], done.interviews[-1].ends_at
    is_loop = len(interviews) > 1
    yield facts(
        {
            "When": when(first.starts_at, end, viewer),
            "Was": (done.moved_from and done.moved_from != first.starts_at and when(done.moved_from, None, viewer))
            or None,
            "Which is": elsewhere(first.starts_at, zones_in(interviews), viewer),
            "Length": counted(sum(each.minutes for each in interviews), "minute"),
            "Title": None if is_loop or first.title == "Interview" else first.title,
            "With": None if is_loop else names_of(first.panel),
            "Where": where(first),
            "Joins": names_of(done.added),
            "Leaves": names_of(done.removed),
        }
    )
    if is_loop:
        rows = (
            Row(
                cells=[each.title, when(each.starts_at, each.ends_at, viewer), names_of(each.panel)],
                detail=elsewhere(each.starts_at, zones_in([each]), viewer) or None,
            )
            for each in interviews
        )
        yield table(["Interview", "When", "With"], rows)
    yield from map(warning, done.warnings)
    yield from invitation_blocks(done.invitations, viewer)


def _after_booking(done: Booking) -> Iterator[Action]:
    yield _brief(done.interviews[0])
    yield action("Reschedule", "interview.reschedule", **_which(done.interviews))
    yield action("Cancel it", "interview.cancel", **_which(done.interviews))


def _cancelled(done: Booking, viewer: Viewer) -> Drawn:
    yield _table(done.interviews, viewer)
    yield from invitation_blocks(done.invitations, viewer)


def _after_cancelling(done: Booking) -> Iterator[Action]:
    if len(done.interviews) == 1:
        [old] = done.interviews
        panel = [person.email for person in old.panel if person.has_access]
        again = {"panel": panel, "minutes": old.minutes, "title": old.title, "mode": old.mode, "location": old.location}
        yield action(
            "Find another time", "interview.find_slots", candidate=old.candidate.code, job=old.job.code, **again
        )


def _slots(found: OpenSlots, viewer: Viewer) -> Drawn:
    people = [diary.person for diary in found.diaries]
    who = names_of(people) + (f" to meet {found.candidate} for {found.job}" if found.candidate else "")
    days = days_of(found.first_day, found.last_day, viewer)
    what = f"a loop of {found.minutes} minutes" if len(found.asked.loop) > 1 else counted(found.minutes, "minute")
    if not found.slots:
        yield lead(f"I found no time for {who} ({what}) {days}.")
    else:
        yield lead(f"Free times for {who} ({what}) {days}:")
    yield from map(warning, found.warnings)
    zones = [(person.name, person.time_zone) for person in people]
    if found.candidate and found.candidate_time_zone:
        zones.insert(0, (found.candidate.name, found.candidate_time_zone))
    if found.slots:
        yield Choice(options=list(_offers(found, zones, viewer)), answers_question=True)
        more = f"It could start at {found.open_count:,} times in all. " * (found.open_count > len(found.slots))
        yield note(f"{more}Pick one to book it, or name a day or a time.")
    else:
        yield facts({diary.person.name: week_of(diary.hours) for diary in found.diaries})
        yield note("Try other days, a shorter interview or fewer people. You can also book outside working hours.")


def _offers(found: OpenSlots, zones: list[tuple[str, str]], viewer: Viewer) -> Iterator[Action]:
    arguments = found.asked.model_dump(mode="json", exclude_defaults=True)
    arguments |= {"candidate": found.candidate and found.candidate.code, "job": found.job and found.job.code}
    if found.time_zone != viewer.actor.time_zone:
        arguments["time_zone"] = found.time_zone
    for slot in found.slots:
        others = elsewhere(slot.starts_at, zones, viewer, found.time_zone)
        label = when(slot.starts_at, None, viewer, found.time_zone) + f" ({others})" * bool(others)
        start = slot.starts_at.astimezone(ZoneInfo(found.time_zone)).isoformat(timespec="minutes")
        yield action(label, "interview.schedule", **arguments, start=start)


def _list(found: Interviews, viewer: Viewer) -> Drawn:
    noun = _KINDS.get(found.show or "", "interview")
    many = counted(found.total, noun) if found.total else f"no {noun}s"
    subject = "You have" if found.is_own else f"{found.user.name} has" if found.user else ""
    about = [f"with {found.candidate}"] if found.candidate else []
    about += [f"for {found.job}"] if found.job else []
    sentence = " ".join(filter(None, [subject, many, *about, days_of(found.first_day, found.last_day, viewer)]))
    yield lead(f"{sentence[0].upper()}{sentence[1:]}.{shown_of(len(found.interviews), found.total, found.offset)}")
    yield _table(found.interviews, viewer, found.offset + 1)
    for each in (each for each in found.interviews if each.problem and each.status == "scheduled"):
        yield warning(f"{each.candidate}: {each.problem}")
    if found.link_open_until:
        yield note(
            f"They have a booking link that they have not used. It is open until {viewer.time(found.link_open_until)}."
        )
    if found.unbooked:
        waiting = listed(f"{each.candidate} for {each.job}" for each in found.unbooked)
        yield note(f"You are on the panel of {waiting}, with no time booked yet.")
    yield Link(label="Open Interviews", path=INTERVIEWS_PAGE) if found.total else None


def _after_listing(found: Interviews) -> Iterator[Action]:
    if found.candidate and any(each.status == "scheduled" for each in found.interviews):
        yield action("Reschedule", "interview.reschedule", candidate=found.candidate.code)
    elif found.candidate:
        yield action("Find a time", "interview.find_slots", candidate=found.candidate.code)


def _missed(done: NoShow) -> str:
    first = done.interviews[0]
    if first.missed_by == "panel":
        return f"the panel did not come to {_what(done.interviews)}"
    return f"{first.candidate} did not come to the interview for {first.job}"


def _no_show(done: NoShow, viewer: Viewer) -> Drawn:
    yield _table(done.interviews, viewer)
    if done.still_to_come:
        yield warning(f"The rest of the loop is still booked: {counted(done.still_to_come, 'interview')}.")
    yield note("The application stays where it is, and nobody is written to.")


def _after_no_show(done: NoShow) -> Iterator[Action]:
    first = done.interviews[0]
    if done.still_to_come:
        yield action("Cancel the rest", "interview.cancel", candidate=first.candidate.code, interview=str(first.loop))
    else:
        yield action("Book it again", "interview.reschedule", **_which(done.interviews))
    yield action("Write to them", "message.send", candidate=first.candidate.code, job=first.job.code)


def _availability(done: Availability, viewer: Viewer) -> Drawn:
    diary, zone = done.diary, done.diary.hours[0].time_zone
    time_off = "; ".join(absence_of(each, zone, viewer) for each in diary.time_off)
    yield facts({"Hours": week_of(diary.hours), "Away": time_off})
    if done.interviews:
        yield warning(f"Still booked, although it no longer fits: {counted(len(done.interviews), 'interview')}.")
        yield _table(done.interviews, viewer)


def _availability_change(done: Availability) -> str:
    return f"the {'time off' if done.away or done.is_free_again else 'working hours'} of {done.diary.person.name}"


Read(
    "interview.find_slots",
    find_slots,
    prepare=check_to_find,
    title="Find interview times",
    example="when are Lee and Sam both free next week for an hour?",
    show=_slots,
    main_fields="candidate job first_day last_day minutes panel",
)
Confirm(
    "interview.schedule",
    schedule_interview,
    prepare=check_to_book,
    reversed_by="interview.cancel",
    title="Book an interview",
    example="book Dana with Lee on Tuesday at 2pm",
    ask=lambda done: f"Book {_what(done.interviews, 'an')}?",
    done=lambda done: f"Booked {_what(done.interviews, 'an')}.",
    show=_booking,
    next_steps=_after_booking,
    main_fields="candidate job start minutes mode location panel",
)
Confirm(
    "interview.reschedule",
    reschedule_interview,
    prepare=check_to_move,
    title="Move an interview",
    example="push Dana's interview back an hour",
    ask=lambda done: f"Reschedule {_what(done.interviews)}?",
    done=lambda done: f"Rescheduled {_what(done.interviews)}.",
    show=_booking,
    next_steps=_after_booking,
    main_fields="candidate start minutes",
)
Confirm(
    "interview.edit",
    edit_interview,
    prepare=check_to_edit,
    title="Change an interview's panel or place",
    example="swap Lee for Sam in Dana's interview",
    ask=lambda done: f"Change {_what(done.interviews)}?",
    done=lambda done: f"Changed {_what(done.interviews)}.",
    show=_booking,
    next_steps=_after_booking,
)
Confirm(
    "interview.cancel",
    cancel_interviews,
    title="Cancel an interview",
    example="cancel Dana's interview",
    ask=lambda done: f"Cancel {_what(done.interviews)}?",
    done=lambda done: f"Cancelled {_what(done.interviews)}.",
    show=_cancelled,
    next_steps=_after_cancelling,
)
Write(
    "interview.no_show",
    record_no_show,
    undo=take_back_no_show,
    title="Record a no-show",
    example="Dana didn't turn up",
    ask=lambda done: f"Record that {_missed(done)}?",
    done=lambda done: f"Recorded that {_missed(done)}.",
    show=_no_show,
    next_steps=_after_no_show,
    preview_when=lambda done: len(done.interviews) > 1,
)
Read(
    "interview.list",
    list_interviews,
    title="List interviews",
    example="what interviews do I have this week?",
    show=_list,
    next_steps=_after_listing,
)
Write(
    "availability.set",
    set_availability,
    undo=restore_availability,
    title="Set working hours or time off",
    example="I'm away next Thursday and Friday",
    ask=lambda done: f"Change {_availability_change(done)} to this?",
    done=lambda done: f"Changed {_availability_change(done)}.",
    show=_availability,
)
