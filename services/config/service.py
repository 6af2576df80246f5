import hashlib
import re
from functools import cache
from typing import Literal

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert

from services.config.models import (
    Brand,
    Currency,
    Department,
    RejectionReason,
    SkillRow,
    TimeZone,
    VocabularyVersion,
)
from services.config.skills import Skill, Vocabulary, bundled_vocabulary
from services.kernel.context import Context
from services.kernel.errors import Invalid


def key_of(label: str) -> str:
    return "_".join(re.findall(r"\w+", label.casefold()))


def unit_id(ctx: Context, kind: Literal["brand", "department"], name: str, *, may_create: bool) -> int:
    model = Brand if kind == "brand" else Department
    if unit := ctx.session.scalar(select(model.id).where(model.key == key_of(name))):
        return unit
    if not may_create:
        known = ctx.session.scalars(select(model.label).order_by(model.label))
        raise Invalid(kind, f"There is no {kind} called {name}.", {label: label for label in known})
    return ctx.add(model(key=key_of(name), label=name)).id


def rejection_reasons(ctx: Context) -> list[str]:
    listed = select(RejectionReason.label).where(RejectionReason.key != "other").order_by(RejectionReason.id)
    return list(ctx.session.scalars(listed))


def rejection_reason_id(ctx: Context, words: str) -> int:
    """A reason in someone's own words is filed under Other."""
    reasons = ctx.all(select(RejectionReason))
    ids = {name: reason.id for reason in reasons for name in (reason.key, key_of(reason.label))}
    return ids.get(key_of(words), ids["other"])


def check_currency(ctx: Context, code: str) -> None:
    if not ctx.session.get(Currency, code):
        raise Invalid("currency", f"{code} is not a currency that I know. Use a code such as GBP, EUR or USD.")


def check_time_zone(ctx: Context, name: str) -> None:
    if not ctx.session.get(TimeZone, name):
        raise Invalid("time_zone", f"{name} is not a time zone. Use a name such as Europe/London.")


def current_vocabulary(ctx: Context) -> tuple[int, Vocabulary]:
    """The bundled vocabulary and its version, which is stored the first time that anything is matched with it."""
    vocabulary, digest = bundled_vocabulary(), _bundled_digest()
    stored = select(VocabularyVersion.id).where(VocabularyVersion.content_hash == digest)
    if version := ctx.session.scalar(stored):
        return version, vocabulary
    new = insert(VocabularyVersion).values(content_hash=digest).on_conflict_do_nothing()
    if version := ctx.session.scalar(new.returning(VocabularyVersion.id)):
        rows = ((version, s.label, list(s.aliases), list(s.implies), s.is_certificate) for s in vocabulary.skills)
        ctx.add_in_bulk(SkillRow, ("vocabulary_version_id", "label", "aliases", "implies", "is_certificate"), rows)
    return ctx.session.scalars(stored).one(), vocabulary


def stored_vocabulary(ctx: Context, version: int) -> Vocabulary:
    rows = ctx.all(select(SkillRow).where(SkillRow.vocabulary_version_id == version).order_by(SkillRow.id))
    return Vocabulary(Skill(row.label, tuple(row.aliases), tuple(row.implies), row.is_certificate) for row in rows)


@cache
def _bundled_digest() -> bytes:
    return hashlib.sha256(repr(bundled_vocabulary().skills).encode()).digest()
