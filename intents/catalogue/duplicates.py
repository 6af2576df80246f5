from collections.abc import Iterable, Iterator
from itertools import groupby

from intents.blocks import Action, Link, Row, action
from intents.registry import Confirm, Drawn, Read, Write
from intents.wording import Viewer, counted, facts, heading, lead, note, shown_of, some_of, table, warning
from services.duplicate_review.dto import Attempt, Collision, Duplicates, Merge, Pair, Returning, Signal, Unmerge
from services.duplicate_review.service import (
    dismiss_duplicate,
    flag_duplicate,
    list_duplicates,
    merge_candidates,
    restore_review,
    unmerge_candidates,
)
from services.kernel.dto import CandidateName

DUPLICATES = "/duplicates"
_SIGNALS = {
    "document": "the same CV file",
    "linkedin": "the same LinkedIn profile",
    "email": "the same e-mail address",
    "phone": "the same phone number",
    "given_name": "the same first name",
    "employment": "a job in common",
    "education": "the same school",
    "location": "the same town",
    "other_name": "different names",
    "other_linkedin": "different LinkedIn profiles",
    "other_employment": "different employers at the same time",
}
_STATES = {
    "not_flagged": "are not flagged as one person",
    "open": "may be one person",
    "confirmed_duplicate": "are flagged as one person",
    "confirmed_distinct": "are marked as different people",
}
_MOST_READERS = 10


def comparison_page(one: CandidateName, other: CandidateName) -> str:
    return f"{DUPLICATES}/{one.id}/{other.id}"


def evidence(signals: Iterable[Signal]) -> str:
    """What speaks for one person, then what speaks against."""
    found = {signal.name: signal for signal in signals}
    words = dict(_SIGNALS)
    if "more_employment" in found:
        words["employment"] = "several jobs in common"
    if name := found.get("name"):
        words["name"] = "the same name" if name.value == 1 else f"names {name.value:.0%} alike"
    if namesakes := found.get("namesakes"):
        words["namesakes"] = f"{counted(int(namesakes.value), 'other person', 'other people')} of that name"
    pro, contra = (
        ", ".join(words[name] for name, each in found.items() if name in words and (each.weight > 0) == is_for)
        for is_for in (True, False)
    )
    sentence = (pro or "nothing in common") + (f"; but {contra}" if pro and contra else "")
    return f"{sentence[0].upper()}{sentence[1:]}."


def verdict(pair: Pair) -> str:
    if pair.state == "not_flagged":
        return "Not flagged"
    if pair.state == "open":
        return "Very likely" if pair.match_score >= 0.95 else "Likely" if pair.match_score >= 0.75 else "Possible"
    return f"{'Dismissed' if pair.state == 'confirmed_distinct' else 'Flagged'} by {pair.reviewed_by}"


def by_age(pair: Pair) -> list[CandidateName]:
    """The older record first, since that is the one to keep unless someone says otherwise."""
    return sorted((pair.candidate, pair.duplicate), key=lambda person: person.pk)


def _both(pair: Pair) -> dict[str, str]:
    older, newer = by_age(pair)
    return {"candidate": older.code, "duplicate": newer.code}


def _duplicates(found: Duplicates, viewer: Viewer) -> Drawn:
    if found.show == "compared":
        [pair] = found.pairs
        yield lead(f"{pair.candidate} and {pair.duplicate} {_STATES[pair.state]}.")
        yield facts({"Match": verdict(pair), "Records show": evidence(pair.signals), "Reason": pair.note})
        yield _side_by_side(pair)
        return
    whose = f" for {found.candidate}" if found.candidate else ""
    noun = "likely duplicate" if found.show == "waiting" else "dismissed pair"
    count = counted(found.total, noun) if found.total else f"No {noun}s"
    yield lead(f"{count}{whose}.{shown_of(len(found.pairs), found.total, found.offset)}")
    rows = (
        Row(
            cells=[str(pair.candidate), str(pair.duplicate), verdict(pair)],
            detail=evidence(pair.signals) + (f" “{pair.note}”" if pair.note else ""),
            action=action("Merge", "duplicate.merge", **_both(pair)) if found.show == "waiting" else None,
        )
        for pair in found.pairs
    )
    yield table(["Candidate", "Other record", "Match"], rows, numbered_from=found.offset + 1)
    if found.total == len(found.pairs) == 1:
        yield _side_by_side(found.pairs[0])
    elif found.pairs:
        yield Link(label="Review them side by side", path=DUPLICATES)


