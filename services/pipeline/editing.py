"""Edits to a pipeline as a value. Nothing here touches the database."""

import re

from services.kernel.errors import Conflict, Invalid
from services.pipeline.dto import KINDS, MAX_STAGES, ConfigurePipeline, Rule, Stage, StageKind, StagePlan, name_key

MAX_NAME = 40
# An ending is a status, which only a person's confirmed decision sets. No stage may pass for one.
_RESERVED = {"next", "active", "hire", "reject", "rejected", "declined", "withdrawn", "merged"}
_WITH_KIND = re.compile(rf"(.+?) ?\(({'|'.join(KINDS[:-1])})\)", re.I)
_KIND_WORDS: dict[StageKind, str] = {
    "offer": r"offer|referenc|background|contract|negotiat|pre-?employ|vetting|right to work",
    "screening": r"screen|shortlist|longlist|\bcv\b|sift|\bcall\b|\bintro",
    "interview": r"interview|on-?site|panel|cultur|values|\bfit\b|\bmeet|\bchat|final|\bround\b|debrief",
    "assessment": r"assess|\btest|take.?home|task|exercise|challenge|trial|case stud|portfolio|assignment|presentation",
    "applied": r"applied|applica|sourced|\bnew\b|prospect",
}


def edited(original: StagePlan, args: ConfigurePipeline) -> StagePlan:
    plan = original.model_copy(deep=True)
    if args.stages:
        _replace_stages(plan, args.stages)
    if args.remove:
        plan.stages.remove(_changeable(plan, args.remove, "remove"))
    plan.rules = [rule for rule in plan.rules if {rule.from_stage, rule.to_stage} <= set(plan.labels)]
    if args.stage or args.rename_to or (not args.add and (args.before or args.after or args.kind)):
        _change_stage(plan, args)
    if args.add:
        if args.stage and name_key(args.stage) == name_key(args.add):
            raise Conflict(f"Rename {args.stage} first, and then add the new stage of that name.")
        _add(plan, args.add, args)
    if args.skipping:
        plan.may_skip = args.skipping == "allowed"
    if args.going_back:
        plan.may_go_back = args.going_back == "allowed"
    if args.rule or args.from_stage or args.to_stage:
        _set_rule(plan, args)
    _check(plan)
    return plan


def successor(stage: Stage, plan: StagePlan) -> Stage | None:
    """The same stage in another pipeline: the one of its name, or else itself under a new name."""
    return plan.find(stage.label) or plan.with_id(stage.pk)


def differences(before: StagePlan, after: StagePlan) -> list[str]:
    """As instructions, which read as well in a preview as in the trail."""
    kept = {old.label: new for old in before.stages if (new := successor(old, after))}
    order = list(dict.fromkeys(stage.label for stage in kept.values()))
    said = [f"Remove {label}" for label in before.labels if label not in kept]
    for old in before.stages:
        new = kept.get(old.label, old)
        said += [f"Rename {old.label} to {new.label}"] * (old.label != new.label)
        said += [f"Count {new.label} as {new.kind}"] * (old.kind != new.kind)
    for place, new in enumerate(after.stages):
        where = f"after {after.labels[place - 1]}" if place else "at the start"
        said += [f"Add {new.label} {where}, counted as {new.kind}"] * (new.label not in order)
    said += ["Reorder the stages"] * (order != [label for label in after.labels if label in order])
    if successor(before.stages[0], after) != after.stages[0]:
        said.append(f"Start new applicants in {after.labels[0]}")
    for what, was, now in (
        ("skipping stages", before.may_skip, after.may_skip),
        ("going back", before.may_go_back, after.may_go_back),
    ):
        said += [f"{'Allow' if now else 'Forbid'} {what}"] * (was != now)
    names = {label: stage.label for label, stage in kept.items()}
    carried = [_renamed(rule, names) for rule in before.rules]
    said += [f"Drop the rule that {rule}" for rule in carried if rule not in after.rules]
    return said + [f"Add the rule that {rule}" for rule in after.rules if rule not in carried]


def checked_name(name: str, field: str) -> str:
    if not name_key(name) or len(name) > MAX_NAME or re.search("[>→]", name):
        raise Invalid(field, f"A name needs a letter or a digit, at most {MAX_NAME} characters, and no arrows.")
    return name


def _replace_stages(plan: StagePlan, lines: list[str]) -> None:
    old, hired = plan.model_copy(), plan.stages[-1]
    plan.stages = [hired]
    for line in lines[:-1] if old.find(lines[-1]) == hired else lines:
        with_kind = _WITH_KIND.fullmatch(line)
        name = _free_name(plan, with_kind[1] if with_kind else line, "stages")
        kind = next((kind for kind in KINDS if with_kind and kind == with_kind[2].lower()), None)
        stage = old.find(name)
        if stage is None:
            stage = Stage(label=name, kind=kind or _kind_by_name(name) or _kind_by_place(plan, len(plan.stages) - 1))
        elif kind and kind != stage.kind:
            stage = Stage(label=stage.label, kind=kind)
        plan.stages.insert(-1, stage)


