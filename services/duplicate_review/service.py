from services.duplicate_review.detection import check_for_duplicates, queue_duplicate_check, scan_for_duplicates
from services.duplicate_review.merging import merge_candidates
from services.duplicate_review.review import dismiss_duplicate, flag_duplicate, list_duplicates, restore_review
from services.duplicate_review.unmerging import unmerge_candidates

__all__ = [
    "check_for_duplicates",
    "dismiss_duplicate",
    "flag_duplicate",
    "list_duplicates",
    "merge_candidates",
    "queue_duplicate_check",
    "restore_review",
    "scan_for_duplicates",
    "unmerge_candidates",
]
