"""A trained model: everything that prediction needs, in one .npz file."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from ..core.learner import Ensemble
from ..data.read.table import Table, concerning
from ..data.schema import Schema
from ..data.series import Frame, Series
from ..messages.errors import UserError, listing
from ..runtime import files as storage
from .applying import Prediction, Predictor


@dataclass(frozen=True)
class AlphaWolf:
    position: ndarray
    meaning: dict[str, str]  # the settings without which the position would mean something else
    leaders: ndarray
    searched_rows: ndarray  # their fingerprints, so that a later run can refuse to test on them


@dataclass(frozen=True)
class TargetModel:
    target: str
    schema: Schema
    ensemble: Ensemble
    half_width: float | None = None  # of the prediction interval
    alpha: AlphaWolf | None = None

    def predict(self, frame: Frame, rows: ndarray) -> ndarray:
        x, level = self.schema.matrix(frame, rows)
        return level + self.ensemble.predict(x)


@dataclass(frozen=True)
class Model:
    method: str
    seed: int
    features: tuple[str, ...]
    categorical: tuple[str, ...]
    impute: bool
    lettered: bool  # the training table had no header, so the names are column letters
    series: Series
    interval: float | None
    targets: tuple[TargetModel, ...]

    @property
    def columns(self) -> list[str]:
        """The columns that a table to predict must have."""
        series = self.series
        history = [part.target for part in self.targets] if series.lags else []
        return [*self.features, *history, *([series.time] if series.time and (series.lags or series.cycles) else [])]

    def predict(self, frame: Any) -> ndarray:
        """Predictions for a DataFrame, matched by name, or for an array with `columns` in order.

        One value a row, or (rows, targets) for several targets; NaN where a row cannot be predicted.
        """
        if not isinstance(frame, pd.DataFrame | dict):
            if np.ndim(frame) != 2 or np.shape(frame)[1] != len(self.columns):
                raise UserError(f"Give a DataFrame, or a 2-D array with the columns {listing(self.columns)}.")
            frame = pd.DataFrame(frame, columns=self.columns)
        values = np.column_stack(list(self.predict_table(Table.of_frame(pd.DataFrame(frame))).values.values()))
        return values[:, 0] if len(self.targets) == 1 else values

    def predict_table(self, table: Table, steps: int = 0) -> Prediction:
        with concerning(table.source):
            return Predictor(self, table, steps).result

    def save(self, path: Path) -> None:
        alpha = self.targets[0].alpha
        storage.save(path, self, **({"position": alpha.position} if alpha else {}))


def load_model(path: str | PathLike[str]) -> Model:
    """Open a .npz file from a run folder, or the model.npz of the folder given."""
    file = Path(path)
    if (file / "run.json").exists() and not (file / "model.npz").exists():
        raise UserError(f"{file} holds no model. Only network methods save one, once the first seed has finished.")
    return storage.load(file / "model.npz" if file.is_dir() else file, Model)
