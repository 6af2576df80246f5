"""Every intent, one file a subject. Importing a file declares its intents, and help lists them in this order."""

# isort: off
from intents.catalogue import (
    applications,
    scores,
    candidates,
    inbox,
    jobs,
    compliance,
    settings,
    models,
    understanding,
    everyday,
)

__all__ = [
    "applications",
    "candidates",
    "compliance",
    "everyday",
    "inbox",
    "jobs",
    "models",
    "scores",
    "settings",
    "understanding",
]
