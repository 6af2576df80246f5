from services.interview.panels import add_to_panel
from services.interview.reading import view_interviews

__all__ = ["add_to_panel", "view_interviews"]
