"""How the report writes names and numbers."""

import math
import re
from collections.abc import Iterable

from ..core.metrics import METRICS
from ..fit.settings import Method
from ..messages.language import has_wording
from ..messages.values import Listing, Message, listed, say

_PARTS = {"adaboost": "AdaBoost", "average": "Average", "random": "Random", "sparrow": "SSA"}
UNDEFINED = "—"
NO_SPREAD = 1e-12  # of the mean: a method that every run repeats has no SD to show
DIGIT_SPACE = "\u2007"
POINT_SPACE = "\u2008"


def title(method: str) -> Message | str:
    """gwo-bp-adaboost → GWO-BP-AdaBoost"""
    if Method.parse(method):
        return "-".join(map(optimiser_title, method.split("-")))
    return say(f"baseline.{method}") if has_wording(f"baseline.{method}") else method


def in_prose(method: str) -> Message | str:
    """Without a capital that only begins the name."""
    return say(f"baseline.{method}_in_prose") if has_wording(f"baseline.{method}_in_prose") else title(method)


def input_title(name: str) -> Message | str:
    """The inputs that we made from the time column have names of our own."""
    return say(f"method.{name[1:-1]}") if name in ("[hour]", "[weekday]", "[season]") else name


def with_unit(name: Message | str, unit: str) -> Message | str:
    if not unit:
        return name
    return say("label.with_compound_unit" if re.search("[/·* ]", unit) else "label.with_unit", name=name, unit=unit)


def unit_of(metric: str, unit: str) -> str:
    squared = f"{unit}²" if unit.isalpha() else f"({unit})²"
    units = {"target": unit, "target²": unit and squared, "%": "%", "": ""}
    return units[METRICS[metric].unit]


def metric_title(metric: str, unit: str) -> Message | str:
    return with_unit(say(f"label.{metric}"), unit_of(metric, unit))


def optimiser_title(name: str) -> str:
    if name != name.lower():  # the user's own capitals
        return name
    return _PARTS.get(name) or (name.upper() if len(name) <= 5 else name.capitalize())


def titles(methods: Iterable[str], joint: str = "and") -> Listing:
    return listed(map(in_prose, methods), joint=joint)


def numeral(value: float, form: str) -> str:
    """With real minus signs."""
    return format(value, form).replace("-", "−")


def extent(low: float, high: float, unit: str) -> dict[str, str]:
    """The two ends of a range, for a sentence. The unit comes once, at the end."""
    first, last = column([low, high])
    return {"low": first, "high": f"{last} {unit}".strip()}


def typed(value: float) -> str:
    """A measured value, without the zeros that nobody wrote."""
    return numeral(float(f"{value:.5g}"), ".12g")


def change(value: float, reference: float) -> Message:
    """12.0% lower"""
    percent = 100 * (value / reference - 1) if reference else math.nan
    if not abs(percent) >= 0.05:
        return say("discussion.same" if value == reference or reference else "discussion.above_zero")
    return say("discussion.lower" if percent < 0 else "discussion.higher", percent=abs(percent))


def percent_change(value: float, reference: float) -> str:
    return numeral(100 * (value / reference - 1), "+z.1f").replace("+0.0", "0.0") if reference else UNDEFINED


def number(value: float, unit: str = "") -> str:
    return f"{column([value])[0]}\xa0{unit}".strip()


def column(
    values: Iterable[float],
    spreads: Iterable[float] | None = None,
    digits: int = 4,
    like: Iterable[float] | None = None,
) -> list[str]:
    """Numbers, or means ± SDs, whose decimal points line up when set to the right. `like` decides the decimals."""
    means = list(values)
    sizes = sorted(abs(value) for value in (means if like is None else like) if math.isfinite(value) and value)
    typical = max(sizes[0], sizes[len(sizes) // 2] / 10) if sizes else 1
    plain = not sizes or (typical >= 1e-4 and sizes[-1] < 1e9)
    form = f"z.{max(0, digits - 1 - math.floor(math.log10(typical)))}f" if plain else ".2e"
    texts = [numeral(value, form) if math.isfinite(value) else UNDEFINED for value in means]
    if spreads is None:
        return texts
    pairs = zip(means, spreads, strict=True)
    sds = [numeral(sd, form) if sd > NO_SPREAD * abs(mean) else "" for mean, sd in pairs]
    widest = max(map(len, sds))
    blank = DIGIT_SPACE * (widest + 1) + POINT_SPACE if widest else ""  # about as wide as an SD with its sign and point
    return [
        f"{text} ± {sd:{DIGIT_SPACE}>{widest}}" if sd else text + blank for text, sd in zip(texts, sds, strict=True)
    ]


def p_value(p: float) -> str:
    if math.isnan(p):
        return UNDEFINED
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def p_phrase(p: float) -> str:
    """To follow the letter p."""
    return p_value(p) if p < 0.001 else f"= {p_value(p)}"


def span(counts: Iterable[int]) -> Message | str:
    """One number, or the range of several."""
    low, high = min(values := list(counts)), max(values)
    return f"{low:,}" if low == high else say("method.range", low=f"{low:,}", high=f"{high:,}")
