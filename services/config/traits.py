"""Which protected trait a question, a label or a line of a CV is about. A list of phrases, not a legal review."""

import re

from services.config.protected import protected_trait_in

_PEOPLES = (
    "american|australian|bangladeshi|brazilian|british|canadian|egyptian|filipin[ao]|indian|iranian|irish|israeli"
    "|kenyan|mexican|nigerian|pakistani|syrian|african|asian|european|latin[aox]|hispanic|caucasian|arab|black|white"
)
# Alone, one of these is more likely a language that someone speaks.
_TONGUES = "chinese|dutch|english|french|german|greek|italian|japanese|korean|polish|russian|spanish|turkish|ukrainian"
_SAID_OF_SOMEONE = r"\b(?:is|are|was)(?: [\w'’-]+){1,3} "
_AND_NO_MORE = r"(?=\W*$| (?:or|candidates?|applicants?|people|talent|wom[ae]n|m[ae]n)\b)"
_TRAITS = {
    "age": (
        r"how (?:old|young)|aged?|birth ?(?:day|date|year)|(?:date|year) of birth|d\.?o\.?b|retire(?:s|d|ment)?"
        r"|(?:when|what year) [^.?]*born|born (?:in|on) \d+|(?:twen|thir|for|fif|six)ties|millennials?|boomers?"
        r"|gen [xz]|geburtsdatum|geboren|edad|âge|date de naissance|fecha de nacimiento"
        rf"|(?:young(?:er)?|old(?:er)?|(?:over|under) [1-7]\ds?){_AND_NO_MORE}"
    ),
    "family or pregnancy": (
        r"child(?:ren)?|kids?|bab(?:y|ies)|pregnan\w+|[mp]aternity|parental leave|(?:un)?married|marital|divorced"
        r"|widow\w*|husband|wife|spouse|(?:boy|girl)friend|dependants|(?:a|his|her|their) family"
        r"|family (?:status|plans)|mothers?(?! tongue)|fathers?|m[ou]ms?|dads?"
        r"|kinder|enfants|hijos|familienstand|verheiratet|estado civil|situation familiale"
        rf"|(?:single|parents?){_AND_NO_MORE}"
    ),
    "religion or belief": (
        r"religio\w+|faith|church|mosque|synagogue|christians?|catholics?|muslims?|jew(?:s|ish)?|hindus?|sikhs?"
        r"|buddhists?|atheists?|hijab|ramadan|pray\w*|politic(?:s|al (?:views?|part(?:y|ies)|leanings?|beliefs?))"
        r"|votes?|union member\w*|member of a (?:trade )?union"
    ),
    "origin": (
        r"race|racial|ethnic\w*|nationalit\w+|citizenship|immigrants?|refugees?|foreigners?|caste|accent|bame"
        r"|(?:of|skin) colou?r|birthplace|(?:place|country) of (?:birth|origin)|born|originally from|grow up"
        r"|(?:where|wh(?:at|ich) country)(?:'s| is| are| does| do)(?: [\w'’-]+){1,3} from(?=\W*$| originally)"
        r"|mother tongue(?=\W*$)|staatsangehörigkeit|nacionalidad|diversity (?:hire|candidate)s?"
        rf"|(?:minorit(?:y|ies)|{_PEOPLES}){_AND_NO_MORE}|{_SAID_OF_SOMEONE}(?:{_TONGUES})(?<!\bin english)(?=\W*$)"
    ),
    "sex or sexuality": (
        r"gender|sex|sexual\w*|(?:fe)?males?|wom[ae]n|gay|lesbian|bisexual|queer|lgbt\w*|transgender|non-?binary"
        rf"|(?:m[ae]n|trans|straight){_AND_NO_MORE}"
    ),
    "health or disability": (
        r"disab(?:led|ilit\w+)|wheelchair|illness\w*|sick(?:ness)?|(?:medical|health) (?:conditions?|issues?|problems?)"
        r"|medical history|mental health|depress\w+|autis\w+|adhd|dyslexi\w+|neurodiver\w+|cancer|hiv"
        rf"|(?:healthy?|ill|deaf|blind){_AND_NO_MORE}"
    ),
}
_PATTERNS = {trait: re.compile(rf"\b(?:{source})\b", re.I) for trait, source in _TRAITS.items()}
# A trait may be the subject of someone's work: "taught children", "disability services".
_WORK_BEFORE = re.compile(
    r"\b(?:(?:work\w*|experience[d]?|background|degree|knowledge|train\w+|speciali[sz]\w+|car(?:e|ed|ing)|fluent"
    r"|deal\w*|volunteer\w*) (?:with|in|on|of|for|at)|teach\w*|taught|treat\w*|support\w*|coach\w*|tutor\w*|nursed"
    r"|stud(?:y|ied)|research\w*|(?:speak|know|write|read)s?|(?:how (?:good|fluent|well)|what level) is)"
    r"(?: (?!and\b|or\b|while\b|because\b)[\w'’-]+){0,3} $",
    re.I,
)
_WORK_AFTER = re.compile(
    r"(?:['’]s?)?[ -](?:care|law\w*|nurs\w+|services?|polic\w+|research|studies|conditions|pay|equality|protection"
    r"|safeguarding|wards?|units?|cover|benefits?|claims|plann\w+|products?|health|support|education|experience"
    r"|psycholog\w+|development|office|business|wear|fashion|rights|first aid|verification|therap\w+|specialists?)\b",
    re.I,
)


def trait_spoken_of(words: str) -> str | None:
    """Such as "age". Stricter than `protected_trait_in`, which has to let a whole job description through."""
    words = " ".join(words.replace("_", " ").split())
    for trait, pattern in _PATTERNS.items():
        for found in pattern.finditer(words):
            last_word = words.rfind(" ", 0, found.end()) + 1
            is_work = any(_WORK_BEFORE.search(words, max(0, at - 80), at) for at in (found.start(), last_word))
            if not is_work and not _WORK_AFTER.match(words, found.end()):
                return trait
    return "a protected trait" if protected_trait_in(words) else None
