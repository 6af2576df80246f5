"""Adding to, restating and removing from a list of requirements."""

from services.config.dto import alternatives, bundled_vocabulary
from services.kernel.errors import Invalid
from services.requisition.requirement import MAX_REQUIREMENTS, Requirement, RequirementKind


def amended(current: list[Requirement], added: list[Requirement], removed: list[Requirement]) -> list[Requirement]:
    dropped = [among(current, requirement) for requirement in removed]
    kept = {_identity(requirement): requirement for requirement in current if requirement not in dropped}
    for requirement in map(_in_vocabulary, added):
        old = kept.get(_identity(requirement))
        kept[_identity(requirement)] = _restated(old, requirement) if old else requirement
    if len(kept) > MAX_REQUIREMENTS:
        raise Invalid("requirements", f"A job has at most {MAX_REQUIREMENTS} requirements.")
    return list(kept.values())


def among(current: list[Requirement], wanted: Requirement) -> Requirement:
    for requirement in current:
        if _identity(requirement) == _identity(wanted):
            return requirement
    raise Invalid("remove_requirements", f"The job does not ask for {wanted}.")


def _restated(old: Requirement, new: Requirement) -> Requirement:
    """What is not said again stays, except a weight that only followed from being a must-have or not."""
    kept = old.model_copy(update={"weight": None}) if old.has_default_weight else old
    return kept.model_copy(update=new.model_dump(exclude_unset=True, exclude_none=True))


def _in_vocabulary(requirement: Requirement) -> Requirement:
    if requirement.kind is not RequirementKind.SKILL:
        return requirement
    labels = (bundled_vocabulary().resolve(name).label for name in alternatives(requirement.term or ""))
    return requirement.model_copy(update={"term": " or ".join(dict.fromkeys(labels))})


def _identity(requirement: Requirement) -> tuple[str, frozenset[str]]:
    """A job has one length of experience and one level of education in a subject, but many skills and titles."""
    term = (_in_vocabulary(requirement).term or "").casefold()
    if requirement.kind is RequirementKind.EDUCATION:
        term = term.partition(" in ")[2]
    return requirement.kind, frozenset(alternatives(term))
