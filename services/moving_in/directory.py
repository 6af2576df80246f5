"""Who a row is about: someone known, someone from an earlier row, or someone new. The rule is that for CVs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import text

from services.candidate.service import is_same_name, is_shared_mailbox, last_digits, words_of_name
from services.kernel.context import Context
from services.moving_in.records import Record

_CONTACTS = text("""
    SELECT contact, is_own, c.id, c.reference_code, record.display_name, record.full_name_original,
           EXISTS (SELECT FROM app.candidate_document WHERE candidate_id = c.id)
    FROM (SELECT candidate_id, address_normalised AS contact, is_identifying AND deleted_at IS NULL AS is_own
          FROM app.candidate_email WHERE address_normalised IN (SELECT unnest(string_to_array(:contacts, ' ')))
          UNION ALL
          SELECT candidate_id, last_digits, false
          FROM app.candidate_phone WHERE last_digits IN (SELECT unnest(string_to_array(:contacts, ' ')))) found
    JOIN app.v_identity who USING (candidate_id)
    JOIN app.candidate c ON c.id = who.candidate_id AND c.status_key = 'active'
    JOIN app.candidate record ON record.id = who.record_id
    ORDER BY c.id
""")
_APPLICATIONS = text("""
    SELECT candidate_id, job_id, max(coalesce(terminal_at, now() + interval '1 year')) FROM app.job_application
    WHERE candidate_id IN (SELECT unnest(CAST(:ids AS bigint[]))) AND status_key <> 'merged' GROUP BY 1, 2
""")
_IMPORTED = text("""
    SELECT who.candidate_id, job_key FROM app.import_row r JOIN app.v_identity who ON who.record_id = r.candidate_id
    WHERE who.candidate_id IN (SELECT unnest(CAST(:ids AS bigint[])))
      AND fate <> 'already' AND reversal IS DISTINCT FROM 'removed'
""")


@dataclass(slots=True, eq=False)
class Person:
    names: tuple[str, ...]
    id: int | None = None
    code: str | None = None
    row_no: int | None = None
    """For someone new, the row that adds them."""
    has_cv: bool = False
    busy_until: dict[int, datetime] = field(default_factory=dict)
    """By job, when their last application ended. For an active one, in the future."""

    def __str__(self) -> str:
        return self.code or f"the person in row {self.row_no}"


class Directory:
    def __init__(self, ctx: Context, records: Sequence[Record]) -> None:
        self._owners: dict[str, Person] = {}
        self._by_contact_and_name: dict[tuple[str, str], Person] = {}
        known: dict[int, Person] = {}
        contacts = " ".join({contact for record in records for contact in _contacts(record)})
        for contact, is_own, id, code, *names, has_cv in ctx.session.execute(_CONTACTS, {"contacts": contacts}):
            person = known.setdefault(id, Person((), id, code, has_cv=has_cv))
            person.names = tuple({*person.names, *map(_sorted_words, names)})
            self._enter(person, contact, is_own=is_own)
        ids = {"ids": list(known)}
        for id, job_id, until in ctx.session.execute(_APPLICATIONS, ids):
            known[id].busy_until[job_id] = until
        self.imported = {(known[id], job_key) for id, job_key in ctx.session.execute(_IMPORTED, ids)}
        """The people and jobs that earlier imports had rows for."""

    def find(self, record: Record) -> Person | None:
        """A contact detail and the name must both agree, because phones and mailboxes get shared."""
        name = _sorted_words(record.name)
        for owner in filter(None, map(self._owners.get, record.emails)):
            if any(is_same_name(frozenset(name.split()), frozenset(own.split()), exactly=False) for own in owner.names):
                return owner
        found = (self._by_contact_and_name.get((contact, name)) for contact in _contacts(record))
        return next(filter(None, found), None)

    def owner_of_address(self, record: Record) -> Person | None:
        return next(filter(None, map(self._owners.get, record.emails)), None)

    def add(self, record: Record) -> Person:
        person = Person((_sorted_words(record.name),), row_no=record.number)
        for contact in _contacts(record):
            self._enter(person, contact, is_own="@" in contact and not is_shared_mailbox(contact))
        return person

    def owns(self, person: Person, address: str) -> bool:
        return self._owners.get(address) is person

    def _enter(self, person: Person, contact: str, *, is_own: bool) -> None:
        if is_own:
            self._owners.setdefault(contact, person)
        for name in person.names:
            self._by_contact_and_name.setdefault((contact, name), person)


def _contacts(record: Record) -> list[str]:
    return [*record.emails, *map(last_digits, record.phones)]


def _sorted_words(name: str) -> str:
    """A string, because a set for each of 100,000 people would take a fifth of the memory."""
    return " ".join(sorted(words_of_name(name))) or name
