"""The report's wording, in English or Chinese, and its way of writing numbers and names."""

import math
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

WORDS = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
_TITLES = {"adaboost": "AdaBoost", "random-forest": "Random forest", "gradient-boosting": "Gradient boosting"}


@dataclass(frozen=True)
class Words:
    language: str

    def __call__(self, key: str, /, **values: Any) -> str:
        """`key` is section.name, or the name of a label."""
        section, _, name = key.rpartition(".")
        return WORDS[section or "label"][name][self.language == "zh"].format(**values)

    def listed(self, items: Iterable[object]) -> str:
        *first, last = map(str, items)
        return f"{self('comma').join(first)}{self('and')}{last}" if first else last


def title(method: str) -> str:
    """gwo-bp-adaboost → GWO-BP-AdaBoost"""
    parts = [method] if method in _TITLES else method.split("-")
    return "-".join(_TITLES.get(part) or (part.upper() if len(part) <= 4 else part.capitalize()) for part in parts)


def number(value: float) -> str:
    if not math.isfinite(value):
        return "n/a"
    return f"{value:.0f}" if 1000 <= abs(value) < 1e7 else f"{value:#.4g}" if abs(value) >= 1e-4 else f"{value:.3g}"


def with_spread(mean: float, sd: float) -> str:
    """The SD to as many decimals as the mean."""
    text = number(mean)
    if not math.isfinite(sd):
        return text
    return f"{text} ± {sd:.2g}" if "e" in text or not mean else f"{text} ± {sd:.{len(text.partition('.')[2])}f}"


def p_value(p: float) -> str:
    return "n/a" if math.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.3f}"