def _change_stage(plan: StagePlan, args: ConfigurePipeline) -> None:
    if not args.stage:
        raise Invalid("stage", "Which stage?", {label: label for label in plan.labels[:-1]})
    stage = _changeable(plan, args.stage, "stage")
    is_own = not args.add  # Otherwise the place and the kind are the new stage's.
    if not args.rename_to and not (is_own and (args.before or args.after or args.kind)):
        raise Invalid("rename_to", f"What should {stage.label} be called?")
    place = plan.place(stage.label)
    del plan.stages[place]
    if args.rename_to:
        name = _free_name(plan, args.rename_to, "rename_to")
        plan.rules = [_renamed(rule, {stage.label: name}) for rule in plan.rules]
        stage.label = name
    if is_own and args.kind and args.kind != stage.kind:
        stage = Stage(label=stage.label, kind=args.kind)
    plan.stages.insert(_place(plan, args) if is_own and (args.before or args.after) else place, stage)


def _add(plan: StagePlan, name: str, args: ConfigurePipeline) -> None:
    name = _free_name(plan, name, "add")
    kind = args.kind or _kind_by_name(name)
    if args.before or args.after:
        place = _place(plan, args)
    elif kind:
        earlier = (n for n, stage in enumerate(plan.stages, 1) if KINDS.index(stage.kind) <= KINDS.index(kind))
        place = max(earlier, default=0)
    else:
        raise Invalid("after", f"After which stage does {name} come?", {label: label for label in plan.labels[:-1]})
    plan.stages.insert(place, Stage(label=name, kind=kind or _kind_by_place(plan, place)))


def _set_rule(plan: StagePlan, args: ConfigurePipeline) -> None:
    if not args.rule:
        raise Invalid("rule", "Which rule?", {rule: rule.capitalize() for rule in ("require", "allow", "forbid")})
    is_required = args.rule == "require"
    if not args.from_stage:
        question = "Which stage is required?" if is_required else "From which stage?"
        raise Invalid("from_stage", question, {label: label for label in plan.labels[:-1]})
    source = _changeable(plan, args.from_stage, "from_stage").label
    others = {label: label for label in plan.labels if label != source}
    if not args.to_stage or (target := plan.named(args.to_stage, "to_stage").label) == source:
        raise Invalid("to_stage", f"{source} {'before' if is_required else 'to'} which other stage?", others)
    on_these = [rule for rule in plan.rules if (rule.from_stage, rule.to_stage) == (source, target)]
    for rule in on_these:
        if args.rule == "drop" or (rule.kind == "require") == is_required:
            plan.rules.remove(rule)
    if args.rule != "drop":
        plan.rules = sorted([*plan.rules, Rule(kind=args.rule, from_stage=source, to_stage=target)], key=str)


def _check(plan: StagePlan) -> None:
    if not 2 <= len(plan.stages) <= MAX_STAGES:
        raise Conflict(f"A pipeline has from 2 to {MAX_STAGES} stages, counting Hired.")
    for rule in plan.rules:
        if rule.kind == "require" and plan.place(rule.from_stage) > plan.place(rule.to_stage):
            raise Conflict(f"The rule that {rule} cannot hold while {rule.to_stage} comes first.")
    leading_on = [plan.stages[-1]]
    for reached in leading_on:
        leading_on += [each for each in plan.stages if each not in leading_on and not plan.objection(each, reached)]
    if stuck := [stage.label for stage in plan.stages if stage not in leading_on]:
        raise Conflict(f"With those rules nobody could get from {stuck[-1]} to Hired.")


def _changeable(plan: StagePlan, name: str, field: str) -> Stage:
    if (stage := plan.named(name, field)).is_terminal:
        raise Conflict("Hired is always the last stage, and nothing leads on from it.")
    return stage


def _free_name(plan: StagePlan, name: str, field: str) -> str:
    if same := plan.find(name):
        taken = "Hired is always the last stage." if same.is_terminal else f"There is already a stage called {name}."
        raise Invalid(field, taken)
    if name_key(name) in _RESERVED:
        raise Invalid(field, f"“{name}” means something else here, so no stage can be called that.")
    return checked_name(name, field)


def _place(plan: StagePlan, args: ConfigurePipeline) -> int:
    place = plan.place(plan.named(args.before, "before").label) if args.before else None
    if args.after:
        behind = plan.place(_changeable(plan, args.after, "after").label) + 1
        if place is not None and place != behind:
            raise Invalid("before", f"{args.before} does not come straight after {args.after}. Give only one of them.")
        return behind
    return place or 0


def _kind_by_name(name: str) -> StageKind | None:
    return next((kind for kind, words in _KIND_WORDS.items() if re.search(words, name, re.I)), None)


def _kind_by_place(plan: StagePlan, place: int) -> StageKind:
    if not place:
        return "applied"
    kind = plan.stages[place - 1].kind
    return "screening" if kind == "applied" else kind


def _renamed(rule: Rule, names: dict[str, str]) -> Rule:
    source, target = (names.get(label, label) for label in (rule.from_stage, rule.to_stage))
    return Rule(kind=rule.kind, from_stage=source, to_stage=target)
