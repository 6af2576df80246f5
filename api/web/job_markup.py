"""An advert as HTML, and as schema.org's JobPosting for search engines."""

import re
from itertools import groupby
from typing import Any

from markupsafe import Markup

from services.boards.service import board_settings, place_of
from services.posting.dto import Advert

_BULLET = re.compile(r"^[-*•–·]\s+")
_LONGEST_HEADING = 60
_EMPLOYMENT = {"contract": "CONTRACTOR", "internship": "INTERN"}


def body_of(advert: Advert) -> Markup:
    """A description is plain text, in which a dash begins an item and a short line with a colon is a heading."""
    lines = filter(None, map(str.strip, (advert.description or "").splitlines()))
    parts: list[Markup] = []
    for is_list, group in groupby(lines, lambda line: bool(_BULLET.match(line))):
        items = [_BULLET.sub("", line) for line in group]
        parts += [_list(items)] if is_list else map(_paragraph, items)
    for heading, items in (("What you need", advert.must_have), ("Also good to have", advert.nice_to_have)):
        parts += [Markup("<h2>{}</h2>").format(heading), _list(items)] if items else []
    return Markup("").join(parts)


def job_posting(advert: Advert, company: str, base_url: str, *, has_logo: bool) -> dict[str, Any]:
    logo = {"logo": f"{base_url}/branding/logo.png"} if has_logo else {}
    kind = advert.employment_type
    posting = {
        "@context": "https://schema.org",
        "@type": "JobPosting",
        "title": advert.title,
        "description": str(body_of(advert)),
        "datePosted": advert.first_published_at.date().isoformat(),
        "employmentType": kind and _EMPLOYMENT.get(kind, kind.upper()),
        "hiringOrganization": {"@type": "Organization", "name": company, **logo},
        "identifier": {"@type": "PropertyValue", "name": company, "value": advert.key},
        "url": base_url + advert.path,
        "directApply": True,
        "baseSalary": _salary(advert),
        **_where(advert.location),
    }
    return {name: value for name, value in posting.items() if value}


def _paragraph(line: str) -> Markup:
    if line.endswith(":") and len(line) <= _LONGEST_HEADING:
        return Markup("<h2>{}</h2>").format(line[:-1])
    return Markup("<p>{}</p>").format(line)


def _list(items: list[str]) -> Markup:
    return Markup("<ul>{}</ul>").format(Markup("").join(map(Markup("<li>{}</li>").format, items)))


def _salary(advert: Advert) -> dict[str, Any] | None:
    ends = {"minValue": advert.salary_min, "maxValue": advert.salary_max}
    amounts = {name: float(amount) for name, amount in ends.items() if amount}
    value = {"@type": "QuantitativeValue", **amounts, "unitText": "YEAR"}
    return {"@type": "MonetaryAmount", "currency": advert.currency, "value": value} if amounts else None


def _where(location: str | None) -> dict[str, Any]:
    place = place_of(location, board_settings().country)
    country, is_remote = place.country, place.is_remote
    parts = {"addressLocality": place.city, "addressRegion": place.state, "addressCountry": country}
    address = {name: part for name, part in parts.items() if part}
    return {
        "jobLocation": address and {"@type": "Place", "address": {"@type": "PostalAddress", **address}},
        "jobLocationType": is_remote and "TELECOMMUTE",
        "applicantLocationRequirements": is_remote and country and {"@type": "Country", "name": country},
    }
