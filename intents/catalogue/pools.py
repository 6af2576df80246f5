from collections.abc import Iterator, Sequence

from intents.blocks import Action, Link, Row, action
from intents.catalogue.candidates import role_of
from intents.forms import label_of
from intents.registry import Drawn, Read, Write
from intents.wording import Viewer, counted, facts, lead, note, points, shown_of, table
from services.application.service import standing
from services.comparison.dto import MOST_COMPARED
from services.kernel.dto import CandidateName
from services.scoring.dto import Estimate
from services.search.dto import Wanted
from services.talent_pool.dto import GroupView, Match, Matches, Member, PoolChange, Pools, Tagging
from services.talent_pool.service import (
    add_to_pool,
    rematch,
    remove_from_pool,
    reverse_change,
    save_segment,
    show_pools,
    tag_people,
    understand_job,
)

POOLS_PAGE = "/pools"


def criteria_of(wanted: Wanted) -> str:
    given = wanted.model_dump(mode="json", exclude_defaults=True)
    values = {name: ", ".join(value) if isinstance(value, list) else value for name, value in given.items()}
    return "; ".join(
        f"“{value}”" if name == "query" else f"{label_of(name)}: {value}" for name, value in values.items()
    )


def _whom(people: Sequence[CandidateName]) -> str:
    return " and ".join(map(str, people)) if len(people) <= 2 else f"{len(people)} people"


def _affected(change: Tagging | PoolChange, viewer: Viewer) -> Drawn:
    yield table(["Candidate"], (Row(cells=[str(each)]) for each in change.people)) if len(change.people) > 2 else None
    yield facts({"Reason": change.reason}) if isinstance(change, PoolChange) else None
    yield note(f"Nothing to change for {_whom(change.unchanged)}.") if change.unchanged else None


def _tags(tagging: Tagging, *, is_done: bool) -> str:
    tags, whom = ", ".join(f"“{tag}”" for tag in tagging.tags), _whom(tagging.people)
    if tagging.is_removal:
        return f"{'Took' if is_done else 'Take'} {tags} off {whom}"
    return f"{'Tagged' if is_done else 'Tag'} {whom} {tags}"


def _adding(change: PoolChange, *, is_done: bool) -> str:
    if not change.people:
        return f"{'Started' if is_done else 'Start'} the pool “{change.name}”"
    pool = f"a new pool, “{change.name}”" if change.is_whole else f"the pool “{change.name}”"
    return f"{'Added' if is_done else 'Add'} {_whom(change.people)} to {pool}"


def _removed(change: PoolChange) -> str:
    if not change.is_whole:
        return f"{_whom(change.people)} from the pool “{change.name}”"
    return f"the {change.kind} “{change.name}”"


def _removal(change: PoolChange, viewer: Viewer) -> Drawn:
    yield from _affected(change, viewer)
    if change.is_whole and change.size:
        yield note(f"It {'holds' if viewer.is_preview else 'held'} {_people(change.size)}, whose records stay.")


def _people(number: int) -> str:
    return counted(number, "person", "people")


def _to_it(change: PoolChange) -> list[Action]:
    return [action(f"Show the {change.kind}", "pool.show", pool=change.name)]


def _pools(found: Pools, viewer: Viewer) -> Drawn:
    if found.shown:
        yield from _members(found, found.shown, viewer)
        return
    if found.groups:
        listed = counted(found.total, "pool or saved search", "pools and saved searches")
        yield lead(f"{listed}.{shown_of(len(found.groups), found.total, found.offset)}")
    else:
        yield lead("There are no pools or saved searches yet.")
        yield note("Say “add Dana to the Silver medalists pool”, or “save this search as …” after a search.")
    rows = (
        Row(
            cells=[each.name, each.kind.capitalize(), str(each.size)],
            detail=each.criteria and criteria_of(each.criteria),
            action=action("Show", "pool.show", pool=each.name),
        )
        for each in found.groups
    )
    yield table(["Name", "Kind", "People"], rows)
    yield facts({"Tags": ", ".join(f"{each.tag} ({each.people:,})" for each in found.tags)})
    yield Link(label="Open the pools", path=POOLS_PAGE)


def _members(found: Pools, group: GroupView, viewer: Viewer) -> Drawn:
    shown = shown_of(len(found.members), found.total, found.offset)
    yield lead(f"{_people(found.total) if found.total else 'Nobody'} in the {group.kind} “{group.name}”.{shown}")
    yield note(f"Run just now. {criteria_of(group.criteria)}.") if group.criteria else None
    rows = (
        Row(
            cells=[str(each.candidate), role_of(each), each.location or ""],
            detail=_why_there(each, viewer),
            action=action("Show", "candidate.show", candidate=each.candidate.code),
        )
        for each in found.members
    )
    yield table(["Candidate", "Role", "Location"], rows, found.offset + 1)


def _why_there(member: Member, viewer: Viewer) -> str | None:
    reason = f": {member.reason}" if member.reason else ""
    return f"Added by {member.added_by}, {viewer.day(member.added_at)}{reason}" if member.added_at else None


