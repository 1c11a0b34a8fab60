"""Why the main method predicts what it does: selected inputs, importance, SHAP values and partial dependence."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...data.read.cells import split_unit
from ...messages.values import Message, listed, say
from ...stored.trials import Dependence
from ..blocks import Block, Panel, Trace
from ..naming import input_title, typed
from ..sharing import Reports, passages, pictures
from ..target import TargetReport

INPUTS = 15
NAMED_INPUTS = 30
POINTS = 600
LEADERS, DIRECTED = 3, 5  # inputs that the text names, and whose direction it gives
FEWEST_ROWS = 8
STEADY, TENDING = 0.6, 0.4  # the rank correlation of an input with its SHAP values
CLEAR_TURN = 0.15  # of a curve's range, by which both its ends must lie beyond its extreme
NOISE = 1e-9  # of the target's SD; below it, no input moved any prediction


def explanation_blocks(reports: Reports) -> Iterator[Block]:
    if not _kept(reports[0]).empty:
        count = _kept(reports[0]).shape[1]
        height = 2 + 0.42 * count if count <= NAMED_INPUTS else 5.5
        yield from pictures("selection", reports, _selection, *passages(reports, _selection_text), height=height)
    explained = [report for report in reports if len(_ranking(report))]
    if not explained:
        return
    count = max(len(_ranking(report)) for report in explained)
    shap = explained[0].first.attribution
    how = say("note.exact" if shap.exact else "note.sampled", background=shap.background) if shap else ""
    cut = say("note.leading", shown=INPUTS) if count > INPUTS else ""
    height = max(4.5, 2 + 0.5 * min(count, INPUTS))
    name = "importance" if shap else "permutation"
    grey = say("note.grey") if shap and np.isnan(shap.inputs).all(axis=0).any() else ""
    notes: dict[str, Any] = {
        "how": how,
        "cut": cut,
        "grey": grey,
        "bars": say("note.bars") if reports[0].results.many_seeds else "",
    }
    yield from pictures(name, explained, _importance, *passages(explained, influences), **notes, height=height)
    columns = 2 if len(explained) == 1 else 3
    discussion = passages(explained, _dependence_text)
    yield from pictures("dependence", explained, _dependence, *discussion, columns=columns, height=5)


def _name(name: str) -> Message | str:
    return input_title(split_unit(name)[0])


def _kept(report: TargetReport) -> pd.DataFrame:
    """Whether each of the main method's searches kept each input."""
    network = report.results.config.networks.get(report.main)
    found = [trial.selections.get(network.optimiser or "") for trial in report.fits] if network else []
    return pd.DataFrame([selection.kept for selection in found if selection])


def _selection(report: TargetReport) -> Iterator[Panel]:
    shares = 100 * _kept(report).mean()
    names = list(shares.index)
    label = report.fonts.label
    if len(names) <= NAMED_INPUTS:
        yield Panel(label("kept"), "", [report.line(report.main, _labels(report, names), shares, "bars")])
        return
    numbers = [re.findall(r"\d+\.?\d*", name) for name in names]  # a spectrum's columns are named by their place in it
    named = report.results.spectra and all(len(each) == 1 for each in numbers)
    x = np.array(numbers, float).ravel() if named else np.arange(1, len(names) + 1)
    trace = report.line(report.main, x, shares, "stems")
    yield Panel(label("band_position" if named else "input_number"), label("kept"), [trace])


def _selection_text(report: TargetReport) -> Iterator[Message]:
    kept = _kept(report)
    yield report.say("selection", kept=kept.mean().sum(), total=kept.shape[1])


def _labels(report: TargetReport, names: Iterable[str]) -> np.ndarray:
    return np.array([report.input_label(name, number) for number, name in enumerate(names)], object)


def _sizes(report: TargetReport) -> pd.DataFrame:
    """Each input's mean absolute SHAP value in each run. A run that has no SHAP values gives its rises in RMSE."""
    found = [trial.importance for trial in report.results.trials[report.target] if trial.importance]
    sizes = [each.permutation if each.shap is None else each.shap for each in found]
    return pd.DataFrame(np.array(sizes), columns=found[0].features) if found else pd.DataFrame()


def _ranking(report: TargetReport) -> pd.Series:
    """The one that every sentence and figure follows, without the inputs that move no prediction."""
    means = _sizes(report).mean()
    return means[means > NOISE * report.first.variance**0.5].sort_values(ascending=False, kind="stable")


