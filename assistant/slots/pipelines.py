"""Changes to a pipeline. A stage may be called anything, so names are read by where they stand in the sentence."""

import re
from typing import Any

from assistant.request import Doubt
from assistant.slots.sheet import Readers, Sheet
from assistant.words.marking import JOB_NOUN, POLITE
from assistant.words.message import READ, Kind, Message, pattern
from services.pipeline.dto import ConfigurePipeline, ShowStages

_PIPELINE = r"(?:(?:hiring |interview )?(?:pipeline|process|workflow|board))"
_OF_A_JOB = (
    rf"(?:\b(?:to|for|on|in|into|from|of) (?:the )?)?{{job}}(?: {JOB_NOUN}(?:'s)?)?(?: {_PIPELINE})?|"
    rf"\b(?:to|for|on|in|into|from|of) (?:the|its|this|our) {_PIPELINE}"
)
_IS_A_JOB = (
    r"(?:^|\b(?:to|for|on|in|into|from|of|save|give|put|switch|make|let|reset|change"
    rf"|edit) )(?:the )?({{job}})(?! (?:stage|step|round|template)\b)|({{job}}) {_PIPELINE}"
)
_EVERY_JOB = (
    r"\b(?:(?:to|for|on|in|from|of|across) )?(?:(?:all|every) (?:the |our )?(?:jobs?|roles?|pipelines?)|everywhere"
    rf"|company[- ]wide|(?:the |our )?(?:company )?(?:default|standard) {_PIPELINE})\b"
)
_NOT_A_NAME = (
    r"(?!(?:the|a|an|our|which|what|as|to|for|on|in|from|of|new|pipeline|stage|use|uses|make|delete|remove|show|list"
    r"|this|that|any|each|all|does|is|me|apply|create|edit|change|drop|set|view|describe|open|switch)\b)"
)
_TEMPLATE = (
    rf"(?:\b(?:to|for|on|in|into|from|of|with) )?(?:\bthe |\bour )?(?:\btemplate (?:called |named )?{_NOT_A_NAME}"
    r"(\"[^\"]+\"|[\w&-]+(?: [\w&-]+){0,3}?)(?=\s*(?:$|[,.:;?]|[^\w\s]|(?:for|on|to|the|as|with|and|have|has)\b))"
    rf"|(\"[^\"]+\"|(?:\b{_NOT_A_NAME}[\w&-]+ ){{0,3}}\b{_NOT_A_NAME}[\w&-]+) (?:pipeline |stage )?template\b)"
)
_SAVE_AS = (
    r"\b(?:save|keep|store|copy|turn|clone)\b[^,;]*? (?:as|into|to) (?:an? |the )?(?:new |reusable )?(?:pipeline )?"
    r"(?:template\b:? ?(?:called |named )?)?([^,;.]*?)(?: template)?(?=\s*(?:$|[,;.]| and ))"
    r"|\b(?:create|make|add|new|set up|build) (?:an? )?(?:new )?(?:pipeline |stage )?template (?:called |named )?"
    r"(?!\w+ the default)([^,;.:]+?)(?=\s*(?:$|[,;.:]| (?:with|from|based on|and|using) ))"
)
_AS_DEFAULT = (
    r"(?:\band )?(?:\b(?:make it|as|be|is) )?(?:the|our)(?: new| company)? default\b(?! pipeline| template)"
    r"|\bby default|\bfor (?:all )?new jobs"
)
_JOINT = (
    r"(?:[,;.]\s+(?:and |then )*|\s(?:and|then)\s)(?=(?:add|insert|remove|delete|drop|rename|move|send|put|forbid"
    r"|allow|require|no|don't|count|they|its|everyone|anyone)\b)"
)

