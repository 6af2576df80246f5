"""The passages that say who the person is, rather than what they can do. The scorer does not read them."""

import re
from collections.abc import Iterable, Iterator

from services.candidate.dto import Finding, Span
from services.document_parsing.reader.fields.addresses import EMAIL
from services.document_parsing.reader.fields.places import STREET
from services.document_parsing.reader.fields.sections import Section

_LABELS = (
    r"date (?:and place )?of birth|place of birth|birth ?(?:date|day|place)|d\.?o\.?b\.?|born|age|sex|gender|pronouns"
    r"|(?:marital|civil|family) status|children|nationalit(?:y|ies)|citizenships?|religion|faith|caste|ethnicity|race"
    r"|disability|(?:father|mother|husband|spouse)['’]?s? name|maiden name|(?:home |postal |permanent )?address"
    r"|(?:profile )?(?:photo(?:graph)?|picture)|portrait|headshot|passport(?: n\w+\.?)?|c?nic|dni|curp|ssn"
    r"|geburts\w+(?: ?(?:/|und) ?-?\w+)?|geboren|alter|geschlecht|pronomen|familienstand|kinder|staatsangehörigkeit"
    r"|staatsbürgerschaft|nationalität|konfession|anschrift|adresse|(?:bewerbungs)?foto"
    r"|(?:date|lieu)(?: et lieu)? de naissance|âge|sexe|situation (?:familiale|de famille)|état civil|enfants"
    r"|nationalité|(?:fecha|lugar)(?: y lugar)? de nacimiento|edad|sexo|género|estado civil|hijos|nacionalidad"
    r"|religión|dirección|domicilio|fotografía"
)
_OF_WORK = (
    r"licen[cs]e|certifi|relocat|fluent|speaks?\b|languages?\b|experience|skill|qualifi|degree|clearance"
    r"|führerschein|fließend|umzug|permis\b|courant|carn[eé]t?\b|permiso"
)
# A value may have commas, as an address does. It ends before a part that has another label or is about work.
_NEXT_MATTER = rf"(?:[,;]|\.(?= )| [-–/](?= ))(?! ?(?:{_LABELS})\b)[^,;.\n\t|•·]{{0,40}}?(?::|\b(?:{_OF_WORK}))"
_CELL = rf"(?:(?!{_NEXT_MATTER})[^\n\t|•·]){{1,120}}"
_LABELLED = re.compile(
    rf"(?:^|(?<=[\t|•·,;(\[]))[ \d.)*-]{{0,5}}(?:{_LABELS})(?: ?:\s{{0,3}}|\t|\n){_CELL}", re.IGNORECASE | re.MULTILINE
)
_LABELLED_LOOSELY = re.compile(rf"(?:^|(?<=[\t|•·,;])) ?(?:{_LABELS}) {_CELL}", re.IGNORECASE | re.MULTILINE)
_UNMISTAKABLE = re.compile(
    r"\b(?:date of birth|nationality|marital status|geburtsdatum|staatsangehörigkeit|familienstand|nationalité"
    rf"|date de naissance|nacionalidad|estado civil|fecha de nacimiento) {_CELL}"
    r"|\b(?:(?:maternity|paternity|parental) leave|elternzeit|mutterschutz|congé (?:parental|maternité))",
    re.IGNORECASE,
)
_STATED = re.compile(
    r"\b(?:(?:born(?= (?:on|in|\d))|geb\.|geboren(?= (?:am|in|\d))|née? (?:le|en|à)|nacid[oa] (?:el|en))"
    r"(?:[^\n\t|•·;.]|(?<=\d)\.){1,60}"
    r"|\d\d[ -](?:years?[ -]old|jahre alt|años de edad)|aged? \d\d\b(?![-–+])"
    r"|(?:she|he|they|sie|er|elle|il|ella|él) ?/ ?(?:her|him|them|they|ihr|ihm|lui)(?: ?/ ?\w+)?\b"
    r"|(?:mother|father|mum|mom|dad) of (?:\d|one|two|three|four|five|twins)\b"
    r"|married|verheiratet|geschieden|ledig|célibataire|mariée?\b|casad[oa]\b|solter[oa]\b)",
    re.IGNORECASE,
)
_DETAIL = re.compile(
    r"(?:^|(?<=[\t|•·,;(])|(?<= [-–])) ?(?:single|divorced|widowed|male|female|non-binary|männlich|weiblich|divers"
    r"|homme|femme|hombre|mujer|divorcée?|pacsée?|divorciad[oa]|\d\d (?:years|jahre|ans|años)"
    r"|(?:\d|one|two|three|no|ein|zwei|keine) (?:child(?:ren)?|kind(?:er)?|enfants?|hij[oa]s?)"
    r"|\*? ?[0-3]?\d[./-][01]?\d[./-](?:19|20)\d\d(?: in [\w -]{2,30})?|[\w ]{2,30} (?:citizen|national)"
    r"|christian|catholic|muslim|hindu|jewish|sikh|buddhist|(?:römisch-)?katholisch|evangelisch|konfessionslos"
    r")(?= ?(?:$|[\t|•·,;)]|[-–] ))",
    re.IGNORECASE | re.MULTILINE,
)
YEAR = re.compile(r"(?<!\d)(?:19[4-9]|20[0-6])\d(?:[-–/]\d\d)?(?!\d)|['’]\d\d\b")
_GRADUATED = re.compile(r"\b(?:class of|graduated(?: in)?|abschlussjahr|diplômée? en|promoción)\W{1,2}\d{4}", re.I)
_CONTACTS = ("name", "email", "phone", "link")
_ABOUT_THEM = (_DETAIL, STREET)


