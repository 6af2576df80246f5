"""What a column holds, judged by the headings that other systems and home-made sheets give it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product

from anyascii import anyascii

from services.config.dto import trait_spoken_of
from services.kernel.errors import Invalid
from services.moving_in.dto import Holds

# A heading that could mean two things goes to the first that is still free. Within a line, the likelier comes first.
_HEADINGS: dict[Holds, str] = {
    "first_name": "first name, firstname, first, given name, given names, forename, fname, vorname, prenom",
    "middle_name": "middle name, middle names",
    "last_name": "last name, last, surname, family name, lname, second name, nachname, familienname, nom de famille, "
    "apellido, apellidos",
    "name": "full name, name, candidate, applicant, contact name, person, name surname, nom complet, nom, "
    "nombre completo, nombre, bewerber, kandidat, candidat, candidato",
    "email": "email, emails, mail, email address, email addresses, email id, emailadresse, courriel, correo, "
    "correo electronico, adresse email",
    "phone": "phone, phones, phone number, phone numbers, phone no, telephone, telephone number, tel, tel no, mobile, "
    "mobile number, mobile no, mobile phone, cell, cell phone, phone cell, phone home, phone work, contact number, "
    "contact no, whatsapp, telefon, telefonnummer, handy, mobil, telefono, movil, portable",
    "job": "job code, job ref, job, jobs, job name, job applied for, position applied for, position applied, "
    "role applied for, applied for, applying for, posting title, posting, job posting, job consideration, vacancy, "
    "opening, requisition, job title, position, role, job role, stelle, poste, puesto",
    "title": "current title, current job title, current position, current role, headline, title, designation, "
    "job title, position, role",
    "employer": "current employer, current company, company, company name, employer, organisation, organization, firma",
    "location": "location, current location, city, town, based in, address, state, country, ort, wohnort, "
    "ville, ciudad",
    "stage": "current stage, stage, stage name, job stage, interview stage, pipeline stage, hiring stage, milestone, "
    "step, phase, etape, etapa",
    "status": "application status, status, current status, outcome, result, decision, statut, estado",
    "rejected": "disqualified, rejected",
    "hired": "hired",
    "reason": "rejection reason, reject reason, reason for rejection, archive reason, archived reason, "
    "posting archive reason, disqualification reason, disqualify reason, withdrawal reason, reason, absagegrund",
    "source": "source name, source, sources, application source, source of application, channel, origin, "
    "quelle, fuente",
    "applied_on": "application date, applied, applied on, applied at, applied date, date applied, date of application, "
    "date received, received, submitted, submitted at, date added, added, added on, created at, created, created on, "
    "created date, date created, creation time, creation date, date, bewerbungsdatum, eingang, datum, fecha, "
    "date de candidature",
    "moved_on": "last stage change, last stage change date, stage date, entered stage, stage entered at, "
    "last advanced at",
    "rejected_on": "rejection date, rejected at, rejected on, rejected date, date rejected, disqualified at",
    "hired_on": "hire date, hired at, hired on, hired date, date hired",
    "ended_on": "archive date, archived at, archived date, date archived, posting archived at, outcome date, "
    "decision date, closed on, date closed, withdrawn at, withdrawal date",
    "updated_on": "last activity, last activity at, last activity date, last updated, updated at, updated, modified",
    "notes": "notes, note, comments, comment, misc notes, remarks, recruiter notes, notizen, bemerkung, kommentar, "
    "commentaires, notas",
    "links": "linkedin, linkedin url, linkedin profile, links, website, websites, social media, social profiles, "
    "github, portfolio",
    "skills": "skills, key skills",
    "tags": "tags, labels",
    "cv": "cv, resume, cv file, resume file, cv filename, resume filename, resume attachment, attachment, "
    "filename, file",
}
# For what no usual heading has supplied: a form's questions, and what people abbreviate.
_LOOSELY: dict[Holds, str] = {
    "name": r"\byour (?:full )?name\b|^name of (?:the )?(?:candidate|applicant)",
    "email": r"\byour e-?mail|^contact(?: details| info\w*)?$|^e-?mail ?(?:/|or|&) ?(?:phone|tel|mob)",
    "phone": r"\byour (?:phone|mobile|telephone)|^(?:mob|ph)\b\.?(?: ?no\.?| ?#)?$",
    "job": r"^(?:which |what )?(?:role|position|job|vacancy) (?:are you )?appl(?:ying|ied)(?: for| to)?\??$",
    "stage": r"^progress$",
    "source": r"^where from|^how did (?:you|they) (?:hear|find)",
    "applied_on": r"^timestamp$|^(?:cv|application) (?:received|rec'?d)(?: on| date)?$",
}
MANY: set[Holds] = {"email", "phone", "location", "notes", "links", "skills", "tags", "extra", "private", "ignore"}
"""Any number of columns may hold these."""

_QUALIFIER = re.compile(
    r"\(.*?\)|\b(?:candidate|applicant)(?:'?s)?\b|\b(?:primary|secondary|personal|home|work|other|2nd)\b|\d"
)
_PAY = re.compile(r"salar|\bpay\b|compensation|\bcomp\b|\bctc\b|\brate\b|wage|bonus|equity|gehalt|remuneration")
_SENSITIVE = re.compile(
    r"veteran|pronoun|\beeoc?\b|salutation|anrede|geschlecht|\bsexe\b|\bgenero\b|\bphoto|\bssn\b|social security"
    r"|national (?:insurance|id)|passport|\bcnic\b|hispanic|latino|diversity|\bbirth|criminal|conviction"
)
_HONORIFICS = {"mr", "mrs", "ms", "miss", "mx", "dr", "prof", "herr", "frau", ""}


def key(words: str) -> str:
    """The same for any case, accents, spacing and punctuation."""
    return re.sub(r"[^a-z0-9]", "", anyascii(words).lower())


_KEYS = {holds: [key(each) for each in headings.split(",")] for holds, headings in _HEADINGS.items()}
_KNOWN = {each for keys in _KEYS.values() for each in keys}


def is_known(heading: str) -> bool:
    return len(heading) < 100 and _core(heading) in _KNOWN


def is_protected(heading: str, values: Iterable[str]) -> bool:
    """A "Title" column of Mr and Ms tells someone's sex."""
    if is_known(heading):
        titles = {key(value) for value in values} if key(heading) == "title" else set()
        return any(titles) and titles <= _HONORIFICS
    return bool(trait_spoken_of(_spaced(heading)) or trait_spoken_of(heading) or _SENSITIVE.search(_spaced(heading)))


