import pytest

from services.config.dto import protected_trait_in


@pytest.mark.parametrize(
    "words",
    ["too old", "Too old for the team", "she's pregnant", "good, but he is Muslim", "has young kids", "over 50", "age"],
)
def test_a_protected_trait_is_noticed(words):
    assert protected_trait_in(words)


@pytest.mark.parametrize(
    "words",
    [
        "old framework experience only",
        "her Java experience is too old",
        "white-label",
        "no right to work",
        "single sign-on",
        "black and white photography",
        "no work with young people",
        "no experience with pregnant patients",
        "wants over 60,000",
        "gender pay gap reporting",
    ],
)
def test_the_same_words_about_the_work_are_not(words):
    assert protected_trait_in(words) is None


def test_a_rejection_needs_a_lawful_reason_of_a_persons_own(company, maya):
    for reason, cause in {"too old": "protected trait", ".": "needs words", "AI said so": "not a reason"}.items():
        reply = maya.ask("application.reject", candidate="CAN-5002", reason=reason)
        assert (reply.asks_for, cause in reply.text) == ("reason", True)
    maya.do("application.reject", candidate="CAN-5002", reason="No system design")
    assert company.standing("CAN-5002") == "rejected"