def personal_spans(text: str, sections: list[Section], findings: list[Finding]) -> list[Span]:
    spans = [finding.span for finding in findings if finding.span and finding.field in _CONTACTS]
    for pattern in (EMAIL, _LABELLED, _UNMISTAKABLE, _STATED, _GRADUATED):
        spans += (match.span() for match in pattern.finditer(text))
    for finding in findings:
        if finding.field == "name":
            spans += name_spans(finding.value, text)
        elif finding.field == "phone":
            spans += (match.span() for match in re.finditer(re.escape(finding.value), text))
    for section in sections:
        patterns = {"top": _ABOUT_THEM, "contact": (*_ABOUT_THEM, _LABELLED_LOOSELY), "education": (YEAR,)}
        for pattern in patterns.get(section.kind, ()) if section.lines else ():
            spans += (match.span() for match in pattern.finditer(text, section.lines[0].start, section.lines[-1].end))
    return joined(spans)


def name_spans(name: str, text: str) -> Iterator[Span]:
    """One word of it counts only where it is plainly the person, so that Ruby Swift may still know Ruby and Swift."""
    parts = [re.escape(part) for part in name.split()]
    first, last = parts[0], parts[-1]
    forms = [r"\s+".join(parts)]
    if len(parts) > 1:
        forms += [
            rf"{first}\s+(?:\w\.? )?{last}|{last},? {first}(?! ?[,/])",
            rf"(?:mrs?|ms|miss|dr|prof|herr|frau|mme|sra?|{re.escape(name[0])}(?=\.))\.? {last}",
            rf"{last}, {re.escape(name[0])}\.|{first}(?=['’]s\b| (?:is|has|was|ist|hat|est)\b)",
        ]
    pattern = re.compile(rf"(?<![a-z])(?:{'|'.join(forms)})(?![a-z])", re.IGNORECASE)
    return (match.span() for match in pattern.finditer(text))


def joined(spans: Iterable[Span]) -> list[Span]:
    apart: list[Span] = []
    for start, end in sorted(spans):
        if apart and start <= apart[-1][1]:
            apart[-1] = apart[-1][0], max(end, apart[-1][1])
        else:
            apart.append((start, end))
    return apart
