from services.ai_orchestration.availability import capability_statuses
from services.ai_orchestration.embedder import EMBEDDING_MODEL, Embedder, Vectors, is_downloaded, load_embedder
from services.ai_orchestration.guards import switch_capability
from services.ai_orchestration.language_model import LanguageModel
from services.ai_orchestration.ledger import forget_old_prompts, list_runs, record_run
from services.ai_orchestration.misses import list_misses
from services.ai_orchestration.settings import ModelSettings, load_model_settings
from services.ai_orchestration.verdicts import mark_answer, pin_answer, restore_verdict

__all__ = [
    "EMBEDDING_MODEL",
    "Embedder",
    "LanguageModel",
    "ModelSettings",
    "Vectors",
    "capability_statuses",
    "forget_old_prompts",
    "is_downloaded",
    "list_misses",
    "list_runs",
    "load_embedder",
    "load_model_settings",
    "mark_answer",
    "pin_answer",
    "record_run",
    "restore_verdict",
    "switch_capability",
]
