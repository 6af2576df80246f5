"""The mentions that need no look-up, and the masked text that the classifier sees."""

import re

from anyascii import anyascii

from assistant.words import mail, quantities, tasks
from assistant.words.message import Kind, Mention, Message, pattern

JOB_NOUN = r"(?:job|role|req|requisition|position|vacancy|opening|post)"
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
POLITE = (
    r"(?:(?:please|pls|plz|kindly|hi|hey|ok|okay|so|and|also|then|now|just|right|actually|let'?s"
    r"|(?:go ahead|do me a favou?r) and"
    r"|(?:can|could|would|will) (?:you|u)|(?:can|could) we|i(?:'d| would) like(?: you)? to|i (?:want|need)(?: you)? to)"
    r"\b[ ,]*+){0,8}"  # Unbounded, a search through a long run of these takes the cube of its length.
)
WISH = (
    r"(?:(?:i|we)(?:'d|'ve|'re|'m| would| have| are| am|'ll| will)? (?:really |now |also |just )?"
    r"(?:(?:need|want|wish|like|love|have|got|ought|decided|agreed|ready|happy)(?: you)? to|should|must|can|better)"
    r"|(?:it'?s |it is )?(?:time(?! to (?:fill|hire (?:for|in|on|this|last|by|per|since|over|and|report|trend)\b))"
    r"|fine|ok|okay|good|safe) to|(?:need|want|happy|ready|feel free|be sure|remember) to"
    r"|do(?: not|n'?t) forget to|you (?:can|may|should|need to)|(?:i'm )?going to need you to|help me(?: to)?"
    r"|(?:be able|please|so kind as) to) "
)
"""It asks for what follows, although less outright than a command."""
STANDARD_STAGES = {
    "Applied": "applied",
    "Screening": r"(?:phone )?screen(?:ing)?|screened",
    "Assessment": r"assess?ments?|assess|test(?:ing)?(?= stage)",
    "Interview": r"interviews?|interviewing|intervi?ew|intrview|onsite",
    "Offer": "offer",
    "Hired": "hired",
}
_AS_A_STAGE = (
    r"(?:\b(?:to|into|onto|in|at|from|before|after|past)(?: the)? |[>→] ?"
    r"|^(?:put|require) (?=.* (?:before|after) ))({})"
    r"(?=\s*(?:$|[,.;:!?(]|(?:stage|round|step|for|on|to|and|or|with|who|except|please|pls|now|instead"
    r"|before|after)\b))"
)
_CODES = {"can": Kind.CANDIDATE, "job": Kind.JOB, "in": Kind.ITEM}
_CODE = r"\b(?:(can|job)[- #]?|(in)-?)(\d{4,9})\b(?:'s)?"
_LITERALS = {
    Kind.EMAIL: r"(?<![\w.+'-])\w[\w.+'-]*@[\w-]+(?:\.[\w-]+)+",
    Kind.MONEY: quantities.MONEY,
    Kind.DAY: quantities.DAY,
    Kind.TIME: quantities.TIME,
    Kind.DURATION: quantities.DURATION,
    Kind.PHONE: r"(?<![\w-])(?!\d+000 ?- ?\d+000\b)[+(]{0,2}\d(?:[ ()./-]{0,2}\d){7,16}\b",
}
_ZONE = (
    r"\b(?:time ?zone:? (?:is |of |to )?)([a-z/_]+(?: [a-z]+)?)|\b((?:[a-z]+ )?[a-z]+) time\b(?! ?zone)"
    r"|{time} ([a-z]{2,4})\b"
)
_NTH = rf"(?:{'|'.join(ORDINALS)}|\d{{1,3}}(?:st|nd|rd|th))"
_ALONE = r"(?=\s*(?:$|[,.?!]|(?:to|and|on|for|in|is|score[ds]?|got|get|cv|rank\w*|so|please|pls|back|forward|too)\b))"
_ONE = r" (?:one|candidate|person|applicant|guy|result|match)\b"
_NOT_A_DATE = r"(?!(?:(?<=\bon )|(?<=\bby )|(?<=from )|(?<=til )|(?<=till )|(?<=\d\w\w to ))the \d|the [1-3]\d(?<!10))"
_AND_AFTER_A_PLACE = "|".join(rf"(?<=\bthe {place} and )" for place in ORDINALS)
_POINTER = (
    rf"\b(?:the )?(?:{_NTH}|last|top|bottom|other|next|previous){_ONE}(?:'s)?"
    rf"|\b{_NOT_A_DATE}the (?:{_NTH}|last)(?:'s|\b{_ALONE})"
    rf"|(?:{_AND_AFTER_A_PLACE})(?:{_NTH}|last)\b{_ALONE}"
    r"|(?:#|\bnumber |\bno\. ?)\d{1,3}\b(?![ -]?\d)(?:'s)?"
    r"|\b(?:(?:all|both|each) of (?:them|those|these)|them "
    r"(?:all|both)|(?:those|these) two|them|they|their)\b(?:'re|'ve)?"
    rf"|\b(?:those|these|both)\b(?:{_ALONE}|(?= (?:except|but|apart|under|below|above|over)\b))"
    r"|\b(?:she|he)(?:'s)?\b|\b(?:her|him|his)\b|\b(?:this|that) "
    r"(?:candidate|person|applicant|guy)\b(?! who| with| from)(?:'s)?"
)
_JOB_POINTER = rf"\b(?:this|that|the same) {JOB_NOUN}\b(?:'s)?|\bthe (?:{_NTH}|last) {JOB_NOUN}\b"
_ANYONE = r"(?:{candidate}|{user})"
_TARGET = rf"(?:\s*{_ANYONE}(?: (?:profile|record|file|application))?(?: (?:for|on) {{job}})?)"
_BODIES = (
    rf"^{POLITE}{tasks.WORDS_OF_A_TASK}",
    rf"^{POLITE}{mail.WORDS_OF_A_MAIL}",
    rf"^{POLITE}{mail.WORDS_OF_A_TEMPLATE}",
    rf"^{POLITE}(?:(?:add|make|leave|log|save|put|write|take|drop|record|stick) )?"
    r"(?:an? |this )?(?:quick |short |new )?"
    rf"(?:note|comment|nb|memo|jot|write(?= down))\b(?: (?:this )?down)?"
    rf"(?:(?: (?:on|for|to|about|against|re|under|in))?{_TARGET}(?=\s*[:,\"-]|\s+(?:that|saying|to say)\b|\s*$)"
    rf"| (?:on|for|to|about|against|re|under){_TARGET})?\s*(?:[:,-]+|that\b|saying(?: that)?\b|to say\b)?\s*(?=[^\s?.])"
    r"(?!(?:on|for|to|about)\b|(?:and|&) {candidate}|{candidate}:)"
    r"(?!(?<=[\ue000-\ue0fe] )(?:was|would) |{candidate} (?:was|would be) (?:{user}|an? \w+ idea))",
    r"^[^:\"]{0,80}?\b(?:notes?|comments?|log|record|file|memo|e-?mail(?= {candidate}| {user}:)|mail|"
    r"message|tell|write|text|"
    r"feedback|reminder|task|description|jd)\b[^:\"]{0,60}?(?::\s*|(?=\")|\b(?:saying|that says)\s+)(?=\S)"
    r"(?!{email}|{phone})",
    r"^[^:\"]{0,80}?(?<!\bto )\b(?:verdict|score ?cards?|write-?up|my (?:take|view|vote)|assessment|take[- ]?home"
    r"|exercise)\b[^:\"]{0,60}?(?<!\d):\s*(?=\S)",
    # What someone is asked to do decides the request: book a time, take a test, send a portfolio.
    rf"^{POLITE}(?:tell|e-?mail|message|text|remind|ask(?! {{candidate}} to)) {{candidate}} "
    r"(?:that|to|about|we|i)\b\s*",
)
_PLACEHOLDER = r"\{(candidate|job|item|user)\}"
_TOKEN = re.compile(r"\{\w+\}|[a-z]+(?:\+\+|#)?|\d+|->|[?>]|#(?=[a-z])")
# Around a short request they would outweigh it.
_COURTESIES = re.compile(
    r"^ ?(?:(?:hi|hiya|hello|hey)\b(?: there| talentflow)?|(?:good )?(?:morning|afternoon)(?= ?[,!]))"
    r"|(?<=[,.!?]) {0,3}(?:(?:many )?thanks(?: a lot| so much| in advance)?|thank you|thx|cheers)[ .!]{0,5}$"
)
_NUMBER = re.compile(quantities.NUMBER)
_MOST_TOKENS = 40


