"""How close the predictions are: row by row, seed by seed, and by steps ahead."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy import ndarray

from ...core.metrics import NEAR_ZERO, measure
from ...messages.values import say
from ..blocks import Block, Panel, Picture, ReportTable, Text, Trace
from ..naming import UNDEFINED, column, extent, metric_title, number, numeral, span, title, with_unit
from ..scores import best_cells, interval_table, metric_table, tests_table
from ..target import TargetReport
from ..verdict import mean_rmse

LISTED_ROWS, DRAWN_ROWS, POINTS, RIVALS, LISTED_STEPS = 30, 1000, 2000, 3, 6


def accuracy_blocks(report: TargetReport) -> Iterator[Block]:
    results = report.results
    rows = _TestRows(report)
    yield from (metric_table(report, part, title) for part in ("test", "train"))
    if results.against_main(report.target):
        yield tests_table(report, title)
    if results.config.interval:
        yield interval_table(report, title)
    if results.many_seeds:
        yield from _seeds(report)
    if len(rows.actual) <= LISTED_ROWS:
        yield rows.table()
    yield from (*rows.predictions(), *_scatter(report), *rows.errors(), *rows.learners())
    if report.first.horizons:
        yield from _horizons(report)


class _TestRows:
    """The first seed's, in the order of time or else of the table."""

    def __init__(self, report: TargetReport) -> None:
        self.report = report
        self.label = report.fonts.label
        part = report.first.parts["test"]
        timed = part.times is not None and len(np.unique(part.times)) == len(part.times)  # several series repeat them
        self.order = np.argsort(part.times if timed and part.times is not None else part.rows, kind="stable")
        self.numbers, self.actual = part.rows[self.order], part.actual[self.order]
        self.error = self.predicted(report.main) - self.actual
        total = len(self.actual)
        self.x = (np.sort(part.times) if timed and part.times is not None else np.arange(1, total + 1))[:DRAWN_ROWS]
        self.x_label = self.label("time" if timed else "sample")
        self.shown = say("note.shown", shown=DRAWN_ROWS, total=total) if total > DRAWN_ROWS else ""

    def predicted(self, method: str) -> ndarray:
        return self.report.first.outcomes[method].predicted["test"].values[self.order]

    def _line(self, method: str, values: ndarray, kind: str = "line") -> Trace:
        return self.report.line(method, self.x, values[:DRAWN_ROWS], kind)

    def table(self) -> ReportTable:
        report = self.report
        size = abs(self.actual)
        shares = 100 * self.error / np.where(size > NEAR_ZERO * size.mean(), size, np.nan)
        percents = [numeral(share, "z.2f").replace("nan", UNDEFINED) for share in shares]
        values = column([*self.actual, *(self.actual + self.error), *self.error], like=self.actual)
        cells = np.reshape(values, (3, -1)).tolist()
        header = [
            say("label.row"),
            *(with_unit(say(f"label.{n}"), report.unit) for n in ("actual", "predicted", "error")),
        ]
        header.append(with_unit(say("label.relative_error"), "%"))
        rows = list(zip(map(str, self.numbers), *cells, percents, strict=True))
        return ReportTable(report.caption("rows", largest=number(abs(self.error).max(), report.unit)), header, rows)

    def predictions(self) -> Iterator[Picture]:
        report = self.report
        errors = mean_rmse(self.report.results, self.report.target)
        actual = Trace("line", self.label("actual"), self.x, self.actual[:DRAWN_ROWS])
        own = [actual, self._line(report.main, self.predicted(report.main))]
        bounds = report.first.outcomes[report.main].predicted["test"]
        if bounds.lower is not None and bounds.upper is not None:
            low, high = (ends[self.order][:DRAWN_ROWS] for ends in (bounds.lower, bounds.upper))
            label = self.label("band", level=100 * (report.results.config.interval or 0))
            own.append(replace(own[1], kind="band", label=label, y=(low + high) / 2, margin=(high - low) / 2))
        rivals = sorted(errors.keys() - {report.main}, key=lambda name: (errors[name], name))
        others = [self._line(name, self.predicted(name)) for name in rivals[:RIVALS]]
        panels = [Panel(self.x_label, report.axis(), traces) for traces in (own, [actual, *others] if others else [])]
        cut = say("note.best_rivals", count=RIVALS) if len(rivals) > RIVALS else ""
        rmse = number(report.first.outcomes[report.main].metrics["test"]["rmse"], report.unit)
        return report.picture(
            "predictions", panels, columns=1, height=4.8, shown=self.shown, cut=cut, rmse=rmse, rows=len(self.actual)
        )

    def errors(self) -> Iterator[Picture]:
        report = self.report
        axis = self.report.axis("error")
        rounded = np.round(self.error, 12 - int(np.log10(abs(self.actual).max() or 1)))  # noise cannot be binned
        counts, edges = np.histogram(rounded, int(np.clip(len(rounded) ** 0.5 * 1.5, 5, 40)))
        histogram = report.line(report.main, (edges[1:] + edges[:-1]) / 2, counts, "histogram")
        panels = [
            Panel(self.x_label, axis, [self._line(report.main, self.error, "stems")]),
            Panel(axis, self.label("count"), [histogram]),
        ]
        bias, largest = (number(value, report.unit) for value in (self.error.mean(), abs(self.error).max()))
        return report.picture("errors", panels, shown=self.shown, bias=bias, largest=largest)

    def learners(self) -> Iterator[Picture]:
        report = self.report
        details = self.report.first.outcomes[self.report.main].details
        if details and details.boosting and not report.results.config.split.folds:
            theirs = details.boosting.member_error[self.order]
            members = Trace("line", self.label("members_mean"), self.x, theirs[:DRAWN_ROWS])
            panel = Panel(
                self.x_label, report.axis("absolute_error"), [members, self._line(report.main, abs(self.error))]
            )
            own, mean = (number(errors.mean(), report.unit) for errors in (abs(self.error), theirs))
            yield from report.picture("weak", [panel], shown=self.shown, own=own, theirs=mean)


