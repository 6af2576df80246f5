from collections import defaultdict
from collections.abc import Iterable

from intents.blocks import Action, Link, Row, action
from intents.registry import Confirm, Drawn, Read, Write
from intents.wording import Viewer, counted, facts, heading, lead, note, table
from services.administration.dto import Section, Settings, VocabularyChange
from services.administration.service import (
    edit_branding,
    edit_vocabulary,
    read_logo,
    restore_branding,
    restore_entry,
    show_settings,
)
from services.ai_orchestration.dto import USAGE_DAYS, CapabilityStatus
from services.identity.dto import Company, HeldRole, StaffMember

SETTINGS_PAGE = "/settings"
_SECTIONS: dict[Section, str] = {
    "users": "Users and roles",
    "vocabularies": "Vocabularies",
    "approval_chains": "Approval chains",
    "branding": "Branding",
    "ai": "AI",
}


def _overview(shown: Settings, viewer: Viewer) -> Drawn:
    lists = (
        counted(sum(not each.is_retired for each in kept), _noun(name)) for name, kept in shown.vocabularies.items()
    )
    lines = (
        counted(len(shown.users), "person", "people") + " with access",
        ", ".join([*lists, counted(shown.skills, "skill")]),
        f"Jobs: {shown.job_chains[0]}. Offers: {shown.offer_chains[0]}.",
        f"{shown.company.name}, {'with' if shown.company.has_logo else 'without'} a logo",
        f"{sum(each.is_available for each in shown.ai)} of {len(shown.ai)} capabilities available",
    )
    yield lead(f"The settings of {shown.company.name}.")
    sections = zip(_SECTIONS.items(), lines, strict=True)
    rows = (
        Row(cells=[title, line], action=action("Show", "settings.show", section=key)) for (key, title), line in sections
    )
    yield table(["Section", "Now"], rows)
    yield Link(label="Open the settings", path=SETTINGS_PAGE)


def _users(shown: Settings, viewer: Viewer) -> Drawn:
    yield lead(f"{counted(len(shown.users), 'person has', 'people have')} access.")
    rows = (
        Row(
            cells=[user.name, user.email, _roles(user), user.time_zone],
            action=action("Remove access", "user.revoke", user=user.email),
        )
        for user in shown.users
    )
    yield table(["Name", "E-mail", "Roles", "Time zone"], rows)
    yield note(f"Scores are shown to: {', '.join(role.label for role in shown.roles_that_see_scores) or 'nobody'}.")


def _roles(user: StaffMember) -> str:
    """A role that is held for several jobs is named once."""
    by_role: dict[str, list[HeldRole]] = defaultdict(list)
    for each in user.roles:
        by_role[each.role.label].append(each)
    return "; ".join(
        f"{role} of {', '.join(each.scope for each in held if each.scope)}"
        if all(each.scope for each in held)
        else ", ".join(map(str, held))
        for role, held in by_role.items()
    )


def _vocabularies(shown: Settings, viewer: Viewer) -> Drawn:
    yield lead(f"The lists that people choose from, and {counted(shown.skills, 'skill')} that CVs are read for.")
    for name, entries in shown.vocabularies.items():
        yield heading(f"{_noun(name).capitalize()}s")
        rows = (
            Row(
                cells=[each.label, _days(each.cooling_off_days), "Retired" if each.is_retired else ""],
                action=action(
                    "Restore" if each.is_retired else "Retire",
                    "vocabulary.edit",
                    vocabulary=name,
                    name=each.label,
                    retire=not each.is_retired,
                ),
            )
            for each in entries
        )
        yield table(["Name", "Cooling-off", "State"], rows) or note("None yet.")


def _approval_chains(shown: Settings, viewer: Viewer) -> Drawn:
    yield lead("Who approves, in order. A department with no chain of its own follows the company's.")
    chains = [("Jobs", each) for each in shown.job_chains] + [("Offers", each) for each in shown.offer_chains]
    rows = (Row(cells=[subject, chain.department or "The company", str(chain)]) for subject, chain in chains)
    yield table(["Of", "For", "Approvers"], rows)


