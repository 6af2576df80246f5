from services.document_parsing.descriptions import suggest_requirements
from services.document_parsing.intake import queue_reading, read_file

__all__ = ["queue_reading", "read_file", "suggest_requirements"]
