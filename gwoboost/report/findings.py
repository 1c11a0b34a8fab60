"""Plain sentences about a run: which method is better, and what went wrong in training."""

from collections.abc import Iterator

import numpy as np

from ..experiment.results import Results
from ..experiment.stats import LEVEL
from ..experiment.trial import Outcome, TargetTrial
from .words import Words, number, p_value, title

FLAT, DIVERGED, HEAVY_ROW = 0.05, 1.5, 0.3
GAP_RATIO, GAP_SHARE = 2, 0.35  # test RMSE over training RMSE; the gap in MSE over the target's variance
PATIENT_SEARCH = 5  # iterations, before a flat curve means anything


def verdict(results: Results, say: Words) -> list[str]:
    sentences = [sentence for target in results.trials for sentence in _judge(results, target, say)]
    if not results.many_seeds:
        return [*sentences, say("verdict.one_seed")]
    return sentences + [say(f"verdict.{name}") for name in results.tests["test"][:1]]


def _judge(results: Results, target: str, say: Words) -> Iterator[str]:
    errors = {method: results.by_seed(target, method, "rmse").mean() for method in results.methods}
    best, main = min(errors, key=errors.__getitem__), results.config.main
    seeds = say("verdict.over_seeds", seeds=len(results.seeds)) if results.many_seeds else ""
    yield say("verdict.lowest", target=target, method=title(best), rmse=number(errors[best]), seeds=seeds)
    alike = []
    for other, test in results.against(target, main):
        p = p_value(test["p_holm"])
        p = p if p[0] in "<n" else f"= {p}"
        if test["p_holm"] < LEVEL and not test["p_seeds"] >= LEVEL:
            a, b = (main, other) if test["difference"] < 0 else (other, main)
            yield say("verdict.better", a=title(a), b=title(b), percent=100 * (1 - errors[a] / errors[b]), p=p)
        else:
            key = "verdict.alike_seeds" if test["p_holm"] < LEVEL else "verdict.alike_item"
            alike.append(say(key, b=title(other), rmse=number(errors[other]), p=p))
    if alike:
        yield say("verdict.alike", a=title(main), others=say.listed(alike))
    if np.isnan(results.by_seed(target, main, "r2")).any():
        yield say("verdict.undefined_r2")
    if level := results.config.interval:
        coverage, width = (results.by_seed(target, main, metric).mean() for metric in ("coverage", "width"))
        yield say(
            "verdict.coverage", level=100 * level, method=title(main), coverage=100 * coverage, width=number(width)
        )
        if results.chronological:
            yield say("verdict.no_guarantee")


def diagnosis(results: Results, say: Words) -> list[str]:
    """A fault is named if it shows in at least a third of the seeds."""
    found = []
    for target, trials in results.trials.items():
        faults = [fault for trial in trials for fault in _faults(results, trial)]
        for fault in dict.fromkeys(faults):
            if 3 * (count := faults.count(fault)) >= len(trials):
                seeds = say("diagnosis.seeds", count=count, total=len(trials)) if results.many_seeds else ""
                method = title(fault[0]) + (f" ({target})" if len(results.trials) > 1 else "")
                found.append(say(f"diagnosis.{fault[1]}", method=method, seeds=seeds))
    return found


def _faults(results: Results, trial: TargetTrial) -> Iterator[tuple[str, str]]:
    config = results.config
    for optimiser, found in trial.searches.items():
        history = found.history
        flat = len(history) > PATIENT_SEARCH and not history[-1] < history[0]
        if flat and optimiser != "random" and history[0] > 1e-3 * trial.variance:  # else nothing was left to gain
            yield optimiser, "stalled"
    for name, method in config.networks.items():
        outcome = trial.outcomes[name]
        rounds = outcome.inside.rounds if outcome.inside and method.ensemble == "adaboost" else ()
        checks = {
            "collapsed": outcome.spread < FLAT * trial.variance**0.5,
            "diverged": outcome.metrics["train"]["mse"] > DIVERGED * trial.variance,
            "heavy_row": any(round.largest_weight > HEAVY_ROW for round in rounds),
            "no_vote": any(round.vote == 0 for round in rounds),
            "no_miss": config.boost.rule == "rt" and any(round.error_rate == 0 for round in rounds),
            "gap": name == config.main and _overfitted(outcome, trial.variance),  # of the model that is kept
        }
        yield from ((name, fault) for fault, present in checks.items() if present)


def _overfitted(outcome: Outcome, variance: float) -> bool:
    train, test = outcome.metrics["train"]["mse"], outcome.metrics["test"]["mse"]
    return test > GAP_RATIO**2 * train and test - train > GAP_SHARE * variance
