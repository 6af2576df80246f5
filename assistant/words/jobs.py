"""Jobs by nickname: "backend", "the analyst role", "sr eng", "the Leeds job"."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz.distance import OSA, Prefix

from assistant.words.company import JobLabel
from assistant.words.lexicon import Lexicon
from assistant.words.marking import JOB_NOUN
from assistant.words.message import Kind, Mention, Message, pattern
from assistant.words.quantities import NUMBER_WORDS
from assistant.words.spelling import fold, neighbours
from services.config.dto import bundled_vocabulary

_SHORT_FOR = {
    "sr": "senior", "snr": "senior", "jr": "junior", "mgr": "manager", "eng": "engineer", "dev": "engineer",
    "devs": "engineer", "developer": "engineer", "developers": "engineer", "swe": "engineer", "mktg": "marketing",
    "acct": "accountant", "ops": "operations", "ux": "designer", "nyc": "york", "ny": "york",
}  # fmt: skip
_LEVELS = {"senior", "junior", "lead", "staff", "principal", "chief", "assistant", "graduate", "intern", "trainee"}
_RANKS = _LEVELS | {"head", "manager", "new"}
_TRADE = (
    r"^(?!(?:under|after|other|order|later|lower|higher|better|either|rather|together|number|active|applicant|\w*list)$)"
    r"\w{3,}(?:er|or|ist|yst|ant|ect|ian|ive)$"
)
ANY_JOB = (
    "whole", "full", "current", "pending", "draft", "hiring", "entire", "latest", "existing", "updated", "open", "new",
    "same", "good", "a", "an", *NUMBER_WORDS,
)  # fmt: skip
"""Words that can stand before any job's name."""
_JOINING = {"of", "and", "the", "in", "for", "to", "a"}
_ARTICLE = r"\b(?:the|our|my) $"
_ODDS = 20


def mark_jobs(message: Message, jobs: Sequence[JobLabel], lexicon: Lexicon) -> None:
    index = _Index.of(tuple(jobs))
    words = list(message.words())
    position = 0
    while position < len(words):
        length, found, title_words = index.longest_run(message, words[position:], lexicon)
        run = words[position : position + length]
        if run and _means_a_job(message, run, title_words, lexicon):
            exact = {job for job in found if set(_words(job.title)) == set(title_words)}
            start, end = _whole_title(message, run, title_words, found, index, lexicon)
            if (start, end) == (run[0].start(), run[-1].end()):
                mention = _mark(message, start, end, sorted(exact or found))
                # "Product owner" may be the owner of the product job, or another job.
                mention.is_guess = not exact and mention.end == end and _is_a_trade(neighbours(message, start, end)[1])
            elif _is_particular(message, start, end):
                mention = _mark(message, start, end, sorted(found))
                mention.options, mention.nearest = {}, mention.options
            position += sum(word.start() < end for word in words[position:])
        else:
            position += 1
    for unknown in pattern(rf"\b(?:the|our) ((?:(?!the )[\w-]+ ){{1,2}}){JOB_NOUN}\b").finditer(message.shape):
        if fold(unknown[1].split()[-1]) not in lexicon and not lexicon.corrected(fold(unknown[1].split()[-1])):
            message.mark(Mention(Kind.JOB, *unknown.span()))
    for coded in message.unread(Kind.JOB):
        # Before a job, "post" is a verb unless it has an article.
        if noun := pattern(rf"\b(?!(?<!the )post ){JOB_NOUN} $").search(message.shape, 0, coded.start):
            message.mark(Mention(Kind.JOB, noun.start(), coded.end, coded.options))


class _Index:
    def __init__(self, jobs: Sequence[JobLabel]) -> None:
        self.titles: dict[str, set[JobLabel]] = defaultdict(set)
        self.places: dict[str, set[JobLabel]] = defaultdict(set)
        self.initials: dict[str, set[JobLabel]] = defaultdict(set)
        for job in jobs:
            for word in _words(job.title):
                self.titles[word].add(job)
            for word in _words(f"{job.location or ''} {job.department or ''}"):
                self.places[word].add(job)
            self.initials["".join(word[0] for word in _words(job.title))].add(job)

    @staticmethod
    @lru_cache(maxsize=128)
    def of(jobs: tuple[JobLabel, ...]) -> "_Index":
        return _Index(jobs)

    def longest_run(
        self, message: Message, words: Sequence[re.Match[str]], lexicon: Lexicon
    ) -> tuple[int, set[JobLabel], list[str]]:
        """How many words in a row describe the same jobs, those jobs, and the title words among them."""
        found: set[JobLabel] = set()
        title_words: list[str] = []
        length = position = 0
        while position < min(len(words), 8):
            if position and message.shape[words[position - 1].end() : words[position].start()] not in (" ", ", ", "/"):
                break
            word, pair = fold(words[position][0]), "".join(fold(each[0]) for each in words[position : position + 2])
            step = 2 if pair != word and pair in self.titles else 1
            position += step
            if found and word in ("of", "in"):
                continue
            alike = [pair] if step == 2 else self._alike(word, lexicon)
            jobs = set().union(*(self.titles[each] for each in alike)) or self.places.get(word, set())
            if not jobs and len(word) > 1 and word not in lexicon:
                jobs = self.initials.get(word, set())
            if not (jobs := jobs & found if found else jobs):
                break
            found, length = jobs, position
            title_words += alike
        return length, found, title_words

    def _alike(self, word: str, lexicon: Lexicon) -> list[str]:
        for spelling in (word, word.removesuffix("s"), _SHORT_FOR.get(word)):
            if spelling in self.titles:
                return [spelling]
        return [
            other
            for other in self.titles
            if other[0] == word[:1]
            and (
                Prefix.similarity(word, other) >= max(6, min(len(word), len(other)) - 3)
                or (len(word) > 4 and word not in lexicon and OSA.distance(word, other) == 1)
            )
        ]


