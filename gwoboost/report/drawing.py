"""Draws a chart as a 300 dpi PNG and an SVG. Markers and dashes tell methods apart in greyscale."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import dates, font_manager, rc_context, ticker
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ..runtime.files import atomic
from .blocks import Chart, Panel, Trace

WIDTH = 6.3  # inches: the text block of an A4 page
# Okabe & Ito's colours, which colour-blind readers can tell apart, then Tol's.
COLOURS = (
    "#0072B2",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
    "#882255",
    "#999933",
    "#332288",
    "#777777",
    "#44AA99",
)
MARKERS = "s^oDvPX<>*hp"
DASHES = ((0, (5, 2)), (0, (5, 1.5, 1, 1.5)), (0, (3, 1)), (0, (1, 1)), (0, (8, 2)))
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.linewidth": 0.7,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-4, 6),
    "lines.linewidth": 1.1,
    "legend.frameon": False,
    "text.parse_math": False,  # a $ in a column name is text
    "svg.hashsalt": "gwoboost",
}
ROW_KINDS = ("box", "bars", "means")


def save_figure(chart: Chart, folder: Path) -> None:
    families = ["DejaVu Sans"]
    for file in chart.fonts:
        font_manager.fontManager.addfont(file)
        families.append(font_manager.get_font(file).family_name)
    with rc_context(STYLE | {"font.family": families}):
        figure = _figure(chart)
        figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
        figure.set_layout_engine(None)  # or each file would lay it out again
        with atomic(folder / f"{chart.name}.png") as scratch:
            figure.savefig(scratch, dpi=300, pil_kwargs={"compress_level": 3})
        with atomic(folder / f"{chart.name}.svg") as scratch:
            figure.savefig(scratch, metadata={"Date": None})


def _figure(chart: Chart) -> Figure:
    count, traces = len(chart.panels), chart.panels[0].traces
    rows, columns = (2, 2) if count == 4 else (1, count)
    height = 5.8 if count == 4 else 2.4 if count == 3 else 3.0
    if traces[0].kind in ROW_KINDS:
        height = 0.9 + (0.4 * len(traces) if traces[0].kind == "box" else 0.22 * len(traces[0].x))
    figure = Figure((WIDTH, height), layout="constrained")
    FigureCanvasAgg(figure)
    legend: dict[str, Any] = {}
    for number, panel in enumerate(chart.panels, 1):
        axes = figure.add_subplot(rows, columns, number)
        _panel(axes, panel)
        legend |= {label: handle for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)}
    if chart.name == "training":  # its panels differ in colour, so each explains its own curves
        for axes in figure.axes:
            axes.legend(loc="upper right")
    elif legend:
        figure.set_figheight(height + 0.2 * -(-len(legend) // 3))
        figure.legend(legend.values(), legend, loc="outside upper center", ncols=3, handlelength=3)
    return figure


def _panel(axes: Axes, panel: Panel) -> None:
    for number, trace in enumerate(panel.traces):
        _trace(axes, trace, number)
    axes.set(xlabel=panel.x_label, ylabel=panel.y_label, title=panel.title)
    first = panel.traces[0]
    if first.kind in ROW_KINDS:
        names = [trace.label for trace in panel.traces] if first.kind == "box" else list(first.x)
        axes.set_yticks(range(len(names)), names)
        axes.set_ylim(len(names) - 0.4, -0.6)
    if first.x.dtype.kind == "M":
        locator = dates.AutoDateLocator(minticks=3, maxticks=6)
        axes.xaxis.set_major_locator(locator)
        numeric = ["%Y", "%Y-%m", "%m-%d", "%H:%M", "%H:%M", "%M:%S"]  # month names would be English only
        whole = ["", "%Y-%m", "%m-%d", "%m-%d", "%H:%M", "%H:%M"]
        offsets = ["", "", "%Y", "%Y", "%Y-%m-%d", "%Y-%m-%d %H h"]
        axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator, None, numeric, offsets, whole))
    else:
        whole_numbers = first.kind in ("line", "stems") and not (first.x % 1).any()
        axes.xaxis.set_major_locator(ticker.MaxNLocator("auto", steps=[1, 2, 5, 10], integer=whole_numbers))
    if panel.log:
        axes.set_yscale("log")
        narrow = np.divide(*axes.get_ylim()[::-1]) < 100
        axes.yaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if narrow else (1,)))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_locator(ticker.NullLocator())


def _trace(axes: Axes, trace: Trace, row: int) -> None:
    x, y, style = trace.x, trace.y, trace.style
    colour = "black" if style is None else COLOURS[style % len(COLOURS)]
    marker = "." if style is None else MARKERS[style % len(MARKERS)]
    match trace.kind:
        case "line":
            dashes = "-" if style is None or trace.variant else DASHES[style % len(DASHES)]
            every = 1 if len(x) <= 30 or (style is None and len(x) <= 110) else len(x) // 20
            (line,) = axes.plot(x, y, color=colour, linestyle=dashes, label=trace.label)
            line.set(marker="" if trace.variant else marker, markersize=3.5, markevery=every)
            line.set(**{"linewidth": 0.8} if style is None else {"markerfacecolor": "white"})
        case "band":
            low, high = y - trace.margin, y + trace.margin
            axes.fill_between(x, low, high, step="mid", color=colour, alpha=0.25, linewidth=0, label=trace.label)
        case "stems":
            axes.axhline(0, color="black", linewidth=0.7)
            axes.vlines(x, 0, y, color=colour)
        case "histogram":
            axes.bar(x, y, x[1] - x[0], color=colour, edgecolor="white", linewidth=0.4)
            axes.yaxis.set_major_locator(ticker.MaxNLocator("auto", integer=True))
        case "points":
            ends = [min(x.min(), y.min()), max(x.max(), y.max())]
            axes.plot(
                x,
                y,
                marker,
                color=colour,
                markersize=3 if len(x) < 600 else 1.8,
                markerfacecolor="none",
                markeredgewidth=0.6,
            )
            axes.plot(ends, ends, color="black", linewidth=0.8)
        case "box":
            axes.boxplot(
                y, positions=[row], widths=0.6, orientation="horizontal", showfliers=False, patch_artist=True,
                boxprops={"facecolor": (colour, 0.3)}, medianprops={"color": "black"},
            )  # fmt: skip
            axes.plot(y, row + np.linspace(-0.2, 0.2, len(y)), marker, color=colour, markersize=3, zorder=3)
        case "bars":
            axes.barh(range(len(x)), y, color=colour, height=0.7)
            axes.axvline(0, color="black", linewidth=0.7)
        case "means":
            axes.errorbar(
                y, range(len(x)), xerr=trace.margin, fmt="o", color=colour, markerfacecolor="white", capsize=2
            )
            axes.plot(y.min(), y.argmin(), "o", color="black", zorder=3)
