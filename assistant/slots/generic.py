"""Arguments that can be read from an input model alone: by a field's `Slot`, its type or its name."""

from collections.abc import Iterable
from functools import cache

from assistant.slots.reasons import read_reason
from assistant.slots.sheet import Sheet
from assistant.words import quantities
from assistant.words.message import Kind, Mention, Message, pattern
from intents.blocks import FormField
from intents.forms import form_for, slot_of
from intents.registry import INTENTS
from services.kernel.dto import MAX_ROWS, Slot

_RECORDS = {Slot.CANDIDATE: Kind.CANDIDATE, Slot.JOB: Kind.JOB, Slot.INTAKE: Kind.ITEM, Slot.USER: Kind.USER}
_LITERALS = {"email": Kind.EMAIL, "phone": Kind.PHONE, "time_zone": Kind.ZONE}
_NOT_REFUSED = r"(?<!\bnot )(?<!\bnot a )(?<!\bnot an )(?<!instead of )(?<!rather than )"

# A choice is recognised by its own name, unless it is listed here, as `value` or as `field=value`.
_CHOICE_WORDS = {
    "best": r"top|best|strong\w*|highest|leading|front ?runners?|ranked|ranking",
    "worst": r"bottom|worst|weak\w*|lowest",
    "newest": r"new(?:est)?|latest|recent(?:ly)?",
    "longest_waiting": r"longest|oldest|stuck|stale|stalled",
    "rejected": r"reject(?:ed|s|ions)?|declined|turned down",
    "withdrawn": r"withdr[ae]wn?|withdrawals|(?:dropped|pulled) out",
    "any": r"any status|including (?:the )?rejected|ever applied|active or not",
    "open": r"(?<=.)open|^open(?= (?:roles|jobs|reqs|positions))|live|active",
    "draft": r"drafts?",
    "awaiting_approval": r"approvals?|sign[- ]?off|(?:not (?:yet )?)?approved|pending",
    "needs_review": r"reviewe?d?|fail\w*|errors?|problems?|unreadable|stuck|broken|attention|couldn'?t",
    "show=all": r"all recent|everything|finished|uploads?(?:ed)?|i sent",
    "waiting": r"being read",
    "reads": r"view\w*|look\w*|access(?:ed| log)|read(?:s|ing)?|open(?:ed)?|saw|seen",
    "refusals": r"refus\w+|denied|denials?|failed|tried|blocked",
    "changes": r"row changes|changed rows",
    "failed": r"fail\w*|errors?",
    "cv_field_extraction": r"pars\w+|extraction",
    "intent_classification": r"classif\w+",
    "hr_administrator": r"(?:hr )?admin(?:istrator)?",
    "hiring_manager": r"hiring manager|hm",
    "department_head": r"(?:department|dept) head|head of department|approver",
    "executive": r"exec(?:utive)?",
    "full_time": r"full[- ]?time|permanent",
    "contract": r"contract(?:or)?(?! law| management| negotiation)",
    "temporary": r"temp(?:orary)?|fixed[- ]term",
    "right": r"(?<!not )(?<!n't )(?:right|correct|good|helpful|spot on)|thumbs up",
    "wrong": r"wrong|incorrect|bad|unhelpful|(?:not|\w+n't) (?:right|correct|good|helpful)|thumbs down",
    "off": r"off|disable|stop|pause|kill",
    "on": r"on|enable|resume|start",
}
_PAY = r"(?:salary|pay)(?: range| band)?"
_CLEARABLE = {
    "email": r"e-?mail(?: address)?",
    "phone": r"(?:(?:tele)?phone|mobile|cell)(?: number)?|number",
    "location": r"location|city",
    "employer": r"employer|company",
    "title": r"(?:job )?title",
    "description": r"(?:job )?description",
    "employment_type": r"(?:employment|contract) type",
    "salary_min": _PAY,
    "salary_max": _PAY,
    "currency": _PAY,
}
_OWNER = r"(?:{candidate}|{job})"


def read_fields(sheet: Sheet) -> None:
    fields = sheet.intent.input_model.model_fields
    slots = {name: slot_of(field) for name, field in fields.items()}
    for name in fields:
        if not sheet.has(name) and (slots[name] is Slot.REASON or name.endswith("reason")):
            read_reason(sheet, name)
    for name, field in _form_fields(sheet.intent.name).items():
        if sheet.has(name) or name == "copy_of":
            continue
        if (slot := slots[name]) in _RECORDS:
            _read_record(sheet, name, _RECORDS[slot])
        elif slot is Slot.STAGE:
            sheet.put(name, stage_in(sheet.message))
        elif name in _LITERALS and (mention := sheet.message.take_mention(_LITERALS[name])):
            sheet.put(name, mention.value)
        elif field.kind == "date":
            _read_day(sheet, name)
        elif field.kind == "select":
            sheet.put(name, choice_in(sheet.message, name, field.options))
    if "limit" in fields:
        read_limit(sheet)
    for name in fields:
        if slots[name] is Slot.PROSE and not sheet.has(name):
            _read_prose(sheet, name, is_required=fields[name].is_required())


def choice_in(message: Message, name: str, values: Iterable[str]) -> str | None:
    for value in values:
        words = _CHOICE_WORDS.get(f"{name}={value}") or _CHOICE_WORDS.get(value) or value.replace("_", "[ _-]?")
        if (found := message.find(rf"{_NOT_REFUSED}\b(?:{words})\b")) and found.end() <= len(message.head):
            message.read(*found.span())
            return value
    return None


