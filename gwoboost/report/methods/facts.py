"""Questions about a run that several subsections ask."""

from collections.abc import Iterable, Iterator
from typing import Any

from ...experiment.analysis.results import Results
from ...stored.trials import FitDetails, Search
from ..naming import span

Design = dict[str, Any]


def details_of(results: Results, methods: Iterable[str]) -> Iterator[FitDetails]:
    for method in methods:
        yield from filter(None, (trial.outcomes[method].details for trial in results.every_fit))


def designs_of(results: Results, methods: Iterable[str]) -> list[Design]:
    return [network.design for details in details_of(results, methods) for network in details.networks]


def shared(designs: list[Design]) -> Design:
    """The settings that every one of the designs has."""
    return {key: value for key, value in designs[0].items() if all(design.get(key) == value for design in designs)}


def settings_of(results: Results, methods: list[str]) -> Design:
    """What the methods' networks share, with what `auto` made of each split's rows as a range or a rule."""
    designs = designs_of(results, methods)
    config = results.config
    common = shared(designs)
    networks = [config.networks[name] for name in methods]
    if config.boost.members and any(network.ensemble for network in networks):
        return common
    if config.bp.hidden == "auto" and all(len(design["hidden"]) == 1 for design in designs):
        common["hidden"] = [span(design["hidden"][0] for design in designs)]
    if config.bp.decay == "auto" and not any(design_was_searched(results, method) for method in methods):
        chosen = results.every_fit[0].decay_chosen
        common |= {"decay": None, "chosen_decay" if chosen else "auto_decay": True}
    return common


def searches_that_ran(results: Results) -> dict[str, Search]:
    return {name: search for name, search in results.every_fit[0].searches.items() if len(search.history)}


def design_was_searched(results: Results, method: str) -> bool:
    optimiser = results.config.networks[method].optimiser
    return bool(optimiser and results.every_fit[0].searches[optimiser].space != "weights")
