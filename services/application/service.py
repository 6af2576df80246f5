from services.application.dossier import show_candidate, show_timeline, write_note
from services.application.finding import (
    applicants_named,
    find_application,
    hold_application,
    matching,
    standing,
    the_one_meant,
    view_applications,
)
from services.application.hiring import hire_applications, seats_of, take_back_hire
from services.application.lists import list_applications, show_pipeline
from services.application.moving import move_applications
from services.application.restaging import configure_pipeline, restore_pipelines
from services.application.selecting import select_applications
from services.application.transitions import (
    open_application,
    reinstate_applications,
    reject_applications,
    restore_positions,
    split_positions,
    withdraw_applications,
)

__all__ = [
    "applicants_named",
    "configure_pipeline",
    "find_application",
    "hire_applications",
    "hold_application",
    "list_applications",
    "matching",
    "move_applications",
    "open_application",
    "reinstate_applications",
    "reject_applications",
    "restore_pipelines",
    "restore_positions",
    "seats_of",
    "select_applications",
    "show_candidate",
    "show_pipeline",
    "show_timeline",
    "split_positions",
    "standing",
    "take_back_hire",
    "the_one_meant",
    "view_applications",
    "withdraw_applications",
    "write_note",
]
