"""Adverts in the formats that boards read. No feed says when it was made, so the same adverts give the same bytes."""

import re
from collections.abc import Mapping
from datetime import UTC
from email.utils import format_datetime
from typing import Any
from urllib.parse import urlencode

from lxml import etree

from api.web.job_markup import body_of
from services.boards.dto import FEEDS, INDEED_APPLY, Feed
from services.boards.service import place_of
from services.posting.dto import SITE, Advert
from services.requisition.dto import Question

Elements = Mapping[str, Any]
"""By tag: text, further elements, or a list for a tag that repeats. What is empty is left out."""

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_WITHOUT_ENTITIES = {"&lt;": "＜", "&gt;": "＞", "&#34;": '"', "&#39;": "'", "&amp;": "&"}
_LINKEDIN_TYPES = {"temporary": "CONTRACT"}


def indeed_xml(feed: Feed) -> bytes:
    jobs = [_indeed_job(feed, each) for each in feed.adverts]
    return _xml(etree.Element("source"), {"publisher": "TalentFlow", "publisherurl": feed.base_url + SITE, "job": jobs})


def linkedin_xml(feed: Feed) -> bytes:
    about = {"publisherUrl": feed.base_url + SITE, "publisher": feed.company, "expectedJobCount": len(feed.adverts)}
    return _xml(etree.Element("source"), {**about, "job": [_linkedin_job(feed, each) for each in feed.adverts]})


def rss(feed: Feed) -> bytes:
    items = [
        {
            "title": f"{each.title}, {each.location}" if each.location else each.title,
            "link": feed.base_url + each.path,
            "description": body_of(each),
            "category": each.department,
            "guid": each.key,
            "pubDate": format_datetime(each.first_published_at.astimezone(UTC), usegmt=True),
        }
        for each in feed.adverts
    ]
    title = f"Jobs at {feed.company}"
    channel = {"title": title, "link": feed.base_url + SITE, "description": title, "item": items}
    return _xml(etree.Element("rss", version="2.0"), {"channel": channel})


def as_json(feed: Feed) -> dict[str, Any]:
    shown = {"title", "department", "brand", "location", "employment_type", "description", "must_have", "nice_to_have"}
    jobs = [
        {
            "id": each.key,
            "url": feed.base_url + each.path,
            **each.model_dump(include=shown | {"salary_min", "salary_max", "currency"}),
            "description_html": str(body_of(each)),
            "published_at": each.first_published_at,
            "updated_at": each.published_at,
        }
        for each in feed.adverts
    ]
    return {"company": feed.company, "jobs": jobs}


def screener_questions(questions: list[Question]) -> dict[str, Any]:
    asked = [_screener_question(number, each) for number, each in enumerate(questions, 1)]
    return {"schemaVersion": "1.0", "screenerQuestions": {"questions": asked}}


def _screener_question(number: int, question: Question) -> dict[str, Any]:
    asked = {"id": str(number), "question": question.wording, "required": question.required}
    if options := ["Yes", "No"] if question.kind == "yes_no" else question.options:
        return asked | {"type": "select", "options": [{"value": each, "label": each} for each in options]}
    return asked | ({"type": "text", "format": "decimal"} if question.kind == "number" else {"type": "textarea"})


def _indeed_job(feed: Feed, advert: Advert) -> Elements:
    place = place_of(advert.location, feed.settings.country)
    return {
        "title": advert.title,
        "date": f"{advert.first_published_at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "referencenumber": advert.key,
        "requisitionid": advert.job_public_id,
        "url": feed.base_url + advert.path,
        "company": advert.brand or feed.company,
        "sourcename": feed.company,
        "city": place.city or ("Remote" if place.is_remote else None),
        "state": place.state,
        "country": place.country,
        "email": feed.settings.contact_email,
        "description": _without_entities(body_of(advert)),
        "salary": advert.pay and f"{advert.pay} per year",
        "jobtype": advert.employment_type and advert.employment_type.replace("_", ""),
        "category": advert.department,
        "remotetype": "Fully remote" if place.is_remote else "Hybrid remote" if place.is_hybrid else None,
        "indeed-apply-data": _apply_data(feed, advert) if feed.settings.takes_indeed_apply else None,
    }


def _without_entities(html: str) -> str:
    """Indeed allows none, so a character that would be read as markup becomes its full-width twin."""
    html = re.sub(r"&amp;(?=#?\w+;)", "＆", str(html))
    return re.sub("|".join(_WITHOUT_ENTITIES), lambda found: _WITHOUT_ENTITIES[found[0]], html)


def _apply_data(feed: Feed, advert: Advert) -> str:
    data = {
        "apiToken": feed.settings.indeed_api_token,
        "jobId": advert.key,
        "jobTitle": advert.title,
        "jobCompanyName": advert.brand or feed.company,
        "jobLocation": advert.location,
        "jobUrl": feed.base_url + advert.path,
        "postUrl": feed.base_url + INDEED_APPLY,
        "questions": advert.key in feed.with_questions and f"{feed.base_url}{FEEDS}/indeed/{advert.key}.json",
    }
    return urlencode({f"indeed-apply-{name}": value for name, value in data.items() if value})


def _linkedin_job(feed: Feed, advert: Advert) -> Elements:
    place, kind = place_of(advert.location, feed.settings.country), advert.employment_type
    ends = {"highEnd": advert.salary_max, "lowEnd": advert.salary_min}
    band = {end: {"amount": amount, "currencyCode": advert.currency} for end, amount in ends.items()}
    return {
        "partnerJobId": advert.key,
        "company": advert.brand or feed.company,
        "title": advert.title,
        # It shows no headings.
        "description": str(body_of(advert)).replace("<h2>", "<p><strong>").replace("</h2>", "</strong></p>"),
        "applyUrl": feed.base_url + advert.path,
        "companyId": feed.settings.linkedin_company_id,
        "location": ", ".join(filter(None, (place.city, place.state, place.country))) or advert.location,
        "city": place.city,
        "state": place.state,
        "country": place.country,
        "workplaceTypes": "Remote" if place.is_remote else "Hybrid" if place.is_hybrid else None,
        "jobtype": kind and _LINKEDIN_TYPES.get(kind, kind.upper()),
        "salaries": {"salary": {**band, "period": "YEARLY", "type": "BASE_SALARY"}} if all(ends.values()) else None,
        "listDate": f"{advert.first_published_at:%m/%d/%Y}",
        "posterEmail": feed.settings.contact_email,
    }


def _xml(root: etree._Element, elements: Elements) -> bytes:
    _fill(root, elements)
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _fill(parent: etree._Element, elements: Elements) -> None:
    for tag, values in elements.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, Mapping):
                _fill(etree.SubElement(parent, tag), value)
            elif value not in (None, ""):
                element = etree.SubElement(parent, tag, {"isPermaLink": "false"} if tag == "guid" else {})
                element.text = etree.CDATA(_NOT_XML.sub(" ", str(value)))
