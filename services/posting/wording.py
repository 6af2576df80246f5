"""What an advert says of a version of a job."""

from typing import NamedTuple

from services.kernel.context import Context
from services.requisition.dto import RequirementKind, Salary
from services.requisition.service import terms_of


class Wording(NamedTuple):
    heading: tuple[str | None, ...]
    must_have: list[str]
    nice_to_have: list[str]
    questions: list[dict[str, object]]
    salary: Salary | None


def wording_of(ctx: Context, version_id: int, *, shows_pay: bool) -> Wording:
    """A wanted answer is left out, since it would tell applicants what to say."""
    terms = terms_of(ctx, version_id)
    shown = [each for each in terms.requirements if each.kind is not RequirementKind.ANSWER]
    return Wording(
        (terms.title, terms.location, terms.employment_type, terms.description),
        [each.label for each in shown if each.must_have],
        [each.label for each in shown if not each.must_have],
        [each.model_dump() for each in terms.questions],
        terms.salary if shows_pay else None,
    )


def reads_differently(ctx: Context, pinned_id: int, version_id: int, *, shows_pay: bool) -> bool:
    if pinned_id == version_id:
        return False
    return wording_of(ctx, pinned_id, shows_pay=shows_pay) != wording_of(ctx, version_id, shows_pay=shows_pay)
