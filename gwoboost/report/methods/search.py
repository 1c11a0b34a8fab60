"""The optimisers, and what they searched."""

from collections.abc import Iterator

from ...experiment.results import Results
from ...messages.language import has_wording
from ...messages.values import Message, listed, say
from ...stored.trials import Search
from ..naming import optimiser_title, span, title
from .facts import design_was_searched, every_trial, searches_that_ran
from .network import describe_network


def optimiser_name(name: str, search: Search) -> Message:
    """Only an optimiser that really is the built-in one is credited to its paper."""
    if search.algorithm:
        return say(f"optimiser.{search.algorithm}")
    return say("optimiser.own", name=optimiser_title(name))


def search_text(results: Results) -> Iterator[Message]:
    searches, config = searches_that_ran(results), results.config
    if searches:
        first = next(iter(searches.values()))
        population, iterations = first.settings["population"], first.settings["iterations"]
        yield say(
            "method.search",
            optimisers=listed(optimiser_name(name, search) for name, search in searches.items()),
            genes=listed(say(f"gene.{gene}") for gene in first.facts["genes"]),
            population=population,
            budget=population * (iterations + 1),
        )
        yield _fitness_text(results, first)
        if first.facts.get("together"):
            yield say("method.left_out_together")
        departures = {f"optimiser.{search.algorithm}_details": None for search in searches.values()}
        yield from (say(kind) for kind in departures if has_wording(kind))
    selections = [found for trial in every_trial(results) for found in trial.selections.values()]
    if selections:
        facts, rows = selections[0].facts, span(found.facts["rows"] for found in selections)
        yield say("method.selection", evaluations=facts["evaluations"], rows=rows, price=facts["price"])
        if facts["screened"]:
            yield say("method.screened", count=facts["candidates"])
    if config.search.start_from:
        yield say("method.reused", file=config.search.start_from.name)


def _fitness_text(results: Results, search: Search) -> Message:
    work = results.search_work().values()
    mean_epochs = sum(found["epochs"] for found in work) / sum(found["fits"] for found in work)
    wording = "method.for_epochs" if search.space == "relevance" else "method.trained_briefly"
    trained = say(wording, most=search.settings["epochs"], mean=mean_epochs)
    values = {
        "bound": search.settings["bound"],
        "error": say(f"method.{search.facts['fitness']}_error"),
        "trained": trained if mean_epochs else say("method.untrained"),
        "rows": search.facts["rows"],
    }
    return say(f"method.fitness_{search.space}", **values)


def chosen_text(results: Results) -> Iterator[Message]:
    """What the first seed's searches chose."""
    for target, (trial, *_) in results.trials.items():
        for name, method in results.config.networks.items():
            workings = trial.outcomes[name].workings
            if workings and not method.ensemble and design_was_searched(results, name):
                design = describe_network(workings.networks[0])
                text = say("method.best_design", seed=results.seeds[0], method=title(name), design=design)
                yield say("method.for_target", target=target, text=text) if len(results.trials) > 1 else text
