"""Sums of money as people write them: 95k, 95.000 €, 12,50,000 or 1'950.500. What could mean two things is asked."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal

from services.kernel.errors import Invalid

PER_YEAR = {"year": 1, "month": 12, "week": 52, "day": 260, "hour": 2080}
"""For the band and for reports. `app.offer_version` knows them too."""
SIGNS = {
    "£": "GBP", "€": "EUR", "₹": "INR", "₩": "KRW", "₪": "ILS", "₦": "NGN", "us$": "USD", "c$": "CAD", "ca$": "CAD",
    "s$": "SGD", "a$": "AUD", "au$": "AUD", "nz$": "NZD", "hk$": "HKD", "r$": "BRL", "pounds": "GBP", "quid": "GBP",
    "euro": "EUR", "euros": "EUR", "yen": "JPY", "kd": "KWD",
}  # fmt: skip
_DOLLARS, _RUPEES = ("USD", "CAD", "AUD", "SGD", "NZD", "HKD"), ("INR", "PKR", "LKR")
SHARED_SIGNS = {"$": _DOLLARS, "dollars": _DOLLARS, "¥": ("JPY", "CNY"), "rs": _RUPEES, "rupees": _RUPEES}
SCALES = {
    "k": 10**3, "grand": 10**3, "thousand": 10**3, "lakh": 10**5, "lakhs": 10**5, "lac": 10**5, "lpa": 10**5,
    "m": 10**6, "mn": 10**6, "million": 10**6, "crore": 10**7,
}  # fmt: skip
FIGURE = r"\d{1,3}(?:[ '’\u00a0\u202f]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*"

_LIMIT = 10**12
_NEAR = 3
"""A sum within this factor of the usual one is taken to be what was meant."""
_SIGN = r"[a-z]{0,2}\$|[£€₹₩₪₦¥]|[a-z]{2,7}"
_SUM = re.compile(
    rf"(?P<change>[+-])? ?(?:(?P<before>{_SIGN})\.? ?)?(?P<figure>{FIGURE})"
    rf"(?: ?(?P<scale>{'|'.join(SCALES)})\b)?(?: ?(?P<after>%|{_SIGN}))?(?:[.,/]-)?"
)
_GROUPED = r"[1-9]\d{0,2}(?:([.,])\d{3}(?:\1\d{3})*|(?:,\d\d)+,\d{3})"


@dataclass(frozen=True)
class Sum:
    """As it was written, before its currency is known."""

    field: str
    figure: str
    scale: int
    sign: str | None
    is_percent: bool
    change: int
    """1 or -1 for a sum that is to be added to another."""

    def currency(self, known: Collection[str], usual: str | None) -> str | None:
        if self.sign is None:
            return None
        if choices := SHARED_SIGNS.get(self.sign):
            if usual in choices:
                return usual
            raise Invalid("currency", f"Which currency is “{self.sign}”?", {code: code for code in choices})
        if (code := SIGNS.get(self.sign, self.sign.upper())) not in known:
            raise Invalid(self.field, f"“{self.sign}” is not a currency that I know. Use a code such as GBP or USD.")
        return code

    def percent(self) -> Decimal:
        if not re.fullmatch(r"\d{1,3}(?:[.,]\d\d?)?", self.figure) or self.scale > 1:
            raise Invalid(self.field, f"“{self.figure}%” is not a percentage that I can use. Write it like 12.5%.")
        return Decimal(self.figure.replace(",", "."))

    def amount(self, currency: str, decimals: int, usual: Decimal | None, *, may_be_short: bool) -> Decimal:
        """`may_be_short` where people say 105 for 105,000."""
        readings = self._readings(decimals, may_be_short)
        near = [each for each in readings if usual and usual / _NEAR <= each <= usual * _NEAR]
        if len(readings) > 1 and len(near) != 1:
            prefix = {1: "+", -1: "-", 0: ""}[self.change]
            options = {prefix + exactly(each): written(each, currency) for each in readings}
            raise Invalid(self.field, f"Is “{self.figure}” {' or '.join(options.values())}?", options)
        [amount] = near or readings
        if amount >= _LIMIT:
            raise Invalid(self.field, "That amount is too large. It can have at most twelve digits.")
        if amount != round(amount, decimals):
            raise Invalid(self.field, f"{currency} amounts have {decimals or 'no'} decimal places.")
        return amount

    def _readings(self, decimals: int, may_be_short: bool) -> list[Decimal]:
        figure = re.sub(r"[^\d.,]", "", self.figure)
        if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", self.figure) and (self.scale > 1 or decimals == 3):
            return [Decimal(figure) * self.scale] if self.scale > 1 else [Decimal(figure) * 1000, Decimal(figure)]
        if re.fullmatch(_GROUPED, self.figure):
            return [Decimal(re.sub("[.,]", "", figure)) * self.scale]
        whole, mark, fraction = re.fullmatch(r"(.*?)(?:([.,])(\d+))?", figure).groups()  # type: ignore[union-attr]
        if not whole.isdigit() and (mark in whole or not re.fullmatch(_GROUPED, whole)):
            raise Invalid(self.field, f"I can't read “{self.figure}” as an amount. Write it like 95,000 or 95000.50.")
        amount = Decimal(f"{re.sub('[.,]', '', whole)}.{fraction or 0}") * self.scale
        is_short = may_be_short and self.scale == 1 and 0 < amount < 1000 and len(fraction or "") < 2
        return [amount * 1000, amount] if is_short else [amount]


def read_sum(field: str, words: str) -> Sum:
    if not (found := _SUM.fullmatch(" ".join(words.lower().split()))):
        raise Invalid(field, f"I can't read “{words}” as an amount. Write it like 95,000 or £95k.")
    is_percent = found["after"] in ("%", "percent", "pct")
    return Sum(
        field=field,
        figure=found["figure"],
        scale=SCALES.get(found["scale"], 1),
        sign=None if is_percent else found["after"] or found["before"],
        is_percent=is_percent,
        change={"+": 1, "-": -1, None: 0}[found["change"]],
    )


def split_part(line: str, known: Mapping[str, int]) -> tuple[str, Sum | None]:
    """ "Relocation: 3,000" is a label and a sum. "Holiday: 28 days" is only words."""
    label, _, rest = line.rpartition(":")
    found = _SUM.fullmatch(" ".join(rest.lower().split()))
    signs = filter(None, (found["before"], found["after"])) if found else ()
    if label and found and all(sign in SIGNS or sign in SHARED_SIGNS or sign.upper() in known for sign in signs):
        return label.strip(), read_sum("other", rest)
    return line, None


def written(amount: Decimal, currency: str) -> str:
    return f"{currency} {_figure(amount)}"


def exactly(amount: Decimal) -> str:
    """So that reading it again gives this amount, in any currency and without a question."""
    figure = _figure(amount)
    return figure if abs(amount) >= 1000 else f"{amount:.4f}" if figure[-4:-3] == "." else f"{amount:.2f}"


def _figure(amount: Decimal) -> str:
    return f"{amount:,.{0 if amount == round(amount) else 2 if amount == round(amount, 2) else 3}f}"
