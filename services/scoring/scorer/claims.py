"""Whether a CV that names a skill claims it. Each rule reads only the clause that the name stands in."""

import re

_BEFORE, _AFTER = 90, 60
_CLAUSE_END = re.compile(
    r"[;\n!?]|\.(?!\w)|[,:] (?:i|we) |\b(?:but|so|though|however|whereas|after|using|aber|jedoch|sondern|mais|pero"
    r"|skilled|proficient)\b"
)
_HAVE = r"(?:experience|knowledge|exposure|familiar|used?|work(?:ed)?|know|hold|have|include|touch(?:ed)?)"
_DENIAL = (
    r"(?:(?<!team with )(?<!staff with )no|(?<!with )little|"
    r"limited|lack of|lacking|zero|(?<!s )without) (?:[\w-]+ ){0,2}"
    r"(?:experience|knowledge|exposure)"
    rf"|(?:never|not(?! only)|\w+n['’]t) (?:[\w-]+ ){{0,2}}{_HAVE}|not (?:yet )?had|yet to|unfamiliar with|neither"
    r"|(?:keine|ohne|wenig) (?:\w+ )?(?:erfahrung|kenntnis)\w*"
    r"|(?:pas d|aucune?|sans)\W+(?:e )?(?:expérience|connaissance)s?|n['’]ai (?:jamais|pas)|ne \w+ pas"
    r"|sin (?:experiencia|conocimientos?)|no (?:tengo|he)|nunca he"
)
_WISH = (
    r"(?:keen|eager|willing|want|wants|wanting|like|love|hope|hoping|plan|planning|looking|wish|goal is) to "
    r"(?:learn|study|gain|try|(?:re)?train|be trained|pick up|(?:move|get|break|transition) into|start a career)"
    r"|(?:interested in|looking forward to) learning|to learn:|aspiring|curious about|seeking (?:a|my) first"
    r"|(?:aimerais|voudrais|souhaite) (?:apprendre|me former|évoluer)"
    r"|(?:quiero|quisiera|gustaría|ganas de) (?:aprender|formarme)"
)
_ADVERT = (
    r"(?:ideal|successful) candidate|you(?:['’]ll| will| should| must)|we(?: are|['’]re) (?:looking|seeking)"
    r"|applicants must|applying for|wir suchen|du bringst|sie bringen|vous (?:avez|maîtrisez)|se requiere|buscamos"
)
_RULED_OUT = (
    r"(?:no(?: prior| previous)?|not|without|keine?n?|ohne|unlike|instead of|in place of|rather than"
    r"|(?:alternative|competitor) to|(?:an)?statt|au lieu de|en (?:lugar|vez) de)(?: an?)? \Z"
)
_DISOWNED = re.compile(rf"\b(?:(?:{_DENIAL}|{_WISH}|{_ADVERT})(?!\w)|{_RULED_OUT})")
_DISOWNED_AFTER = re.compile(
    r"\s*[:(–-]\s*(?:none|no experience|never used|not yet|keine|aucune|ninguna)\b|-(?:like|style)\b| clone\b"
    r"|\s*[:?]\s*(?:no|nein|non|n/a)\s*(?:$|[,|])"
    r"| is (?:something i (?:have never|would)|new to me|a plus|essential|required|desirable)"
    r"|\S*(?: habe ich| sind| ist)(?: \w+){0,2} (?:nicht|nie)\b(?! nur)"
)
_A_FAULT = re.compile(r" (?:errors?|downtime|outages?|incidents?|failures?|issues?)\b")
"""As in "no Kafka outages"."""
_GERMAN_WISH = (
    re.compile(r"\b(?:möchte|würde gerne?|will|bereit)\b"),
    re.compile(r" (?:zu )?(?:\w*lernen|ein\w*arbeiten)\b"),
)

_PEOPLE = (
    r"(?:engineers|developers|programmers|specialists|scientists|analysts|designers|candidates|talent|roles|staff"
    r"|consultants|contractors|administrators|nurses|drivers|vacancies|entwicklern?)\b"
)
_IN_A_LIST = rf"(?:(?!\b(?:{_PEOPLE}|(?:as|by|to|for|in|on|with|using|from)\b)).)"
_HIRING = re.compile(
    r"(?<![\w-])(?:hir(?:ed|ing)|recruit(?:ed|ing)|(?<!event )sourc(?:ed|ing)|placed|filled|headhunt(?:ed|ing)"
    rf"|rekrutierung von) (?!and |& )(?:for )?{_IN_A_LIST}*\Z"
)
_THOSE_HIRED = re.compile(rf"{_IN_A_LIST}*\b{_PEOPLE}")
_HIRED_BEFORE = re.compile(r"\b(?:(?:recrutement|selección|contratación) de \w+s|screened candidates for) \Z")

_ON_THE_WAY = (
    r"in progress|part[- ]qualified|trainee|student(?! \w)|finalist|candidate|pending|expected|expired|lapsed|inactive"
    r"|eligible|exam booked|\d+ of \d+|level i{1,2}|in vorbereitung|en cours|en curso"
    r"|failed|retake|passed \w+ (?:sections?|papers?|parts?)"
)
_UNFINISHED = re.compile(
    rf"\b(?:studying|working towards?|preparing|pursuing|enrolled|due to sit|provisional|{_ON_THE_WAY})"
    r"(?: towards?| for| in| the| an?| my)*:? \Z"
)
_UNFINISHED_AFTER = re.compile(rf"[\s(,:–]*(?:\w+[\s(,:–]+)?(?:{_ON_THE_WAY})\b")
_SOMEONE_ELSES = re.compile(
    r"\b(?:assist(?:ed|ing)|supervision of|liais\w+ with|(?:report|escalat)\w+ (?:\w+ )?to)\b(?!.* as ).{0,25} \Z"
)


def is_claimed(text: str, start: int, end: int) -> bool:
    """Not so in "no experience with Kafka", "keen to learn Kafka", "instead of Kafka" or "hired Kafka engineers"."""
    before, after = _clause(text, start, end)
    if _A_FAULT.match(after):
        return True
    return not (
        _DISOWNED_AFTER.match(after)
        or _DISOWNED.search(before)
        or _HIRED_BEFORE.search(before)
        or (_GERMAN_WISH[1].match(after) and _GERMAN_WISH[0].search(before))
        or (_HIRING.search(before) and _THOSE_HIRED.match(after))
    )


def is_held(text: str, start: int, end: int) -> bool:
    """Not so for a certificate that is still being studied for, has lapsed or is a colleague's."""
    before, after = _clause(text, start, end)
    return not (_UNFINISHED.search(before) or _UNFINISHED_AFTER.match(after) or _SOMEONE_ELSES.search(before))


def _clause(text: str, start: int, end: int) -> tuple[str, str]:
    before = text[max(0, start - _BEFORE) : start].rpartition("\n")[2].lower()
    after = text[end : end + _AFTER].partition("\n")[0].lower()
    return _CLAUSE_END.split(before)[-1], _CLAUSE_END.split(after, 1)[0]
