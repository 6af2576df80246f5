import re
from functools import lru_cache
from itertools import islice
from string import ascii_lowercase

from anyascii import anyascii

from assistant.words.lexicon import Lexicon
from assistant.words.marking import tokens
from assistant.words.message import Message

_OPENING_WORDS = 3


@lru_cache(maxsize=4096)
def fold(word: str) -> str:
    """Without case, accents, punctuation or a possessive ending."""
    return re.sub(r"'s$|[^a-z0-9]", "", anyascii(word).lower())


def neighbours(message: Message, start: int, end: int) -> tuple[str, str]:
    """The tokens on either side. At either end of the message that is an empty one."""
    before, after = tokens(message.part(max(start - 60, 0), start)), tokens(message.part(end, end + 60))
    return before[-1] if before else "", after[0] if after else ""


def slips_of(word: str) -> set[str]:
    """Every spelling that is one slip of the fingers away."""
    splits = [(word[:index], word[index:]) for index in range(len(word) + 1)]
    return (
        {left + right[1:] for left, right in splits}
        | {left + right[1::-1] + right[2:] for left, right in splits}
        | {left + letter + right[skip:] for left, right in splits for letter in ascii_lowercase for skip in (0, 1)}
    )


def correct_typos(message: Message, lexicon: Lexicon) -> None:
    for word in list(message.words()):
        if word.end() <= len(message.head) and word[0].isalpha() and (fixed := lexicon.corrected(fold(word[0]))):
            message.corrections[fold(word[0])] = fixed
            message.respell(*word.span(), fixed)


def with_opening_mended(message: Message) -> str | None:
    """The text with a letter put back that one of its first words lacks, for which `respell` has no room."""
    for word in islice(re.finditer(r"\S+", message.head), _OPENING_WORDS):
        typed = word[0] if word.start() else word[0].lower()
        if len(fixed := message.corrections.get(typed, "")) > len(typed):
            return message.text[: word.start()] + fixed + message.text[word.end() :]
    return None
