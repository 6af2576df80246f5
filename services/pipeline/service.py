from services.pipeline.configuring import copy_pipeline, reconfigure, restore_states
from services.pipeline.editing import successor
from services.pipeline.reading import show_stages
from services.pipeline.store import hold_plans, plans_of, stage_names, stages_called, steps_in_sight, visible_plans

__all__ = [
    "copy_pipeline",
    "hold_plans",
    "plans_of",
    "reconfigure",
    "restore_states",
    "show_stages",
    "stage_names",
    "stages_called",
    "steps_in_sight",
    "successor",
    "visible_plans",
]
