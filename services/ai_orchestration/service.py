from services.ai_orchestration.ledger import list_runs, record_run

__all__ = ["list_runs", "record_run"]
