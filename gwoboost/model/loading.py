"""A saved model as Python users get it."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from ..data.read.table import Table
from ..messages.errors import UserError
from ..messages.values import listing
from .applying import apply_model
from .file import read_model
from .records import Model


class SavedModel(Model):
    def predict(self, frame: Any) -> ndarray:
        """Predictions for a DataFrame, matched by name, or for an array with `columns` in order.

        One value a row, or (rows, targets) for several targets; NaN where a row cannot be predicted.
        """
        if not isinstance(frame, pd.DataFrame | dict):
            if np.ndim(frame) != 2 or np.shape(frame)[1] != len(self.columns):
                raise UserError("predict.wrong_array", names=listing(self.columns))
            frame = pd.DataFrame(frame, columns=self.columns)
        prediction = apply_model(self, Table.of_frame(pd.DataFrame(frame), self.habits.missing_values))
        values = np.column_stack(list(prediction.values.values()))
        return values[:, 0] if len(self.targets) == 1 else values


def model_file(path: Path) -> Path:
    """A run folder stands for its main method's model: the one trained on every row, if it has that."""
    if not path.is_dir():
        return path
    if (path / "final.npz").exists():
        return path / "final.npz"
    if (path / "run.json").exists() and not (path / "model.npz").exists():
        raise UserError("files.no_model_in_folder", path=path)
    return path / "model.npz"


def load_model(path: str | PathLike[str]) -> SavedModel:
    """Open a .npz file from a run folder, or the model of the folder given."""
    return SavedModel(**vars(read_model(model_file(Path(path)))))
