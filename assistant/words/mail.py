"""Patterns for talk about mail. They are written over a message's shape."""

MAIL = r"(?:e-?mails?|mails?|messages?|msgs?|letters?)"
BUILT_IN = r"(?:rejection|regret|acknowledge?ments?|update|position filled)"
_GROUP = (
    r"(?:every(?:one|body)|all\b|(?:the |our |my )?(?:(?!me\b)(?:[\w-]+|{job}) ){0,3}?"
    r"(?:applicants|candidates|people|ones)\b|the (?:top|best|bottom|first) \w+|those\b)"
)
_TO = rf"(?:{{candidate}}(?! (?:cv|resume|profile|record)\b)|{_GROUP})"
_SOMETHING = rf"(?:an? |this |the following )?(?:[\w-]+ ){{0,2}}?(?:{MAIL}|note|line|reply|update|reminder)"
_ADDRESSING = (
    r"(?:(?:e-?mail|mail|message|msg|write (?:back )?to|write|(?:reply|respond|get back|reach out) to|tell|inform"
    rf"|notify|(?:follow up|check) with) (?={_TO})|let (?={_TO}[^:\",]{{0,80}}? know\b)"
    r"|(?:answer|ask|remind|chase|ping|contact) (?={candidate}(?! (?:cv|resume)\b))"
    rf"|(?:send|drop|shoot|write|draft|compose|schedule) (?:(?:{_SOMETHING}|this)(?: out)? (?:to|for) (?={_TO})"
    rf"|(?={_TO}[^:\"]{{0,80}}? (?:{_SOMETHING}\b|this(?=:)))|(?={{candidate}} (?:{_SOMETHING}\b|this:))))"
)
_QUOTED = r":\s*|(?<=\s)(?=\")|\s*\n\s*"
_OURS = r"(?:we|i|it|the|our|there|they|their|she|he|her|his|you|your|this)\b"
# "The interview has moved" is something to say. "The offer letter" is something to send.
_HAS_A_VERB = (
    r"(?=(?: [^\s,;.]++){1,12}?(?: (?:\w+ed|(?:is|are|was|were|has|have|had|does|did|wo|ca)(?:n'?t)?"
    r"|will|can|went|starts|begins|ends|closes|looks|needs))\b)"
)
_REPORTED = (
    r"\b(?:saying|that says|(?<!link )(?<!page )to say|and say|and tell {candidate}"
    r"|know(?! (?:on|at|in|by|via|about|where|{day})))"
    rf"(?: that)?\b[:,]?\s*+|\bthat (?={_OURS})"
    r"|(?<=\s)(?<!\w, )(?=(?:we|i)\b(?!(?:'ve| have)?(?: just)? (?:rejected|turned|interviewed|own|declined)\b))"
    rf"|(?<=[\ue000-\ue0fe] )(?=(?:it's|its|(?:the|our){_HAS_A_VERB}|thanks|thank you|sorry)\b"
    r"(?! (?:\w+ ){0,2}(?:template|e-?mail)))"
)
_NOT_A_BODY = r"(?!{email}\W*$|{phone}|(?:it's |its )?a no\b)"

WORDS_OF_A_MAIL = (
    rf"(?:(?:tell|inform|(?:e-?mail|message)(?= {{candidate}} {{candidate}}(?:{_HAS_A_VERB}| (?:is|has|can|was)\b)))"
    r" {candidate} (?={candidate} \w[^:]*$)"
    rf"|{_ADDRESSING}(?:(?!\bagain\b)[^:\"\n]){{1,200}}?(?:{_QUOTED}|{_REPORTED})(?=\S){_NOT_A_BODY}"
    r"|tell {candidate} (?=\w)(?!(?:and|on|at|in|now|later|please|pls|too|no|a no|it'?s a no)\b))"
)
WORDS_OF_A_TEMPLATE = (
    rf"(?:(?!\bnote\b)[^:\"]){{0,60}}?\b(?:{BUILT_IN} (?:{MAIL}|template)|{MAIL} template)\b[^:\n]{{0,80}}?"
    rf"(?::\s*|\s*\n\s*|\b(?:to say|to read|saying|should say|should read)\b:?\s*)(?=\S){_NOT_A_BODY}"
)
"""These two match whatever comes before the words."""

_OOPS = r"^\W*(?:(?:oh|oops|no|wait|actually|sorry|hang on|hold on|please|pls|hey|argh|stop)\b\W*)*"
_DONT = rf"{_OOPS}(?:do ?n'?t|do not) (?:actually )?"
_END = r"(?: out)?(?: (?:to|for) (?:the )?(?:{candidate}|{job}))?(?: (?:after all|yet|please|pls|any ?more|now))*\W*$"
STOPS_IT = (
    rf"{_DONT}(?:send (?:that|it|this|{{candidate}})(?: one)?|(?:send|let) (?:{{candidate}} )?"
    rf"(?:the|that|those|these|this|my|{{candidate}})(?: \w+)? (?:{MAIL}|rejections?)(?: go)?){_END}"
)
STOPS_WRITING = (
    rf"{_DONT}(?:e-?mail|mail|message|tell|write to) {{candidate}}{_END}|{_OOPS}(?:stop|cancel)(?: that| it)?\W*$"
)
"""Only straight after a mail was confirmed."""

_WHEN = (
    r"(?: (?:on|at|in|for|until|by|this|first thing|later|now|morning|afternoon|evening|too|as well|instead|please|pls"
    r"|{day}|{time}|{duration}|{zone})(?![\w-]))*"
)
_CLAUSE_ENDS = r"(?=\s*(?:$|[,;.!]| - |(?:because|reason|and|but)\b|to {candidate}))"
TELLING = (
    rf"(?:(?:send|with|add|include|use|using|delay|schedule)(?: {{candidate}})?(?: (?:the|an?|our))?"
    rf"(?: (?!no\b)[\w-]+){{0,3}}? (?:{MAIL}|template)|send(?: {{candidate}})? (?:a rejection|regrets)|send (?:it|that)"
    rf"|(?:e-?mail|mail|tell|notify|inform)(?: {{candidate}})?|let {{candidate}} know)(?![\w-]){_WHEN}{_CLAUSE_ENDS}"
)
"""A clause that asks for a rejection to be told, and perhaps says when."""
NOT_TELLING = (
    r"(?:(?:(?:with |send )?no|without(?: sending)?|skip|drop|(?:do ?n'?t|do not|no need to) send(?: {candidate})?)"
    rf"(?: (?:an?|the|any))?(?: rejection)? {MAIL}(?: (?:needed|please|pls|yet))?"
    r"|(?:do ?n'?t|do not|no need to|without) (?:e-?mail|tell|notify)(?:ing)?(?: {candidate})?(?: yet)?"
    rf"|silently|quietly){_CLAUSE_ENDS}"
)
AMENDS_THE_MAIL = rf"^\W*(?:(?:and|but|also|actually|ok|please|pls|wait|no)\b\W*)*?(?:{TELLING}|{NOT_TELLING})\W*$"
REJECTING = r"\b(?:rej(?:ect)?|decline|pass on|turn (?:{candidate} )?down|drop|say no)\b"
