from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random

import pytest

from intents import dispatcher
from services.application.dto import ApplicationsDecided
from services.kernel.errors import Refusal
from services.pipeline.dto import KINDS, ConfigurePipeline, Stage, StagePlan
from services.pipeline.editing import differences, edited

JOB = {"job": "JOB-1001"}
PRIYA, TOM, WEI = ({"candidate": f"CAN-{number}"} for number in (5001, 5002, 5004))
STANDARD = ["Applied", "Screening", "Assessment", "Interview", "Offer", "Hired"]


def labels(staff, **which):
    return staff.do("pipeline.stages", **which).data.plan.labels


def moves(staff, candidate):
    entries = staff.do("candidate.timeline", **candidate).data.entries
    return [entry.what for entry in reversed(entries) if entry.kind == "stage"]


def test_a_job_gets_stages_of_its_own_and_everything_follows_them(company, helen, maya):
    helen.do("pipeline.configure", **JOB, add="Culture fit", after="Screening")
    assert labels(maya, **JOB) == [*STANDARD[:2], "Culture fit", *STANDARD[2:]]
    assert labels(maya, job="JOB-1002") == STANDARD
    moved = maya.do("application.move", candidates=["CAN-5002", "CAN-5005"], stage="next").data.changes
    assert [change.application.stage for change in moved] == ["Culture fit", "Assessment"]
    assert maya.do("pipeline.show", **JOB).data.pipelines[0].stages["Culture fit"] == 1
    assert maya.do("application.list", stage="culture-fit").data.total == 1
    assert maya.do("application.list", **JOB, stage="Interview").data.total == 1
    assert maya.do("application.list", stage="Interview").data.total == 4
    assert "Interview 2" in maya.do("pipeline.show").text.splitlines()[1]
    elsewhere = maya.ask("application.move", candidate="CAN-5005", stage="Culture fit")
    assert (elsewhere.asks_for, "has no stage called Culture fit" in elsewhere.text) == ("stage", True)


def test_a_rename_moves_nobody_and_history_keeps_the_old_name(company, helen, maya):
    before = maya.do("candidate.show", **TOM).data.applications[0]
    helen.do("pipeline.configure", **JOB, stage="Screening", rename_to="Phone call")
    after = maya.do("candidate.show", **TOM).data.applications[0]
    assert after == before.model_copy(update={"stage": "Phone call"})
    maya.do("application.move", **TOM, stage="Offer")
    maya.do("application.move", **TOM, stage="Phone call")
    assert moves(maya, TOM) == ["Screening", "Offer", "Phone call"]


def test_removing_an_occupied_stage_asks_where_they_go_and_can_be_undone(company, helen, maya):
    before = maya.do("application.list", **JOB).data
    question = helen.ask("pipeline.configure", **JOB, remove="Screening")
    assert "Screening holds 2 active applicants" in question.text
    assert [option.label.split()[-1] for option in question.blocks[1].options] == [
        "Applied",
        "Assessment",
        "Interview",
        "Offer",
    ]
    assert helen.ask("pipeline.configure", **JOB, remove="Screening", move_to=["Hired"]).asks_for == "move_to"
    preview = helen.ask("pipeline.configure", **question.blocks[1].options[1].arguments)
    assert "Tom Becker (CAN-5002) · Screening → Assessment" in preview.text
    assert company.standing("CAN-5002") == "Screening"
    helen.confirm(preview)
    assert (company.standing("CAN-5002"), moves(maya, TOM)) == ("Assessment", ["Screening", "Assessment"])
    helen.do("action.undo")
    assert (maya.do("application.list", **JOB).data, labels(maya, **JOB)) == (before, STANDARD)


def test_each_removed_stage_is_asked_about_in_turn(company, helen):
    reply = helen.ask("pipeline.configure", **JOB, stages=["New", "Chat", "Trial (assessment)"])
    for choice in (1, 2):
        reply = helen.ask("pipeline.configure", **reply.blocks[1].options[choice].arguments)
    kinds = [stage.kind for stage in helen.confirm(reply).data.plan.stages]
    assert kinds == ["applied", "interview", "assessment", "hired"]
    assert [company.standing(code) for code in ("CAN-5002", "CAN-5001")] == ["Chat", "Trial"]
    assert helen.do("application.create", candidate="CAN-5012", **JOB).data.application.stage == "New"


def test_someone_who_enters_the_stage_after_the_preview_is_shown_first(company, helen, maya):
    preview = helen.ask("pipeline.configure", **JOB, remove="Screening", move_to=["Applied"])
    maya.do("application.move", **PRIYA, stage="Screening")
    again = helen.confirm(preview)
    assert (again.outcome, "Priya" in again.text) == ("needs_confirmation", True)


