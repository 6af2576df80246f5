"""Chat turns with no language model. Each is the first message of a conversation, unless it answers a preview."""

import json
import subprocess
from collections.abc import Iterator

from benchmarks.demo import BIG_JOB, TALENTFLOW, Demo, Reply, Staff
from benchmarks.timing import Row, measure, timed

_TARGET = 0.05
_ABOUT_A_PERSON = {
    "show": ("candidate.show", ["show {}", "tell me about {}", "open the profile of {}"]),
    "explain": ("score.explain", ["explain the score of {}", "why did {} get that score?"]),
}
_LISTS = [
    "top 5 for {}",
    "top 10 candidates for {}",
    "who is in screening for {}?",
    "list the applicants for {}",
]


def turns(demo: Demo) -> Iterator[Row]:
    for who, first_name in (("recruiter", "maya"), ("hiring manager", "omar")):
        staff = demo.staff(first_name)
        for verb, (intent, phrasings) in _ABOUT_A_PERSON.items():
            for by in ("name", "code"):
                messages = [
                    words.format(getattr(person, by))
                    for words, person in zip(demo.rotate(phrasings), demo.people(), strict=False)
                ]
                yield _answers(f"Chat, {who}: {verb} by {by}", staff, intent, messages)
        for by, job in (("title", "data analyst"), ("code", BIG_JOB)):
            messages = [words.format(job) for words in demo.rotate(_LISTS)]
            yield _answers(f"Chat, {who}: rank 5,000 by job {by}", staff, "application.list", messages)
    for by in ("name", "code"):
        yield _moves(demo, by)
    yield from _rejections(demo)


def understanding(demo: Demo) -> Iterator[Row]:
    command = [*TALENTFLOW, "understand", "--as", "maya@example.com"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as process:

        def read(message: str, reference: str) -> tuple[float, bool]:
            print(message, file=process.stdin)
            seconds, line = timed(process.stdout.readline)
            return seconds, reference in json.loads(line)["references"]

        yield measure("`understand`: start and first line", None, [BIG_JOB], lambda job: read(f"show {job}", job))
        yield measure(
            "`understand`: each later line",
            _TARGET,
            demo.people(),
            lambda person: read(f"move {person.name} to interview", person.code),
        )


def _answers(what: str, staff: Staff, intent: str, messages: list[str]) -> Row:
    def say(message: str) -> tuple[float, bool]:
        seconds, reply = staff.post("chat", text=message)
        return seconds, _is(reply, intent, "answered")

    return measure(what, _TARGET, messages, say)


def _moves(demo: Demo, by: str) -> Row:
    maya, row = demo.staff("maya"), Row(f"Chat, recruiter: move by {by}", _TARGET)
    for person in demo.people():
        seconds, reply = maya.post("chat", text=f"move {getattr(person, by)} to screening")
        row.add(seconds, _is(reply, "application.move", "done"))
        if reply["outcome"] == "done":
            maya.do("action.undo")
    return row


def _rejections(demo: Demo) -> list[Row]:
    maya = demo.staff("maya")
    previews = Row("Chat, recruiter: preview a rejection", _TARGET)
    confirmations = Row("Chat, recruiter: confirm with “yes”", _TARGET)
    for person in demo.people():
        seconds, preview = maya.post("chat", text=f"reject {person.name} because they lack SQL")
        previews.add(seconds, _is(preview, "application.reject", "needs_confirmation"))
        if preview["confirmation"]:
            seconds, reply = maya.post("chat", text="yes", conversation=preview["conversation"])
            confirmations.add(seconds, _is(reply, "application.reject", "done"))
            if reply["outcome"] == "done":
                maya.do("application.reinstate", candidate=person.code)
    return [previews, confirmations]


def _is(reply: Reply, intent: str, outcome: str) -> bool:
    return (reply.get("intent"), reply.get("outcome")) == (intent, outcome)
