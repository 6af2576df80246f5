"""The query language: words, "phrases", a prefix*, AND, OR, NOT and brackets. NOT binds first, and OR last."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from services.kernel.errors import Invalid

MAX_WORDS = 100
MAX_DEPTH = 10

QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"') | {"’": "'", "（": "(", "）": ")"})
_TOKEN = re.compile(r'"[^"]*"?|[()]|(?<![^\s(,;])-(?=[\w"(.])|\|+|[^\s"(),;|]+')
_OPERATORS = {"and": "AND", "&": "AND", "&&": "AND", "or": "OR", "|": "OR", "||": "OR", "not": "NOT"}


@dataclass(frozen=True)
class Word:
    text: str


@dataclass(frozen=True)
class Phrase:
    text: str


@dataclass(frozen=True)
class Trait:
    """Something known of a person, such as a skill. Filters and the vocabulary make these; no query can spell one."""

    kind: str
    value: str


@dataclass(frozen=True)
class Not:
    part: "Node"


@dataclass(frozen=True)
class All:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Node", ...]


Leaf = Word | Phrase | Trait
Node = Leaf | Not | All | AnyOf


def parse(query: str) -> Node | None:
    """None if it has no words. An operator with nothing to work on is ignored."""
    if len(re.findall(r"\w+", query)) > MAX_WORDS:
        raise Invalid("query", f"A search can have up to {MAX_WORDS} words.")
    tokens = iter(_tokens(query))
    return _group(tokens, 0)


def leaves(node: Node | None, *, is_wanted: bool = True) -> Iterator[tuple[Leaf, bool]]:
    """Each with whether it is wanted, rather than ruled out."""
    match node:
        case Not(part):
            yield from leaves(part, is_wanted=not is_wanted)
        case All(parts) | AnyOf(parts):
            for part in parts:
                yield from leaves(part, is_wanted=is_wanted)
        case Word() | Phrase() | Trait():
            yield node, is_wanted


def is_only_words(query: str) -> bool:
    """No phrase, prefix or bracket, and no operator but a small "and", which is also how people talk."""
    tokens = _tokens(query)
    is_exacting = any(token in ("(", "NOT", "OR") or token[0] == '"' or token[-1] == "*" for token in tokens)
    return not is_exacting and "AND" not in query.split()


def joined(kind: type[All] | type[AnyOf], parts: list[Node]) -> Node | None:
    return kind(tuple(parts)) if len(parts) > 1 else next(iter(parts), None)


def _tokens(query: str) -> list[str]:
    text, tokens = query.translate(QUOTES), []
    for found in _TOKEN.finditer(text):
        is_minus = found[0] == "-" and text[found.end() : found.end() + 1].strip()
        token = "NOT" if is_minus else _OPERATORS.get(found[0].lower(), found[0])
        if token in ("(", ")") or any(map(str.isalnum, token)):
            tokens.append(token)
    return tokens


def _group(tokens: Iterator[str], depth: int) -> Node | None:
    """Reads up to the bracket that closes it."""
    if depth > MAX_DEPTH:
        raise Invalid("query", f"Brackets can be nested {MAX_DEPTH} deep.")
    choices: list[list[Node]] = [[]]
    is_negated = is_closed = False
    for token in tokens:
        if is_closed := token == ")":
            break
        if token == "NOT":
            is_negated = not is_negated
        elif token == "OR":
            choices.append([])
            is_negated = False
        elif token != "AND":
            if node := _group(tokens, depth + 1) if token == "(" else _leaf(token):
                choices[-1].append(Not(node) if is_negated else node)
            is_negated = False
    if is_closed != (depth > 0):
        raise Invalid("query", f"A bracket in the search is never {'opened' if is_closed else 'closed'}.")
    return joined(AnyOf, [each for parts in choices if (each := joined(All, parts))])


def _leaf(token: str) -> Leaf:
    return Phrase(token.strip('"')) if token[0] == '"' else Word(token)
