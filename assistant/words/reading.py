"""From text to a message with everything that it mentions marked."""

import re
from collections.abc import Mapping, Sequence

from assistant.words.cues import MORE, NO, YES
from assistant.words.jobs import mark_jobs
from assistant.words.lexicon import Lexicon
from assistant.words.marking import find_body, marked
from assistant.words.message import Kind, Mention, Message, pattern
from assistant.words.names import Names
from assistant.words.spelling import correct_typos
from services.kernel.context import Context
from services.pipeline.service import stages
from services.requisition.service import job_labels

_STAGE_NICKNAMES = {
    "screening": r"(?:phone )?screen(?:ing)?|screened",
    "assessment": r"assess?ments?|assess|test(?:ing)?(?= stage)",
    "interview": r"interviews?|interviewing|intervi?ew|intrview|onsite",
    "offer": r"offer",
}


def read_message(
    ctx: Context, text: str, lexicon: Lexicon, in_mind: Sequence[str], files: Mapping[str, str]
) -> Message:
    message = marked(text)
    if message.find(f"{YES}$|{NO}|{MORE}"):
        return message
    _mark_files(message, files)
    jobs = job_labels(ctx)
    mark_jobs(message, jobs, lexicon)
    named = {mention.value for mention in message.unread(Kind.JOB)}
    Names(ctx, message, lexicon, in_mind, next((job.pk for job in jobs if job.code in named), 0)).mark()
    find_body(message)
    correct_typos(message, lexicon)
    find_body(message)
    message.stages = {
        stage.label: "|".join(filter(None, (re.escape(stage.label), _STAGE_NICKNAMES.get(stage.key))))
        for stage in stages(ctx)
    }
    return message


def _mark_files(message: Message, files: Mapping[str, str]) -> None:
    """By the whole name, with its extension: "dana" alone is a person."""
    for name in sorted({name for name in files.values() if "." in name}, key=len, reverse=True):
        options = {code: f"{name} ({code})" for code, other in files.items() if other.lower() == name.lower()}
        if found := re.search(rf"(?<![\w.-]){re.escape(name)}(?!\w)", message.shape, re.IGNORECASE):
            message.mark(Mention(Kind.ITEM, *found.span(), options))


def mark_stages(message: Message) -> None:
    """Only once the intent is known, because "interview" and "offer" are not always stages."""
    for label, spellings in sorted(message.stages.items(), key=lambda item: -len(item[0])):
        for found in pattern(rf"\b(?:{spellings})\b(?: (?:stage|round|step|phase))?").finditer(message.head):
            message.mark(Mention(Kind.STAGE, *found.span(), {label: label}))
