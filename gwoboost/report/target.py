"""One target of a run, with the names and styles that all its tables and figures share."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..data.read.cells import split_unit
from ..experiment.analysis.results import Results
from ..messages.values import Message, say, sentences
from ..stored.trials import TargetTrial
from .blocks import Caption, Chart, Panel, Picture, Trace
from .fonts import Fonts
from .naming import input_title, title, with_unit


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
        return [trial for _, trial in self.results.fits[self.target]]

    @property
    def unit(self) -> str:
        return split_unit(self.target)[1]

    @cached_property
    def facts(self) -> dict[str, Any]:
        """What any caption may mention."""
        results = self.results
        seed = self.results.seeds[0]
        folded = results.config.split.folds
        several = len(results.trials) > 1
        seeds = say("label.runs", seeds=len(results.seeds))
        runs = seeds
        if folded:
            folds = say("label.folds", folds=len(self.fits) // len(results.seeds))
            runs = say("label.runs_of_folds", runs=seeds, folds=folds) if results.many_seeds else folds
        return {
            "target": split_unit(self.target)[0],
            "of": say("label.of_target", target=split_unit(self.target)[0]) if several else "",
            "method": title(self.main),
            "run": say("label.run_pooled" if folded else "label.run", seed=seed),
            "fit": say("label.run_fold" if folded else "label.run", seed=seed),
            "mean": say("label.mean_of", runs=runs) if len(self.fits) > 1 else "",
            "scored": sentences(
                [
                    say("label.mean_of", runs=seeds) if results.many_seeds else "",
                    say("note.pooled_test") if folded else "",
                ]
            ),
            "spread": say("label.spread", seeds=len(results.seeds)) if results.many_seeds else "",
            "seeds": len(results.seeds),
        }

    def caption(self, name: str, /, **facts: Any) -> Caption:
        return Caption.of(name, **self.facts | facts)

    def picture(
        self, name: str, panels: list[Panel], /, columns: int = 2, height: float = 5.5, **facts: Any
    ) -> Iterator[Picture]:
        """Nothing, if no panel has anything to show."""
        targets = list(self.results.trials)
        file = f"{name}_{targets.index(self.target) + 1}" if len(targets) > 1 else name
        if shown := [panel for panel in panels if panel.traces]:
            yield Picture(self.caption(name, **facts), Chart(file, shown, columns, height))

    def line(self, method: str, x: Any, y: Any, kind: str = "line") -> Trace:
        """In the method's own style."""
        others = [name for name in self.results.methods if name != self.main]
        style = 0 if method == self.main else 1 + [*others, method].index(method)
        return Trace(kind, self.fonts.text(title(method)), np.asarray(x), np.asarray(y), style)

    def axis(self, label: str = "named", unit: str | None = None) -> str:
        """A label that may name the target, with its unit."""
        name = self.fonts.name(split_unit(self.target)[0], "target")
        return self.measured(say(f"label.{label}", target=name), self.unit if unit is None else unit)

    def measured(self, name: Message | str, unit: str) -> str:
        return self.fonts.text(with_unit(name, self.fonts.name(unit, "")))

    def input_label(self, name: str, number: int) -> str:
        return self.fonts.name(input_title(split_unit(name)[0]), f"input {number + 1}")
