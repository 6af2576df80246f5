"""Adding to, restating and removing from a job's requirements and questions."""

from collections.abc import Sequence
from decimal import Decimal

from services.config.dto import Vocabulary, alternatives
from services.kernel.errors import Invalid
from services.requisition.answers import wanted_label
from services.requisition.degrees import LEVELS
from services.requisition.dto import Terms
from services.requisition.languages import CEFR
from services.requisition.question import MAX_QUESTIONS, AskedQuestion, wording_key
from services.requisition.requirement import MAX_REQUIREMENTS, Requirement, RequirementKind

_ANSWERS = {"yes_no": "yes or no", "number": "a number", "text": "free text, which is never scored"}


def amended(
    current: Sequence[Requirement], added: Sequence[Requirement], removed: Sequence[Requirement], known: Vocabulary
) -> list[Requirement]:
    """What is added restates what the job already asks of that subject, but never another part of the same request."""
    dropped = [among(current, requirement, known) for requirement in removed]
    kept = [requirement for requirement in current if requirement not in dropped]
    unsaid = list(kept)
    asked = {_demand(each, known) for each in kept}
    new = _without_repeats([_in_vocabulary(each, known) for each in added], known)
    for requirement in sorted(new, key=lambda each: _demand(each, known) not in asked):
        rivals = [each for each in _on_subject(unsaid, requirement, known) if not _are_tiers(each, requirement)]
        if rivals:
            unsaid.remove(old := _meant(rivals, requirement, known, "add_requirements"))
            kept[kept.index(old)] = _restated(old, requirement)
        else:
            kept.append(requirement)
    if len(kept) > MAX_REQUIREMENTS:
        raise Invalid("requirements", f"A job has at most {MAX_REQUIREMENTS} requirements.")
    return kept


def among(current: Sequence[Requirement], wanted: Requirement, known: Vocabulary) -> Requirement:
    """A bare name, such as CPA or London, also finds a requirement of another kind that has it."""
    if same := _on_subject(current, wanted, known):
        return _meant(same, wanted, known, "remove_requirements")
    name = (wanted.term or "").removesuffix(" question")
    named = [
        each
        for each in current
        if wanted.kind is RequirementKind.SKILL is not each.kind and _is_named(name, each.term or "")
    ]
    if len(named) != 1:
        raise Invalid("remove_requirements", f"The job does not ask for {wanted}.")
    return named[0]


def with_questions_changed(terms: Terms, added: Sequence[AskedQuestion], removed: Sequence[str]) -> Terms:
    """A question that is removed takes its wanted answer with it."""
    questions = {wording_key(question.wording): question for question in terms.questions or []}
    dropped = {_question_named(words, list(questions)) for words in removed}
    questions = {key: question for key, question in questions.items() if key not in dropped}
    questions |= {wording_key(question.wording): question for question in added}
    requirements = [
        each
        for each in terms.requirements or []
        if each.kind is not RequirementKind.ANSWER or wording_key(each.term or "") not in dropped
    ]
    return terms.model_copy(update={"questions": list(questions.values()), "requirements": requirements})


def with_answers_asked(terms: Terms) -> Terms:
    """Each wanted answer is to one of the job's questions, which is added if need be, and is one that it allows."""
    questions = {wording_key(question.wording): question for question in terms.questions or []}
    requirements = []
    for each in terms.requirements or []:
        if each.kind is RequirementKind.ANSWER and each.term and each.threshold:
            key = wording_key(each.term)
            question = questions[key] = questions.get(key) or _implied_question(each.term, each.threshold)
            if not (wanted := question.fitting(each.threshold)):
                allowed = _ANSWERS.get(question.kind or "") or f"one of {', '.join(question.options)}"
                raise Invalid(
                    "requirements",
                    f"“{question.wording}” is answered with {allowed}, so it cannot want "
                    f"{wanted_label(each.threshold)}.",
                )
            each = each.model_copy(update={"term": question.wording, "threshold": wanted})
        requirements.append(each)
    if len(questions) > MAX_QUESTIONS:
        raise Invalid("questions", f"A job has at most {MAX_QUESTIONS} questions.")
    return terms.model_copy(update={"questions": list(questions.values()), "requirements": requirements})


def _implied_question(wording: str, wanted: str) -> AskedQuestion:
    try:
        return AskedQuestion.answered_by(wording, wanted)
    except ValueError:
        raise Invalid("questions", f"Add “{wording}” as a question first, with its options.") from None


