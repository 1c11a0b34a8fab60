"""The schema of a trial file: what one seed did and found. The report is written from these alone."""

from typing import Any

from numpy import ndarray

from .base import Record, stored_as
from .included import Identity
from .models import Limits


class Part(Record):
    """The training or the test rows."""

    rows: ndarray  # numbered as the user sees them
    actual: ndarray
    times: ndarray | None = None  # of rows in time order
    units: ndarray | None = None  # a number that test rows share if they are one group, or of one moment


class Predicted(Record):
    values: ndarray
    lower: ndarray | None = None
    upper: ndarray | None = None


class Training(Record):
    """One network's. The counts are None where they were not recorded."""

    design: dict[str, Any]  # the `bp` settings, as they took effect
    epochs: int | None = None
    held_rows: int | None = None  # that stopped the training
    refitted_rows: int | None = None  # of those, how many a resample also put among the fitted rows
    inputs: int | None = None  # with a relevance above zero, where that was searched


class Round(Record):
    error_rate: float
    vote: float
    largest_weight: float  # of the distribution that this round's learner was trained on
    effective_rows: float


class Boosting(Record):
    settings: dict[str, Any]  # of `boost`
    adaptive: bool  # whether rows were reweighted
    equal_votes: bool
    combine: str
    rounds: tuple[Round, ...]
    member_rmse: ndarray  # on the test rows, against the truth
    member_mae: ndarray
    member_error: ndarray  # the members' mean absolute error on each test row
    stages: ndarray  # (members, 2): training and test RMSE of the first 1, 2, ... members


class FitDetails(Record):
    """A network method's."""

    optimiser: str | None
    networks: tuple[Training, ...]
    curve: ndarray  # the first network's errors by epoch, on the scaled target
    held: ndarray  # positions among the training rows that stopped a single network and were never fitted
    boosting: Boosting | None
    tamed_cells: int = 0  # that format 2 pulled in


class Tuning(Record):
    """A baseline's."""

    grid: dict[str, list[Any]]
    chosen: dict[str, Any]
    folds: int
    rows: int  # that the folds were made of
    shortened: bool = False  # whether the grid was scored with fewer trees


class Calibration(Record):
    """The cross-validation inside the training rows that gave an interval its width."""

    folds: int
    rows: int  # that were held out
    kept_search: bool = False  # the folds did not repeat the search


class Outcome(Record):
    predicted: dict[str, Predicted]  # by part: train, test
    metrics: dict[str, dict[str, float]]
    spread: float  # the SD of the training rows' predictions
    details: FitDetails | None = stored_as("workings", default=None)
    tuning: Tuning | None = None
    half_width: float | None = None  # of its intervals
    calibration: Calibration | None = None
    seconds: float | None = None  # to train it alone on one core, with any search that it shares
    familiar_mse: float | None = None  # on the test rows without those in the trial's `outside`


class Search(Identity):
    space: str
    settings: dict[str, Any]  # population, iterations, bound and epochs
    facts: dict[str, Any]  # how the space scored positions on these rows
    history: ndarray  # the best fitness by iteration; empty if the result was read from a file
    fits: int
    epochs: int
    seconds: float


class Selection(Record):
    kept: dict[str, bool]  # by input
    facts: dict[str, Any]  # how subsets were scored on these rows
    seconds: float = 0.0


class Importance(Record):
    """Of the main method's inputs, on test rows."""

    features: tuple[str, ...]
    error: float  # the RMSE with nothing shuffled
    permutation: ndarray  # the rise from that, when each input is
    shap: ndarray | None = None  # each input's mean absolute SHAP value


class Attribution(Record):
    """SHAP values of some test rows, from the first seed."""

    rows: ndarray
    base: ndarray  # for each row, the mean prediction for its background rows
    values: ndarray  # (rows, inputs)
    inputs: ndarray  # the same shape: each input's own value, or NaN for a category or a calendar cycle
    background: int
    exact: bool


class Dependence(Record):
    """The mean prediction for training rows, with one or two inputs set to each of some values."""

    features: tuple[str, ...]
    values: tuple[tuple[float | str, ...], ...]
    predicted: ndarray


class Horizons(Record):
    """Sums over the test origins, for each step ahead."""

    counts: ndarray
    squares: ndarray
    absolutes: ndarray
    shares: ndarray  # of the actual values; NaN where one is near zero


class Cell(Record):
    name: str
    row: int
    value: float


class TargetTrial(Record):
    target: str
    limits: Limits  # that predictions were kept to
    grouped: bool = False  # whether some rows were kept together
    outside: tuple[Cell, ...] = ()  # the test inputs farthest outside the training range
    slips: tuple[Cell, ...] = ()  # whose rows the networks did not train on
    sizes: dict[str, int]  # train and test; up to format 2, also the rows set aside for calibration
    parts: dict[str, Part]
    variance: float  # of the training target
    bounded: bool = True  # whether `tame` kept networks within their training ranges, which it does from format 3
    decay_chosen: bool = True  # whether `decay: auto` was; up to format 2 it was 1 ÷ rows
    constant: tuple[str, ...] = ()  # inputs that the training rows never vary
    outcomes: dict[str, Outcome]  # by method
    searches: dict[str, Search]  # by optimiser
    selections: dict[str, Selection] = {}  # by optimiser
    importance: Importance | None = None
    attribution: Attribution | None = None
    dependences: tuple[Dependence, ...] = ()
    horizons: dict[str, Horizons] = {}  # by method
    first_step: int = 1  # of those
    cycle: int | None = None  # in steps, for the same time last cycle


class Trial(Record):
    seed: int
    fold: int | None = None
    seconds: float
    targets: tuple[TargetTrial, ...]
