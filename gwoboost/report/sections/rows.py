"""The first seed's predictions, row by row."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy import ndarray

from ...core.metrics import NEAR_ZERO, measure
from ...messages.values import Message, say
from ..blocks import Block, Panel, ReportTable, Trace
from ..fonts import Fonts
from ..naming import UNDEFINED, column, in_prose, number, numeral, with_unit
from ..sharing import Reports, passages, pictures, table
from ..target import TargetReport

LISTED_ROWS = 30
DRAWN_ROWS = 1000
POINTS = 2000
PARITY_PANELS = 3
FLAT_SLOPE = 0.9


def row_blocks(reports: Reports, by_day: bool) -> Iterator[Block]:
    """`by_day` is whether the report shows whole days of a series instead of all its test rows."""
    first = reports[0]
    counts = [len(report.first.parts["test"].rows) for report in reports]
    if max(counts) <= LISTED_ROWS:
        yield table(reports, _listed)
    if not by_day:
        order = say("note.in_time_order" if first.results.chronological else "note.by_size")
        thinned = say("note.some_drawn", most=DRAWN_ROWS) if max(counts) > DRAWN_ROWS else ""
        discussion = passages(reports, _errors_text)
        yield from pictures("predictions", reports, _predictions, *discussion, order=order, thinned=thinned)
    thinned = say("note.thinned", most=POINTS) if max(counts) > POINTS else ""
    columns = min(PARITY_PANELS, len(first.results.methods))
    discussion = passages(reports, _parity_text)
    yield from pictures("scatter", reports, _parities, *discussion, columns=columns, height=5.6, thinned=thinned)


def predicted_by(report: TargetReport, method: str) -> ndarray:
    return report.first.outcomes[method].predicted["test"].values


def errors_of(report: TargetReport, method: str) -> ndarray:
    return predicted_by(report, method) - report.first.parts["test"].actual


def _listed(report: TargetReport) -> ReportTable:
    part = report.first.parts["test"]
    order = np.argsort(part.rows, kind="stable")
    actual = part.actual[order]
    error = errors_of(report, report.main)[order]
    shares = 100 * error / np.where(abs(actual) > NEAR_ZERO * abs(actual).mean(), abs(actual), np.nan)
    percents = [numeral(share, "z.2f").replace("nan", UNDEFINED) for share in shares]
    cells = np.reshape(column([*actual, *(actual + error), *error], like=actual), (3, -1)).tolist()
    names = [with_unit(say(f"label.{name}"), report.column_unit) for name in ("actual", "predicted", "error")]
    header = [say("label.row"), *names, with_unit(say("label.relative_error"), "%")]
    rows = list(zip(map(str, part.rows[order]), *cells, percents, strict=True))
    return ReportTable(report.caption("rows"), header, rows)


def band(report: TargetReport, x: ndarray, rows: ndarray) -> list[Trace]:
    """The main method's intervals on those test rows, if it has any."""
    bounds = report.first.outcomes[report.main].predicted["test"]
    if bounds.lower is None or bounds.upper is None:
        return []
    low, high = bounds.lower[rows], bounds.upper[rows]
    label = report.fonts.label("band", level=100 * (report.results.config.interval or 0))
    return [Trace("band", label, x, (low + high) / 2, style=0, margin=(high - low) / 2)]


