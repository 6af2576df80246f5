"""A filter on what applicants answered: "who said no to nights", "with the right to work", "notice under 4 weeks"."""

import re

from assistant.words.message import Message

_SIGNS = {
    "<=": r"at most|up to|no more than|max(?:imum)?|within|<=",
    ">=": r"at least|no less than|min(?:imum)?|>=",
    "<": r"under|below|(?:less|shorter|lower) than|<",
    ">": r"over|above|(?:more|longer|higher) than|>",
}
_TOPIC = r"notice(?: period)?|(?:expected )?(?:salary|pay)(?: expectations?)?|expect(?:s|ing)?|asking(?: for)?|wants?"
_BOUNDED = re.compile(
    rf"\b(?P<topic>{_TOPIC})(?: (?:of|is))? (?P<sign>{'|'.join(_SIGNS.values())}) ?"
    r"(?P<amount>[£$€]?\d+(?:[,.]\d+)*(?: ?k\b)?(?: (?:day|week|month)s?)?)",
    re.I,
)
_RIGHT_TO_WORK = re.compile(
    r"\b(?:(?P<no>without|no|lack(?:s|ing)?|(?:do(?:es)? not|do(?:es)?n'?t) have)|with|has|have) "
    r"(?:the |a )?right to work",
    re.I,
)
_SAID = re.compile(
    r"\b(?:answered|said|ticked) (?P<answer>[\w ]{1,40}?) to (?:the )?(?P<question>[^,;.?]+?)"
    r"(?: question)?(?=[,;.?]|$| (?:on|for|because) )",
    re.I,
)


def answer_filter(message: Message) -> dict[str, str]:
    """It reads the text as typed, since a question's words may look like a name or a job."""
    words = message.text[: len(message.head)]
    if found := _BOUNDED.search(words):
        sign = next(sign for sign, said in _SIGNS.items() if re.fullmatch(said, found["sign"], re.I))
        question, answer = "notice" if "notice" in found["topic"].lower() else "salary", f"{sign} {found['amount']}"
    elif found := _SAID.search(words):
        question, answer = found["question"].strip("\"'“”"), found["answer"]
    elif found := _RIGHT_TO_WORK.search(words):
        question, answer = "right to work", "no" if found["no"] else "yes"
    else:
        return {}
    message.read(*found.span())
    return {"question": question, "answer": answer}
