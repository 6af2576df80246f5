"""Words that show how a message is meant. No classifier's confidence can stand in for these."""

from typing import Literal

from assistant.words import mail
from assistant.words.marking import POLITE, find_body
from assistant.words.message import Kind, Message, pattern

Mood = Literal["negation", "condition", "question", "report"]

_CHANGE = (
    r"(?:mov|reject|withdr[ae]w|advanc|progress|approv|submit|add|remov|chang|updat|edit|discard|delet|reinstat|bring|"
    r"put|grant|giv|revok|mak|creat|draft|undo|retry|hir|pass|drop|declin|turn|not[ei]|send|touch|pull|mark|upload|"
    r"resolv|sign|push|shortlist|cut|bin|open|sav|tak|tag|untag|label|"
    r"merg|unmerg|flag|dismiss|combin|do\b)\w*"
)
_CHANGED = rf"(?:{_CHANGE}ed|wrote|written|made|gave|given|took|taken|brought|sent|withdrew)"
_NOT = (
    r"(?:do ?n'?t|do not|never|not|no need to|no reason to|cannot"
    r"|(?:should|must|wo|would|ca|did|does|has|have|is|was)n'?t)"
)
# These refuse or suppose in form, but ask for something in substance.
_ASKS_ALL_THE_SAME = (
    rf"\b{_NOT} (?:(?:be|going to|want to|wish to|to) )*"
    r"(?:(?:mov|go|tak)\w+ (?:{candidate} )?(?:forward|ahead|further)|progress\w*|proceed\w*|continu\w+|make the cut"
    r"|pass(?:ed)? (?:the|our)|mean to|have been \w+|send (?:an? |the )?e?-?mail)\b"
    rf"|{{candidate}} (?:\w+ )?{_NOT} (?=[^,;.]*[,;.] (?:so )?{POLITE}(?:reject|decline|pass on|turn|drop|withdraw)\b)"
    r"|\bno longer\b|\bchanged {candidate} mind\b|\bif (?:you (?:can|could|would|don'?t mind)|possible|that'?s ok)\b"
    r"|\bwhen you (?:can|get a \w+|have a \w+)\b"
    rf"|\b(?:{_NOT}|stop) (?:send|giv)\w* me\b(?=.*\b(?:notif|alert|ping|digest|summar|anything))"
)
_ANYWHERE: dict[Mood, str] = {
    "negation": (
        rf"\b(?:do ?n'?t|do not|never) (?:actually |really )?{_CHANGE} (?:{{candidate}}|{{job}}|it|that|yet)"
        r"|^\W*no (?:more |further )?(?:changes?|edits?|moves?|updates?|rejections?|decisions?|action)\b"
        r"|\b(?:nothing to do|no action|(?:leave|keep|fine|stays?)\b[^,;.]* as (?:it |they )?(?:is|are))\b"
        rf"|\b{_NOT} [^,;.]*\byet\W*$|\bno way\W*$"
        r"|\bnot (?:just )?yet\b|\bhold (?:off|on|fire)\b|\bwait (?:before|until|till|for|on|with|to)\b"
        r"|\b(?:just kidding|jk|never ?mind|on second thoughts?|cancel that thought|actually,? (?:no|do ?n'?t))\b"
    ),
    "condition": (
        r"\b(?:if|unless|whether|suppose|supposing|imagine|pretend|assuming|hypothetically|in case|as soon as)\b"
        r"|^\W*(?:let'?s |just )?say (?:i|we)\b"
        r"|\b(?:once|when|after) (?:{candidate}|{user}|we|i|the \w+) (?:has|have|is|are|\w+s)\b"
    ),
}
_IN_THE_REQUEST: dict[Mood, str] = {
    "negation": (
        rf"\b{_NOT} (?:(?:you|ever|yet|just|be|been|going to|want to|ready to|need to|think we should|to) )*{_CHANGE}"
        rf"|\b(?:avoid|stop|skip|without|against|instead of|rather than|before(?: i| we| you)?) {_CHANGE}"
        rf"|\bno ?(?:one|body) (?:\w+ ){{1,2}}{_CHANGE}|^{POLITE}"
        rf"(?:leave|keep) {{candidate}} (?:in|at|where|as|alone)\b"
    ),
    "condition": (
        r"\b(?:might|may(?= \w)|maybe|perhaps|probably|possibly"
        r"|thinking|considering|tempted|inclined|leaning|wonder\w*|"
        r"almost|nearly|not sure|unsure|was going to|planning|plans? (?:is )?to|threaten\w*|hope|"
        r"eventually|later|someday|"
        rf"(?:i|we)(?:'ll| will) {_CHANGE})\b"
    ),
    "report": (
        r"(?:{user}|\b(?:manager|boss|team|panel|someone|somebody|hm|client|agency))(?: \w+)? "
        r"(?:says?|said|thinks?|feels?|believes?|thought|wants? (?:us |me )?to|wanted|suggest\w*"
        rf"|told|asked|mentioned|reckons?|recommend\w*|will|{_CHANGE}ed)\b"
        rf"|{{user}} wants {{candidate}}|\b(?:says?|said|told (?:me|us)"
        rf"|suggest\w*) (?:to |we should |that we |\"){_CHANGE}"
        rf"|^(?:i|we)(?:'ve| have)? (?:already |just )?{_CHANGE}ed\b(?!.*(?:mistake|accident|wrong|error|[,;.] ))"
        rf"|\b(?:(?:last|every|that) time|remember when|back when) (?:i|we|you|{{user}}) {_CHANGE}"
        rf"|^\W*(?=\w+ing\b){_CHANGE} [^,;.]*\b(?:is|was|would|will|seems|feels|sounds|means|took|takes)\b"
        rf"|(?:{{candidate}}|{{job}}) (?:was|got) {_CHANGE}ed\b(?!.*(?:mistake|accident|wrong|error|[,;.] ))"
        r"|\bwithdr[ae]wn? from (?:a|an|another|some|someone)\b"
        r"|{candidate} (?:rejected|declined|turned down) (?:us|our|the|my)\b"
        r"|\b(?:apparently|according to|i heard|rumou?r)\b"
    ),
}
_QUOTED = rf'^\s*"[^"]*{_CHANGE}|\b(?:say\w*|said|wrote|writ\w+|typed) "{_CHANGE}'
_QUESTION = (
    r"^\W*(?:(?:so|and|but|ok|hey|hi|hm+|wait|hang on|btw|just checking|quick question)\b\W*)*"
    r"(?:who|whos|what|whats|when|where|wheres|why|how|hows|which"
    r"|did|does|has|have(?= (?:we|you|i)\b)|had|is|was|were|are|am|"
    r"should|shall|do(?= (?:we|you|i)\b)|(?:can|could|may)"
    r"(?= (?:i|a|an|someone)\b)|(?:would|will)(?= (?:it|that|this|i|we)\b))\b"
    r"|\b(?:tell me|know|check|explain|remind me) (?:why|when|who|how)\b"
)
_VERB = (
    r"(?:move|advance|progress|push|put|rej(?:ect)?|pass on|decline"
    r"|turn down|drop|withdraw|reinstate|bring|add|create|draft|"
    r"edit|change|rename|update|set|make|remove|submit|approve|send"
    r"|show|list|open|find|search|explain|tell|give|grant|revoke|"
    r"discard|delete|clear|take|retry|resolve|upload|note|leave a|undo|mark"
    r"|book|schedule|e-?mail|message|remind|resend|close|publish|post|"
    r"new (?:job|role|req|vacancy|candidate)(?=:)|"
    r"compare|save|label|untag|rematch|rescore|backfill|disregard|simulate|(?:re)?assign|unmerge|"
    r"hold(?! (?:off|on|fire))|pause|reopen|flag|dismiss|combine|insert|forbid|require|allow|unassign|hand|reorder|"
    r"(?:un)?mute|silence|(?:notify|ping|alert) me|(?:stop|don'?t) \w+ me|no (?:more )?(?:pings|alerts|notifications)|"
    r"merge|tag|hire|shortlist|pull up|invite|cancel|let {candidate} know|who|what|why|how|top \d+)\b"
)
_JOINT = (
    rf"(?:\s*[,;.\n]\s*|\s+(?=and |then |also |plus |& ))(?:(?:and|then|also|plus|&|after that),? )*(?={POLITE}{_VERB})"
)
_SECOND_MOVE = r"{candidate} (?:back )?to \w+(,? and |, )(?={candidate} (?:back )?to )"
_MOST_JOINTS = 8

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
    r"(?: (?:it|that|this))?\b[\s,.!]*)+(?:(?:please|thanks|thank you|for now|then)\b[\s,.!]*)*$"
)
MORE = (
    r"^\W*(?:(?:show|see|load|give|get|me|some|any|the|and|please|pls)\s+)*"
    r"(?:more|next(?: page| \d+)?|rest|keep going|continue)(?: please| pls| results)?\W*$"
)


