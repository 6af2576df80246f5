from services.screening.answers import (
    answers_by_id,
    current_answers,
    keep_answers,
    readable_answers,
    record_answer,
    restore_answer,
    show_answers,
)
from services.screening.values import spelled

__all__ = [
    "answers_by_id",
    "current_answers",
    "keep_answers",
    "readable_answers",
    "record_answer",
    "restore_answer",
    "show_answers",
    "spelled",
]
