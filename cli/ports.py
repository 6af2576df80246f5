"""The clients that a `prepare` step may use to ask the outside world."""

from typing import Any

from channels.outlook.calendar import OutlookCalendar
from services.interview.calendar.dto import Calendar

PORTS: dict[type, Any] = {Calendar: OutlookCalendar()}
