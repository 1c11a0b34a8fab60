"""Which method is better, in no more than the tests allow."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from ..data.read.cells import split_unit
from ..experiment.analysis.results import Results
from ..messages.values import Message, listed, say
from .naming import in_prose, number, optimiser_title, title, titles

SHORTFALL = 3  # points of coverage
CLEARLY_LOWER = 0.9999  # a model that has collapsed to the mean differs from it by rounding


def verdict(results: Results) -> list[Message]:
    sentences = [sentence for target in results.trials for sentence in judge(results, target)]
    if not results.many_seeds:
        return [*sentences, say("verdict.one_seed")]
    return sentences + [say(f"verdict.{pair.test}") for pair in results.comparisons[:1]]


def recipe_note(results: Results) -> Message:
    """Under `auto`, also which kinds of network the main method is made of."""
    config = results.config
    method = config.networks.get(config.main_method)
    trials = results.every_fit
    search = trials[0].searches.get(method.optimiser or "") if method else None
    if not (config.recipe == "auto" and search and "trainer" in search.facts.get("genes", ())):
        return say("progress.recipe", recipe=config.recipe)
    outcomes = [trial.outcomes[config.main_method] for trial in trials]
    trainers = Counter(net.design["trainer"] for each in outcomes if each.details for net in each.details.networks)
    return say("progress.auto", method=title(config.main_method), wide=trainers["adam"], narrow=trainers["br"])


def judge(results: Results, target: str) -> Iterator[Message]:
    yield from accuracy(results, target)
    yield from significance(results, target)
    yield from fruitless_searches(results, target)
    yield from same_models(results, target)
    yield from undefined_r2(results, target)
    yield from coverage(results, target)


def accuracy(results: Results, target: str) -> Iterator[Message]:
    of_the_mean = float(np.mean(results.mean_errors[target]))
    if min(mean_rmse(results, target).values()) > CLEARLY_LOWER * of_the_mean:
        name, unit = split_unit(target)
        yield say("verdict.mean_unbeaten", target=name, rmse=number(of_the_mean, unit))
    yield lowest(results, target)


def undefined_r2(results: Results, target: str) -> Iterator[Message]:
    if np.isnan(results.by_seed(target, results.config.main_method, "r2")).any():
        yield say("verdict.one_test_row" if results.trials[target][0].sizes["test"] == 1 else "verdict.constant_test")


def mean_rmse(results: Results, target: str) -> dict[str, float]:
    return {method: results.mean(target, method) for method in results.methods}


def lowest(results: Results, target: str) -> Message:
    errors = mean_rmse(results, target)
    least = number(min(errors.values()))
    best = [method for method, error in errors.items() if number(error) == least]  # a tie, to the digits shown
    over = say("verdict.over_seeds", seeds=len(results.seeds)) if results.many_seeds else ""
    name, unit = split_unit(target)
    kind = "verdict.only" if len(errors) == 1 else "verdict.lowest"
    return say(
        "verdict.tie" if len(best) > 1 else kind,
        target=name,
        methods=titles(best),
        rmse=f"{least} {unit}".strip(),
        over=over,
    )


def significance(results: Results, target: str) -> Iterator[Message]:
    main = results.config.main_method
    errors = mean_rmse(results, target)
    pairs = results.against_main(target)

    def by(lower: str, higher: str, other: str) -> Message:
        return say("verdict.by", method=in_prose(other), percent=100 * (1 - errors[lower] / errors[higher]))

    if beaten := [by(main, pair.b, pair.b) for pair in pairs if pair.significant and pair.difference < 0]:
        yield say("verdict.better", method=title(main), others=listed(beaten))
    if winners := [by(pair.b, main, pair.b) for pair in pairs if pair.significant and pair.difference > 0]:
        yield say("verdict.worse", method=title(main), others=listed(winners), count=len(winners))
    if alike := [pair.b for pair in pairs if not pair.significant]:
        yield say("verdict.alike", method=title(main), others=titles(alike, joint="either"))


def fruitless_searches(results: Results, target: str) -> Iterator[Message]:
    trials = results.fits[target]
    flat = {}
    for optimiser in trials[0].searches:
        histories = [trial.searches[optimiser].history for trial in trials]
        if count := sum(len(history) > 1 and history[-1] == history[0] for history in histories):
            flat[optimiser_title(optimiser)] = count
    if len(flat) > 1 and len(trials) > 1:
        counts = listed(say("verdict.counted", optimiser=name, count=count) for name, count in flat.items())
        yield say("verdict.fruitless_counts", total=len(trials), counts=counts)
    elif flat:
        yield say("verdict.fruitless", optimiser=listed(flat), where=_among(max(flat.values()), len(trials)))


def same_models(results: Results, target: str) -> Iterator[Message]:
    """Networks with the very same training and test errors are the same model."""
    trials = results.fits[target]
    sets: list[tuple[str, ...]] = []
    for trial in trials:
        by_errors = defaultdict(list)
        for method in results.config.networks:
            by_errors[tuple(part["mse"] for part in trial.outcomes[method].metrics.values())].append(method)
        sets += [tuple(methods) for methods in by_errors.values() if len(methods) > 1]
    counts = {methods: sum(set(methods) <= set(other) for other in sets) for methods in sets}
    commonest_and_largest = [max(sets, key=counts.__getitem__), max(sets, key=len)] if sets else []
    for methods in dict.fromkeys(commonest_and_largest):
        kind = "verdict.some_same_models" if len(trials) > 1 else "verdict.same_model"
        yield say(kind, methods=titles(methods), count=counts[methods], total=len(trials))


def _among(count: int, total: int) -> Message | str:
    return say("method.in_some_splits", count=count, total=total) if total > 1 else ""


def coverage(results: Results, target: str) -> Iterator[Message]:
    if not results.config.interval:
        return
    main = results.config.main_method
    level = 100 * results.config.interval
    share, width = (results.mean(target, main, metric) for metric in ("coverage", "width"))
    yield say(
        "verdict.coverage",
        level=level,
        method=title(main),
        coverage=100 * share,
        width=number(width, split_unit(target)[1]),
    )
    if 100 * share < level - SHORTFALL:
        yield say("verdict.short_coverage")
    if results.chronological:
        yield say("verdict.no_guarantee")
