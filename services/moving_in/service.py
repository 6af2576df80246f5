from services.moving_in.batches import every_row, list_imports
from services.moving_in.importing import (
    carry_on,
    continue_import,
    every_planned_row,
    import_sheet,
    plan_import,
    reverse_import,
)
from services.moving_in.placing import job_choices
from services.moving_in.staging import divert_spreadsheet, forget_unconfirmed_sheets, is_spreadsheet, stage_sheet

__all__ = [
    "carry_on",
    "continue_import",
    "divert_spreadsheet",
    "every_planned_row",
    "every_row",
    "forget_unconfirmed_sheets",
    "import_sheet",
    "is_spreadsheet",
    "job_choices",
    "list_imports",
    "plan_import",
    "reverse_import",
    "stage_sheet",
]
