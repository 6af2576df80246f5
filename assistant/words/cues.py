"""Words that show how a message is meant. No classifier's confidence can stand in for these."""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from assistant.words import mail
from assistant.words.marking import POLITE, WISH, find_body, tokens
from assistant.words.message import READ, Kind, Message, pattern
from assistant.words.verbs import ASKED_WITH, CHANGE, CHANGE_SOMETHING, CHANGED, CHANGING, COMMAND

Mood = Literal["negation", "condition", "question", "report", "talk"]

_NOT = (
    r"(?:do ?n'?t|do not|never|not|no need to|no reason to|refrain from|cannot"
    r"|(?:should|must|wo|would|ca|did|does|has|have|is|was)n'?t)"
)
# These refuse or suppose in form, but ask for something in substance.
_ASKS_ALL_THE_SAME = (
    rf"\b{_NOT} (?:(?:be|going to|want to|wish to|to) )*"
    r"(?:(?:mov|go|tak)\w+ (?:{candidate} )?(?:forward|ahead|further)|progress\w*|proceed\w*|continu\w+|make the cut"
    r"|pass(?:ed)? (?:the|our)|mean to|have been \w+|send (?:an? |the )?e?-?mail)\b"
    rf"|{{candidate}} (?:\w+ )?{_NOT} (?=[^,;.]*[,;.] (?:so )?{POLITE}(?:reject|decline|pass on|turn|drop|withdraw)\b)"
    r"|\bno longer\b|\bchanged {candidate} mind\b|\bif (?:you (?:can|could|would|don'?t mind)|possible|that'?s ok)\b"
    r"|\bdo(?: not|n'?t) forget\b|\bwhen you (?:can|get a \w+|have a \w+)\b"
    rf"|\b(?:{_NOT}|stop) (?:send|giv)\w* me\b(?=.*\b(?:notif|alert|ping|digest|summar|anything))"
    r"|^\W*(?:if|unless) [^,;.]{1,80},? (?:then )?remind me\b|\bdo(?: not|n'?t) let me forget\b"
    r"|^(?:can|could|may) i (?:please )?(?:get|have)"
    r"(?= [^?]*\b(?:excel|csv|xlsx|spreadsheet|report|digest|alerts|notifications|reminder)\b)[^?]*\??"
    r"|\bask(?:ing)?(?: {candidate})? (?:if|whether) {candidate}[^,;.]*"
    r"|(?:(?<=\bask )|(?<=\bwith )){user} (?:if|whether)\b[^,;.]*|\b(?:see|find out) (?:if|whether) {user}[^,;.]*"
    rf"|\bif it (?:{_NOT}|has not|is still)\b[^,;.]*|\bkeep (?={{candidate}} (?:in|on) [^,;.]*\b(?:pool|file|mind)\b)"
    r"|\b(?:might|may|maybe|probably|possibly)(?: be)? (?=the same\b|one person|(?:an? )?dup)"
    r"|\bremind me\b[^,;.]{0,60}\b(?:if|unless)\b[^;.]*"
    r"|(?:\bcan )?{user} (?:will |can |to )?(?:cover|stand in|look after|handle)\b[^;.?]*\??"
    rf"|(?<=[,;] )(?:but )?(?![^,;.]*\byet\b){mail.NOT_TELLING}|{{duration}} later\b"
    r"|(?<=[,;.] )(?:i|we) (?:do ?n'?t|do not|never) (?:use|need) (?:it|that)\b(?! \w+ed\b)"
    r"|\bso (?:that )?no ?(?:one|body) (?:can|may) \w+"
    r"|\bso (?:that )?(?:we|i) (?:do ?n'?t|wo ?n'?t) \w+|^(?:can|could|may) i (?:refer|recommend)\b[^?]*\??"
)
_IF = (
    r"\b(?:if|unless|whether|suppose|supposing|imagine|pretend|assuming|hypothetically|in case|in the event"
    r"|(?:as|so) (?:soon|long) as|on condition|provid(?:ed|ing)(?= that| we| {user}| {candidate} \w+s\b))\b"
)
_ANYWHERE: dict[Mood, str] = {
    "negation": (
        rf"\b(?:do ?n'?t|do not|never) (?:actually |really )?{CHANGE} (?:{{candidate}}|{{job}}|it|that|yet)"
        r"|^\W*no (?:more |further )?(?:changes?|edits?|moves?|updates?|rejections?|decisions?|action)\b"
        r"|\b(?:nothing to do|no action|(?:leave|keep|fine|stays?)\b[^,;.]* as (?:it |they )?(?:is|are))\b"
        rf"|\b{_NOT} [^,;.]*\byet\W*$|\bno way\W*$|\b{_NOT} (?:\w+ )?an? no[- ]?show"
        rf"|\bleave [^,;.]* alone\b|^\W*(?:stop[,.!] |(?:skip|forget)(?: about)? (?:the|that|it|{CHANGING})\b)"
        rf"|\b{_NOT} (?:want|need) (?:\S+ ){{0,3}}?(?:{CHANGED}|{CHANGING})"
        r"|\bnot (?:just )?yet\b|(?<!\bthe )(?<!\ba )(?<!\bon )\bhold (?:off|on|fire)\b"
        r"|\bwait (?:before|until|till|for|on|with|to)\b"
    ),
    "condition": (
        rf"{_IF}|^\W*(?:(?:let'?s |just )?say (?:i|we)|once(?! again| more))\b"
        r"|\b(?:once|when|after) (?:{candidate}|{user}|we|i|the \w+) (?:has|have|is|are|\w+s)\b"
    ),
    "report": r"{user} (?:(?:would )?(?:says?|said|reckons|thinks|suggest\w+)\W*$|(?:idea|suggestion|words)\b)",
}
_TAKEN_BACK = (
    r"\b(?:just kidding|jk|never ?mind|on second thoughts?|cancel that thought|actually,? (?:no|do ?n'?t))\b"
    r"|(?<=.)\b(?:no,? wait|wait,? no|not a chance|no chance)\b(?! of| to)"
    r"|\S(?:[,.;!]| -) ?(?:\w+,? )?(?:scrap|scratch|ignore|forget|disregard) (?:that|this)\W*$"
)
_IN_THE_REQUEST: dict[Mood, str] = {
    "negation": (
        rf"\b{_NOT} (?:(?:you|ever|yet|just|be|been|going to|want to|ready to|need to|think we should|to) )*{CHANGE}"
        rf"|\b(?:avoid|stop|skip|without|against|instead of|rather than|before(?: i| we| you)?) {CHANGE}"
        rf"|\bno ?(?:one|body) (?:\w+ ){{1,2}}{CHANGE}|^{POLITE}"
        rf"(?:leave|keep) {{candidate}} (?:in|at|where|as|alone)\b"
    ),
    "condition": (
        r"\b(?:might|may(?= \w)|maybe|perhaps|probably|possibly"
        r"|thinking|considering|tempted|inclined|on the fence|in two minds|leaning|wonder\w*|"
        r"almost|nearly|not sure|unsure|was going to|planning|plans? (?:is )?to|threaten\w*|hope|"
        r"eventually|(?<!for )later|someday|"
        rf"(?:i|we)(?:'ll| will) {CHANGE})\b"
    ),
    "report": (
        r"(?:{user}|\b(?:manager|boss|team|panel|someone|somebody|hm|client|agency))(?: \w+)? "
        r"(?:says?|said|thinks?|feels?|believes?|thought|wants? (?:us |me )?to|wanted|suggest\w*"
        rf"|told|asked|mentioned|reckons?|recommend\w*|will|(?!referred){CHANGED})\b"
        rf"|{{user}} wants {{candidate}}|\b(?:says?|said|told (?:me|us)"
        rf"|suggest\w*) (?:to |we should |that we |\"){CHANGE}"
        rf"|\b(?:(?:last|every|that) time|remember when|back when) (?:i|we|you|{{user}}) {CHANGE}"
        rf"|^\W*{CHANGING} [^,;.]*\b(?:is|was|would|will|seems|feels|sounds|means|took|takes)\b"
        r"|\bwithdr[ae]wn? from (?:a|an|another|some|someone)\b"
        r"|{candidate} (?:rejected|declined|turned down) (?:us|our|the|my)\b(?! offer)"
        r"|\b(?:apparently|according to|i heard|rumou?r)\b"
    ),
}
# With no command beside it, a change that is done, under way, intended or weighed up is only being talked about.
_TALK = (
    rf"(?:^(?!put)|\b(?:i|we)\b|{{user}}|\balready)(?:'ve| ha(?:ve|s|d))? ?(?:already |just )?(?:{CHANGED}|put\b)"
    rf"|\b(?:was|were|got|been) {CHANGED}|\b{CHANGING} (?:{{candidate}}|{{job}}|{{item}}|{{user}})"
    r"|\b(?:i'll|i will|gonna|i(?:'m| am) going to(?! need)|i (?:mean|intend|plan) to|at some point|can wait|used to"
    r"|discussed|debated|considered|floated|toyed|talk(?:ed|ing)? (?:about|of)|(?:offered|promised|meant|tried) to"
    r"|decided against|one day|next (?:year|quarter))\b"
    r"|(?:{user}|{candidate}|\bwe) (?:usually|normally|always|generally|typically|often|sometimes|tends? to)\b"
    rf"|{{candidate}}(?:'s)? (?:{CHANGE}|\w+(?:ion|al)) [^,;.]*\b(?:went|was|took)\b"
)
# Ways of not meaning a verb are endless and ways of asking are few, so one that hangs on other words must show why.
_EMBEDDED = (
    r"(?:(?:\S+ ){1,2}(?:to|can|could|would|will|may|should)|\w+'(?:d|ll))"
    rf"(?: \w+ly| just| always| even)? {CHANGE_SOMETHING}"
    rf"|\b(?:no|nobody|{_NOT})\b(?: \S+){{1,3}} {CHANGE_SOMETHING}"
)
_ASKS = (
    rf"^\W*{POLITE}(?:{WISH}|(?:{{candidate}}|{{job}}|{{item}}) )|\b(?:and|then) {WISH}"
    r"|(?<!\bone )\b(?:needs?|has|should|must)\b(?<!\bi should)"
)
_OPENING = rf"\W*{POLITE}([\w-]+)"
_OPENS_POLITELY = r"^(?:(?:can|could|would) (?:you|u)|please|pls|kindly) \w+ \S"
_TO_BE_MENDED = r"\b(?:mistake|accident\w*|wrong|error|oops|please|pls|(?:can|could|would) you)\b"
_REACHES_ON = (
    rf"{_IF}|\b(?:when|once|maybe|perhaps)\b|\"|\b(?:say\w*|said|wr[io]tes?|(?:told|tell\w*) (?:me|us)|thinks?|reckons?"
    r"|suggest\w*|goes|was|is|asked)\W*$"
)
"""What comes after one of these is still supposed, or still someone else's words."""
_NOTE = r"\b(?:notes?|comments?|nb|memo|jot|description|jd)\b"
_COURTESY = rf"\W*{POLITE}(?:(?:many )?thanks?(?: you| a lot)?|thx|ta|cheers|asap)?\W*"
_PAUSE = r"\s{0,20}+(?:[,;!?]|\.(?=\s)| - |\b(?:but|so|because)\b)\s*+(?=\S)"
_QUOTED = rf'^\s*"[^"]*{CHANGE}|\b(?:say\w*|said|wrote|writ\w+|typed) "{CHANGE}'
_QUESTION = (
    r"^\W*(?:(?:so|and|but|ok|hey|hi|hm+|wait|hang on|btw|just checking|quick question)\b\W*)*"
    r"(?:who|whos|what|whats|when|where|wheres|why|how|hows|which"
    r"|did|does|has|have(?= (?:we|you|i)\b)|had|is|was|were|are|am|"
    r"should|shall|do(?= (?:we|you|i|(?:\w+ )?(?:people|(?:applicant|candidate|interviewer|manager)s))\b)"
    r"|(?:can|could|may)"
    r"(?= (?:i|a|an|someone)\b)|(?:would|will)(?= (?:it|that|this|i|we)\b))\b"
    r"|\b(?:tell me|know|check|explain|remind me) (?:why|when|who|how)\b"
)
_VERB = (
    r"(?:(?!hold (?:off|on|fire)|do (?:not|we|you|i)\b"
    r"|(?:keep|leave) {candidate}(?! (?:in|on) (?:the|my|our|mind|file))"
    rf"|let me (?:think|sleep)|(?:stop|remember)\W*(?:[,.!]|$)|hang on\b(?! to)|forget|skip|leave .* alone){COMMAND}"
    r"|(?:new (?:job|role|req|vacancy|candidate)(?=:)|draft|upload|note|forbid|require|search|who|what|why|how|top \d+"
    r"|(?:put|stick) in(?:to)?"
    r"|(?:stop|don'?t) (?:notify|ping|alert)\w* me|no (?:more )?(?:pings|alerts|notifications))\b)"
)
_JOINT = (
    r"(?:\s{0,3}[,;.\n]\s*+|\s++(?=and |then |also |plus |& ))"
    rf"(?:(?:and|then|also|plus|&|after that),? ){{0,4}}(?={POLITE}{_VERB})"
)
_BEFORE_THE_REASON = (
    rf"^{POLITE}{_VERB}.*?(?:{{candidate}}|{{job}}|{{item}}).*?"
    rf"([,:;]|\. | - |\b(?:because|since|while|so)\b|(?<!\band) {{candidate}} {_NOT}\b)"
)
_A_SENTENCE = rf"^{POLITE}{_VERB}|\b(?:i|we|that|is|are|was|do|does|did|will)\b"
_SECOND_MOVE = r"{candidate} (?:back )?to \w+(,? and |, )(?={candidate} (?:back )?to )"
_MOST_JOINTS, _MOST_PHRASES, _WORDS_A_TERM = 8, 12, 3

