from services.candidate.dto import Finding, Profile
from services.kernel.dto import Result


class Reading(Result):
    """What the parser made of one file."""

    text: str = ""
    profile: Profile = Profile()
    findings: list[Finding] = []
    """Each value's confidence and place."""
    issues: list[str] = []
    """Doubts, in sentences that a recruiter can act on. They never quote the file."""
    failure: str | None = None
    """Why nothing could be read, in the same kind of sentence."""
    is_cover_letter: bool = False
    """A letter with no CV after it."""
    needs_ocr: bool = False
    """Some or all of the file is a picture of text, and the reader was given no Tesseract."""
