"""A meeting as an iCalendar invitation (RFC 5546), which any mail program can put in a calendar."""

from datetime import UTC, datetime

from services.interview.calendar.dto import Meeting
from services.mail.dto import Attachment


def as_attachment(meeting: Meeting, organiser: tuple[str, str], sequence: int, *, is_cancelled: bool) -> Attachment:
    """`organiser` is an address and a name. The meeting's key is its UID."""
    from icalendar import Calendar, Event

    event, method = Event(), "CANCEL" if is_cancelled else "REQUEST"
    properties = {
        "uid": meeting.key,
        "sequence": sequence,
        "dtstamp": datetime.now(UTC),
        "dtstart": meeting.starts_at.astimezone(UTC),
        "dtend": meeting.ends_at.astimezone(UTC),
        "summary": meeting.subject,
        "description": meeting.text,
        "location": meeting.location or "",
        "status": "CANCELLED" if is_cancelled else "CONFIRMED",
        "class": "PRIVATE",
    }
    for name, value in properties.items():
        event.add(name, value)
    event.add("organizer", f"mailto:{organiser[0]}", {"CN": organiser[1]})
    for address, name in meeting.attendees.items():
        event.add("attendee", f"mailto:{address}", {"CN": name, "PARTSTAT": "NEEDS-ACTION", "RSVP": "FALSE"})
    calendar = Calendar({"prodid": "-//TalentFlow//EN", "version": "2.0", "method": method})
    calendar.add_component(event)
    return Attachment("invitation.ics", f"text/calendar; method={method}", calendar.to_ical())
