"""A sweep: how sensitive the error is to each setting."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ...config.schema import Config
from ...data.read.cells import split_unit
from ...experiment.sweep import has_winner
from ...messages.values import Message, listed, say, sentences
from ...stored.included import Sweep
from ..blocks import Block, Caption, Chart, Panel, Picture, ReportTable, Text, Trace
from ..fonts import Fonts
from ..methods.parameters import parameter_name, parameter_value
from ..naming import change, column, number, title

LISTED_POINTS = 10
INSENSITIVE = 1.05  # the worst error over the best


def sweep_blocks(sweep: Sweep, config: Config, fonts: Fonts) -> Iterator[Block]:
    scores = sweep_table(sweep, parameter_name, LISTED_POINTS)
    cut = say("note.best_listed", shown=LISTED_POINTS) if sweep.tried > LISTED_POINTS else ""
    relative = say("note.relative") if sweep.metric != "rmse" else ""
    caption = Caption.of("sweep", sentences(_discussion(sweep, config)), cut=cut, relative=relative)
    setup = {"method": title(sweep.method or config.main_method), "tried": sweep.tried}
    setup["folds"] = say("label.fold_count", folds=sweep.folds) if sweep.folds else ""
    intro = say("intro.swept", names=listed(map(_in_prose, sweep.keys)), **setup)
    yield replace(scores, caption=replace(caption, intro=intro))
    held = say("note.others_held") if len(sweep.keys) > 1 else ""
    yield Picture(Caption.of("sensitivity", held=held), sweep_chart(sweep, fonts))


def _in_prose(key: str) -> Message:
    return say("label.in_prose", name=parameter_name(key))


def _ranked(sweep: Sweep) -> list[dict[str, Any]]:
    return sorted(sweep.points, key=lambda point: point["rank"])


def _discussion(sweep: Sweep, config: Config) -> Iterator[Message]:
    ranked = _ranked(sweep)
    best = ranked[0]
    least, most = (point[f"{sweep.metric}_mean"] for point in (best, ranked[-1]))
    values = listed(
        say("discussion.at_setting", name=_in_prose(key), value=parameter_value(best[key])) for key in sweep.keys
    )
    yield say("discussion.sweep_best", values=values, error=number(least))
    if len(sweep.points) == sweep.tried > 1:
        yield say(
            "discussion.insensitive" if most < INSENSITIVE * least else "discussion.sensitive",
            change=change(most, least),
        )
    if not has_winner(config, sweep):
        yield say("discussion.sweep_unused")
    else:
        yield say("discussion.sweep_used" if config.split.seed is not None else "discussion.sweep_overlaps")


def sweep_table(sweep: Sweep, name: Callable[[str], Text], most: int | None = None) -> ReportTable:
    points = _ranked(sweep)[:most]
    means, sds = ([point[f"{sweep.metric}_{name}"] for point in points] for name in ("mean", "sd"))
    rows = [
        [str(point["rank"]), *(parameter_value(point[key]) for key in sweep.keys), score]
        for point, score in zip(points, column(means, sds), strict=True)
    ]
    header = [say("label.rank"), *map(name, sweep.keys), say(f"label.swept_{sweep.metric}")]
    return ReportTable(Caption(say("caption.sweep")), header, rows, bold=frozenset({(0, len(header) - 1)}))


def sweep_chart(sweep: Sweep, fonts: Fonts) -> Chart:
    """For each target, a curve along each setting, through the best point."""
    best = _ranked(sweep)[0]
    panels = []
    for target, scores in sweep.by_target.items():
        for key in sweep.keys:
            others = [other for other in sweep.keys if other != key]
            along = [n for n, point in enumerate(sweep.points) if all(point[other] == best[other] for other in others)]
            values = [sweep.points[place][key] for place in along]
            x = np.array([fonts.text(parameter_value(value)) for value in values], object)
            trace = Trace("whiskered", "", x, scores[along, 0], style=0, margin=scores[along, 1])
            heading = fonts.name(split_unit(target)[0], "") if len(sweep.by_target) > 1 else ""
            panels.append(Panel(fonts.text(parameter_name(key)), fonts.axis(target, "swept_rmse"), [trace], heading))
    return Chart("sweep", panels, columns=min(3, max(2, len(sweep.keys))), height=5)
