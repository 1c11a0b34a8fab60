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
from ..target import Subject
from ..verdict import mean_rmse

LISTED_ROWS, DRAWN_ROWS, POINTS, RIVALS, LISTED_STEPS = 30, 1000, 2000, 3, 6


def accuracy_blocks(subject: Subject) -> Iterator[Block]:
    results, rows = subject.results, _TestRows(subject)
    yield from (metric_table(subject, part, title) for part in ("test", "train"))
    if results.against_main(subject.target):
        yield tests_table(subject, title)
    if results.config.interval:
        yield interval_table(subject, title)
    if results.many_seeds:
        yield from _seeds(subject)
    if len(rows.actual) <= LISTED_ROWS:
        yield rows.table()
    yield from (*rows.predictions(), *_scatter(subject), *rows.errors(), *rows.learners())
    if subject.first.horizons:
        yield from _horizons(subject)


class _TestRows:
    """The first seed's, in the order of time or else of the table."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.label, part = subject, subject.fonts.label, subject.first.parts["test"]
        timed = part.times is not None and len(np.unique(part.times)) == len(part.times)  # several series repeat them
        self.order = np.argsort(part.times if timed and part.times is not None else part.rows, kind="stable")
        self.numbers, self.actual = part.rows[self.order], part.actual[self.order]
        self.error = self.predicted(subject.main) - self.actual
        total = len(self.actual)
        self.x = (np.sort(part.times) if timed and part.times is not None else np.arange(1, total + 1))[:DRAWN_ROWS]
        self.x_label = self.label("time" if timed else "sample")
        self.shown = say("note.shown", shown=DRAWN_ROWS, total=total) if total > DRAWN_ROWS else ""

    def predicted(self, method: str) -> ndarray:
        return self.subject.first.outcomes[method].predicted["test"].values[self.order]

    def _line(self, method: str, values: ndarray, kind: str = "line") -> Trace:
        return self.subject.line(method, self.x, values[:DRAWN_ROWS], kind)

    def table(self) -> ReportTable:
        subject, size = self.subject, abs(self.actual)
        shares = 100 * self.error / np.where(size > NEAR_ZERO * size.mean(), size, np.nan)
        percents = [numeral(share, "z.2f").replace("nan", UNDEFINED) for share in shares]
        values = column([*self.actual, *(self.actual + self.error), *self.error], like=self.actual)
        cells = np.reshape(values, (3, -1)).tolist()
        header = [
            say("label.row"),
            *(with_unit(say(f"label.{n}"), subject.unit) for n in ("actual", "predicted", "error")),
        ]
        header.append(with_unit(say("label.relative_error"), "%"))
        rows = list(zip(map(str, self.numbers), *cells, percents, strict=True))
        return ReportTable(subject.caption("rows", largest=number(abs(self.error).max(), subject.unit)), header, rows)

    def predictions(self) -> Iterator[Picture]:
        subject, errors = self.subject, mean_rmse(self.subject.results, self.subject.target)
        actual = Trace("line", self.label("actual"), self.x, self.actual[:DRAWN_ROWS])
        own = [actual, self._line(subject.main, self.predicted(subject.main))]
        bounds = subject.first.outcomes[subject.main].predicted["test"]
        if bounds.lower is not None and bounds.upper is not None:
            low, high = (ends[self.order][:DRAWN_ROWS] for ends in (bounds.lower, bounds.upper))
            label = self.label("band", level=100 * (subject.results.config.interval or 0))
            own.append(replace(own[1], kind="band", label=label, y=(low + high) / 2, margin=(high - low) / 2))
        rivals = sorted(errors.keys() - {subject.main}, key=lambda name: (errors[name], name))
        others = [self._line(name, self.predicted(name)) for name in rivals[:RIVALS]]
        panels = [Panel(self.x_label, subject.axis(), traces) for traces in (own, [actual, *others] * bool(others))]
        cut = say("note.best_rivals", count=RIVALS) if len(rivals) > RIVALS else ""
        rmse = number(subject.first.outcomes[subject.main].metrics["test"]["rmse"], subject.unit)
        return subject.picture(
            "predictions", panels, 1, 4.8, shown=self.shown, cut=cut, rmse=rmse, rows=len(self.actual)
        )

    def errors(self) -> Iterator[Picture]:
        subject, axis = self.subject, self.subject.axis("error")
        rounded = np.round(self.error, 12 - int(np.log10(abs(self.actual).max() or 1)))  # noise cannot be binned
        counts, edges = np.histogram(rounded, int(np.clip(len(rounded) ** 0.5 * 1.5, 5, 40)))
        histogram = subject.line(subject.main, (edges[1:] + edges[:-1]) / 2, counts, "histogram")
        panels = [
            Panel(self.x_label, axis, [self._line(subject.main, self.error, "stems")]),
            Panel(axis, self.label("count"), [histogram]),
        ]
        bias, largest = (number(value, subject.unit) for value in (self.error.mean(), abs(self.error).max()))
        return subject.picture("errors", panels, shown=self.shown, bias=bias, largest=largest)

    def learners(self) -> Iterator[Picture]:
        subject, workings = self.subject, self.subject.first.outcomes[self.subject.main].workings
        if workings and workings.boosting and not subject.results.config.split.folds:
            theirs = workings.boosting.member_error[self.order]
            members = Trace("line", self.label("members_mean"), self.x, theirs[:DRAWN_ROWS])
            panel = Panel(
                self.x_label, subject.axis("absolute_error"), [members, self._line(subject.main, abs(self.error))]
            )
            own, mean = (number(errors.mean(), subject.unit) for errors in (abs(self.error), theirs))
            yield from subject.picture("weak", [panel], shown=self.shown, own=own, theirs=mean)


def _scatter(subject: Subject) -> Iterator[Picture]:
    panels, outcome, fonts = [], subject.first.outcomes[subject.main], subject.fonts
    for part in ("test",) if subject.results.config.split.folds else ("train", "test"):
        actual, predicted = subject.first.parts[part].actual, outcome.predicted[part].values
        step, ends = -(-len(actual) // POINTS), np.array([actual.min(), actual.max()])
        traces = [subject.line(subject.main, actual[::step], predicted[::step], "points")]
        traces.append(Trace("guide", fonts.label("diagonal"), ends, ends))
        heading, scores = fonts.label(part), measure(actual, predicted, 1)
        if np.ptp(actual):
            slope = np.cov(actual, predicted)[0, 1] / actual.var(ddof=1)
            traces.append(
                Trace("guide", fonts.label("fitted_line"), ends, predicted.mean() + slope * (ends - actual.mean()), 0)
            )
            heading = fonts.label("scatter_title", part=heading, r2=number(scores["r2"]), slope=number(slope))
        panels.append(Panel(subject.axis("actual_of"), subject.axis("predicted_of"), traces, heading))
    thinned = (
        say("note.thinned", most=POINTS) if any(len(p.rows) > POINTS for p in subject.first.parts.values()) else ""
    )
    return subject.picture("scatter", panels, 2, 7, r2=number(scores["r2"]), thinned=thinned)


def _seeds(subject: Subject) -> Iterator[Picture]:
    results = subject.results
    errors = {method: results.by_seed(subject.target, method, "rmse") for method in results.methods}
    traces = [subject.line(method, results.seeds, values, "box") for method, values in errors.items()]
    ends = extent(errors[subject.main].min(), errors[subject.main].max(), subject.unit)
    panel = Panel(subject.axis("test_rmse"), "", traces)
    return subject.picture("seeds", [panel], 1, 2 + 0.75 * len(traces), **ends)


def _horizons(subject: Subject) -> Iterator[Block]:
    scores = subject.results.horizons
    # Format 2 also scored nearer steps, at which the models saw less than persistence.
    scores = scores[(scores.target == subject.target) & (scores.step >= subject.results.config.data.horizon)]
    errors = scores.groupby(["method", "step"], sort=False).rmse.mean().unstack().dropna(axis=1)
    if errors.empty:
        return
    errors = errors.loc[list(subject.first.horizons)]
    steps = errors.columns[np.unique(np.linspace(0, errors.shape[1] - 1, LISTED_STEPS).round().astype(int))]
    columns = [column(errors[step]) for step in steps]
    bold = {cell for j, texts in enumerate(columns) for cell in best_cells(j + 1, texts, errors[steps[j]].to_numpy())}
    header: list[Text] = [say("label.method"), *(say("label.steps", steps=int(step)) for step in steps)]
    last, counts = (
        number(errors.loc[subject.main, steps[-1]], subject.unit),
        subject.first.horizons[subject.main].counts,
    )
    cycle = say("note.cycle", steps=subject.first.cycle) if subject.first.cycle else ""
    facts = {
        "counts": span(counts[counts > 0]),
        "last": last,
        "steps": int(steps[-1]),
        "cycle": cycle,
        "rmse": metric_title("rmse", subject.unit),
    }
    rows = list(zip(map(title, errors.index), *columns, strict=True))
    yield ReportTable(subject.caption("horizon_table", **facts), header, rows, bold=frozenset(bold))
    traces = [subject.line(method, errors.columns, values) for method, values in errors.iterrows()]
    wins = int((errors.idxmin() == subject.main).sum())
    panel = Panel(subject.fonts.label("steps_ahead"), subject.axis("rmse"), traces)
    yield from subject.picture("horizons", [panel], wins=wins, steps=errors.shape[1])
