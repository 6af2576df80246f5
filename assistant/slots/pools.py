"""Names of tags, pools and saved searches, whom they are for, and questions about people."""

import re

from assistant.request import Doubt
from assistant.slots.generic import count_in
from assistant.slots.reasons import read_reason
from assistant.slots.sheet import PEOPLE, Readers, Sheet
from assistant.words.marking import POLITE
from assistant.words.message import READ, Kind, Mention, Message, pattern
from services.comparison.dto import ComparePeople
from services.cv_questions.dto import AskAboutCv
from services.search.dto import Wanted
from services.talent_pool.dto import AddToPool, Rematch, RemoveFromPool, SaveSegment, ShowPools, TagPeople

_GROUP = r"(?:(?:talent |candidate )?pool|saved search|segment|(?:hot|watch) ?list|list|bench)\b(?! +pool\b)"
_THE = r"(?:the|my|our|an?|this|that)"
_OWN = rf"(?:(?:{_THE}|new|existing|whole|entire) )*+"
# A name may hold what looks like a job, a person or a date: "Data Analyst finalists 2026".
_WORD = rf"[^\s,;:!?\"{READ}]+"
_NAME = rf"([^,;:!?\"\n{READ}]+?)"
_END = (
    r"(?=\s*(?:$|[,;:!?(\"]|\.(?:\s|$)| - )"
    rf"|\s*{READ}| (?:please|pls|thanks|too|as well|for (?:me|now|later|future|next)|so|instead|again|any ?more)\b)"
)
_QUOTED = r"(?:\"([^\"]+)\"|(?<![\w\ue000-\ue0fe])'([^']+)'(?!\w))"
_CALLED = rf"\b(?:called|named|titled|(?:call|name) it|(?:under|with) the name(?: of)?):? {_NAME}"
_LEADS_IN = (
    r"(?:to|into|in|on|onto|from|of|off|under|me|show|open|run|rerun|list|view|delete|remove|drop|create|start|make"
    r"|check|match|rematch|search|does|is|up(?= \w+ \w+ pool))"
)
_BEFORE_GROUP = (
    rf"\b{_THE} {_OWN}((?:(?!{_THE} ){_WORD} ){{1,7}}?){_GROUP}",
    rf"(?:^|\b{_LEADS_IN} )((?:(?!(?:{_LEADS_IN}|{_THE}) ){_WORD} ){{1,4}}?){_GROUP}",
)
_AFTER_GROUP = (
    rf"\b{_GROUP}(?<!\blist):? (?:(?:for|of) )?"
    rf"(?!{{day}}|(?:for|of|to|in|do|are|is|we|i|please|pls|with|and|that|who|so|next|later|have|has)\b){_NAME}{_END}"
)
_NO_NAME = (
    rf"(?:(?:{_THE}|all|any|some|every|each|it|these|those|of|me|what|which|who|whats|is|are|in|how|many|future|later"
    rf"|file|mind|touch|radar|talent|saved|candidate|new|one|current|available|and|tags|{_GROUP}|pools|searches"
    r"|segments|search|show|create|start|make|delete|remove)\b[ ']*)+|(?:we|you|i) .*|.* of "
)
_JUST_LISTED = (
    r"\b(?:(?:all |every one )?(?:of )?(?:these|those|the above)(?: (?:people|candidates|results|applicants|ones))?"
    r"|(?:all )?the results|every(?:one|body)(?: (?:listed|shown|here|above|[io]n (?:this|that|the) list))?|the lot)"
    r"(?= (?:to|into|as|with the tag|out|off|except|but|in (?:the|a|my|our)|from (?:the|my|our))\b|\W*$| \S+\W*$)"
)
_SEVERAL = r"\b(?:every(?:one|body)|all|these|those|people|candidates|applicants|top)\b"
_BUT = r"\b(?:except(?: for)?|apart from|but not|other than)"
_UNTAG = r"\b(?:un-?(?:tag|label|star|flag|bookmark)|remove|delete|drop|clear|strip|off|no longer|get rid)\b"
_TAG = r"(?:tags?|labels?)"
_TAG_LIST = (
    rf"([^;:!?\n{READ}]+?)(?:\W*$| please| pls| for me|, (?:she|he|they|so|not)\b"
    r"| (?:except|but not|instead of|rather than|until|because|since|asap)\b)"
)
_TAGS = (
    r"(?<!\S)(#[^\W\d][\w-]*(?:(?:,| and)? #[\w-]+)*)",
    rf"\bun-?(?:tag|label) (?!{{candidate}}){_NAME} (?:from|on|off|for) {{candidate}}",
    rf"\b(?:add|put|stick|apply|remove|delete|drop|clear|strip|take(?: off)?|rid of|give {{candidate}}) {_OWN}"
    rf"(?!{_TAG}\b|{{candidate}} {_TAG}\b)(?:{{candidate}} )?{_NAME}(?: as(?: a)?)? {_TAG}\b",
    rf"(?:\b(?:un-?)?(?:{_TAG}|mark|flag)(?: (?:on|for|to))? (?:{PEOPLE}|{READ}+)|\btagged)"
    rf"(?::| as| with| ?-)? (?:(?:an?|the) )?(?:{_TAG} (?:of )?)?{_TAG_LIST}",
    rf"\b{_TAG}:? (?!(?:on|to|for|from|off)\b|{{candidate}}){_NAME}(?: (?:to|on|for|from|off) |{_END})",
)
_POOL_LEFT = rf"\b(?:move|transfer|switch) {PEOPLE} ((?:from|out of) {_OWN}{_NAME}(?: {_GROUP})?) (?:in)?to "
_FOR_NOBODY = r"\b(?:create|start|make|set up|new)\b"
_SEARCH_FOR = (
    r"\b(?:search|segment|filter|query)\b(?:.*? (?:for|of)|:) (?!later|next|me\b|future)"
    rf"([^{READ}]+?)(?:,? (?:as|called|named|and (?:call|name) it) ?{READ}.*|\W*)$"
)


