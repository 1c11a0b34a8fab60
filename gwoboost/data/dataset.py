"""A table, ready to learn from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..messages.values import Message
from ..runtime.ownership import digest
from .read.cells import letters
from .read.spec import Habits
from .samples import Samples
from .series import Series


@dataclass(frozen=True)
class Reading:
    """How one file was read."""

    path: Path
    sheet: str | None
    corners: tuple[tuple[int, int], tuple[int, int]]  # the first and last cells' rows and columns, from 0
    rows: int
    columns: list[tuple[int, str, Message]]  # each one's number from 0, name and role
    blank_cells: list[str]

    @property
    def cells(self) -> str:
        return ":".join(f"{letters(column)}{row + 1}" for row, column in self.corners)

    def record(self) -> dict[str, Any]:
        columns = [{"column": letters(j), "name": name, "role": str(role)} for j, name, role in self.columns]
        facts = {"path": str(self.path), "cells": self.cells, "columns": columns, "sha256": digest(self.path)}
        return vars(self) | facts


@dataclass
class Dataset:
    features: list[str]
    categorical: set[str]
    series: Series
    impute: bool
    lettered: bool  # the table has no header
    habits: Habits
    samples: list[Samples] = field(default_factory=list)  # one for each target
    own_rows: list[int] = field(default_factory=list)  # how many of those are not separate test rows
    readings: list[Reading] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)

    @property
    def targets(self) -> list[str]:
        return [samples.target for samples in self.samples]
