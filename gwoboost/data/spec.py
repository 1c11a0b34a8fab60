"""The config's `data` and `split` sections."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from annotated_types import Ge, Gt, Le, MinLen

from .read.spec import ReadSpec

MAX_LAG, MAX_FOLDS = 10_000, 500


@dataclass(frozen=True)
class DataSpec(ReadSpec):
    target: Annotated[tuple[str, ...], MinLen(1)] | None = None
    features: tuple[str, ...] | None = None
    drop: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    missing: Literal["auto", "skip", "median", "error"] = "auto"
    time: Annotated[tuple[str, ...], MinLen(1)] | None = None
    group: str | None = None
    calendar: bool = True
    lags: Annotated[int, Ge(0), Le(MAX_LAG)] | tuple[Annotated[int, Ge(1), Le(MAX_LAG)], ...] = 0
    horizon: Annotated[int, Ge(1), Le(MAX_LAG)] = 1
    backtest: Annotated[int, Ge(0), Le(1000)] = 0
    select: bool = False
    known_ahead: tuple[str, ...] = ()

    @property
    def lag_list(self) -> tuple[int, ...]:
        return tuple(range(1, self.lags + 1) if isinstance(self.lags, int) else sorted(set(self.lags)))


@dataclass(frozen=True)
class SplitSpec:
    kind: Literal["auto", "random", "chronological"] = "auto"
    test: Annotated[float, Gt(0), Le(10**9)] = 0.2
    seed: Annotated[int, Ge(0), Le(2**62)] | None = None
    folds: Annotated[int, Ge(2), Le(MAX_FOLDS)] | Literal["loo"] | None = None
    twins: Literal["together", "apart"] = "together"
    test_path: Path | None = None
    test_sheet: str | None = None
    test_variables: Annotated[tuple[str, ...], MinLen(2)] | None = None

    @property
    def separate(self) -> bool:
        """Whether the test rows are given apart."""
        return bool(self.test_path or self.test_variables)
