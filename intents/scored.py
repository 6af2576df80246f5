"""What goes with a score wherever one is shown: the job version, the day, and any missed must-have."""

from collections.abc import Iterable

from intents.wording import Viewer
from services.application.dto import ApplicationView


class Provenance:
    """One note for a whole list if its scores share a version, and otherwise a few words on each row."""

    def __init__(self, applications: Iterable[ApplicationView], viewer: Viewer) -> None:
        self._viewer = viewer
        self._scored = [each for each in applications if each.scored_at]
        self._agree = len({each.scored_against for each in self._scored}) == 1

    @property
    def note(self) -> str:
        if not self._agree:
            return ""
        times = [each.scored_at for each in self._scored if each.scored_at]
        first, last = self._viewer.day(min(times)), self._viewer.day(max(times))
        when = f"on {first}" if first == last else f"between {first} and {last}"
        job = "the job" if len({each.job.code for each in self._scored}) == 1 else "each job"
        return f"Scored against version {self._scored[0].scored_against} of {job} {when}."

    def of(self, application: ApplicationView) -> str:
        """Empty if the note says it."""
        return "" if self._agree else Provenance([application], self._viewer).note if application.scored_at else ""

    def detail(self, application: ApplicationView) -> str:
        """For a row that says nothing else about the fit."""
        lacks = f"Missing must-have: {', '.join(application.lacks)}." if application.lacks else ""
        return f"{lacks} {self.of(application)}".strip()
