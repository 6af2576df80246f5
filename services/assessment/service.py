from services.assessment.arranging import (
    assign_assessment,
    cancel_assessment,
    cancel_for_the_ended,
    extend_assessment,
    say_what_stays_cancelled,
)
from services.assessment.handing_in import hand_in, store_work, view_own_assessment, watch_deadlines
from services.assessment.reading import list_assessments
from services.assessment.results import record_result, restore_result
from services.assessment.templates import current_wording, edit_template, show_templates

__all__ = [
    "assign_assessment",
    "cancel_assessment",
    "cancel_for_the_ended",
    "current_wording",
    "edit_template",
    "extend_assessment",
    "hand_in",
    "list_assessments",
    "record_result",
    "restore_result",
    "say_what_stays_cancelled",
    "show_templates",
    "store_work",
    "view_own_assessment",
    "watch_deadlines",
]
