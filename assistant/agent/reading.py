"""Showing what an outsider's words say on a question. The answer goes to the person alone."""

from assistant.agent.briefing import Withheld
from intents.blocks import Block, Text
from intents.reply import Reply
from intents.wording import counted, lead, note
from services.ai_orchestration.dto import Capability
from services.ai_orchestration.service import LanguageModel
from services.config.dto import trait_spoken_of
from services.cv_questions.service import LONGEST_TEXT, pick_passages
from services.kernel.context import Caller
from services.kernel.dto import Input, Line, Named
from services.kernel.errors import Invalid


class ReadText(Input):
    """Show the person the passages of a text that answer a question. You will not see them."""

    handle: Line
    """Such as [[text-1]], from a result in this turn. For a CV, use candidate_ask instead."""
    question: Line


def read_text(
    model: LanguageModel, caller: Caller, source: Withheld, question: str, seconds: float
) -> tuple[Reply, int]:
    """Returns what to show and the tokens used."""
    if trait := trait_spoken_of(question):
        raise Invalid("question", f"Questions about {trait} are not answered.")
    records: list[Named] = [source.about] if source.about else []
    codes = [each.code for each in records]
    spans, tokens = pick_passages(
        model, caller, Capability.TEXT_READING, text=source.text, question=question, subjects=codes, seconds=seconds
    )
    quotes = [Text(text=" ".join(source.text[start:end].split()), tone="quote") for start, end in spans]
    whose = f" for {source.about}" if source.about else ""
    blocks: list[Block] = [lead(f"I found {counted(len(quotes), 'passage')} on that{whose}."), *quotes]
    if len(source.text) > LONGEST_TEXT:
        blocks.append(note(f"Only the first {LONGEST_TEXT:,} characters were read."))
    return Reply(outcome="answered", blocks=blocks, records=records), tokens
