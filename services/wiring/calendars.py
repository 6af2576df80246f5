from services.application.dto import ApplicationsEnded
from services.interview.calendar.service import (
    follow_booking,
    follow_cancellation,
    follow_change,
    remind_of_interviews,
    sync_calendars,
)
from services.interview.dto import InterviewsBooked, InterviewsCancelled, InterviewsChanged
from services.interview.self_booking.service import (
    close_booking_invites,
    follow_move,
    withdraw_for_cancelled,
    withdraw_for_ended,
)
from services.kernel.context import Handlers
from services.kernel.queue import Task

HANDLERS: Handlers = {
    InterviewsBooked: [follow_booking],
    InterviewsChanged: [follow_change, follow_move],
    InterviewsCancelled: [follow_cancellation, withdraw_for_cancelled],
    ApplicationsEnded: [withdraw_for_ended],
}
TASKS: list[Task[...]] = [sync_calendars, remind_of_interviews, close_booking_invites]
