"""Turns the bytes of a CV into its text and a profile, with no database and no network."""

import hashlib
import io
import re
from pathlib import Path

import charset_normalizer
import docx
import pypdfium2

from services.candidate.dto import Profile
from services.config.skills import bundled_vocabulary
from services.intake.dto import Reading

MAX_BYTES = 25 * 1024**2
PARSER_VERSION = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:12]


def read_cv(content: bytes) -> Reading:
    try:
        if content.startswith(b"%PDF"):
            text = "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content))
        elif content.startswith(b"PK"):
            text = "\n".join(paragraph.text for paragraph in docx.Document(io.BytesIO(content)).paragraphs)
        else:
            text = str(charset_normalizer.from_bytes(content).best() or "")
    except Exception:
        return Reading(failure="The file is damaged. Ask for a new copy.")
    lines = [line.strip() for line in text.replace("\0", "").splitlines() if line.strip()]
    if not lines:
        return Reading(failure="The file holds no text. Ask for a new copy.")
    text = "\n".join(lines)
    emails = re.findall(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+", text)
    profile = Profile(name=lines[0], emails=emails, skills=bundled_vocabulary().skills_in(text))
    return Reading(text=text, profile=profile)