def mood_of(message: Message) -> Mood | None:
    """Why it should not be taken as an instruction, if there is a reason."""
    head = pattern(_ASKS_ALL_THE_SAME).sub(" ", message.head)
    is_polite = pattern(r"\b(?:(?:can|could|would|will) (?:you|u)|(?:can|could) we|please|pls|mind)\b").search(head)
    if pattern(_QUESTION).search(head) or (head.rstrip().endswith("?") and not is_polite):
        return "question"
    is_wholly_quoted = head.lstrip().startswith('"') and head.rstrip().endswith('"')
    if pattern(_QUOTED).search(head) and not is_wholly_quoted:
        return "report"
    # What follows the request is its reason, which may well say "might" or quote someone.
    reason = pattern(rf"^{POLITE}{_VERB}.*?(?:{{candidate}}|{{job}}|{{item}}).*?([,:;]| - |\bbecause\b)").search(head)
    request = head[: reason.start(1)] if reason else head
    # A rare first word may have been taken for a name, so it is also read as typed.
    opening = message.text.partition(" ")[0] if message.find(r"^{candidate}") else ""
    for cues, text in ((_ANYWHERE, head), (_ANYWHERE, opening), (_IN_THE_REQUEST, request)):
        for mood, source in cues.items():
            if pattern(source).search(text):
                return mood
    return None