def read_tags(sheet: Sheet) -> None:
    message = sheet.message
    _read_listed(sheet)
    words = _quoted(sheet) or _take_name(sheet, *_TAGS)
    if not words and (mark := message.find(r"\b(?:un-?)?(star|bookmark)\b")):
        words = "starred" if mark[1].lower() == "star" else "bookmarked"
    if message.take(_UNTAG):
        sheet.put("remove", True)
    sheet.put("tags", [tag for part in re.split(r",| and | (?=#)", words or "") if (tag := part.strip(" #\"'“”."))])
    _read_people(sheet)


def read_addition(sheet: Sheet) -> None:
    message = sheet.message
    read_reason(sheet, "reason")
    _read_listed(sheet)
    if left := message.find(_POOL_LEFT):
        message.read(*left.span(1))
    _read_pool(sheet, rf"\b(?:to|into|in|onto|under|as) {_OWN}{_NAME}{_END}")
    remark = message.find(rf"{READ}(?: ?{_GROUP})?(?:[,:;]| -) (?!{POLITE}$|except|but\b)(\w.*)")
    if remark and not sheet.has("reason") and not message.within(remark.span(1), Kind.CANDIDATE):
        sheet.put("reason", message.read(remark.start(1)))
    _read_people(sheet, may_be_nobody=bool(message.find(_FOR_NOBODY)) and not message.find(r"\b(?:add|put)\b"))


def pool_left(message: Message) -> str | None:
    """In "move Dana from Alumni to Finalists", Alumni."""
    found = message.find(_POOL_LEFT)
    return message.typed(found.span(2)) if found else None


def read_removal(sheet: Sheet) -> None:
    """Only a request with no "from" is for the whole pool, so a name that is nobody's cannot turn into one."""
    _read_listed(sheet)
    _read_pool(sheet, rf"\b(?:from|out of|off(?: of)?) {_OWN}{_NAME}{_END}")
    is_of_members = sheet.message.find(r"\b(?:from|out|off|in|belongs?)\b(?! (?:my|our|the) (?:pools|saved searches))")
    _read_people(sheet, may_be_nobody=not is_of_members)


