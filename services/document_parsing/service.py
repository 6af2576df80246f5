from services.document_parsing.descriptions import suggest_requirements
from services.document_parsing.intake import queue_reading, read_file, read_own_text, read_safely

__all__ = ["queue_reading", "read_file", "read_own_text", "read_safely", "suggest_requirements"]