_STAGE = r"(?:stage|step)"
_PLACE = (
    r"(?:,? (?:right |just |straight )?(?:after (?P<after>.+?)|(?:before|ahead of) (?P<before>.+?)|between"
    r" (?P<between>.+?) and .+?|(?:at the end|last)(?P<last>)))"
)
_KIND = r"(?:as|an?|kind)(?: an?)? (?P<kind>applied|screening|assessment|interview|offer)(?: stage| kind)?"
_WHO = r"(?:(?:people|anyone|everyone|applicants|candidates|recruiters|us|them) )?"
_NO = (
    r"(?:no(?: more)?|never|forbid|ban|block|disallow|prevent|stop|do ?n'?t (?:allow|let)|do not (?:allow|let)"
    rf"|(?:nobody|no one) (?:can|may|should)|{_WHO}(?:can'?t|cannot|must not|may not)) {_WHO}(?:from |to )?"
)
_YES = rf"(?:allow|permit|enable|let|{_WHO}(?:can|may)) {_WHO}(?:to )?"
_SKIP = r"(?:stage )?(?:skip\w*|jump\w*)(?: (?:over|of|a|any|ahead|stages?|steps?))*(?: again)?"
_BACK = r"(?:(?:go|mov|send)\w* (?:\w+ )?back\w*|backwards? moves?)(?: a stage)?(?: again)?"
_MOVE = (
    r"(?:(?:a |the )?(?:mov|go|jump|skip)\w* )?(?:straight |directly |back )?(?:from )?(?P<from_stage>.+?)"
    r" (?:straight |directly |back )?(?:to|->|→|>) (?P<to_stage>.+)"
)
_GO_TO = (
    r"(?:(?:move|send|put|moving|sending) (?:them|everyone|anyone|whoever|people|its \w+|the \w+|applicants"
    r"|candidates)\b.*?|(?:they|everyone|anyone|its \w+)\b.*? go(?:es)?)(?: back)? (?:to|into|in) (?P<move_to>.+)"
)

# The first that fits a whole clause reads it. Its groups are arguments, beside those given here.
_CLAUSES: list[tuple[str, dict[str, Any]]] = [
    (_GO_TO, {}),
    (
        r"(?:remove|delete|drop|lift|scrap) the (?:rule|requirement|ban)(?: that| on| about| for"
        r"| against)?(?: requir\w+)?"
        r"(?: from)? (?P<from_stage>.+?) (?:is required |comes )?(?:before|to) (?P<to_stage>.+?)(?: is \w+)?",
        {"rule": "drop"},
    ),
    (
        r"(?:stop requiring|no longer require|do ?n'?t require) (?P<from_stage>.+?) before (?P<to_stage>.+)",
        {"rule": "drop"},
    ),
    (rf"{_NO}{_SKIP} or {_BACK}", {"skipping": "forbidden", "going_back": "forbidden"}),
    (
        rf"{_NO}{_SKIP}|(?:make )?(?:the )?stages (?:must be \w+ )?(?:in order|sequential|one at a time)",
        {"skipping": "forbidden"},
    ),
    (rf"{_YES}{_SKIP}", {"skipping": "allowed"}),
    (rf"{_NO}{_BACK}|(?:make )?(?:it )?forwards? only", {"going_back": "forbidden"}),
    (rf"{_YES}{_BACK}", {"going_back": "allowed"}),
    (
        rf"{_NO}(?:\w+ )??(?:to |get |reach )?(?P<to_stage>.+?) (?:without|before) (?P<from_stage>.+)",
        {"rule": "require"},
    ),
    (
        rf"(?:require|{_WHO}(?:must|ha(?:ve|s) to|needs? to) (?:pass|do|complete|go through|have))"
        r" (?P<from_stage>.+?) before (?P<to_stage>.+)",
        {"rule": "require"},
    ),
    (
        r"(?:make )?(?P<from_stage>.+?) (?:(?:is |should be )?(?:required|mandatory|compulsory)|must (?:come"
        r"|happen)) before (?P<to_stage>.+)",
        {"rule": "require"},
    ),
    (r"make (?P<from_stage>.+?) (?:required|mandatory|compulsory)", {"rule": "require", "to_stage": "Hired"}),
    (_NO + _MOVE, {"rule": "forbid"}),
    (_YES + _MOVE, {"rule": "allow"}),
    (
        r"(?:(?:set|make|change|reorder|use|with|give) )?(?:the |these )?(?:(?:stages|order)\b(?: (?:to|are|as"
        r"|should be))?:?|:) ?"
        r"(?P<stages>.+(?:,|>|→| then ).+)|with (?P<listed>.+,.+)",
        {},
    ),
    (r"(?:rename|relabel|change(?: the name of)?) (?P<stage>.+?) (?:to|as|into) (?P<rename_to>.+)", {}),
    (rf"call (?P<stage>.+? {_STAGE}) (?P<rename_to>.+?)(?: instead)?", {}),
    (r"(?P<stage>.+?) should be (?:called|named) (?P<rename_to>.+)", {}),
    (r"replace (?P<stage>.+?) with (?P<rename_to>.+)", {}),
    (r"rename (?P<stage>.+)", {}),
    (rf"(?:count|treat) (?:it |(?P<stage>.+?) ){_KIND}", {}),
    (
        rf"(?:add|insert|create|introduce|(?:i|we) (?:need|want)|put(?= an? )|new(?= {_STAGE})) (?:(?:an? "
        r"|another )?(?:new |extra )?"
        rf"{_STAGE}:?(?: called| named| for)? )?(?P<add>.+?)(?: as a {_STAGE})?(?:,? {_KIND})??{_PLACE}?",
        {},
    ),
    (rf"(?:(?:move|put|do|run) )?(?P<stage>.+?)(?: (?:should |must )?(?:comes?|go(?:es)?|be))?{_PLACE}", {}),
    (
        r"(?:remove|delete|drop|scrap|cut|get rid of|take out|(?:we )?do ?n'?t need|take(?=.* out$))"
        r" (?P<remove>.+?)(?: out| any ?more)?",
        {},
    ),
]
_NEW_NAMES = ("add", "rename_to", "save_as")
_CHOICES = r"\b(?:applied|screening|assessment|interview|offer|allowed|forbidden|require|allow|forbid|drop)\b"


