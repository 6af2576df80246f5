from services.interview.booking import book, cancel_for_ended
from services.interview.panels import add_to_panel
from services.interview.reading import view_interviews

__all__ = ["add_to_panel", "book", "cancel_for_ended", "view_interviews"]
