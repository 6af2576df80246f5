"""The sidebar: each entry's label, page and icon, and the intent that someone needs to be shown it."""

from intents.links import INBOX

NAVIGATION = [
    ("Assistant", "/", "assistant", "help.show"),
    ("Today", "/today", "today", "me.agenda"),
    ("Jobs", "/jobs", "jobs", "job.list"),
    ("Triage", "/triage", "right", "application.triage"),
    ("Candidates", "/candidates", "people", "candidate.search"),
    ("Interviews", "/interviews", "calendar", "interview.list"),
    ("Offers", "/offers", "file", "offer.list"),
    ("Approvals", "/answers/approval.list", "check", "approval.list"),
    ("Inbox", INBOX, "inbox", "intake.list"),
    ("Mail", "/mail", "mail", "message.list"),
    ("Pools", "/pools", "pools", "pool.show"),
    ("Sources", "/sources", "place", "source.list"),
    ("Referrals", "/answers/referral.list", "send", "referral.list"),
    ("Duplicates", "/duplicates", "duplicates", "duplicate.list"),
    ("Reports", "/reports", "chart", "report.kpis"),
    ("Fairness", "/fairness", "shield", "fairness.show"),
    ("Settings", "/settings", "settings", "settings.show"),
]
