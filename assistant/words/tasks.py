"""Where the words of a task start. They are kept as they are, and never run."""

REPEATS = r"(?:(?:every|each)(?: other)?(?: (?:day|week|month|weekday))?|daily|weekly|monthly)\b"
RELATIVE = r"(?:(?:an? )?(?:day|week|night) )?(?:before|after) (?:{candidate}|the|my)(?: (?!to\b)\w++){1,3}+"
"""A time that hangs on something else: "the day before her interview"."""
_WHEN = r"(?:[ ,]+(?:(?:on|at|in|by|for|due|the|end|of|morning|afternoon|evening|later|first thing|eod|\d\w*)\b"
_WHEN += r"|{day}|{time}|{duration}|{zone}|" + REPEATS + "|" + RELATIVE + r"))*[ ,]*"
_OPENS = r"(?:to\b|that\b|:|-(?!\d)|(?=(?:about|re|if|unless|i|we)\b))\s*(?=\S)"
_NOUN = r"(?:task|to[- ]?do|reminder|action item)"
_COLLEAGUE = r"(?:{user}|{email})"
# These have reminders of their own.
_NOT_A_CHASE = r"(?!.*\b(?:approv\w+|sign(?:ing)?[- ]?off|sign|score ?cards?|feedback|evaluation|shortlist)\b)"

WORDS_OF_A_TASK = (
    rf"(?:(?:add|put) (?=.+ (?:to|on|onto) my (?:to[- ]?do|tasks?|reminders)\b)|i (?:need to|have to|must) remember to "
    r"|make sure (?:that )?i "
    rf"|(?:{_WHEN}(?:remind me|do(?: not|n'?t) let me forget"
    rf"|(?:(?:ping|nudge) me|give me a nudge)(?= (?:on |at |in )?(?:{{day}}|{{duration}}|{{time}}|\d)))"
    rf"|remind {_COLLEAGUE}{_NOT_A_CHASE}"
    rf"|(?:(?:add|create|make|set(?: up)?|new|log|put in|give|assign) )(?:(?:me|myself|{_COLLEAGUE}) )?"
    rf"(?:an? |the |one )?(?:new |quick )?{_NOUN}(?: (?:for|to) (?:me|myself|{_COLLEAGUE}))?"
    rf"|{_NOUN}(?: for (?:me|{_COLLEAGUE}))?(?={_WHEN}(?::|-|to\b(?! {{day}}))))"
    rf"{_WHEN}{_OPENS})"
)