def _question_named(words: str, keys: list[str]) -> str:
    named = [key for key in keys if key == wording_key(words)] or [key for key in keys if _is_named(words, key)]
    if len(named) != 1:
        cause = f"{len(named)} of the job's questions say" if named else "None of the job's questions says"
        raise Invalid("remove_questions", f"{cause} “{words}”. Give the question's wording.")
    return named[0]


def _is_named(words: str, term: str) -> bool:
    return f" {wording_key(words)} " in f" {wording_key(term)} "


def _without_repeats(requirements: list[Requirement], known: Vocabulary) -> list[Requirement]:
    distinct: list[Requirement] = []
    for new in requirements:
        for old in _on_subject(distinct, new, known):
            if new.kind is RequirementKind.ANSWER or _covers(old, new, known) or _covers(new, old, known):
                stays = {"must_have": True} if old.must_have else {}
                distinct[distinct.index(old)] = _restated(old, new).model_copy(update=stays)
                break
        else:
            distinct.append(new)
    return distinct


def _covers(one: Requirement, other: Requirement, known: Vocabulary) -> bool:
    """As "Python, 3 years, must have" says all that "Python" does."""
    bare = one.model_copy(update={"years": None, "threshold": None})
    return one.must_have >= other.must_have and _demand(other, known) in (_demand(one, known), _demand(bare, known))


def _are_tiers(old: Requirement, new: Requirement) -> bool:
    """As in "a bachelor's degree is required, and a master's preferred"."""
    if "must_have" not in new.model_fields_set or old.must_have == new.must_have:
        return False
    required, preferred = (old, new) if old.must_have else (new, old)
    if new.kind is RequirementKind.LOCATION:
        return (old.term or "").casefold() != (new.term or "").casefold()
    return _height(preferred) > _height(required) and (not new.must_have or _height(new) > 0)


def _height(requirement: Requirement) -> Decimal | int:
    if requirement.kind is RequirementKind.EDUCATION:
        return 1 + LEVELS.index((requirement.term or "").partition(" in ")[0])
    return 1 + CEFR.index(requirement.threshold) if requirement.threshold in CEFR else requirement.years or 0


def _on_subject(requirements: Sequence[Requirement], wanted: Requirement, known: Vocabulary) -> list[Requirement]:
    subject = _subject(wanted, known)
    return [each for each in requirements if each.kind is wanted.kind and _subject(each, known) == subject]


def _meant(rivals: list[Requirement], said: Requirement, known: Vocabulary, field: str) -> Requirement:
    exact = [each for each in rivals if _demand(each, known) == _demand(said, known)]
    alike = [each for each in rivals if "must_have" in said.model_fields_set and each.must_have == said.must_have]
    first, *others = exact[:1] or alike or rivals
    if others:
        raise Invalid(
            field,
            f"The job asks for both “{first}” and “{others[0]}”. Name one in full, or say “must have” or "
            "“nice to have”.",
        )
    return first


def _restated(old: Requirement, new: Requirement) -> Requirement:
    """What is not said again stays, except a weight that only followed from being a must-have or not."""
    kept = old.model_copy(update={"weight": None}) if old.has_default_weight else old
    return kept.model_copy(update=new.model_dump(exclude_unset=True, exclude_none=True))


def _in_vocabulary(requirement: Requirement, known: Vocabulary) -> Requirement:
    if requirement.kind is not RequirementKind.SKILL:
        return requirement
    labels = (known.resolve(name).label for name in alternatives(requirement.term or ""))
    return requirement.model_copy(update={"term": " or ".join(dict.fromkeys(labels))})


def _demand(requirement: Requirement, known: Vocabulary) -> tuple[object, ...]:
    names = frozenset(alternatives((_in_vocabulary(requirement, known).term or "").casefold()))
    return requirement.kind, names, requirement.threshold, requirement.years


def _subject(requirement: Requirement, known: Vocabulary) -> tuple[str, frozenset[str]]:
    """What it is about, however much of that it asks for. Every location is about where they live."""
    term = (_in_vocabulary(requirement, known).term or "").casefold()
    match requirement.kind:
        case RequirementKind.EDUCATION:
            term = term.partition(" in ")[2]
        case RequirementKind.LOCATION:
            term = ""
        case RequirementKind.ANSWER:
            return requirement.kind, frozenset([wording_key(term)])
    return requirement.kind, frozenset(alternatives(term))