def _predictions(report: TargetReport) -> Iterator[Panel]:
    """A line may join rows in time order. Others are put in order of their actual values."""
    part = report.first.parts["test"]
    label = report.fonts.label
    in_order = report.results.chronological
    times = part.times if part.times is not None and len(np.unique(part.times)) == len(part.times) else None
    if in_order:
        rows = np.arange(len(part.rows))[:DRAWN_ROWS]
    else:
        rows = np.argsort(part.actual, kind="stable")[:: -(-len(part.rows) // DRAWN_ROWS)]
    x = np.arange(1, len(rows) + 1) if times is None else times[rows]
    predicted = predicted_by(report, report.main)[rows]
    traces = [Trace("line" if in_order else "curve", label("actual"), x, part.actual[rows])]
    traces += [report.line(report.main, x, predicted, "line" if in_order else "points"), *band(report, x, rows)]
    yield Panel(label("sample" if times is None else "time"), report.axis(), traces)

    errors = errors_of(report, report.main)
    rounded = np.round(errors, 12 - int(np.log10(abs(part.actual).max() or 1)))  # noise cannot be binned
    counts, edges = np.histogram(rounded, int(np.clip(len(rounded) ** 0.5 * 1.5, 5, 40)))
    histogram = report.line(report.main, (edges[1:] + edges[:-1]) / 2, counts, "histogram")
    yield Panel(report.axis("error"), label("count"), [histogram])


def _errors_text(report: TargetReport) -> Iterator[Message]:
    errors = errors_of(report, report.main)
    sizes = {"most": np.quantile(abs(errors), 0.9, method="higher"), "largest": abs(errors).max()}
    yield report.say("errors", **{name: report.amount(size) for name, size in sizes.items()})
    yield from bias_text(errors, report.unit)


def bias_text(errors: ndarray, unit: str) -> Iterator[Message]:
    if bias := errors.mean():
        size = f"{column([abs(bias)], digits=2)[0]}\xa0{unit}".strip()
        yield say("discussion.too_high" if bias > 0 else "discussion.too_low", bias=size)


def _slope(actual: ndarray, predicted: ndarray) -> float:
    return np.cov(actual, predicted)[0, 1] / actual.var(ddof=1) if np.ptp(actual) else np.nan


def parity_panels(target: str, actual: ndarray, traces: list[Trace], fonts: Fonts) -> Iterator[Panel]:
    """One for each trace of predictions, all over the same range."""
    ends = np.quantile([actual, *(trace.y for trace in traces)], [0, 1])
    step = -(-len(actual) // POINTS)
    for trace in traces:
        drawn = [replace(trace, label="", x=actual[::step], y=trace.y[::step])]
        drawn.append(Trace("guide", fonts.label("diagonal"), ends, ends))
        heading = trace.label
        if np.ptp(actual):
            extremes = np.quantile(actual, [0, 1])
            line = trace.y.mean() + _slope(actual, trace.y) * (extremes - actual.mean())
            drawn.append(Trace("curve", fonts.label("fitted_line"), extremes, line))
            scores = measure(actual, trace.y, 1)
            text = fonts.label("parity_scores", r2=number(scores["r2"]), rmse=number(scores["rmse"]))
            drawn.append(Trace("remark", text, ends, ends))
        yield Panel(fonts.axis(target, "actual_of"), fonts.axis(target, "predicted_of"), drawn, heading, square=True)


def _parities(report: TargetReport) -> Iterator[Panel]:
    actual = report.first.parts["test"].actual
    methods = [report.main, *report.leading_rivals][:PARITY_PANELS]
    traces = [report.line(method, actual, predicted_by(report, method), "points") for method in methods]
    return parity_panels(report.target, actual, traces, report.fonts)


def _parity_text(report: TargetReport) -> Iterator[Message]:
    slope = _slope(report.first.parts["test"].actual, predicted_by(report, report.main))
    if np.isfinite(slope):
        kind = "flat_slope" if slope < FLAT_SLOPE else "steep_slope" if slope > 2 - FLAT_SLOPE else "true_slope"
        yield report.say(kind, slope=numeral(slope, "z.2f"))
    own = report.first.outcomes[report.main].metrics["test"]["rmse"]
    for rival in report.leading_rivals[: PARITY_PANELS - 1]:
        theirs = report.first.outcomes[rival].metrics["test"]["rmse"]
        if (theirs - own) * (report.mean(rival) - report.mean(report.main)) < 0 and number(theirs) != number(own):
            side = say("discussion.side_lower" if theirs < own else "discussion.side_higher")
            sizes = {"theirs": report.amount(theirs), "own": report.amount(own)}
            yield report.say("run_reverses", rival=in_prose(rival), side=side, **sizes)
