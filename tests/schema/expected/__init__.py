"""What the schema allows and forbids, one file a subject. Each may have any of these:

INSERT, DELETE  the tables on which the application role may do so
UPDATE          by table, the only columns that it may update, or *
IMMUTABLE       by table, the only columns that even the owner may update
FORBIDDEN       the trigger or constraint, who attempts it, the statements, and what the refusal says
WRITERS         trigger functions that forbid nothing
"""

from collections import defaultdict

from tests.subjects import subjects_of


def _parts(name):
    return [getattr(subject, name) for subject in subjects_of(__name__) if hasattr(subject, name)]


def _columns(name):
    columns = defaultdict(list)
    for part in _parts(name):
        for table, names in part.items():
            columns[table] += names.split()
    return dict(columns)


INSERT, DELETE = (" ".join(_parts(name)).split() for name in ("INSERT", "DELETE"))
UPDATE, IMMUTABLE = map(_columns, ("UPDATE", "IMMUTABLE"))
FORBIDDEN, WRITERS = ([item for part in _parts(name) for item in part] for name in ("FORBIDDEN", "WRITERS"))
