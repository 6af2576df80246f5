from services.document_parsing.descriptions import suggest_requirements
from services.document_parsing.intake import queue_reading, queue_rereading, read_file, read_scan, reread_outdated
from services.document_parsing.readers import diagnose, read_own_text, read_safely

__all__ = [
    "diagnose",
    "queue_reading",
    "queue_rereading",
    "read_file",
    "read_own_text",
    "read_safely",
    "read_scan",
    "reread_outdated",
    "suggest_requirements",
]
