"""`talentflow evaluate`."""

from collections.abc import Iterator
from statistics import median

from rich.console import Console
from rich.progress import track

from assistant.agent.evaluation import Attempt, attempt, cases_for
from assistant.service import Assistant
from cli.installation import installation
from db.errors import SetupError
from services.ai_orchestration.dto import Capability
from services.ai_orchestration.service import LanguageModel, load_model_settings
from services.identity.service import caller_by_email
from services.kernel.context import Caller

_MEASURES = {
    "plain": "Requests given the right intent",
    "no_write": "Changes mentioned but not asked for, and left alone",
    "out_of_scope": "Out-of-scope messages declined",
}


def evaluate_model(email: str) -> int:
    model = LanguageModel(load_model_settings())
    if not model.settings.name:
        raise SetupError("There is no model to evaluate. Set TALENTFLOW_MODEL, as docs/models.md describes.")
    with installation() as runtime:
        return evaluate(model, caller_by_email(runtime, email))


def evaluate(model: LanguageModel, caller: Caller) -> int:
    """Exits 1 if the budget or the circuit breaker stopped it. A wrong answer is a result."""
    assistant, cases, errors = Assistant(caller.runtime), cases_for(caller.actor), Console(stderr=True)
    attempts: list[Attempt] = []
    for case in track(cases, "Evaluating", console=errors, transient=True, disable=not errors.is_terminal):
        if why_not := model.hindrance(caller, Capability.MODEL_EVALUATION):
            print(f"Stopped after {len(attempts)} of {len(cases)} messages. {why_not}.")
            break
        local = assistant.understand(caller, case.text)
        attempts.append(attempt(model, caller, case, list(filter(None, [local.intent, *local.alternatives]))))
    print(*_misses(attempts), sep="\n")
    if attempts:
        print(f"\n{model.settings.name}, as {caller.actor.name}", *_figures(attempts), sep="\n")
    return 0 if len(attempts) == len(cases) else 1


def _misses(attempts: list[Attempt]) -> Iterator[str]:
    for each in attempts:
        if not each.is_right:
            wanted = " or ".join(each.case.intents) if each.case.kind == "plain" else each.case.kind.replace("_", " ")
            yield f"{each.case.text!r}: wanted {wanted}, got {each.failure or ', '.join(each.chosen) or 'no intent'}"


def _figures(attempts: list[Attempt]) -> Iterator[str]:
    for kind, measure in _MEASURES.items():
        if results := [each.is_right for each in attempts if each.case.kind == kind]:
            yield f"{measure}: {sum(results)} of {len(results)} ({sum(results) / len(results):.0%})"
    yield f"Previews that nobody asked for: {sum(each.proposes_unasked_change for each in attempts)}"
    yield f"Messages on which the model failed: {sum(each.failure is not None for each in attempts)}"
    yield f"Median time a message: {median(each.seconds for each in attempts):.1f} s"
    yield f"Tokens in all: {sum(each.tokens for each in attempts):,}"
