from services.screening.answers import (
    answers_by_id,
    current_answers,
    readable_answers,
    record_answer,
    restore_answer,
    show_answers,
)

__all__ = ["answers_by_id", "current_answers", "readable_answers", "record_answer", "restore_answer", "show_answers"]
