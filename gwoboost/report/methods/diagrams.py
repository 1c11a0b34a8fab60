"""The main method as a flowchart, and its network as a diagram."""

from collections.abc import Iterator

import numpy as np

from ...experiment.analysis.results import Results
from ...messages.values import say
from ..blocks import Caption, Chart, Panel, Picture, Trace
from ..fonts import Fonts
from ..naming import optimiser_title, title
from .facts import designs_of, every_trial, searches_that_ran


def _shown_method(results: Results) -> str:
    config = results.config
    return config.main_method if config.main_method in config.networks else list(config.networks)[-1]


def flowchart(results: Results, fonts: Fonts) -> Picture:
    name = _shown_method(results)
    method = results.config.networks[name]
    steps = {"split": 0, "scale": 0}  # with how many steps back each returns
    if method.optimiser in searches_that_ran(results):
        steps |= {"select": 0} if results.config.data.select else {}
        steps |= {"start": 0, "score": 0, "move": 1}
    steps |= {"train": 0}
    if method.ensemble:
        steps |= {"reweigh" if method.ensemble == "adaboost" else "again": 1, "combine": 0}
    optimiser = optimiser_title(method.optimiser or "")
    labels = [fonts.text(say(f"step.{step}", optimiser=fonts.name(optimiser, ""))) for step in [*steps, "test"]]
    trace = Trace("flow", "", np.array(labels, object), np.array([*steps.values(), 0]))
    chart = Chart("flowchart", [Panel("", "", [trace])], height=1.0 * len(labels))
    return Picture(Caption.of("flowchart", method=title(name)), chart)


def network_diagram(results: Results, fonts: Fonts) -> Iterator[Picture]:
    name = _shown_method(results)
    trial = every_trial(results)[0]
    if details := trial.outcomes[name].details:
        hidden = list(details.networks[0].design["hidden"])
        names = [fonts.label("input_layer"), *(fonts.label("hidden_layer", units=units) for units in hidden)]
        trace = Trace(
            "network", "", np.array([*names, fonts.label("output_layer")], object), np.array([np.inf, *hidden, 1])
        )
        varies = any(list(design["hidden"]) != hidden for design in designs_of(results, [name]))
        which = say("note.first_network", method=title(name)) if varies else ""
        caption = Caption.of("network", method=title(name), hidden="-".join(map(str, hidden)), which=which)
        yield Picture(caption, Chart("network", [Panel("", "", [trace])], height=5.5))
