"""The schema of a model file."""

from typing import Literal

import numpy as np
from numpy import ndarray
from pydantic import Field

from .base import Record, stored_as


class Encoder(Record):
    columns: ndarray
    low: ndarray
    high: ndarray
    rank: float
    knots: ndarray
    levels: ndarray
    centre: ndarray
    spread: ndarray
    ramp_columns: ndarray
    ramp_low: ndarray
    ramp_high: ndarray
    limit: float | None = None
    gains: ndarray = Field(default_factory=lambda: np.empty(0))


class TargetScale(Record):
    centre: float
    spread: float
    bypass: ndarray
    log: bool
    ceiling: float
    reach: ndarray = Field(default_factory=lambda: np.empty(0))
    inner: ndarray = Field(default_factory=lambda: np.empty(0))
    output_range: tuple[float, float] | None = None


class Network(Record):
    inputs: int
    hidden: tuple[int, ...]
    activation: str


class Member(Record):
    encoder: Encoder
    target: TargetScale
    network: Network
    weights: ndarray


class Ensemble(Record):
    members: tuple[Member, ...]
    votes: ndarray
    combine: Literal["mean", "median"]


class Input(Record):
    name: str
    categories: tuple[str, ...] | None
    fill: tuple[float, ...]
    low: float
    high: float
    whole: bool = False


class Schema(Record):
    inputs: tuple[Input, ...]
    lags: int


class AlphaWolf(Record):
    position: ndarray
    meaning: dict[str, str]  # the settings without which the position would mean something else
    leaders: ndarray
    searched_rows: ndarray  # their fingerprints, so that a later run can refuse to test on them
    precision: Literal["float32", "float64"]  # of the values that were fingerprinted


class ApplicabilityDomain(Record):
    centre: ndarray
    basis: ndarray
    directions: ndarray
    middles: ndarray
    limit: float


class Limits(Record):
    floor: float | None = None
    ceiling: float | None = None


class TargetModel(Record):
    target: str
    schema_: Schema = stored_as("schema")  # pydantic has taken the plain name
    ensemble: Ensemble
    half_width: float | None
    alpha: AlphaWolf | None
    limits: Limits
    domain: ApplicabilityDomain | None = stored_as("support", default=None)
    measured: tuple[float, float] | None = None


class Clock(Record):
    unit: Literal["number", "second", "month", "weekday"]
    step: float


class SeriesSpec(Record):
    time: tuple[str, ...]
    day_first: bool | None
    clock: Clock | None
    cycles: tuple[str, ...]
    lags: tuple[int, ...]
    horizon: int
    known_ahead: tuple[str, ...]
    group: str | None = None


class ReadOptions(Record):
    """How the training table was written, which tables to predict are likely to share."""

    decimal: Literal[".", ","] | None = None
    transpose: bool = False
    encoding: str | None = None
    missing_values: tuple[str, ...] = ()
    unroll: bool = False
    letters: tuple[str, ...] = ()  # of its columns, if it had no header


class Model(Record):
    method: str
    seed: int
    features: tuple[str, ...]
    categorical: tuple[str, ...]
    impute: bool
    lettered: bool
    series: SeriesSpec
    interval: float | None
    targets: tuple[TargetModel, ...]
    read_options: ReadOptions = stored_as("habits", default_factory=ReadOptions)
    refitted: bool = False
