"""Whose address is it: the applicant's, or that of an agency, a job board or a colleague who passed the CV on?"""

import re
from collections.abc import Sequence

from anyascii import anyascii

from services.candidate.dto import Profile
from services.candidate.service import last_digits
from services.intake.dto import Sender

_ROLE = re.compile(
    r"(?:admin|appl(?:y|ications?)|candidates?|careers?|cvs?|hiring|hr|info|jobs?|notifications?|office|resumes?|team"
    r"|(?:do[-_.]?not|no)[-_.]?reply)(?![a-z])"
)
_AGENCY = re.compile(r"agenc[yi]|recruit|staffing|talent|headhunt|personnel|resourcing|indeed|linkedin")
_PUBLIC = re.compile(
    r"(?:gmail|googlemail|outlook|hotmail|live|msn|yahoo|ymail|icloud|me|aol|proton|protonmail|gmx|web|mail|qq|163"
    r"|yandex|zoho|fastmail|orange|t-online)\.(?:com?\.)?[a-z]{2,3}"
)


def with_own_contacts(profile: Profile, senders: Sequence[Sender], numbers_in_mail: Sequence[str]) -> Profile:
    """Takes go-betweens' contact details out of what a CV says, and adds an address that is plainly its subject's."""
    name = _words(profile.name or "")
    others = [sender for sender in senders if _is_someone_elses(sender, name)]
    emails = [address for address in profile.emails if not any(_goes_to(other, address, name) for other in others)]
    known = {address.lower() for address in emails}
    own = [sender.address for sender in senders if _is_plainly_own(sender, name) and sender.address not in known]
    phones = profile.phones
    # An agency's letterhead, whose number is the one in its signature, leaves out the applicant's address.
    if emails != profile.emails or (others and not emails and not own):
        phones = [number for number in phones if last_digits(number) not in set(map(last_digits, numbers_in_mail))]
    return profile.model_copy(update={"emails": [*emails, *dict.fromkeys(own)], "phones": phones})


def is_same_name(one: str, other: str) -> bool:
    shorter, longer = sorted((_words(one), _words(other)), key=len)
    return len(shorter) > 1 and set(shorter) <= set(longer)


def _is_plainly_own(sender: Sender, name: list[str]) -> bool:
    """A display name alone proves little: job boards put the applicant's on their own address."""
    mailbox, _, domain = sender.address.partition("@")
    shown = _shown_name(sender)
    if len(name) < 2 or _is_a_business(sender) or not _fits(shown, name):
        return False
    letters, first, last = "".join(_words(mailbox)), name[0], name[-1]
    if letters in (first + last, last + first, "".join(name)):
        return True
    return len(shown) > 1 and (_mentions(mailbox, name) or bool(_PUBLIC.fullmatch(domain)))


def _is_someone_elses(sender: Sender, name: list[str]) -> bool:
    """If nothing says so, an address that a CV gives is taken at its word."""
    mailbox, _, domain = sender.address.partition("@")
    shown = _shown_name(sender)
    if name and _mentions(sender.address if _ROLE.match(mailbox) else mailbox, name[-1:]):
        return False
    if _PUBLIC.fullmatch(domain) and not _is_a_business(sender):
        return len(shown) > 1 and not _fits(shown, name) and _mentions(mailbox, shown) and not _mentions(mailbox, name)
    return not _fits(shown, name) or (_is_a_business(sender) and not (shown and _mentions(mailbox, name)))


def _goes_to(other: Sender, address: str, name: list[str]) -> bool:
    """Their own address, or another desk at their firm."""
    mailbox, _, domain = address.lower().partition("@")
    if address.lower() == other.address:
        return True
    if not _is_one_firm(domain, other.address.partition("@")[2]) or _mentions(mailbox, name[-1:]):
        return False
    return _is_a_business(other) or bool(_ROLE.match(mailbox)) or _spells_another_name(mailbox, name)


def _is_one_firm(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return f".{longer}".endswith(f".{shorter}") and not _PUBLIC.fullmatch(shorter)


def _spells_another_name(mailbox: str, name: list[str]) -> bool:
    """Initials or a student's number could be anyone's, and a tutor or a colleague may have sent the CV."""
    letters = "".join(_words(mailbox))
    is_words = len(letters) > 3 and not re.search(r"\d", mailbox)
    return is_words and not any(word in letters for word in name if len(word) > 1)


def _is_a_business(sender: Sender) -> bool:
    return bool(_ROLE.match(sender.address) or _AGENCY.search(f"{sender.name.lower()} {sender.address}"))


def _shown_name(sender: Sender) -> list[str]:
    """Without remarks in brackets, and without other scripts, whose Latin spelling is anyone's guess."""
    bare = "" if "@" in sender.name else re.sub(r"\([^()]*\)|[^\0-\u036f\u1e00-\u1eff’]", " ", sender.name)
    return [word for word in _words(bare) if word not in ("dr", "prof", "mr", "mrs", "ms", "phd")]


def _fits(shown: list[str], name: list[str]) -> bool:
    """Each word is one of the name's, or begins one, as an initial does. The name may lack a middle one."""
    if len(name) > 1 and len(shown) == len(name) + 1 and (shown[0], shown[-1]) == (name[0], name[-1]):
        return True
    return all(any(part.startswith(word) for part in name) for word in shown)


def _mentions(text: str, words: list[str]) -> bool:
    parts = _words(text)
    return any(word in parts or (len(word) > 3 and word in "".join(parts)) for word in words if len(word) > 1)


def _words(text: str) -> list[str]:
    """Müller, Mueller and Muller are spelt alike."""
    return [re.sub(r"(?<=[aou])e", "", word) for word in re.findall("[a-z]+", anyascii(text).lower().replace("'", ""))]
