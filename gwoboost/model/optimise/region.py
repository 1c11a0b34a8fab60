"""The inputs that the bounds and rules allow, and how to bring any point back among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy import ndarray
lazy from scipy.optimize import Bounds, LinearConstraint, milp

from ...data.schema import Input
from ...messages.errors import UserError
from ...messages.values import listing
from .rules import Rule, RuleReader

PROJECTIONS = 40
TOLERANCE, PREDICTION_TOLERANCE = 1e-10, 1e-3  # shares of the ranges; a prediction cannot be hit exactly


@dataclass(frozen=True)
class Region:
    names: list[str]  # of the numeric inputs
    low: ndarray
    high: ndarray
    whole: ndarray
    choices: dict[str, list[str]]  # for each category
    reader: RuleReader
    rules: list[Rule]  # over the numeric inputs and then the targets, apart from plain bounds

    @classmethod
    def of(
        cls, inputs: Sequence[Input], targets: dict[str, float], texts: Sequence[str], past_the_range: bool
    ) -> Region:
        """`targets` gives the range of each, or 0 if that is unknown."""
        numeric = [item for item in inputs if item.categories is None]
        categories = {item.name: item.categories for item in inputs if item.categories is not None}
        names = [item.name for item in numeric]
        low, high = np.array([item.low for item in numeric]), np.array([item.high for item in numeric])
        lows = np.append(low, [-np.inf] * len(targets))
        reader = RuleReader([*names, *targets], lows, np.append(high - low, list(targets.values())), categories)
        choices = {name: list(values) for name, values in categories.items()}
        rules = []
        for text in texts:
            if allowed := reader.category_rule(text):
                choices[allowed[0]] = [value for value in choices[allowed[0]] if value in allowed[1]]
            else:
                rules += reader.rules(text)
        bounds = [rule for rule in rules if np.count_nonzero(rule.factors) == 1 and rule.factors[: len(names)].any()]
        least, most = _asked_bounds(bounds, len(names))
        if past_the_range:
            low, high = np.minimum(low, most), np.maximum(high, least)
            low[np.isfinite(least)], high[np.isfinite(most)] = -np.inf, np.inf
        beyond = (least <= most) & ((least > high) | (most < low))
        if beyond.any():
            j = beyond.argmax()
            raise UserError("optimise.out_of_range", name=names[j], low=low[j], high=high[j])
        whole = np.array([item.whole for item in numeric], bool) & ((least != most) | (least == least.round()))
        low, high = np.maximum(low, least), np.minimum(high, most)
        low, high = np.where(whole, np.ceil(low), low), np.where(whole, np.floor(high), high)
        rules = [rule for rule in rules if not any(rule is bound for bound in bounds)]
        region = cls(names=names, low=low, high=high, whole=whole, choices=choices, reader=reader, rules=rules)
        if not all(choices.values()) or not region._is_possible():
            raise UserError("optimise.impossible", rules=listing(texts, joint="semicolon"))
        return region

    @cached_property
    def _input_rules(self) -> list[Rule]:
        count = len(self.names)
        own = [rule for rule in self.rules if not rule.factors[count:].any()]
        return [Rule(rule.text, rule.factors[:count], rule.limit, rule.equality) for rule in own]

    def _is_possible(self) -> bool:
        if (self.low > self.high).any() or not self._input_rules:
            return bool((self.low <= self.high).all())
        limits = [LinearConstraint(r.factors, r.limit if r.equality else -np.inf, r.limit) for r in self._input_rules]
        solved = milp(
            0 * self.low,
            integrality=self.whole,
            bounds=Bounds(self.low, self.high),
            constraints=limits,
            options={"time_limit": 1},
        )
        return solved.status != 2

    def repaired(self, x: ndarray) -> ndarray:
        """Whole numbers are settled one at a time, so that the inputs still free can make up the difference."""
        free = self.high > self.low
        x = self._projected(x.clip(self.low, self.high), free)
        tied = np.any([rule.factors != 0 for rule in self._input_rules] or [np.zeros_like(free)], axis=0)
        for j in np.flatnonzero(self.whole & tied & free):
            x[:, j] = x[:, j].round()
            free[j] = False
            x = self._projected(x, free)
        return np.where(self.whole, x.round(), x)

    def _projected(self, x: ndarray, free: ndarray) -> ndarray:
        """Onto each broken rule in turn, moving the inputs that have room in proportion to their ranges."""
        weights = np.where(free, (self.high - self.low) ** 2, 0)
        for _ in range(PROJECTIONS):
            settled = True
            for rule in self._input_rules:
                excess = x @ rule.factors - rule.limit
                excess = excess if rule.equality else np.maximum(excess, 0)
                push = -excess[:, None] * rule.factors * weights
                push[((push < 0) & (x <= self.low)) | ((push > 0) & (x >= self.high))] = 0
                reach = push @ rule.factors
                rounding = 1e-12 * (abs(rule.factors) @ (self.high - self.low) + abs(rule.limit))
                moving = (reach != 0) & (abs(excess) > rounding)
                if moving.any():
                    step = push[moving] * (excess[moving] / reach[moving])[:, None]
                    x[moving] = (x[moving] - step).clip(self.low, self.high)
                    settled = False
            if settled:
                break
        return x

    def breach(self, values: ndarray, spreads: ndarray) -> ndarray:
        """By how much each row of inputs and predictions breaks the rules; 0 if it keeps them."""
        total = np.zeros(len(values))
        for rule in self.rules:
            excess = (values @ rule.factors - rule.limit) / (abs(rule.factors) @ spreads)
            on_a_prediction = rule.factors[len(self.names) :].any()
            slack = PREDICTION_TOLERANCE * rule.equality if on_a_prediction else TOLERANCE
            total += np.maximum((abs(excess) if rule.equality else excess) - slack, 0)
        return total


def _asked_bounds(bounds: list[Rule], count: int) -> tuple[ndarray, ndarray]:
    least, most = np.full(count, -np.inf), np.full(count, np.inf)
    for rule in bounds:
        j = int(np.flatnonzero(rule.factors)[0])
        value = rule.limit / rule.factors[j] + 0
        if rule.equality or rule.factors[j] > 0:
            most[j] = min(most[j], value)
        if rule.equality or rule.factors[j] < 0:
            least[j] = max(least[j], value)
    return least, most
