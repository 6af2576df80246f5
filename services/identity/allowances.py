"""Rate limits, kept in the database so that they hold across web processes."""

from dataclasses import dataclass

from sqlalchemy import text
from sqlalchemy.orm import Session

from services.kernel.context import Runtime
from services.kernel.errors import RateLimited

_TAKE_ONE = text("""
    INSERT INTO app.rate_limit AS bucket VALUES (hashtextextended(:key, 0), :burst - 1, now())
    ON CONFLICT (key_hash) DO UPDATE
    SET allowance = least(:burst, bucket.allowance + :rate * extract(epoch FROM now() - bucket.measured_at)) - 1,
        measured_at = now()
    WHERE bucket.allowance + :rate * extract(epoch FROM now() - bucket.measured_at) >= 1
    RETURNING key_hash
""")
_FORGET = text("""
    DELETE FROM app.rate_limit WHERE key_hash IN (
        SELECT key_hash FROM app.rate_limit WHERE measured_at < now() - interval '1 day' FOR UPDATE SKIP LOCKED)
""")


@dataclass(frozen=True)
class Allowance:
    name: str
    burst: int
    per_second: float
    refusal: str

    def take(self, session: Session, who: object) -> None:
        limit = {"key": f"{self.name} {who}", "burst": self.burst, "rate": self.per_second}
        if session.scalar(_TAKE_ONE, limit) is None:
            raise RateLimited(self.refusal)

    def take_for_visitor(self, runtime: Runtime, who: str) -> None:
        """Visitors, unlike staff, are without number, so this also forgets those who have gone."""
        with Session(runtime.engine) as session, session.begin():
            self.take(session, who)
            session.execute(_FORGET)