def test_a_previewed_move_does_not_follow_a_pipeline_that_has_changed(company, helen, maya):
    preview = dispatcher.run(maya.caller, "application.move", {"candidate": "CAN-5002", "stage": "next"}, preview=True)
    helen.do("pipeline.configure", **JOB, remove="Assessment")
    assert (maya.confirm(preview).outcome, company.standing("CAN-5002")) == ("needs_confirmation", "Screening")


def test_a_removed_stage_stays_with_the_ended_and_they_come_back_to_the_nearest(company, helen, maya):
    maya.do("application.withdraw", **PRIYA)
    helen.do("pipeline.configure", **JOB, remove="Interview")
    assert maya.do("application.list", status="withdrawn").data.applications[0].stage == "Interview"
    assert "Interview is not a stage in the pipeline" in maya.ask("action.undo").text
    assert "in Assessment" in maya.do("application.reinstate", **PRIYA).text
    maya.do("action.undo")
    helen.do("pipeline.configure", **JOB, add="Interview")
    maya.do("application.reinstate", **PRIYA)
    assert company.value("SELECT stage_id FROM app.job_application WHERE id = 1") == 4


def test_adding_a_stage_cannot_be_undone_once_someone_is_in_it(helen, maya):
    helen.do("pipeline.configure", **JOB, add="Take-home")
    maya.do("application.move", **TOM, stage="take home")
    assert "has active applicants in Take-home" in helen.ask("action.undo").text


def test_two_jobs_share_a_template_until_one_goes_its_own_way(helen, maya):
    helen.do("pipeline.configure", **JOB, add="Pairing test", skipping="forbidden", save_as="Engineering")
    helen.do("pipeline.configure", job="JOB-1002", template="engineering")
    assert maya.do("pipeline.stages", job="JOB-1002").data.plan == maya.do("pipeline.stages", **JOB).data.plan
    assert len(helen.do("pipeline.configure", template="Engineering", add="References").data.jobs) == 2
    helen.do("pipeline.configure", job="JOB-1002", remove="References")
    helen.do("pipeline.configure", template="Engineering", remove="Pairing test")
    assert ["Pairing test" in labels(maya, job=f"JOB-100{n}") for n in (1, 2, 3)] == [False, True, False]
    assert [(each.name, each.jobs) for each in maya.do("pipeline.stages").data.templates] == [
        ("Standard", 4),
        ("Engineering", 1),
    ]
    helen.do("pipeline.configure", template="Engineering", delete_template=True)
    assert "References" in labels(maya, **JOB)
    for _ in range(6):
        helen.do("action.undo")
    assert labels(maya, **JOB) == labels(maya, job="JOB-1002") == STANDARD
    assert [(each.name, each.jobs) for each in maya.do("pipeline.stages").data.templates] == [("Standard", 6)]


def test_new_jobs_start_with_the_default_and_a_copy_with_its_originals(helen, maya):
    helen.do("pipeline.configure", template="Short", stages=["Applied", "Chat"], make_default=True)
    assert labels(maya, job=maya.do("job.draft", title="Cook").data.job.code) == ["Applied", "Chat", "Hired"]
    assert labels(maya, job=maya.do("job.draft", copy_of="JOB-1001").data.job.code) == STANDARD
    assert (
        "Make another template the default"
        in helen.ask("pipeline.configure", template="Short", delete_template=True).text
    )
    assert helen.ask("action.undo").outcome == "refused"


def test_a_refusal_names_the_rule_and_the_moves_left(company, helen, maya):
    helen.do("pipeline.configure", **JOB, skipping="forbidden")
    assert maya.ask("application.move", **TOM, stage="Offer").text.endswith(
        "skipping a stage is forbidden. From Screening they can go to Applied or Assessment."
    )
    helen.do(
        "pipeline.configure", **JOB, going_back="forbidden", rule="allow", from_stage="Screening", to_stage="Offer"
    )
    assert "going back is forbidden" in maya.ask("application.move", **TOM, stage="Applied").text
    maya.do("application.move", **TOM, stage="Offer")
    maya.do("action.undo")
    helen.do("pipeline.configure", **JOB, rule="forbid", from_stage="Screening", to_stage="Assessment")
    assert maya.ask("application.move", **TOM, stage="next").text.endswith(
        "Screening to Assessment is forbidden. From Screening they can go to Offer."
    )
    maya.do("application.reject", **TOM, reason="Too junior")


