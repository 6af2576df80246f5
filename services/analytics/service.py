from services.analytics.delivery import deliver_report, find_due_reports
from services.analytics.exporting import export_report, fetch_export, forget_old_exports
from services.analytics.library import REPORTS
from services.analytics.people import list_people
from services.analytics.schedules import list_schedules, restore_schedules, schedule_report
from services.analytics.scope import filter_choices

__all__ = [
    "REPORTS",
    "deliver_report",
    "export_report",
    "fetch_export",
    "filter_choices",
    "find_due_reports",
    "forget_old_exports",
    "list_people",
    "list_schedules",
    "restore_schedules",
    "schedule_report",
]
