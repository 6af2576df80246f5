"""Finds a person's details in the lines of a document."""

import re

from services.candidate.dto import Profile
from services.config.dto import bundled_vocabulary
from services.document_parsing.reader.document import Document
from services.document_parsing.reader.fields import contacts
from services.document_parsing.reader.fields.education import read_education
from services.document_parsing.reader.fields.employment import read_employment
from services.document_parsing.reader.fields.name import find_name, spelled_words
from services.document_parsing.reader.fields.sections import split_sections
from services.intake.dto import Reading

_GREETING = re.compile(
    r"^(?:dear |to whom it may|sehr geehrte|madame,|monsieur,|estimad[oa])", re.IGNORECASE | re.MULTILINE
)


def read_fields(document: Document) -> Reading:
    sections = split_sections(document.lines)
    own = [section for section in sections if section.kind != "references"]
    emails, phones = (
        contacts.emails(sections, document.link_targets),
        contacts.phones(sections, document.link_targets),
    )
    employment, education = read_employment(sections), read_education(sections)
    has_history = bool(employment or education)
    is_letter = not has_history and bool(_GREETING.search(document.text))
    is_cv = has_history or (not is_letter and any(s.kind in ("employment", "education", "skills") for s in sections))
    name = find_name(own, emails, is_cv=is_cv, has_contacts=bool(emails or phones) and not is_letter)
    if is_letter:  # Its other addresses are the employer's.
        emails = [email for email in emails if spelled_words(name or "", [email])]
    prose = "\n".join(line.text for section in own for line in section.lines)
    profile = Profile(
        name=name,
        emails=emails,
        phones=phones,
        links=contacts.links(sections, document.link_targets),
        location=contacts.location(sections, name),
        employment=employment,
        education=education,
        skills=bundled_vocabulary().skills_in(contacts.without_identity(prose, name)),
    )
    doubts = {
        "This looks like a cover letter rather than a CV. Ask for the CV.": is_letter,
        "No work history, education or skills were found, so this may not be a CV.": not is_cv and not is_letter,
        "No name could be made out. Enter it from the file.": not name,
        "No e-mail address or phone number was found.": not emails and not phones,
        "Some jobs have no dates, and do not count towards experience.": any(not job.start for job in employment),
    }
    issues = document.issues + [doubt for doubt, holds in doubts.items() if holds]
    return Reading(text=document.text, profile=profile, issues=issues)
