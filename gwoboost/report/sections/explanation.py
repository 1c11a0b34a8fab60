"""Why the main method predicts what it does: selected inputs, importance, SHAP values and partial dependence."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...data.read.cells import split_unit
from ...messages.values import Message, listed, say
from ..blocks import Block, Panel, Picture, Trace
from ..naming import extent, input_title, number
from ..target import Subject

INPUTS, NAMED_INPUTS, POINTS = 15, 30, 600
NOISE = 1e-9  # of the target's SD; below it, no input moved any prediction


def explanation_blocks(subject: Subject) -> Iterator[Block]:
    yield from _selection(subject)
    shap = subject.first.attribution
    if not shap or abs(shap.values).max() > NOISE * subject.first.variance**0.5:
        for blocks in (_importance, _beeswarm, _dependence, _contour):
            yield from blocks(subject)


def _name(name: str) -> Message | str:
    return input_title(split_unit(name)[0])


def _labels(subject: Subject, names: tuple[str, ...], places: np.ndarray) -> np.ndarray:
    return np.array([subject.input_label(names[place], place) for place in places], object)


def _leading(sizes: np.ndarray) -> np.ndarray:
    """Without the inputs that the method did not use."""
    return np.argsort(-sizes, kind="stable")[: np.clip(np.count_nonzero(sizes), 1, INPUTS)]


def _selection(subject: Subject) -> Iterator[Picture]:
    network = subject.results.config.networks.get(subject.main)
    found = [trial.selections.get(network.optimiser or "") for trial in subject.fits] if network else []
    kept = pd.DataFrame([selection.kept for selection in found if selection])
    if kept.empty:
        return
    names, shares, label = tuple(kept), 100 * kept.mean().to_numpy(float), subject.fonts.label
    if len(names) <= NAMED_INPUTS:
        trace = subject.line(subject.main, _labels(subject, names, np.arange(len(names))), shares, "bars")
        panel, height = Panel(label("kept"), "", [trace]), 2 + 0.42 * len(names)
    else:  # along the axis of a spectrum, where its columns are named by it
        numbers = [re.findall(r"\d+\.?\d*", name) for name in names]
        named = subject.results.spectra and all(len(each) == 1 for each in numbers)
        x = np.array(numbers, float).ravel() if named else np.arange(1, len(names) + 1)
        trace = subject.line(subject.main, x, shares, "stems")
        panel, height = Panel(label("band_position" if named else "input_number"), label("kept"), [trace]), 5.5
    yield from subject.picture("selection", [panel], 1, height, kept=shares.sum() / 100, total=len(names))


def _importance(subject: Subject) -> Iterator[Picture]:
    found = [trial.importance for trial in subject.fits if trial.importance]
    if not found:
        return
    if subject.results.config.split.folds == "loo":  # one row says too little
        found = [trial.importance for trial in subject.results.trials[subject.target] if trial.importance]
    measures = {"importance": np.array([each.permutation for each in found])}
    if found[0].shap is not None:
        measures = {"mean_shap": np.array([each.shap for each in found])} | measures
    leading = _leading(next(iter(measures.values())).mean(axis=0))
    labels, panels = _labels(subject, found[0].features, leading), []
    for name, values in measures.items():
        spread = values.std(axis=0, ddof=1)[leading] if len(found) > 1 else None
        panels.append(
            Panel(subject.axis(name), "", [Trace("bars", "", labels, values.mean(axis=0)[leading], 0, spread)])
        )
    facts = {
        "leaders": listed(_name(found[0].features[place]) for place in leading[:3]),
        "size": number(panels[0].traces[0].y[0], subject.unit),
        "whiskers": say("note.whiskers", count=len(found)) if len(found) > 1 else "",
        "cut": say("note.leading", shown=len(leading), total=len(found[0].features))
        if len(found[0].features) > len(leading)
        else "",
    }
    yield from subject.picture("importance", panels, 2, 2.2 + 0.42 * len(leading), **facts)


def _beeswarm(subject: Subject) -> Iterator[Picture]:
    shap, importance = subject.first.attribution, subject.first.importance
    if not (shap and importance):
        return
    leading = _leading(abs(shap.values).mean(axis=0))
    values, inputs = shap.values[:POINTS, leading].T, pd.DataFrame(shap.inputs[:POINTS, leading])
    ranks = ((inputs.rank() - 0.5) / inputs.count()).to_numpy().T
    trace = Trace(
        "swarm", subject.fonts.label("input_rank"), _labels(subject, importance.features, leading), values, z=ranks
    )
    facts = {"leader": _name(importance.features[leading[0]]), **extent(values[0].min(), values[0].max(), subject.unit)}
    how = say("note.exact" if shap.exact else "note.sampled", background=shap.background)
    facts["grey"] = say("note.grey") if np.isnan(ranks).any() else ""
    panel = Panel(subject.axis("shap"), "", [trace])
    yield from subject.picture(
        "shap", [panel], 1, max(4.5, 2 + 0.6 * len(leading)), rows=values.shape[1], how=how, **facts
    )


def _input_axis(subject: Subject, name: str, number: int) -> str:
    return subject.measured(subject.input_label(name, number), split_unit(name)[1])


def _dependence(subject: Subject) -> Iterator[Picture]:
    curves, panels = [found for found in subject.first.dependences if len(found.features) == 1], []
    for place, curve in enumerate(curves):
        values, axis = curve.values[0], _input_axis(subject, curve.features[0], place)
        if isinstance(values[0], str):
            names = np.array([subject.fonts.name(str(value), f"#{n}") for n, value in enumerate(values, 1)], object)
            panels.append(Panel(subject.axis("predicted"), axis, [Trace("means", "", names, curve.predicted, 0)]))
        else:
            panels.append(
                Panel(axis, subject.axis("predicted"), [Trace("line", "", np.array(values), curve.predicted, 0)])
            )
    if curves:
        swing = number(np.ptp(curves[0].predicted), subject.unit)
        yield from subject.picture("dependence", panels, 2, 4.5, leader=_name(curves[0].features[0]), swing=swing)


def _contour(subject: Subject) -> Iterator[Picture]:
    for pair in (found for found in subject.first.dependences if len(found.features) == 2):
        (x, y), axes = map(np.array, pair.values), [_input_axis(subject, n, i) for i, n in enumerate(pair.features)]
        if min(len(x), len(y)) > 1 and np.ptp(pair.predicted):
            trace = Trace("contour", subject.axis("predicted"), x, y, z=pair.predicted)
            ends = extent(pair.predicted.min(), pair.predicted.max(), subject.unit)
            facts = {"pair": listed(map(_name, pair.features)), **ends}
            yield from subject.picture("contour", [Panel(axes[0], axes[1], [trace])], 1, 7, **facts)
