"""One seed: every method on one split."""

import time
from dataclasses import replace

from ..core.splitters.base import Splitter
from ..fit.searching import Catch
from ..fit.settings import Progress, unheard
from ..fit.spaces.registry import space_for
from ..model.records import AlphaWolf, Model, TargetModel
from ..runtime.pools import Pool, one_thread
from ..stored.trials import TargetTrial, Trial
from .importance import importance_of
from .methods import Bench
from .plan import ALPHA_WOLF, Experiment
from .recording import outcome_of, outside_of, parts_of, searches_of, selections_of


def run_trial(
    experiment: Experiment, seed: int, pool: Pool | None = None, progress: Progress = unheard
) -> tuple[Trial, dict[str, Model]]:
    """The trial and, for the first seed, its models by name."""
    began, trials, by_target = time.perf_counter(), [], []
    with one_thread():
        for number, samples in enumerate(experiment.dataset.samples):
            bench = Bench(experiment, samples, experiment.split(number, seed), seed, pool or Pool(), progress)
            if saved := experiment.saved.get(samples.target):
                bench.catches["gwo"] = Catch(saved.position, saved.leaders)
            trial, models = _run_target(bench, experiment.splitters[number], keep_models=seed == experiment.config.seed)
            trials.append(trial)
            by_target.append(models)
    whole = {
        name: _whole_model(experiment, name, seed, [models[name] for models in by_target]) for name in by_target[0]
    }
    return Trial(seed=seed, seconds=time.perf_counter() - began, targets=tuple(trials)), whole


def _run_target(bench: Bench, splitter: Splitter, keep_models: bool) -> tuple[TargetTrial, dict[str, TargetModel]]:
    config, samples, split = bench.experiment.config, bench.samples, bench.split
    outcomes, models, importance = {}, {}, None
    outside, familiar = outside_of(bench)
    for name in config.methods:
        method = bench.fit(name)
        outcomes[name] = outcome_of(bench, name, method, familiar)
        if keep_models and (model := bench.model(method)):
            models[name] = model
        if keep_models and name == config.main and method.predictor:
            importance = importance_of(bench, method.predictor)
    if keep_models and "gwo" in bench.catches:
        models[ALPHA_WOLF] = _with_alpha_wolf(bench, models.get("gwo-bp"))
    trial = TargetTrial(
        target=samples.target,
        sizes={"train": len(split.train), "calibration": len(split.calibration), "test": len(split.test)},
        parts=parts_of(bench, splitter),
        sign=bench.sign,
        grouped=splitter.units is not None,
        outside=outside,
        variance=float(samples.y[split.train].var()),
        constant=tuple(item.name for item in bench.schema.inputs if item.constant),
        outcomes=outcomes,
        searches=searches_of(bench),
        selections=selections_of(bench),
        importance=importance,
    )
    return trial, models


def _with_alpha_wolf(bench: Bench, model: TargetModel | None) -> TargetModel:
    config, catch = bench.experiment.config, bench.catches["gwo"]
    wolf = bench.experiment.saved.get(bench.samples.target) or AlphaWolf(
        position=catch.position,
        meaning=space_for(config.search.over).meaning(config),
        leaders=catch.leaders,
        searched_rows=bench.samples.row_marks()[bench.split.train],
    )
    return replace(model or bench.model(bench.fit("gwo-bp")), alpha=wolf)  # type: ignore[type-var, return-value]


def _whole_model(experiment: Experiment, name: str, seed: int, targets: list[TargetModel]) -> Model:
    dataset = experiment.dataset
    needed = {item.name for target in targets for item in target.schema.inputs}
    known_ahead = tuple(name for name in dataset.series.known_ahead if name in needed)
    return Model(
        method="gwo-bp" if name == ALPHA_WOLF else name,
        seed=seed,
        features=tuple(name for name in dataset.features if name in needed),
        categorical=tuple(sorted(dataset.categorical & needed)),
        impute=dataset.impute,
        lettered=dataset.lettered,
        habits=dataset.habits,
        series=replace(dataset.series, known_ahead=known_ahead),
        interval=experiment.config.interval,
        targets=tuple(targets),
    )
