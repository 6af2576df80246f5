"""The page at which a candidate reads their offer and answers it."""

from fastapi import Response

from api.web.downloads import send_pdf
from api.web.outside import Fields, Holder, Holding, candidate_router
from intents.forms import validate
from services.kernel.errors import Invalid
from services.offer.dto import OwnAnswer
from services.offer.service import answer_own_offer, read_own_letter, view_own_offer

pages = candidate_router("offer")


@pages.get("")
def show(holder: Holding, sent: str = "") -> Response:
    return _page(holder, {}, None, is_sent=bool(sent))


@pages.get("/letter.pdf")
def letter(holder: Holding) -> Response:
    return send_pdf(holder.run(read_own_letter), "Offer letter.pdf")


@pages.post("/answer")
def answer(holder: Holding, fields: Fields) -> Response:
    typed = {name: value.strip() for name in OwnAnswer.model_fields if isinstance(value := fields.get(name), str)}
    try:
        args = validate(OwnAnswer, {name: value for name, value in typed.items() if value})
        holder.run(answer_own_offer, args)
    except Invalid as problem:
        return _page(holder, typed, problem)
    return holder.back(sent=args.answer == "negotiating")


def _page(holder: Holder, typed: dict[str, str], problem: Invalid | None, *, is_sent: bool = False) -> Response:
    offer = holder.run(view_own_offer)
    return holder.page("offer", 422 if problem else 200, offer=offer, typed=typed, problem=problem, is_sent=is_sent)
