"""Why the main method predicts what it does: selected inputs, importance, SHAP values and partial dependence."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...data.read.cells import split_unit
from ...messages.values import Message, listed, say
from ..blocks import Block, Panel, Picture, Trace
from ..naming import extent, input_title, number
from ..target import TargetReport

INPUTS = 15
NAMED_INPUTS = 30
POINTS = 600
NOISE = 1e-9  # of the target's SD; below it, no input moved any prediction


def explanation_blocks(report: TargetReport) -> Iterator[Block]:
    yield from _selection(report)
    shap = report.first.attribution
    if not shap or abs(shap.values).max() > NOISE * report.first.variance**0.5:
        for blocks in (_importance, _beeswarm, _dependence, _contour):
            yield from blocks(report)


def _name(name: str) -> Message | str:
    return input_title(split_unit(name)[0])


def _labels(report: TargetReport, names: tuple[str, ...], places: np.ndarray) -> np.ndarray:
    return np.array([report.input_label(names[place], place) for place in places], object)


def _leading(sizes: np.ndarray) -> np.ndarray:
    """Without the inputs that the method did not use."""
    return np.argsort(-sizes, kind="stable")[: np.clip(np.count_nonzero(sizes), 1, INPUTS)]


def _selection(report: TargetReport) -> Iterator[Picture]:
    network = report.results.config.networks.get(report.main)
    found = [trial.selections.get(network.optimiser or "") for trial in report.fits] if network else []
    kept = pd.DataFrame([selection.kept for selection in found if selection])
    if kept.empty:
        return
    names = tuple(kept)
    shares = 100 * kept.mean().to_numpy(float)
    label = report.fonts.label
    if len(names) <= NAMED_INPUTS:
        trace = report.line(report.main, _labels(report, names, np.arange(len(names))), shares, "bars")
        panel = Panel(label("kept"), "", [trace])
        height = 2 + 0.42 * len(names)
    else:  # along the axis of a spectrum, where its columns are named by it
        numbers = [re.findall(r"\d+\.?\d*", name) for name in names]
        named = report.results.spectra and all(len(each) == 1 for each in numbers)
        x = np.array(numbers, float).ravel() if named else np.arange(1, len(names) + 1)
        trace = report.line(report.main, x, shares, "stems")
        panel = Panel(label("band_position" if named else "input_number"), label("kept"), [trace])
        height = 5.5
    yield from report.picture("selection", [panel], columns=1, height=height, kept=shares.sum() / 100, total=len(names))


def _importance(report: TargetReport) -> Iterator[Picture]:
    found = [trial.importance for trial in report.fits if trial.importance]
    if not found:
        return
    if report.results.config.split.folds == "loo":  # one row says too little
        found = [trial.importance for trial in report.results.trials[report.target] if trial.importance]
    measures = {"importance": np.array([each.permutation for each in found])}
    if found[0].shap is not None:
        measures = {"mean_shap": np.array([each.shap for each in found])} | measures
    leading = _leading(next(iter(measures.values())).mean(axis=0))
    labels = _labels(report, found[0].features, leading)
    panels = []
    for name, values in measures.items():
        spread = values.std(axis=0, ddof=1)[leading] if len(found) > 1 else None
        panels.append(
            Panel(
                report.axis(name), "", [Trace("bars", "", labels, values.mean(axis=0)[leading], style=0, margin=spread)]
            )
        )
    facts = {
        "leaders": listed(_name(found[0].features[place]) for place in leading[:3]),
        "size": number(panels[0].traces[0].y[0], report.unit),
        "whiskers": say("note.whiskers", count=len(found)) if len(found) > 1 else "",
        "cut": say("note.leading", shown=len(leading), total=len(found[0].features))
        if len(found[0].features) > len(leading)
        else "",
    }
    yield from report.picture("importance", panels, columns=2, height=2.2 + 0.42 * len(leading), **facts)


def _beeswarm(report: TargetReport) -> Iterator[Picture]:
    shap, importance = report.first.attribution, report.first.importance
    if not (shap and importance):
        return
    leading = _leading(abs(shap.values).mean(axis=0))
    values = shap.values[:POINTS, leading].T
    inputs = pd.DataFrame(shap.inputs[:POINTS, leading])
    ranks = ((inputs.rank() - 0.5) / inputs.count()).to_numpy().T
    trace = Trace(
        "swarm", report.fonts.label("input_rank"), _labels(report, importance.features, leading), values, z=ranks
    )
    facts = {"leader": _name(importance.features[leading[0]]), **extent(values[0].min(), values[0].max(), report.unit)}
    how = say("note.exact" if shap.exact else "note.sampled", background=shap.background)
    facts["grey"] = say("note.grey") if np.isnan(ranks).any() else ""
    panel = Panel(report.axis("shap"), "", [trace])
    yield from report.picture(
        "shap", [panel], columns=1, height=max(4.5, 2 + 0.6 * len(leading)), rows=values.shape[1], how=how, **facts
    )


def _input_axis(report: TargetReport, name: str, number: int) -> str:
    return report.measured(report.input_label(name, number), split_unit(name)[1])


def _dependence(report: TargetReport) -> Iterator[Picture]:
    curves = [found for found in report.first.dependences if len(found.features) == 1]
    panels = []
    for place, curve in enumerate(curves):
        values = curve.values[0]
        axis = _input_axis(report, curve.features[0], place)
        if isinstance(values[0], str):
            names = np.array([report.fonts.name(str(value), f"#{n}") for n, value in enumerate(values, 1)], object)
            panels.append(Panel(report.axis("predicted"), axis, [Trace("means", "", names, curve.predicted, style=0)]))
        else:
            panels.append(
                Panel(axis, report.axis("predicted"), [Trace("line", "", np.array(values), curve.predicted, style=0)])
            )
    if curves:
        swing = number(np.ptp(curves[0].predicted), report.unit)
        yield from report.picture(
            "dependence", panels, columns=2, height=4.5, leader=_name(curves[0].features[0]), swing=swing
        )


def _contour(report: TargetReport) -> Iterator[Picture]:
    for pair in (found for found in report.first.dependences if len(found.features) == 2):
        x, y = map(np.array, pair.values)
        axes = [_input_axis(report, n, i) for i, n in enumerate(pair.features)]
        if min(len(x), len(y)) > 1 and np.ptp(pair.predicted):
            trace = Trace("contour", report.axis("predicted"), x, y, z=pair.predicted)
            ends = extent(pair.predicted.min(), pair.predicted.max(), report.unit)
            facts = {"pair": listed(map(_name, pair.features)), **ends}
            yield from report.picture("contour", [Panel(axes[0], axes[1], [trace])], columns=1, height=7, **facts)
