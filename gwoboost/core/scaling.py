"""How a network sees inputs and target. Everything here is fitted on training rows only."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from ..runtime.memo import memoised
from .evidence import relevances
from .network import BLOCK_ROWS
from .train.spec import BPSpec

RANK_KNOTS = 33
BALANCED_LENGTH = 1.5  # of a typical row of inputs, however many there are
SAMPLE_ROWS = 50_000  # quantiles and the bypass are estimated on at most this many, evenly spaced
ARD_ROWS = 200
# Under `tame`, in training ranges past either end:
MARGIN = 0.1  # how far the network follows its inputs, and how far a logarithm goes
OUTPUT_MARGIN = 0.3  # how far a plain output goes, since a corner of the inputs may truly pass every training row
NEAR, FAR = 0.5, 5  # how far the linear term follows them
MAX_RAMPS, MAX_RAMP_CELLS = 512, 2**26  # `bins` is lowered to stay within these, for time and memory

_empty = partial(np.empty, 0)


@dataclass(frozen=True)
class Encoder:
    """Inputs → [scaled inputs, ramps, 1]. Each input is first mapped to u in [-1, 1] by its training range."""

    columns: ndarray  # the inputs that vary
    low: ndarray
    high: ndarray
    centre: ndarray
    spread: ndarray
    limit: float | None = None  # on the size of u
    rank: float = 0.0  # how far u is blended toward its rank, which is interpolated from knots to levels
    knots: ndarray = field(default_factory=_empty)
    levels: ndarray = field(default_factory=_empty)
    # A ramp climbs from -0.5 to 0.5 as its u crosses one quantile bin.
    ramp_columns: ndarray = field(default_factory=partial(_empty, int))
    ramp_low: ndarray = field(default_factory=_empty)
    ramp_high: ndarray = field(default_factory=_empty)
    gains: ndarray = field(default_factory=_empty)  # on each scaled input and ramp, if they have any

    @classmethod
    def fit(cls, x: ndarray, spec: BPSpec) -> Encoder:
        low, high = x.min(axis=0), x.max(axis=0)
        columns = np.flatnonzero(high > low)
        count = len(columns)
        self = cls(columns, low[columns], high[columns], centre=np.zeros(count), spread=np.ones(count))
        if spec.tame:
            self = replace(self, limit=1 + 2 * MARGIN)
        if not count or not (spec.rank or spec.bins or spec.scaling != "minmax"):
            return self
        unit = self.unit(sampled(x))
        ordered = np.sort(unit.round(13), axis=0).T  # or sin 15° and sin 165° would get two ranks, by their rounding

        def quantiles(number: int) -> ndarray:
            return ordered[:, np.linspace(0, len(unit) - 1, number).round().astype(int)]

        if spec.rank:
            knots = quantiles(RANK_KNOTS)
            levels = np.array([*map(_mid_ranks, ordered, knots, strict=True)])
            self = replace(self, rank=spec.rank, knots=knots, levels=levels)
        if spec.scaling != "minmax":
            blended = self._blend(unit)
            spread = blended.std(axis=0)
            size = count**0.5 / BALANCED_LENGTH if spec.scaling == "balanced" else 1
            self = replace(self, centre=blended.mean(axis=0), spread=size * np.where(spread > 1e-9, spread, 1))
        bins = min(spec.bins, min(MAX_RAMPS, MAX_RAMP_CELLS // len(x)) // count)
        if bins > 1:
            edges = quantiles(bins + 1)
            wide = np.diff(edges) > 0
            wide &= wide.sum(axis=1, keepdims=True) > 1  # a single ramp would repeat the input
            self = replace(
                self, ramp_columns=np.nonzero(wide)[0], ramp_low=edges[:, :-1][wide], ramp_high=edges[:, 1:][wide]
            )
        return self

    def with_ard(self, x: ndarray, y: ndarray, power: float) -> Encoder:
        """With each input and its ramps multiplied by that power of its relevance."""
        if not (power and len(self.columns)):
            return self
        gains = _input_relevances(sampled(x), sampled(y)) ** power
        gains /= np.sqrt(np.mean(gains**2))
        return replace(self, gains=np.r_[gains, gains[self.ramp_columns]])

    @property
    def width(self) -> int:
        """At least 1: with no varying input a network sees one zero, and learns a constant."""
        return max(1, len(self.columns) + len(self.ramp_columns))

    @property
    def sources(self) -> ndarray:
        """The column of the inputs that each scaled input and ramp comes from."""
        return np.r_[self.columns, self.columns[self.ramp_columns]]

    def unit(self, x: ndarray) -> ndarray:
        unit = (x[:, self.columns] - self.low) * (2 / (self.high - self.low)) - 1
        return unit.clip(-self.limit, self.limit, out=unit) if self.limit else unit

    def _blend(self, unit: ndarray) -> ndarray:
        if not self.rank:
            return unit
        ranks = np.array([np.interp(*column) for column in zip(unit.T, self.knots, self.levels, strict=True)]).T
        return unit + self.rank * (ranks - unit)

    def encode(self, x: ndarray, dtype: type = np.float64) -> ndarray:
        out: ndarray = np.zeros((len(x), self.width + 1), dtype)
        out[:, -1] = 1
        count, ramps = len(self.columns), len(self.ramp_columns)
        for start in range(0, len(x), BLOCK_ROWS):
            unit = self.unit(x[start : start + BLOCK_ROWS])
            block = out[start : start + BLOCK_ROWS]
            block[:, :count] = (self._blend(unit) - self.centre) / self.spread
            if ramps:
                climbed = np.repeat(unit, np.bincount(self.ramp_columns, minlength=count), axis=1)
                climbed -= self.ramp_low
                climbed /= self.ramp_high - self.ramp_low
                np.subtract(climbed.clip(0, 1, out=climbed), 0.5, out=block[:, count:-1])
            if len(self.gains):
                block[:, :-1] *= self.gains
        return out


@dataclass(frozen=True)
class TargetScale:
    """target = centre + spread × output + inputs · bypass, exponentiated if `log`.

    Under `tame` the network does not extrapolate, since a small one can overshoot wildly. Only the line does.
    """

    centre: float = 0.0
    spread: float = 1.0
    bypass: ndarray = field(default_factory=_empty)
    log: bool = False
    ceiling: float = 0.0  # of the logarithm, so that an input far out of range cannot overflow
    reach: ndarray = field(default_factory=_empty)  # (2, inputs): limits on what the bypass sees
    inner: ndarray = field(default_factory=_empty)  # (2, inputs): if given, the bypass sees only what lies past these
    output_range: tuple[float, float] | None = None

    @classmethod
    def fit(cls, x: ndarray, y: ndarray, spec: BPSpec) -> TargetScale:
        log = bool(spec.log_target and y.min() > 0)
        fitted = np.log(y) if log else y
        self = cls(log=log, ceiling=float(fitted.max() + 1) if log else 0.0)
        if spec.bypass or spec.tame:
            self = replace(self, bypass=_bypass_slopes(sampled(x), sampled(fitted)))
        if spec.tame:
            self = replace(self, reach=bypass_reach(x, fitted, log))
        if spec.tame and not spec.bypass:
            self = replace(self, inner=_widened(x, MARGIN))
        rest = self.scale(x, y)
        if spec.scaling == "minmax":
            self = replace(self, centre=float(rest.max() + rest.min()) / 2, spread=float(np.ptp(rest)) / 2)
        else:
            self = replace(self, centre=float(rest.mean()), spread=float(rest.std()))
        if not spec.tame:
            return self
        ends = _widened(rest, MARGIN if log else OUTPUT_MARGIN)
        low, high = ((ends - self.centre) / (self.spread or 1)).tolist()
        return replace(self, output_range=(low, high))

    def seen(self, x: ndarray) -> ndarray:
        """What the bypass sees: no columns, if there is none."""
        if not len(self.bypass):
            return x[:, :0]
        seen = x.clip(*self.reach) if self.reach.size else x
        if self.inner.size:
            seen -= seen.clip(*self.inner)
        return seen

    def scale(self, x: ndarray, y: ndarray) -> ndarray:
        """For training rows, which lie within every limit."""
        line = x @ self.bypass if len(self.bypass) and not self.inner.size else 0
        return ((np.log(y) if self.log else y) - (self.centre + line)) / (self.spread or 1)

    def unscale(self, x: ndarray, output: ndarray) -> ndarray:
        return self.with_line(self.seen(x) @ self.bypass, output)

    def with_line(self, line: ndarray, output: ndarray) -> ndarray:
        output = output.astype(float)
        value = self.centre + line + self.spread * (output.clip(*self.output_range) if self.output_range else output)
        return np.exp(np.minimum(value, self.ceiling)) if self.log else value


def sampled(rows: ndarray) -> ndarray:
    return rows[:: -(-len(rows) // SAMPLE_ROWS)]


@memoised
def _input_relevances(x: ndarray, y: ndarray) -> ndarray:
    rows = np.linspace(0, len(y) - 1, min(len(y), ARD_ROWS)).astype(int)
    standard = Encoder.fit(x, BPSpec(scaling="standard", rank=0.5)).encode(x[rows])[:, :-1]
    return relevances(standard, y[rows])


@memoised
def _bypass_slopes(x: ndarray, y: ndarray) -> ndarray:
    return ridge(x, y).slopes


def _widened(values: ndarray, margin: float | ndarray) -> ndarray:
    """The two ends of each column, moved out by `margin` times its range."""
    low, high = values.min(axis=0), values.max(axis=0)
    return np.array([low - margin * (high - low), high + margin * (high - low)])


def _mid_ranks(ordered: ndarray, values: ndarray) -> ndarray:
    """From -1 to 1."""
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / len(ordered) - 1


class Ridge(NamedTuple):
    intercept: float
    slopes: ndarray
    root: ndarray  # B, where BBᵀ is the hat matrix


def ridge(x: ndarray, y: ndarray) -> Ridge:
    """A ridge regression on standardised inputs, its penalty chosen by leave-one-out error."""
    spread = np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), np.inf)
    u, s, vt = np.linalg.svd((x - x.mean(axis=0)) / spread, full_matrices=False)
    mean = y.mean()
    y = y - mean
    penalties = len(y) * np.logspace(-12, 3, 31)[:, None]
    kept = s**2 / (s**2 + penalties)
    along = u.T @ y
    leverage = kept @ (u**2).T + 1 / len(y)
    errors = (((y - (kept * along) @ u.T) / np.maximum(1 - leverage, 1e-14)) ** 2).mean(axis=1)
    best = errors.argmin()
    root = np.column_stack([u * np.sqrt(kept[best]), np.full(len(y), len(y) ** -0.5)])
    slopes = vt.T @ (s / (s**2 + penalties[best]) * along) / spread
    return Ridge(intercept=mean - x.mean(axis=0) @ slopes, slopes=slopes, root=root)


def bypass_reach(x: ndarray, y: ndarray, log: bool) -> ndarray:
    """How far a linear bypass may follow each input: far along one that the target follows, and otherwise not.

    Under a logarithm its errors grow exponentially, so only a nearly exact line is followed.
    """
    centred = sampled(x) - sampled(x).mean(axis=0)
    target = sampled(y) - sampled(y).mean()
    explained = (target @ centred) ** 2 / np.maximum((centred**2).sum(axis=0) * (target @ target), 1e-300)
    return _widened(x, FAR * explained**16 if log else NEAR + FAR * explained)
