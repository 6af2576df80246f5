"""Makes up what became of an application. How well someone fits decides how far they get."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate
from random import Random
from typing import Literal

from cli.demo.words import words

Fate = Literal["hired", "declined"]
"""Of someone who is made an offer."""

SOURCES = {
    "careers_site": "Careers site",
    "job_board": "Job board",
    "referral": "Referral",
    "agency": "Agency",
    "upload": "CV upload",
}
TO_AN_ANSWER = timedelta(days=48)
"""The longest that it takes from applying to answering an offer."""

_DAYS_IN_STAGE = ((1, 6), (2, 9), (3, 9), (5, 15), (3, 9))
_INTERVIEW, _OFFER = 4, 5
_POOR_FIT = ("missing_skills", "missing_skills", "not_enough_experience")
_GOOD_FIT = ("stronger_candidates", "stronger_candidates", "salary_expectations", "location", "no_response")


@dataclass(frozen=True)
class Story:
    entered: list[datetime]
    """When they entered each stage, from the first to the last before Hired."""
    status: str
    ended_at: datetime | None
    rejection_reason: str | None = None
    remark: str | None = None
    note: str | None = None
    offer: Literal["accepted", "declined"] | None = None


def unfolding(random: Random, fit: float, opened: datetime, now: datetime, *, may_end: bool) -> Story:
    """On a job that is still open."""
    entered, then = _climb(random, fit, _between(random, opened, now), now, _OFFER)
    note = random.choice(words()["notes"]) if random.random() < 0.2 * len(entered) - 0.12 else None
    luck = random.random() if may_end and then < now else 1
    if luck < 0.07:
        return Story(entered, "withdrawn", then, None, random.choice(words()["withdrawals"]), note)
    if luck < 0.7 - fit * 0.6:
        return Story(entered, "rejected", then, _reason(random, fit), None, note)
    return Story(entered, "active", None, note=note)


def passed_over(random: Random, fit: float, opened: datetime, closed: datetime) -> Story:
    """On a job that has closed, which left nobody waiting."""
    entered, then = _climb(random, fit, _between(random, opened, closed - timedelta(days=10)), closed, _INTERVIEW)
    if then >= closed:
        return Story(entered, "rejected", closed, "stronger_candidates")
    if random.random() < 0.05 * len(entered):
        return Story(entered, "withdrawn", then, None, random.choice(words()["withdrawals"]))
    return Story(entered, "rejected", then, _reason(random, fit))


def offered(random: Random, fate: Fate, opened: datetime, by: datetime) -> Story:
    stays = (timedelta(days=random.uniform(*days)) for days in _DAYS_IN_STAGE)
    *entered, answered = accumulate(
        stays, lambda at, stay: at + stay, initial=_between(random, opened, by - TO_AN_ANSWER)
    )
    if fate == "hired":
        return Story(entered, "hired", answered, offer="accepted")
    return Story(entered, "withdrawn", answered, remark="Declined the offer", offer="declined")


def source_of(number: int, fit: float) -> str:
    """Boards bring the most, and referrals the best."""
    return Random(f"source {number}").choices(list(SOURCES), (34, 60 - 50 * fit, 30 * fit**2, 14 * fit, 8))[0]


def _between(random: Random, start: datetime, end: datetime) -> datetime:
    return random.uniform(0.01, 0.99) * (end - start) + start


def _climb(
    random: Random, fit: float, applied: datetime, until: datetime, stages: int
) -> tuple[list[datetime], datetime]:
    """Also gives the time at which their next step would have come."""
    entered = [applied]
    while (then := entered[-1] + timedelta(days=random.uniform(1, 9))) < until:
        if len(entered) == stages or random.random() > fit * 0.8 - 0.06 * len(entered):
            break
        entered.append(then)
    return entered, then


def _reason(random: Random, fit: float) -> str:
    return random.choice(_POOR_FIT if fit < 0.5 else _GOOD_FIT)
