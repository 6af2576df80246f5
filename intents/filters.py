"""What a search's filters are called, in replies and on the search page."""

from urllib.parse import urlencode

from services.search.dto import FacetValue, Hits, Wanted

_DEGREES = {
    "secondary": "Secondary school",
    "diploma": "Diploma",
    "bachelor": "Bachelor's",
    "master": "Master's",
}
_LABELS = {
    "location": "In {}",
    "title": "Title: {}",
    "employer": "Worked at {}",
    "min_years": "{}+ years",
    "max_years": "Up to {} years",
    "languages": "Speaks {}",
    "job": "Applied to {}",
    "stage": "Stage: {}",
    "status": "Status: {}",
    "tags": "Tagged {}",
    "pool": "Pool: {}",
}


def filters_of(found: Hits) -> list[tuple[str, Wanted]]:
    """Each filter's label, with the search as it would be without it."""
    return [
        (_label(name, _in_full(found, name, value)), found.wanted.without(name, value))
        for name, given in found.wanted.given().items()
        if name != "query"
        for value in (given if isinstance(given, list) else [given])
    ]


def facet_label(argument: str, value: FacetValue, *, is_under_heading: bool = False) -> str:
    if is_under_heading and argument not in ("min_years", "education"):
        return value.title or (value.value.capitalize() if argument == "status" else value.value)
    return _label(argument, value.title or value.value)


def search_page(wanted: Wanted, offset: int = 0) -> str:
    query = urlencode(wanted.given() | ({"offset": offset} if offset else {}), doseq=True)
    return f"/candidates?{query}".rstrip("?")


def _in_full(found: Hits, name: str, value: object) -> object:
    if name == "period":
        return f"{str(found.wanted.status).capitalize() if found.wanted.has_ended else 'Applied'}: {value}"
    return f"{found.job_title} ({value})" if name == "job" else value


def _label(argument: str, value: object) -> str:
    if argument == "education":
        return f"{_DEGREES[str(value)]} or higher" if value in _DEGREES else "Doctorate"
    return _LABELS.get(argument, "{}").format(value)
