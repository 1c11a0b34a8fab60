"""What a fitted method did and scored, as the records that the report reads."""

from dataclasses import asdict

import numpy as np
from numpy import ndarray

from ...core.metrics import measure, rmse
from ...core.search.base import Optimiser, SearchSpec
from ...core.search.pso import ParticleSwarm
from ...core.search.registry import OPTIMISERS
from ...core.search.variants import VariedWolves
from ...core.splitters.base import Splitter
from ...fit.fitter import Fitted
from ...fit.settings import Method
from ...fit.spaces.registry import space_for
from ...model.model import TargetModel
from ...model.predictor import interval
from ...stored import trials as stored
from ...stored.included import Identity
from .context import FittedMethod, SplitContext

STAGE_ROWS = 10_000
WELL_OUTSIDE = 0.1  # a share of the training range
NAMED_CELLS = 5


def parts_of(context: SplitContext, splitter: Splitter) -> dict[str, stored.Part]:
    samples = context.samples
    split = context.split
    in_time_order = samples.times is not None and split.splitter.kind == "chronological"
    times = samples.times if in_time_order and samples.timeline.times is not None else None
    units = None if splitter.units is None else splitter.units[split.test]

    def part(rows: ndarray, units: ndarray | None) -> stored.Part:
        moments = None if times is None else times[rows]
        return stored.Part(rows=samples.rows[rows], actual=samples.y[rows], times=moments, units=units)

    return {"train": part(split.train, None), "test": part(split.test, units)}


def outside_of(context: SplitContext) -> tuple[tuple[stored.Cell, ...], ndarray]:
    """The test inputs farthest outside the training range, and which test rows have none well outside it."""
    rows = context.split.test
    found = []
    familiar = np.ones(len(rows), bool)
    features = set(context.experiment.dataset.features)
    for item in context.schema.inputs:
        if item.categories is None and not item.constant and item.name in features:
            values = context.samples.inputs[item.name][rows]
            beyond = np.nan_to_num(np.maximum(item.low - values, values - item.high) / (item.high - item.low))
            familiar &= beyond <= WELL_OUTSIDE
            farthest = np.argsort(-beyond)[:NAMED_CELLS]
            found += [(beyond[i], item.name, context.samples.rows[rows[i]], values[i]) for i in farthest]
    worst = [cell for cell in sorted(found, reverse=True)[:NAMED_CELLS] if cell[0] > WELL_OUTSIDE]
    return tuple(stored.Cell(name=name, row=int(row), value=value) for _, name, row, value in worst), familiar


def slips_of(context: SplitContext) -> tuple[stored.Cell, ...]:
    samples = context.samples
    columns = [(item.name, samples.inputs[item.name]) for item in context.schema.inputs for _ in item.fill]
    columns.append((samples.target, samples.y))
    cells = []
    for place, column in context.slips:
        name, values = columns[column]
        row = context.split.train[place]
        cells.append(stored.Cell(name=name, row=int(samples.rows[row]), value=values[row]))
    return tuple(cells)


def scores(actual: ndarray, predicted: stored.Predicted, span: float) -> dict[str, float]:
    return measure(actual, predicted.values, span, predicted.lower, predicted.upper)


def outcome_of(context: SplitContext, name: str, method: FittedMethod, familiar: ndarray) -> stored.Outcome:
    rows = {"train": context.split.train, "test": context.split.test}
    y = context.samples.y
    predicted = {part: _predicted(context, method, rows[part]) for part in rows}
    span = float(np.ptp(y[rows["train"]]))
    network = Method.parse(name)
    errors = predicted["test"].values - y[rows["test"]]
    return stored.Outcome(
        predicted=predicted,
        metrics={part: scores(y[rows[part]], predicted[part], span) for part in rows},
        spread=float(predicted["train"].values.std()),
        details=_details(context, network, method.fitted, context.model(method)) if network and method.fitted else None,
        tuning=method.tuning,
        seconds=method.seconds,
        half_width=method.half_width,
        calibration=method.calibration,
        familiar_mse=float(np.mean(errors[familiar] ** 2)) if familiar.any() else None,
    )


def identity_of(kind: type[Optimiser], spec: SearchSpec) -> Identity:
    if VariedWolves in kind.__bases__ and issubclass(kind, VariedWolves):
        return Identity(algorithm="gwo", variant=asdict(kind.variant))
    algorithm = next((name for name, known in OPTIMISERS.items() if known is kind), None)
    return Identity(algorithm=algorithm, constants=ParticleSwarm.constants(spec) if kind is ParticleSwarm else {})


def searches_of(context: SplitContext) -> dict[str, stored.Search]:
    spec = context.experiment.config.search
    return {
        name: stored.Search(
            **dict(identity_of(context.experiment.optimisers[name], spec)),
            space=space_for(spec.over).name,
            settings={key: getattr(spec, key) for key in ("population", "iterations", "bound", "epochs")},
            facts=searched.facts,
            history=searched.history,
            fits=searched.fits,
            epochs=searched.epochs,
            seconds=searched.seconds,
        )
        for name, searched in context.searches.items()
    }


def _predicted(context: SplitContext, method: FittedMethod, rows: ndarray) -> stored.Predicted:
    values = context.predict(method, rows)
    width = method.half_width
    if width is None:
        return stored.Predicted(values=values)
    lower, upper = interval(values, width, context.limits)
    return stored.Predicted(values=values, lower=lower, upper=upper)


def _details(context: SplitContext, method: Method, fitted: Fitted, model: TargetModel) -> stored.FitDetails:
    boosting = _boosting(context, method, fitted, model) if method.ensemble else None
    return stored.FitDetails(
        optimiser=method.optimiser,
        networks=tuple(network.record for network in fitted.networks),
        curve=fitted.networks[0].curve,
        held=fitted.held if context.network_rows is None else context.network_rows[fitted.held],
        boosting=boosting,
    )


def _boosting(context: SplitContext, method: Method, fitted: Fitted, model: TargetModel) -> stored.Boosting:
    train = context.split.train
    ensemble = fitted.ensemble
    stages = []
    for rows in (train[:: len(train) // STAGE_ROWS + 1], context.split.test):
        x, level = model.schema.matrix(context.samples.inputs, rows)
        actual = context.samples.y[rows] - level
        outputs = ensemble.outputs(x)
        wholes = (
            model.limits.clip(level + stage, level if model.schema.lags else None) for stage in ensemble.stages(outputs)
        )
        stages.append([rmse(context.samples.y[rows], predicted) for predicted in wholes])
    errors = abs(outputs - actual)
    return stored.Boosting(
        settings=asdict(context.experiment.config.boost),
        adaptive=method.ensemble == "adaboost",
        equal_votes=fitted.equal_votes,
        combine=ensemble.combine,
        rounds=tuple(fitted.rounds),
        member_rmse=np.sqrt((errors**2).mean(axis=1)),
        member_mae=errors.mean(axis=1),
        member_error=errors.mean(axis=0),
        stages=np.array(stages).T,
    )
