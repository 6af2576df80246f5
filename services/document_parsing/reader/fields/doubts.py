"""What a person should check in a reading. No sentence quotes the file."""

from services.candidate.dto import DOUBTFUL, FieldName, Finding, Profile

LETTER = "This looks like a cover letter rather than a CV. Ask for the CV."
NOT_A_CV = "No work history, education or skills were found, so this may not be a CV."

_NAMES: dict[FieldName, str] = {
    "email": "an e-mail address",
    "phone": "a phone number",
    "link": "a link",
    "location": "the location",
    "title": "a job title",
    "employer": "an employer",
    "dates": "the dates of a job",
    "school": "a school",
    "degree": "a degree",
    "skill": "a skill",
    "language": "a language",
}


def doubts(profile: Profile, findings: list[Finding]) -> list[str]:
    held_back = {finding.field for finding in findings if finding.confidence < DOUBTFUL}
    unclear = [words for field, words in _NAMES.items() if field in held_back]
    sentences = {
        "No name could be made out. Enter it from the file.": not profile.name,
        "No e-mail address or phone number was found.": not profile.emails and not profile.phones,
        "Some jobs have no dates, and do not count towards experience.": any(
            not job.start for job in profile.employment
        ),
        f"Left empty because it was unclear: {', '.join(unclear)}. Check the file.": bool(unclear),
    }
    return [sentence for sentence, holds in sentences.items() if holds]
