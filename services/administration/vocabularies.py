"""Adding to, renaming in and retiring from the company's lists."""

from services.administration.dto import EditVocabulary, ListEntry, RestoreEntry, VocabularyChange
from services.config.dto import bundled_vocabulary, key_of, protected_trait_in
from services.config.service import (
    LISTS,
    OTHER,
    SYNONYMS,
    Entry,
    ImportSkills,
    ListName,
    Reference,
    RejectionReason,
    Taxonomy,
    add_entry,
    current_vocabulary,
    entries_of,
    entry_called,
    import_skills,
)
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import Undone
from services.kernel.errors import Conflict, Invalid
from services.kernel.permissions import Permission


@command(Permission.MANAGE_SETTINGS)
def edit_vocabulary(ctx: Context, args: EditVocabulary) -> VocabularyChange:
    """Add, rename or retire a department, a brand, a source or a reason for rejecting, or add a skill."""
    _check(args)
    if args.vocabulary == "skill":
        return _add_skill(ctx, args)
    ctx.serialise("vocabularies")
    row, before = _entry(ctx, args.vocabulary, args)
    if args.retire and isinstance(row, RejectionReason) and row.key == OTHER:
        raise Conflict(f"“{row.label}” holds the reasons that people give in their own words, so it has to stay.")
    after = ListEntry(
        label=args.rename_to or row.label,
        is_retired=args.retire or (row.is_retired and bool(args.rename_to)),
        cooling_off_days=before.cooling_off_days if before and args.cooling_off_days is None else args.cooling_off_days,
    )
    if after == before:
        raise Conflict(f"“{row.label}” is already {'retired' if args.retire else 'in that list like that'}.")
    _write(ctx, args.vocabulary, row, after)
    undone = before or after.model_copy(update={"is_retired": True})
    ctx.undo_with(RestoreEntry(vocabulary=args.vocabulary, key=row.key, entry=undone))
    return VocabularyChange(vocabulary=args.vocabulary, before=before, after=after)


@command(Permission.MANAGE_SETTINGS)
def restore_entry(ctx: Context, args: RestoreEntry) -> Undone:
    ctx.serialise("vocabularies")
    id = next(each.id for each in entries_of(ctx, args.vocabulary) if each.key == args.key)
    _write(ctx, args.vocabulary, ctx.lock(LISTS[args.vocabulary], id), args.entry)
    return Undone(summary=f"“{args.entry.label}” is {'no longer offered' if args.entry.is_retired else 'as it was'}.")


def _check(args: EditVocabulary) -> None:
    if not key_of(args.rename_to or args.name):
        raise Invalid("rename_to" if args.rename_to else "name", "A name needs a letter or a digit.")
    if args.cooling_off_days is not None and args.vocabulary != "rejection_reason":
        raise Invalid("cooling_off_days", "Only a rejection reason has a cooling-off.")
    if args.also_called and args.vocabulary != "skill":
        raise Invalid("also_called", "Only a skill has other names.")
    if args.vocabulary in ("rejection_reason", "skill") and not args.retire:
        for name in (args.rename_to or args.name, *args.also_called):
            if trait := protected_trait_in(name):
                raise Conflict(f"“{trait}” is a protected trait, on which nobody may be judged.")


def _entry(ctx: Context, name: ListName, args: EditVocabulary) -> tuple[Reference, ListEntry | None]:
    """With how it stood, unless it is new."""
    found = entry_called(ctx, name, args.name)
    changes_one = args.rename_to or args.retire
    if found and (changes_one or key_of(found.label) == key_of(args.name)):
        row = ctx.lock(LISTS[name], found.id)
        return row, ListEntry.model_validate(row)
    if changes_one:
        options = {each.label: each.label for each in entries_of(ctx, name) if not each.is_retired}
        raise Invalid("name", f"There is no {name.replace('_', ' ')} called {args.name}.", options)
    return add_entry(ctx, name, args.name), None


def _write(ctx: Context, name: ListName, row: Reference, entry: ListEntry) -> None:
    if any(each.id != row.id and key_of(each.label) == key_of(entry.label) for each in entries_of(ctx, name)):
        raise Conflict(f"There is already a {name.replace('_', ' ')} called {entry.label}.")
    row.label, row.is_retired = entry.label, entry.is_retired
    if isinstance(row, RejectionReason):
        row.cooling_off_days = entry.cooling_off_days


def _add_skill(ctx: Context, args: EditVocabulary) -> VocabularyChange:
    if args.rename_to or args.retire:
        raise Conflict("Scores cite the skills that they were matched with, so a skill can only be added.")
    known = current_vocabulary(ctx)[1].get(args.name)
    ours = bundled_vocabulary().get(args.name)
    label = known.label if known else args.name
    entry = Entry(SYNONYMS if ours else label.casefold(), ours.label if ours else label, tuple(args.also_called))
    if not import_skills.function(ctx, ImportSkills(files=[Taxonomy("Added by hand", [entry], 0)])).changes_anything:
        if known:
            raise Conflict(f"{known.label} is a skill already, known as {', '.join(known.names)}.")
        raise Conflict(f"“{args.name}” is too short to tell from other words. A job can still ask for it by name.")
    skill = current_vocabulary(ctx)[1].resolve(args.name)
    added, others = (
        ListEntry(label=skill.label, is_retired=False),
        [name for name in skill.names if name != skill.label],
    )
    return VocabularyChange(vocabulary="skill", before=added if known else None, after=added, also_called=others)
