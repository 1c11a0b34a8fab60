"""The optimisers, and what they searched."""

from collections.abc import Iterator
from typing import Any

from ...experiment.analysis.results import Results
from ...messages.language import has_wording
from ...messages.values import Message, listed, listing, say, sentences
from ...stored.trials import Search
from ..blocks import Block, Equation, Paragraph
from ..naming import optimiser_title, span, title
from .facts import design_was_searched, every_trial, searches_that_ran
from .network import describe_network

SCHEDULES = {
    "linear": r"a = 2\left(1 - \frac{t}{T}\right)",
    "cosine": r"a = 2 \cos\left(\frac{\pi t}{2 T}\right)",
    "quadratic": r"a = 2\left(1 - \frac{t^2}{T^2}\right)",
}
FITNESS = r"F = \frac{1}{m} \sum_{i=1}^{m} \left(y_i - \hat{y}_i\right)^2"
LEFT_OUT_FITNESS = r"F = \frac{\kappa}{m} \sum_{i=1}^{m} e_i^2 + 2 s, \quad \kappa = \exp\left(h^2\right)"


def optimiser_name(name: str, algorithm: str | None, variant: dict[str, Any] | None) -> Message:
    """Only an optimiser that really is the built-in one is credited to its paper."""
    if variant is not None:
        return say("optimiser.variant", name=optimiser_title(name))
    return say(f"optimiser.{algorithm}") if algorithm else say("optimiser.own", name=optimiser_title(name))


def details_text(identities: dict[str, dict[str, Any]]) -> Iterator[Message]:
    """How our optimisers depart from their papers, and each variant from GWO."""
    departures = {f"optimiser.{each['algorithm']}_details": each.get("constants", {}) for each in identities.values()}
    yield from (say(kind, **constants) for kind, constants in departures.items() if has_wording(kind))
    for name, identity in identities.items():
        if (variant := identity.get("variant")) is not None:
            kinds = [f"optimiser.{key}_{str(value).lower()}" for key, value in variant.items()]
            changes = [say(kind) for kind in kinds if has_wording(kind)]
            kind = "optimiser.changes" if changes else "optimiser.unchanged"
            yield say(kind, name=optimiser_title(name), changes=listing(changes, joint="semicolon"))


def search_blocks(results: Results) -> Iterator[Block]:
    searches = searches_that_ran(results)
    if text := [*_search_text(results), *_chosen_text(results)]:
        yield Paragraph(sentences(text))
    if any(search.algorithm in ("gwo", "igwo") for search in searches.values()):
        yield Paragraph(say("method.wolves_equation"))
        yield Equation(
            r"Y_k = X_k - \left(2 a r_1 - a\right) \left|2 r_2 X_k - X\right|, \quad k = \alpha, \beta, \delta"
        )
        yield Equation(r"X\left(t + 1\right) = \frac{Y_\alpha + Y_\beta + Y_\delta}{3}, \quad " + SCHEDULES["linear"])
        yield Paragraph(say("method.wolves_symbols"), indented=False)
    for schedule in list(SCHEDULES)[1:]:
        if names := [name for name, found in searches.items() if (found.variant or {}).get("schedule") == schedule]:
            yield from (
                Paragraph(say("method.schedule_equation", names=listed(map(optimiser_title, names)))),
                Equation(SCHEDULES[schedule]),
            )
    if searches:
        left_out = next(iter(searches.values())).space == "relevance"
        yield from (Paragraph(say("method.fitness_equation")), Equation(LEFT_OUT_FITNESS if left_out else FITNESS))
        yield Paragraph(say("method.left_out_symbols" if left_out else "method.fitness_symbols"), indented=False)


def _search_text(results: Results) -> Iterator[Message]:
    searches = searches_that_ran(results)
    config = results.config
    if searches:
        first = next(iter(searches.values()))
        population, iterations = first.settings["population"], first.settings["iterations"]
        yield say(
            "method.search",
            optimisers=listed(optimiser_name(name, found.algorithm, found.variant) for name, found in searches.items()),
            genes=listed(say(f"gene.{gene}") for gene in first.facts["genes"]),
            population=population,
            budget=population * (iterations + 1),
        )
        yield _fitness_text(results, first)
        if first.space == "relevance":
            yield say("method.seeded")
        if first.facts.get("together"):
            yield say("method.left_out_together")
        yield from details_text({name: dict(search) for name, search in searches.items()})
    selections = [found for trial in every_trial(results) for found in trial.selections.values()]
    if selections:
        facts = selections[0].facts
        rows = span(found.facts["rows"] for found in selections)
        yield say("method.selection", evaluations=facts["evaluations"], rows=rows, price=facts["price"])
        if facts["screened"]:
            yield say("method.screened", count=facts["candidates"])
    if config.search.start_from:
        yield say("method.reused", file=config.search.start_from.name)


def _fitness_text(results: Results, search: Search) -> Message:
    work = results.search_work().values()
    mean_epochs = sum(found["epochs"] for found in work) / sum(found["fits"] for found in work)
    wording = "method.for_epochs" if search.space == "relevance" else "method.trained_briefly"
    trained = say(wording, most=max(1, search.settings["epochs"]), mean=mean_epochs)
    values = {
        "bound": search.settings["bound"],
        "error": say(f"method.{search.facts['fitness']}_error"),
        "trained": trained if mean_epochs else say("method.untrained"),
        "rows": span(found.facts["rows"] for trial in every_trial(results) for found in trial.searches.values()),
    }
    return say(f"method.fitness_{search.space}", **values)


def _chosen_text(results: Results) -> Iterator[Message]:
    """What the first seed's searches chose."""
    fit = say("method.with_fold" if results.config.split.folds else "method.with_seed", seed=results.seeds[0])
    for target, (trial, *_) in results.trials.items():
        for name, method in results.config.networks.items():
            details = trial.outcomes[name].details
            if details and not method.ensemble and design_was_searched(results, name):
                design = describe_network(details.networks[0])
                text = say("method.best_design", fit=fit, method=title(name), design=design)
                yield say("method.for_target", target=target, text=text) if len(results.trials) > 1 else text