def read_cleared(sheet: Sheet) -> None:
    """Only a verb of removal whose whole object is the names of fields. What it would lose is always previewed."""
    fields = {name: words for name, words in _CLEARABLE.items() if name in sheet.intent.input_model.model_fields}
    one = rf"(?:the |current )*(?:{'|'.join(fields.values())})"
    found = sheet.message.find(
        rf"\b(?:remove|delete|clear|erase|wipe|drop|blank|take(?: off| out)?|get rid of) (?:the )?(?:{_OWNER} )?"
        rf"({one}(?:(?:,| and|, and) (?:{_OWNER} )?{one})*)"
        rf"(?=\W*$|\s*[,;]| (?:off|out|from|on|for|of|please|pls|and)\b)"
    )
    if found:
        cleared = [name for name, words in fields.items() if pattern(rf"\b(?:{words})\b").search(found[1])]
        sheet.put("clear", cleared)
        sheet.message.read(*found.span(1))
        sheet.message.read(found.start(), found.start() + len(found[0].split()[0]))
        sheet.is_exact = False


def stage_in(message: Message) -> str | None:
    mention = message.take_mention(Kind.STAGE)
    return mention.value if mention else None


def count_in(message: Message) -> int | None:
    number = quantities.NUMBER
    found = message.find(
        r"\b(?:top|best|first|bottom|worst|last|latest|newest"
        rf"|strongest|weakest|lowest|highest|show(?: me)?) ?({number})"
        rf"(?! ?(?:%|\+|years?|yrs?))|\b({number}) (?=(?:most )?"
        r"(?:best|top|strong|weak|worst|low|high|new|latest|recent|people|"
        r"candidates|applicants|results|rows))"
    )
    return quantities.number(message.read(*found.span(found.lastindex or 0))) if found else None


def _read_record(sheet: Sheet, name: str, kind: Kind) -> None:
    message = sheet.message
    mentions = (kind is Kind.USER and message.unread(Kind.EMAIL)) or message.unread(kind)
    outside_body = [each for each in mentions if each.end <= len(message.head)]
    is_required = sheet.intent.input_model.model_fields[name].is_required()
    if usable := outside_body or (mentions if is_required else []):
        first = next((each for each in usable if each.options or each.nearest), usable[0])
        if first.options or is_required or not (first.is_pointer and kind is Kind.CANDIDATE):
            sheet.put_record(name, first)
        _read_repeats(message, first)
        sheet.is_exact &= bool(outside_body) or len({each.value for each in mentions if not each.is_pointer}) < 2
    elif kind is Kind.USER and message.take(
        r"\b(?:(?:make|give|grant|add|remove|by) me|did i|myself|my (?:own )?access)\b"
    ):
        sheet.put(name, sheet.actor.email)


def _read_repeats(message: Message, mention: Mention) -> None:
    for other in message.unread(mention.kind):
        if other.options == mention.options and other.nearest == mention.nearest:
            message.read(other.start, other.end)


def _read_day(sheet: Sheet, name: str) -> None:
    """A lone day fills both `since` and `until`, unless a word says which end it is."""
    message = sheet.message
    if name == "until":
        found = message.find(r"\b(?:until|till|before|to|and) {day}")
        mentions = message.within(found.span(), Kind.DAY) if found else []
    else:
        found = message.find(r"(?<!until )(?<!till )(?<!before )(?<![^\s(])(since |after |from |between )?{day}")
        mentions = message.within(found.span(), Kind.DAY) if found else []
    if found and mentions and (span := sheet.days(name, mentions[0])):
        sheet.put(name, span[name == "until"].isoformat())
        if name == "since" and not found[1] and not message.unread(Kind.DAY):
            sheet.put("until", span[1].isoformat())


def read_version(sheet: Sheet) -> None:
    has_versions = "version" in sheet.intent.input_model.model_fields
    if has_versions and (found := sheet.message.take(r"\b(?:v|version ?)(\d{1,4})\b")):
        sheet.put("version", int(found[1]))


def read_limit(sheet: Sheet) -> None:
    if not sheet.has("limit") and (count := count_in(sheet.message)):
        sheet.put("limit", min(count, MAX_ROWS))
    if not sheet.has("limit") and sheet.message.take(
        r"\b(?:every(?:one|body)?|all(?! of\b| recent)|(?:full|whole|complete) list)\b"
    ):
        sheet.put("limit", MAX_ROWS)


def _read_prose(sheet: Sheet, name: str, *, is_required: bool) -> None:
    message = sheet.message
    if message.body_at is not None:
        body = message.read(message.body_at)
        is_quoted = body[:1] in '"“' and body[-1:] in '"”'
        sheet.put(name, body[1:-1] if is_quoted else body)
    elif is_required and not sheet.given and _says_something(sheet):
        sheet.put(name, message.read(0))
        sheet.is_exact = False


def _says_something(sheet: Sheet) -> bool:
    asking = r"add|make|leave|write|put|stick|save|a|new|quick|note|comment|on|for|to|about|i|want|can|you|please|pls"
    return any(word[0].lower() not in asking.split("|") for word in sheet.message.words())


@cache
def _form_fields(intent: str) -> dict[str, FormField]:
    fields = {field.name: field for field in form_for(INTENTS[intent], {}).fields}
    return {name: fields[name] for name in INTENTS[intent].input_model.model_fields if name in fields}
