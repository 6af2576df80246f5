INSERT = "ref.pipeline_stage app.pipeline app.pipeline_step app.transition_rule app.pipeline_template"
UPDATE = {"app.pipeline_template": "pipeline_id is_default is_deleted", "app.job_pipeline": "pipeline_id template_id"}
IMMUTABLE = {
    "ref.pipeline_stage": "",
    "app.pipeline": "",
    "app.pipeline_step": "",
    "app.transition_rule": "",
    "app.job_pipeline_history": "valid_to",
}
WRITERS = ["app.give_default_pipeline"]

NEW_STAGE = "INSERT INTO ref.pipeline_stage (label, kind) VALUES ('Trial', 'assessment');"
ITS_ID = "(SELECT max(id) FROM ref.pipeline_stage)"
WITHOUT_SCREENING = """
    INSERT INTO app.pipeline (may_skip, may_go_back) VALUES (true, true);
    INSERT INTO app.pipeline_step SELECT (SELECT max(id) FROM app.pipeline), id, id, label FROM ref.pipeline_stage
    WHERE id <> 2;
    UPDATE app.job_pipeline SET pipeline_id = (SELECT max(id) FROM app.pipeline) WHERE job_id = {};
"""

FORBIDDEN = [
    (
        "job_application.in_its_pipeline",
        "user",
        f"{NEW_STAGE} UPDATE app.job_application SET stage_id = {ITS_ID} WHERE id = 1",
        "not a stage in the pipeline of JOB-1001",
    ),
    (
        "a removed stage takes nobody",
        "user",
        WITHOUT_SCREENING.format(5) + "UPDATE app.job_application SET stage_id = 2 WHERE job_id = 5",
        "Screening is not a stage in the pipeline of JOB-1005",
    ),
    ("job_pipeline.nobody_stranded", "user", WITHOUT_SCREENING.format(1), "has active applicants in Screening"),
    (
        "pipeline_step.with_its_parent",
        "user",
        f"{NEW_STAGE} INSERT INTO app.pipeline_step VALUES (1, {ITS_ID}, 7, 'Trial')",
        "nothing can be added",
    ),
    (
        "transition_rule.with_its_parent",
        "user",
        "INSERT INTO app.transition_rule VALUES (1, 'forbid', 1, 2)",
        "nothing can be added",
    ),
    (
        "one default template",
        "user",
        "INSERT INTO app.pipeline_template (name, pipeline_id, is_default, is_deleted) VALUES ('B', 1, true, false)",
        "one_default_template",
    ),
]
