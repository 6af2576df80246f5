from services.assignment.assigning import give_job_to_its_recruiter, restore_assignments, set_assignment
from services.assignment.cover import arrange_cover, show_cover
from services.assignment.history import owners_of, show_assignments
from services.assignment.workload import show_workload

__all__ = [
    "arrange_cover",
    "give_job_to_its_recruiter",
    "owners_of",
    "restore_assignments",
    "set_assignment",
    "show_assignments",
    "show_cover",
    "show_workload",
]
