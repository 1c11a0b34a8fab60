"""Runs a folder's missing seeds, and saves each as it arrives."""

from collections.abc import Sequence
from functools import partial

from ..messages.values import say
from ..runtime.pools import Pool
from .folder import RunFolder
from .listening import Estimate, Listener
from .plan import Experiment
from .trial import run_trial


def run_seeds(experiment: Experiment, folder: RunFolder, pool: Pool, listener: Listener) -> None:
    """Whole seeds go to the workers. Those that would leave workers idle share out their wolves instead."""
    seeds, config = folder.missing_seeds, experiment.config
    stages = len(seeds) * len(experiment.dataset.samples) * len(config.searches or config.networks)
    estimate = Estimate(listener, stages, config.recipe)
    here = _run_here(seeds, pool, bool(config.searches))

    def report() -> None:
        if len(folder.seeds) > 1:
            listener.progress(say("progress.seeds"), len(folder.seeds) - len(folder.missing_seeds), len(folder.seeds))

    report()
    for seed in here:
        folder.save(*run_trial(experiment, seed, pool, estimate))
        report()
    for _, (trial, models) in pool.run(partial(run_trial, experiment), seeds[len(here) :]):
        folder.save(trial, models)
        report()


def _run_here(seeds: Sequence[int], pool: Pool, searching: bool) -> Sequence[int]:
    if pool.remote:
        return []
    if pool.size == 1 or len(seeds) == 1:
        return seeds
    # At least one, so that its pace gives an early estimate.
    return seeds[: 1 + (len(seeds) - 1) % pool.size] if searching else []
