"""Words that judge a person by a protected trait. A list of phrases, not a legal review."""

import re

_ANYWHERE = re.compile(
    r"\b(?:ethnicity|ethnic (?:origin|background)|nationality|marital status|sexual orientation|skin colou?r"
    r"|pregnan(?:t|cy)(?! (?:wom[ae]n|patients?|mothers?|care|tests?)\b)|(?:on|going on|taking) [mp]aternity"
    r"|(?:expecting|having) a baby|able-bodied|(?:no|has a|his|her|their) disabilit(?:y|ies)(?! \w+ experience)"
    r"|(?:no|has|have) (?:young |small )?(?:children|kids)(?!['’])|\d\d[- ]years?[- ](?:old|of age)"
    r"|(?:his|her|their) (?:age|race|gender|sex|religion|accent)|foreign accent|native (?:\w+ )?speaker"
    r"|(?:recent|fresh|new) (?:college |university )?grad(?:uate)?s?(?! (?:recruit|scheme|program))"
    r"|digital natives?|(?:near|close to|nearing) retirement|retirement age|(?:aged?|younger than|older than) \d\d"
    r"|born (?:before|after)"
    r"|graduat(?:ed|ing|ion(?: year| date)?) (?:(?:in|after|before|since|between|from) )?(?:19|20)\d\d"
    r"|graduated (?:with)?in the (?:last|past)|class of (?:19|20)\d\d|(?:19|20)\d\d grad(?:uate)?s?(?=\W*$| only)"
    r"|(?:eu|eea|uk|usa?|u\.s\.|uae|gcc|dual|(?!multi|urban)\w{2,}(?:ish|an|ese|i|ch|ss|ek))[ -]"
    r"(?:citizen(?:s|ship)?(?! (?:scien|develop|advice|service))|nationals|national(?=\W*$| (?:only|or|required)\b)"
    r"|passport(?: holders?|(?=\W*$)))|(?:citizens?|citizenship|nationals) (?:only|required)"
    r"|(?:be|is) a (?:citizen|national) of"
    r"|muttersprach\w+|staats(?:angehörig|bürger)\w*|langue maternelle|nationalité|(?:hablante|locuteur) nati[fv]\w*"
    r"|lengua materna|nacionalidad)\b",
    re.I,
)
_CLAUSE_END = re.compile(r"[.,;:()!?]+(?!\d)|\b(?:(?<!black )and|but|or|because(?: of)?|due to|since)\b", re.I)
# These words also describe things ("old framework", "white-label"), so they count only when said of the person.
_OF_THE_PERSON = re.compile(
    r"\W*(?:(?:s?he|they|we|i|the|this|candidates?|applicants?|someone|is|are|was|be|being|must|should|have|has|not|no"
    r"|too|very|far|way|bit|an?|only|looks?|seems?|wants?|needs?|prefers?|preferably|ideally|wrong|just|probably)"
    r"(?:['’](?:s|re))? )*"
    r"((?:young(?:er)?|youthful)\b(?! (?:people|person|children|adult|learner|offender|carer))"
    r"|(?:old(?:er)?|elderly(?! p)|middle[- ]aged|(?:fe)?males?|m[ae]n|wom[ae]n|girl|lady|mother|father"
    r"|single|(?:un)?married|divorced|white|black|asian|african|arab|foreign(?:er)?|immigrant|christian|catholic"
    r"|muslim|jewish|hindu|sikh|religious|straight|gay|lesbian|trans(?:gender)?|disabled|disability|deaf|blind|autistic"
    r"|age|sex|race|gender|religion|accent|(?:under|over) [1-6]\d)"
    r"(?=\W*$| (?:for|to|only|preferred|required|candidates?|applicants?|person|m[ae]n|wom[ae]n|mother)\b(?!['’])))",
    re.I,
)
# A question is put to the person, so "your" or "are you" is enough to make a word about them.
_ASKED = re.compile(
    r"\b(?:how old|(?:date|year|place|country) of (?:birth|origin)|birth ?(?:day|date|place|year)|dob|you born"
    r"|where (?:are you|do you come|is your family) (?:originally )?from|(?:what|which) (?:age|gender|race|religion)"
    r"|(?:when|what year|which year) did you (?:graduate|(?:leave|finish) school)|(?:graduation year"
    r"|year of graduation)"
    r"|your (?:age|gender|sex|race|religion|faith|caste|ethnic\w+|citizenship|spouse|husband|wife|maiden name|sexuality"
    r"|pronouns|(?:native|first) language|mother tongue|(?:post|zip) ?code|health(?! and| &|care)|medical history)"
    r"|you (?:an? )?(?:(?:fe)?male|man|woman|married|single(?![- ]\w)|divorced|religious|disabled|gay|straight"
    r"|trans\w*der"
    r"|christian|muslim|jewish|hindu|(?:\w+ ){0,2}(?:citizen|national(?=\W*$| of))"
    r"|(?:(?:over|under|at least|aged?|above|below|older than) )?(?:the age of )?\d\d(?= or (?:over|older)|\W*$"
    r"| years))"
    r"|you (?:have|got|plan\w* to have|planning|plan on having) (?:any |an? )?(?:children|kids|dependants|dependents"
    r"|family|baby|disabilit\w+|(?:health|medical|chronic) (?:conditions?|problems?|issues?))(?=\W*$| (?:or|that"
    r"|which)\b)"
    r"|start(?:ing)? a family|church do you|sick (?:days|leave) (?:did|have) you|you (?:plan|intend) to retire)\b",
    re.I,
)


def protected_trait_in(words: str, *, is_question: bool = False) -> str | None:
    """The words that name one, if any do."""
    words = " ".join(words.split())
    if found := _ANYWHERE.search(words) or (is_question and _ASKED.search(words)):
        return found[0]
    return next((found[1] for found in map(_OF_THE_PERSON.match, _CLAUSE_END.split(words)) if found), None)
