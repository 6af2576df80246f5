"""A job's terms and requirements, as people type them."""

import re
from typing import get_args

from assistant.request import Doubt
from assistant.slots import approvals
from assistant.slots.generic import choice_in, read_cleared
from assistant.slots.questions import read_questions, read_removed_questions, read_whereabouts
from assistant.slots.sheet import AFTER_A_VALUE, VALUE, Readers, Sheet, titled
from assistant.words import quantities
from assistant.words.marking import JOB_NOUN, POLITE
from assistant.words.message import READ, Kind, Message, pattern
from services.requisition.dto import DraftJob, EditJob, EmploymentType, ListJobs, RequirementChanges

_PASTED_WORDS = 60
_MUST = (
    r"must[- ]haves?|must(?![- ]have)(?: know| be)?|mandatory|essential|required|requires?|requiring|requirements?"
    r"|needs?|needing"
)
_NICE = r"nice[- ]to[- ]haves?|good to have|optional|ideally|preferably|preferred|desirable|bonus(?: for| points for)?"
_IS = r"(?: (?:is|are|would be))?(?: (?:only|just|really|also))?(?: an?)?"
_WELCOME = rf"plus|nice|great|good|helpful|useful|handy|welcome|(?:(?:is|are)(?:n'?t| not)|not)(?: an?)? (?:{_MUST})"
"""These say that it is a nice-to-have, but only after it."""
_CUE = (
    rf"\b(?:({_MUST})|({_NICE})|with|skills?|who knows)\b"
    rf"(?!\s*(?:$|[,;.)]|{READ}| (?:and|on|for|to|in)\b))\s*(?:are\b|is\b|:)?"
)
# The service splits a list, because it knows that "health and safety" is one skill.
_SEPARATOR = rf"(?:[;\n]|\.(?=\s|$)|\bbut\b|{READ}+)(?![^(]*\))"
_PRIORITY_LAST = (
    rf"(?:(?<=[,;{READ}])|(?<=\. )|(?<=\bbut ))(?!\s*not? )((?:(?!{_MUST}|{_NICE}|\. |\bbut )[^,;{READ}])*?\w[+#]*)"
    rf"{_IS} (?:({_MUST})|{_NICE}|{_WELCOME})(?: too| as well)?(?=\s*(?:$|[,;.]))"
)
_PADDING = (
    r"^(?:\W|\b(?:an?|and|the|also|some|strong|good|solid|have|has|know|should|it|to|be|both)\b)+(?<![.])|"
    r"(?:\W(?<![+#)%])|\b(?:too|and|also|as well|please|pls|skills?"
    r"|requirements?|to|on|for|from|in|of|the|spec|list)\b)+$"
)
_ASKING = (
    rf"^\W*{POLITE}(?:(?:we|i)(?:'re|'m| are| am| have)? )?(?:(?:need to|want to|looking to|start) )?"
    r"(?:(?:draft|create|open|add|make|write|start|raise|set up|spin up"
    r"|put together|hire|hiring|need|recruit|looking for)(?: up| me| us)? )*"
    rf"(?:an? |the )?(?:new )?(?:(?:{JOB_NOUN}|jd|headcount|backfill|draft|spec|description)\b[\s:,-]*)*"
    r"(?:(?:for|called|titled|named|as|the post of)\b\s*)*(?:an? )?(?:new )?"
)
_SOMEONE_NEEDS = (
    r"^\W*(?:{user}(?: team)?|(?:the |our |my )?\w+(?: team)?) "
    r"(?:needs|wants(?: to hire| to open)?|is (?:looking for|hiring)|has asked for) "
    rf"(?:an?|another|(?={quantities.NUMBER} ))(?: ?new)?(?: {JOB_NOUN} for an?)? ?"
)
_CLOSING_REQUEST = (
    rf"(?<=[,.;-] ){POLITE}(?:set (?:that|it|this|one) up|(?:draft|create|open|raise) (?:that|it|this|one))"
    r"(?: for (?:me|us))?(?:,? please| pls)?\W*$"
)
_COPY = r"\b(?:copy(?: of)?|clone|duplicate|like|based on|same as|similar to|another|use|from) {job}"
_PLACE = (
    rf"((?:(?!\s+(?:and|but|with|for|at|on|paying|salary|who|office|{JOB_NOUN}|{_MUST}|{_NICE}"
    rf"|{AFTER_A_VALUE})\b)"
    r"(?:[^\W\d]|[ '](?=[^\W\d])|(?<=\w)-))+)"
)
_WHERE = rf"\b(?:in|for(?= (?:(?:the|our) \w+ office|[^\W\d]+)\W*$)(?<!^for)) (?:our |the )?{_PLACE}(?: office)?"
_BECOMES = r"(?: (?:of|for|on) (?:\ue0ff+|the job))?(?: from [^\W\d]+)?(?:\s*[:=]| (?:is now|is|to|should be))\s*"
_FACTORS = {"twice": 2, "double": 2, "three times": 3, "triple": 3, "half": 0.5, "halve": 0.5}
_JOB_FILLER = (
    "a active all am any anything are at can current currently department desk do every fill for give have hiring i in "
    "is job jobs list live many me moment my need needs now of on open opening openings our overview own please pls "
    "position positions re recruiting req reqs requisition requisitions right role roles searches see show team that "
    "the there to trying vacancies vacancy waiting we were what whats which working yet you how been havent"
)


