"""Saving and loading a model."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from ..core.learner import Ensemble, Member
from ..core.limits import Limits
from ..core.network import Network
from ..core.scaling import Encoder, TargetScale
from ..data.read.table import Table
from ..data.schema import Input, Schema
from ..data.time.clock import Clock
from ..data.time.series import SeriesSpec
from ..messages.errors import UserError
from ..messages.values import listing
from ..stored import archive, models
from ..stored.base import Record
from .domain import ApplicabilityDomain
from .model import Model, TargetModel
from .predict.apply import apply_model

# Each is stored as the record of the same name. Any other record is used as it is.
CLASSES: dict[str, Callable[..., Any]] = {
    kind.__name__: kind
    for kind in (
        Model, TargetModel, Schema, Input, SeriesSpec, Clock, Limits, ApplicabilityDomain,
        Ensemble, Member, Encoder, TargetScale, Network,
    )
}  # fmt: skip


def save_model(model: Model, path: Path) -> None:
    alpha = model.targets[0].alpha
    archive.save(path, models.Model.model_validate(model), **({"position": alpha.position} if alpha else {}))


def read_model(path: Path) -> Model:
    return _built(archive.load(path, models.Model))


def _built(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_built, value))
    if not (isinstance(value, Record) and (kind := CLASSES.get(type(value).__name__))):
        return value
    fields = {name.removesuffix("_"): _built(item) for name, item in value}
    return Ensemble.of(**fields) if kind is Ensemble else kind(**fields)


class SavedModel(Model):
    def predict(self, frame: Any) -> ndarray:
        """Predictions for a DataFrame, matched by name, or for an array with `columns` in order.

        One value a row, or (rows, targets) for several targets; NaN where a row cannot be predicted.
        """
        if not isinstance(frame, pd.DataFrame | dict):
            if np.ndim(frame) != 2 or np.shape(frame)[1] != len(self.columns):
                raise UserError("predict.wrong_array", names=listing(self.columns))
            frame = pd.DataFrame(frame, columns=self.columns)
        prediction = apply_model(self, Table.of_frame(pd.DataFrame(frame), self.read_options.missing_values))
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
    """Open a model that a run saved, in any released format.

    Parameters
    ----------
    path : path
        A .npz file, or a run folder, which stands for its final.npz or else its model.npz.

    Returns
    -------
    SavedModel
        With `predict`, the `method` that it came from, and the `columns` that a table must have.

    Examples
    --------
    >>> load_model("mine").predict(pd.read_csv("boston.csv")).shape
    (506,)
    """
    return SavedModel(**vars(read_model(model_file(Path(path)))))
