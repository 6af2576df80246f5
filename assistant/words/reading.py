"""From text to a message with everything that it mentions marked."""

import re
from collections.abc import Mapping, Sequence

from assistant.words.agencies import start_of_an_agency_name
from assistant.words.codes import mark_bare_candidates, mark_bare_jobs
from assistant.words.company import company_of
from assistant.words.cues import MORE, NO, YES
from assistant.words.jobs import mark_jobs
from assistant.words.lexicon import Lexicon
from assistant.words.marking import POLITE, STANDARD_STAGES, custom_stages_in, find_body, marked
from assistant.words.message import Kind, Mention, Message, pattern
from assistant.words.names import Names
from assistant.words.pools import end_of_a_pool_name
from assistant.words.spelling import correct_typos, with_opening_mended
from services.kernel.context import Context

# In "reject Dana for this and Lee for that", Lee is no part of Dana's reason.
_AND_ANOTHER = (
    rf"^{POLITE}(?P<verb>reject|decline|withdraw) {{candidate}} (?P<why>for|because) [^;.]*?\w,? and "
    r"(?={candidate} (?P=why) \w)"
)


def read_message(
    ctx: Context, text: str, lexicon: Lexicon, in_mind: Sequence[str], files: Mapping[str, str]
) -> Message:
    message = _read(ctx, text, lexicon, in_mind, files)
    if mended := with_opening_mended(message):
        text, message = mended, _read(ctx, mended, lexicon, in_mind, files)
    # Said in full, it needs nothing more of the classifier or the readers.
    if end := end_of_a_pool_name(ctx, message):
        return _read(ctx, f"{text[:end]} pool{text[end:]}", lexicon, in_mind, files)
    if again := message.find(_AND_ANOTHER):
        return _read(ctx, f"{text[: again.end()]}{again['verb']} {text[again.end() :]}", lexicon, in_mind, files)
    if start := start_of_an_agency_name(ctx, message):
        return _read(ctx, f"{text[:start]}the agency {text[start:]}", lexicon, in_mind, files)
    return message


def _read(ctx: Context, text: str, lexicon: Lexicon, in_mind: Sequence[str], files: Mapping[str, str]) -> Message:
    message = marked(text)
    if message.find(f"{YES}$|{NO}|{MORE}"):
        return message
    _mark_files(message, files)
    jobs, stages, colleagues = company_of(ctx)
    custom = stages - STANDARD_STAGES.keys()
    message.stages = {label: _spelling(label) for label in sorted(custom, key=lambda label: (-len(label), label))}
    message.stages |= STANDARD_STAGES
    # A stage such as Design Review must not be taken for a job, a person or a typo.
    shielded = [message.mark(Mention(Kind.STAGE, *span)) for span in custom_stages_in(message)]
    mark_jobs(message, jobs, lexicon)
    mark_bare_jobs(message, jobs)
    named = {mention.value for mention in message.unread(Kind.JOB)}
    Names(ctx, message, lexicon, colleagues, in_mind, next((job.pk for job in jobs if job.code in named), 0)).mark()
    mark_bare_candidates(ctx, message, lexicon)
    find_body(message)
    correct_typos(message, lexicon)
    for mention in shielded:
        if mention in message.mentions:
            message.unmark(mention)
    find_body(message)
    return message


def _spelling(label: str) -> str:
    """Take-home is also "take home" and "takehome"."""
    return r"[ &/+#.'()-]{0,3}".join(map(re.escape, re.findall(r"[^\W_]+", label)))


def _mark_files(message: Message, files: Mapping[str, str]) -> None:
    """By the whole name, with its extension: "dana" alone is a person."""
    for name in sorted({name for name in files.values() if "." in name}, key=len, reverse=True):
        options = {code: f"{name} ({code})" for code, other in files.items() if other.lower() == name.lower()}
        if found := re.search(rf"(?<![\w.-]){re.escape(name)}(?!\w)", message.shape, re.IGNORECASE):
            message.mark(Mention(Kind.ITEM, *found.span(), options))


def mark_stages(message: Message) -> None:
    """Only once the intent is known, because "interview" and "offer" are not always stages. Long names go first."""
    for label, spellings in message.stages.items():
        for found in pattern(rf"\b(?:{spellings})\b(?: (?:stage|round|step|phase))?").finditer(message.head):
            message.mark(Mention(Kind.STAGE, *found.span(), {label: label}))
