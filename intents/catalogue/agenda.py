from collections.abc import Iterator
from itertools import groupby

from intents.agenda_lines import HEADINGS, SECTIONS, as_a_task, dismissal, news_row, row_of, suggestion_row
from intents.blocks import Action, Link, Row, action
from intents.catalogue.notifications import button_of, named
from intents.forms import form_for, label_of
from intents.registry import INTENTS, Drawn, Read, Write
from intents.wording import Viewer, counted, facts, heading, lead, note, table
from services.worklist.dto import Agenda, AgendaSettings, Chased, News, Reminded, Urgency
from services.worklist.service import (
    configure_agenda,
    dismiss_replies,
    remind_approvers,
    restore_agenda,
    restore_replies,
    show_agenda,
    show_agenda_settings,
)

PAGE = "/today"

_MOST_TO_DISMISS = 3
_RULES = {
    "no_shows": "Task when an interview is missed",
    "bounced_mail": "Task when a mail bounces",
    "references": "Task to check references at the offer stage",
    "onboarding": "Task to hand over a hire",
}


def headline(agenda: Agenda) -> str:
    if agenda.only:
        return f"{SECTIONS[agenda.only].capitalize()}: {agenda.total or 'nothing'} on your agenda."
    if not agenda.items:
        return "Nothing needs you right now."
    urgent = sum(item.urgency is Urgency.URGENT for item in agenda.items)
    return f"{counted(agenda.total, 'thing')} on your agenda{f', {urgent} urgent' * bool(urgent)}."


def more_buttons(agenda: Agenda) -> Iterator[Action]:
    for section, number in agenda.more.items() if not agenda.only else ():
        yield action(f"{number:,} more: {SECTIONS[section]}", "me.agenda", only=section)


def _agenda(agenda: Agenda, viewer: Viewer) -> Drawn:
    if agenda.news:
        yield from _news(agenda.news, viewer)
    yield lead(headline(agenda))
    for urgency, items in groupby(agenda.items, lambda item: item.urgency):
        yield None if agenda.only else heading(HEADINGS[urgency])
        yield table(["What"], (row_of(item, viewer) for item in items))
    if agenda.only and agenda.more:
        yield note(f"The first {len(agenda.items):,} are shown.")
    if agenda.suggestions:
        yield heading("Suggested next steps")
        yield table(["Suggestion"], map(suggestion_row, agenda.suggestions))
    yield Link(label="Open Today", path=PAGE)


def _news(news: News, viewer: Viewer) -> Drawn:
    since = "you were last here, " * news.is_since_last_here + viewer.time(news.since)
    yield lead(f"Since {since}." if news.jobs or news.notifications else f"Nothing new since {since}.")
    yield table(["Job"], map(news_row, news.jobs))
    yield note(f"And {counted(news.more_jobs, 'quieter job')}.") if news.more_jobs else None
    told = (
        Row(cells=[named(each)], detail=viewer.time(each.created_at), action=button_of(each))
        for each in news.notifications
    )
    yield table(["Notification"], told)


def _after_agenda(agenda: Agenda) -> Iterator[Action]:
    yield from more_buttons(agenda)
    if agenda.only == "unheard" and (people := [item.candidate.code for item in agenda.items if item.candidate]):
        job = agenda.items[0].job
        yield action("Send them an update", "message.send", candidates=people, job=job and job.code, template="update")
    for item in [item for item in agenda.items if item.kind == "reply"][:_MOST_TO_DISMISS]:
        assert item.candidate
        yield dismissal(item, f"No answer needed: {item.candidate.name}")
    for suggestion in agenda.suggestions:
        yield as_a_task(suggestion, f"Add as a task: {suggestion.candidate.name}")
    if not (agenda.news or agenda.only):
        yield action("What did I miss?", "me.agenda", missed=True)


def _setting(name: str, value: int | str) -> tuple[str, str]:
    if isinstance(value, str):
        return _RULES[name], value
    label = "Without word from us" if name == "silence_days" else f"In {label_of(name.removesuffix('_days'))}"
    return label, counted(value, "day") if value else "no limit"


def _changes(new: AgendaSettings) -> str:
    return "; ".join(": ".join(_setting(name, new.settings[name])).lower() for name in new.changed)


def _settings(new: AgendaSettings, viewer: Viewer) -> Drawn:
    yield facts(dict(_setting(*each) for each in new.settings.items()))
    configure = INTENTS["agenda.configure"]
    if not (new.changed or viewer.is_preview) and viewer.actor.can(configure.permission):
        yield form_for(configure, new.settings)


def _about(chased: Chased) -> str:
    return f"the offer to {chased.candidate} for {chased.job}" if chased.candidate else str(chased.job)


def _whom(reminded: Reminded) -> str:
    people = " and ".join(dict.fromkeys(name for each in reminded.chased for name in each.approvers))
    about = _about(reminded.chased[0]) if len(reminded.chased) == 1 else counted(len(reminded.chased), "approval")
    return f"{people} about {about}"


def _reminded(reminded: Reminded, viewer: Viewer) -> Drawn:
    rows = (Row(cells=[_about(each), ", ".join(each.approvers), viewer.time(each.since)]) for each in reminded.chased)
    yield table(["Waiting", "For", "Since"], rows) if len(reminded.chased) > 1 else None


Read(
    "me.agenda", show_agenda, title="Show your agenda", example="what needs me?", show=_agenda, next_steps=_after_agenda
)
Read(
    "agenda.settings",
    show_agenda_settings,
    title="Show waiting limits and task rules",
    example="what are the stage time limits?",
    show=lambda settings, viewer: [lead("The waiting limits and task rules."), *_settings(settings, viewer)],
)
Write(
    "agenda.configure",
    configure_agenda,
    undo=restore_agenda,
    title="Set waiting limits and task rules",
    example="flag anyone in screening for more than 5 days",
    ask=lambda new: f"Change this for everyone, {_changes(new)}?" if new.changed else "Keep these settings?",
    done=lambda new: f"From now on, {_changes(new)}." if new.changed else "The limits and rules are unchanged.",
    show=_settings,
)
Write(
    "agenda.dismiss_reply",
    dismiss_replies,
    undo=restore_replies,
    title="Dismiss a reply that needs no answer",
    example="dismiss Priya's reply",
    ask=lambda gone: f"Take the reply from {gone.candidate} off the agenda?",
    done=lambda gone: f"The reply from {gone.candidate} is off the agenda.",
    show=lambda gone, viewer: [note("It stays with their mail, and anything more that they write will show.")],
)
Write(
    "approval.remind",
    remind_approvers,
    title="Remind an approver",
    example="chase the approval of JOB-1001",
    ask=lambda reminded: f"Remind {_whom(reminded)}?",
    done=lambda reminded: f"Reminded {_whom(reminded)}.",
    show=_reminded,
    preview_when=lambda reminded: len(reminded.chased) > 1,
)
