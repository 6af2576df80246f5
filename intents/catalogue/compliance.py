from intents.blocks import Action, Row, action
from intents.registry import Drawn, Read
from intents.wording import Viewer, counted, facts, lead, note, shown_of, some_of, table
from services.ai_orchestration.dto import Runs, RunView
from services.ai_orchestration.service import list_runs
from services.audit.dto import AuditEvent, AuditTrail, Looks, Origin
from services.audit.service import search_audit

_NAMES_SHOWN = 6
_CHANNELS = {
    "session": "in a browser",
    "widget": "in the embedded assistant",
    "teams": "in Teams",
    "personal": "through the API",
    "agent": "with an agent token",
}


def _trail(trail: AuditTrail, viewer: Viewer) -> Drawn:
    yield from _viewers(trail, viewer) if trail.show == "viewers" else _events(trail, viewer)
    if trail.archived_before:
        day = trail.archived_before
        yield note(f"Events before {day:%B %Y} are in the sealed archive, and are left out here.")


def _viewers(trail: AuditTrail, viewer: Viewer) -> Drawn:
    viewers, record = trail.viewers or [], trail.candidate or "that job"
    openers = [_actor(each) for each in viewers if each.last_opened_at]
    if not viewers:
        yield lead(f"No looks at {record} match.")
    elif not openers:
        yield lead(f"I found no opening of {record}, only lists in which they appeared.")
    else:
        others = len(viewers) - len(openers)
        listed = f" {counted(others, 'other')} saw them only in a list." if others else ""
        yield lead(f"{record} was opened by {some_of(openers, _NAMES_SHOWN)}.{listed}")
    rows = (
        Row(
            cells=[
                _actor(each),
                *(f"{times:,}" if times else "" for times in (each.opened, each.taken, each.listed)),
                viewer.time(each.last_opened_at or each.last_at),
            ],
            detail=_how_seen(each, viewer),
        )
        for each in viewers
    )
    yield table(["Who", "Opened", "Copied out", "Only listed", "Last"], rows)


def _how_seen(looks: Looks, viewer: Viewer) -> str:
    channels = sorted({_CHANNELS.get(channel, channel) for channel in looks.channels})
    parts = ", ".join(looks.actions), ", ".join(channels), f"first on {viewer.day(looks.first_at)}"
    return " · ".join(filter(None, parts))


def _events(trail: AuditTrail, viewer: Viewer) -> Drawn:
    yield lead(
        f"{counted(len(trail.events), 'audit event')}, newest first." if trail.events else "No audit events match."
    )
    rows = (
        Row(
            cells=[
                (event.action or "direct change") + (" (refused)" if event.outcome == "denied" else ""),
                "Unknown" if event.actor_unknown else _actor(event),
                some_of(event.subjects, _NAMES_SHOWN),
                viewer.time(event.occurred_at),
            ],
            detail=" · ".join(
                filter(None, (_change(event) if event.kind == "change" else event.detail, _whence(event)))
            )
            or None,
        )
        for event in trail.events
    )
    yield table(["Action", "By", "Records", "When"], rows)
    yield facts(
        {"Opened by": some_of([_actor(each) for each in trail.viewers or () if each.last_opened_at], _NAMES_SHOWN)}
    )


def _actor(event: AuditEvent | Looks) -> str:
    if event.actor_kind == "user":
        return event.user_name or ""
    kind = "AI agent" if event.actor_kind == "ai_agent" else event.actor_kind.capitalize()
    return kind + (f" for {event.user_name}" if event.user_name else "")


def _whence(event: AuditEvent) -> str:
    origin = event.origin or Origin()
    parts = (
        event.channel and _CHANNELS.get(event.channel, event.channel),
        origin.database_user and f"database user {origin.database_user}",
        origin.address and f"from {origin.address}",
    )
    return " ".join(filter(None, parts))


def _after_trail(trail: AuditTrail) -> list[Action]:
    if not trail.candidate:
        return [action("AI runs", "ai.runs")]
    label, show = ("Each look", "reads") if trail.show == "viewers" else ("Who looked", "viewers")
    code = trail.candidate.code
    return [action(label, "audit.search", candidate=code, show=show), action("AI runs", "ai.runs", candidate=code)]


def _change(event: AuditEvent) -> str:
    return str(event.entity_table) + (f": {', '.join(event.changed_columns)}" if event.changed_columns else "")


def _runs(found: Runs, viewer: Viewer) -> Drawn:
    shown = shown_of(len(found.runs), found.total, found.offset)
    yield lead(f"{counted(found.total, 'AI run')}, newest first.{shown}" if found.total else "No AI runs match.")
    yield facts({capability: f"{count:,}" for capability, count in found.by_capability.items()})
    rows = (
        Row(
            cells=[
                run.capability,
                run.status.capitalize(),
                run.user_name or "",
                some_of(run.subjects, _NAMES_SHOWN),
                viewer.time(run.created_at),
            ],
            detail=_how(run),
        )
        for run in found.runs
    )
    yield table(["Step", "Status", "For", "Records", "When"], rows)


def _how(run: RunView) -> str:
    parts = (
        run.summary,
        run.verdict and f"marked {run.verdict} by its user",
        f"{run.model} {run.model_version}",
        run.prompt_version and f"prompt {run.prompt_version}",
        f"{run.latency_ms:,} ms",
        run.input_tokens and f"{run.input_tokens:,} tokens in, {run.output_tokens or 0:,} out",
        run.cost_amount and f"{run.cost_currency_code} {run.cost_amount.normalize():f}",
    )
    return " · ".join(str(part) for part in parts if part)


Read(
    "audit.search",
    search_audit,
    title="Search the audit trail",
    example="audit trail for Dana",
    show=_trail,
    next_steps=_after_trail,
)
Read("ai.runs", list_runs, title="List AI runs", example="what has the AI done today?", show=_runs)