def _after_list(found: Duplicates) -> Iterator[Action]:
    if len(found.pairs) != 1:
        return
    [pair] = found.pairs
    if pair.state in ("open", "not_flagged"):
        yield action("Flag as one person", "duplicate.flag", **_both(pair))
    if pair.state in ("open", "confirmed_duplicate"):
        if found.show == "compared":
            yield action("Merge", "duplicate.merge", **_both(pair))
        yield action("Different people", "duplicate.dismiss", **_both(pair))


def _side_by_side(pair: Pair) -> Link:
    return Link(label="Compare side by side", path=comparison_page(*by_age(pair)))


def _flagged(pair: Pair, viewer: Viewer) -> Drawn:
    yield facts({"Records show": evidence(pair.signals), "Reason": pair.note})
    yield note("Both records stay as they are until an HR administrator merges them.")
    yield _side_by_side(pair)


def _standing(attempt: Attempt) -> str:
    return f"in {attempt.stage}" if attempt.status == "active" else attempt.status


def _collision(collision: Collision) -> str:
    kept = " and ".join(f"that of {each.candidate.code} ({_standing(each)})" for each in collision.kept)
    if loser := collision.superseded:
        questions = ", ".join(f"“{question}”" for question in collision.answers_passed_over)
        answers = f" Its answers to these differ from the kept one's, and no longer count: {questions}" * bool(
            questions
        )
        return (
            f"Both applied to {collision.job}. The application of {loser.candidate.code} ({_standing(loser)}) "
            f"ends as merged, and keeps its history. Kept: {kept}.{answers}"
        )
    return f"Both applied to {collision.job}. Every attempt is kept: {kept}."


def _merge(merge: Merge, viewer: Viewer) -> Drawn:
    if merge.was_marked_distinct and viewer.is_preview:
        yield warning("These two were marked as different people.")
    moved = ", ".join(counted(count, noun) for noun, count in merge.moved.items())
    yield facts(
        {
            "Records show": evidence(merge.signals),
            "Reason": merge.reason,
            f"From {merge.duplicate.code}": moved or "Nothing that the kept record lacks",
        }
    )
    rows = (
        Row(
            cells=[_detail(each.detail), each.value or "none", each.source],
            detail=each.passed_over and f"Rather than {each.passed_over}",
        )
        for each in merge.choices
    )
    yield table(["Detail", "Kept", "From"], rows)
    yield from (warning(_collision(each)) for each in merge.collisions)
    yield from _new_readers(merge)
    yield note(
        f"{merge.duplicate.code} leads to {merge.candidate.code} from then on, and active applications are scored on "
        "the kept CV. Nothing is deleted, and the merge can be undone."
        if viewer.is_preview
        else f"{merge.duplicate.code} now leads to {merge.candidate.code}."
    )
    if viewer.is_preview:
        yield Link(label="Choose details side by side", path=comparison_page(merge.candidate, merge.duplicate))


def _detail(name: str) -> str:
    return "CV" if name == "cv" else name.capitalize()


def _new_readers(merge: Merge) -> Drawn:
    by_record = sorted(merge.new_readers, key=lambda reader: reader.will_see.code)
    for record, readers in groupby(by_record, key=lambda reader: str(reader.will_see)):
        names = [reader.colleague for reader in readers]
        yield warning(
            f"Newly able to see the details, contacts and CVs of {record}: {some_of(names, _MOST_READERS)}. "
            "Applications, and notes on a job, stay with that job's team."
        )


