"""Exchange rates and the reporting currency. The database pins each version of an offer to one dated rate."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from sqlalchemy import column, func, select, table, tuple_

from services.config.service import check_currency
from services.kernel.command import command, query
from services.kernel.context import Context
from services.kernel.dto import MAX_ROWS
from services.kernel.errors import Conflict, Invalid
from services.kernel.permissions import Permission
from services.offer.dto import Band, Money
from services.offer.exchange.dto import DatedRate, ListRates, Rates, RatesStored, RateView, SetRate, StoreRates
from services.offer.models import Rate, ReportingCurrency, VersionRow

_CURRENCY = table("currency", column("code"), column("minor_unit"), schema="ref")
_PAIR = (Rate.base_currency_code, Rate.quote_currency_code)
_NEWEST = (Rate.as_of_date.desc(), Rate.id.desc())
_COLUMNS = ("base_currency_code", "quote_currency_code", "rate", "as_of_date", "source")
_SHOWN, _JUMP = 10, Decimal("1.25")


@command(Permission.MANAGE_SETTINGS)
def set_rate(ctx: Context, args: SetRate) -> RatesStored:
    """Enter an exchange rate for a day, or choose the currency that reports give pay in."""
    if not args.currency and (args.rate or not args.reporting_currency):
        raise Invalid("currency", "For which currency? Give a code such as EUR.")
    if args.currency and not args.rate:
        raise Invalid("rate", f"What is 1 {args.currency} worth in {args.to or _reporting(ctx) or 'the other'}?")
    day = args.as_of or ctx.actor.today
    given = [(args.currency, args.rate)] if args.currency and args.rate else []
    rates = [DatedRate(base=base, quote=args.to, rate=rate, as_of=day, source="Entered") for base, rate in given]
    return _store(ctx, rates, args.reporting_currency)


@command(Permission.MANAGE_SETTINGS)
def store_rates(ctx: Context, args: StoreRates) -> RatesStored:
    """Import dated exchange rates from a spreadsheet."""
    return _store(ctx, args.rates, None)


@query(Permission.SEE_PAY)
def list_rates(ctx: Context, args: ListRates) -> Rates:
    """List the exchange rates that convert offers into the reporting currency."""
    if args.currency:
        theirs = select(Rate).where((_PAIR[0] == args.currency) | (_PAIR[1] == args.currency)).order_by(*_NEWEST)
        return _rates(ctx, ctx.all(theirs.limit(MAX_ROWS // 4)))
    return _rates(ctx, _latest(ctx))


def minor_units(ctx: Context) -> dict[str, int]:
    return dict(ctx.session.execute(select(_CURRENCY)).all())


def band_of(ctx: Context, low: Decimal | None, high: Decimal | None, currency: str, annual: Money | None) -> Band:
    """Pay in another currency is compared at the latest rate, as a guide."""
    if annual and annual.currency != currency:
        rate = _rate_between(ctx, annual.currency, currency)
        annual = Money(amount=round(annual.amount * rate), currency=currency) if rate else None
    ends = [None if end is None else Money(amount=end, currency=currency) for end in (low, high)]
    return Band(min=ends[0], max=ends[1], annual=annual)


def _store(ctx: Context, given: Sequence[DatedRate], wanted: str | None) -> RatesStored:
    ctx.serialise("exchange rates")
    before = _reporting(ctx)
    quotes = {each.quote for each in given if each.quote}
    if not (reporting := wanted or before or (min(quotes) if len(quotes) == 1 else None)):
        raise Invalid("reporting_currency", "Which currency should reports give pay in? Set that first.")
    rates = {(each.base, each.quote or reporting, each.as_of): each for each in given}
    for code in sorted({reporting, *(code for key in rates for code in key[:2])}):
        check_currency(ctx, code)
    for base, quote, _ in rates:
        if (base == reporting) == (quote == reporting):
            raise Invalid("to", f"Reports are in {reporting}, so a rate is between that and another currency.")
    stored = _on_record(ctx, {key[2] for key in rates})
    new = {key: each for key, each in rates.items() if stored.get(key) != each.rate}
    if not new and reporting == before:
        raise Conflict("Those rates are already on record." if rates else f"Reports are already in {reporting}.")
    jumps = _jumps(ctx, new)
    if reporting != before:
        ctx.session.merge(ReportingCurrency(id=1, currency_code=reporting))
    ctx.session.flush()
    ctx.add_in_bulk(Rate, _COLUMNS, ((*key[:2], each.rate, each.as_of, each.source) for key, each in new.items()))
    converted = ctx.session.scalars(select(func.app.pin_conversions())).one()
    shown = ctx.all(select(Rate).order_by(Rate.id.desc()).limit(min(len(new), _SHOWN)))
    return RatesStored(
        **dict(_rates(ctx, shown[::-1])),
        added=len(new),
        unchanged=len(rates) - len(new),
        corrected=len(new.keys() & stored.keys()),
        converted=converted,
        is_new_currency=reporting != before,
        jumps=jumps,
    )


def _on_record(ctx: Context, days: set[date]) -> dict[tuple[str, str, date], Decimal]:
    rows = select(*_PAIR, Rate.as_of_date, Rate.rate).where(Rate.as_of_date.in_(days)).order_by(Rate.id)
    return {(base, quote, day): rate for base, quote, day, rate in ctx.session.execute(rows)}


def _jumps(ctx: Context, new: dict[tuple[str, str, date], DatedRate]) -> list[str]:
    newest = {key[:2]: new[key].rate for key in sorted(new, key=lambda key: key[2])}
    return [
        f"1 {base} was last {was:.6g} {quote}, and is now {rate.normalize():f}."
        for (base, quote), rate in newest.items()
        if (was := _direct(ctx, base, quote)) and not was / _JUMP <= rate <= was * _JUMP
    ]


def _rates(ctx: Context, rows: list[Rate]) -> Rates:
    unconverted = select(VersionRow.currency_code).where(VersionRow.reporting_amount.is_(None))
    lacking = unconverted.distinct().order_by(VersionRow.currency_code)
    return Rates(
        reporting_currency=_reporting(ctx),
        rates=list(map(RateView.model_validate, rows)),
        lacking=list(ctx.session.scalars(lacking)) if ctx.actor.can(Permission.MANAGE_SETTINGS) else [],
    )


def _latest(ctx: Context) -> list[Rate]:
    place = func.row_number().over(partition_by=_PAIR, order_by=_NEWEST).label("place")
    ranked = select(Rate.id, place).subquery()
    return ctx.all(select(Rate).where(Rate.id.in_(select(ranked.c.id).where(ranked.c.place == 1))).order_by(*_PAIR))


def _reporting(ctx: Context) -> str | None:
    return ctx.session.scalar(select(ReportingCurrency.currency_code))


def _rate_between(ctx: Context, source: str, target: str) -> Decimal | None:
    if (direct := _direct(ctx, source, target)) or not (reporting := _reporting(ctx)):
        return direct
    there, back = _direct(ctx, source, reporting), _direct(ctx, reporting, target)
    return there * back if there and back else None


def _direct(ctx: Context, source: str, target: str) -> Decimal | None:
    either_way = tuple_(*_PAIR).in_([(source, target), (target, source)])
    rate = ctx.first(select(Rate).where(either_way).order_by(*_NEWEST))
    if rate is None:
        return None
    return rate.rate if rate.base_currency_code == source else 1 / rate.rate