def _shap(report: TargetReport) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The first seed's SHAP values, and the inputs' own values beside them."""
    shap = report.first.attribution
    names = _sizes(report).columns
    values, inputs = (shap.values, shap.inputs) if shap else (None, None)
    return pd.DataFrame(values, columns=names, dtype=float), pd.DataFrame(inputs, columns=names, dtype=float)


def _importance(report: TargetReport) -> Iterator[Panel]:
    means = _ranking(report)[:INPUTS]
    labels = _labels(report, means.index)
    sizes = _sizes(report)[means.index]
    bars = Trace(
        "bars", "", labels, means.to_numpy(), style=0, margin=sizes.std().to_numpy() if len(sizes) > 1 else None
    )
    values, inputs = (frame[means.index][:POINTS] for frame in _shap(report))
    yield Panel(report.axis("mean_shap" if len(values) else "importance"), "", [bars])
    if len(values):
        ranks = ((inputs.rank() - 0.5) / inputs.count()).to_numpy().T
        swarm = Trace("swarm", report.fonts.label("input_rank"), labels, values.to_numpy().T, z=ranks)
        yield Panel(report.axis("shap"), "", [swarm])


def leaders(report: TargetReport) -> Iterator[Message]:
    ranking = _ranking(report)
    if len(ranking) > 1:
        named = ranking[: min(LEADERS, len(ranking) - 1)]
        share = 100 * named.sum() / ranking.sum()
        yield report.say("leaders", names=listed(map(_name, named.index)), count=len(named), share=share)


def influences(report: TargetReport) -> Iterator[Message]:
    """Which inputs matter, and which way the leading ones act."""
    yield from leaders(report)
    values, inputs = _shap(report)
    ways = defaultdict(list)
    for name in _ranking(report).index[:DIRECTED]:
        if len(values) >= FEWEST_ROWS and inputs[name].nunique() > 1 and values[name].nunique() > 1:
            trend = inputs[name].rank().corr(values[name].rank())
            ways[_way(trend)].append(_name(name))
    for way in ("rises", "falls", "mostly_rises", "mostly_falls", "mixed"):
        if way in ways:
            yield report.say(way, names=listed(ways[way]), count=len(ways[way]))


def _way(trend: float) -> str:
    way = "rises" if trend > 0 else "falls"
    return way if abs(trend) > STEADY else f"mostly_{way}" if abs(trend) > TENDING else "mixed"


def _curves(report: TargetReport) -> list[Dependence]:
    order = [*_ranking(report).index]
    curves = [each for each in report.first.dependences if len(each.features) == 1 and each.features[0] in order]
    return sorted(curves, key=lambda curve: order.index(curve.features[0]))


def _dependence(report: TargetReport) -> Iterator[Panel]:
    """Three curves and, for a lone target, the leading pair together."""
    axis = report.fonts.axis
    for curve in _curves(report)[:LEADERS]:
        values = curve.values[0]
        if isinstance(values[0], str) or len(values) == 2:
            texts = [value if isinstance(value, str) else typed(value) for value in values]
            names = np.array([report.fonts.name(text, f"#{n}") for n, text in enumerate(texts, 1)], object)
            trace = Trace("means", "", names, curve.predicted, style=0)
            yield Panel(report.axis("mean_predicted"), axis(curve.features[0]), [trace])
        else:
            trace = Trace("line", "", np.array(values), curve.predicted, style=0)
            yield Panel(axis(curve.features[0]), report.axis("mean_predicted"), [trace])
    pairs = [each for each in report.first.dependences if len(each.features) == 2 and len(report.results.trials) == 1]
    for pair in pairs:
        x, y = map(np.array, pair.values)
        if min(len(x), len(y)) > 2 and np.ptp(pair.predicted):
            trace = Trace("contour", report.axis("mean_predicted"), x, y, z=pair.predicted)
            yield Panel(axis(pair.features[0]), axis(pair.features[1]), [trace])


def _dependence_text(report: TargetReport) -> Iterator[Message]:
    for curve in [each for each in _curves(report) if not isinstance(each.values[0][0], str)][:1]:
        name, unit = split_unit(curve.features[0])
        start, end = (typed(float(f"{curve.values[0][place]:.4g}")) for place in (0, -1))
        first, last = map(report.amount, curve.predicted[[0, -1]])
        yield report.say(
            "dependence",
            name=name,
            start=f"{start} {unit}".strip(),
            end=f"{end} {unit}".strip(),
            first=first,
            last=last,
        )
    for curve in [each for each in _curves(report)[:LEADERS] if not isinstance(each.values[0][0], str)]:
        for kind, heights in (("trough", curve.predicted), ("peak", -curve.predicted)):
            if min(heights[0], heights[-1]) - heights.min() > CLEAR_TURN * np.ptp(heights):
                name, unit = split_unit(curve.features[0])
                place = typed(float(f"{curve.values[0][heights.argmin()]:.3g}"))
                yield report.say(kind, name=name, place=f"{place} {unit}".strip())
