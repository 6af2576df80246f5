from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from uuid import UUID

from sqlalchemy import func, select

from intents.blocks import Action, Row, action
from intents.models import UndoStep
from intents.registry import INTENTS, Drawn, Read, Write
from intents.wording import Viewer, lead, note, table
from intents.writing import UNDO
from services.application.service import move_applications, split_positions
from services.kernel.command import command, query
from services.kernel.context import Context
from services.kernel.dto import Input, Line, Result, Undone
from services.kernel.errors import Conflict
from services.kernel.permissions import Permission
from services.kernel.row_versions import RowVersions

_LISTED_IN_FULL = 40
_SUBJECTS = {"ai": "AI", "rate": "Exchange rate", "intake": "Inbox", "message": "Mail", "posting": "Advert"}
_UNDO_WITHIN = timedelta(hours=24)


class ShowHelp(Input):
    about: Line | None = None
    """A word such as jobs, inbox or reject."""


class HelpEntry(Result):
    intent: str
    title: str
    description: str
    example: str

    @property
    def subject(self) -> str:
        return self.intent.partition(".")[0]


class Help(Result):
    entries: list[HelpEntry]


class UndoAction(Input):
    step: UUID | None = None
    """Left out, your latest change."""
    only: Line | None = None
    """Of several who were moved together, the reference code of the one to put back. The others stay."""


@query(Permission.USE)
def show_help(ctx: Context, args: ShowHelp) -> Help:
    """List what your role lets you ask for."""
    entries = [
        HelpEntry(intent=name, title=intent.title, description=intent.description, example=intent.example)
        for name, intent in INTENTS.items()
        if ctx.actor.can(intent.permission)
    ]
    word = (args.about or "").lower().removesuffix("s")
    of_the_subject = [entry for entry in entries if entry.subject.removesuffix("s") == word]
    mentioning = [entry for entry in entries if word in f"{entry.intent} {entry.title}".lower()]
    return Help(entries=of_the_subject or mentioning or entries)


@command(Permission.USE)
def undo_action(ctx: Context, args: UndoAction) -> Undone:
    """Undo your latest change, if it is under a day old and nobody has changed those records since."""
    step = _step_to_undo(ctx, args)
    intent = INTENTS[step.intent]
    if step.is_undone:
        raise Conflict("That is already undone.")
    if isinstance(intent, Write) and intent.reversed_by:
        example = INTENTS[intent.reversed_by].example
        raise Conflict(f"Your last change, “{intent.title}”, is reversed with a preview of its own, as in “{example}”.")
    if not isinstance(intent, Write) or intent.undo is None or step.arguments is None:
        raise Conflict(f"Your last change, “{intent.title}”, cannot be undone.")
    step.is_undone = True
    as_left = replace(ctx, versions=RowVersions(expected=step.row_versions)).under(intent.undo.permission)
    reversal = intent.undo.input_model.model_validate(step.arguments)
    if args.only:
        if intent.command is not move_applications:
            raise Conflict(f"Your last change, “{intent.title}”, can only be undone as a whole.")
        reversal, rest = split_positions(as_left, reversal, args.only)
        step.arguments, step.is_undone = rest.model_dump(mode="json"), not rest.positions
    return intent.undo.function(as_left, reversal)


def _step_to_undo(ctx: Context, args: UndoAction) -> UndoStep:
    steps = select(UndoStep).filter_by(user_id=ctx.actor.user_id).where(UndoStep.created_at > func.now() - _UNDO_WITHIN)
    steps = steps.filter_by(public_id=args.step) if args.step else steps.filter_by(is_undone=False)
    elsewhere = UndoStep.conversation.is_distinct_from(ctx.caller.conversation)
    step = ctx.first(steps.order_by(*([elsewhere] if ctx.caller.conversation else []), UndoStep.id.desc()))
    if step is None:
        raise Conflict("There is nothing of yours from the last day to undo.")
    return ctx.lock(UndoStep, step.id)


def _help(help: Help, viewer: Viewer) -> Drawn:
    yield lead("Here is what you can ask me, in your own words.")
    if len(help.entries) <= _LISTED_IN_FULL:
        rows = (Row(cells=[entry.title, f"“{entry.example}”"], action=_starter(entry)) for entry in help.entries)
        yield table(["To do this", "Say, for example"], rows)
    else:
        yield table(["About", "Say, for example"], _by_subject(help.entries))
    yield note("Decisions are always previewed first, and only you can confirm them.")


def _by_subject(entries: list[HelpEntry]) -> Iterator[Row]:
    for subject in dict.fromkeys(entry.subject for entry in entries):
        its = [entry for entry in entries if entry.subject == subject]
        name = _SUBJECTS.get(subject, subject.capitalize()) if its[1:] else its[0].title
        yield Row(
            cells=[name, f"“{its[0].example}”"],
            detail=", ".join(entry.title for entry in its) if its[1:] else None,
            action=action("More", "help.show", about=subject) if its[1:] else _starter(its[0]),
        )


def _starter(entry: HelpEntry) -> Action | None:
    """Pressing a row must be harmless, so only reads have one."""
    return action(entry.title, entry.intent) if isinstance(INTENTS[entry.intent], Read) else None


Read("help.show", show_help, title="Get help", example="what can you do?", show=_help)
Write(
    UNDO,
    undo_action,
    title="Undo",
    example="undo that",
    ask=lambda undone: f"Undo it? Afterwards: {undone.summary}",
    done=lambda undone: f"Undone. {undone.summary}",
    preview_when=lambda undone: undone.ends_application or len({record.code for record in undone.records}) > 2,
)
