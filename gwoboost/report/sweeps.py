"""A sweep's scores as a table and a figure."""

import numpy as np
import pandas as pd

from ..messages.values import say
from .blocks import Chart, Panel, ReportTable, Trace
from .fonts import Fonts
from .naming import number

DRAWN_POINTS = 30


def sweep_table(scores: pd.DataFrame, keys: list[str], metric: str) -> ReportTable:
    rows = [
        [*(str(row[key]) for key in keys), number(row[f"{metric}_mean"]), number(row[f"{metric}_sd"]), str(row["rank"])]
        for row in scores.sort_values("rank").to_dict("records")
    ]
    header = [*keys, say(f"label.mean_{metric}"), say("label.sd"), say("label.rank")]
    return ReportTable(say("caption.sweep"), header, rows, len(keys))


def sweep_chart(scores: pd.DataFrame, keys: list[str], metric: str) -> Chart:
    best, fonts = scores.sort_values("rank").head(DRAWN_POINTS).sort_index(), Fonts()
    names = np.array([", ".join(f"{key}={row[key]}" for key in keys) for row in best.to_dict("records")], object)
    trace = Trace("means", "", names, best[f"{metric}_mean"].to_numpy(), 0, best[f"{metric}_sd"].to_numpy())
    return Chart("sweep", "", [Panel(say("label.sweep").text(fonts.language()), "", [trace])], fonts.files)
