from services.candidate.contacts import describe_known, recognise, usable_emails
from services.candidate.notes import add_note, remove_note
from services.candidate.people import attach_cv, create_candidate, restore_details, update_candidate
from services.candidate.reading import candidate_names, find_candidate, show_cv, view_candidate
from services.candidate.search import search_candidates

__all__ = [
    "add_note",
    "attach_cv",
    "candidate_names",
    "create_candidate",
    "describe_known",
    "find_candidate",
    "recognise",
    "remove_note",
    "restore_details",
    "search_candidates",
    "show_cv",
    "update_candidate",
    "usable_emails",
    "view_candidate",
]
