"""Changes to a pipeline. A stage may be called anything, so names are read by where they stand in the sentence."""

import re
from typing import Any

from assistant.request import Doubt
from assistant.slots.sheet import Readers, Sheet
from assistant.words import pipelines as phrases
from assistant.words.marking import POLITE
from assistant.words.message import READ, Kind, Message, pattern
from services.pipeline.dto import ConfigurePipeline, ShowStages

_NEW_NAMES = ("add", "rename_to", "save_as")
_CHOICES = r"\b(?:applied|screening|assessment|interview|offer|allowed|forbidden|require|allow|forbid|drop)\b"


def read_change(sheet: Sheet) -> None:
    message = sheet.message
    if found := message.find(phrases.MAKE_DEFAULT):
        name = message.typed(found.span(1))
        if not re.search(r"\d{4}", name):
            sheet.put("template", None if name.lower() in ("it", "that", "this") else name)
            message.read(*found.span())
        sheet.put("make_default", True)
    _read_job(sheet)
    is_for_every_job = message.take(phrases.EVERY_JOB)
    _read_template_change(sheet)
    message.take(phrases.OF_THE_PIPELINE)
    if not sheet.has("job") and (found := message.take(phrases.UNKNOWN_JOB)):
        question = f"I can't find a job like “{message.typed(found.span(1)).strip()}”. Which job do you mean?"
        sheet.doubts.append(Doubt(field="job", question=question))
    joints = list(pattern(phrases.JOINT).finditer(message.shape))
    starts, ends = [0, *(joint.end() for joint in joints)], [*(joint.start() for joint in joints), len(message.shape)]
    for start, end in zip(starts, ends, strict=True):
        _read_clause(sheet, start, end)
    # Left over, these would be taken for a kind or a rule, although they may be a stage's name.
    while message.take(_CHOICES):
        pass
    is_for_a_template = is_for_every_job or sheet.has("template") or (sheet.has("stages") and sheet.has("save_as"))
    if not (sheet.given or sheet.has("job") or is_for_a_template):
        sheet.put("job", sheet.focus.job)


def read_which(sheet: Sheet) -> None:
    message = sheet.message
    _read_job(sheet)
    if not sheet.has("job"):
        _read_template(sheet)
    if not sheet.has("template") and message.take(r"\b(?:default|standard)\b"):
        sheet.put("template", "default")
    if not (sheet.has("job") or sheet.has("template") or message.find(r"\btemplates?\b")):
        sheet.put("job", sheet.focus.job)


def _read_job(sheet: Sheet) -> None:
    """Whatever else was taken for a job or a person is part of a name, as in "a design review stage"."""
    message = sheet.message
    spans = [found.span(found.lastindex or 0) for found in pattern(phrases.IS_A_JOB).finditer(message.shape)]
    jobs = message.unread(Kind.JOB)
    coded = [each for each in jobs if re.search(r"\d{4}", message.typed(each))]
    placed = [each for each in jobs if (each.start, each.end) in spans]
    job = next(iter(coded or placed[::-1] or (jobs if sheet.intent.input_model is ShowStages else [])), None)
    if job and not coded and pattern(r" (?:pipeline )?template\b").match(message.shape, job.end):
        job = None
    for mention in message.unread():
        if mention is not job and mention not in coded:
            message.unmark(mention)
    if job:
        message.take(phrases.OF_A_JOB)
        sheet.put_record("job", job)


def _read_template_change(sheet: Sheet) -> None:
    message = sheet.message
    if found := message.find(phrases.SAVE_AS):
        name = _name(message.typed(found.span(found.lastindex or 0)), message, is_new=True)
        message.read(*found.span())
        if name and name.lower() != "default":
            sheet.put("save_as", name)
        else:
            sheet.put("make_default", bool(name))
            sheet.doubts.append(Doubt(field="save_as", question="What should the template be called?"))
    if message.take(phrases.AS_DEFAULT):
        sheet.put("make_default", True)
    if message.find(phrases.DELETE_TEMPLATE):
        sheet.put("delete_template", True)
        _read_template(sheet)
        message.read(0)
    else:
        _read_template(sheet)


def _read_template(sheet: Sheet) -> None:
    if not sheet.has("template") and (found := sheet.message.take(phrases.TEMPLATE)):
        sheet.put("template", sheet.message.typed(found.span(found.lastindex or 0)).strip('"“”'))


def _read_clause(sheet: Sheet, start: int, end: int) -> None:
    message = sheet.message
    # As typed, because a new name must not be corrected as if it were a typo.
    left = (
        " " if mark == READ else typed
        for mark, typed in zip(message.shape[start:end], message.text[start:end], strict=True)
    )
    clause = " ".join("".join(left).replace("’", "'").split()).replace(" ,", ",").replace(" :", ":")
    clause = pattern(rf"^,? ?{POLITE}|(?:,? (?:please|pls|thanks))?[,.?! ]*$").sub("", clause)
    for source, implied in phrases.CLAUSES:
        if found := pattern(source).fullmatch(clause):
            arguments = implied | _arguments(found, message)
            if any(map(sheet.has, arguments)):
                question = (
                    f"That is two changes of one sort. Ask for “{clause}” separately, or list every stage in order."
                )
                sheet.doubts.append(Doubt(field="stages", question=question))
            else:
                sheet.arguments |= arguments
            message.read(start, end)
            return


def _arguments(found: re.Match[str], message: Message) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    for group, words in found.groupdict().items():
        if words is None:
            continue
        if group in ("stages", "listed"):
            names = re.split(r",? (?:and|then) |, ?| ?(?:-?>|→) ?", words)
            arguments["stages"] = [_name(name, message, is_new=True) for name in names if name.strip()]
        elif group == "last":
            arguments["before"] = "Hired"
        elif group == "kind":
            arguments["kind"] = words.lower()
        elif name := _name(words, message, is_new=group in _NEW_NAMES):
            arguments["after" if group == "between" else group] = [name] if group == "move_to" else name
    return arguments


def _name(words: str, message: Message, *, is_new: bool) -> str:
    name = (
        pattern(rf"^(?:(?:the|an?|another|new|extra)(?: |$))+|(?:^| ){phrases.STAGE}$")
        .sub("", words.strip())
        .strip(" \"'“”")
    )
    if is_new:
        return name[:1].upper() + name[1:]
    known = (
        label for label, source in message.stages.items() if pattern(rf"(?:{source})s?(?: round)?").fullmatch(name)
    )
    return next(known, "Hired" if name.lower() in ("hire", "hiring") else name)


READERS: Readers = [(ConfigurePipeline, read_change), (ShowStages, read_which)]
