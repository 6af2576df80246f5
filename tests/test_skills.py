from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.config.bundled import bundled_vocabulary, read_skill
from services.config.protected import protected_trait_in
from services.config.skills import Vocabulary, fold, mentions

VOCABULARY = bundled_vocabulary()
NAMES = [(name, skill) for skill in VOCABULARY.skills for name in skill.names]


def test_no_name_belongs_to_two_skills():
    assert [name for name, count in Counter(fold(name) for name, _ in NAMES).items() if count > 1] == []


def test_every_name_is_found_in_a_list():
    assert [name for name, skill in NAMES if skill.label not in VOCABULARY.skills_in(f"Skills: {name}, typing")] == []


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Ran k8s and postgres", ["Kubernetes", "PostgreSQL"]),
        ("JavaScript, C++ and C#", ["JavaScript", "C++", "C#"]),
        ("Python, R and SQL", ["Python", "R", "SQL"]),
        ("C/C++", ["C", "C++"]),
        ("Wrote the gateway in Go.", ["Go"]),
        ("Built Rust tooling for the team", ["Rust"]),
        ("Senior Go Developer", ["Go"]),
        ("Advanced Excel", ["Excel"]),
        ("• Swift\n• Kotlin", ["Swift", "Kotlin"]),
        ("Go Python React", ["Go", "Python", "React"]),
        ("sql, excel, tableau", ["SQL", "Excel", "Tableau"]),
        ("machine\nlearning", ["Machine learning"]),
        ("Lives in West Java. Java developer", ["Java"]),
        (
            "Health & Safety, data modeling, driver’s license",
            ["Health and safety", "Data modelling", "Driving licence"],
        ),
        ("Skills: sales, teaching", ["Sales", "Teaching"]),
        ("Wrote the solver in Julia", ["Julia"]),
        ("Ported MATLAB code to Julia", ["MATLAB", "Julia"]),
        ("Sehr gute Excel-Kenntnisse", ["Excel"]),
        ("CPA, Ontario", ["CPA"]),
        ("Registered Nurse, Royal Navy", ["Registered Nurse"]),
        ("Kreditorenbuchhaltung und gestion des stocks", ["Accounts payable", "Inventory management"]),
        ("熟悉Python和Docker", ["Python", "Docker"]),
    ],
)
def test_skills_are_found_in_order(text, labels):
    assert VOCABULARY.skills_in(text) == labels


@pytest.mark.parametrize(
    "text",
    [
        "I excel at work, go the extra mile and take swift action.",
        "Go above and beyond. Excel in a team. React quickly to change.",
        "Swift resolution of faults; removed rust from hulls",
        "Intern, Spring 2021",
        "Toured with Taylor Swift across the Rust Belt",
        "Cashier, American Express",
        "John R. Smith raised a Series C for R&D",
        "Maths, grade C",
        "Led the Go-Live and the rest of the launch",
        "We learn, excel, and grow",
        "Driver, Swift Haulage. C'est tout.",
        "Sat with the sales team in a teaching hospital",
        "Cut CPA by a third and doubled ROAS",
        "Ran the weekly bug triage",
        "Nanny to Ruby and Maya during the Spring holidays",
        "Born in West Java",
        "github.com/dana, www.example.org/python and dana@debian.org",
        "Fluent English, German, Polish and British Sign Language",
    ],
)
def test_ordinary_words_are_not_skills(text):
    assert VOCABULARY.skills_in(text) == []


def test_a_skill_beside_a_line_of_business_is_a_firms_name():
    assert VOCABULARY.skills_in("Driver, Swift Logistics") == ["Logistics"]


@pytest.mark.parametrize(
    ("name", "other"), [("C", "C++ and C#"), ("C++", "C, C#"), ("C#", "C/C++"), ("R", "R&D, Ruby")]
)
def test_the_shortest_names_match_only_themselves(name, other):
    assert name not in VOCABULARY.skills_in(f"Skills: {other}")


def test_no_name_is_a_protected_trait():
    assert [name for name, _ in NAMES if protected_trait_in(name)] == []


def test_a_skill_outside_the_vocabulary_is_found_by_its_own_name():
    text = "Ten years of Basket-weaving (c++)."
    assert list(mentions(VOCABULARY.resolve("basket weaving"), text, fold(text), bundled_vocabulary())) == [(13, 27)]


def test_implications_are_followed_all_the_way_and_one_way_only():
    vocabulary = Vocabulary(map(read_skill, ["Next.js > React", "JavaScript", "* Badge > React", "React > JavaScript"]))
    next_js, javascript, badge, react = vocabulary.skills
    assert vocabulary.implying(javascript) == (next_js, badge, react)
    assert vocabulary.implying(next_js) == vocabulary.implying(vocabulary.resolve("knitting")) == ()
    assert [skill for skill in vocabulary.skills if skill.is_certificate] == [badge]


@pytest.mark.parametrize(
    ("lines", "error"), [(["A > B", "B > C", "C > A"], "cycle"), (["A > A"], "cycle"), (["A > b", "B | b"], "label")]
)
def test_a_cycle_or_an_unknown_target_is_refused(lines, error):
    with pytest.raises(ValueError, match=error):
        Vocabulary(map(read_skill, lines))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from([name for name, _ in NAMES] + [" ", ", ", "\n"]) | st.text(max_size=4)).map("".join))
def test_the_index_finds_what_a_search_for_each_skill_finds(text):
    folded = fold(text)
    assert len(folded) == len(text)
    searched = {skill.label for skill in VOCABULARY.skills if any(mentions(skill, text, folded, VOCABULARY))}
    assert set(VOCABULARY.skills_in(text)) == searched
