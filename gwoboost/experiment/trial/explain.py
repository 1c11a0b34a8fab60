"""Why the main method predicts what it does, in the user's own columns. It describes the model, and selects nothing."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy import ndarray

from ...core.learner import Ensemble
from ...core.metrics import rmse
from ...core.streams import stream
from ...data.schema import Input
from ...model.mixing import Mixer
from ...model.network_mixing import NetworkMixer
from ...model.predictor import Predictor
from ...model.shapley import exact_shap, sampled_shap
from ...runtime.pools import Pool
from ...stored.trials import Attribution, Dependence, Importance
from .context import FittedMethod, SplitContext

# Work is counted in predicted rows, and kept in step with the training's.
WORK_A_ROW = 100
LEAST_WORK = 4000
MOST_WORK = 200_000
NARROW_COLUMNS = 30
WIDE_INPUTS = 100  # on fewer, predicting whole rows is faster than mixing inside the networks
LATER_SEEDS_SHARE = 0.25  # their values are only averaged
EXPLAINED_ROWS, FEWEST_ROWS, BACKGROUND_ROWS = 300, 8, 32
LEADING_INPUTS, CURVE_POINTS, CONTOUR_POINTS, CATEGORIES = 4, 20, 12, 12


def explain(context: SplitContext, method: FittedMethod, with_dependence: bool) -> dict[str, Any]:
    """Fields of the trial. Every input of the table has a value, which is 0 if the method did not select it."""
    predictor = method.predictor
    if predictor is None:
        return {}
    first_seed = context.seed == context.experiment.config.seed
    width = predictor.schema.slices[-1].stop
    work = np.clip(WORK_A_ROW * len(context.split.train), LEAST_WORK, MOST_WORK) * min(1, NARROW_COLUMNS / width)
    explainer = _Explainer(
        context,
        predictor,
        ensemble=method.fitted.ensemble if method.fitted else None,
        work=int(work * (1 if first_seed else LATER_SEEDS_SHARE)),
        rng=stream(context.seed, "explain"),
    )
    attribution = explainer.attribution(context.split.test)
    error, rises = explainer.permutation()
    shap = abs(attribution.values).mean(axis=0)
    fields: dict[str, Any] = {
        "importance": Importance(features=explainer.every_name, error=error, permutation=rises, shap=shap)
    }
    if with_dependence:
        ranking = attribution if len(attribution.rows) >= FEWEST_ROWS else explainer.attribution(context.split.train)
        fields |= {"dependences": explainer.dependences(abs(ranking.values).mean(axis=0))}
    return fields | ({"attribution": attribution} if first_seed else {})


def input_name(name: str) -> str:
    """A calendar cycle's sine and cosine are one input."""
    return re.sub(r"^\[(?:sin|cos)\((\w+)\)]$", r"[\1]", name).replace("[weekend]", "[weekday]")