def read_draft(sheet: Sheet) -> None:
    message = sheet.message
    copied = message.find(_COPY)
    for job in message.unread(Kind.JOB):
        if (copied and job.end == copied.end()) or re.search(r"\d{4}", message.typed(job)):
            sheet.put_record("copy_of", job)
    someone_asks = message.take(_SOMEONE_NEEDS) if message.body_at is None and not sheet.given else None
    _free_names(message)
    if message.body_at is not None or len(message.text.split()) > _PASTED_WORDS:
        _read_pasted(sheet)
        return
    read_questions(sheet, "requirements", "questions")
    read_whereabouts(sheet, "requirements")
    message.take(_CLOSING_REQUEST)
    asking = (someone_asks or message.take(_ASKING)) if not sheet.has("copy_of") and not sheet.given else None
    sheet.is_exact &= not asking or bool(asking[0])  # With no word of asking, any sentence would pass for a title.
    if asking and (count := message.take(rf"(?<={READ})({quantities.NUMBER}) (?=[a-z])")):
        sheet.put("vacancies", quantities.number(count[1]))
    _read_terms(sheet)
    cue = message.find(_CUE)
    stop = cue.start() if cue else len(message.shape)
    if place := pattern(_WHERE).search(message.shape, 0, stop):
        sheet.put("location", titled(message.typed(place.span(1))))
        message.read(*place.span())
    if not asking:
        sheet.put_phrase("title", rf"(?:\b(?:called|titled|named|title{_BECOMES})|{READ} as(?: an?)? )\s*{VALUE}")
    elif title := pattern(rf"[\s{READ}]*([^\W\d_](?:(?! - |\.\s)[^,;:(\n{READ}])*)").match(message.shape, 0, stop):
        words = message.read(*title.span(1))
        words = (
            pattern(rf"(?:^|\s)(?:{JOB_NOUN}|jd|please|pls|for|at|on|that|who|which|paying)\b.*")
            .sub("", words)
            .strip(" .?!")
        )
        sheet.put("title", titled(words.removesuffix("s") if sheet.arguments.get("vacancies", 1) > 1 else words))
    sheet.put("requirements", [*_requirements(sheet), *sheet.arguments.get("requirements", ())])


def _read_job_changed(sheet: Sheet) -> None:
    message = sheet.message
    if message.body_at is None:
        read_questions(sheet, "add_requirements", "add_questions")
    if jobs := message.unread(Kind.JOB):
        pointed = [job for job in jobs if re.search(r"\d{4}", message.typed(job))] or [
            job
            for job in jobs
            if pattern(r"\b(?:to|on|for|from|of|in|rename|edit|update) $").search(message.shape, 0, job.start)
        ]
        sheet.put_record("job", (pointed or jobs)[0])
    _free_names(message)
    if message.body_at is None:
        read_whereabouts(sheet, "add_requirements")


def read_edit(sheet: Sheet) -> None:
    message = sheet.message
    if message.body_at is not None:
        sheet.put("description", message.read(message.body_at))
    read_removed_questions(sheet)
    sheet.put_phrase("title", rf"\b(?:(?:rename|retitle) (?:{READ}+|it) (?:to|as) |title{_BECOMES}|call it ){VALUE}")
    sheet.put("title", titled(sheet.arguments.get("title", "")))
    if (place := message.find(rf"\b(?:make it|it'?s|it is|should be)(?: in)? {_PLACE}")) and quantities.zone(place[1]):
        sheet.put("location", message.typed(place.span(1)))
        message.read(*place.span())
    sheet.put_phrase("location", rf"\b(?:re)?(?:move|locate) (?:{READ}+|it) to (?:the |our )?{_PLACE}(?: office)?")
    _read_terms(sheet)