LEAD = rf"^\W*(?:(?:ok(?:ay)?|right|fine|great|good|now|then|so|and|actually|no|looks good)\b\W*)*{POLITE}"
IT = r"(?:it|that|this)"
END = r"(?:\W+(?:now|then|please|pls|thanks|again))*\W*$"
"""The parts of a short command about whatever the last reply was about: "ok, send it now"."""
AMENDS = (
    r"^\W*(?:and |also |but |actually,? )?"
    r"(?:keep|except|leave out|exclude|spare|skip|not {candidate}|(?:the |change the )?reason|because"
    r"|(?:use|take) (?:the \w+ (?:from|of) )?{candidate}|(?:the )?other way|swap)(?!\w)"
)
YES = (
    r"^\W*(?:(?:yes|yep|yeah|yup|ya|y|ok|okay|sure|confirm(?:ed)?|go ahead|go for it|go on|go|do it|do that|proceed|"
    r"correct|that'?s right|sounds good|looks good|lgtm|please do|absolutely|yes please|fine)\b[\s,.!]*|👍\s*)+"
    r"(?:(?:please|pls|thanks|thank you|it|that)\b[\s,.!]*)*"
)
NO = (
    r"^\W*(?:(?:hm+|um+|oh|ah|actually|wait|sorry|ok)\b[\s,.!]*)*(?:(?:no|nope|nah|n|cancel|stop|abort|never ?mind|nvm|"
    r"forget|leave|drop|scrap|skip|do ?n'?t(?: do| bother)?|not now|not yet|none(?: of (?:these|those))?|neither)"
    r"(?: (?:it|that|this))?\b[\s,.!]*)+(?:(?:please|thanks|thank you|for now|then|wait)\b[\s,.!]*)*$"
)
RETRACTS = (
    r"^\W*(?:(?:no|actually|sorry|oh|ah|hm+)\W+)*(?:(?:wait|hang on|hold on)\s*(?:[,.!]|no\b|$)|(?:wh?)?oo+ps\b"
    r"|(?:my (?:bad|mistake)|wrong (?:one|person|{candidate})|not {candidate})\s*(?:[,.!]|$)"
    r"|i (?:did ?n'?t|did not) mean\b|i meant\b|(?:i(?:'ve| have)? )?changed my mind\b|on second thoughts?\b)"
)
"""Whatever was asked, this is no answer to it: "wait, not her" is not the reason for a rejection."""
MORE = (
    r"^\W*(?:(?:show|see|load|give|get|me|some|any|the|and|please|pls)\s+)*"
    r"(?:more|next(?: page| \d+)?|rest|keep going|continue)(?: please| pls| results)?\W*$"
)


