"""What each figure shows. The same numbers go to the drawing and to the workbook."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy import ndarray
from rich.cells import cell_len

from ..core.metrics import pearson
from ..experiment.results import Results
from ..messages.values import say
from ..runtime.sheets import printable
from .blocks import Chart, Panel, Trace
from .fonts import Fonts
from .naming import title

SAMPLES, POINTS, INPUTS = 200, 2000, 20  # the most that stay legible


def all_charts(results: Results, fonts: Fonts) -> dict[str, list[Chart]]:
    charts = {}
    for number, target in enumerate(results.trials, 1):
        suffix = f"_{number}" if len(results.trials) > 1 else ""
        made = _Charts(results, target, fonts).all()
        charts[target] = [replace(chart, name=chart.name + suffix, fonts=fonts.files) for chart in made if chart.panels]
    return charts


class _Charts:
    def __init__(self, results: Results, target: str, fonts: Fonts) -> None:
        self.results, self.fonts = results, fonts
        self.label = lambda name, **values: say(f"label.{name}", **values).text(fonts.language())
        self.target, self.trials = target, results.trials[target]
        self.first, self.main = self.trials[0], results.config.main
        self.outcome, self.style = self.first.outcomes[self.main], results.methods.index(self.main)
        self.name = self._name(target, "target")
        self.actual, self.predicted = self.first.parts["test"].actual, self.outcome.predicted["test"].values
        total, times = len(self.actual), self.first.parts["test"].times
        self.x = (np.arange(1, total + 1) if times is None else times)[:SAMPLES]
        self.x_label = self.label("sample" if times is None else "time")
        seeds = len(results.seeds)
        self.facts = {
            "method": title(self.main),
            "seed": results.seeds[0],
            "seeds": seeds,
            "shown": say("caption.shown", shown=SAMPLES, total=total) if total > SAMPLES else "",
            "mean": say("caption.mean", seeds=seeds) if seeds > 1 else "",
        }

    def all(self) -> list[Chart]:
        makers = (self._seeds, self._predictions, self._scatter, self._errors, self._convergence)
        return [make() for make in (*makers, self._training, self._learners, self._weak, self._importance)]

    def _name(self, name: str, stand_in: str) -> str:
        name = printable(name) if self.fonts.drawable(name) else stand_in
        while cell_len(name) > 30:
            name = name[:-2] + "…"
        return name

    def _chart(self, name: str, panels: list[Panel], **facts: Any) -> Chart:
        return Chart(name, str(say(f"caption.{name}", **self.facts, **facts)), [p for p in panels if p.traces])

    def _by_sample(self, label: str, values: ndarray, style: int | None, kind: str = "line") -> Trace:
        return Trace(kind, label, self.x, values[:SAMPLES], style)

    def _predictions(self) -> Chart:
        predicted = self._by_sample(title(self.main), self.predicted, self.style)
        traces = [self._by_sample(self.label("actual"), self.actual, None), predicted]
        if (upper := self.outcome.predicted["test"].upper) is not None:
            label = self.label("band", level=100 * (self.results.config.interval or 0))
            traces.append(replace(predicted, kind="band", label=label, margin=(upper - self.predicted)[:SAMPLES]))
        return self._chart("predictions", [Panel(self.x_label, self.name, traces)])

    def _scatter(self) -> Chart:
        inside = self.outcome.workings
        pairs = {
            part: np.array([self.first.parts[part].actual, self.outcome.predicted[part].values])
            for part in ("train", "test")
        }
        held = inside.held if inside else np.empty(0, int)
        parts = {"train": np.delete(pairs["train"], held, axis=1), "validation": pairs["train"][:, held]}
        parts |= {"test": pairs["test"], "all": np.hstack(list(pairs.values()))}
        panels = []
        for part, (actual, predicted) in parts.items():
            if len(actual):
                step, r = -(-len(actual) // POINTS), pearson(actual, predicted)
                points = Trace("points", self.label(part), actual[::step], predicted[::step], self.style)
                heading = f"{self.label(part)}: R = {r:.4f}".replace("nan", "n/a")
                panels.append(
                    Panel(self.label("actual_of", target=self.name), self.label("predicted"), [points], heading)
                )
        caveat = ""
        return self._chart("scatter", panels, most=POINTS, validation=caveat)

    def _errors(self) -> Chart:
        errors, label = self.predicted - self.actual, self.label
        middle = np.round(errors, 12 - int(np.log10(abs(self.actual).max() or 1)))  # rounding noise cannot be binned
        counts, edges = np.histogram(middle, int(np.clip(len(errors) ** 0.5 * 1.5, 5, 40)))
        histogram = Trace("histogram", title(self.main), (edges[1:] + edges[:-1]) / 2, counts, self.style)
        by_sample = Panel(
            self.x_label, label("error"), [self._by_sample(title(self.main), errors, self.style, "stems")]
        )
        return self._chart("errors", [by_sample, Panel(label("error"), label("count"), [histogram])])

    def _convergence(self) -> Chart:
        traces, networks = [], self.results.config.networks
        for optimiser, found in self.first.searches.items():
            history = np.mean([trial.searches[optimiser].history for trial in self.trials], axis=0)
            user = next(name for name, method in networks.items() if method.optimiser == optimiser)
            if len(found.history):
                traces.append(
                    Trace("line", title(user), np.arange(len(history)), history, self.results.methods.index(user))
                )
        panel = Panel(self.label("iteration"), self.label("fitness"), traces)
        return self._chart("convergence", [panel], population=self.results.config.search.population)

    def _training(self) -> Chart:
        panels = []
        for method in dict.fromkeys(name for name in ("bp", self.main) if name in self.first.outcomes):
            if inside := self.first.outcomes[method].workings:
                epochs, style = np.arange(len(inside.curve)), self.results.methods.index(method)
                traces = [
                    Trace("line", self.label(part), epochs, errors, style, variant=part == "train")
                    for part, errors in zip(("train", "validation"), inside.curve.T, strict=True)
                    if np.isfinite(errors).any()
                ]
                log = bool(np.nanmin(inside.curve) > 0)
                panels.append(Panel(self.label("epoch"), self.label("scaled_loss"), traces, title(method), log))
        return self._chart("training", panels)

    def _learners(self) -> Chart:
        traces: dict[str, list[Trace]] = {"train": [], "test": []}
        for style, method in enumerate(self.results.methods):
            insides = [trial.outcomes[method].workings for trial in self.trials]
            if stages := [inside.boosting.stages for inside in insides if inside and inside.boosting]:
                counts = np.arange(max(map(len, stages)))
                mean = np.mean([stage[counts.clip(max=len(stage) - 1)] for stage in stages], axis=0)
                for part, errors in zip(traces, mean.T, strict=True):
                    traces[part].append(Trace("line", title(method), counts + 1, errors, style))
        return self._chart(
            "learners", [Panel(self.label("learners"), "RMSE", t, self.label(p)) for p, t in traces.items()]
        )

    def _weak(self) -> Chart:
        traces = []
        if (inside := self.outcome.workings) and inside.boosting:
            traces.append(self._by_sample(self.label("members_mean"), inside.boosting.member_error, None))
            traces.append(self._by_sample(title(self.main), abs(self.predicted - self.actual), self.style))
        return self._chart("weak", [Panel(self.x_label, self.label("absolute_error"), traces)])

    def _seeds(self) -> Chart:
        results = self.results
        traces = [
            Trace("box", title(method), np.array(results.seeds), results.by_seed(self.target, method, "rmse"), style)
            for style, method in enumerate(results.methods if results.many_seeds else [])
        ]
        return self._chart("seeds", [Panel(self.label("test_rmse"), "", traces)])

    def _importance(self) -> Chart:
        ranked = sorted(
            enumerate(
                zip(found.features, found.permutation, strict=True) if (found := self.first.importance) else [], 1
            ),
            key=lambda item: -item[1][1],
        )[:INPUTS]
        names = np.array([self._name(name, f"input {number}") for number, (name, _) in ranked], object)
        traces = [Trace("bars", title(self.main), names, np.array([item[1][1] for item in ranked]), self.style)]
        return self._chart("importance", [Panel(self.label("importance"), "", traces if ranked else [])], most=INPUTS)


def chart_rows(chart: Chart) -> Iterator[Any]:
    """An X and a Y column for each trace, as Origin takes them."""
    columns: list[list[Any]] = []
    for panel in chart.panels:
        for trace in panel.traces:
            x, y = {"box": ("seed", panel.x_label), "bars": ("input", panel.x_label)}.get(
                trace.kind, (panel.x_label, panel.y_label)
            )
            name = " | ".join(filter(None, (panel.title, trace.label, y)))
            columns.append([x, *trace.x.tolist()])
            if trace.margin is None:
                columns.append([name, *trace.y.tolist()])
            else:
                columns += [
                    [f"{name} ({side})", *(trace.y + sign * trace.margin).tolist()]
                    for side, sign in (("lower", -1), ("upper", 1))
                ]
    return zip_longest(*columns)
