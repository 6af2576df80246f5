import json

import pytest

DESCRIPTION = """Payroll Lead
This role is based in Munich and serves the German market.
What you'll need:
- At least three years of postgres
- 2+ years as a Payroll Specialist
- Fluent German and conversational French; native Spanish speaker
- A CPP certification and a valid driving licence
- You must be based in Munich, Augsburg or Ulm
- The right to work in Germany
- Ideally you are willing to travel twice a month.
- Polish is a plus
- You should be young and keen on Excel
No SAP experience required.
Benefits:
- Free Italian language lessons"""
BY_RULES = {
    "PostgreSQL": True,
    "Worked as Payroll Specialist, 2+ years": True,
    "German at level C1": True,
    "French at level B1": True,
    "Polish": False,
    "CPP certificate": True,
    "driving licence": True,
    "Based in Munich or Augsburg or Ulm": True,
    "Answers yes to “Do you have the right to work in Germany?”": True,
    "Answers yes to “Are you willing to travel twice a month?”": False,
}


def suggested(staff):
    draft = staff.do("job.draft", title="Payroll Lead", description=DESCRIPTION).data.draft
    return {each.label: each.must_have for each in draft.requirements}


def runs(helen):
    found = helen.do("ai.runs", capability="requirement_suggestion").data.runs
    return sorted((run.model, run.status) for run in found)


def answer(*suggestions):
    keys = ("kind", "term", "quote")
    return json.dumps(
        {"requirements": [dict(zip(keys, each[:3], strict=True)) | dict(*each[3:]) for each in suggestions]}
    )


def test_rules_find_every_kind_and_leave_out_perks_and_what_is_not_asked(maya, helen):
    found = suggested(maya)
    assert BY_RULES.items() <= found.items()
    assert not [label for label in found if any(word in label for word in ("Spanish", "Italian", "SAP", "young"))]
    assert runs(helen) == [("talentflow-description-reader", "succeeded")]


def test_a_models_suggestions_count_only_where_the_description_bears_them_out(provider, maya, helen):
    postgres, languages = "At least three years of postgres", "Fluent German and conversational French"
    provider.will(
        answer(
            ("skill", "PostgreSQL", postgres, {"years": 3, "must_have": True}),
            ("language", "French", languages, {"threshold": "C2"}),
            (
                "answer",
                "Do you have the right to work in Germany?",
                "The right to work in Germany",
                {"threshold": "yes"},
            ),
            ("location", "Munich or Ulm", "You must be based in Munich, Augsburg or Ulm"),
            ("skill", "Kafka", postgres),
            ("skill", "Kafka", "Strong Kafka skills"),
            ("experience", None, postgres, {"years": 10}),
            ("education", "master", postgres),
            ("language", "Spanish", "native Spanish speaker"),
            ("answer", "Are you under 30?", "You should be young", {"threshold": "yes"}),
            ("answer", "Can you lift heavy boxes?", postgres, {"threshold": "yes"}),
            ("star sign", "Leo", postgres),
        )
    )
    assert suggested(maya) == {
        "PostgreSQL, 3+ years": True,
        "French at level B1": False,
        "Answers yes to “Do you have the right to work in Germany?”": False,
        "Based in Munich or Ulm": False,
    }
    [request] = provider.requests
    assert request.tools == []
    assert runs(helen) == [("openai-chat:stand-in", "succeeded")]


@pytest.mark.parametrize("step", [400, "I would rather not.", answer(("skill", "Kafka", "Made up"))])
def test_rules_take_over_when_the_model_gives_nothing_usable(provider, maya, helen, step):
    provider.will(step)
    assert BY_RULES.items() <= suggested(maya).items()
    assert [model for model, _ in runs(helen)] == ["openai-chat:stand-in", "talentflow-description-reader"]
