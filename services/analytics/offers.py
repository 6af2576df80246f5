from collections import Counter

from services.analytics.dto import AcceptedPay, Filters, Offers, OffersInInterval
from services.analytics.scope import IN_PERIOD, PART, Scope, scope_of
from services.analytics.wording import many, percent, sentence, tenths, too_few
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.permissions import Permission

_DEFINITION = (
    "It follows the offers first sent in the period, up to now. One that was revised and sent again counts once. "
    "Acceptance is the share of those answered that were accepted. Backing out later counts as declining; waiting, "
    "expired and rescinded offers are not answers. Days to answer is the median from first sending. Pay is the yearly "
    "base of accepted offers, by currency. Those that have a rate are also taken together in the reporting currency."
)
_OUTCOMES = ("accepted", "declined", "expired", "rescinded", "waiting")
_OFFERS = f"SELECT outcome, {PART}, count(*) FROM app.v_report_offer WHERE {IN_PERIOD} GROUP BY 1, 2"
_DAYS = f"""
    SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY app.days_in(answered_at - occurred_at))
    FROM app.v_report_offer WHERE {IN_PERIOD}
"""
_PAY = f"""
    SELECT currency, count(*) AS offers, min(base) AS lowest, max(base) AS highest,
           round(CAST(percentile_cont(0.5) WITHIN GROUP (ORDER BY base) AS numeric), 2) AS median
    FROM (SELECT {{}} AS currency, {{}} AS base FROM app.v_report_offer
          WHERE {IN_PERIOD} AND outcome = 'accepted') accepted
    WHERE base IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1
"""


@query(Permission.READ_REPORTS)
def offers(ctx: Context, args: Filters) -> Offers:
    """Report how many offers were sent, accepted and declined, and how long the answers took."""
    scope = scope_of(ctx, args)
    covers, timeline = scope.covers, scope.timeline()
    outcomes, by_part = Counter[str](), Counter[int]()
    for outcome, part, count in scope.rows(_OFFERS, edges=timeline.edges):
        outcomes[outcome] += count
        by_part[part] += count
    if scope.hides(sent := outcomes.total()):
        return Offers(covers=covers, headline=too_few(covers, "offers"), definition=_DEFINITION, is_withheld=True)

    answers = outcomes["accepted"] + outcomes["declined"]
    acceptance = scope.unless_few(percent(outcomes["accepted"], answers), answers)
    finding = f"{many(sent, 'offer')} sent" if sent else "no offers were sent"
    if acceptance is not None:
        finding += f", and {outcomes['accepted']:,} of the {answers:,} answered were accepted ({acceptance:g}%)"
    with_pay = scope.jobs_with(Permission.SEE_PAY)
    return Offers(
        covers=covers,
        headline=sentence(covers, finding),
        definition=_DEFINITION,
        sent=sent,
        **{outcome: scope.unless_few(outcomes[outcome], answers) for outcome in _OUTCOMES},
        acceptance_percent=acceptance,
        median_days_to_answer=scope.unless_few(tenths(scope.rows(_DAYS)[0][0]), answers),
        unit=timeline.unit,
        over_time=[
            OffersInInterval(since=since, until=until, sent=by_part[part])
            for part, (since, until) in enumerate(timeline.parts, 1)
        ],
        pay=_pay(scope, with_pay, "currency", "base"),
        converted_pay=_pay(scope, with_pay, "reporting_currency", "reporting_base"),
    )


def _pay(scope: Scope, jobs: list[int], currency: str, amount: str) -> list[AcceptedPay]:
    return list(map(AcceptedPay.model_validate, scope.rows(_PAY.format(currency, amount), jobs=jobs)))
