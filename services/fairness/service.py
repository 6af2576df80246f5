from services.fairness.audits import record_audit, show_fairness
from services.fairness.swapping import evaluate_config
from services.fairness.tallying import tally_set

__all__ = ["evaluate_config", "record_audit", "show_fairness", "tally_set"]
