"""The table itself: descriptive statistics and correlations."""

from collections.abc import Iterator

import numpy as np

from ...data.read.cells import split_unit
from ...messages.values import Message, listing, say, sentences
from ...stored.data import Description, Statistics
from ..blocks import Block, Caption, Chart, Panel, Picture, ReportTable, Trace
from ..naming import DIGIT_SPACE, POINT_SPACE, column, number, numeral, typed, with_unit
from ..sharing import Reports

LISTED_COLUMNS = 25
CELLS = 14
FEWEST_COLUMNS = 3


def data_blocks(reports: Reports, description: Description) -> Iterator[Block]:
    yield _statistics(description, reports)
    yield _correlation(reports, description)


def _statistics(description: Description, reports: Reports) -> ReportTable:
    targets = len(reports)
    inputs = description.statistics[:-targets]
    rows = []
    step = -(-len(inputs) // LISTED_COLUMNS) or 1
    for each in [*inputs[::step], *description.statistics[-targets:]]:
        values = [each.mean, each.sd, each.low, each.median, each.high]
        largest = np.nan_to_num(np.abs(values)).max()
        digits = int(np.clip(np.log10(largest / each.sd) + 3, 4, 9)) if each.sd > 0 else 4
        rows.append([with_unit(*split_unit(each.name)), str(each.count), *column(values, None, digits, [largest])])
    sampled = say("label.every_nth", step=step, total=len(inputs)) if step > 1 else ""
    text = [*map(_target_text, description.statistics[-targets:])]
    results = reports[0].results
    total = sum(table.rows + table.skipped for table in results.folder.record.tables)
    if any(each.count < total for each in description.statistics[-targets:]):
        text.append(
            say("discussion.lacks_history" if results.config.data.lags else "discussion.incomplete", total=total)
        )
    for name, counts in list(description.categories.items())[:LISTED_COLUMNS]:
        levels = (say("label.counted", name=level, count=count) for level, count in counts.items())
        text.append(say("discussion.categories", name=name, count=len(counts), levels=listing(levels, 8)))
    caption = Caption.of("statistics", sentences(text), sampled=sampled)
    header = [say(f"label.{name}") for name in ("variable", "rows_counted", "mean", "sd", "low", "median", "high")]
    return ReportTable(caption, header, _points_in_line(rows))


def _target_text(target: Statistics) -> Message:
    name, unit = split_unit(target.name)
    ends = {"low": typed(target.low), "high": f"{typed(target.high)} {unit}".strip()}
    return say("discussion.target", target=name, rows=target.count, mean=number(target.mean, unit), **ends)


def _points_in_line(rows: list[list]) -> list[list]:
    """Each row has its own decimals, so the others are padded with spaces as wide as digits."""
    decimals = [len(row[2].partition(".")[2]) for row in rows]
    pads = [
        DIGIT_SPACE * (max(decimals) - count) + POINT_SPACE * (not count and max(decimals) > 0) for count in decimals
    ]
    return [[*row[:2], *(cell + pad for cell in row[2:])] for row, pad in zip(rows, pads, strict=True)]


def _correlation(reports: Reports, description: Description) -> Picture:
    report = reports[0]
    names = description.correlated
    fonts = report.fonts
    inputs = len(names) - len(reports)
    with_targets = description.correlation[inputs:, :inputs]
    text = []
    for each, own in zip(reports, with_targets, strict=True):
        if not np.isnan(own).all():
            closest = int(np.nanargmax(abs(own)))
            text.append(each.say("correlation", input=split_unit(names[closest])[0], r=numeral(own[closest], "z.2f")))
    labels = np.array([report.input_label(name, number) for number, name in enumerate(names)], object)
    panels = [Panel("", "", [Trace("heat", fonts.label("pearson"), labels, description.correlation)])]
    if inputs > 2 * LISTED_COLUMNS:  # the target's own row is too thin to see
        along = Trace("guide", "", np.arange(1, inputs + 1), with_targets[0], style=0)
        panels.append(Panel(fonts.label("input_number"), fonts.label("pearson"), [along], labels[inputs]))
    height = 7 if len(panels) > 1 else min(13, 4 + 8 * len(names) / CELLS)
    is_worth_drawing = bool(text) and len(names) > FEWEST_COLUMNS
    chart = Chart("correlation", panels if is_worth_drawing else [], height=height)
    return Picture(report.caption("correlation", sentences(text)), chart)