def mood_of(message: Message, is_usual: Callable[[list[str]], bool] | None = None) -> Mood | None:
    """Why it should not be taken as an instruction, if there is a reason.

    `is_usual` knows the words that an intent is asked for with, although they deny or recall: "don't allow skipping".
    """
    for mood, span in _cues(message):
        if not (is_usual and mood in ("negation", "talk") and is_usual(tokens(message.part(*span)))):
            return mood
    return None


def _cues(message: Message) -> Iterator[tuple[Mood, tuple[int, int]]]:
    head = pattern(_ASKS_ALL_THE_SAME).sub(lambda found: " " * len(found[0]), message.unquoted)
    is_polite = pattern(r"\b(?:(?:can|could|would|will) (?:you|u)|(?:can|could) we|please|pls|mind)\b").search(head)
    if pattern(_QUESTION).search(head) or (pattern(r"\?\s*$|^[^,;.:]*\? (?:no|nah|hm)").search(head) and not is_polite):
        yield "question", (0, len(head))
    if pattern(_TAKEN_BACK).search(head):
        yield "negation", (0, len(head))
    is_wholly_quoted = head.lstrip().startswith('"') and head.rstrip().endswith('"')
    if pattern(_QUOTED).search(message.head) and not is_wholly_quoted:
        yield "report", (0, len(head))
    # What follows the request is its reason, which may well say "might" or quote someone.
    reason = pattern(_BEFORE_THE_REASON).search(head)
    request = head[: reason.start(1)] if reason else head
    # A rare first word may have been taken for a name, so it is also read as typed.
    opening = message.text.partition(" ")[0] if message.find(r"^{candidate}") else ""
    for cues, text in ((_ANYWHERE, head), (_ANYWHERE, opening), (_IN_THE_REQUEST, request)):
        for mood, source in cues.items():
            yield from ((mood, found.span()) for found in pattern(source).finditer(text))
    for start, end in _phrase_spans(message):
        if starts_as_request(phrase := message.part(start, end)):
            break
        if not phrase.find(_ASKS) and (found := pattern(_EMBEDDED).search(head, start, end)):
            yield "talk", found.span()
    if not pattern(_TO_BE_MENDED).search(head) and not gives_a_command(message):
        yield from (("talk", found.span()) for found in pattern(_TALK).finditer(head))


