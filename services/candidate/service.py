from services.candidate.contacts import (
    describe_known,
    e164_of,
    is_same_name,
    is_shared_mailbox,
    last_digits,
    recognise,
    usable_emails,
    words_of_name,
)
from services.candidate.lookup import name_words_among, people_named, tell_apart
from services.candidate.models import Candidate, CandidateDocument
from services.candidate.notes import add_note, remove_note
from services.candidate.people import (
    add_phone,
    attach_cv,
    create_candidate,
    current_details,
    may_change,
    reread_cv,
    restore_details,
    update_candidate,
    use_cv,
)
from services.candidate.reading import candidate_names, find_candidate, show_cv, summary_of, view_candidate

__all__ = [
    "Candidate",
    "CandidateDocument",
    "add_note",
    "add_phone",
    "attach_cv",
    "candidate_names",
    "create_candidate",
    "current_details",
    "describe_known",
    "e164_of",
    "find_candidate",
    "is_same_name",
    "is_shared_mailbox",
    "last_digits",
    "may_change",
    "name_words_among",
    "people_named",
    "recognise",
    "remove_note",
    "reread_cv",
    "restore_details",
    "show_cv",
    "summary_of",
    "tell_apart",
    "update_candidate",
    "usable_emails",
    "use_cv",
    "view_candidate",
    "words_of_name",
]
