"""The English that requests are wrapped in."""

_PEOPLE = """
    anybody anyone applicant applicants candidate candidates everybody everyone expert experts folks guy guys ones
    people person persons profile profiles professionals somebody someone specialists cv cvs resume resumes
"""
_GLUE = """
    a about across actually after already also alumni am among an and any anywhere are around as at background based
    be been both but by called can come competences could did do does done either ever ex exist exists exp experience
    experienced familiar for former formerly from good got had has have having he her here him his hold holders how i
    i'd i'm ideally if in instead is it it's just kindly know knowing knowledge knows like listing lists live lives
    living located maybe me mention mentioning mentions mr mrs ms must my named near need now of on one only our
    please pls plus preferably proficient qualified she should skill skilled skills solid some something strong
    studied surname talk that the their them then there these they this those to too u us use used uses using want was
    we we've well were what which who who's who've whos whose with work worked working works year years you yrs
"""
_ASKING = """
    add all boolean check dig down email filter find first get give hey hi keyword keywords last limit list look
    looking make mine name narrow number ok okay out phone pull restrict same search searching see seeking show source
    switch through trawl try up x-ray
"""
PEOPLE, GLUE, ASKING = (frozenset(words.split()) for words in (_PEOPLE, _GLUE, _ASKING))
"""Words that say nothing about whom to find: the first two anywhere, the last only before the first word that does."""

_SOMEONE = "|".join(PEOPLE)
OPENER = (
    r"^\W*(?:(?:please|can you|could you) )?(?:find|search for|look(?:ing)? for|show me|get me|i need|we need"
    r"|who(?:'s)?|anyone|anybody|someone|somebody|everyone|do we have|is there|are there) \S"
    rf"|\b(?:{_SOMEONE}) (?:who|with|that|knowing|skilled|experienced)\b"
)
OUR_RECORDS = r"\b(?:the|our|my) (?:database|db|system|books|records|ats)\b|\bon file\b"
DENIAL = (
    r"\b(?:without|except(?: for)?|exclud(?:e|ing)|(?:with|but|and|has|have) no|never|outside(?: of)?"
    r"|(?:do|does|did|are|is|has|have|ca|were|was)n'?t)\b(?!-)"
)
_COUNTING = "one two three four five six seven eight nine ten eleven twelve"
NUMBERS = {word: number for number, word in enumerate(_COUNTING.split(), 1)} | {"fifteen": 15, "twenty": 20}
DEGREES = {
    "doctorate": r"ph\.?d\.?s?|doctorates?|doctoral degree",
    "master": r"master'?s(?: degree)?|master degree|m\.?sc",
    "bachelor": r"bachelor'?s?(?: degree)?|b\.?sc|(?:a|university|college) degree",
}
FILTER_NOUNS = {
    r"(?:\d+\+? )?(?:years?|yrs)(?: of experience)?|(?:amount of )?experience|seniority": ("min_years", "max_years"),
    r"locations?|city|place|country|town": ("location",),
    r"skills?": ("skills",),
    r"(?:job )?title": ("title",),
    r"employer|company": ("employer",),
    r"education|degree": ("education",),
    r"languages?": ("languages",),
    r"job|role": ("job",),
    r"stage": ("stage",),
    r"status": ("status",),
    r"period|dates?|time": ("period",),
    r"tags?": ("tags",),
    r"pool": ("pool",),
    r"(?:key|search )?words?|text": ("query",),
    r"filters": (
        *("skills", "location", "title", "employer", "min_years", "max_years", "education", "languages"),
        *("job", "stage", "status", "period", "tags", "pool"),
    ),
}
_SAME_PLACE = """
    uk|united kingdom|great britain|england|scotland|wales|northern ireland, usa|us|united states,
    uae|united arab emirates, germany|deutschland, netherlands|holland, spain|españa, nyc|new york,
    munich|münchen|muenchen, cologne|köln, vienna|wien, zurich|zuerich, geneva|genève, lisbon|lisboa, milan|milano,
    rome|roma, warsaw|warszawa, prague|praha, kyiv|kiev, gothenburg|göteborg, bangalore|bengaluru, mumbai|bombay
"""
SAME_PLACE = [names.strip().split("|") for names in _SAME_PLACE.split(",")]
