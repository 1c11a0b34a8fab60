"""A sweep's scores as a table and a figure."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...messages.values import say
from ...stored.runs import Sweep
from ..blocks import Caption, Chart, Panel, ReportTable, Text, Trace
from ..fonts import Fonts
from ..methods.parameters import parameter_name
from ..naming import column

DRAWN_POINTS = 30


def sweep_table(points: list[dict[str, Any]], keys: list[str], metric: str) -> ReportTable:
    """The points come best first."""
    means, sds = (column(point[f"{metric}_{name}"] for point in points) for name in ("mean", "sd"))
    rows = [
        [*(str(point[key]) for key in keys), mean, sd, str(point["rank"])]
        for point, mean, sd in zip(points, means, sds, strict=True)
    ]
    header: list[Text] = [*keys, say(f"label.mean_{metric}"), say("label.sd"), say("label.rank")]
    return ReportTable(
        Caption(say("caption.sweep")), header, rows, text_columns=len(keys), bold=frozenset({(0, len(keys))})
    )


def recorded_sweep(sweep: Sweep) -> ReportTable:
    table = sweep_table(sweep.points, sweep.keys, sweep.metric)
    caption = Caption.of("sweep", tried=sweep.tried, shown=len(sweep.points), best=table.rows[0][-3])
    return replace(table, caption=caption, header=[*map(parameter_name, sweep.keys), *table.header[-3:]])


def sweep_chart(scores: pd.DataFrame, keys: list[str], metric: str, fonts: Fonts) -> Chart:
    best = scores.sort_values("rank").head(DRAWN_POINTS).sort_index()
    names = np.array([", ".join(f"{key}={row[key]}" for key in keys) for row in best.to_dict("records")], object)
    trace = Trace(
        "means", "", names, best[f"{metric}_mean"].to_numpy(), style=0, margin=best[f"{metric}_sd"].to_numpy()
    )
    return Chart("sweep", [Panel(fonts.label("sweep"), "", [trace])], height=2.3 + 0.55 * len(names))
