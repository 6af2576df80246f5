"""`talentflow vocabulary import`: adds ESCO's or O*NET's skills to the vocabulary."""

import sys
from pathlib import Path

import typer

from cli.installation import installation
from db.errors import SetupError
from services.config.service import (
    MAX_FILE_BYTES,
    ImportSkills,
    SkillsImport,
    Taxonomy,
    import_skills,
    preview_skills_import,
    read_taxonomy,
)
from services.identity.service import caller_by_email

_ACTION = "vocabulary.import"


def import_vocabulary(paths: list[Path], email: str, *, is_confirmed: bool) -> None:
    """All of the files or none."""
    with installation() as runtime:
        caller = caller_by_email(runtime, email)
        args = ImportSkills(files=[_read(path) for path in paths])
        with caller.transaction(_ACTION) as ctx:
            plan = preview_skills_import(ctx, args)
        _show(args.files, plan)
        if not plan.changes_anything:
            return
        if not is_confirmed and not typer.confirm("An import cannot be taken back. Add them?"):
            sys.exit("Nothing was changed.")
        with caller_by_email(runtime, email).transaction(_ACTION) as ctx:
            done = import_skills(ctx, args)
    if done.version is None:
        print("Someone else has just imported them. Nothing was changed.")
        return
    print(f"Made version {done.version} of the skills vocabulary, with {done.total_skills:,} skills.")
    print("No score has moved. Run `talentflow backfill` to score with the new version.")


def _read(path: Path) -> Taxonomy:
    name = "".join(filter(str.isprintable, path.name))
    try:
        with path.open("rb") as file:
            return read_taxonomy(name, file.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise SetupError(f"Cannot read {name}: {error.strerror}.") from None


def _show(files: list[Taxonomy], plan: SkillsImport) -> None:
    for file in files:
        left_out = f" Left out as languages, general qualities, protected traits or obsolete: {file.left_out:,}."
        print(f"Skills in {file.filename}: {len(file.entries):,}.{left_out if file.left_out else ''}")
    if not plan.changes_anything:
        print("The vocabulary already has all that it can use from there. Nothing was changed.")
        return
    print(f"New skills: {plan.new_skills:,}. New names, theirs included: {plan.new_names:,}.")
    for label in plan.examples:
        print(f"  {label}")