def read_shown_pool(sheet: Sheet) -> None:
    if not sheet.message.find(r"\b(?:pools|searches|segments|tags)\b"):
        verbs = r"who(?:'s|s| is| are)(?: in| on)?|members of|run|open|show(?: me)?"
        _read_pool(sheet, rf"\b(?:{verbs}) {_OWN}{_NAME}{_END}")


def read_rematch(sheet: Sheet) -> None:
    """The job is read first, so that it is not taken for part of the pool's name."""
    message = sheet.message
    if jobs := [job for job in message.unread(Kind.JOB) if not pattern(f" {_GROUP}").match(message.shape, job.end)]:
        sheet.put_record("job", jobs[-1])
    sheet.put("pool", _quoted(sheet) or _take_name(sheet, *_BEFORE_GROUP))
    if not sheet.has("pool") and message.take(r"\b(?:pools|pooled|pool members)\b"):
        sheet.put("pooled_only", True)


def read_saved_search(sheet: Sheet) -> None:
    """Unless it says what to search for, it means the latest search."""
    message = sheet.message
    names = (rf"{_CALLED}(?: (?:for|with)\b|{_END})", rf".*\b(?:as|under|name this search):? {_NAME}{_END}")
    sheet.put("name", _take_name(sheet, *names) or _quoted(sheet))
    if found := message.find(_SEARCH_FOR):
        sheet.put("query", message.read(*found.span(1)))
    elif sheet.focus.search and not sheet.given:
        sheet.arguments |= {name: value for name, value in sheet.focus.search.items() if name in Wanted.model_fields}


def read_question(sheet: Sheet) -> None:
    """It leaves out the name, so that "and Lee?" can ask the same of someone else."""
    message, text = sheet.message, sheet.message.text
    people = message.unread(Kind.CANDIDATE)
    if who := next((each for each in people if each.options and not each.is_also_a_word), next(iter(people), None)):
        sheet.put_record("candidate", who)
        if not re.fullmatch(r"s?he|her|hi[ms]|the(?:y|m|ir)", message.typed(who), re.I):
            owns = "'s" * message.typed(who).endswith(("'s", "’s"))
            text = f"{text[: who.start]}the candidate{owns}{text[who.end :]}"
    if "question" not in sheet.given:
        sheet.put("question", text.strip())
    # A skill or an employer is an unknown word too, but only the subject can be a name that is nobody's.
    subject = None if who else message.find(r"^\W*(?:does|has|is|did|can|was) (?!(?:the|it|this|there) )\S+")
    message.read(subject.end() if subject else 0)


def read_compared(sheet: Sheet) -> None:
    message, focus = sheet.message, sheet.focus
    if not (focus.listed and message.find(r"\bfirst\b")):
        sheet.put("top", count_in(message))
    _read_listed(sheet)
    _read_several(sheet, message.unread(Kind.CANDIDATE))
    named = sheet.arguments.get("candidates", [])
    # "Compare with Lee" is about whoever was last spoken of.
    others = sheet.given.get("candidates") or [seen.code for seen in focus.people if len(focus.people) == 1]
    if len(named) == 1 and not sheet.has("top") and not sheet.doubts:
        sheet.put("candidates", named := list(dict.fromkeys([*others, *named])))
    if not message.unread(Kind.JOB) and not sheet.given:
        jobs = set(map(focus.job_of, named)) if named and not sheet.has("top") else {focus.job}
        sheet.put("job", jobs.pop() if len(jobs) == 1 else None)


