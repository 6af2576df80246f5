"""The text of a mail: who is quoted in it, and whether a CV was pasted into it."""

import re

_BLOCKS = ("p", "div", "br", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "hr")
_QUOTED_FROM = re.compile(r"^[> *]{0,20}(?:from|von|de)[ *]{0,2}:[ *]{0,3}(.{0,300}@.{0,300})$", re.I | re.M)
_WROTE = re.compile(r"\d(?:\s?[ap]m)?,?\s([^\d<>]{0,80}<\s?[^\s<>]{3,254}>)\s(?:wrote|a écrit|escribió) ?:", re.I)
_QUOTED_HEADERS = re.compile(r"(?:\n[> *]{0,20}\w{1,12} ?:.*)*")
_HISTORY_HEADING = re.compile(
    r"^\W{0,5}(?:(?:work|professional|relevant|employment|career) )?(?:experience|history|employment|education"
    r"|berufserfahrung|ausbildung|expériences?(?: professionnelles?)?|formation|experiencia(?: \w+)?|educación)"
    r"[^\w\n]{0,5}$",
    re.I | re.M,
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_NUMBER = re.compile(r"\d[\d ().\-/]{6,20}\d")


def text_of_html(html: str) -> str:
    from lxml import etree

    page = etree.fromstring(html.encode(), etree.HTMLParser(encoding="utf-8", remove_comments=True))
    if page is None:
        return ""
    etree.strip_elements(page, "head", "style", "script", with_tail=False)
    for element in page.iter():
        element.text, element.tail = (re.sub(r"\s+", " ", text or "") for text in (element.text, element.tail))
        if element.tag in _BLOCKS:
            element.text, element.tail = f"\n{element.text}", f"\n{element.tail}"
    lines = etree.tostring(page, method="text", encoding="unicode").splitlines()
    return "\n".join(filter(None, map(str.strip, lines)))


def forwarded_senders(body: str) -> list[str]:
    """The From and "wrote" lines that mail programs put above what they forward or quote."""
    found = [*_QUOTED_FROM.findall(body), *_WROTE.findall(body)]
    lines = (re.sub(r"<mailto:[^<>]*>", "", line) for line in found)
    return [re.sub(r"\[mailto:([^\[\]]*)\]", r"<\1>", line) for line in lines]


def pasted_cv(body: str) -> str | None:
    """From the nearest forwarding header on, so that a forwarder's own words and signature are left out."""
    heading = _HISTORY_HEADING.search(body)
    if heading is None or not _YEAR.search(body, heading.end()):
        return None
    start = max((found.end() for found in _QUOTED_FROM.finditer(body, 0, heading.start())), default=0)
    if start and (headers := _QUOTED_HEADERS.match(body, start)):
        start = headers.end()
    end = following.start() if (following := _QUOTED_FROM.search(body, heading.end())) else len(body)
    return re.sub(r"(?m)^>[> ]*", "", body[start:end]).strip()


def numbers_in(body: str) -> list[str]:
    return _NUMBER.findall(body)[:20]


def without_links(body: str) -> str:
    return re.sub(r"https?://\S+", "[link]", body)
