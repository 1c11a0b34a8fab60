"""A search over designs: each coordinate of a position picks one setting of the network."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy import ndarray

from ..core.folds import Fold, cross_folds, hold_share, stream
from ..core.learner import Learner
from ..core.search.loop import SearchSpec
from ..core.train.loop import SECOND_ORDER
from ..core.train.spec import BPSpec
from ..messages.errors import UserError
from .settings import Settings

# Neighbouring choices are alike, and the usual ones are in the middle, where wolves tend to gather.
CHOICES: dict[str, tuple[Any, ...]] = {
    "trainer": ("adam", "adam", "adam", "adam", "br"),
    "hidden": ((128,), (64, 64), (64, 64), (64, 64, 64)),
    "activation": ("relu", "relu", "tanh"),
    "rate": (0.003, 0.006, 0.012),
    "decay": (0.02, 0.05, 0.1, 0.3, 1.0),
    "dropout": (0.0, 0.0, 0.03, 0.1, 0.2),
    "huber": (None, 0.3, 0.3),
    "rank": (0.0, 0.5, 1.0),
    "bins": (0, 4, 16, 48, 128),
    "log_target": (False, False, True),
    "bypass": (False, True),
}
# A trainer that solves for all the weights at once needs a small, smooth network.
SMALL_CHOICES: dict[str, tuple[Any, ...]] = {
    "hidden": ((3,), (8, 8), (8, 8), (12, 8)),
    "activation": ("tanh",),
    "decay": (0.0,),
    "huber": (None,),
    "bins": (0,),
}
# The first population: unlike designs, so that even a short search has good and varied leaders.
FIRST_PACK: tuple[tuple[Any, ...], ...] = (
    ("adam", (64, 64), "relu", 0.006, 0.1, 0.03, 0.3, 0.5, 48, False, True),
    ("adam", (64, 64), "tanh", 0.012, 0.1, 0.1, 0.3, 0.5, 128, False, False),
    ("adam", (64, 64, 64), "relu", 0.006, 0.3, 0.0, None, 0.0, 0, False, False),
    ("br", (128,), "tanh", 0.006, 0.1, 0.0, None, 0.0, 0, False, True),
    ("adam", (64, 64), "relu", 0.012, 0.05, 0.0, 0.3, 0.0, 16, False, True),
    ("adam", (64, 64), "relu", 0.006, 0.3, 0.1, 0.3, 0.5, 16, True, False),
    ("adam", (128,), "relu", 0.012, 1.0, 0.03, 0.3, 1.0, 4, False, False),
    ("br", (64, 64), "tanh", 0.006, 0.1, 0.0, None, 0.0, 0, False, False),
)
SMALL_EPOCHS, SMALL_INPUTS, SMALL_ROWS = 100, 100, 1000
FITTED_ROWS, HELD_ROWS = 6000, 2000  # the most that one fitness evaluation uses
TURNS = 30


def searched_genes(settings: Settings) -> list[str]:
    """Those of search.over that make a difference, given a fixed trainer."""
    over, trainer = settings.search.over, settings.bp.trainer
    idle = [] if trainer == "adam" or "trainer" in over else ["dropout"]
    if idle and trainer in SECOND_ORDER:
        idle += ["rate", *(name for name, values in SMALL_CHOICES.items() if len(values) == 1)]
    return [gene for gene in over if gene not in idle]


@dataclass(frozen=True)
class DesignSpace:
    base: BPSpec
    search: SearchSpec
    allowed: dict[str, tuple[Any, ...]]  # fewer choices, where this table rules some out

    @classmethod
    def of(cls, settings: Settings, x: ndarray, y: ndarray) -> "DesignSpace":
        if not searched_genes(settings):
            raise UserError(
                f"Nothing is left to search under bp.trainer: {settings.bp.trainer}. "
                "Add hidden or trainer to search.over, or set it to [weights]."
            )
        allowed: dict[str, tuple[Any, ...]] = {} if y.min() > 0 else {"log_target": (False,)}
        bp, over = settings.bp, settings.search.over
        large = ("hidden" not in over and max(bp.hidden) > 32) or ("bins" not in over and bp.bins)
        if (large or x.shape[1] > SMALL_INPUTS) and (len(x) > SMALL_ROWS or large):
            allowed["trainer"] = ("adam",)  # br would be too slow
        return cls(bp, settings.search, allowed)

    def decode(self, position: ndarray) -> BPSpec:
        shares = dict(zip(CHOICES, (position / self.search.bound + 1) / 2))

        def chosen(options: dict[str, tuple[Any, ...]]) -> BPSpec:
            searched = {name: values for name, values in (options | self.allowed).items() if name in self.search.over}
            return replace(self.base, **{k: v[min(len(v) - 1, int(shares[k] * len(v)))] for k, v in searched.items()})

        design = chosen(CHOICES)
        if design.trainer in SECOND_ORDER:
            epochs = min(design.epochs, SMALL_EPOCHS) if "trainer" in self.search.over else design.epochs
            return replace(chosen(CHOICES | SMALL_CHOICES), epochs=epochs, rate=BPSpec.rate, dropout=0.0)
        return design

    def first_pack(self, rng: np.random.Generator) -> ndarray:
        pack = rng.uniform(-1, 1, (self.search.population, len(CHOICES)))
        for position, design in zip(pack, FIRST_PACK):
            position[:] = [
                (2 * v.index(choice) + v.count(choice)) / len(v) - 1 for choice, v in zip(design, CHOICES.values())
            ]
        return pack * self.search.bound


@dataclass(frozen=True)
class DesignFitness:
    """A design's errors on training rows that it was not fitted to."""

    x: ndarray
    y: ndarray
    folds: list[Fold]
    epochs: int
    gap: int | None
    seed: int

    @classmethod
    def on(cls, x: ndarray, y: ndarray, spec: SearchSpec, gap: int | None, seed: int) -> "DesignFitness":
        rng, most = stream(seed, "folds"), FITTED_ROWS + HELD_ROWS
        if len(y) > most:
            rows = np.sort(rng.choice(len(y), most, replace=False)) if gap is None else np.arange(len(y) - most, len(y))
            x, y = x[rows], y[rows]
        if spec.fitness == "train":
            folds = [(np.arange(len(y)), np.arange(len(y)))]
        elif len(y) > 2 * HELD_ROWS:
            folds = [hold_share(len(y), HELD_ROWS / most, gap, rng)]
        else:
            folds = cross_folds(len(y), 5 if len(y) < 150 else 3, gap, rng)
        return cls(x, y, folds, max(1, spec.epochs), gap, seed)

    def __call__(self, design: BPSpec) -> tuple[ndarray, int]:
        errors, epochs = [], 0
        for number, (fitted, held) in enumerate(self.folds):
            rng = stream(self.seed, "fitness", number, repr(design))
            learner = Learner(replace(design, epochs=min(design.epochs, self.epochs)), self.x[fitted], self.y[fitted])
            trained = learner.training(hold_share(len(fitted), design.held_share, self.gap, rng))(
                learner.start(rng), rng
            )
            errors.append(learner.alone(trained.weights).predict(self.x[held]) - self.y[held])
            epochs += trained.epochs
        return np.concatenate(errors), epochs


def pick_leaders(errors: ndarray) -> list[int]:
    """Caruana et al. 2004: each turn goes to the design that most lowers the held-out error of the mean so far.

    `errors` is (designs, held rows). The first turn is the alpha wolf's.
    """
    errors = np.nan_to_num(errors, nan=1e100, posinf=1e100, neginf=1e100)
    turns, total = [], np.zeros(errors.shape[1])
    for _ in range(TURNS):
        turns.append(int(((total + errors) ** 2).mean(axis=1).argmin()))
        total += errors[turns[-1]]
    return turns
