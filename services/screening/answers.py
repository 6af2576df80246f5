from collections.abc import Collection, Mapping
from contextlib import suppress

from sqlalchemy import Select, select

from services.application.dto import ApplicationView, OneApplication
from services.application.service import find_application
from services.kernel.access import Subject
from services.kernel.command import command, query
from services.kernel.context import Context
from services.kernel.dto import Undone
from services.kernel.errors import Changed, Conflict, Invalid
from services.kernel.permissions import Permission
from services.requisition.dto import Question
from services.requisition.service import current_version_id, question_meant, questions_of, speaks_of_pay
from services.screening.dto import AnswerRecorded, Answers, AnswerView, GivenAnswer, RecordAnswer, RestoreAnswer
from services.screening.models import AnswerRow, CurrentAnswer
from services.screening.values import spelled


@query(Permission.READ_PIPELINE)
def show_answers(ctx: Context, args: OneApplication) -> Answers:
    """Show what an applicant answered to the job's questions."""
    return _view(ctx, find_application(ctx, args))


@command(Permission.MANAGE_APPLICATIONS)
def record_answer(ctx: Context, args: RecordAnswer) -> Answers:
    """Record an applicant's answer to one of the job's questions. It counts in their score if the job asks for one."""
    application = find_application(ctx, args)
    question = question_meant(_questions(ctx, application), args.question, application.job)
    new = RestoreAnswer(
        candidate=application.candidate.code,
        job=application.job.code,
        question=question.wording,
        is_about_pay=question.is_about_pay,
        value=spelled(question, args.answer),
    )
    before = _current(ctx, application, question.wording)
    if before and before.value == new.value:
        raise Conflict(f"That is already the answer of {application.candidate}.")
    ctx.undo_with(new.model_copy(update={"value": before and before.value, "replacing": _add(ctx, application, new)}))
    return _view(ctx, application)


@command(Permission.MANAGE_APPLICATIONS)
def restore_answer(ctx: Context, args: RestoreAnswer) -> Undone:
    application = find_application(ctx, args)
    latest = _current(ctx, application, args.question)
    if not latest or latest.pk != args.replacing:
        raise Changed
    _add(ctx, application, args)
    return Undone(summary=f"The answers of {application.candidate} are as they were.", records=[application.candidate])


def keep_answers(
    ctx: Context, job_id: int, application_id: int, asked: list[Question], given: Mapping[str, str]
) -> None:
    """An applicant's own, by wording. A board may ask other questions or allow other answers: those stay as typed."""
    questions = {each.wording.casefold(): each for each in asked}
    for wording, value in given.items():
        row = AnswerRow(job_application_id=application_id, question=wording, value=value)
        row.is_about_pay = speaks_of_pay(wording)
        if question := questions.get(wording.casefold()):
            row.question, row.is_about_pay = question.wording, question.is_about_pay
            with suppress(Invalid):
                row.value = spelled(question, value)
        ctx.session.add(row)
    if given:
        ctx.emit(AnswerRecorded(job_id, application_id))


def current_answers(ctx: Context, application_ids: Collection[int]) -> list[GivenAnswer]:
    return _given(ctx, select(CurrentAnswer).where(CurrentAnswer.job_application_id.in_(application_ids)))


def answers_by_id(ctx: Context, ids: Collection[int]) -> dict[int, GivenAnswer]:
    """Leaves out those that have been erased."""
    return {each.pk: each for each in _given(ctx, select(AnswerRow).where(AnswerRow.id.in_(ids)))}


def readable_answers(ctx: Context, ids: Collection[int]) -> dict[int, str]:
    sees_pay = ctx.visible(Subject.APPLICATION, AnswerRow.job_application_id, Permission.SEE_PAY)
    readable = select(AnswerRow).where(AnswerRow.id.in_(ids), ~AnswerRow.is_about_pay | sees_pay)
    return {each.pk: each.value for each in _given(ctx, readable)}


def _given(ctx: Context, rows: Select[AnswerRow] | Select[CurrentAnswer]) -> list[GivenAnswer]:
    found = ctx.session.scalars(rows)
    return [GivenAnswer(row.id, row.job_application_id, row.question, row.value) for row in found if row.value]


def _current(ctx: Context, application: ApplicationView, wording: str) -> GivenAnswer | None:
    return next(
        (each for each in current_answers(ctx, [application.pk]) if each.question.lower() == wording.lower()), None
    )


def _add(ctx: Context, application: ApplicationView, answer: RestoreAnswer) -> int:
    columns = answer.model_dump(include={"question", "is_about_pay", "value"})
    ctx.session.add(row := AnswerRow(job_application_id=application.pk, **columns))
    ctx.emit(AnswerRecorded(application.job.pk, application.pk))
    return row.id


def _questions(ctx: Context, application: ApplicationView) -> list[Question]:
    return questions_of(ctx, current_version_id(ctx, application.job.pk) or 0)


def _view(ctx: Context, application: ApplicationView) -> Answers:
    """Answers to questions that the job no longer asks come last."""
    given = {each.question.lower(): each for each in current_answers(ctx, [application.pk])}
    readable = readable_answers(ctx, [each.pk for each in given.values()])
    asked = {each.wording.lower(): each.wording for each in _questions(ctx, application)}
    views = [
        AnswerView(
            question=wording,
            answer=readable.get(given[key].pk) if key in given else None,
            is_hidden=key in given and given[key].pk not in readable,
        )
        for key, wording in (asked | {key: each.question for key, each in given.items()}).items()
    ]
    return Answers(job=application.job, candidate=application.candidate, answers=views)
