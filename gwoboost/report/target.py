"""One target of a run, with the names and styles that all its tables and figures share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..data.read.cells import split_unit
from ..experiment.analysis.results import Results
from ..messages.values import Message, say, sentences
from ..stored.trials import TargetTrial
from .blocks import Caption, Text, Trace
from .fonts import Fonts
from .naming import in_prose, input_title, number, title


@dataclass
class TargetReport:
    results: Results
    target: str
    fonts: Fonts = field(default_factory=Fonts)

    @property
    def main(self) -> str:
        return self.results.config.main_method

    @property
    def first(self) -> TargetTrial:
        """The first seed's trial, with its folds pooled."""
        return self.results.trials[self.target][0]

    @property
    def fits(self) -> list[TargetTrial]:
        return self.results.fits[self.target]

    @property
    def name(self) -> str:
        return split_unit(self.target)[0]

    @property
    def unit(self) -> str:
        return split_unit(self.target)[1]

    @property
    def column_unit(self) -> str:
        """Several targets share a table's header, so each has its unit beside its name."""
        return self.unit if len(self.results.trials) == 1 else ""

    def mean(self, method: str, metric: str = "rmse", part: str = "test") -> float:
        return self.results.mean(self.target, method, metric, part)

    def amount(self, value: float) -> str:
        return number(value, self.unit)

    @cached_property
    def rivals(self) -> list[str]:
        """The other methods, best first."""
        return sorted((method for method in self.results.methods if method != self.main), key=self.mean)

    @cached_property
    def leading_rivals(self) -> Sequence[str]:
        """Those that are no network come first, since the networks are steps toward the main method."""
        return sorted(self.rivals, key=self.results.config.networks.__contains__)

    @cached_property
    def facts(self) -> dict[str, Any]:
        """What any caption may mention."""
        results = self.results
        seed = results.seeds[0]
        folded = results.config.split.folds
        seeds = say("label.runs", seeds=len(results.seeds))
        runs = seeds
        if folded:
            folds = say("label.folds", folds=len(self.fits) // len(results.seeds))
            runs = say("label.runs_of_folds", runs=seeds, folds=folds) if results.many_seeds else folds
        over_seeds = say("label.mean_of", runs=seeds) if results.many_seeds else ""
        return {
            "target": self.name,
            "method": in_prose(self.main),
            "run": say("label.run_pooled" if folded else "label.run", seed=seed),
            "fit": say("label.run_fold" if folded else "label.run", seed=seed),
            "mean": say("label.mean_of", runs=runs) if len(self.fits) > 1 else "",
            "scored": sentences([over_seeds, say("note.pooled_test") if folded else ""]),
            "spread": say("label.spread", seeds=len(results.seeds)) if results.many_seeds else "",
            "seeds": len(results.seeds),
        }

    def caption(self, name: str, /, *discussion: Text, **facts: Any) -> Caption:
        return Caption.of(name, *discussion, **self.facts | facts)

    def say(self, name: str, /, **facts: Any) -> Message:
        """A sentence of the discussion."""
        return say(f"discussion.{name}", **self.facts | facts)

    def line(self, method: str, x: Any, y: Any, kind: str = "line") -> Trace:
        """In the method's own style."""
        others = [name for name in self.results.methods if name != self.main]
        style = 0 if method == self.main else 1 + [*others, method].index(method)
        return Trace(kind, self.fonts.name(title(method), f"#{style}"), np.asarray(x), np.asarray(y), style)

    def axis(self, label: str = "named") -> str:
        return self.fonts.axis(self.target, label)

    def input_label(self, name: str, number: int) -> str:
        return self.fonts.name(input_title(split_unit(name)[0]), f"input {number + 1}")
