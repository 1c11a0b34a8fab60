"""How to read a file: the part of the config's `data` section that `predict` takes too."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class ReadSpec:
    path: Path
    sheet: str | None = None
    cells: str | None = None
    header: bool | Literal["auto"] = "auto"
    transpose: bool = False
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None
    missing_values: tuple[str, ...] = ()
    unroll: bool = False


@dataclass(frozen=True)
class ReadOptions:
    """How a model's training table was written, which tables to predict are likely to share."""

    decimal: Literal[".", ","] | None = None
    transpose: bool = False
    encoding: str | None = None
    missing_values: tuple[str, ...] = ()
    unroll: bool = False
    letters: tuple[str, ...] = ()  # of its columns, if it had no header
