from tests.company import cv_text

JOB = "JOB-1001"
OMAR = "omar@example.com"
PRIYA, TOM, WEI = "CAN-5001", "CAN-5002", "CAN-5004"
_APPLICANTS = {
    "Cleo Marsh": "Answered the telephone.",
    "Dana Reyes": "Built services in Python and PostgreSQL on AWS with Docker and Kubernetes.",
    "Ivo Lund": "Built services in Python and PostgreSQL.",
    "Noor Haddad": "Wrote scripts in Python.",
}


def add_applicants(company):
    """Four in Applied. Returns their codes, best first."""
    maya = company.staff("maya")
    maya.upload(*(cv_text(name, f"{name.split()[0]}@example.org", did) for name, did in _APPLICANTS.items()), job=JOB)
    return [each.candidate.code for each in maya.do("application.list", job=JOB, stage="Applied").data.applications]


def shown(reply):
    queue = getattr(reply.data, "queue", reply.data)
    return queue.card and queue.card.application.candidate.code


def button(reply, label):
    return next(each for block in reply.blocks for each in getattr(block, "options", ()) if label in each.label)


def press(staff, reply, label):
    return staff.ask(button(reply, label).intent, **button(reply, label).arguments)
