"""Rate limits, kept in the database so that they hold across web processes."""

from dataclasses import dataclass

from sqlalchemy import Connection, TextClause, text
from sqlalchemy.orm import Session

from db.engine import aside
from services.kernel.context import Runtime
from services.kernel.errors import RateLimited

_TAKE_ONE = "SELECT app.take_allowance(:key, CAST(:burst AS integer), :rate)"
_TAKE = text(_TAKE_ONE)
_FORGET_AND_TAKE = text(f"""
    WITH forgotten AS (DELETE FROM app.rate_limit WHERE key_hash IN (
        SELECT key_hash FROM app.rate_limit
        WHERE measured_at < now() - interval '1 day' AND key_hash <> hashtextextended(:key, 0) FOR UPDATE SKIP LOCKED))
    {_TAKE_ONE}
""")


@dataclass(frozen=True)
class Allowance:
    name: str
    burst: int
    per_second: float
    refusal: str

    def take(self, session: Session, who: object) -> None:
        self._take(session, _TAKE, who)

    def take_for_visitor(self, runtime: Runtime, who: str) -> None:
        """Visitors, unlike staff, are without number, so this also forgets those who have gone."""
        # In a transaction, a rush from one network would queue for its row until each had committed.
        with aside(runtime.engine).connect() as connection:
            self._take(connection, _FORGET_AND_TAKE, who)

    def _take(self, database: Session | Connection, statement: TextClause, who: object) -> None:
        limit = {"key": f"{self.name} {who}", "burst": self.burst, "rate": self.per_second}
        if not database.scalar(statement, limit):
            raise RateLimited(self.refusal)
