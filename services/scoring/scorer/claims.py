"""Whether a CV that names a skill claims it."""

import re

_BEFORE, _AFTER = 90, 40
_SAME_CLAUSE = r"(?:(?!\b(?:but|though|aber|jedoch|mais|pero)\b)[^.;\n]|\.\w)"
_DENIAL = (
    r"(?:no|without|little|lack of|lacking|zero|never|not|not yet|\w+n['’]t)\s+(?:\w+\s+){0,2}"
    r"(?:experience|knowledge|exposure|familiar|used?|worked|know)|unfamiliar with"
    r"|(?:keine|ohne|wenig) (?:\w+ )?(?:erfahrung|kenntnis)\w*"
    r"|(?:pas d|aucune?|sans)\W+(?:e )?(?:expérience|connaissance)s?"
    r"|(?:sin|no tengo) (?:experiencia|conocimientos?)"
)
_WISH = (
    r"(?:keen|eager|willing|want|wants|like|hope|hoping|plan|planning|looking|wish) to "
    r"(?:learn|move into|get into|pick up)|interested in learning|"
    r"looking forward to learning|souhaite (?:apprendre|me former)|quiero aprender"
)
_DISOWNED = re.compile(rf"\b(?:{_DENIAL}|{_WISH})\b{_SAME_CLAUSE}{{0,50}}\Z|\b(?:no|keine|unlike) \Z")
_DISOWNED_AFTER = re.compile(r"\s*[:(]\s*(?:none|no experience|never used|not yet|keine|aucune|ninguna)\b")
_ON_THE_WAY = r"in progress|part[- ]qualified|trainee|student|finalist|candidate|pending|expected|expired|lapsed"
_UNFINISHED = re.compile(
    rf"\b(?:studying|working towards?|preparing for|pursuing|enrolled|{_ON_THE_WAY})(?: for| in| the| an?| my)*:? \Z"
)
_UNFINISHED_AFTER = re.compile(rf"[\s(,:–]*(?:\w+[\s(,:–]+)?(?:{_ON_THE_WAY})\b")
_PEOPLE = r"(?:engineers|developers|programmers|specialists|scientists|analysts|designers|candidates|talent|roles)\b"
_IN_A_LIST = rf"(?:(?!\b(?:{_PEOPLE}|(?:as|by|to|for|in|on|with|using|from)\b))(?:[^.;\n]|\.\w))"
_HIRING = re.compile(
    r"(?<![\w-])(?:hir(?:ed|ing)|recruit(?:ed|ing)|(?<!event )sourc(?:ed|ing)|placed|headhunt(?:ed|ing))"
    rf" (?!and |& )(?:for )?{_IN_A_LIST}*\Z",
    re.I,
)
_THOSE_HIRED = re.compile(rf"{_IN_A_LIST}{{0,60}}\b{_PEOPLE}", re.I)
# Most mentions have none of these near them, and looking for a word is far quicker than a pattern.
_WARNINGS = re.compile(
    r"no |not |n['’]t |never|without|little|lack|zero|unfamiliar|unlike|learn|into|pick up|keine|ohne|wenig|pas d|aucun"
    r"|sans |sin |souhaite|quiero|hir|recruit|sourc|placed|headhunt"
)


def is_claimed(text: str, folded: str, start: int, end: int) -> bool:
    """Not so in "no experience with Kafka", "keen to learn Kafka" or "hired Kafka engineers"."""
    before = max(0, start - _BEFORE)
    if _DISOWNED_AFTER.match(folded, end):
        return False
    if not _WARNINGS.search(folded, before, start):
        return True
    is_about_others = _HIRING.search(text, before, start) and _THOSE_HIRED.match(text, end)
    return not (is_about_others or _DISOWNED.search(text[before:start].lower()))


def is_held(text: str, start: int, end: int) -> bool:
    """Not so for a certificate that is still being studied for, or has lapsed."""
    before, after = text[max(0, start - _BEFORE) : start], text[end : end + _AFTER].partition("\n")[0]
    return not (_UNFINISHED.search(before.lower()) or _UNFINISHED_AFTER.match(after.lower()))
