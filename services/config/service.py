from typing import Literal

from sqlalchemy import select

from services.config.keys import key_of
from services.config.models import Brand, Currency, Department, RejectionReason, TimeZone
from services.config.taxonomies import MAX_FILE_BYTES as MAX_FILE_BYTES
from services.config.taxonomies import Taxonomy as Taxonomy
from services.config.taxonomies import read_taxonomy as read_taxonomy
from services.config.vocabularies import ImportSkills as ImportSkills
from services.config.vocabularies import SkillsImport as SkillsImport
from services.config.vocabularies import current_vocabulary as current_vocabulary
from services.config.vocabularies import import_skills as import_skills
from services.config.vocabularies import preview_skills_import as preview_skills_import
from services.config.vocabularies import stored_vocabulary as stored_vocabulary
from services.kernel.context import Context
from services.kernel.errors import Invalid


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