def _means_a_job(message: Message, run: Sequence[re.Match[str]], title_words: list[str], lexicon: Lexicon) -> bool:
    start, end = run[0].start(), run[-1].end()
    if pattern(rf" (?:{JOB_NOUN}|pipeline)\b").match(message.shape, end):
        return fold(run[-1][0]) != "new"
    if not title_words:
        return (
            bool(pattern(r" (?:one|applicants|candidates)\b").match(message.shape, end)) and run[-1][0] not in lexicon
        )
    word = fold(run[0][0])
    before, after = neighbours(message, start, end)
    follows_a_skill = bundled_vocabulary().get(before) and not lexicon.has_pair(before, "{job}")
    if follows_a_skill and (len(run) == 1 or word.endswith("s")):
        return False  # "Python developers" are a kind of person, and so are "Python developers in Leeds".
    if len(run) > 1:
        return True
    is_owned = pattern(r"(?:'s|{candidate}) $").search(message.shape, 0, start) or after == "of"
    if is_owned and word in lexicon:
        return False  # As in "her data".
    is_its_place = not after and lexicon.has_pair(before, "{job}") and not lexicon.has_pair(before, word)
    return title_words[0] not in _RANKS and (
        not lexicon.is_common(word) or is_its_place or lexicon.odds("{job}", before, word, after) > _ODDS
    )


def _whole_title(
    message: Message,
    run: Sequence[re.Match[str]],
    title_words: list[str],
    jobs: set[JobLabel],
    index: _Index,
    lexicon: Lexicon,
) -> tuple[int, int]:
    """The run, with any word beside it that makes it another job's title: "data engineer" is no backend engineer."""
    start, end = run[0].start(), run[-1].end()
    titles = [[word for word in _words(job.title) if word not in _LEVELS] for job in jobs]
    if before := pattern(r"(\b(?:the|our|my) )?(?<![\w'-])([^\W\d][\w+#-]*) $").search(message.shape, 0, start):
        word = fold(before[2])
        word = _SHORT_FOR.get(word) or lexicon.corrected(word) or word
        has_room = not any(title[0] in title_words for title in titles if title) or (
            before[1] and pattern(rf" {JOB_NOUN}\b").match(message.shape, end)
        )
        is_usual = lexicon.has_pair(word, "{job}") or word in ANY_JOB or (not before.start(2) and word in lexicon)
        if word in _LEVELS or word in index.titles or (has_room and not is_usual):
            start = before.start(2)
    if after := pattern(rf" ([^\W\d]+)\b( {JOB_NOUN}\b)?").match(message.shape, end):
        word = fold(after[1])
        word = word[:-1] if word.endswith("s") and word[:-1] in index.titles else word
        has_room = after[2] or (_is_a_trade(word) and not any(set(title[-1:]) & {*title_words} for title in titles))
        may_follow = lexicon.has_pair("{job}", word) and not (after[2] and _is_a_trade(word))
        is_usual = may_follow or bool(re.fullmatch(JOB_NOUN, word))
        if word in _LEVELS or _SHORT_FOR.get(word, word) in index.titles or (has_room and not is_usual):
            end = after.end(1)
    return start, end


def _is_a_trade(word: str) -> bool:
    return bool(re.search(_TRADE, word))


def _is_particular(message: Message, start: int, end: int) -> bool:
    """Not so a job that is yet to be drafted, or a kind of person, as in "find data engineers"."""
    if pattern(r"(?:\b(?:an?|new|as)|^(?:draft|create|hire)) $").search(message.shape, 0, start):
        return False
    return message.shape[end - 1] != "s" or bool(pattern(r"\b(?:the|our|my|on|to) $").search(message.shape, 0, start))


def _mark(message: Message, start: int, end: int, jobs: Sequence[JobLabel]) -> Mention:
    if article := pattern(_ARTICLE).search(message.shape, 0, start):
        start = article.start()
    if noun := pattern(rf" (?:{JOB_NOUN}|one)\b(?! description| spec)(?:'s)?").match(message.shape, end):
        end = noun.end()
    labels = {job.code: ", ".join(filter(None, (f"{job.title} ({job.code})", job.location))) for job in jobs}
    return message.mark(Mention(Kind.JOB, start, end, labels))


def _words(text: str) -> list[str]:
    return [word for word in map(fold, re.findall(r"[\w'-]+", text)) if word and word not in _JOINING]
