from intents.blocks import Row, action
from intents.registry import Drawn, Read
from intents.wording import Viewer, counted, facts, lead, shown_of, table
from services.ai_orchestration.dto import Runs, RunView
from services.ai_orchestration.service import list_runs
from services.audit.dto import AuditEvent, AuditTrail
from services.audit.service import search_audit

_SUBJECTS_SHOWN = 6


def _trail(trail: AuditTrail, viewer: Viewer) -> Drawn:
    yield lead(
        f"{counted(len(trail.events), 'audit event')}, newest first." if trail.events else "No audit events match."
    )
    rows = (
        Row(
            cells=[
                (event.action or "direct change") + (" (refused)" if event.outcome == "denied" else ""),
                _actor(event),
                _subjects(event.subjects),
                viewer.time(event.occurred_at),
            ],
            detail=_change(event) if event.kind == "change" else event.detail,
        )
        for event in trail.events
    )
    yield table(["Action", "By", "Records", "When"], rows)


def _actor(event: AuditEvent) -> str:
    if event.actor_kind == "user":
        return event.user_name or ""
    kind = "AI agent" if event.actor_kind == "ai_agent" else event.actor_kind.capitalize()
    return kind + (f" for {event.user_name}" if event.user_name else "")


def _change(event: AuditEvent) -> str:
    return str(event.entity_table) + (f": {', '.join(event.changed_columns)}" if event.changed_columns else "")


def _subjects(codes: list[str]) -> str:
    more = len(codes) - _SUBJECTS_SHOWN
    return ", ".join(codes[:_SUBJECTS_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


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
                _subjects(run.subjects),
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
    next_steps=lambda trail: [action("AI runs", "ai.runs")],
)
Read("ai.runs", list_runs, title="List AI runs", example="what has the AI done today?", show=_runs)