def starts_as_request(message: Message) -> bool:
    return bool(message.find(rf"^\W*{POLITE}{_VERB}") or message.find(_QUESTION))


def starts_negated(message: Message) -> bool:
    return bool(message.find(rf"^\W*{POLITE}(?:\w+ )?{_NOT}\b"))


def talks_about_a_change(message: Message) -> bool:
    """As something done, under way or intended, and not in order to have it mended."""
    by_staff = (
        rf"(?:^(?!put)|\b(?:i|we)\b|{{user}}|\balready)(?:'ve| ha(?:ve|s|d))? ?(?:already |just )?(?:{_CHANGED}|put)\b"
    )
    inflected = rf"\b(?:was|were|got|been) {_CHANGED}\b|\b{_CHANGE}ing (?:{{candidate}}|{{job}}|{{item}}|{{user}})"
    intended = r"\b(?:i'll|i will|gonna|i'm going to|i am going to|at some point|can wait)\b"
    recalled = rf"{{candidate}}(?:'s)? {_CHANGE} [^,;.]*\b(?:went|was|took)\b|\w \"{_CHANGE}"
    is_asked = pattern(r"\b(?:mistake|accident\w*|wrong|error|oops|please|pls|(?:can|could|would) you)\b")
    found = pattern(f"{by_staff}|{inflected}|{intended}|{recalled}").search(message.head)
    return bool(found) and not is_asked.search(message.head)


def dictates_a_mail(message: Message) -> bool:
    """Then it is a mail whatever its words are about. "Ask them" may also add a question to a job."""
    return bool(message.find(rf"^{POLITE}(?!ask\b){mail.WORDS_OF_A_MAIL}"))


def gives_a_command(message: Message) -> bool:
    return any(map(starts_as_request, phrases(message)))


def holds_a_negative(message: Message) -> bool:
    return bool(pattern(rf"\b(?:{_NOT}|no)\b").search(message.head))


def clauses(message: Message) -> list[Message]:
    """Cut wherever another request could begin, but never inside a note."""
    parts: list[Message] = []
    while len(parts) < _MOST_JOINTS:
        joints = (each for each in pattern(_JOINT).finditer(message.head, 1) if not _only_tells(message, each.end()))
        found = (next(joints, None), pattern(_SECOND_MOVE).search(message.head))
        if not (joint := min(filter(None, found), key=lambda each: each.end(), default=None)):
            break
        parts.append(message.part(0, joint.start(joint.lastindex or 0)))
        message = message.part(joint.end())
        if message.body_at is None:
            find_body(message)
    return [*parts, message]


def _only_tells(message: Message, start: int) -> bool:
    """In "reject Dana and email her" the mail is part of the rejection."""
    telling = pattern(POLITE + mail.TELLING).match(message.shape, start)
    if not telling or not pattern(mail.REJECTING).search(message.shape, 0, start):
        return False
    rejected = {each.value for each in message.within((0, start), Kind.CANDIDATE)}
    return all(each.is_pointer or each.value in rejected for each in message.within(telling.span(), Kind.CANDIDATE))


def phrases(message: Message) -> list[Message]:
    joints = list(pattern(r"\s*(?:[,;!?]|\.(?=\s)| - |\b(?:but|so|because)\b)\s*(?=\S)").finditer(message.head, 1))
    starts, ends = [0, *(joint.end() for joint in joints)], [*(joint.start() for joint in joints), len(message.text)]
    return [message.part(start, end) for start, end in zip(starts, ends, strict=True)]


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