def _read_pool(sheet: Sheet, bare: str) -> None:
    """`bare` finds a name that is given without the word "pool"."""
    called = rf"{_CALLED}(?: (?:with|for|and)(?= {{candidate}}| add| put)|{_END})"
    sources = (called, *_BEFORE_GROUP, _AFTER_GROUP, *([] if sheet.message.find(rf"\b{_GROUP}") else [bare]))
    pointed_at = sheet.focus.pool if sheet.message.take(r"\b(?:that|this|the same) pool\b") else None
    sheet.put("pool", pointed_at or _quoted(sheet) or _take_name(sheet, *sources))


def _quoted(sheet: Sheet) -> str | None:
    names = []
    while found := sheet.message.take(_QUOTED):
        names.append(sheet.message.typed(found.span(found.lastindex or 0)))
    return ", ".join(names) or None


def _take_name(sheet: Sheet, *sources: str) -> str | None:
    """The first match whose group is more than filler. A person who was clearly named is no part of a name."""
    message = sheet.message
    people = [each for each in message.mentions if each.kind is Kind.CANDIDATE and _is_surely_a_person(each)]
    for source in sources:
        position = 0
        while found := pattern(source).search(message.shape, position):
            start, end = found.span(1)
            if not any(start <= each.start < end for each in people) and not pattern(_NO_NAME).fullmatch(found[1]):
                return re.sub(r"(?i)^the ", "", message.read(start, start + len(found[1].rstrip())).strip(" ."))
            position = found.start() + 1
    return None


def _is_surely_a_person(mention: Mention) -> bool:
    return mention.is_pointer or bool(mention.options and not mention.is_guess and not mention.is_also_a_word)


def _read_listed(sheet: Sheet) -> None:
    """Words such as "the first three" or "everyone" mean rows that were just shown."""
    message = sheet.message
    listed = [seen.code for seen in sheet.focus.listed if seen.kind is Kind.CANDIDATE]
    if not listed or sheet.has("top") or message.find(rf"^(?:(?!{_BUT}).)*{{candidate}}"):
        return
    if (first := message.find(r"\b(?:the )?(?:top|first|best) ?(?=\w)")) and (count := count_in(message)):
        message.read(*first.span())
        sheet.put("candidates", listed[:count])
    elif message.take(_JUST_LISTED):
        sheet.put("candidates", listed)


def _read_people(sheet: Sheet, *, may_be_nobody: bool = False) -> None:
    message = sheet.message
    spared = message.take(f"{_BUT} {PEOPLE}")
    mentions = message.unread(Kind.CANDIDATE)
    if len(mentions) == 1 and not mentions[0].is_group and not sheet.has("candidates"):
        sheet.put_record("candidate", mentions[0])
    else:
        _read_several(sheet, mentions)
    if spared and (codes := sheet.arguments.get("candidates") or sheet.given.get("candidates")):
        left_out = {code for each in message.within(spared.span(), Kind.CANDIDATE) for code in each.options}
        sheet.arguments["candidates"] = [code for code in codes if code not in left_out]
    if sheet.has("candidate") or sheet.arguments.get("candidates") or sheet.doubts or may_be_nobody:
        return
    if sheet.given and not spared:
        return
    is_unnamed = all(sheet.lexicon.belongs_with(word[0].lower(), sheet.intent.name) for word in message.words())
    if len(sheet.focus.people) == 1 and is_unnamed and not spared and not message.find(_SEVERAL):
        sheet.put("candidate", sheet.focus.people[0].code)
        sheet.is_exact &= sheet.focus.is_just_named
    else:
        sheet.doubts.append(Doubt(field="candidate", question="Which candidate? Name them, or list them first."))


def _read_several(sheet: Sheet, mentions: list[Mention]) -> None:
    if mentions:
        sheet.arguments.setdefault("candidates", [])
    for mention in mentions:
        sheet.put_record("candidates", mention)


READERS: Readers = [
    (TagPeople, read_tags),
    (AddToPool, read_addition),
    (RemoveFromPool, read_removal),
    (ShowPools, read_shown_pool),
    (Rematch, read_rematch),
    (SaveSegment, read_saved_search),
    (AskAboutCv, read_question),
    (ComparePeople, read_compared),
]
