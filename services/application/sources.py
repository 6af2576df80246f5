"""Applications by the way in which they came."""

from sqlalchemy import ColumnElement, column, exists, func, select, table, union

from services.application.models import Application
from services.config.service import entries_of, entry_called
from services.kernel.context import Context
from services.kernel.errors import Invalid

_INTAKE = table("raw_intake", column("id"), column("channel_key"), column("via"), schema="app").c
_RESOLUTION = table("intake_resolution", column("raw_intake_id"), column("job_application_id"), schema="app").c


def came_by(ctx: Context, words: str, field: str = "source") -> ColumnElement[bool]:
    """Someone who had already applied, and was then referred, is one of the referrals too."""
    if source := entry_called(ctx, "source", words) or entry_called(ctx, "source", words.removesuffix("s")):
        that_way = _INTAKE.channel_key == source.key
    elif not ctx.session.scalar(select(exists().where(that_way := func.lower(_INTAKE.via) == words.lower()))):
        known = ", ".join(each.label for each in entries_of(ctx, "source") if not each.is_retired)
        raise Invalid(field, f"There is no source called {words}. The sources are: {known}.")
    intakes = select(_INTAKE.id).where(that_way)
    first = select(Application.id).where(Application.raw_intake_id.in_(intakes)).correlate(None)
    filed = _RESOLUTION.raw_intake_id.in_(intakes) & _RESOLUTION.job_application_id.is_not(None)
    return Application.id.in_(union(first, select(_RESOLUTION.job_application_id).where(filed)))
