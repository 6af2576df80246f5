"""Telling places from names."""

import re

from services.document_parsing.reader.lexicon import CITIES, ORGANISATIONS, REGIONS, TITLES

STREET = re.compile(
    r"\b(?:(?:(?:flat|apt|apartment|unit|suite)\.? \w+,? )?\d{1,5}[a-z]?,? (?:(?-i:[A-Z\d])[\w'’.-]* ){1,4}"
    r"(?:street|st|road|rd|avenue|ave|lane|ln|drive|dr|way|close|court|ct|place|pl|boulevard|blvd|terrace|square"
    r"|crescent|gardens|row|hill|grove|circle|parkway|highway)\b\.?(?:,? (?:apt|unit|suite|#)\.? ?\w+)?"
    r"|(?:\w{2,30}[ -]){0,2}\w{0,30}(?:stra(?:ß|ss)e|str\.|weg|platz|allee|gasse|(?<!\w)ring|damm|ufer)"
    r" ?\d{1,3}[a-z]?\b"
    r"|\d{1,4}(?: bis| ter)?,? (?:rue|avenue|av\.|boulevard|bd|place|impasse|allée|chemin|quai|cours|route) "
    r"[^\n\t|•·,\d]{1,40}"
    r"|(?:(?:calle|avenida|plaza|paseo|carrera|camino) |(?:c/|avda\.|av\.) ?)"
    r"[^\n\t|•·,\d]{0,40},? ?(?:n[º°.o]+ ?)?\d[\w º°ª#-]{0,12}"
    r"|p\.? ?o\.? box \d+|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|\d{5}(?:-\d{4})?(?= [^\W\d]|$))",
    re.IGNORECASE | re.MULTILINE,
)
_POSTCODE = re.compile(r"\b(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|\d{4,6}(?:-\d{4})?)\b")
_AROUND = re.compile(r"^(?:greater|raum|région) | (?:bay |metro\w* )?area$| \(?\d\d?\)?$| cedex.*", re.IGNORECASE)
_AFTER_POSTCODE = re.compile(r"(?:^|, ?)(?:[A-Z]-)?\d{4,5} ([^\W\d][^\d,]{2,35})$")
_TOWN = re.compile(r"[^\W\d][^\d@/:]{1,30}")


def is_region(text: str) -> bool:
    text = _POSTCODE.sub("", text).strip()
    return text in REGIONS and (len(text) > 2 or text.isupper())


def is_place(text: str) -> bool:
    return is_region(text) or _AROUND.sub("", _POSTCODE.sub("", text)) in CITIES


def place_in(address: str) -> str | None:
    """The town and region with which an address ends."""
    pieces = [piece for part in address.split(",") if (piece := _POSTCODE.sub("", part).strip())]
    known = next((index for index, piece in enumerate(pieces) if is_place(piece)), None)
    if known is None:  # An unknown town still follows its postcode or its street.
        posted = _AFTER_POSTCODE.search(address)
        follows_street = len(pieces) > 1 and STREET.search(address.rpartition(",")[0])
        town = posted[1] if posted else pieces[-1] if follows_street else ""
        is_street = bool(posted and STREET.fullmatch(posted[0].strip(", ")))
        return town if town[:1].isupper() and is_town(town) and not is_street else None
    if len(address) > 100 or not all(map(is_place, pieces[known:])):
        return None
    town = pieces[known - 1] if known and is_region(pieces[known]) else ""
    return ", ".join(pieces[known - is_town(town) :])


def is_town(text: str) -> bool:
    return bool(_TOWN.fullmatch(text)) and not TITLES.occur_in(text) and not ORGANISATIONS.occur_in(text)
