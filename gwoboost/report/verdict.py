"""Which method is better, in no more than the tests allow."""

from collections.abc import Iterator

import numpy as np

from ..data.read.cells import split_unit
from ..experiment.analysis.results import Results
from ..messages.values import Message, listed, say
from .naming import number, title, titles

CLEARLY_LOWER = 0.9999  # a model that has collapsed to the mean differs from it by rounding


def verdict(results: Results) -> list[Message]:
    sentences = [sentence for target in results.trials for sentence in judge(results, target)]
    if not results.many_seeds:
        return [*sentences, say("verdict.one_seed")]
    return sentences + [say(f"verdict.{pair.test}") for pair in results.comparisons[:1]]


def judge(results: Results, target: str) -> Iterator[Message]:
    of_the_mean = float(np.mean(results.mean_errors[target]))
    if min(mean_rmse(results, target).values()) > CLEARLY_LOWER * of_the_mean:
        name, unit = split_unit(target)
        yield say("verdict.mean_unbeaten", target=name, rmse=number(of_the_mean, unit))
    yield lowest(results, target)
    yield from significance(results, target)
    first = results.trials[target][0]
    if np.isnan(results.by_seed(target, results.config.main_method, "r2")).any():
        yield say("verdict.one_test_row" if first.sizes["test"] == 1 else "verdict.constant_test")
    if results.config.interval:
        yield from coverage(results, target)


def mean_rmse(results: Results, target: str) -> dict[str, float]:
    return {method: float(results.by_seed(target, method, "rmse").mean()) for method in results.methods}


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
        return say("verdict.by", method=title(other), percent=100 * (1 - errors[lower] / errors[higher]))

    if beaten := [by(main, pair.b, pair.b) for pair in pairs if pair.significant and pair.difference < 0]:
        yield say("verdict.better", method=title(main), others=listed(beaten))
    if winners := [by(pair.b, main, pair.b) for pair in pairs if pair.significant and pair.difference > 0]:
        yield say("verdict.worse", method=title(main), others=listed(winners), count=len(winners))
    if alike := [pair.b for pair in pairs if not pair.significant]:
        yield say("verdict.alike", method=title(main), others=titles(alike))


def coverage(results: Results, target: str) -> Iterator[Message]:
    main = results.config.main_method
    level = 100 * (results.config.interval or 0)
    share, width = (results.by_seed(target, main, metric).mean() for metric in ("coverage", "width"))
    yield say("verdict.coverage", level=level, method=title(main), coverage=100 * share, width=number(width))
    if results.chronological:
        yield say("verdict.no_guarantee")
