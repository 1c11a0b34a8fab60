"""Runs a folder's missing jobs, and saves each as it arrives."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..config.schema import Config
from ..fit.baselines.registry import BASELINES
from ..messages.values import say
from ..model.io import save_model
from ..model.model import Model
from ..runtime.pools import Pool
from ..stored.trials import Trial
from .folder.run_folder import RunFolder
from .plan import Experiment, Job
from .progress import Listener, TimeEstimate
from .trial.run import refit, run_trial


def run_jobs(experiment: Experiment, folder: RunFolder, pool: Pool, listener: Listener) -> None:
    """Whole jobs go to the workers. Those that would leave workers idle share out their wolves instead."""
    jobs = folder.missing_jobs
    total = len(folder.jobs)
    config = experiment.config
    stages = len(jobs) * len(experiment.dataset.samples) * len(config.searches or config.networks)
    estimate = TimeEstimate(listener, stages, config.recipe)
    stage = say("progress.folds" if config.split.folds else "progress.seeds")
    here = _run_here(jobs, pool, config)

    def results() -> Iterator[tuple[Trial, dict[str, Model]]]:
        yield from (run_trial(experiment, job, pool, estimate) for job in here)
        yield from (result for _, result in pool.run(partial(run_trial, experiment), jobs[len(here) :]))

    if total > 1 and jobs:
        listener.progress(stage, total - len(jobs), total)
    for count, (trial, models) in enumerate(results(), 1):
        folder.save(trial, models)
        done = total - len(jobs) + count
        # Workers finish together, so a pace taken after only some of them would overstate what is left.
        is_whole_round = count <= len(here) or (count - len(here)) % pool.size == 0
        if total > 1 and (is_whole_round or done == total):
            listener.progress(stage, done, total)
    if folder.lacks_final:
        model = refit(experiment, _half_widths(folder), Pool() if pool.remote else pool, listener.progress)
        save_model(model, folder.path / "final.npz")
        listener.note(say("run.refitted", method=config.main_method, path=folder.path / "final.npz"))


def _run_here(jobs: list[Job], pool: Pool, config: Config) -> list[Job]:
    if pool.remote:
        return []
    if pool.size == 1 or len(jobs) <= 1:
        return jobs
    if not config.searches:
        return []
    if any(name in BASELINES for name in config.methods):  # which keep only one core busy here
        return jobs[: len(jobs) % pool.size]
    return jobs[: 1 + (len(jobs) - 1) % pool.size]  # at least one, so that its pace gives an early estimate


def _half_widths(folder: RunFolder) -> list[float | None]:
    """For each target, that of the main method with the first seed, as the mean over any folds."""
    config = folder.config
    targets = folder.record.targets
    if not config.interval:
        return [None for _ in targets]
    scored = [part for job in folder.jobs if job.seed == config.seed for part in folder.trial(job).targets]
    widths = [
        [part.outcomes[config.main_method].half_width or 0 for part in scored if part.target == name]
        for name in targets
    ]
    return [float(np.mean(values)) for values in widths]