def closing_command(message: Message) -> Message | None:
    """The command that follows its circumstances, as in "we can't approve this as it stands, so send it back"."""
    for start, _ in _phrase_spans(message)[1:_MOST_PHRASES]:
        before, rest = message.part(0, start), message.part(start)
        if before.find(_REACHES_ON):
            break
        if (starts_as_request(rest) or rest.find(_OPENS_POLITELY)) and not mood_of(rest):
            return rest
    return None


def intents_of_its_verb(message: Message) -> set[str]:
    """Those that are asked for with the verb that it opens with."""
    opening = pattern(_OPENING).match(message.head)
    return ASKED_WITH.get(opening[1].lower(), set()) if opening else set()


def is_asked_otherwise(message: Message, intent: str) -> bool:
    """Whether it opens with a verb that only other intents are asked for with: "email" does not ask for a note."""
    if not pattern(_OPENING).match(message.head) or intent in (asked := intents_of_its_verb(message)):
        return False
    # Before a colon any word may be the verb, and what follows the colon says nothing about which.
    return bool(asked) or (message.body_at is not None and not pattern(_NOTE).search(message.head))


def starts_as_request(message: Message) -> bool:
    return bool(message.find(rf"^\W*{POLITE}{_VERB}") or message.find(_QUESTION))


