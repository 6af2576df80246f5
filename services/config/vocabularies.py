"""Stored versions of the skills vocabulary. Each is one release's own skills plus the imports up to some point."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cache

from sqlalchemy import bindparam, func, select
from sqlalchemy.dialects.postgresql import insert

from services.config.bundled import bundled_vocabulary
from services.config.extending import extended
from services.config.models import ImportedSkill, SkillRow, VocabularyVersion
from services.config.skills import Skill, Vocabulary
from services.config.taxonomies import Entry, Taxonomy
from services.kernel.command import command, query
from services.kernel.context import Context
from services.kernel.dto import Input, Result
from services.kernel.errors import Forbidden, TooLarge
from services.kernel.permissions import Permission

MAX_IMPORTED_NAMES = 500_000
_KEPT_LOADED = 4
_EXAMPLES = 8
_COLUMNS = (SkillRow.label, SkillRow.aliases, SkillRow.implies, SkillRow.is_certificate, SkillRow.unless_near)
_LAST_IMPORTED = select(func.coalesce(func.max(ImportedSkill.id), 0))
_STORED = select(VocabularyVersion.id, VocabularyVersion.content_hash).filter_by(bundled_hash=bindparam("bundled"))
_LATEST = _STORED.filter_by(imported_through=_LAST_IMPORTED.scalar_subquery())
_loaded: dict[bytes, Vocabulary] = {}
"""By content, as an id means another version in another database or after a rollback."""


class ImportSkills(Input):
    files: list[Taxonomy]


class SkillsImport(Result):
    filenames: list[str]
    new_skills: int
    new_names: int
    examples: list[str]
    total_skills: int
    version: int | None = None
    """The one that it made, if any."""

    @property
    def changes_anything(self) -> bool:
        return self.new_names > 0

    def audit_detail(self) -> str:
        outcome = f"Made vocabulary version {self.version}" if self.version else "Changed nothing"
        return f"{outcome}. {', '.join(self.filenames)}: {self.new_skills:,} new skills, {self.new_names:,} new names."


def current_vocabulary(ctx: Context) -> tuple[int, Vocabulary]:
    """This release's skills with everything imported, and its version, which is stored when first asked for."""
    bundled = {"bundled": _bundled_digest()}
    found = ctx.session.execute(_LATEST, bundled).first()
    if found is None:
        through = ctx.session.scalars(_LAST_IMPORTED).one()
        _store(ctx, extended(bundled_vocabulary(), _imported(ctx, through)), through)
        found = ctx.session.execute(_STORED.filter_by(imported_through=through), bundled).one()
    return found.id, _load(ctx, found.id, found.content_hash)


def stored_vocabulary(ctx: Context, version: int) -> Vocabulary:
    return _load(ctx, version, ctx.session.scalars(select(VocabularyVersion.content_hash).filter_by(id=version)).one())


@query(Permission.MANAGE_SETTINGS)
def preview_skills_import(ctx: Context, args: ImportSkills) -> SkillsImport:
    """Show what these files would add to the skills vocabulary."""
    return _plan(ctx, args)[0]


@command(Permission.MANAGE_SETTINGS)
def import_skills(ctx: Context, args: ImportSkills) -> SkillsImport:
    """Make a new version of the skills vocabulary that has these files' skills too. No score moves."""
    ctx.serialise("vocabulary import")  # so that imports' ids rise in the order that they commit
    result, new, skills = _plan(ctx, args)
    if result.changes_anything:
        rows = ((filename, entry.concept, entry.label, list(entry.other_names)) for entry, filename in new.items())
        ctx.add_in_bulk(ImportedSkill, ("filename", "concept", "label", "other_names"), rows)
        result.version = _store(ctx, skills, ctx.session.scalars(_LAST_IMPORTED).one())
    return result


def _plan(ctx: Context, args: ImportSkills) -> tuple[SkillsImport, dict[Entry, str], list[Skill]]:
    if not ctx.actor.can(Permission.MANAGE_SETTINGS, everywhere=True):
        raise Forbidden("The whole company shares the skills vocabulary, so this needs a company-wide role.")
    earlier = dict.fromkeys(_imported(ctx, ctx.session.scalars(_LAST_IMPORTED).one()))
    new = {entry: file.filename for file in args.files for entry in file.entries if entry not in earlier}
    if sum(1 + len(entry.other_names) for entry in (*earlier, *new)) > MAX_IMPORTED_NAMES:
        raise TooLarge(f"Imports may hold {MAX_IMPORTED_NAMES:,} names in all. Import only the languages of your CVs.")
    before = extended(bundled_vocabulary(), earlier)
    after = extended(bundled_vocabulary(), (*earlier, *new)) if new else before
    old_labels, old_names = {skill.label for skill in before}, _names(before)
    added = [skill.label for skill in after if skill.label not in old_labels]
    result = SkillsImport(
        filenames=[file.filename for file in args.files],
        new_skills=len(added),
        new_names=len(_names(after) - old_names),
        examples=added[:: max(1, len(added) // _EXAMPLES)][:_EXAMPLES],
        total_skills=len(after),
    )
    return result, new, after


def _names(skills: Iterable[Skill]) -> set[str]:
    return {name for skill in skills for name in skill.names}


def _imported(ctx: Context, through: int) -> list[Entry]:
    listed = select(ImportedSkill.concept, ImportedSkill.label, ImportedSkill.other_names).order_by(ImportedSkill.id)
    rows = ctx.session.execute(listed.where(ImportedSkill.id <= through))
    return [Entry(concept, label, tuple(others)) for concept, label, others in rows]


def _store(ctx: Context, skills: Sequence[Skill], through: int) -> int | None:
    """None if another transaction stored the same version first."""
    new = insert(VocabularyVersion).values(
        content_hash=_digest(skills), bundled_hash=_bundled_digest(), imported_through=through
    )
    if version := ctx.session.scalar(new.on_conflict_do_nothing().returning(VocabularyVersion.id)):
        rows = (
            (version, s.label, list(s.aliases), list(s.implies), s.is_certificate, list(s.unless_near)) for s in skills
        )
        ctx.add_in_bulk(SkillRow, ("vocabulary_version_id", *(column.key for column in _COLUMNS)), rows)
    return version


def _load(ctx: Context, version: int, digest: bytes) -> Vocabulary:
    if digest == _bundled_digest():
        return bundled_vocabulary()
    if (vocabulary := _loaded.get(digest)) is None:
        rows = ctx.session.execute(select(*_COLUMNS).filter_by(vocabulary_version_id=version).order_by(SkillRow.id))
        vocabulary = _loaded[digest] = Vocabulary(
            Skill(label, tuple(aliases), tuple(implies), is_certificate, tuple(unless_near))
            for label, aliases, implies, is_certificate, unless_near in rows
        )
        for oldest in list(_loaded)[:-_KEPT_LOADED]:
            _loaded.pop(oldest, None)
    return vocabulary


@cache
def _bundled_digest() -> bytes:
    return _digest(bundled_vocabulary().skills)


def _digest(skills: Sequence[Skill]) -> bytes:
    return hashlib.sha256(repr(tuple(skills)).encode()).digest()
