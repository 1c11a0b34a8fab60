"""Saved models on another table."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ...core.metrics import tabled
from ...data.read.cells import split_unit
from ...messages.values import Message, say, sentences
from ...stored.included import EvaluatedTarget, Evaluation
from ..blocks import Block, Caption, Chart, Panel, Paragraph, Picture, ReportTable, Text, Trace
from ..fonts import Fonts
from ..naming import change, number, title
from ..scores import Namer, scores_table
from ..sharing import stacked
from .rows import PARITY_PANELS, bias_text, parity_panels

MOST_PANELS = 12
CARRIES_OVER = 1.2  # of the external RMSE to the test RMSE


def validation_blocks(evaluation: Evaluation, fonts: Fonts, tested: Mapping[str, float]) -> Iterator[Block]:
    """`tested` has the main method's RMSE on the run's own test rows, by target."""
    first = next(iter(evaluation.targets.values()))
    main = next(iter(first.scores))
    kind = "discussion.external_refitted" if evaluation.refitted else "discussion.external"
    counts = [sentence for target, part in evaluation.targets.items() for sentence in _counts(target, part)]
    doubt = "" if all(part.is_certain for part in evaluation.targets.values()) else say("discussion.may_repeat")
    yield Paragraph(sentences([say(kind, method=title(main)), *counts, doubt]))
    texts = [sentences(_discussion(evaluation, target, tested.get(target))) for target in evaluation.targets]
    yield validation_table(evaluation, title, *texts)
    panels: list[Panel] = []
    for target, part in evaluation.targets.items():
        traces = [
            Trace("points", fonts.text(title(method)), part.actual, scores.predicted, style)
            for style, (method, scores) in enumerate(part.scores.items())
        ]
        panels += parity_panels(target, part.actual, traces[:PARITY_PANELS], fonts)
    columns = min(PARITY_PANELS, max(len(first.scores), len(evaluation.targets) * (len(first.scores) == 1)))
    yield Picture(Caption.of("parity"), Chart("parity", panels[:MOST_PANELS], columns, height=5.6))


def validation_table(evaluation: Evaluation, name: Namer, *discussion: Text) -> ReportTable:
    is_unequal = evaluation.refitted and any(len(part.scores) > 1 for part in evaluation.targets.values())
    caption = Caption.of("external", *discussion, unequal=say("note.fewer_rows") if is_unequal else "")
    tables = {}
    for target, part in evaluation.targets.items():
        values = {m: np.array([[scores.metrics[m]] for scores in part.scores.values()]) for m in tabled(spectra=False)}
        unit = split_unit(target)[1] if len(evaluation.targets) == 1 else ""
        tables[target] = scores_table(caption, map(name, part.scores), values, unit, {})
    table = stacked(tables, caption)
    return replace(table, bold=frozenset()) if is_unequal else table


def _counts(target: str, part: EvaluatedTarget) -> Iterator[Message]:
    rows = len(part.rows)
    outside = say("discussion.some_outside", share=100 * part.outside / rows, count=part.outside)
    yield say(
        "discussion.trained_left_out" if part.trained else "discussion.external_rows",
        target=split_unit(target)[0],
        total=rows + part.trained,
        count=part.trained,
        rows=rows,
        outside=outside if part.outside else say("discussion.none_outside"),
    )
    if not is_independent(part):
        yield say("discussion.same_source")


def is_independent(part: EvaluatedTarget) -> bool:
    return part.trained <= len(part.rows)


def summary(evaluation: Evaluation, target: str, tested: float) -> Iterator[Message]:
    yield from _finding(evaluation, target, tested)
    if not is_independent(evaluation.targets[target]):
        yield say("discussion.overlapping")


def _finding(evaluation: Evaluation, target: str, tested: float | None) -> Iterator[Message]:
    name, unit = split_unit(target)
    method, scores = next(iter(evaluation.targets[target].scores.items()))
    rmse = scores.metrics["rmse"]
    facts = {"target": name, "method": title(method), "rmse": number(rmse, unit), "r2": number(scores.metrics["r2"])}
    yield say("discussion.external_scores", **facts)
    if tested:
        kind = "discussion.carries_over" if rmse <= CARRIES_OVER * tested else "discussion.does_not_carry_over"
        yield say(kind, change=change(rmse, tested), tested=number(tested, unit))


def _discussion(evaluation: Evaluation, target: str, tested: float | None) -> Iterator[Message]:
    yield from _finding(evaluation, target, tested)
    part = evaluation.targets[target]
    errors = {method: scores.metrics["rmse"] for method, scores in part.scores.items()}
    main = next(iter(errors))
    yield from bias_text(part.scores[main].predicted - part.actual, split_unit(target)[1])
    best = min(errors, key=errors.__getitem__)
    if best != main:
        yield say("discussion.external_best", method=title(best), rmse=number(errors[best], split_unit(target)[1]))
    yield from coverage(evaluation, target)


def coverage(evaluation: Evaluation, target: str) -> Iterator[Message]:
    metrics = next(iter(evaluation.targets[target].scores.values())).metrics
    if evaluation.interval and "coverage" in metrics:
        width = number(metrics["width"], split_unit(target)[1])
        yield say(
            "discussion.external_coverage",
            level=100 * evaluation.interval,
            coverage=100 * metrics["coverage"],
            width=width,
        )
