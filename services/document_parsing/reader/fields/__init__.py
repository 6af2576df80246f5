"""Finds a person's details in the lines of a document."""

from services.candidate.dto import Profile
from services.document_parsing.reader.document import Document
from services.document_parsing.reader.fields import contacts
from services.document_parsing.reader.fields.doubts import LETTER, NOT_A_CV, doubts
from services.document_parsing.reader.fields.education import read_education
from services.document_parsing.reader.fields.employment import read_employment
from services.document_parsing.reader.fields.findings import Claim, Findings
from services.document_parsing.reader.fields.languages import read_languages
from services.document_parsing.reader.fields.letters import split_letter, writer_of
from services.document_parsing.reader.fields.name import find_name
from services.document_parsing.reader.fields.personal import personal_spans
from services.document_parsing.reader.fields.sections import Section, split_sections
from services.document_parsing.reader.fields.skills import skills
from services.intake.dto import Reading

_LEGIBILITY_OF_A_SCAN = 0.85


def read_fields(document: Document) -> Reading:
    text, targets = document.text, document.link_targets
    letter, rest = split_letter(document.lines)
    sections = split_sections(rest)
    findings = Findings(text, _LEGIBILITY_OF_A_SCAN if document.is_recognised else 1)
    profile = Profile(employment=read_employment(sections, findings), education=read_education(sections, findings))
    is_cv = bool(profile.employment or profile.education) or any(
        section.kind in ("employment", "education", "skills") for section in sections
    )
    is_letter = bool(letter) and not is_cv
    name, emails, phones = (None, [], []) if is_letter else _identity(sections, targets, profile, is_cv=is_cv)
    if letter:  # A CV that follows a letter may not repeat its letterhead.
        writer, their_emails, their_phones = writer_of(document.lines if is_letter else letter)
        name, emails, phones = name or writer, emails or their_emails, phones or their_phones
    profile.name = findings.keep("name", name)
    profile.emails, profile.phones = findings.keep_all("email", emails), findings.keep_all("phone", phones)
    if not is_letter:
        profile.links = findings.keep_all("link", contacts.links(sections, targets))
        profile.location = findings.keep("location", contacts.location(sections, profile.name))
        profile.languages = read_languages(sections, text, findings)
    profile.personal_spans = personal_spans(text, [Section("top", lines=letter), *sections], findings.all)
    # Working for Fenwick Logistics shows no skill in logistics.
    employers = [each.span for each in findings.all if each.field == "employer" and each.span]
    claimed = skills(text, sections, [*profile.personal_spans, *employers])
    profile.skills = [] if is_letter else findings.keep_all("skill", claimed)
    kind = [LETTER] if is_letter else [] if is_cv else [NOT_A_CV]
    issues = kind + document.issues + doubts(profile, findings.all)
    return Reading(text=text, profile=profile, findings=findings.all, issues=issues, is_cover_letter=is_letter)


def _identity(
    sections: list[Section], targets: list[str], history: Profile, *, is_cv: bool
) -> tuple[Claim | None, list[Claim], list[Claim]]:
    emails, phones = contacts.emails(sections, targets), contacts.phones(sections, targets)
    own = [section for section in sections if section.kind != "references"]
    titles = [job.title for job in history.employment if job.title]
    name = find_name(own, [email.value for email in emails], titles, is_cv=is_cv, has_contacts=bool(emails or phones))
    return name, emails, phones
