import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.kernel.errors import Invalid
from services.search.syntax import MAX_DEPTH, MAX_WORDS, All, AnyOf, Not, Phrase, Word, is_only_words, leaves, parse

A, B, C = map(Word, "abc")
TOO_DEEP = f"Brackets can be nested {MAX_DEPTH} deep."
WORDS = ("kafka", "sql", "c++", "zoë", "王伟", "o'connor")


def read(query):
    try:
        return parse(query)
    except Invalid as refusal:
        return str(refusal)


def trees(leaves):
    def several(parts):
        return st.lists(parts, min_size=2, max_size=3).map(tuple)

    return st.recursive(
        leaves, lambda parts: parts.map(Not) | several(parts).map(All) | several(parts).map(AnyOf), max_leaves=6
    )


def written(node):
    match node:
        case Word(text):
            return text
        case Phrase(text):
            return f'"{text}"'
        case Not(part):
            return f"(NOT {written(part)})"
    return "(" + (" AND " if isinstance(node, All) else " OR ").join(map(written, node.parts)) + ")"


@pytest.mark.parametrize(
    ("query", "tree"),
    [
        ("a b OR c", AnyOf((All((A, B)), C))),
        ("a, (b | c)", All((A, AnyOf((B, C))))),
        ("a not b", All((A, Not(B)))),
        ("a -(b or c)", All((A, Not(AnyOf((B, C)))))),
        ("a - b", All((A, B))),
        ("a-b", Word("a-b")),
        ("a -“b or c”", All((A, Not(Phrase("b or c"))))),
        ('a "b c', All((A, Phrase("b c")))),
        ("OR a AND", A),
        ("NOT NOT a ()", A),
        ('&| "" :*', None),
    ],
)
def test_what_a_query_means(query, tree):
    assert parse(query) == tree


@given(trees(st.sampled_from(WORDS).map(Word) | st.sampled_from(["a b", "not (x"]).map(Phrase)))
def test_any_tree_is_read_back_as_it_was_written(tree):
    assert read(written(tree)) in (tree, TOO_DEEP)


@given(st.lists(st.sampled_from([*WORDS, *'()"-*|&, ', "AND", "or", "NOT", "\\", "'"]) | st.text(max_size=3)))
def test_anything_is_read_or_refused_for_its_brackets(pieces):
    found = read("".join(pieces))
    assert "racket" in found if isinstance(found, str) else all(leaf.text.strip() for leaf, _ in leaves(found))


def test_limits_and_stray_brackets_are_named():
    assert parse("(" * MAX_DEPTH + "a" + ")" * MAX_DEPTH) == A
    for query, cause in {
        "(" * 1000: "nested 10 deep",
        "a " * (MAX_WORDS + 1): "up to 100 words",
        "(a": "never closed",
        "a)": "never opened",
    }.items():
        with pytest.raises(Invalid, match=cause):
            parse(query)


def test_only_loose_words_may_be_matched_by_meaning():
    assert is_only_words("hired and trained staff")
    assert not any(map(is_only_words, ['"a b"', "a -b", "a not b", "a or b", "a AND b", "abc*", "(a b)"]))