def read_requirement_changes(sheet: Sheet) -> None:
    _read_reweighing(sheet)
    added, removed = _amendments(sheet)
    sheet.put("add_requirements", [*added, *_requirements(sheet), *sheet.arguments.get("add_requirements", ())])
    sheet.put("remove_requirements", removed)


def read_job_filter(sheet: Sheet) -> None:
    message = sheet.message
    owns = message.find(r"\b(?:does|is|for|by) ({user})(?: (?:have|own|run\w*|work\w*|handl\w+)|\W*$)")
    owner = [message.read(*owns.span(1))] if owns else []
    _free_names(message)
    if message.take(r"\b(?:on[- ](?:hold|ice)|paused|frozen|shelved)\b"):
        sheet.put("status", "on_hold")
    elif message.take(r"\b(?:closed?|filled|cancell?ed|archived)\b"):
        sheet.put("status", "closed")
    else:
        sheet.put("status", choice_in(message, "status", ("awaiting_approval", "draft", "open")))
    if message.take(r"\b(?:my|mine|(?:am|do) i|i own)\b") and sheet.arguments.get("status") != "awaiting_approval":
        sheet.put("mine", True)
    words = [word for word in message.words() if word[0].lower().replace("'", "") not in _JOB_FILLER.split()]
    telling = [word for word in words if not sheet.lexicon.is_everyday(word[0].lower()) and not word[0].isdigit()]
    describing = (message.read(*word.span()) for word in telling if _could_describe(message, word))
    sheet.put("matching", re.sub(r"['’]s\b", "", " ".join([*owner, *describing])))


def _could_describe(message: Message, word: re.Match[str]) -> bool:
    follows = pattern(r"\b(?:in|for|at) (?:the |\w+ )?$").search(message.text, 0, word.start())
    return bool(follows or pattern(rf"(?: \w+)? (?:{JOB_NOUN}s|vacancies)").match(message.text, word.end()))


def _free_names(message: Message) -> None:
    for mention in message.unread(Kind.JOB, Kind.CANDIDATE, Kind.USER, Kind.STAGE):
        message.unmark(mention)


def _read_pasted(sheet: Sheet) -> None:
    """The service suggests the requirements. The title is a guess, so the draft is previewed."""
    message = sheet.message
    first_line, _, rest = message.text.partition("\n")
    asks_first = message.body_at is None and pattern(rf"^{POLITE}(?:draft|create|make|new job|here)\b").match(
        first_line
    )
    description = rest.strip() if asks_first and rest else message.text[message.body_at or 0 :].strip()
    titles = (
        r"(?m)^(?:job )?(?:title|position|role)\s*:\s*(.{3,80})$",
        r"\A\W*(?!about\b)((?:[\w/&+#-]+ ?){1,6})(?:\n|\s[-–(|,])",
        r"\b(?:looking for|hiring|seeking|recruiting) an? (?:experienced "
        r"|talented )?((?:[\w/&+#-]+ ){0,3}?[\w-]+)(?= (?:to|who|with|in|for)\b|[.,])",
    )
    sheet.put(
        "title",
        next((titled(found[1].strip()) for source in titles if (found := pattern(source).search(description))), None),
    )
    sheet.put("description", description)
    _read_salary(sheet)
    message.read(0)
    sheet.is_exact = False