def marked(text: str) -> Message:
    message = Message(text)
    for found in pattern(_LITERALS[Kind.EMAIL]).finditer(message.shape):
        message.mark(Mention(Kind.EMAIL, *found.span(), {found[0]: found[0]}))
    for found in pattern(_CODE).finditer(message.shape):
        code = f"{(found[1] or found[2]).upper()}-{found[3]}"
        message.mark(Mention(_CODES[(found[1] or found[2]).lower()], *found.span(), {code: code}))
    # Matched with an ASCII alphabet, so that each grammar can read whatever its pattern found.
    for kind, source in _LITERALS.items():
        for found in pattern(source).finditer(message.shape):
            if found[0].replace("£", "").replace("€", "").replace("₹", "").isascii():
                message.mark(Mention(kind, *found.span(), {found[0]: found[0]}))
    _mark_zones(message)
    for kind, source in ((Kind.JOB, _JOB_POINTER), (Kind.CANDIDATE, _POINTER)):
        for found in pattern(source).finditer(message.shape):
            message.mark(Mention(kind, *found.span(), is_pointer=True))
    return message


def marked_example(sentence: str) -> Message:
    message = marked(sentence)
    for found in pattern(_PLACEHOLDER).finditer(message.shape):
        message.mark(Mention(Kind(found[1]), *found.span()))
    find_body(message)
    return message


