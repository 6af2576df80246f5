"""Cutting a CV into the passages that are embedded."""

import re
from collections.abc import Iterator

from services.candidate.dto import Profile, Span

LENGTH = 200
MAX_PASSAGES = 60
_FEWEST_WORDS = 4
_CONTACT = re.compile(
    r"[^\s@]{1,64}@\S+|(?:https?://|www\.)\S+|\b[\w.-]{1,60}\.(?:com|org|io|me)/\S+|\+?(?:\d[ ()./-]{0,2}){9,15}"
)
_PIECE = re.compile(rf"\S(?:.{{0,{LENGTH}}}$|.{{40,{LENGTH}}}[.;!?](?= )|.{{0,{LENGTH}}}(?= )|.{{0,{LENGTH}}})", re.M)
_LONGEST_TEXT = 100_000


def passages_of(text: str, profile: Profile) -> list[tuple[Span, str]]:
    """Each with its words, which leave out the name, contact details and whatever else is personal."""
    blanked = _without_the_person(text[:_LONGEST_TEXT], profile)
    found = ((span, " ".join(blanked[slice(*span)].split())) for span in _spans(blanked))
    return [each for each in found if len(re.findall(r"[^\W\d_]{2,}", each[1])) >= _FEWEST_WORDS][:MAX_PASSAGES]


def _without_the_person(text: str, profile: Profile) -> str:
    """Overwritten with spaces, so that positions hold."""
    names = [word for word in re.findall(r"\w+", profile.name or "") if len(word) > 1]
    own = [*map(re.escape, [*profile.emails, *profile.phones, *profile.links])]
    own += [rf"\b{re.escape(spelling)}\b" for word in names for spelling in {word, word.title(), word.upper()}]
    found = (each.span() for source in (_CONTACT.pattern, *own) for each in re.finditer(source, text))
    characters = list(text)
    for start, end in [*profile.personal_spans, *found]:
        characters[start:end] = [each if each == "\n" else " " for each in characters[start:end]]
    return "".join(characters)


def _spans(text: str) -> Iterator[Span]:
    """Lines are gathered up to the length, but never across an empty one. A long line is cut after a sentence."""
    start = end = 0
    for piece in _PIECE.finditer(text):
        if piece.end() - start > LENGTH or text.count("\n", end, piece.start()) > 1 or not end:
            if end:
                yield start, end
            start = piece.start()
        end = piece.end()
    if end:
        yield start, end
