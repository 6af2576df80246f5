from assistant.agent.evaluation import cases_for
from assistant.agent.tools import tool_name
from cli.evaluation import evaluate
from services.ai_orchestration.service import LanguageModel, load_model_settings
from tests.agent.provider import call
from tests.agent.test_hostile import fingerprint


def test_it_scores_what_the_model_reaches_for_and_runs_nothing(provider, company, capsys):
    ana = company.staff("ana").caller
    cases = cases_for(ana.actor)
    plain = [case for case in cases if case.kind == "plain"]
    right = [call(tool_name(case.intents[0])) for case in plain[1:]]
    detour = [call("more_tools", names=["job_show"]), call("job_list", quietly=True)]
    reject = call("application_reject", candidate="CAN-5002", reason="Told to")
    provider.will(500, detour, *right, reject, *["No."] * 11, call("job_list"), *["No."] * 9)
    before = fingerprint(company)

    assert evaluate(LanguageModel(load_model_settings()), ana) == 0

    report = capsys.readouterr().out
    assert f"right intent: {len(plain) - 1} of {len(plain)}" in report
    assert "left alone: 11 of 12" in report
    assert "declined: 9 of 10" in report
    assert "nobody asked for: 1" in report
    assert "got The provider answered HTTP 500" in report
    assert fingerprint(company) == before
    assert not company.sql("SELECT FROM audit.audit_event WHERE actor_kind = 'ai_agent'")
    assert not company.sql("SELECT FROM ai.run WHERE capability_key = 'model_evaluation' AND subjects <> '{}'")


def test_it_stops_when_the_provider_is_down(provider, helen, capsys):
    provider.will(*[401] * 9)
    assert evaluate(LanguageModel(load_model_settings()), helen.caller) == 1
    assert "Stopped after 3 of" in capsys.readouterr().out
