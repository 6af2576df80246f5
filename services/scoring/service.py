from services.scoring.explaining import explain_score, replay_scores
from services.scoring.scoring import queue_rescore, rescore_job, score_new_cv, score_opened_applications

__all__ = [
    "explain_score",
    "queue_rescore",
    "replay_scores",
    "rescore_job",
    "score_new_cv",
    "score_opened_applications",
]
