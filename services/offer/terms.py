"""From what someone typed, and the version before, to the terms of the next."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from services.config.service import check_currency
from services.kernel.context import Context
from services.kernel.errors import Invalid
from services.offer.dto import Money, Terms, VersionView
from services.offer.exchange.rates import minor_units
from services.offer.money import PER_YEAR, Sum, exactly, read_sum, split_part
from services.requisition.dto import Salary

_CLEARABLE = ("bonus", "sign_on", "equity", "other", "start_date", "conditions")
_SUMS = ("base", "bonus", "sign_on")


@dataclass(frozen=True)
class Package:
    """What a version fixes."""

    currency_code: str
    base_amount: Decimal
    period: str
    bonus_percent: Decimal | None
    bonus_amount: Decimal | None
    sign_on_amount: Decimal | None
    equity: str | None
    start_on: date | None
    conditions: str | None
    parts: tuple[tuple[str, Decimal | None], ...]


def package_of(version: VersionView) -> Package:
    return Package(
        currency_code=version.base.currency,
        base_amount=version.base.amount,
        period=version.period,
        bonus_percent=version.bonus_percent,
        bonus_amount=version.bonus.amount if version.bonus else None,
        sign_on_amount=version.sign_on.amount if version.sign_on else None,
        equity=version.equity,
        start_on=version.start_date,
        conditions=version.conditions,
        parts=tuple((part.label, part.amount.amount if part.amount else None) for part in version.other),
    )


def as_typed(version: VersionView) -> dict[str, Any]:
    """What a form starts from."""
    terms = package_of(version)
    share = terms.bonus_percent and f"{terms.bonus_percent.normalize():f}%"
    typed = {
        "base": exactly(terms.base_amount),
        "currency": terms.currency_code,
        "period": terms.period,
        "bonus": share or (terms.bonus_amount and exactly(terms.bonus_amount)),
        "sign_on": terms.sign_on_amount and exactly(terms.sign_on_amount),
        "equity": terms.equity,
        "other": [f"{label}: {exactly(amount)}" if amount else label for label, amount in terms.parts],
        "start_date": terms.start_on,
        "conditions": terms.conditions,
    }
    return {name: value for name, value in typed.items() if value}


def read_package(ctx: Context, args: Terms, clear: list[str], salary: Salary | None, was: Package | None) -> Package:
    units = minor_units(ctx)
    sums = {name: read_sum(name, words) for name in _SUMS if (words := getattr(args, name))}
    parts = [split_part(line, units) for line in args.other_lines]
    if "base" not in sums and was is None:
        raise Invalid("base", "What is the base pay?")
    usual = _usual_currency(was, salary)
    currency = _currency(ctx, args.currency, [*sums.values(), *(sum for _, sum in parts if sum)], units, usual)
    was = _kept(was, clear, sums, currency, args) if was else None
    reader = _Reader(currency, units[currency], args.period or (was.period if was else "year"))
    base = reader.base(sums["base"], salary, was) if "base" in sums else was.base_amount if was else Decimal()
    terms = replace(was or _BLANK, currency_code=currency, base_amount=base, period=reader.period)
    if bonus := sums.get("bonus"):
        terms = reader.with_bonus(terms, bonus)
    if sign_on := sums.get("sign_on"):
        terms = replace(terms, sign_on_amount=reader.extra(sign_on, terms, terms.sign_on_amount))
    if args.start_date and args.start_date != terms.start_on:
        require_ahead(ctx, "start_date", args.start_date)
    added = [(label, reader.extra(sum, terms) if sum else None) for label, sum in parts]
    return replace(
        terms,
        equity=args.equity or terms.equity,
        start_on=args.start_date or terms.start_on,
        conditions=args.conditions or terms.conditions,
        parts=tuple({part[0].casefold(): part for part in (*terms.parts, *added)}.values()),
    )


def read_asking(ctx: Context, words: str, salary: Salary | None, latest: VersionView | None) -> tuple[Money, Money]:
    """The base pay that the words mean, and the same for a year."""
    was, units, sum = package_of(latest) if latest else None, minor_units(ctx), read_sum("asking", words)
    usual = _usual_currency(was, salary)
    if not (currency := sum.currency(units, usual) or usual):
        raise Invalid("asking", "In which currency? Write it like GBP 95,000.")
    reader = _Reader(currency, units[currency], was.period if was else "year")
    amount = reader.base(sum, salary, was)
    return Money(amount=amount, currency=currency), Money(amount=amount * PER_YEAR[reader.period], currency=currency)


def require_ahead(ctx: Context, field: str, day: date) -> None:
    if day < ctx.actor.today:
        raise Invalid(field, f"{day:%-d %b %Y} has passed. Which day do you mean?")


_BLANK = Package("", Decimal(), "year", None, None, None, None, None, None, ())


@dataclass(frozen=True)
class _Reader:
    currency: str
    decimals: int
    period: str

    def base(self, sum: Sum, salary: Salary | None, was: Package | None) -> Decimal:
        before = was if was and was.currency_code == self.currency else None
        if sum.change or sum.is_percent:
            if not (before and sum.change and before.period == self.period):
                raise Invalid(sum.field, "There is no base pay for that to change. What should the base pay be?")
            step = (
                self._share(before.base_amount, sum) if sum.is_percent else self._amount(sum, before.base_amount / 20)
            )
            amount = before.base_amount + sum.change * step
        else:
            band = salary.max or salary.min if salary and salary.currency == self.currency else None
            yearly = before.base_amount * PER_YEAR[before.period] if before else band
            amount = self._amount(sum, yearly and yearly / PER_YEAR[self.period])
        if amount <= 0:
            raise Invalid(sum.field, "Base pay must be more than nothing.")
        return amount

    def with_bonus(self, terms: Package, sum: Sum) -> Package:
        if sum.is_percent:
            share = (terms.bonus_percent or 0) + sum.change * sum.percent() if sum.change else sum.percent()
            if not 0 <= share < 1000:
                raise Invalid("bonus", "A bonus can be from 0% to 999% of base pay.")
            return replace(terms, bonus_percent=share or None, bonus_amount=None)
        bare = sum.figure.removesuffix(".00")
        if sum.scale == 1 and not sum.sign and not sum.change and bare.isdigit() and 0 < int(bare) <= 100:
            options = {f"{bare}%": f"{bare}% of base pay", f"{bare}k": f"{self.currency} {int(bare) * 1000:,}"}
            raise Invalid("bonus", f"Is the bonus {' or '.join(options.values())}?", options)
        if sum.change and terms.bonus_percent:
            raise Invalid("bonus", "The bonus is a share of base pay. What should it be from now on?")
        return replace(terms, bonus_percent=None, bonus_amount=self.extra(sum, terms, terms.bonus_amount))

    def extra(self, sum: Sum, terms: Package, before: Decimal | None = None) -> Decimal | None:
        """A sum beside base pay. Nothing tells 500 from 500,000 here, so only one of two digits or fewer is doubted."""
        if sum.is_percent:
            amount = self._share(terms.base_amount * PER_YEAR[terms.period], sum)
        else:
            amount = sum.amount(self.currency, self.decimals, None, may_be_short=len(sum.figure) < 3)
        if (amount := (before or 0) + sum.change * amount if sum.change else amount) < 0:
            raise Invalid(sum.field, "That would be less than nothing.")
        return amount or None

    def _amount(self, sum: Sum, usual: Decimal | None) -> Decimal:
        return sum.amount(self.currency, self.decimals, usual, may_be_short=self.period in ("year", "month"))

    def _share(self, whole: Decimal, sum: Sum) -> Decimal:
        return (whole * sum.percent() / 100).quantize(Decimal(10) ** -self.decimals, ROUND_HALF_UP)


def _usual_currency(was: Package | None, salary: Salary | None) -> str | None:
    return was.currency_code if was else salary.currency if salary else None


def _currency(ctx: Context, given: str | None, sums: list[Sum], units: Mapping[str, int], usual: str | None) -> str:
    named = sorted({code for code in (given, *(sum.currency(units, given or usual) for sum in sums)) if code})
    if len(named) > 1:
        raise Invalid("base", f"That has both {' and '.join(named)}, but an offer is in one currency. Give it again.")
    if not (currency := next(iter(named), usual)):
        raise Invalid("currency", "In which currency? The job has no salary to take it from.")
    check_currency(ctx, currency)
    return currency


def _kept(was: Package, clear: list[str], sums: Mapping[str, Sum], currency: str, args: Terms) -> Package:
    """What carries over. An amount never changes its currency or its period unless it is given again."""
    gone = {name.casefold() for name in clear} | ({"other"} if args.other else set())
    labels = {label.casefold() for label, _ in was.parts}
    if unknown := gone - {*_CLEARABLE, *labels, "period", "currency", "expires_on"}:
        raise Invalid("clear", f"“{min(unknown)}” cannot be left out. These can: {', '.join(_CLEARABLE)}.")
    kept = replace(
        was,
        bonus_percent=None if "bonus" in gone else was.bonus_percent,
        bonus_amount=None if "bonus" in gone else was.bonus_amount,
        sign_on_amount=None if "sign_on" in gone else was.sign_on_amount,
        equity=None if "equity" in gone else was.equity,
        start_on=None if "start_date" in gone else was.start_on,
        conditions=None if "conditions" in gone else was.conditions,
        parts=tuple(part for part in was.parts if not gone & {"other", part[0].casefold()}),
    )
    if args.period not in (None, was.period) and "base" not in sums:
        raise Invalid("base", f"What is the base pay for a {args.period}?")
    given = {line.rpartition(":")[0].strip().casefold() for line in args.other_lines}
    amounts = {"base": kept.base_amount, "bonus": kept.bonus_amount, "sign_on": kept.sign_on_amount}
    amounts["other"] = next((amount for label, amount in kept.parts if amount and label.casefold() not in given), None)
    for name, amount in amounts.items() if currency != was.currency_code else ():
        if amount and (name not in sums or sums[name].change):
            what = name.replace("_", "-")
            raise Invalid(name, f"The {what} amount was in {was.currency_code}. What is it in {currency}?")
    return kept