def _after_pools(found: Pools) -> Iterator[Action]:
    if found.shown and found.members:
        yield action("Match to a job", "pool.rematch", pool=found.shown.name)
    if found.shown and found.shown.criteria:
        yield action(
            "Refine", "candidate.search", **found.shown.criteria.model_dump(mode="json", exclude_defaults=True)
        )


def _matches(found: Matches, viewer: Viewer) -> Drawn:
    among = f"in “{found.pool}”" if found.pool else "in your pools" if found.is_pooled_only else "on file"
    if not found.matches:
        yield lead(f"I found nobody {among} who fits {found.job}.")
        yield note("Those who are active on it, or were hired, are left out.")
        return
    yield lead(f"{_people(len(found.matches))} {among} who could fit {found.job}.")
    rows = (
        Row(
            cells=[str(each.candidate), role_of(each), points(each.fit.score) if each.fit else ""],
            detail=" ".join(filter(None, (_why(each.fit) if each.fit else _skills(each), *_past(each, viewer)))),
            action=action("Add to the job", "application.create", candidate=each.candidate.code, job=found.job.code)
            if found.takes_applicants
            else action("Show", "candidate.show", candidate=each.candidate.code),
        )
        for each in found.matches
    )
    yield table(["Candidate", "Role", "Estimate"], rows, 1)
    if any(each.fit for each in found.matches):
        judged = counted(found.considered, "likely CV")
        yield note(f"An estimate is what their last CV would score now, and is not stored. I went through {judged}.")
    yield None if found.takes_applicants else note("The job is not open, so nobody can be added to it now.")


def _why(fit: Estimate) -> str:
    groups: dict[str, list[str]] = {"Meets": [], "Thin on": [], "Missing must-have:": [], "No sign of": []}
    for each in fit.criteria:
        lack = "Missing must-have:" if each.must_have else "No sign of"
        if each.finding != "unanswered":
            groups[{"met": "Meets", "missing": lack}.get(each.finding, "Thin on")].append(each.requirement)
    return " ".join(f"{how} {'; '.join(names)}." for how, names in groups.items() if names)


def _skills(match: Match) -> str:
    return f"Lists {', '.join(match.skills)}." if match.skills else ""


def _past(match: Match, viewer: Viewer) -> Iterator[str]:
    if (before := match.before) and match.ended_at:
        yield f"Reached {before.stage} for {before.job.title}; {standing(before)} {viewer.day(match.ended_at)}."
    elif before:
        yield f"Now in {before.stage} for {before.job.title}, applied {viewer.day(before.applied_at)}."
    if match.cooling_off_until:
        yield f"Cooling off for this job until {viewer.day(match.cooling_off_until)}."
    if match.pools:
        yield f"In {', '.join(match.pools)}."


def _after_matches(found: Matches) -> Iterator[Action]:
    if len(first := [each.candidate.code for each in found.matches[: MOST_COMPARED - 2]]) > 1:
        yield action(f"Compare the first {len(first)}", "candidate.compare", candidates=first, job=found.job.code)
    if found.pool or found.is_pooled_only:
        yield action("Look at everyone on file", "pool.rematch", job=found.job.code)


Write(
    "candidate.tag",
    tag_people,
    undo=reverse_change,
    title="Tag candidates",
    example="tag Dana as relocating",
    ask=lambda tagging: f"{_tags(tagging, is_done=False)}?",
    done=lambda tagging: f"{_tags(tagging, is_done=True)}.",
    show=_affected,
    preview_when=lambda tagging: len(tagging.people) > 1,
)
Write(
    "pool.add",
    add_to_pool,
    undo=reverse_change,
    title="Add to a talent pool",
    example="add Dana to the Silver medalists pool",
    ask=lambda change: f"{_adding(change, is_done=False)}?",
    done=lambda change: f"{_adding(change, is_done=True)}.",
    show=_affected,
    next_steps=_to_it,
    preview_when=lambda change: len(change.people) > 1,
)
Write(
    "pool.remove",
    remove_from_pool,
    undo=reverse_change,
    title="Remove from the pools",
    example="take Dana out of the Silver medalists pool",
    ask=lambda change: f"Remove {_removed(change)}?",
    done=lambda change: f"Removed {_removed(change)}.",
    show=_removal,
    preview_when=lambda change: len(change.people) != 1,
)
Read(
    "pool.show",
    show_pools,
    title="Show pools and saved searches",
    example="who is in the Silver medalists pool?",
    show=_pools,
    next_steps=_after_pools,
)
Read(
    "pool.rematch",
    rematch,
    prepare=understand_job,
    title="Find past candidates for a job",
    example="any past candidates who would fit JOB-1001?",
    show=_matches,
    next_steps=_after_matches,
)
Write(
    "segment.save",
    save_segment,
    undo=reverse_change,
    title="Save a search",
    example="save this search as London engineers",
    ask=lambda saved: f"Save this search as “{saved.name}”?",
    done=lambda saved: f"Saved the search “{saved.name}”.",
    show=lambda saved, viewer: [
        note(f"{criteria_of(saved.criteria)}. It finds {_people(saved.size)} now.") if saved.criteria else None
    ],
    next_steps=_to_it,
)
