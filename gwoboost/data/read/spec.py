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