def _returned(application: Returning) -> Row:
    remarks = ["Active again, having ended only because of the merge."] if application.is_revived else []
    if application.has_lost_its_stage:
        remarks.append(f"Its stage has been removed from the job, so it resumes in {application.stage}.")
    if application.is_on_closed_job and application.status == "active":
        remarks.append("The job has closed, so it still needs a decision.")
    cells = [str(application.job), str(application.candidate), _standing(application).removeprefix("in ").capitalize()]
    return Row(cells=cells, detail=" ".join(remarks) or None)


def _unmerge(unmerge: Unmerge, viewer: Viewer) -> Drawn:
    yield facts({"Merged": viewer.time(unmerge.merged_at), "Reason": unmerge.reason})
    for title, rows in (
        (f"Added since the merge, so staying with {unmerge.candidate}", unmerge.staying),
        (f"Changed since the merge, and going back so to {unmerge.restored}", unmerge.going_back),
    ):
        yield heading(title) if rows else None
        yield table(["What", "Which"], (Row(cells=[_detail(row.kind), row.description]) for row in rows))
    if not unmerge.staying and not unmerge.going_back:
        yield note("Nothing has been added since the merge.")
    yield heading("Applications afterwards") if unmerge.applications else None
    yield table(["Job", "Whose", "Stage"], map(_returned, unmerge.applications))
    yield note("Corrections, moves and decisions made in the meantime stand.")


def _after_unmerge(unmerge: Unmerge) -> Iterator[Action]:
    yield action(
        "Different people", "duplicate.dismiss", candidate=unmerge.candidate.code, duplicate=unmerge.restored.code
    )
    yield action(f"Show {unmerge.restored.code}", "candidate.show", candidate=unmerge.restored.code)


Read(
    "duplicate.list",
    list_duplicates,
    title="List likely duplicates",
    example="any duplicate candidates?",
    show=_duplicates,
    next_steps=_after_list,
)
Write(
    "duplicate.flag",
    flag_duplicate,
    undo=restore_review,
    title="Flag a duplicate",
    example="flag Dana Reyes as a duplicate of CAN-5004",
    ask=lambda pair: f"Flag {pair.candidate} and {pair.duplicate} as one person?",
    done=lambda pair: f"Flagged {pair.candidate} and {pair.duplicate} as one person.",
    show=_flagged,
    next_steps=lambda pair: [action("Merge", "duplicate.merge", **_both(pair))],
)
Write(
    "duplicate.dismiss",
    dismiss_duplicate,
    undo=restore_review,
    title="Mark as different people",
    example="Dana Reyes and Dana Rees are different people",
    ask=lambda pair: f"Mark {pair.candidate} and {pair.duplicate} as different people?",
    done=lambda pair: f"Marked {pair.candidate} and {pair.duplicate} as different people.",
    show=lambda pair, viewer: [facts({"Reason": pair.note}), note("They will not be flagged as duplicates again.")],
)
Confirm(
    "duplicate.merge",
    merge_candidates,
    title="Merge two candidates",
    example="merge CAN-5011 into CAN-5002 because they applied twice",
    ask=lambda merge: f"Merge {merge.duplicate} into {merge.candidate}?",
    done=lambda merge: f"Merged {merge.duplicate} into {merge.candidate}.",
    show=_merge,
    reversed_by="duplicate.unmerge",
    next_steps=lambda merge: [
        action("Show", "candidate.show", candidate=merge.candidate.code),
        action("Unmerge", "duplicate.unmerge", candidate=merge.duplicate.code),
    ],
)
Confirm(
    "duplicate.unmerge",
    unmerge_candidates,
    title="Undo a merge",
    example="undo the merge because they are different people",
    ask=lambda unmerge: f"Separate {unmerge.restored} from {unmerge.candidate} again?",
    done=lambda unmerge: f"Separated {unmerge.restored} from {unmerge.candidate}.",
    show=_unmerge,
    next_steps=_after_unmerge,
)
