"""How the report writes names and numbers."""

import math
from collections.abc import Iterable

from ..fit.settings import Method
from ..messages.language import has_wording
from ..messages.values import Listing, Message, listed, say

_PARTS = {"adaboost": "AdaBoost", "average": "Average", "random": "Random", "sparrow": "SSA"}
METRICS = {"mse": "MSE", "rmse": "RMSE", "mae": "MAE", "r2": "R²"}


def title(method: str) -> str:
    """gwo-bp-adaboost → GWO-BP-AdaBoost"""
    if not Method.parse(method) and has_wording(f"baseline.{method}"):
        return str(say(f"baseline.{method}"))
    return "-".join(map(optimiser_title, method.split("-")))


def optimiser_title(name: str) -> str:
    if name != name.lower():  # the user's own capitals
        return name
    return _PARTS.get(name) or (name.upper() if len(name) <= 5 else name.capitalize())


def titles(methods: Iterable[str]) -> Listing:
    return listed(map(title, methods))


def number(value: float) -> str:
    if not math.isfinite(value):
        return "n/a"
    if 1000 <= abs(value) < 1e7:
        return f"{value:.0f}"
    return f"{value:#.4g}" if abs(value) >= 1e-4 else f"{value:.3g}"


def with_spread(mean: float, sd: float) -> str:
    """The SD to as many decimals as the mean."""
    text = number(mean)
    if not math.isfinite(sd):
        return text
    return f"{text} ± {sd:.2g}" if "e" in text or not mean else f"{text} ± {sd:.{len(text.partition('.')[2])}f}"


def p_value(p: float) -> str:
    if math.isnan(p):
        return "n/a"
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def span(counts: Iterable[int]) -> Message | str:
    """One number, or the range of several."""
    low, high = min(values := list(counts)), max(values)
    return f"{low:,}" if low == high else say("method.range", low=f"{low:,}", high=f"{high:,}")