def starts_negated(message: Message) -> bool:
    return bool(message.find(rf"^\W*{POLITE}(?:\w+ )?{_NOT}\b"))


def dictates_a_mail(message: Message) -> bool:
    """Then it is a mail whatever its words are about. "Ask them" may also add a question to a job."""
    return bool(message.find(rf"^{POLITE}(?!ask\b){mail.WORDS_OF_A_MAIL}"))


def is_a_boolean_query(message: Message) -> bool:
    """Such as `rust AND kafka NOT intern`. Its terms may be any words, so only the capitals say what it is."""
    terms = re.split(r" (?:AND NOT|AND|OR|NOT) ", message.text)
    is_terse = len(terms) > 1 and all(len(term.split()) <= _WORDS_A_TERM for term in terms)
    is_a_sentence = pattern(_A_SENTENCE).search(message.unquoted)
    return is_terse and not is_a_sentence and not message.unread(Kind.CANDIDATE, Kind.USER)


def gives_a_command(message: Message) -> bool:
    return any(map(starts_as_request, phrases(message)))


def holds_a_negative(message: Message) -> bool:
    return bool(pattern(rf"\b(?:{_NOT}|no)\b(?! (?:let me )?forget)").search(message.unquoted))


def clauses(message: Message) -> list[Message]:
    """Cut wherever another request could begin, but never inside a note."""
    parts: list[Message] = []
    while len(parts) < _MOST_JOINTS:
        joints = (
            each for each in pattern(_JOINT).finditer(message.unquoted, 1) if not _only_tells(message, each.end())
        )
        found = (next(joints, None), pattern(_SECOND_MOVE).search(message.head))
        if not (joint := min(filter(None, found), key=lambda each: each.end(), default=None)):
            break
        parts.append(message.part(0, joint.start(joint.lastindex or 0)))
        message = message.part(joint.end())
        if message.body_at is None:
            find_body(message)
    return [*parts, message]


