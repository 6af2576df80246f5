"""Plain text, with the little of Markdown that people write CVs in."""

import re

import chardet

from services.document_parsing.reader.document import (
    Document,
    Line,
    OtherFormat,
    Run,
    Style,
    check_length,
    tidy,
)

_NOT_PROSE = {
    "a script": re.compile(r"\s*(?:#!/|<\?php|<%|@echo off)", re.IGNORECASE),
    "XML or other markup": re.compile(r"\s*<(?:!doctype|\?xml|script|svg)", re.IGNORECASE),
    "binary data": re.compile(r"(?:[^\0-\x08]{0,200}+[\0-\x08]+){8}"),
}
_RULE = re.compile(r"[-=_*~#|:+─═\s]*")
_MARKDOWN_HEADING = re.compile(r"(#{1,6}) +")
_MARKDOWN_EMPHASIS = re.compile(r"(?<![\w*])(\*\*|__|\*|_)([^\s*_][^*_]*)\1(?![\w*])")


def decode(content: bytes) -> str:
    found = chardet.detect(content, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True, max_bytes=10**6)
    if found["encoding"] is None:
        raise OtherFormat("binary data")
    return content.decode(found["encoding"], errors="replace")


def read_plain(text: str) -> Document:
    for kind, pattern in _NOT_PROSE.items():
        if pattern.match(text):
            raise OtherFormat(kind)
    check_length(len(text))
    lines, spaced = [], False
    for row in text.splitlines():
        runs = [] if _RULE.fullmatch(row) else tidy(_styled(row))
        if runs:
            lines.append(Line(runs, spaced=spaced))
        spaced = not runs
    return Document(lines)


def _styled(row: str) -> list[Run]:
    if heading := _MARKDOWN_HEADING.match(row):
        return [Run(row[heading.end() :].replace("**", ""), Style(size=18 - len(heading[1]), bold=True))]
    runs, done = [], 0
    for emphasis in _MARKDOWN_EMPHASIS.finditer(row):
        bold = len(emphasis[1]) == 2
        runs += [Run(row[done : emphasis.start()]), Run(emphasis[2], Style(bold=bold, italic=not bold))]
        done = emphasis.end()
    return [*runs, Run(row[done:])]
