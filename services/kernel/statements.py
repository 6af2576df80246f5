"""For the statements of every chat turn. Building one costs SQLAlchemy several times what running it does."""

from functools import lru_cache
from typing import Any

from sqlalchemy import (
    ARRAY,
    JSON,
    BigInteger,
    ColumnElement,
    Select,
    SQLColumnExpression,
    any_,
    bindparam,
    func,
    literal_column,
)

built_once = lru_cache(maxsize=2048)
"""For a function that builds a statement from models and scopes. Values go in as parameters when it is run."""


def among(column: SQLColumnExpression[Any], parameter: str = "ids") -> ColumnElement[bool]:
    """Unlike `in_`, it is the same statement for a list of any length, so PostgreSQL prepares it once."""
    return column == any_(bindparam(parameter, type_=ARRAY(BigInteger)))


def among_if_given(column: SQLColumnExpression[Any], parameter: str) -> ColumnElement[bool]:
    """True for every row if the parameter is None, as a job scope is for the whole company."""
    return bindparam(parameter, type_=ARRAY(BigInteger)).is_(None) | among(column, parameter)


def listed(rows: Select[*tuple[Any, ...]]) -> ColumnElement[Any]:
    """A query's rows as one JSON value, so that one round trip answers several. Rows of many columns are objects."""
    columns = rows.selected_columns
    pairs = (part for name, column in columns.items() for part in (literal_column(f"'{name}'"), column))
    each = func.json_build_object(*pairs) if len(columns) > 1 else columns[0]
    values = rows.with_only_columns(each, maintain_column_froms=True).scalar_subquery()
    return func.to_json(func.array(values), type_=JSON)