def map_columns(
    headings: Sequence[str], corrections: Mapping[str, Holds], rows: Sequence[tuple[int, list[str]]] = ()
) -> list[Holds]:
    """Corrections go by heading, in any case."""
    places = {key(heading): index for index, heading in enumerate(headings)}
    chosen: dict[int, Holds] = {}
    for heading, holds in corrections.items():
        index = headings.index(heading) if heading in headings else places.get(key(heading))
        if index is None:
            raise Invalid("columns", f"There is no column “{heading}” that can be imported.")
        if holds in chosen.values() and holds not in MANY:
            raise Invalid("columns", f"Only one column can hold the {holds.replace('_', ' ')}.")
        chosen[index] = holds

    def offer(index: int, holds: Holds) -> None:
        is_free = index not in chosen and (holds in MANY or holds not in chosen.values())
        if is_free and not (holds.endswith("_on") and _has_no_date(rows, index)):
            chosen[index] = holds

    cores = [_core(heading) for heading in headings]
    for holds, keys in _KEYS.items():
        for index in (index for each in keys for index, core in enumerate(cores) if core == each):
            offer(index, holds)
    _pair_names(chosen, corrections)
    for (holds, pattern), (index, heading) in product(_LOOSELY.items(), enumerate(headings)):
        if holds not in chosen.values() and re.search(pattern, _spaced(heading)):
            offer(index, holds)
    return [
        chosen.get(index) or ("private" if _PAY.search(_spaced(heading)) else "extra")
        for index, heading in enumerate(headings)
    ]


def _has_no_date(rows: Sequence[tuple[int, list[str]]], index: int) -> bool:
    """Under "Applied" or "CV received" there may be only ticks."""
    return any(cells[index] for _, cells in rows) and not any(re.search(r"\d", cells[index]) for _, cells in rows)


def _pair_names(chosen: dict[int, Holds], corrections: Mapping[str, Holds]) -> None:
    """Beside "Surname", "Name" is the first name; beside "Vorname" or "Prénom" it is the last."""
    places = {holds: index for index, holds in chosen.items()}
    parts: set[Holds] = {"first_name", "last_name"}
    if "name" in places and "name" not in corrections.values() and len(lacking := parts - places.keys()) == 1:
        chosen[places["name"]] = lacking.pop()


def _core(heading: str) -> str:
    whole = key(heading)
    return whole if whole in _KNOWN else key(_QUALIFIER.sub(" ", _spaced(heading)))


def _spaced(heading: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", anyascii(heading)).lower()