def _read_terms(sheet: Sheet) -> None:
    message, number = sheet.message, quantities.NUMBER
    _read_salary(sheet)
    sheet.put("employment_type", choice_in(message, "employment_type", get_args(EmploymentType)))
    heads = r"(?:openings?|vacanc(?:y|ies)|heads?(?:count)?|positions|hires|seats)"
    if found := message.take(rf"\b({number}) {heads}\b|\b{heads}(?:{_BECOMES}| of | )({number})"):
        sheet.put("vacancies", quantities.number(found[1] or found[2]))
    sheet.put_phrase("department", rf"\b(?:department|dept){_BECOMES}{_PLACE}")
    sheet.put_phrase("department", r"\b(?:in|for) (?:the |our )?(\w+) (?:department|dept|team)\b")
    sheet.put_phrase("brand", rf"\bbrand{_BECOMES}{_PLACE}")
    sheet.put_phrase("location", rf"\b(?:location(?:{_BECOMES}| (?!of |for ))|(?:based|located) in ){_PLACE}")
    sheet.put_phrase(
        "location", r"(?<!not )(?<!n't )(?<!no longer )\b(?:fully )?(remote)(?=\W*$|\s*[,;-]| [\ue000-\ue0ff])"
    )
    for part in pattern(r"(?:(?<=[,;(-])|\bin\b)\s*([^\W\d]+(?: [^\W\d]+)?)\s*(?=$|[,;).\ue0ff-])").finditer(
        message.shape
    ):
        if not sheet.has("location") and quantities.zone(part[1]):
            sheet.put("location", message.typed(part.span(1)))
            message.read(*part.span())
    for name in ("location", "department", "brand"):
        sheet.put(name, titled(sheet.arguments.get(name, "")))


def _read_salary(sheet: Sheet) -> None:
    message = sheet.message
    label = r"(?:\b(?:salary|pay(?:ing|s)?|band|budget|range|of|is|now|at|between|from|up to|to|max\w*|min\w*)\b[: ]*)*"
    found = message.find(rf"{label}{{money}}(?: and {{money}})?(?: (?:a|per) (?:year|annum)| pa\b)?")
    if not found:
        return
    if message.find(r"\b(?:by|add|another|extra) {money}|{money} (?:more|less|higher|lower)\b"):
        question = "I can't work out a rise or a cut. What should the salary be, such as 60-70k?"
        sheet.doubts.append(Doubt(field="salary_max", question=question))
        return
    sums = [quantities.money(mention.value or "") for mention in message.within(found.span(), Kind.MONEY)]
    amounts = [str(amount) for each in sums for amount in each.amounts]
    if len(amounts) > 1 and message.find(r"\b(?:max|min)\w*(?: \w+)? from {money}"):
        amounts = amounts[-1:]
    if len(amounts) > 1:
        # "From 60k to 70k" may be a range, or the old figure and the new.
        sheet.is_exact &= not message.find(r"\b(?:change|raise|bump|increase|lower|cut|reduce|up)\b.* from {money}")
        names = ["salary_min", "salary_max"]
    elif message.find(r"\b(?:max\w*|up to|top|cap|ceiling|budget)\b"):
        names = ["salary_max"]
    elif message.find(r"\b(?:min\w*|floor|bottom)\b|\b(?:from|at least) {money}"):
        names = ["salary_min"]
    else:
        names, amounts = ["salary_min", "salary_max"], amounts * 2
    sheet.arguments |= dict(zip(names, amounts, strict=False))
    sheet.put("currency", next((each.currency for each in sums if each.currency), None))
    message.read(*found.span())


def _requirements(sheet: Sheet) -> list[str]:
    """Each as a phrase that `Requirement` reads. A cue such as "must have" covers the list that follows it."""
    message = sheet.message
    last = []
    message.take(r"(?:^|(?<=[,;.] )|(?<=but ))no [^,;.]{1,40} (?:needed|required|necessary)\b")
    for found in pattern(_PRIORITY_LAST).finditer(message.shape):
        last += [phrase + (", must have" if found[2] else "") for phrase in _items(sheet, *found.span(1))]
        message.read(*found.span())
    cues = list(pattern(_CUE).finditer(message.shape))
    cues = [cue for cue in cues if not pattern(r"(?:experience|familiar\w*) $").search(message.shape, 0, cue.start())]
    # In "must have AWS with 3 years" the years belong to the list that has begun.
    years = pattern(rf"with (?:at least )?{quantities.NUMBER}\+? ?(?:years?|yrs?)\b(?! of| in| exp)")
    cues = cues[:1] + [cue for cue in cues[1:] if not years.match(message.shape, cue.start())]
    phrases = []
    for cue, end in zip(cues, [*(cue.start() for cue in cues[1:]), len(message.shape)], strict=False):
        phrases += [phrase + (", must have" if cue[1] else "") for phrase in _items(sheet, cue.end(), end)]
        message.read(*cue.span())
    return [*phrases, *last]


