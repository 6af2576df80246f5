"""`talentflow chat` and `talentflow understand`."""

import sys
from collections.abc import Iterator
from contextlib import suppress

from assistant.service import Assistant
from assistant.turn import MAX_MESSAGE_LENGTH, Turn
from cli.installation import installation
from intents.blocks import Choice, Confirmation, File, Link
from intents.reply import Reply
from services.identity.service import caller_by_email

_CONTROL = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)])


def converse(email: str) -> None:
    with installation() as runtime:
        name = caller_by_email(runtime, email).actor.name
        assistant, conversation = Assistant(runtime), None
        assistant.warm_up()
        if sys.stdin.isatty():
            print(f"Hello, {name}. Say “help” to see what I can do, and Ctrl-D to leave.")
        for line in filter(str.strip, _lines("\n> ")):
            if len(line) > MAX_MESSAGE_LENGTH:
                print(f"A message has at most {MAX_MESSAGE_LENGTH:,} characters.")
                continue
            # Read afresh, so that a role taken away ends here too.
            reply = assistant.respond(caller_by_email(runtime, email), Turn(text=line, conversation=conversation))
            conversation = reply.conversation
            print(_drawn(reply, runtime.settings.base_url), flush=True)


def show_understanding(email: str) -> None:
    with installation() as runtime:
        assistant, caller = Assistant(runtime), caller_by_email(runtime, email)
        for line in _lines(""):
            print(assistant.understand(caller, line).model_dump_json(), flush=True)


def _lines(prompt: str) -> Iterator[str]:
    sys.stdin.reconfigure(errors="replace")  # type: ignore[union-attr]
    if sys.stdin.isatty():
        import readline  # noqa: F401  (gives `input` line editing and history)
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield input(prompt if sys.stdin.isatty() else "")


def _drawn(reply: Reply, base_url: str) -> str:
    lines = []
    for block in reply.blocks:
        match block:
            case Confirmation():
                lines.append("Nothing has changed yet. Go ahead? (yes/no)")
            case Link():
                lines.append(f"{block.label}: {base_url}{block.path}")
            case File():
                lines.append(f"{block.filename}: {base_url}{block.path}")
            case Choice(answers_question=True):
                lines += [str(block), "Answer with a number, or in your own words."]
            case _:
                lines.append(str(block))
    # A CV's text must not be able to drive the terminal.
    return "\n".join(filter(None, lines)).translate(_CONTROL)