@dataclass
class _Explainer:
    context: SplitContext
    predictor: Predictor
    ensemble: Ensemble | None
    work: int
    rng: np.random.Generator

    @cached_property
    def every_name(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(input_name(item.name) for item in self.context.schema.inputs))

    @cached_property
    def _input_by_column(self) -> ndarray:
        """For each of the predictor's columns, the number of its input among `every_name`."""
        numbers = {name: number for number, name in enumerate(self.every_name)}
        return np.array([numbers[input_name(item.name)] for item in self.predictor.schema.inputs for _ in item.fill])

    @cached_property
    def _used(self) -> ndarray:
        return np.unique(self._input_by_column)

    @cached_property
    def _mixer(self) -> Mixer:
        predictor = self.predictor
        owners = self._used.searchsorted(self._input_by_column)
        pool = self.context.pool if self.ensemble else Pool()  # a user's own rival may not pickle
        if self.ensemble and len(self._used) > WIDE_INPUTS and not predictor.schema.lags:
            return NetworkMixer(
                predict=predictor.of_encoded, owners=owners, pool=pool, ensemble=self.ensemble, limits=predictor.limits
            )
        return Mixer(predict=predictor.of_encoded, owners=owners, pool=pool)

    def _encoded(self, rows: ndarray) -> ndarray:
        return self.predictor.schema.encode(self.context.samples.inputs, rows)

    def _some(self, rows: ndarray, count: int) -> ndarray:
        return np.sort(self.rng.choice(rows, min(count, len(rows)), replace=False))

    def attribution(self, rows: ndarray) -> Attribution:
        used = self._used
        pairs = self.work // (2 * len(used) + 2)  # of a row and a background row
        rows = self._some(rows, int(np.clip(pairs // 8, FEWEST_ROWS, EXPLAINED_ROWS)))
        background = self._encoded(
            self._some(self.context.split.train, int(np.clip(pairs // len(rows), 2, BACKGROUND_ROWS)))
        )
        x = self._encoded(rows)
        values = np.zeros((len(rows), len(self.every_name)))
        exact = 2 ** len(used) * len(background) * len(rows) <= self.work
        values[:, used] = (
            exact_shap(self._mixer, x, background) if exact else sampled_shap(self._mixer, x, background, self.rng)
        )
        own = np.full(values.shape, np.nan)
        for item, columns in self._plain_inputs().values():
            if item.categories is None:
                own[:, self._input_by_column[columns.start]] = x[:, columns.start]
        base = np.full(len(rows), self.predictor.of_encoded(background).mean())
        numbers = self.context.samples.rows[rows]
        return Attribution(rows=numbers, base=base, values=values, inputs=own, background=len(background), exact=exact)

    def permutation(self) -> tuple[float, ndarray]:
        """The test RMSE, and its rise when one input takes the values of random training rows."""
        used = self._used
        test = self.context.split.test
        count = max(2 * FEWEST_ROWS, self.work // (2 * len(used)))
        rows = np.tile(test, count // len(test)) if count >= len(test) else self._some(test, count)
        x = self._encoded(rows)
        actual = self.context.samples.y[rows]
        donors = self._encoded(np.resize(self._some(self.context.split.train, len(rows)), len(rows)))
        donors = donors[self.rng.permutation(len(rows))]
        errors = [rmse(actual, values) for values in self._mixer.swaps(x, donors).T]
        rises = np.zeros(len(self.every_name))
        rises[used] = np.subtract(errors[1:], errors[0])
        return errors[0], rises

    def dependences(self, sizes: ndarray) -> tuple[Dependence, ...]:
        """Friedman 2001, for the leading inputs and for the leading pair of numeric ones."""
        plain = self._plain_inputs()
        ranked = [name for number in np.argsort(-sizes) if (name := self.every_name[number]) in plain]
        pair = [name for name in ranked if plain[name][0].categories is None][:2]
        found = [self._dependence([name], CURVE_POINTS) for name in ranked[:LEADING_INPUTS]]
        return (*found, self._dependence(pair, CONTOUR_POINTS)) if len(pair) == 2 else tuple(found)

    def _plain_inputs(self) -> dict[str, tuple[Input, slice]]:
        """Those that vary and are no calendar cycle."""
        schema = self.predictor.schema
        pairs = zip(schema.inputs, schema.slices, strict=True)
        return {
            item.name: (item, columns)
            for item, columns in pairs
            if input_name(item.name) == item.name and not item.constant
        }

    def _dependence(self, names: list[str], points: int) -> Dependence:
        items = [self._plain_inputs()[name] for name in names]
        grids = [self._grid(item, points) for item, _ in items]
        settings = list(product(*grids))
        rows = self._encoded(
            self._some(self.context.split.train, int(np.clip(self.work // (8 * len(settings)), 8, 200)))
        )
        x = np.zeros((len(settings), rows.shape[1]))
        for (item, columns), values in zip(items, zip(*settings, strict=True), strict=True):
            x[:, columns] = item.encode(np.array(values, grids[names.index(item.name)].dtype))
        varied = np.isin(self._used, [self.every_name.index(name) for name in names])
        predicted = self._mixer(x, rows, varied[None]).reshape(*map(len, grids), -1).mean(axis=-1)
        return Dependence(
            features=tuple(names), values=tuple(tuple(grid.tolist()) for grid in grids), predicted=predicted
        )

    def _grid(self, item: Input, points: int) -> ndarray:
        if item.categories is not None:
            return np.array(item.categories, object)[np.sort(np.argsort(item.fill)[-CATEGORIES:])]
        values = self.context.samples.inputs[item.name][self.context.split.train]
        values = values[~np.isnan(values)]
        distinct = np.unique(values)
        ends = np.quantile(values, [0.02, 0.98], method="nearest")
        low, high = ends if np.ptp(ends) else distinct[[0, -1]]
        return distinct if len(distinct) <= points else np.linspace(low, high, points)
