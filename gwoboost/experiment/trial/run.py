"""One job: every method on one split of each target. And the model for use, trained on every row."""

import time
from dataclasses import replace
from itertools import islice

from ...core.splitters.base import Splitter
from ...data.splitting import Split
from ...fit.searching import SearchOutcome
from ...fit.settings import Progress, no_progress
from ...fit.spaces.registry import space_for
from ...model.model import Model, TargetModel
from ...runtime.pools import Pool, one_thread
from ...stored.models import AlphaWolf, Limits
from ...stored.trials import TargetTrial, Trial
from ..plan import ALPHA_WOLF, Experiment, Job
from .backtest import backtest
from .context import SplitContext
from .explain import explain
from .intervals import calibrate
from .recording import outcome_of, outside_of, parts_of, searches_of, slips_of


def run_trial(
    experiment: Experiment, job: Job, pool: Pool | None = None, progress: Progress = no_progress
) -> tuple[Trial, dict[str, Model]]:
    """The trial and, for the first job, its models by name."""
    began = time.perf_counter()
    trials = []
    by_target = []
    first = job.seed == experiment.config.seed and job.fold in (None, 1)
    with one_thread():
        for number, splitter in enumerate(experiment.splitters):
            split = next(islice(experiment.splits(number, job.seed), (job.fold or 1) - 1, None), None)
            if split:  # a target with fewer rows may have fewer folds
                context = _context(experiment, number, split, job.seed, pool, progress)
                trial, models = _run_target(context, splitter, first)
                trials.append(trial)
                by_target.append(models)
    whole = {name: _whole_model(experiment, name, [models[name] for models in by_target]) for name in by_target[0]}
    return Trial(seed=job.seed, fold=job.fold, seconds=time.perf_counter() - began, targets=tuple(trials)), whole


def refit(experiment: Experiment, half_widths: list[float | None], pool: Pool, progress: Progress) -> Model:
    """Each target's intervals are as wide as those that were scored."""
    config = experiment.config
    targets = []
    with one_thread():
        for number, splitter in enumerate(experiment.splitters):
            every_row = Split(*splitter.hold_none(), splitter)
            context = _context(experiment, number, every_row, config.seed, pool, progress)
            method = replace(context.fit(config.main_method), half_width=half_widths[number])
            targets.append(context.saved_model(method))
    return replace(_whole_model(experiment, config.main_method, targets), refitted=True)


def _context(
    experiment: Experiment, target: int, split: Split, seed: int, pool: Pool | None, progress: Progress
) -> SplitContext:
    context = SplitContext(
        experiment,
        samples=experiment.dataset.samples[target],
        split=split,
        seed=seed,
        pool=pool or Pool(),
        progress=progress,
    )
    if saved := experiment.saved.get(context.samples.target):
        context.searches["gwo"] = SearchOutcome(saved.position, saved.leaders)
    return context


def _run_target(context: SplitContext, splitter: Splitter, first: bool) -> tuple[TargetTrial, dict[str, TargetModel]]:
    config = context.experiment.config
    samples = context.samples
    split = context.split
    methods = context.fit_all(config.methods)
    if config.interval:
        width, calibration = calibrate(context, config.main_method, config.interval)
        methods[config.main_method] = replace(methods[config.main_method], half_width=width, calibration=calibration)
    outside, familiar = outside_of(context)
    trial = TargetTrial(
        target=samples.target,
        sizes={"train": len(split.train), "test": len(split.test)},
        parts=parts_of(context, splitter),
        limits=Limits.model_validate(context.limits),
        grouped=splitter.units is not None,
        outside=outside,
        slips=slips_of(context),
        variance=float(samples.y[split.train].var()),
        constant=tuple(item.name for item in context.schema.inputs if item.constant),
        outcomes={name: outcome_of(context, name, method, familiar) for name, method in methods.items()},
        searches=searches_of(context),
        selections=context.selections,
        **explain(context, methods[config.main_method], with_dependence=first),
        **backtest(context, methods),
    )
    models = {name: context.saved_model(method) for name, method in methods.items() if first and method.fitted}
    if first and "gwo" in context.searches:
        models[ALPHA_WOLF] = _with_alpha_wolf(context, models.get("gwo-bp"))
    return trial, models


def _with_alpha_wolf(context: SplitContext, model: TargetModel | None) -> TargetModel:
    config = context.experiment.config
    searched = context.searches["gwo"]
    wolf = context.experiment.saved.get(context.samples.target) or AlphaWolf(
        position=searched.position,
        meaning=space_for(config.search.over).meaning(config),
        leaders=searched.leaders,
        searched_rows=context.samples.row_marks()[context.split.train],
        precision="float64",
    )
    return replace(model or context.saved_model(context.fit("gwo-bp")), alpha=wolf)


def _whole_model(experiment: Experiment, name: str, targets: list[TargetModel]) -> Model:
    dataset = experiment.dataset
    needed = {item.name for target in targets for item in target.schema.inputs}
    known_ahead = tuple(name for name in dataset.series.known_ahead if name in needed)
    return Model(
        method="gwo-bp" if name == ALPHA_WOLF else name,
        seed=experiment.config.seed,
        features=tuple(name for name in dataset.features if name in needed),
        categorical=tuple(sorted(dataset.categorical & needed)),
        impute=dataset.impute,
        lettered=dataset.lettered,
        read_options=dataset.read_options,
        series=replace(dataset.series, known_ahead=known_ahead),
        interval=None if targets[0].half_width is None else experiment.config.interval,
        targets=tuple(targets),
    )
