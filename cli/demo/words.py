"""The word lists that people and their CVs are made from."""

import re
from functools import cache
from typing import Any

from cli.demo.sample import read_data

Trade = dict[str, Any]


@cache
def trades() -> list[Trade]:
    return [_as_lists(trade) for trade in read_data("trades")["trades"]]


@cache
def words() -> dict[str, Any]:
    return _as_lists(read_data("words"))


def _as_lists(data: dict[str, Any]) -> dict[str, Any]:
    return {key: re.split(r",\s+", value.strip()) if isinstance(value, str) else value for key, value in data.items()}
