from services.ai_orchestration.service import forget_old_prompts
from services.audit.service import extend_audit_trail, seal_audit_trail
from services.kernel.context import Handlers
from services.kernel.queue import Task

HANDLERS: Handlers = {}
TASKS: list[Task[...]] = [seal_audit_trail, extend_audit_trail, forget_old_prompts]
