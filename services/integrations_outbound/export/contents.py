"""What an export holds, as `tables.toml` decides it."""

import tomllib
from importlib.resources import files

_DECIDED = tomllib.loads(files(__package__).joinpath("tables.toml").read_text(encoding="utf-8"))

EXPORTED = sorted(f"{schema}.{name}" for schema, names in _DECIDED["exported"].items() for name in names.split())
LEFT_OUT: dict[str, str] = {name: why for why, names in _DECIDED["left_out"].items() for name in names.split()}
COLUMNS_LEFT_OUT: dict[str, list[str]] = _DECIDED["columns_left_out"]
FILE_COLUMNS: dict[str, str] = _DECIDED["file_columns"]
