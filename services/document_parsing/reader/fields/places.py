"""Telling places from names."""

import re

from services.document_parsing.reader.lexicon import CITIES, ORGANISATIONS, REGIONS, TITLES

_POSTCODE = re.compile(r"\b(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|\d{4,6}(?:-\d{4})?)\b")
_TOWN = re.compile(r"[^\W\d][^\d@/:]{1,30}")


def is_region(text: str) -> bool:
    text = _POSTCODE.sub("", text).strip()
    return text in REGIONS and (len(text) > 2 or text.isupper())


def is_place(text: str) -> bool:
    return is_region(text) or _POSTCODE.sub("", text) in CITIES


def place_in(address: str) -> str | None:
    """The town and region with which an address ends."""
    pieces = [piece for part in address.split(",") if (piece := _POSTCODE.sub("", part).strip())]
    known = next((index for index, piece in enumerate(pieces) if is_place(piece)), None)
    if known is None or len(address) > 100 or not all(map(is_place, pieces[known:])):
        return None
    town = pieces[known - 1] if known and is_region(pieces[known]) else ""
    is_town = _TOWN.fullmatch(town) and not TITLES.occur_in(town) and not ORGANISATIONS.occur_in(town)
    return ", ".join(pieces[known - bool(is_town) :])