def find_body(message: Message) -> None:
    """Call it once the names are marked."""
    message.body_at = next((found.end() for source in _BODIES if (found := message.find(source))), None)


def custom_stages_in(message: Message) -> list[tuple[int, int]]:
    """Where a company's own stage name stands as one: "to Trial day", but not "book a trial day"."""
    custom = "|".join(source for label, source in message.stages.items() if label not in STANDARD_STAGES)
    return [found.span(1) for found in pattern(_AS_A_STAGE.format(custom)).finditer(message.head)] if custom else []


def tokens(message: Message) -> list[str]:
    """Lower-case words, with a placeholder for each mention and for the body of a note."""
    end = len(message.head)
    wish = pattern(rf"{WISH}(?=[a-z]+ )(?!a |an |the )").match(message.head)
    pieces, position = [], wish.end() if wish else 0
    # The classifier has met only the standard stages, so one of them stands in for a company's own.
    stand_ins = [(*span, "screening") for span in custom_stages_in(message)]
    stand_ins += [(each.start, each.end, f"{{{each.kind}}}") for each in message.mentions if each.end <= end]
    stand_ins += [(*span, "{quote}") for span in message.quotes]
    for start, stop, word in sorted(stand_ins):
        if start >= position:
            pieces += [message.shape[position:start], f" {word} "]
            position = stop
    pieces += [message.shape[position:end], "" if message.body_at is None else " {text}"]
    text = anyascii("".join(pieces)).lower().replace("'", "")
    words = _TOKEN.findall(_COURTESIES.sub(" ", text)) or _TOKEN.findall(text)
    if words[1:2] in (["you"], ["u"]) and words[0] in ("can", "could", "would", "will") and len(words) > 3:
        words = [word for word in words[2:] if word != "?"]
    words = [message.corrections.get(word, word) for word in words[:_MOST_TOKENS]]
    return ["5" if _NUMBER.fullmatch(word) and word != "one" else word for word in words]


def _mark_zones(message: Message) -> None:
    for found in pattern(_ZONE).finditer(message.shape):
        group = found.lastindex or 1
        start, end = found.span(group)
        first, _, last = found[group].partition(" ")
        shorter = (start, start + len(first)) if group == 1 else (end - len(last), end)
        for span in ((start, end), shorter):
            if name := quantities.zone(message.shape[slice(*span)]):
                whole = (found.start(), span[1]) if group == 1 else (span[0], found.end())
                message.mark(Mention(Kind.ZONE, *whole, {name: name}))
                break
