"""What happens outside the company: the candidate's inbox, and the passing of time."""

import re

from tests.calendar.diary import sync, words
from tests.mail.post import deliver

DANA = "dana.reyes@example.org"


def inbox(company):
    """Dana's new mail, none of which may hold what is for staff alone."""
    sync(company)
    mails = [each for each in deliver(company) if each["To"] == DANA]
    for each in mails:
        assert not re.search(r"CAN-\d|JOB-\d|[Ss]core", f"{each['Subject']} {words(each)}")
    return mails


def link_in(mail):
    return re.search(r"/c/\w+/\w+", words(mail))[0]


def hold_the_interview(company):
    """Moves it into the past."""
    company.sql("""
        SET session_replication_role = replica;
        UPDATE app.interview SET starts_at = now() - interval '2 hours', ends_at = now() - interval '1 hour',
               local_start_wall = (now() - interval '2 hours') AT TIME ZONE scheduling_timezone;
        UPDATE app.interview_participant
        SET starts_at = now() - interval '2 hours', ends_at = now() - interval '1 hour'""")
