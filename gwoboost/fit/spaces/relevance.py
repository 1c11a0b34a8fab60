"""The robust recipe's search: starting weights, each input's relevance and the weight decay, scored on unseen error."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, cast

import numpy as np
from numpy import ndarray

from ...core.learner import Learner
from ...core.leverage import blocks_of, left_out
from ...core.network import Network
from ...core.scaling import ridge
from ...core.search.base import SearchSpec
from ...core.splitters.base import Fold
from ...core.streams import stream
from ...core.train.spec import QUICK_SYSTEM, BPSpec
from ...messages.errors import UserError
from ..problem import Problem
from ..settings import Method, Settings
from .base import Plan, Score, Space, mean_square, pick_leaders
from .weights import SHAPING

SETTINGS = ("gain", "decay", "rank", "log_target")  # the last coordinates, after the weights and the relevances
OFF = 0.1  # an input is off while its coordinate is this near the origin, to which wolves are drawn
START = 0.5  # the starting weights' bound
LOG_GAIN = (-1.2, 1.3)  # on all the inputs together
LOG_PENALTY = (-6.5, 2.5)  # Λ, the weight decay against the summed squared error
RANKS = (0.0, 0.5, 1.0)
CAUTION, PICK_CAUTION = 2.0, 0.5  # standard errors, for one wolf and for a mean of several
EVEN_WOLVES = 4  # of the first pack, that weigh every input alike
MOST_ROWS = 2000
SKEWED = 0.5


@dataclass(frozen=True)
class _View:
    """One scaling of the rows."""

    learner: Learner
    bypass: ndarray  # B, where BBᵀ is the hat matrix of the bypass and the mean


@dataclass(frozen=True)
class RelevanceSpace(Space):
    """Fitness is the leave-one-out MSE, plus two standard errors of its difference from plain BP's.

    Without that term, the best of many wolves on a small table is mostly the luckiest.
    """

    problem: Problem  # a sample of the rows, if they are many
    rows: int  # in all
    base: BPSpec
    spec: SearchSpec
    views: dict[tuple[float, bool], _View]  # by rank and log_target
    blocks: list[ndarray]
    plain_errors: ndarray

    name = "relevance"
    genes = ("weights", "relevance", "decay", "rank", "log_target")
    equal_votes = True
    anchors = 1

    @classmethod
    def on(cls, problem: Problem, settings: Settings) -> Self:
        base, over, (rows, inputs) = settings.bp, settings.search.over, problem.x.shape
        most = MOST_ROWS if inputs * base.fixed_hidden[0] <= QUICK_SYSTEM else QUICK_SYSTEM
        sample = problem.within(problem.splitter.thin(most, stream(problem.seed, "sample")))
        ranks = RANKS if "rank" in over else [base.rank]
        logs = [False, True] if "log_target" in over and _log_helps(problem.y) else [base.log_target]
        views = {
            (rank, log): _view(replace(base, rank=rank, log_target=log), problem, sample)
            for rank in ranks
            for log in logs
        }
        blocks = blocks_of(sample.splitter.neighbourhoods())
        space = cls(sample, rows, base, settings.search, views, blocks, np.empty(0))
        return replace(space, plain_errors=space._left_out(space.first_pack(stream(problem.seed, "search"))[0])[0])

    @classmethod
    def meaning(cls, settings: Settings) -> dict[str, str]:
        over = {"search.over": ", ".join(sorted(settings.search.over)), "search.bound": str(settings.search.bound)}
        return over | {f"bp.{name}": str(getattr(settings.bp, name)) for name in SHAPING}

    @classmethod
    def check(cls, settings: Settings, method: Method) -> None:
        super().check(settings, method)
        if settings.search.fitness == "train":
            raise UserError("fit.relevance_needs_validation")

    @property
    def _network(self) -> Network:
        return next(iter(self.views.values())).learner.network

    def first_pack(self, rng: np.random.Generator) -> ndarray:
        """The first wolf has plain BP's settings."""
        size, inputs = self._network.size, self._network.inputs
        pack = rng.uniform(-1, 1, (self.spec.population, size + inputs + len(SETTINGS)))
        pack[:EVEN_WOLVES, size : size + inputs] = 0.6 * np.sign(pack[:EVEN_WOLVES, size : size + inputs])
        plain = {"gain": _place(0, LOG_GAIN), "decay": _place(0, LOG_PENALTY), "rank": 0, "log_target": -0.5}
        pack[0, size + inputs :] = [plain[name] for name in SETTINGS]
        return pack * self.spec.bound

    def decode(self, position: ndarray) -> Plan:
        over, network = self.spec.over, self._network
        weights, relevance, rest = np.split(position / self.spec.bound, [network.size, network.size + network.inputs])
        genes = dict(zip(SETTINGS, rest.tolist(), strict=True))
        chosen: dict[str, Any] = {}
        if "decay" in over:
            chosen["decay"] = math.exp(_value(genes["decay"], LOG_PENALTY)) / self.rows
        if "rank" in over:
            chosen["rank"] = RANKS[min(len(RANKS) - 1, int(_value(genes["rank"], (0, len(RANKS)))))]
        design = replace(self.base, **chosen)
        if "log_target" in over and (design.rank, True) in self.views:
            design = replace(design, log_target=genes["log_target"] > 0)
        if "relevance" not in over:
            return Plan(design, START * weights, np.ones(network.inputs))
        sizes = abs(relevance)
        relevance = np.maximum(sizes - OFF, 0) if sizes.max() > OFF else 1.0 * (sizes == sizes.max())
        gain = math.exp(_value(genes["gain"], LOG_GAIN))
        return Plan(design, START * weights, gain * relevance / math.sqrt(mean_square(relevance)))

    def score(self, positions: ndarray) -> list[Score]:
        scores = []
        for position in positions:
            errors, epochs = self._left_out(position)
            scores.append(Score(float(self._fitness(errors, CAUTION)), epochs, errors=errors))
        return scores

    def _left_out(self, position: ndarray) -> tuple[ndarray, int]:
        """Errors in the target's units, and the epochs spent."""
        plan, (x, y) = self.decode(position), (self.problem.x, self.problem.y)
        view, penalty = self.views[plan.design.rank, plan.design.log_target], plan.design.fixed_decay * self.rows
        relevance, start = cast(ndarray, plan.relevance), cast(ndarray, plan.start)
        learner, start = view.learner.seeing(relevance), view.learner.narrowed(start, relevance)
        spec = replace(plan.design, epochs=max(1, self.spec.epochs), decay=penalty / len(y))
        trained = learner.training(Fold(np.arange(len(y)), np.arange(0)), None, spec)(
            start, stream(self.problem.seed, "fitness")
        )
        scaled = learner.rows
        try:
            with np.errstate(all="ignore"):
                weights = trained.weights.astype(np.float32)
                found = left_out(
                    learner.network, weights, scaled.x, scaled.y, max(penalty, 1e-4), view.bypass, self.blocks
                )
        except np.linalg.LinAlgError:
            return np.full(len(y), np.inf), trained.epochs
        # The formula holds the hidden units still, so it flatters a network that spends most of the rows on them.
        inflation = math.exp(found.leverage**2 / 2)
        return inflation * (learner.target.unscale(x, scaled.y - found.errors) - y), trained.epochs

    def _fitness(self, errors: ndarray, caution: float) -> ndarray:
        with np.errstate(all="ignore"):
            doubt = (errors**2 - self.plain_errors**2).std(axis=-1) / math.sqrt(errors.shape[-1])
            return mean_square(errors) + caution * np.nan_to_num(doubt)

    def leaders(self, positions: ndarray, scores: list[Score]) -> ndarray:
        errors = np.array([score.errors for score in scores])
        return positions[pick_leaders(errors, partial(self._fitness, caution=PICK_CAUTION), again=False)]

    def facts(self) -> dict[str, Any]:
        logs = {log for _, log in self.views}
        genes = [gene for gene in self.spec.over if gene != "log_target" or len(logs) > 1]
        return {"genes": genes, "fitness": "validation", "rows": len(self.problem.y), "together": bool(self.blocks)}


def _view(design: BPSpec, whole: Problem, sample: Problem) -> _View:
    learner = Learner.of(design, whole.x, whole.y, sample=(sample.x, sample.y))
    rows = len(sample.y)
    if not design.bypass:
        return _View(learner, np.full((rows, 1), rows**-0.5))
    root = ridge(sample.x, np.log(sample.y) if learner.target.log else sample.y)[1]
    return _View(learner, root * (rows / len(whole.y)) ** 0.5)  # the bypass was fitted to all the rows


def _log_helps(y: ndarray) -> bool:
    """Whether the target has a long right tail that its logarithm lacks."""

    def skew(values: ndarray) -> float:
        return float(np.mean((values - values.mean()) ** 3) / (values.std() ** 3 or 1))

    return bool(y.min() > 0 and skew(y) > max(SKEWED, abs(skew(np.log(y)))))


def _value(gene: float, ends: tuple[float, float]) -> float:
    return ends[0] + (gene + 1) / 2 * (ends[1] - ends[0])


def _place(value: float, ends: tuple[float, float]) -> float:
    return 2 * (value - ends[0]) / (ends[1] - ends[0]) - 1