def _only_tells(message: Message, start: int) -> bool:
    """In "reject Dana and email her" the mail is part of the rejection, as the question is in "email Dana and ask"."""
    asks = pattern(r"ask (?:{candidate} )?(?:if|whether|for|about|when|what)\b").match(message.shape, start)
    if asks and message.find(rf"^{POLITE}(?:e-?mail|mail|message|write to) {{candidate}}"):
        return True
    telling = pattern(POLITE + mail.TELLING).match(message.shape, start)
    if not telling or not pattern(mail.REJECTING).search(message.shape, 0, start):
        return False
    rejected = {each.value for each in message.within((0, start), Kind.CANDIDATE)}
    return all(each.is_pointer or each.value in rejected for each in message.within(telling.span(), Kind.CANDIDATE))


def phrases(message: Message) -> list[Message]:
    return [message.part(*span) for span in _phrase_spans(message)]


def _phrase_spans(message: Message) -> list[tuple[int, int]]:
    joints = list(pattern(_PAUSE).finditer(message.unquoted, 1))
    starts, ends = [0, *(joint.end() for joint in joints)], [*(joint.start() for joint in joints), len(message.text)]
    return list(zip(starts, ends, strict=True))


def has_an_aside(message: Message, once_read: Message) -> bool:
    """Whether a whole phrase went into no argument. However common its words, it may take the request back."""
    asides = (once_read.shape[start:end] for start, end in _phrase_spans(message)[1:])
    return any(READ not in words and not pattern(_COURTESY).fullmatch(words) for words in asides)


def hides_a_request(message: Message) -> bool:
    """Whether a note ends in what may have been meant as an instruction."""
    body = message.shape[message.body_at :] if message.body_at is not None else ""
    return bool(pattern(rf"\b(?:and|then|also) {_VERB} (?:{{candidate}}|{{job}})").search(body))


def is_fragment(message: Message) -> bool:
    """It only names something or narrows something, as in "and the first?" or "just those in screening"."""
    stages = "|".join(message.stages.values()) or "stage"
    filler = (
        r"\b(?:and|what|how|about|same|for|the|now|only|just|those"
        r"|ones?|instead|too|also|as well|again|then|ok|okay|no|not|"
        r"sorry|i|meant|mean|actually|make|it|that|do|in|on|at|to"
        r"|of|please|pls|oops|wait|rather|under|over|above|below|"
        rf"since|stage|\d+|{stages})\b"
    )
    rest = pattern(filler).sub("", message.shape)
    has_subject = message.unread() or message.find(rf"\d|\b(?:{stages})\b")
    return bool(has_subject) and message.body_at is None and not any(map(str.isalpha, rest))
