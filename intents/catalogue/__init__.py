"""Every intent, one file a subject. Importing a file declares its intents, and help lists them in this order."""

# isort: off
from intents.catalogue import (
    applications,
    scores,
    candidates,
    search,
    pools,
    duplicates,
    inbox,
    jobs,
    approvals,
    pipelines,
    ownership,
    notifications,
    fairness,
    compliance,
    settings,
    models,
    understanding,
    everyday,
)

__all__ = [
    "applications",
    "approvals",
    "candidates",
    "compliance",
    "duplicates",
    "everyday",
    "fairness",
    "inbox",
    "jobs",
    "models",
    "notifications",
    "ownership",
    "pipelines",
    "pools",
    "scores",
    "search",
    "settings",
    "understanding",
]
