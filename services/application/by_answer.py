"""Picking applicants by what they answered. Someone who gave no answer never matches."""

import operator
import re
from decimal import Decimal

from sqlalchemy import ColumnElement, Numeric, case, column, func, select, table

from services.application.models import Application
from services.config.dto import alternatives
from services.kernel.access import Subject
from services.kernel.context import Context
from services.kernel.dto import JobName
from services.kernel.errors import Invalid
from services.kernel.permissions import Permission
from services.requisition.dto import Question
from services.requisition.service import current_version_id, question_meant, questions_of

_ANSWER = table("v_answer", *map(column, ("job_application_id", "question", "value", "is_about_pay")), schema="app").c
_BOUND = re.compile(r"([<>]=?|=)? ?[£$€]?(\d{1,3}(?:,\d{3}){1,3}|\d{1,12}(?:\.\d+)?) ?(k\b)? ?([a-z]*?)s?", re.I)
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}


def answered(ctx: Context, job: JobName | None, words: str | None, wanted: str | None) -> ColumnElement[bool]:
    if not job:
        raise Invalid("job", "Each job has its own questions. Which job?")
    question = question_meant(questions_of(ctx, current_version_id(ctx, job.pk) or 0), words, job)
    if question.is_about_pay:
        ctx.actor.require(Permission.SEE_PAY)
    sees_pay = ctx.visible(Subject.APPLICATION, _ANSWER.job_application_id, Permission.SEE_PAY)
    to_it = func.lower(_ANSWER.question) == func.lower(question.wording)
    fitting = to_it & _fits(question, wanted or "") & (_ANSWER.is_about_pay.is_(False) | sees_pay)
    return Application.id.in_(select(_ANSWER.job_application_id).where(fitting))


def _fits(question: Question, wanted: str) -> ColumnElement[bool]:
    if question.kind == "number":
        bound = _BOUND.fullmatch(wanted)
        if not bound or bound[4].lower() not in question.wording.lower():
            raise Invalid("answer", f"Give a bound such as <= 4, in the unit of “{question.wording}”")
        number = case((_ANSWER.value.regexp_match(r"^\d+(\.\d+)?$"), _ANSWER.value.cast(Numeric)))
        limit = Decimal(bound[2].replace(",", "")) * (1000 if bound[3] else 1)
        fits: ColumnElement[bool] = _COMPARE[bound[1] or "="](number, limit)
        return fits
    if question.kind == "text" and wanted:
        return _ANSWER.value.icontains(wanted, autoescape=True)
    options = {each.casefold(): each for each in question.options or ["yes", "no"]}
    chosen = [wanted.casefold()] if wanted.casefold() in options else [each.casefold() for each in alternatives(wanted)]
    if not chosen or not options.keys() >= set(chosen):
        raise Invalid("answer", f"Which answer to “{question.wording}”", {each: each for each in options.values()})
    return _ANSWER.value.in_([options[each] for each in chosen])
