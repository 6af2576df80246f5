from services.ai_orchestration.dto import AiRun, Capability
from services.ai_orchestration.service import record_run
from services.identity.dto import CredentialKind
from tests.intents.cast import AUDITORS, EVERYONE

CALLS = {
    "help.show": (EVERYONE, {}),
    "action.undo": (EVERYONE, {}),
    "audit.search": (AUDITORS, {}),
    "ai.runs": (AUDITORS, {}),
    "ai.feedback": (EVERYONE, {"verdict": "wrong"}),
    "ai.switch": ({"helen"}, {"state": "off"}),
    "assistant.misses": ({"helen"}, {}),
    "token.revoke": (EVERYONE, {}),
    "user.grant": ({"helen"}, {"user": "ben@example.com", "role": "recruiter"}),
    "user.revoke": ({"helen"}, {"user": "ana@example.com"}),
}
SEEN = [("ai.runs", {})]


def set_the_scene(company):
    helen = company.staff("helen")
    helen.token(CredentialKind.AGENT)
    with helen.caller.transaction("chat") as ctx:
        record_run(ctx, AiRun(Capability.INTENT_CLASSIFICATION, "classifier", "1", "succeeded", "help.show", 0))
    helen.do("candidate.note", candidate="CAN-5004", text="Something for Helen to undo.")