def _read_reweighing(sheet: Sheet) -> None:
    """In "A twice as important as B", B follows A on a second line."""
    message, factor = sheet.message, "|".join(_FACTORS)
    for source in (
        rf"(?:\bmake |^(?!.*\bmake ))(?P<what>[^{READ},;]+?)"
        rf"(?: is| should be| should count| counts?| matters?)? (?P<factor>{factor})"
        rf" as (?:important|much|heavy)(?: as (?P<than>(?:(?! (?:on|for|in) {READ})[^{READ},;])+))?",
        rf"\b(?P<factor>{factor}) the (?:weight|importance) (?:of|for|on) (?P<what>[^{READ},;]+)",
    ):
        if found := message.find(source):
            than = _items(sheet, *found.span("than"))[:1] if found.groupdict().get("than") else []
            for item in _items(sheet, *found.span("what")):
                sheet.reweighed["\n".join([item, *than])] = _FACTORS[found["factor"].lower()]
            message.read(*found.span())


def _amendments(sheet: Sheet) -> tuple[list[str], list[str]]:
    message, added, removed = sheet.message, [], []
    things = rf"([^{READ};]+?)"
    ending = rf"(?=\s*(?:$|[;{READ}]|\.\s|,? (?:and )?(?:add|remove|drop|make|set|change)\b|, (?:{_MUST}|{_NICE})\b))"
    if found := message.find(rf"\b(?:swap|replace) {things} (?:for|with) {things}{ending}"):
        removed, added = _items(sheet, *found.span(1)), _items(sheet, *found.span(2))
        sheet.successors = dict(zip(added, removed, strict=False))
        sheet.is_exact = False
    while found := message.find(
        r"\b(?:remove|drop|delete|take(?: out| off)?|no longer needs?|"
        rf"(?:do|does)n'?t need) {things}(?: (?:off|out)\b.*?)?{ending}"
    ):
        removed += _items(sheet, *found.span(1))
        message.read(*found.span())
    # These two would add the requirement if the job lacked it, so they are previewed.
    if found := message.take(rf"\bweight (?:of|for|on) ([^{READ}]+?)(?: (?:on|for|in) {READ}+)? to (\d+)"):
        added.append(f"{message.typed(found.span(1))}, weight {found[2]}")
        sheet.is_exact = False
    if found := message.take(r"\bexperience\b[^,;]*? to (\d+)\+? ?(?:years?|yrs?)"):
        added.append(f"{found[1]} years of experience")
        sheet.is_exact = False
    priority = (
        rf"(?:,(?= (?:{_MUST}|{_NICE}) ?(?:\W*$|,|\b(?:to|on|for) {READ})))?"
        rf"(?: (?:as|to|should be))?{_IS}(?: now)?(?: an?)? (?:({_MUST})|({_NICE}|(?:{_WELCOME})(?=\s*(?:$|[,;.]))))\b"
    )
    while found := message.find(
        rf"(?:\b(?:add|put|make|set|mark|include) |^(?=[^,]* (?:is|are|isn'?t|aren'?t|(?:sh|w)ould be) )){things}"
        rf"(?:(?: (?:to|on|for) {READ}+)?{priority}|{ending})"
    ):
        is_cued = message.find(rf"\b(?:add|put) (?:an? )?(?:{_MUST}|{_NICE})\b") or pattern("make|set|mark|$").match(
            found[0]
        )
        items = _items(sheet, *found.span(1)) if found[2] or found[3] or (found.start(1) and not is_cued) else []
        added += [item + (", must have" if found[2] else ", nice to have" if found[3] else "") for item in items]
        message.read(*(found.span() if items else (found.start(), max(found.start(1), found.start() + 1))))
    return added, removed


def _items(sheet: Sheet, start: int, end: int) -> list[str]:
    message = sheet.message
    items: list[str] = []
    separators = list(pattern(_SEPARATOR).finditer(message.shape, start, end))
    for span in zip(
        [start, *(each.end() for each in separators)], [*(each.start() for each in separators), end], strict=True
    ):
        if item := pattern(_PADDING).sub("", message.typed(span)):
            items.append(item)
            sheet.is_exact &= all(len(part.split()) <= 6 for part in re.split(r",| and ", item))
    message.read(start, end)
    return items


READERS: Readers = [
    (EditJob, read_cleared),
    (DraftJob, read_draft),
    (RequirementChanges, _read_job_changed),
    (EditJob, read_edit),
    (RequirementChanges, read_requirement_changes),
    (ListJobs, read_job_filter),
    *approvals.READERS,
]
