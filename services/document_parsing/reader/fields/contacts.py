"""The candidate's own e-mail addresses, phone numbers, links and location."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from urllib.parse import unquote

from services.document_parsing.reader.dates import find_period
from services.document_parsing.reader.fields.addresses import EMAIL, LINK
from services.document_parsing.reader.fields.findings import Claim
from services.document_parsing.reader.fields.places import STREET, is_town, place_in
from services.document_parsing.reader.fields.sections import Section

_BROKEN_EMAIL = re.compile(
    r"(^(?:• )?[\w.-]{1,64}[-._](?=\n[a-z0-9][\w.-]*@)|\w(?=\n@\w+\.\w)"
    r"|\w@[\w-]*\.?(?=\n[a-z.]*\.?[a-z]{2,}$))\n",
    re.MULTILINE,
)
_DOT = re.compile(r" ?[\[({]dot[\])}] ?|\.", re.IGNORECASE)
_SPELT_OUT = re.compile(
    rf"\b([\w.+-]{{1,64}}) ?[\[({{]at[\])}}] ?((?:[\w-]{{1,63}}(?:{_DOT.pattern})){{1,4}}[a-z]{{2,24}})", re.I
)
_PHONE = re.compile(r"(?<![\w/.=#-])(?:\(?\+ ?)?\(?\d(?:[ .()/‐‑–-]{0,3}\d){6,16}(?![\w@%])")
_TWO_NUMBERS = re.compile(r"((?:\d[ .()-]{0,2}){8}\d) ?/ ?(?=\(?(?:\d[ .()-]{0,2}){7})")
_PHONE_LABEL = re.compile(
    r"\b(?:phone|tel|tél|tele[fp]\w+|télé\w+|mob|m[oó][bv]ile?|cell|handy|portable|whatsapp|[tmp])\W*$", re.I
)
_OTHER_NUMBER = re.compile(
    r"\b(?:fax|f|isbn|issn|doi|orcid|id|iban|vat|passport|licen[cs]e|nmc|pin|dni|siret"
    r"|box|c?nic|nif|ssn|aadhaar|roll|reg\w*|matrik\w+)\b(?: n\w+)?\W*$",
    re.I,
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
_ASIDE = re.compile(r" \([^)]*\)$")
_ICON = re.compile(r"(?<!\S)[^\0-\x7fàÀ\u2e80-\ud7ff](?!\S)")
"""As which the glyph of an icon font is read."""
_CONTACT_LINES = 15
_BEHIND_A_LINK = 0.85
_SEPARATOR = re.compile(r"\s?[\t|•·;▪◆◇♦⋄●∙■]\s?| [-–—] ")


def emails(sections: list[Section], targets: list[str]) -> list[Claim]:
    found = _own(sections, EMAIL.findall) or [
        Claim(address, _BEHIND_A_LINK)
        for target in _behind(targets, "mailto:", sections)
        for address in EMAIL.findall(target)[:1]
    ]
    found = found or _spelt_out(sections)
    linked = [unquote(target.removeprefix("mailto:")).lower() for target in targets if target.startswith("mailto:")]
    return _distinct((claim._replace(value=_without_icon(claim.value.lower(), linked)) for claim in found), str)


def phones(sections: list[Section], targets: list[str]) -> list[Claim]:
    found = _own(sections, _phones_in) or [
        Claim(number, _BEHIND_A_LINK) for target in _behind(targets, "tel:", sections) for number in _phones_in(target)
    ]
    return _distinct(found, lambda number: re.sub(r"\D", "", number)[-8:])


def links(sections: list[Section], targets: list[str]) -> list[Claim]:
    """Web addresses among the contact details, and profiles behind an icon or a word."""
    written = [link.rstrip(".") for text in _texts(sections, "top", "contact") for link in LINK.findall(text)]
    found = [Claim(link if "://" in link else f"https://{link}", 0.95) for link in written]
    found += (Claim(target, _BEHIND_A_LINK) for target in targets if _PROFILE_SITE.match(target))
    return _distinct(found, lambda link: link.partition("://")[2].removeprefix("www.").rstrip("/").lower())


def location(sections: list[Section], name: str | None) -> Claim | None:
    texts = [_ICON.sub("•", text) for text in _texts(sections, "top", "contact")]
    for text in texts:
        if (label := _LOCATION_LABEL.match(text)) and 0 < len(rest := _SEPARATOR.split(text[label.end() :])[0]) < 100:
            rest = _ASIDE.sub("", rest)
            if place := place_in(rest) or (None if re.search(r"\d", rest) else rest):
                return Claim(place, 0.95)
        for cell in _SEPARATOR.split(text):
            rest = _ASIDE.sub("", _PHONE.sub("", LINK.sub("", EMAIL.sub("", cell))).strip(" ,/"))
            if rest != name and (place := place_in(rest)):
                return Claim(place, 0.9)
    cells = [cell.strip() for text in texts[:_CONTACT_LINES] for cell in _SEPARATOR.split(text) if cell.strip()]
    towns = (town for street, town in pairwise(cells) if STREET.fullmatch(street) and is_town(town) and town != name)
    return next((Claim(town, 0.75) for town in towns), None)


def _spelt_out(sections: list[Section]) -> list[Claim]:
    """Such as "ann [at] example [dot] com"."""
    lines = (line for section in sections if section.kind in ("top", "contact") for line in section.lines)
    found = ((line.start, match) for line in lines for match in _SPELT_OUT.finditer(line.text))
    return [
        Claim(f"{match[1]}@{_DOT.sub('.', match[2])}", 0.85, (start + match.start(), start + match.end()))
        for start, match in found
    ]


def _without_icon(address: str, linked: list[str]) -> str:
    """An icon font's glyph reads as letters in front of the address. The link has the address alone."""
    return (
        address
        if address in linked
        else next((each for each in linked if EMAIL.fullmatch(each) and address.endswith(each)), address)
    )


def _own(sections: list[Section], find: Callable[[str], Iterable[str]]) -> list[Claim]:
    """From the likeliest part of the CV that has any. Within a job, contacts are someone else's."""
    for kinds, confidence in ((("top", "contact"), 0.98), (("other", "skills", "languages"), 0.85)):
        if found := [Claim(value, confidence) for text in _texts(sections, *kinds) for value in find(text)]:
            return found
    closing = [line.text for line in sections[-1].lines[-3:] if sections[-1].kind != "references"]
    if _REFEREE.search(" ".join(closing)):
        return []
    return [Claim(value, 0.75) for text in closing for value in find(text)]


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
    text = _TWO_NUMBERS.sub(r"\1 | ", text)
    for match in _PHONE.finditer(text):
        number, before = match[0], text[max(match.start() - 30, 0) : match.start()]
        digits = len(re.sub(r"\D", "", number))
        period = find_period(number)
        is_date = period is not None and period.span[1] - period.span[0] > 0.7 * len(number)
        is_announced = "+" in number or bool(_PHONE_LABEL.search(before))
        if digits <= 15 and not _OTHER_NUMBER.search(before) and (is_announced or (digits > 8 and not is_date)):
            yield number if ")" in number else number.lstrip("(")


def _distinct(claims: Iterable[Claim], key: Callable[[str], str]) -> list[Claim]:
    firsts: dict[str, Claim] = {}
    for claim in claims:
        firsts.setdefault(key(claim.value), claim)
    return list(firsts.values())