def _scatter(report: TargetReport) -> Iterator[Picture]:
    panels = []
    outcome = report.first.outcomes[report.main]
    fonts = report.fonts
    for part in ("test",) if report.results.config.split.folds else ("train", "test"):
        actual = report.first.parts[part].actual
        predicted = outcome.predicted[part].values
        step = -(-len(actual) // POINTS)
        ends = np.array([actual.min(), actual.max()])
        traces = [report.line(report.main, actual[::step], predicted[::step], "points")]
        traces.append(Trace("guide", fonts.label("diagonal"), ends, ends))
        heading = fonts.label(part)
        scores = measure(actual, predicted, 1)
        if np.ptp(actual):
            slope = np.cov(actual, predicted)[0, 1] / actual.var(ddof=1)
            traces.append(
                Trace(
                    "guide",
                    fonts.label("fitted_line"),
                    ends,
                    predicted.mean() + slope * (ends - actual.mean()),
                    style=0,
                )
            )
            heading = fonts.label("scatter_title", part=heading, r2=number(scores["r2"]), slope=number(slope))
        panels.append(Panel(report.axis("actual_of"), report.axis("predicted_of"), traces, heading))
    thinned = say("note.thinned", most=POINTS) if any(len(p.rows) > POINTS for p in report.first.parts.values()) else ""
    return report.picture("scatter", panels, columns=2, height=7, r2=number(scores["r2"]), thinned=thinned)


def _seeds(report: TargetReport) -> Iterator[Picture]:
    results = report.results
    errors = {method: results.by_seed(report.target, method, "rmse") for method in results.methods}
    traces = [report.line(method, results.seeds, values, "box") for method, values in errors.items()]
    ends = extent(errors[report.main].min(), errors[report.main].max(), report.unit)
    panel = Panel(report.axis("test_rmse"), "", traces)
    return report.picture("seeds", [panel], columns=1, height=2 + 0.75 * len(traces), **ends)


def _horizons(report: TargetReport) -> Iterator[Block]:
    scores = report.results.horizons
    # Format 2 also scored nearer steps, at which the models saw less than persistence.
    scores = scores[(scores.target == report.target) & (scores.step >= report.results.config.data.horizon)]
    errors = scores.groupby(["method", "step"], sort=False).rmse.mean().unstack().dropna(axis=1)
    if errors.empty:
        return
    errors = errors.loc[list(report.first.horizons)]
    steps = errors.columns[np.unique(np.linspace(0, errors.shape[1] - 1, LISTED_STEPS).round().astype(int))]
    columns = [column(errors[step]) for step in steps]
    bold = {cell for j, texts in enumerate(columns) for cell in best_cells(j + 1, texts, errors[steps[j]].to_numpy())}
    header: list[Text] = [say("label.method"), *(say("label.steps", steps=int(step)) for step in steps)]
    last = number(errors.loc[report.main, steps[-1]], report.unit)
    counts = report.first.horizons[report.main].counts
    cycle = say("note.cycle", steps=report.first.cycle) if report.first.cycle else ""
    facts = {
        "counts": span(counts[counts > 0]),
        "last": last,
        "steps": int(steps[-1]),
        "cycle": cycle,
        "rmse": metric_title("rmse", report.unit),
    }
    rows = list(zip(map(title, errors.index), *columns, strict=True))
    yield ReportTable(report.caption("horizon_table", **facts), header, rows, bold=frozenset(bold))
    traces = [report.line(method, errors.columns, values) for method, values in errors.iterrows()]
    wins = int((errors.idxmin() == report.main).sum())
    panel = Panel(report.fonts.label("steps_ahead"), report.axis("rmse"), traces)
    yield from report.picture("horizons", [panel], wins=wins, steps=errors.shape[1])
