"""The letter's templates, and filling one in. A template is text with variables: there is no code to run."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import date
from typing import Any

from sqlalchemy import select

from services.kernel.command import command, query
from services.kernel.context import Caller, Context
from services.kernel.errors import Conflict, Invalid, NotFound
from services.kernel.permissions import Permission
from services.offer.dto import OfferView, VersionView
from services.offer.models import COMPANY, TemplateVersion
from services.offer.templates.dto import EditLetter, LetterTemplate, ShowLetter
from services.offer.typesetting import Composed, Passage, typeset

_TERMS = {
    "Base pay": ("base_pay", "base_amount"),
    "Target bonus": ("bonus", "bonus_figure"),
    "Sign-on bonus": ("sign_on",),
    "Equity": ("equity",),
    "Also": ("other",),
    "Start date": ("start_date", "start_date_iso"),
    "Conditions": ("conditions",),
}
"""The variables that state each term. The second needs no English."""
_DATES = ("today", "today_iso", "expiry_date", "expiry_date_iso")
VARIABLES = ["name", "job_title", "company", "sender_name", *_DATES, "terms", *(n for v in _TERMS.values() for n in v)]
_VARIABLE = re.compile(r"\{\{ *+([\w ]{1,40}?) *\}\}")
_MOST_TEMPLATES, _MOST_VARIABLES = 50, 100


@query(Permission.MAKE_OFFERS)
def show_letter(ctx: Context, args: ShowLetter) -> LetterTemplate:
    """Read the template of the offer letter, in any of its versions."""
    latest = template_named(ctx, args.template)
    wanted = select(TemplateVersion).filter_by(name=latest.name, version_no=args.version or latest.version_no)
    if not (version := ctx.first(wanted)):
        raise NotFound(f"The letter “{latest.name}” has versions 1 to {latest.version_no}.")
    return _view(ctx, version)


def try_letter(caller: Caller, args: EditLetter) -> EditLetter:
    """So that a character that no font has is found by its author, and not by whoever next issues an offer."""
    if args.text:
        typeset(Composed("Offer", "", [Passage("paragraph", args.text)]), caller.runtime.settings.cache)
    return args


@command(Permission.MANAGE_SETTINGS)
def edit_letter(ctx: Context, args: EditLetter) -> LetterTemplate:
    """Write or change a template of the offer letter, in any script. Letters that have been issued keep their words."""
    ctx.serialise("offer letters")
    before = _latest(ctx, args.template)
    ctx.versions.require_as_previewed("letter", {args.template: str(before.id if before else "")})
    if not args.text or (before and before.body == args.text):
        raise Invalid("text", f"What should the letter “{args.template}” say?")
    if not before and len(_names(ctx)) >= _MOST_TEMPLATES:
        raise Conflict(f"There can be at most {_MOST_TEMPLATES} letters.")
    _check(args.text)
    number = before.version_no + 1 if before else 1
    return _view(ctx, ctx.add(TemplateVersion(name=args.template, version_no=number, body=args.text)))


def current_letter(ctx: Context, name: str) -> dict[str, Any]:
    return {"text": found.body} if (found := _latest(ctx, name.lower())) else {}


def template_named(ctx: Context, name: str) -> TemplateVersion:
    if found := _latest(ctx, name):
        return found
    options = {each: each.capitalize() for each in _names(ctx)}
    raise Invalid("template", f"There is no offer letter called “{name}”. Which one?", options)


def compose(
    ctx: Context, template: TemplateVersion, offer: OfferView, version: VersionView, deadline: date
) -> Composed:
    """A letter states every term, or is refused."""
    used, stated = set(_variables_in(template.body)), version.stated()
    if "terms" not in used and (unsaid := [label for label in stated if not used & set(_TERMS[label])]):
        options = {each: each.capitalize() for each in _names(ctx) if each != template.name}
        problem = (
            f"The letter “{template.name}” has no place for {{{{ {_TERMS[unsaid[0]][0]} }}}}, which this offer has."
        )
        raise Invalid("template", f"{problem} Use another, or have an HR administrator add it.", options)
    company, day = ctx.session.scalars(select(COMPANY.c.name)).one(), ctx.actor.today
    values = {names[0]: stated.get(label, "") for label, names in _TERMS.items()} | {
        "base_amount": str(version.base),
        "bonus_figure": stated.get("Target bonus", "").removesuffix(" of base pay").removesuffix(" a year"),
        "start_date_iso": str(version.start_date or ""),
        "name": offer.candidate.name,
        "job_title": offer.job.title,
        "company": company,
        "sender_name": ctx.actor.name,
        "today": f"{day:%-d %B %Y}",
        "today_iso": str(day),
        "expiry_date": f"{deadline:%-d %B %Y}",
        "expiry_date_iso": str(deadline),
    }
    is_rtl = bool(_is_rtl(_VARIABLE.sub("", template.body)))
    parts = (_passage(words, values, stated, is_rtl) for words in _paragraphs(template.body))
    return Composed(f"Offer: {offer.job.title}", company, [part for part in parts if part.text])


def _paragraphs(body: str) -> list[str]:
    """A heading and the terms stand alone, with or without an empty line around them."""
    spaced = re.sub(r"(?mi)^#+ .*$|\{\{ *terms *\}\}", lambda found: f"\n\n{found[0]}\n\n", body.replace("\r", ""))
    return [words.strip() for words in re.split(r"\n\s*\n", spaced) if words.strip()]


def _passage(words: str, values: Mapping[str, str], stated: Mapping[str, str], is_rtl: bool) -> Passage:
    """One that has no words of its own runs the way that the letter does."""
    if _variables_in(words) == ["terms"]:
        text = "\n".join(f"{label}: {value}" for label, value in stated.items())
        return Passage("terms", text, rows=list(stated.items()))
    # A line about a term that the offer lacks is left out.
    lines = [line for line in words.split("\n") if all(values[name] for name in _variables_in(line))]
    is_rtl = is_rtl if (own := _is_rtl(_VARIABLE.sub("", words))) is None else own
    text = _VARIABLE.sub(lambda found: _set_apart(values[_name(found)], is_rtl), "\n".join(lines))
    if heading := re.match(r"#+ +", text):
        return Passage("heading", text[heading.end() :], is_rtl)
    return Passage("paragraph", text, is_rtl)


def _set_apart(value: str, is_rtl: bool) -> str:
    """So that a name or a sum that runs the other way does not reorder the words around it."""
    return value if bool(_is_rtl(value)) == is_rtl else f"\u2068{value}\u2069"


def _is_rtl(text: str) -> bool | None:
    """By its first letter. None if it has no letter."""
    return next((way != "L" for way in map(unicodedata.bidirectional, text) if way in ("L", "R", "AL")), None)


def _check(text: str) -> None:
    names = _variables_in(text)
    if unknown := [name for name in names if name not in VARIABLES]:
        raise Invalid("text", f"There is no variable called “{unknown[0]}”. There are: {', '.join(VARIABLES)}.")
    if re.search(r"[{}]", _VARIABLE.sub("", text)):
        raise Invalid("text", "A letter holds only text and variables, which are written like {{ name }}.")
    if len(names) > _MOST_VARIABLES:
        raise Invalid("text", f"A letter can use variables at most {_MOST_VARIABLES} times.")
    if not {"terms", *_TERMS["Base pay"]} & set(names):
        raise Invalid("text", "A letter must state the pay. Put {{ terms }} or {{ base_pay }} in it.")
    for line in text.splitlines():
        terms = {label for label, variables in _TERMS.items() if set(variables) & set(_variables_in(line))}
        others = set(_variables_in(line)) - {name for variables in _TERMS.values() for name in variables}
        if terms - {"Base pay"} and (len(terms) > 1 or others):
            lone = min(terms - {"Base pay"})
            raise Invalid(
                "text",
                f"A line is left out when the offer lacks its term, so {{{{ {_TERMS[lone][0]} }}}} "
                "must be the only variable on its line.",
            )


def _variables_in(text: str) -> list[str]:
    return list(map(_name, _VARIABLE.finditer(text)))


def _name(found: re.Match[str]) -> str:
    return found[1].lower().replace(" ", "_")


def _latest(ctx: Context, name: str) -> TemplateVersion | None:
    return ctx.first(select(TemplateVersion).filter_by(name=name).order_by(TemplateVersion.version_no.desc()))


def _names(ctx: Context) -> list[str]:
    return list(ctx.session.scalars(select(TemplateVersion.name).distinct().order_by(TemplateVersion.name)))


def _view(ctx: Context, version: TemplateVersion) -> LetterTemplate:
    others = [name for name in _names(ctx) if name != version.name]
    return LetterTemplate.model_validate(vars(version) | {"others": others, "variables": VARIABLES})
