"""What a conversation is about, which is what "her", "the second one" and "this job" point to."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime
from typing import Any

from pydantic import BaseModel

from assistant.request import Request
from assistant.words.marking import ORDINALS
from assistant.words.message import Kind, Mention, Message
from assistant.words.names import MOST_OPTIONS
from intents.blocks import Table
from intents.confirmations import as_asked
from intents.reply import Reply
from services.analytics.dto import Report
from services.worklist.dto import TaskChange

CODE = re.compile(r"\b(?:CAN|JOB|IN)-\d+\b")
_KINDS = {"CAN": Kind.CANDIDATE, "JOB": Kind.JOB, "IN": Kind.ITEM}
_GENDERS = {"he": "he", "him": "he", "his": "he", "she": "she", "her": "she"}
_RECALLED = 5
_LISTS_PEOPLE = ("candidate.search", "application.list", "pool.show", "pool.rematch", "report.people")
_GOES_ON = ("interview.", "assessment.assign", "offer.draft", "application.move")


class Seen(BaseModel):
    code: str
    label: str
    job: str | None = None
    """For a person: the job in which they came up."""

    @property
    def kind(self) -> Kind:
        return _KINDS[self.code.partition("-")[0]]


class Focus(BaseModel):
    people: list[Seen] = []
    """Whom the latest reply was about."""
    recent: list[Seen] = []
    """Those singled out lately, latest first."""
    job: str | None = None
    is_job_in_passing: bool = False
    """It came up only as the job that someone applied for."""
    item: str | None = None
    listed: list[Seen] = []
    listed_from: int = 1
    listing: Request | None = None
    """What produced the list, if that has more rows than were shown."""
    is_just_named: bool = False
    """An earlier part of this very message said who the people are."""
    search: dict[str, Any] | None = None
    """The arguments of the latest search for people."""
    report: tuple[str, dict[str, Any]] | None = None
    """The intent and the arguments of the latest report."""
    period: tuple[date, date] | None = None
    """The days that it covered, if it had a first one."""
    slots_for: dict[str, Any] | None = None
    """The arguments of the search for interview times that the latest reply answered."""
    is_on_an_offer: bool = False
    """The latest reply was about one."""
    task: tuple[str, datetime | None] | None = None
    """The code and due time of the one that the latest reply set or changed."""
    pool: str | None = None
    together: list[str] = []
    """Whom the requests of the latest message were for."""
    rejected: str | None = None
    """The one of them whom the latest reply rejected."""
    pronouns: dict[str, str] = {}
    """Whom the user has called he, and whom she. Nothing is ever inferred from a name."""

    @property
    def codes(self) -> list[str]:
        people = (seen.code for seen in (*self.people, *self.recent, *self.listed))
        return list(dict.fromkeys(filter(None, (self.job, self.item, *people))))

    @property
    def in_mind(self) -> list[str]:
        """A name that several people share means one of these, if only one of these has it."""
        return [seen.code for seen in (*self.people, *self.recent)]

    @property
    def files(self) -> dict[str, str]:
        """The name of each file in the last list, by its item's code."""
        return {seen.code: seen.label.removesuffix(f" ({seen.code})") for seen in self.listed if seen.kind is Kind.ITEM}

    def job_of(self, candidate: str) -> str | None:
        return next((seen.job for seen in (*self.people, *self.listed) if seen.code == candidate), None)

    def attend_to(self, people: list[Seen]) -> None:
        self.people = people
        if len(people) <= _RECALLED:
            codes = {seen.code for seen in people}
            self.recent = [*people, *(seen for seen in self.recent if seen.code not in codes)][:_RECALLED]

    def lose(self, subject: str) -> None:
        """After a name that led to no one record, "her" or "it" must not mean the one before."""
        if subject == "candidate":
            self.people, self.pronouns = [], {}
        elif subject in ("job", "item"):
            setattr(self, subject, None)

    def turn_to(self, arguments: dict[str, Any]) -> None:
        """A request that was refused has changed the subject all the same."""
        known = {seen.code: seen for seen in (*self.listed, *self.recent, *self.people)}
        for code in _codes_in([arguments.get("candidate")]):
            self.attend_to([known.get(code) or Seen(code=code, label=code)])
        self.job = next(iter(_codes_in([arguments.get("job")])), self.job)

    def observe(self, reply: Reply) -> None:
        self.is_on_an_offer = getattr(reply.data, "is_about_an_offer", False)
        task = reply.data.task if isinstance(reply.data, TaskChange) and reply.outcome == "done" else None
        self.task = (task.code, task.due_at) if task else None
        self.pool = reply.arguments.get("pool") or self.pool
        self.slots_for = as_asked(reply.arguments) if reply.intent == "interview.find_slots" else None
        if (reply.intent or "").startswith("report.") and reply.outcome == "answered":
            self.report = str(reply.intent), reply.arguments
            days = reply.data.covers if isinstance(reply.data, Report) else None
            self.period = (days.since, days.until or datetime.now(UTC).date()) if days and days.since else None
        if reply.intent == "candidate.search" and reply.outcome == "answered":
            self.search = reply.arguments
        if reply.outcome == "answered" and reply.intent in _LISTS_PEOPLE and not getattr(reply.data, "total", 1):
            self.listed, self.listing, self.people = [], None, []  # "The first three" must not reach past it.
        records = [Seen(code=each.code, label=str(each)) for each in reply.records if CODE.fullmatch(each.code)]
        if not records:
            records = [Seen(code=code, label=code) for code in _codes_in(reply.arguments.values())]
        jobs, items, people = (
            [seen for seen in records if seen.kind is kind] for kind in (Kind.JOB, Kind.ITEM, Kind.CANDIDATE)
        )
        job = jobs[0].code if len(jobs) == 1 else None
        for person in people:
            person.job = job
        if job and (job != self.job or not people):
            self.is_job_in_passing = bool(people) and "job" not in reply.arguments
        self.job = job or (None if jobs else self.job)
        self.item = items[0].code if len(items) == 1 else None if items else self.item
        if (
            self._observe_list(reply, {seen.code: seen for seen in records})
            and len(people) > 1
            and reply.outcome == "answered"
        ):
            self.people = people
        elif people:
            self.attend_to(people)

    def look_back(self, replies: Sequence[Reply], *, is_new: bool) -> None:
        """After "move Dana and reject Lee" and its yes, "her" may be either, although Lee came up last."""
        named = _codes_in(reply.arguments.get("candidate") for reply in replies)
        self.together, self.rejected = named if is_new else self.together, None
        is_rejection = [(reply.intent, reply.outcome) for reply in replies] == [("application.reject", "done")]
        if is_rejection and named and {*named} < {*self.together}:
            self.people, self.rejected = [seen for seen in self.recent if seen.code in self.together], named[0]

    def narrow(self, message: Message, intent: str) -> None:
        """Of those whom "her" may be, only one still in the running goes on, and only the other can come back."""
        is_return = intent == "application.reinstate"
        for each in message.unread(Kind.CANDIDATE) if is_return or intent.startswith(_GOES_ON) else ():
            if each.is_pointer and not each.is_group and len(each.options) > 1 and self.rejected in each.options:
                each.options = {
                    code: name for code, name in each.options.items() if (code == self.rejected) == is_return
                }

    def hear(self, message: Message) -> None:
        """So that the next request in the same message can say "her"."""
        named = [each for each in message.unread(Kind.CANDIDATE) if each.value or each.is_group]
        if message.unread(Kind.CANDIDATE):
            self.attend_to([Seen(code=code, label=label) for each in named for code, label in each.options.items()])
            # Someone whom they have called "her" before is no guess, however many were listed since.
            self.is_just_named = all(not each.is_guess or each.value in self.pronouns.values() for each in named)
        self.job = next((each.value for each in message.unread(Kind.JOB)), self.job)

    def overhear(self, message: Message) -> None:
        """After "Dana rang", which asks for nothing, "her" is Dana and not whoever came up before."""
        named = [each for each in message.unread(Kind.CANDIDATE) if not each.is_pointer and not each.is_also_a_word]
        if named and not any(each.is_guess for each in named):
            self.attend_to([Seen(code=code, label=label) for each in named for code, label in each.options.items()])

    def point(self, message: Message) -> None:
        """Gives each pointer in the message its meaning."""
        for mention in [each for each in message.mentions if each.is_pointer]:
            mention.is_echo = False
            words = message.typed(mention).lower().replace("’", "'").removesuffix("'s")
            earlier = [each for each in message.mentions if each.end <= mention.start and not each.is_pointer]
            named = [each for each in earlier if each.kind in (Kind.CANDIDATE, Kind.USER, Kind.EMAIL)]
            if (position := _position(words, self)) is not None:
                self._point_into_list(message, mention, position)
            elif mention.kind is Kind.JOB:
                mention.options = {self.job: self.job} if self.job else {}
            elif named:
                if words in _GENDERS and len(named) == 1 and named[0].kind is Kind.CANDIDATE and named[0].value:
                    self.pronouns[_GENDERS[words]] = named[0].value
                mention.is_echo = True
            elif re.search(r"\b(?:th[eo]se|them|they|their|both)\b", words):
                self._point_at_group(mention, words)
            else:
                self._point_at_person(mention, words)

    def _observe_list(self, reply: Reply, records: dict[str, Seen]) -> bool:
        table = next((block for block in reply.blocks if isinstance(block, Table) and block.numbered_from), None)
        rows = (
            [[codes[-1] for cell in row.cells if (codes := CODE.findall(cell))] for row in table.rows] if table else []
        )
        if not table or not rows or not all(codes and codes[0] in records for codes in rows):
            return False
        self.listed, self.listed_from = [records[codes[0]] for codes in rows], table.numbered_from or 1
        for seen, codes in zip(self.listed, rows, strict=True):
            seen.job = next((code for code in codes[1:] if code.startswith("JOB")), seen.job)
        is_cut_short = getattr(reply.data, "total", 0) > len(rows) and "limit" not in reply.arguments
        self.listing = Request(intent=reply.intent or "", arguments=reply.arguments) if is_cut_short else None
        return True

    def _point_into_list(self, message: Message, mention: Mention, index: int) -> None:
        if 0 <= index < len(self.listed) and mention.kind in (Kind.CANDIDATE, (seen := self.listed[index]).kind):
            message.mark(Mention(seen.kind, mention.start, mention.end, _options([seen]), is_pointer=True))

    def _point_at_group(self, mention: Mention, words: str) -> None:
        listed = [seen for seen in self.listed if seen.kind is Kind.CANDIDATE]
        group = self.people
        if re.search(r"\b(?:both|two)\b", words):
            group = next((each for each in (self.people, self.recent[:2], listed) if len(each) == 2), [])
        elif len(group) < 2 and re.search(r"\b(?:all|th[eo]se)\b", words):
            group = listed
        mention.options, mention.is_group = _options(group), len(group) > 1
        mention.is_guess = len(group) == 1 and len(listed) > 1

    def _point_at_person(self, mention: Mention, words: str) -> None:
        gender, people = _GENDERS.get(words), self.people
        if "other" in words or "previous" in words:
            people, mention.is_guess = self.recent[1:2], True
        elif gender:
            called = [seen for seen in (*people, *self.recent) if seen.code == self.pronouns.get(gender)][:1]
            others = {code for each, code in self.pronouns.items() if each != gender}
            possible = [seen for seen in people if seen.code not in others]
            if called and (not possible or called[0].code in {seen.code for seen in people}):
                people = called
            mention.is_guess = len(self.people) > 2 or (people is self.people and not possible)
            if len(people) == 1 and not mention.is_guess:
                self.pronouns[gender] = people[0].code
        mention.options = _options(people if len(people) <= MOST_OPTIONS else [])


def ordinal(words: str) -> int | None:
    """The place that words such as "the second one", "#3" or "the last" name. The last is 0."""
    if found := re.search(rf"\b(?:{'|'.join(ORDINALS)})\b", words):
        return ORDINALS.index(found[0]) + 1
    if found := re.search(r"[1-9]\d{0,2}", words):
        return int(found[0])
    return (
        1 if re.search(r"\b(?:top|former)\b", words) else 0 if re.search(r"\b(?:last|bottom|latter)\b", words) else None
    )


def _position(words: str, focus: Focus) -> int | None:
    """A figure is the number printed beside a row, while "second" counts from the top of the page."""
    if "next" in words:
        codes = [seen.code for seen in focus.listed]
        return codes.index(focus.recent[0].code) + 1 if focus.recent and focus.recent[0].code in codes else 0
    if (place := ordinal(words)) is None:
        return None
    return place - focus.listed_from if re.search(r"\d", words) else (place or len(focus.listed)) - 1


def _options(records: Sequence[Seen]) -> dict[str, str]:
    return {seen.code: seen.label for seen in records}


def _codes_in(values: Iterable[object]) -> list[str]:
    return [value for value in values if isinstance(value, str) and CODE.fullmatch(value)]
