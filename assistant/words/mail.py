"""Patterns for talk about mail. They are written over a message's shape."""

MAIL = r"(?:e-?mails?|mails?|messages?|msgs?|letters?)"
BUILT_IN = r"(?:rejection|regret|acknowledge?ments?|update|position filled)"
_GROUP = (
    r"(?:every(?:one|body)|all\b|(?:the |our |my )?(?:(?:[\w-]+|{job}) ){0,3}?(?:applicants|candidates|people|ones)\b"
    r"|the (?:top|best|bottom|first) \w+|those\b|anyone\b)"
)
_TO = rf"(?:{{candidate}}|{_GROUP})"
_SOMETHING = rf"(?:an? |this |the following )?(?:[\w-]+ ){{0,2}}?(?:{MAIL}|note|line|reply|update|reminder)"
ADDRESSING = (
    r"(?:(?:e-?mail|mail|message|msg|write(?: back)?|reply|respond|answer|tell|inform|let|ask|remind|chase|ping|thank"
    rf"|contact|get back|follow up|reach out|check)(?: to| with)? (?={_TO})"
    rf"|(?:send|drop|shoot|write|draft|compose|fire off) (?:{_SOMETHING}(?: out)? (?:to|for) (?={_TO})"
    rf"|(?={_TO}[^:\"]{{0,80}}? (?:{_SOMETHING}\b|this(?=:))))"
    rf"|(?:this|the following) to (?={_TO})|send (?:this|the following) to (?={_TO}))"
)
"""Up to whom a mail is for."""
_QUOTED = r":\s*|(?<=\s)(?=\")|\s*\n\s*"
_OURS = r"(?:we|i|it|the|our|there|they|their|she|he|her|his|you|your|this)\b"
_REPORTED = (
    r"\b(?:saying|that says|to say|and say|and tell {candidate}|(?:to let|letting) {candidate} know|know)(?: that)?\b[:,]?\s*"
    rf"|\bthat (?={_OURS})|(?<=\s)(?=(?:we|i)\b(?! (?:just )?(?:rejected|turned|interviewed|own|declined)\b))"
    r"|(?<=[\ue000-\ue0fe] )(?=(?:it's|its|the|our|thanks|thank you|sorry|yes|no)\b(?! (?:\w+ ){0,2}(?:template|e-?mail)))"
    r"(?<!to . )"
)
_NOT_A_BODY = r"(?!{email}\W*$|{phone}|(?:it's |its )?a no\b)"

BODIES = (
    rf"{ADDRESSING}[^:\"\n]{{1,200}}?(?:{_QUOTED}|{_REPORTED})(?=\S){_NOT_A_BODY}",
    rf"[^:\"]{{0,60}}?\b(?:{BUILT_IN} (?:{MAIL}|template)|{MAIL} template)\b"
    rf"[^:\n]{{0,80}}?(?::\s*|\s*\n\s*|\b(?:to say|to read|saying|should say|should read)\b:?\s*)(?=\S){_NOT_A_BODY}",
)
"""What comes before the words of a mail or of a template."""

_LEAD_IN = r"^\W*(?:(?:oh|oops|no|wait|actually|sorry|hang on|hold on|please|pls|hey|argh|stop)\b\W*)*"
_DONT = rf"{_LEAD_IN}(?:do ?n'?t|do not) (?:actually )?"
_END = r"(?: out)?(?: (?:to|for) (?:the )?(?:{candidate}|{job}))?(?: (?:after all|yet|please|pls|any ?more|now))*\W*$"
STOPS_THE_MAIL = rf"{_DONT}(?:send|let) (?:{{candidate}} )?(?:the|that|those|these|this|my|{{candidate}})(?: \w+)? (?:{MAIL}|rejections?)(?: go)?{_END}"
STOPS_THAT = rf"{_DONT}send (?:that|it|this|{{candidate}})(?: one)?{_END}"
STOPS_WRITING = rf"{_DONT}(?:e-?mail|mail|message|tell|write to) {{candidate}}{_END}"
ABOUT_TELLING = (
    r"^\W*(?:(?:and|but|also|actually|ok|please|pls|wait|no)\b\W*)*"
    r"(?:(?:(?:do ?n'?t|do not) )?(?:(?:send|add|include|use|skip|drop|delay|schedule|with|without|no)"
    rf"(?: {{candidate}})?(?: (?:the|an?|any))?(?: \w+){{0,2}} (?:{MAIL}|template)|(?:e-?mail|tell|notify) {{candidate}}"
    r"|let {candidate} know)|send (?:it|that)(?= \S)|e-?mail(?= \S))"
    r"(?: (?:too|as well|now|later|instead|please|pls|on|at|in|for|until|morning|afternoon"
    r"|{day}|{time}|{duration}|{zone}))*\W*$"
)
"""At a preview, it changes whether or when the mail goes."""
