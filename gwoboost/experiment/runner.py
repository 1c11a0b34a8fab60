"""Runs a folder's missing seeds, and saves each as it arrives."""

import time
from collections.abc import Sequence
from datetime import timedelta

from ..runtime.pools import Pool
from .folder import RunFolder
from .results import Results
from .trial import Experiment

WORTH_TELLING, VERY_LONG = 30, 1800  # seconds


class Listener:
    """Hears what an experiment is doing. This one keeps quiet."""

    def note(self, text: str) -> None:
        pass

    def progress(self, stage: str, done: int, total: int) -> None:
        pass

    def results(self, results: Results) -> None:
        """Called as soon as the numbers are known, before any figure is drawn."""


class Estimate:
    """Passes progress on, and tells the whole job's length once, from the pace of its first long stage."""

    def __init__(self, listener: Listener, stages: int, tuned: bool) -> None:
        self.listener, self.stages, self.tuned = listener, stages, tuned
        self.began, self.told = time.perf_counter(), False

    def __call__(self, stage: str, done: int, total: int) -> None:
        self.listener.progress(stage, done, total)
        if done == 0:
            self.began = time.perf_counter()
        elapsed = time.perf_counter() - self.began
        if self.told or not done or (elapsed < 3 and not (done == total and stage.endswith("search"))):
            return
        seconds = elapsed * total / done * self.stages
        if seconds > WORTH_TELLING:
            self.told = True
            self.listener.note(f"Estimated time: about {timedelta(seconds=round(seconds, -1))} (h:mm:ss).")
        if seconds > VERY_LONG:
            other = (
                "bp.steps"
                if self.tuned
                else "search.epochs, or set recipe: tuned, whose search stays short on large tables"
            )
            self.listener.note(
                f"To shorten it, lower --seeds, search.iterations, search.population, boost.learners or {other}."
            )


def run_seeds(experiment: Experiment, folder: RunFolder, pool: Pool, listener: Listener) -> None:
    """Whole seeds go to the workers. Those that would leave workers idle share out their wolves instead."""
    seeds, config = folder.missing_seeds, experiment.config
    searches = {method.optimiser for method in config.networks.values() if method.optimiser}
    stages = len(seeds) * len(experiment.dataset.samples) * (len(searches) or len(config.networks))
    estimate = Estimate(listener, stages, config.recipe == "tuned")
    here = _run_here(seeds, pool, bool(searches))

    def report() -> None:
        if len(folder.seeds) > 1:
            listener.progress("seeds", len(folder.seeds) - len(folder.missing_seeds), len(folder.seeds))

    report()
    for seed in here:
        folder.save(*experiment(seed, pool, estimate))
        report()
    for _, (trial, models) in pool.run(experiment, seeds[len(here) :]):
        folder.save(trial, models)
        report()


def _run_here(seeds: Sequence[int], pool: Pool, searching: bool) -> Sequence[int]:
    if pool.remote:
        return []
    if pool.size == 1 or len(seeds) == 1:
        return seeds
    # At least one, so that its pace gives an early estimate.
    return seeds[: 1 + (len(seeds) - 1) % pool.size] if searching else []
