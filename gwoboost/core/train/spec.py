"""The settings of one BP network: the config's `bp` section."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Literal, cast

from annotated_types import Ge, Gt, Le, Len, Lt
from numpy import ndarray

from ..activations import ActivationName

SECOND_ORDER = ("lm", "br")
ROWS_A_UNIT = 15
FEW_UNITS = 8
MANY_UNITS = 20
QUICK_SYSTEM = 400
# The settings that only some trainers read.
READ_BY = {
    "rate": ("gd", "gdm", "gda", "gdx", "adam"),
    "batch": ("adam",),
    "steps": ("adam",),
    "dropout": ("adam",),
    "sample": SECOND_ORDER,
    "validation": ("lm", "gd", "gdm", "gda", "gdx", "adam"),
}
Epochs = Iterator[tuple[ndarray, float]]
"""What a trainer yields: weights and their error, first at the start and then after each epoch."""


def reads(trainer: str, setting: str) -> bool:
    return trainer in READ_BY.get(setting, (trainer,))


@dataclass(frozen=True)
class BPSpec:
    hidden: (
        Annotated[tuple[Annotated[int, Ge(1), Le(4096)], ...], Len(min_length=1, max_length=8)] | Literal["auto"]
    ) = (12,)
    activation: ActivationName = "tanh"
    trainer: Literal["lm", "br", "gd", "gdm", "gda", "gdx", "adam"] = "lm"
    epochs: Annotated[int, Ge(1), Le(10**6)] = 100
    goal: Annotated[float, Ge(0)] = 1e-5
    validation: Annotated[float, Ge(0), Lt(1)] = 0.15
    patience: Annotated[int, Ge(1)] = 6
    rate: Annotated[float, Gt(0), Le(10)] = 0.01
    batch: Annotated[int, Ge(1)] | Literal["auto", "large"] = "auto"
    steps: Annotated[int, Ge(1)] | None = None
    sample: Annotated[int, Ge(10)] | None = None
    dropout: Annotated[float, Ge(0), Le(0.9)] = 0.0
    decay: Annotated[float, Ge(0), Le(10)] | Literal["auto"] = 0.0
    huber: Annotated[float, Gt(0)] | None = None
    start: Literal["nguyen-widrow", "small"] = "nguyen-widrow"
    scaling: Literal["minmax", "standard", "balanced"] = "minmax"
    rank: Annotated[float, Ge(0), Le(1)] = 0.0
    bins: Annotated[int, Ge(0), Le(256)] = 0
    ard: Annotated[float, Ge(0), Le(1)] = 0.0
    log_target: bool = False
    bypass: bool = False
    tame: bool = False

    def on(self, rows: int, inputs: int) -> BPSpec:
        """With `hidden: auto` worked out."""
        units = min(max(rows // ROWS_A_UNIT, FEW_UNITS), MANY_UNITS)
        if rows > QUICK_SYSTEM:  # lm's time then grows with the square of the weights
            units = min(units, max(FEW_UNITS // 2, QUICK_SYSTEM // (inputs + 2)))
        return replace(self, hidden=(units,)) if self.hidden == "auto" else self

    @property
    def fixed_hidden(self) -> tuple[int, ...]:
        """After `on`."""
        return cast(tuple[int, ...], self.hidden)

    @property
    def fixed_decay(self) -> float:
        return cast(float, self.decay)

    def epochs_after_sample(self, rows: int) -> int | None:
        """On a long table, lm and br learn from a sample first. The epochs on all rows then cost about as much."""
        if not reads(self.trainer, "sample") or not self.sample or rows <= 2 * self.sample:
            return None
        return min(self.epochs, max(3, self.epochs * self.sample // rows))

    @property
    def held_share(self) -> float:
        """Bayesian regularisation needs no early stopping, so it fits every row."""
        return self.validation if reads(self.trainer, "validation") else 0.0
