from typing import Annotated

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from services.kernel.dto import Result, Untrusted


class FileView(Result):
    """A file that a command has found its caller allowed to read."""

    filename: Annotated[str, Untrusted()]
    media_type: str
    byte_size: int
    sha256: Annotated[SkipJsonSchema[str], Field(exclude=True)]
