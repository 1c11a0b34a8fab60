"""The optimisers, and what they searched."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...experiment.analysis.results import Results
from ...messages.language import has_wording
from ...messages.values import Listing, Message, listed, listing, say, sentences
from ...stored.included import Identity
from ...stored.trials import Search
from ..blocks import Block, Caption, Equation, Paragraph, ReportTable, Text
from ..layout import paragraph
from ..naming import UNDEFINED, optimiser_title, span
from .facts import searches_that_ran
from .parameters import parameter_name, setting_text
from .variants import changes_of

PULLS = r"Y_k = X_k - \left(2 a r_1 - a\right) \left|2 r_2 X_k - X\right|, \quad k = \alpha, \beta, \delta"
MOVE = r"X\left(t + 1\right) = \frac{Y_\alpha + Y_\beta + Y_\delta}{3}, \quad a = 2\left(1 - \frac{t}{T}\right)"
_MSE = r"F = \frac{1}{m} \sum_{i=1}^{m} \left(y_i - \hat{y}_i\right)^2"
FITNESS = {
    "plain": _MSE,
    "cautious": _MSE + " + 2 s",
    "left_out": r"F = \frac{\kappa}{m} \sum_{i=1}^{m} e_i^2 + 2 s, \quad \kappa = \exp\left(h^2\right)",
}


def optimiser_names(optimisers: Mapping[str, Identity]) -> Listing:
    """Only an optimiser that really is the built-in one is credited to its paper."""
    variants = [optimiser_title(name) for name, each in optimisers.items() if each.variant is not None]
    names = [
        say(f"optimiser.{each.algorithm}") if each.algorithm else say("optimiser.own", name=optimiser_title(name))
        for name, each in optimisers.items()
        if each.variant is None
    ]
    if variants:
        names.append(say("optimiser.variants", names=listed(variants), count=len(variants)))
    return listed(names)


def _departures(optimisers: Mapping[str, Identity]) -> Iterator[Message]:
    """How ours depart from their papers."""
    kinds = {f"optimiser.{each.algorithm}_details": each.constants for each in optimisers.values()}
    return (say(kind, **constants) for kind, constants in kinds.items() if has_wording(kind))


def wolf_blocks(optimisers: Mapping[str, Identity]) -> Iterator[Block]:
    if not any(each.algorithm in ("gwo", "igwo") for each in optimisers.values()):
        yield paragraph(*_departures(optimisers))
        return
    yield from (Paragraph(say("method.wolves_equation")), Equation(PULLS), Equation(MOVE))
    yield Paragraph(sentences([say("method.wolves_symbols"), *_departures(optimisers)]), indented=False)


def search_blocks(results: Results) -> Iterator[Block]:
    searches = searches_that_ran(results)
    if searches:
        first = next(iter(searches.values()))
        yield paragraph(*_search_text(searches, first))
        yield from _space_blocks(first)
        yield from wolf_blocks(searches)
        kind = "left_out" if first.space == "relevance" else "cautious" if first.facts.get("caution") else "plain"
        blocks = "method.left_out_in_time" if results.chronological else "method.left_out_together"
        together = say(blocks) if first.facts.get("together") else ""
        yield paragraph(_fitness_text(results, first), together, say("method.fitness_equation"))
        yield Equation(FITNESS[kind])
        yield Paragraph(say(f"method.{kind}_symbols"), indented=False)
    yield paragraph(*_selection_text(results))
    if results.config.search.start_from:
        yield Paragraph(say("method.reused"))


def _space_blocks(search: Search) -> Iterator[Block]:
    """How a position becomes a network. An earlier release did not record it."""
    facts = search.facts
    terms = [say(f"gene.{gene}_means") for gene in facts["genes"] if has_wording(f"gene.{gene}_means")]
    if by_trainer := facts.get("choices"):
        yield paragraph(say("method.position_picks"), *terms)
        rows: list[list[Text]] = [
            [parameter_name(f"bp.{gene}"), *(_values(gene, own.get(gene, [])) for own in by_trainer.values())]
            for gene in facts["genes"]
            if any(gene in own for own in by_trainer.values())
        ]
        header = [say("label.setting"), *(setting_text("trainer", trainer) for trainer in by_trainer)]
        yield ReportTable(Caption.of("space"), header, rows, text_columns=len(header))
    elif "penalties" in facts:
        low, high = (f"{end:.2g}" for end in facts["penalties"])
        weights = say("method.weights_range", bound=facts["start"]) if "weights" in facts["genes"] else ""
        decay = say("method.decay_range", low=low, high=high) if "decay" in facts["genes"] else ""
        yield paragraph(say("method.position_scales", bound=search.settings["bound"]), weights, decay, *terms)


def _values(gene: str, values: list[Any]) -> Text:
    return listing(setting_text(gene, value) for value in values) or UNDEFINED


def _search_text(searches: dict[str, Search], first: Search) -> Iterator[Message]:
    population = first.settings["population"]
    genes = listed(say(f"gene.{gene}") for gene in first.facts["genes"])
    yield say("method.search", optimisers=optimiser_names(searches), genes=genes)
    yield say("method.budget", population=population, budget=population * (first.settings["iterations"] + 1))
    if first.space != "weights":
        yield say(f"method.seeded_{first.space}")
    chaotic = [name for name, search in searches.items() if {"start_tent", "start_logistic"} & set(changes_of(search))]
    if chaotic and first.space == "designs":
        yield say("method.own_start", names=listed(map(optimiser_title, chaotic)))


def _selection_text(results: Results) -> Iterator[Message]:
    selections = [found for trial in results.every_fit for found in trial.selections.values()]
    if selections:
        facts = selections[0].facts
        rows = span(found.facts["rows"] for found in selections)
        yield say("method.selection", evaluations=facts["evaluations"], rows=rows, price=facts["price"])
        if facts["screened"]:
            yield say("method.screened", count=facts["candidates"])


def _fitness_text(results: Results, search: Search) -> Message:
    is_trained = any(found["epochs"] for found in results.search_work().values())
    values = {
        "bound": search.settings["bound"],
        "scored": say(f"method.{search.facts['fitness']}_error"),
        "folds": search.facts.get("folds", 1),
        "held": search.facts.get("held", 0),
        "most": max(1, search.settings["epochs"]),
        "rows": span(found.facts["rows"] for trial in results.every_fit for found in trial.searches.values()),
    }
    kind = search.space
    if kind == "designs" and search.facts["fitness"] == "validation" and "held" in search.facts:
        kind = "folds" if search.facts["folds"] > 1 else "latest" if results.chronological else "holdout"
    return say(f"method.fitness_{kind}" if is_trained else "method.fitness_untrained", **values)