def test_a_required_stage_cannot_be_jumped_or_passed_by_an_undone_move(company, helen, maya):
    helen.do("pipeline.configure", **JOB, rule="require", from_stage="Assessment", to_stage="Offer")
    maya.do("application.move", **TOM, stage="Assessment")
    maya.do("application.move", **TOM, stage="Interview")
    maya.do("action.undo")
    maya.do("action.undo")
    for stage in ("Offer", "Hired"):
        assert "Assessment is required before Offer" in maya.ask("application.move", **TOM, stage=stage).text
    for stage in ("Assessment", "Screening"):
        maya.do("application.move", **WEI, stage=stage)
    done = maya.do("application.move", **JOB, matching={"stage": "Screening"}, stage="Offer")
    assert "Not moved, because Assessment is required before Offer: Tom Becker" in done.text
    assert [company.standing(code) for code in ("CAN-5002", "CAN-5004")] == ["Screening", "Offer"]


def test_what_would_break_a_pipeline_is_refused(company, helen):
    before = company.hiring_data()
    for change, why in [
        ({"remove": "Hired"}, "always the last"),
        ({"add": "Onboarding", "after": "Hired"}, "always the last"),
        ({"add": "interview"}, "already a stage"),
        ({"add": "Rejected"}, "means something else"),
        ({"add": "Zzz"}, "After which stage"),
        ({"add": "x" * 41}, "at most 40"),
        ({"stages": ["Hired"]}, "from 2 to 20"),
        ({"stages": ["A", "a"]}, "already a stage"),
        ({"rule": "require", "from_stage": "Offer", "to_stage": "Screening"}, "cannot hold"),
        ({"skipping": "forbidden", "rule": "forbid", "from_stage": "Offer", "to_stage": "Hired"}, "nobody could get"),
        ({"template": "Nope"}, "no template called"),
        ({"save_as": "standard"}, "already means"),
        ({"skipping": "allowed"}, "nothing to change"),
        ({}, "What should change"),
    ]:
        assert why in helen.ask("pipeline.configure", **JOB, **change).text, change
    assert company.hiring_data() == before


def test_every_change_of_stage_or_status_is_announced(company, helen):
    heard = []
    handlers = {**company.runtime.handlers, ApplicationsDecided: [lambda _, event: heard.append(event.application_ids)]}
    listening = replace(company, runtime=replace(company.runtime, handlers=handlers)).staff("helen")
    for intent, arguments, ids in [
        ("application.move", TOM | {"stage": "Offer"}, [2]),
        ("action.undo", {}, [2]),
        ("application.withdraw", PRIYA, [1]),
        ("application.reinstate", PRIYA, [1]),
        ("pipeline.configure", JOB | {"remove": "Screening", "move_to": ["Offer"]}, [2, 4]),
        ("action.undo", {}, [2, 4]),
    ]:
        heard.clear()
        listening.do(intent, **arguments)
        assert heard[-1] == ids


def test_a_move_racing_a_removal_strands_nobody(company, helen, maya):
    for _ in range(4):
        preview = helen.ask("pipeline.configure", **JOB, remove="Assessment", move_to=["Screening"])
        with ThreadPoolExecutor(2) as threads:
            removal = threads.submit(helen.confirm, preview)
            threads.submit(maya.ask, "application.move", **TOM, stage="Assessment").result()
        assert (removal.result().outcome == "done") != (company.standing("CAN-5002") == "Assessment")
        helen.ask("application.move", **TOM, stage="Screening")
        if "Assessment" not in labels(helen, **JOB):
            helen.do("pipeline.configure", **JOB, add="Assessment")


@pytest.mark.parametrize("seed", range(20))
def test_any_run_of_edits_leaves_a_sound_pipeline(seed):
    random = Random(seed)
    plan = StagePlan(stages=[Stage(pk=n, label=kind.title(), kind=kind) for n, kind in enumerate(KINDS, 1)])
    for step in range(60):
        one, other, new = random.choice(plan.labels), random.choice(plan.labels), f"Step {random.randrange(9)}"
        change = random.choice(
            [
                {"add": new, random.choice(["before", "after"]): one},
                {"remove": one},
                {"stage": one, "rename_to": new},
                {"stage": one, "after": other},
                {random.choice(["skipping", "going_back"]): random.choice(["allowed", "forbidden"])},
                {"rule": random.choice(["require", "allow", "forbid", "drop"]), "from_stage": one, "to_stage": other},
            ]
        )
        try:
            after = edited(plan, ConfigurePipeline(**change))
        except Refusal:
            continue
        for stage in after.stages:
            stage.pk = stage.pk or 100 + step
        assert bool(differences(plan, after)) == (plan != after), change
        plan = after
        assert [stage.label for stage in plan.stages if stage.is_terminal] == ["Hired"] == plan.labels[-1:]
        assert len(set(plan.labels)) == len(plan.labels)
        assert all({rule.from_stage, rule.to_stage} <= set(plan.labels) for rule in plan.rules)
        assert all(plan.moves_from(stage) for stage in plan.stages[:-1])
