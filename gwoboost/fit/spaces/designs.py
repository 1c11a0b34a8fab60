"""A search over designs: each coordinate of a position picks one setting of the network."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy import ndarray

from ...core.learner import Learner
from ...core.scaling import ridge
from ...core.search.base import SearchSpec
from ...core.splitters.base import Fold
from ...core.streams import stream
from ...core.train.spec import SECOND_ORDER, BPSpec, reads
from ...messages.errors import UserError
from ..problem import Problem
from ..settings import Method, Settings
from .base import NetworkPlan, Score, Space, cautious_mse, log_helps, pick_leaders

Choices = dict[str, tuple[Any, ...]]

# Neighbouring choices are alike, and the usual ones are in the middle, where wolves tend to gather.
CHOICES: Choices = {
    "trainer": ("adam", "br"),
    "hidden": ((128,), (64, 64), (64, 64), (64, 64, 64)),
    "activation": ("relu", "relu", "tanh"),
    "rate": (0.003, 0.006, 0.012, 0.012, 0.024),
    "decay": (0.02, 0.05, 0.1, 0.3, 1.0),
    "dropout": (0.0, 0.0, 0.03, 0.1, 0.2),
    "huber": (None, 0.3, 0.3),
    "rank": (0.0, 0.5, 1.0),
    "bins": (0, 4, 12, 24, 128),
    "log_target": (False, False, True),
    "bypass": (False, True),
    "ard": (0.0, 0.5, 1.0, 1.0),
}
# A trainer that solves for all the weights at once needs a narrow network.
SMALL_CHOICES: Choices = {
    "hidden": ((3,), (8, 8), (8, 8), (12, 8)),
    "activation": ("relu", "elu", "tanh"),
    "decay": (0.0,),
    "huber": (None,),
    "bins": (0,),
}
USUAL: dict[str, Any] = {
    "trainer": "adam",
    "hidden": (64, 64),
    "activation": "relu",
    "rate": 0.006,
    "decay": 0.1,
    "dropout": 0.03,
    "huber": 0.3,
    "rank": 0.5,
    "bins": 48,
    "log_target": False,
    "bypass": True,
    "ard": 0.0,
}
_WIDE = USUAL | {"rate": 0.012, "bins": 24}
_PLAIN = _WIDE | {"dropout": 0.0, "huber": None, "rank": 0.0, "bins": 0, "bypass": False}
_NARROW = _PLAIN | {"trainer": "br", "hidden": (8, 8), "decay": 0.0}
_TINY = _NARROW | {"hidden": (3,), "activation": "tanh", "bypass": True}
_DEEP = _PLAIN | {"hidden": (64, 64, 64), "decay": 0.3, "ard": 1.0}
_STEADY = _WIDE | {"decay": 1.0, "dropout": 0.1, "bins": 0}
# The first population: unlike designs, so that even a short search has good and varied leaders.
FIRST_PACK = (
    _WIDE | {"ard": 0.5},
    _NARROW | {"activation": "elu"},
    _TINY | {"ard": 1.0},
    _NARROW | {"activation": "tanh"},
    _NARROW | {"activation": "relu", "ard": 1.0},
    _NARROW | {"activation": "elu", "rank": 0.5, "log_target": True, "bypass": True, "ard": 1.0},
)
# Two more join them: cautious ones on few rows, and on many rows one that follows fine steps.
SHORT_PACK = (_TINY, _STEADY | {"bypass": False})
MIDDLE_PACK = (_WIDE | {"dropout": 0.0}, _DEEP)
LONG_PACK = (_WIDE | {"activation": "tanh", "dropout": 0.1, "bins": 128, "bypass": False}, _DEEP)
SHORT_ROWS, LONG_ROWS = 150, 1000
# A series drifts away from its past, so there the first population opens with heavily regularised designs.
STEADY_PACK = (
    _STEADY | {"dropout": 0.2, "bypass": False, "ard": 0.5},
    _STEADY | {"bins": 4},
    _STEADY | {"bypass": False},
)
SMALL_EPOCHS = 100
SMALL_SEARCH_SHARE = 0.8  # of search.epochs, since such a trainer needs fewer
CAUTION = 2.0  # standard errors of the difference from a ridge regression
FEWEST_TURNS, ROWS_A_TURN = 2, 60  # how many one design may get: on few rows, the best may only be lucky
SMALL_UNITS, SMALL_INPUTS, SMALL_ROWS = 32, 100, 1000
SEARCHED_ROWS, HELD_ROWS = 8000, 2000  # the most that one fitness evaluation uses


def searched_genes(settings: Settings) -> tuple[str, ...]:
    """Those of search.over that make a difference, given a fixed trainer."""
    over = settings.search.over
    trainer = settings.bp.trainer
    if "trainer" in over:
        return over
    choices = _choices_for(trainer)
    return tuple(gene for gene in over if reads(trainer, gene) and len(choices[gene]) > 1)


@dataclass(frozen=True)
class DesignSpace(Space):
    """A design's fitness is its cautious MSE on training rows that it was not fitted to."""

    problem: Problem
    folds: list[Fold]
    base: BPSpec
    spec: SearchSpec
    searched: tuple[str, ...]
    allowed: Choices  # the one choice left, where this table rules the others out
    line_errors: ndarray  # of a ridge regression, on the same held rows

    name = "designs"
    genes = tuple(CHOICES)
    equal_votes = True
    holds_weights = False
    anchors = 1

    @classmethod
    def on(cls, problem: Problem, settings: Settings) -> Self:
        rng = stream(problem.seed, "folds")
        sample = problem.within(problem.splitter.thin(SEARCHED_ROWS, rng))
        rows = len(sample.y)
        if settings.search.fitness == "train":
            folds = [Fold(np.arange(rows), np.arange(rows))]
        elif rows > 2 * HELD_ROWS:
            folds = [sample.splitter.hold_share(HELD_ROWS / SEARCHED_ROWS, rng)]
        else:
            folds = sample.splitter.folds(5 if rows < SHORT_ROWS else 3, rng)
        return cls(
            problem=sample,
            folds=folds,
            base=settings.bp,
            spec=settings.search,
            searched=searched_genes(settings),
            allowed=_allowed(problem, settings),
            line_errors=np.concatenate([_line_errors(sample, fold) for fold in folds]),
        )

    @classmethod
    def meaning(cls, settings: Settings) -> dict[str, str]:
        return {"search.over": ", ".join(sorted(settings.search.over)), "search.bound": str(settings.search.bound)}

    @classmethod
    def check(cls, settings: Settings, method: Method) -> None:
        super().check(settings, method)
        if not searched_genes(settings):
            raise UserError("fit.nothing_to_search", trainer=settings.bp.trainer)

    @property
    def slow(self) -> bool:
        return True

    def first_pack(self, rng: np.random.Generator) -> ndarray:
        pack = rng.uniform(-1, 1, (self.spec.population, len(CHOICES)))
        rows = len(self.problem.y)
        designs = FIRST_PACK + (SHORT_PACK if rows < SHORT_ROWS else LONG_PACK if rows > LONG_ROWS else MIDDLE_PACK)
        if self.problem.splitter.kind == "chronological":
            designs = STEADY_PACK + designs
        for position, design in zip(pack, designs, strict=False):
            choices = _choices_for(design["trainer"])
            position[:] = [_middle_of(design[gene], values) for gene, values in choices.items()]
        return pack * self.spec.bound

    def identity(self, position: ndarray) -> BPSpec:
        shares = dict(zip(CHOICES, (position / self.spec.bound + 1) / 2, strict=True))

        def chosen(choices: Choices) -> BPSpec:
            options = choices | self.allowed
            return replace(self.base, **{gene: _at_share(shares[gene], options[gene]) for gene in self.spec.over})

        design = chosen(CHOICES)
        if design.trainer not in SECOND_ORDER:
            return design
        epochs = min(design.epochs, SMALL_EPOCHS) if "trainer" in self.spec.over else design.epochs
        return replace(chosen(CHOICES | SMALL_CHOICES), epochs=epochs, rate=BPSpec.rate, dropout=0.0)

    def decode(self, position: ndarray) -> NetworkPlan:
        return NetworkPlan(self.identity(position))

    def score(self, positions: ndarray) -> list[Score]:
        return [self._score(self.identity(position)) for position in positions]

    def _score(self, design: BPSpec) -> Score:
        x, y = self.problem.x, self.problem.y
        is_narrow = design.trainer in SECOND_ORDER and "trainer" in self.spec.over
        allowed = round(self.spec.epochs * SMALL_SEARCH_SHARE) if is_narrow else self.spec.epochs
        shortened = replace(design, epochs=min(design.epochs, max(1, allowed)))
        by_fold = []
        epochs = 0
        for number, (fitted, held) in enumerate(self.folds):
            rng = stream(self.problem.seed, "fitness", number)
            learner = Learner.of(shortened, x[fitted], y[fitted])
            stopping = self.problem.splitter.within(fitted).hold_share(design.held_share, rng)
            trained = learner.training(stopping)(learner.start(rng), rng)
            by_fold.append(learner.as_ensemble(trained.weights).predict(x[held]) - y[held])
            epochs += trained.epochs
        errors = np.concatenate(by_fold)
        return Score(float(cautious_mse(errors, self.line_errors, CAUTION)), epochs, len(self.folds), errors)

    def leaders(self, positions: ndarray, scores: list[Score]) -> ndarray:
        errors = np.array([score.errors for score in scores])
        most = max(FEWEST_TURNS, len(self.line_errors) // ROWS_A_TURN)
        return positions[pick_leaders(errors, self.line_errors, CAUTION, most)]

    def facts(self) -> dict[str, Any]:
        rows = len(self.problem.y)
        folds = len(self.folds)
        genes = [gene for gene in self.searched if gene not in self.allowed]
        trainers = (
            self.allowed.get("trainer", CHOICES["trainer"]) if "trainer" in self.searched else [self.base.trainer]
        )
        choices = {trainer: _choices_under(trainer, genes) for trainer in trainers}
        return {
            "genes": genes,
            "choices": choices,
            "fitness": self.spec.fitness,
            "rows": rows,
            "folds": folds,
            "held": len(self.line_errors),
            "caution": CAUTION,
        }


def _choices_for(trainer: str) -> Choices:
    return CHOICES | SMALL_CHOICES if trainer in SECOND_ORDER else CHOICES


def _choices_under(trainer: str, genes: list[str]) -> dict[str, list[Any]]:
    """Each gene's distinct values."""
    own = [gene for gene in genes if gene != "trainer" and reads(trainer, gene)]
    return {gene: list(dict.fromkeys(_choices_for(trainer)[gene])) for gene in own}


def _line_errors(problem: Problem, fold: Fold) -> ndarray:
    line = ridge(problem.x[fold.fitted], problem.y[fold.fitted])
    return line.intercept + problem.x[fold.held] @ line.slopes - problem.y[fold.held]


def _allowed(problem: Problem, settings: Settings) -> Choices:
    allowed: Choices = {} if log_helps(problem.y) else {"log_target": (False,)}
    bp = settings.bp
    over = settings.search.over
    rows, inputs = problem.x.shape
    fixed_large = ("hidden" not in over and max(bp.fixed_hidden) > SMALL_UNITS) or ("bins" not in over and bp.bins)
    if fixed_large or (inputs > SMALL_INPUTS and rows > SMALL_ROWS):
        allowed["trainer"] = ("adam",)  # br would be too slow
    return allowed


def _at_share(share: float, values: tuple[Any, ...]) -> Any:
    return values[min(len(values) - 1, int(share * len(values)))]


def _middle_of(value: Any, values: tuple[Any, ...]) -> float:
    """The centre of the part of [-1, 1] that picks `value`."""
    return (2 * values.index(value) + values.count(value)) / len(values) - 1
