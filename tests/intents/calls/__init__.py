"""One valid call of every intent, and who in the sample company may make it. A new intent needs a line here.

Each file has `CALLS`. It may have `set_the_scene`, which puts records in the states that its calls need, and `SEEN`,
the reads that show what its undoable calls change.
"""

from tests.subjects import subjects_of

# The everyday scene comes last, because it leaves the latest change for Helen to undo.
_SUBJECTS = sorted(subjects_of(__name__), key=lambda subject: subject.__name__.endswith("everyday"))

CALLS = {name: call for subject in _SUBJECTS for name, call in subject.CALLS.items()}
SEEN = [read for subject in _SUBJECTS for read in getattr(subject, "SEEN", ())]


def set_the_scene(company):
    for subject in _SUBJECTS:
        if hasattr(subject, "set_the_scene"):
            subject.set_the_scene(company)


def someone_allowed(company, intent, **options):
    allowed, _ = CALLS[intent]
    return company.staff("helen" if "helen" in allowed else min(allowed), **options)
