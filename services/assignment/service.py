from services.assignment.assigning import give_job_to_its_recruiter, restore_assignments, set_assignment
from services.assignment.history import owners_of, show_assignments
from services.assignment.workload import show_workload

__all__ = [
    "give_job_to_its_recruiter",
    "owners_of",
    "restore_assignments",
    "set_assignment",
    "show_assignments",
    "show_workload",
]
