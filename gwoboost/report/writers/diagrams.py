"""The flowchart and the network diagram."""

from itertools import pairwise, product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from ..blocks import Trace

DRAWN_UNITS = 7


def flow(axes: Axes, trace: Trace) -> None:
    """The steps in x, top to bottom. A y above 0 is how many steps back that step returns to, while it repeats."""
    axes.set(xlim=(-1, 1), ylim=(len(trace.x) - 0.5, -0.5))
    axes.set_axis_off()
    arrow = {"arrowstyle": "-|>", "color": "black", "linewidth": 0.7, "shrinkA": 0, "shrinkB": 0, "mutation_scale": 7}
    boxes = []
    for row, (step, back) in enumerate(zip(trace.x, trace.y, strict=True)):
        box = {"boxstyle": "square,pad=0.4", "facecolor": "0.92" if back else "white", "linewidth": 0.7}
        boxes.append(axes.text(0, row, step, ha="center", va="center", bbox=box, in_layout=False))
        if row:
            axes.annotate("", (0, row - 0.27), (0, row - 0.73), arrowprops=arrow, zorder=0)
        if back:
            curve = arrow | {"connectionstyle": "arc3,rad=0.7", "shrinkA": 5, "shrinkB": 5}
            axes.annotate("", (1, 0.5), (1, 0.5), boxes[row - back], boxes[row], arrowprops=curve)


def network(axes: Axes, trace: Trace) -> None:
    """Layers named in x, of y units each. A layer of many, or of any number, has a gap in its middle."""
    axes.set(xlim=(-0.5, len(trace.x) - 0.5), ylim=(-DRAWN_UNITS / 2 - 1.6, DRAWN_UNITS / 2))
    axes.set_axis_off()
    layers = []
    for place, (name, units) in enumerate(zip(trace.x, trace.y, strict=True)):
        heights = np.arange(min(units, DRAWN_UNITS)) - (min(units, DRAWN_UNITS) - 1) / 2
        if units > DRAWN_UNITS:
            heights = heights[heights != 0]
            axes.plot([place] * 3, [-0.25, 0, 0.25], ".", color="black", markersize=2)
        layers.append([(place, height) for height in heights])
        axes.plot([place] * len(heights), heights, "o", color="black", markerfacecolor="white", markersize=11)
        axes.text(place, -DRAWN_UNITS / 2 - 0.2, name, ha="center", va="top")
    links = [link for left, right in pairwise(layers) for link in product(left, right)]
    axes.add_collection(LineCollection(links, colors="0.5", linewidths=0.4, zorder=0))
