from services.boards.feeds import feed_for, indeed_questions
from services.boards.indeed import indeed_secret, receive_from_indeed
from services.boards.places import place_of
from services.boards.receiving import admit_request, as_a_board
from services.boards.settings import board_settings
from services.boards.status import diagnose_boards
from services.boards.webhook import board_secret, receive_from_board

__all__ = [
    "admit_request",
    "as_a_board",
    "board_secret",
    "board_settings",
    "diagnose_boards",
    "feed_for",
    "indeed_questions",
    "indeed_secret",
    "place_of",
    "receive_from_board",
    "receive_from_indeed",
]