def _branding(shown: Settings, viewer: Viewer) -> Drawn:
    yield lead("How the company appears to candidates.")
    yield from _company(shown.company, viewer)


def _company(company: Company, viewer: Viewer) -> Drawn:
    yield facts(
        {"Name": company.name, "Colour": company.colour or "The usual", "Logo": "Yes" if company.has_logo else "None"}
    )


def _ai(shown: Settings, viewer: Viewer) -> Drawn:
    available, cost = sum(each.is_available for each in shown.ai), sum(each.cost_usd or 0 for each in shown.ai)
    yield lead(
        f"{available} of {len(shown.ai)} AI capabilities are available. In {USAGE_DAYS} days they cost USD {cost:,.2f}."
    )
    yield table(["Capability", "State", "Runs on", "Runs", "Failed", "Tokens", "Cost"], map(_capability, shown.ai))
    if any(each.tokens and each.cost_usd is None for each in shown.ai):
        yield note("A model whose prices are not known is counted in tokens only.")


def _capability(each: CapabilityStatus) -> Row:
    state = "Available" if each.is_available else "Unavailable" if each.is_on else "Off"
    counts = [f"{each.runs:,}", *(f"{number:,}" if number else "" for number in (each.failed, each.tokens))]
    return Row(
        cells=[each.label, state, each.runs_on, *counts, f"USD {each.cost_usd:,.2f}" if each.cost_usd else ""],
        detail=each.remark,
        action=action("See its runs", "ai.runs", capability=each.key) if each.runs else None,
    )


def _settings(shown: Settings, viewer: Viewer) -> Drawn:
    drawings = dict(
        zip((None, *_SECTIONS), (_overview, _users, _vocabularies, _approval_chains, _branding, _ai), strict=True)
    )
    return drawings[shown.section](shown, viewer)


def _more_settings(shown: Settings) -> Iterable[Action]:
    if not shown.section:
        yield from (action("Mail templates", "template.list"), action("Channels", "channel.status"))


def _change(change: VocabularyChange, *, is_done: bool) -> str:
    before, after = change.before, change.after
    if before is None:
        verbs, rest = ("Add", "Added"), ""
    elif before.label != after.label:
        verbs, rest = ("Rename", "Renamed"), f" to “{after.label}”"
    elif before.is_retired != after.is_retired:
        verbs, rest = ("Retire", "Retired") if after.is_retired else ("Restore", "Restored"), ""
    else:
        verbs, rest = ("Change", "Changed"), ""
    return f"{verbs[is_done]} the {_noun(change.vocabulary)} “{(before or after).label}”{rest}{'.' if is_done else '?'}"


def _entry(change: VocabularyChange, viewer: Viewer) -> Drawn:
    yield facts({"Cooling-off": _days(change.after.cooling_off_days), "Also called": ", ".join(change.also_called)})
    if change.vocabulary == "skill":
        yield note("Search knows it at once, and scores after a backfill. It cannot be removed.")


def _noun(vocabulary: str) -> str:
    return vocabulary.replace("_", " ")


def _days(days: int | None) -> str:
    return "" if days is None else counted(days, "day")


Read(
    "settings.show",
    show_settings,
    title="Show the settings",
    example="who has access?",
    show=_settings,
    next_steps=_more_settings,
)
Write(
    "vocabulary.edit",
    edit_vocabulary,
    undo=restore_entry,
    preview_when=lambda change: change.vocabulary == "skill",
    title="Add, rename or retire an entry",
    example="add Notice period too long as a rejection reason",
    ask=lambda change: _change(change, is_done=False),
    done=lambda change: _change(change, is_done=True),
    show=_entry,
)
Confirm(
    "branding.edit",
    edit_branding,
    prepare=read_logo,
    undo=restore_branding,
    title="Change the branding",
    example="set our brand colour to #0f766e",
    ask=lambda company: "Show this to candidates from now on?",
    done=lambda company: f"Changed the branding of {company.name}.",
    show=_company,
)
