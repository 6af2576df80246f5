"""How replies show mail."""

import re
from collections import defaultdict
from collections.abc import Iterator
from zoneinfo import ZoneInfo

from intents.blocks import Action, Row, Text, action
from intents.registry import Drawn
from intents.wording import Viewer, counted, facts, heading, note, some_of, table, warning
from services.mail.dto import CANCELLABLE_FOR, Letter, Mailing, MessageView, Route, State

MAIL_PAGE = "/mail"
_STATES: dict[State, str] = {
    "waiting": "Waiting",
    "sending": "Being sent",
    "sent": "Sent",
    "bounced": "Bounced",
    "failed": "Refused",
    "unknown": "May not have left",
    "held": "Held",
    "cancelled": "Cancelled",
    "captured": "Kept by the demo",
    "received": "Reply",
    "auto_reply": "Automatic reply",
}
_HISTORY = re.compile(
    r"^(?:(?:On|Am|Le|El) [^\n]{5,200}(?:\n[^\n]{0,100})?(?:wrote|schrieb[^\n]{0,80}|a écrit ?|escribió):"
    r"|-{2,} ?Original Message ?-{2,}|_{10,}|From: [^\n]+\n(?:Sent|Date): )",
    re.M,
)


def whom(mailing: Mailing) -> str:
    letters = mailing.letters
    jobs = {str(letter.job) if letter.job else "" for letter in letters}
    about = f" about {job}" if len(jobs) == 1 and (job := jobs.pop()) else ""
    return (str(letters[0].candidate) if len(letters) == 1 else counted(len(letters), "person", "people")) + about


def mailing_blocks(mailing: Mailing, viewer: Viewer, *, lists_recipients: bool = True) -> Drawn:
    """A preview gives the whole text. Afterwards, only when it leaves."""
    if mailing.letters:
        if viewer.is_preview:
            yield from _letters(mailing, viewer, lists_recipients)
        else:
            yield facts({"Due to leave": viewer.time(mailing.due_at)})
        yield about_route(mailing.route)
    yield from _grouped(
        "No mail goes to {names}: {why}.", [(each.why, str(each.candidate)) for each in mailing.left_out]
    )


def about_route(route: Route) -> Text | None:
    if route.is_demo:
        return note("This is the demo, so no mail really leaves. It stays on the Mail page.")
    if route.transport:
        return None
    return warning(
        "No mail server is connected, so mail waits in the outbox. "
        "What has waited for more than a day is sent only if someone asks again."
    )


def state_of(message: MessageView) -> str:
    is_dismissed = message.is_dealt_with and message.state != "cancelled"
    return _STATES[message.state] + (", dealt with" if is_dismissed else "")


def new_words(message: MessageView) -> str:
    """A reply without the earlier mail that it quotes at its end. One that answers between the quotes is left whole."""
    body = (message.body or "").replace("\r\n", "\n")
    if not message.is_incoming or not (found := _HISTORY.search(body)):
        return body
    quoted = [line.startswith(">") for line in body[found.end() :].splitlines() if line.strip()]
    return body if any(quoted) and not all(quoted) else body[: found.start()].strip() or body


def steps_for_message(message: MessageView) -> Iterator[Action]:
    if message.candidate is None:
        return
    if message.needs_a_person or (message.state == "cancelled" and not message.is_dealt_with):
        label = "Send after all" if message.state in ("held", "cancelled") else "Send again"
        yield action(label, "message.resend", message=str(message.id))
    if message.needs_a_person or message.state == "waiting":
        label = "Don't send" if message.state in ("waiting", "held") else "Dismiss"
        yield action(label, "message.cancel", message=str(message.id))
    if message.state == "received":
        yield action("Reply", "message.send", candidate=message.candidate.code, job=message.job and message.job.code)


def _leaves(mailing: Mailing, viewer: Viewer) -> str:
    zones = viewer.actor.time_zone, mailing.their_time_zone or viewer.actor.time_zone
    mine, theirs = (mailing.due_at.astimezone(ZoneInfo(zone)) for zone in zones)
    for_them = f", which is {theirs:%a %H:%M %Z} for them" if mine.utcoffset() != theirs.utcoffset() else ""
    return viewer.time(mailing.due_at) + for_them


def _letters(mailing: Mailing, viewer: Viewer, lists_recipients: bool) -> Drawn:
    first, is_one = mailing.letters[0], len(mailing.letters) == 1
    soon = f"{CANCELLABLE_FOR.seconds // 60} minutes after you confirm; until then you can stop it"
    yield heading(f"The mail to {first.candidate}") if not is_one or not lists_recipients else None
    yield facts(
        {
            "To": first.address,
            "From": first.sender or mailing.route.sender,
            "Replies to": first.reply_to,
            "Subject": first.subject,
            "Attached": ", ".join(first.attachments),
            "Template": mailing.template,
            "Leaves": _leaves(mailing, viewer) if mailing.is_scheduled else soon,
        }
    )
    yield Text(text=first.body, tone="quote")
    yield note("The link is made as the mail leaves, and only they ever see it.") if first.has_link else None
    yield note(f"They will also get {first.follow_up}.") if first.follow_up else None
    if not is_one:
        yield from _others(mailing, lists_recipients)
    cautions = [(letter.caution, str(letter.candidate)) for letter in mailing.letters if letter.caution]
    yield from _grouped("{why}" if is_one else "{names}: {why}", cautions)


def _others(mailing: Mailing, lists_recipients: bool) -> Drawn:
    first, *others = mailing.letters
    if mailing.is_one_text:
        yield note(f"Each of the {len(mailing.letters):,} gets a mail of their own, with their own name and job.")
    else:
        for letter in others:
            yield from (heading(f"To {letter.candidate}: {letter.subject}"), Text(text=letter.body, tone="quote"))
    if lists_recipients:
        yield table(["Candidate", "Job", "Address"], (_recipient(each, first) for each in mailing.letters), 1)


def _recipient(letter: Letter, first: Letter) -> Row:
    return Row(cells=[str(letter.candidate), str(letter.job or "") if letter.job != first.job else "", letter.address])


def _grouped(wording: str, people: list[tuple[str, str]]) -> Drawn:
    by_cause = defaultdict(list)
    for why, name in people:
        by_cause[why].append(name)
    for why, names in by_cause.items():
        yield warning(wording.format(names=some_of(names), why=why))
