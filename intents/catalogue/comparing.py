"""Questions about one person's CV, and several people side by side."""

from collections.abc import Iterator

from intents.blocks import Action, Row, Text, action
from intents.catalogue.candidates import role_of
from intents.catalogue.scores import finding_of
from intents.registry import Drawn, Read
from intents.wording import Viewer, counted, duration, facts, heading, lead, note, points, some_of, table
from services.comparison.dto import Compared, Comparison, Fit
from services.comparison.service import compare_people
from services.cv_questions.dto import CvAnswer
from services.cv_questions.service import answer_question, read_for_answer
from services.scoring.dto import CriterionView

_SKILLS_SHOWN, _DIFFERENCES_NAMED = 10, 3
_Findings = dict[str, CriterionView]
"""One requirement's, by what each person is called."""


def _answer(found: CvAnswer, viewer: Viewer) -> Drawn:
    yield lead(f"{found.candidate}: {found.answer}")
    for quote, following in zip(found.quotes, [*found.quotes[1:], None], strict=False):
        yield Text(text=" ".join(quote.text.split()), tone="quote")
        yield note(quote.job) if quote.job and quote.job != (following and following.job) else None
    if found.finding == "silent":
        yield note("That is not a no. I found no passage on it, so read the CV or ask them if it matters.")


def _comparison(found: Comparison, viewer: Viewer) -> Drawn:
    """People are rows, not columns, because five columns do not fit on a phone."""
    called = dict(zip(_short_names(found.people), found.people, strict=True))
    *others, last = called
    yield lead(f"{', '.join(others)} and {last}, side by side{f' for {found.job}' if found.job else ''}.")
    rows = (
        Row(
            cells=[str(each.candidate), each.standing or "", points(each.fit.score if each.fit else None)],
            detail=_background(each),
            action=action("Show", "candidate.show", candidate=each.candidate.code),
        )
        for each in found.people
    )
    yield table(["Candidate", "Stage", "Score"], rows, 1)
    if fits := {name: person.fit for name, person in called.items() if person.fit}:
        yield from _requirements(fits)
        yield note(_basis(found, called))
    yield heading("Skills")
    own = {f"{name} also": some_of(person.other_skills, _SKILLS_SHOWN) for name, person in called.items()}
    yield facts(
        {"Both" if len(called) == 2 else "All": some_of(found.shared_skills, _SKILLS_SHOWN) or "None in common", **own}
    )


def _short_names(people: list[Compared]) -> list[str]:
    """First names, if those tell them apart."""
    names = [person.candidate for person in people]
    forms = ([each.name.split()[0] for each in names], [each.name for each in names], list(map(str, names)))
    return next(form for form in forms if len(set(form)) == len(names))


def _background(person: Compared) -> str:
    experience = person.experience_months and f"{duration(person.experience_months)} of experience"
    studies = (", ".join(filter(None, (each.degree, each.school))) for each in person.education[:2])
    return " · ".join(filter(None, (role_of(person), experience or None, *studies, person.location)))


def _requirements(fits: dict[str, Fit]) -> Drawn:
    requirements: dict[str, _Findings] = {}
    for name, fit in fits.items():
        for each in fit.criteria:
            requirements.setdefault(each.requirement + " (must have)" * each.must_have, {})[name] = each
    yield heading("Requirements")
    yield Text(text=_difference(list(requirements.values()))) if len(fits) > 1 else None
    rows = (
        Row(cells=[label, *(points(found[name].points) for name in fits)], detail=_who_has_what(found))
        for label, found in requirements.items()
    )
    yield table(["Points for", *fits], rows)


def _difference(requirements: list[_Findings]) -> str:
    def spread(found: _Findings) -> float:
        earned = [each.points for each in found.values()]
        return max(earned) - min(earned)

    apart = sorted((found for found in requirements if spread(found) >= 0.5), key=spread, reverse=True)
    if not apart:
        return "Their CVs earn the same points on every requirement."
    widest = ((next(iter(each.values())), int(points(spread(each)))) for each in apart[:_DIFFERENCES_NAMED])
    named = (f"{criterion.requirement} ({counted(gap, 'point')})" for criterion, gap in widest)
    extent = "The widest gaps are on" if len(apart) > _DIFFERENCES_NAMED else "Their scores differ only on"
    return f"{extent} {'; '.join(named)}."


def _who_has_what(found: _Findings) -> str:
    names: dict[str, list[str]] = {}
    for name, criterion in found.items():
        names.setdefault(finding_of(criterion), []).append(name)
    return " · ".join(f"{', '.join(who)}: {finding}" for finding, who in names.items())


def _basis(found: Comparison, called: dict[str, Compared]) -> str:
    estimated = ", ".join(name for name, person in called.items() if person.fit and person.fit.is_estimate)
    unread = ", ".join(name for name, person in called.items() if not person.fit)
    sentences = (
        f"Against {f'version {found.job_version}' if found.job_version else 'the draft'} of the job.",
        estimated and f"Estimated, for want of a score against it: {estimated}.",
        unread and f"No score, as the CV is unreadable or the score was set aside: {unread}.",
        "Points measure only what a CV shows, so the choice is yours.",
    )
    return " ".join(filter(None, sentences))


def _after_comparison(found: Comparison) -> Iterator[Action]:
    for name, person in zip(_short_names(found.people), found.people, strict=True):
        if found.job and person.fit and not person.fit.is_estimate:
            yield action(f"Quotes for {name}", "score.explain", candidate=person.candidate.code, job=found.job.code)


Read(
    "candidate.ask",
    answer_question,
    prepare=read_for_answer,
    title="Ask about a CV",
    example="does Dana know Kafka?",
    show=_answer,
    next_steps=lambda found: [action("CV", "candidate.cv", candidate=found.candidate.code)],
)
Read(
    "candidate.compare",
    compare_people,
    title="Compare candidates",
    example="compare Dana and Lee",
    show=_comparison,
    next_steps=_after_comparison,
)
