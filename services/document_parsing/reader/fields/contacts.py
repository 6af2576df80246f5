"""The candidate's own e-mail addresses, phone numbers, links and location."""

import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import unquote

from services.document_parsing.reader.dates import find_period
from services.document_parsing.reader.fields.places import place_in
from services.document_parsing.reader.fields.sections import Section

EMAIL = re.compile(r"(?<![\w.+-])\w[\w.+'-]{0,63}@(?:[^\W_][\w-]{0,62}\.){1,5}[^\W\d_]{2,24}")
LINK = re.compile(
    r"(?<![\w@./-])(?:(?:https?://|www\.)[^\s<>|,;()\[\]]+"
    r"|(?:[a-z0-9-]{2,63}\.){1,3}(?:com|org|net|io|dev|me|co|ai|app|de|fr|es|uk|eu)(?![\w@]|\.\w)(?:/[^\s<>|,;()\[\]]*)?)"
)
_BROKEN_EMAIL = re.compile(
    r"(^(?:• )?[\w.-]{1,64}[-._](?=\n[a-z0-9][\w.-]*@)|\w(?=\n@\w+\.\w)"
    r"|\w@[\w-]*\.?(?=\n[a-z.]*\.?[a-z]{2,}$))\n",
    re.MULTILINE,
)
_PHONE = re.compile(r"(?<![\w/.=#-])(?:\(?\+ ?)?\(?\d(?:[ .()/‐‑–-]{0,3}\d){6,16}(?![\w@%])")
_PHONE_LABEL = re.compile(
    r"\b(?:phone|tel|tél|tele[fp]\w+|télé\w+|mob|m[oó][bv]ile?|cell|handy|portable|whatsapp|[tmp])\W*$", re.I
)
_OTHER_NUMBER = re.compile(
    r"\b(?:fax|f|isbn|issn|doi|orcid|id|iban|vat|passport|licen[cs]e|nmc|pin|dni|siret)\b(?: n\w+)?\W*$", re.I
)
_REFEREE = re.compile(
    r"\b(?:refer(?:ee|ences?|enz|encias?)|référence|supervisor|contact person|ansprechpartner\w*) ?:", re.I
)
_PROFILE_SITE = re.compile(
    r"https?://(?:\w+\.)?(?:linkedin\.com/in|xing\.com/profile|(?:github|gitlab|dribbble)\.com|behance\.net)/[^/\s]+/?$"
)
_LOCATION_LABEL = re.compile(
    r"^(?:location|address|based in|wohnort|adresse|anschrift|dirección|ubicación) ?[:\t]\s*", re.I
)
_SEPARATOR = re.compile(r"\s?[\t|•·;]\s?| [-–—] ")


def emails(sections: list[Section], targets: list[str]) -> list[str]:
    found = _own(sections, EMAIL.findall) or [
        address for target in _behind(targets, "mailto:", sections) for address in EMAIL.findall(target)[:1]
    ]
    return _distinct(map(str.lower, found), str)


def phones(sections: list[Section], targets: list[str]) -> list[str]:
    found = _own(sections, _phones_in) or [
        number for target in _behind(targets, "tel:", sections) for number in _phones_in(target)
    ]
    return _distinct(found, lambda number: re.sub(r"\D", "", number)[-8:])


def links(sections: list[Section], targets: list[str]) -> list[str]:
    """Web addresses among the contact details, and profiles behind an icon or a word."""
    written = [link.rstrip(".") for text in _texts(sections, "top", "contact") for link in LINK.findall(text)]
    found = [link if "://" in link else f"https://{link}" for link in written]
    found += filter(_PROFILE_SITE.match, targets)
    return _distinct(found, lambda link: link.partition("://")[2].removeprefix("www.").rstrip("/").lower())


def location(sections: list[Section], name: str | None) -> str | None:
    for text in _texts(sections, "top", "contact"):
        if (label := _LOCATION_LABEL.match(text)) and 0 < len(rest := _SEPARATOR.split(text[label.end() :])[0]) < 100:
            return place_in(rest) or (None if re.search(r"\d", rest) else rest)
        for cell in _SEPARATOR.split(text):
            if cell != name and (place := place_in(cell)):
                return place
    return None


def without_identity(text: str, name: str | None) -> str:
    """Ruby Swift of ruby@python.org has named no skill yet."""
    text = EMAIL.sub(" ", text)
    text = LINK.sub(lambda link: link[0] if link[0].endswith((".net", ".io")) else " ", text)
    return re.sub(r"\s+".join(map(re.escape, name.split())), " ", text, flags=re.IGNORECASE) if name else text


def _own(sections: list[Section], find: Callable[[str], Iterable[str]]) -> list[str]:
    """From the likeliest part of the CV that has any. Within a job, contacts are someone else's."""
    for kinds in (("top", "contact"), ("other", "skills")):
        if found := [value for text in _texts(sections, *kinds) for value in find(text)]:
            return found
    closing = [line.text for line in sections[-1].lines[-3:] if sections[-1].kind != "references"]
    return [] if _REFEREE.search(" ".join(closing)) else [value for text in closing for value in find(text)]


def _texts(sections: list[Section], *kinds: str) -> Iterator[str]:
    for section in sections:
        if section.kind in kinds:
            text = _BROKEN_EMAIL.sub(r"\1", "\n".join(line.text for line in section.lines))
            yield from (_REFEREE.split(line)[0] for line in text.split("\n"))


def _behind(targets: list[str], scheme: str, sections: list[Section]) -> list[str]:
    """Link targets have no place in the text, so they count only in a CV that lists no referee."""
    if any(section.kind == "references" and len(section.lines) > 1 for section in sections):
        return []
    return [unquote(target.removeprefix(scheme)) for target in targets if target.startswith(scheme)][:1]


def _phones_in(text: str) -> Iterator[str]:
    for match in _PHONE.finditer(text):
        number, before = match[0], text[max(match.start() - 30, 0) : match.start()]
        digits = len(re.sub(r"\D", "", number))
        period = find_period(number)
        is_date = period is not None and period.span[1] - period.span[0] > 0.7 * len(number)
        is_announced = "+" in number or bool(_PHONE_LABEL.search(before))
        if digits <= 15 and not _OTHER_NUMBER.search(before) and (is_announced or (digits > 8 and not is_date)):
            yield number if ")" in number else number.lstrip("(")


def _distinct(values: Iterable[str], key: Callable[[str], str]) -> list[str]:
    firsts: dict[str, str] = {}
    for value in values:
        firsts.setdefault(key(value), value)
    return list(firsts.values())