def read_change(sheet: Sheet) -> None:
    message = sheet.message
    _read_job(sheet)
    is_for_every_job = message.take(_EVERY_JOB)
    _read_template_change(sheet)
    while message.take(_OF_A_JOB):
        pass
    joints = list(pattern(_JOINT).finditer(message.shape))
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
    spans = [found.span(found.lastindex or 0) for found in pattern(_IS_A_JOB).finditer(message.shape)]
    jobs = message.unread(Kind.JOB)
    coded = [each for each in jobs if re.search(r"\d{4}", message.typed(each))]
    placed = [each for each in jobs if (each.start, each.end) in spans]
    job = next(iter(coded or placed[::-1] or (jobs if sheet.intent.input_model is ShowStages else [])), None)
    if job and not coded and pattern(r" (?:pipeline )?template\b").match(message.shape, job.end):
        job = None
    for mention in list(message.mentions):
        if mention is not job and mention not in coded:
            message.unmark(mention)
    if job:
        shape = message.shape
        sheet.put_record("job", job)
        if sheet.intent.input_model is ConfigurePipeline:
            message.shape = shape  # The words around it are still to be taken with it.


def _read_template_change(sheet: Sheet) -> None:
    message = sheet.message
    if found := message.find(_SAVE_AS):
        name = _name(message.typed(found.span(found.lastindex or 0)), message, is_new=True)
        message.read(*found.span())
        if name and name.lower() != "default":
            sheet.put("save_as", name)
        else:
            sheet.put("make_default", bool(name))
            sheet.doubts.append(Doubt(field="save_as", question="What should the template be called?"))
    if found := message.find(
        r"\b(?:make|set|use) (?:the )?([\w -]+?)(?: template)? (?:as )?(?:the|our)(?: company)? default\b(?: \w+$)?"
    ):
        sheet.put("template", None if found[1].lower() in ("it", "that", "this") else message.typed(found.span(1)))
        sheet.put("make_default", True)
        message.read(*found.span())
    elif message.take(_AS_DEFAULT):
        sheet.put("make_default", True)
    if message.find(
        rf"^{POLITE}(?:delete|remove|drop|retire|get rid of) (?![^,;]*\b(?:from|in|on|of)\b.*template)(?=.*template)"
    ):
        sheet.put("delete_template", True)
        _read_template(sheet)
        message.read(0)
    else:
        _read_template(sheet)


def _read_template(sheet: Sheet) -> None:
    if not sheet.has("template") and (found := sheet.message.take(_TEMPLATE)):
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
    for source, implied in _CLAUSES:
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
        pattern(rf"^(?:(?:the|an?|another|new|extra)(?: |$))+|(?:^| ){_STAGE}$").sub("", words.strip()).strip(" \"'“”")
    )
    if is_new:
        return name[:1].upper() + name[1:]
    known = (
        label for label, source in message.stages.items() if pattern(rf"(?:{source})s?(?: round)?").fullmatch(name)
    )
    return next(known, "Hired" if name.lower() in ("hire", "hiring") else name)


READERS: Readers = [(ConfigurePipeline, read_change), (ShowStages, read_which)]
