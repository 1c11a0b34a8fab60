"""Between a model and the schema of its file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from numpy import ndarray

from ..core.learner import Ensemble, Member
from ..core.limits import Limits
from ..core.network import Network
from ..core.scaling import Encoder, TargetScale
from ..data.read.spec import Habits
from ..data.schema import Input, Schema
from ..data.series import Series
from ..data.times import Clock
from ..stored import archive, format1, format2, models
from ..stored.base import Record
from .records import AlphaWolf, Model, TargetModel
from .support import Support

CLASSES: dict[type[Record], Callable[..., Any]] = {
    models.AlphaWolf: AlphaWolf,
    models.Clock: Clock,
    models.Encoder: Encoder,
    models.Ensemble: Ensemble,
    models.Habits: Habits,
    models.Input: Input,
    models.Limits: Limits,
    models.Member: Member,
    models.Model: Model,
    models.Network: Network,
    models.Schema: Schema,
    models.Series: Series,
    models.Support: Support,
    models.TargetModel: TargetModel,
    models.TargetScale: TargetScale,
}


def save_model(model: Model, path: Path) -> None:
    alpha = model.targets[0].alpha
    archive.save(path, models.Model.model_validate(model), **({"position": alpha.position} if alpha else {}))


def read_model(path: Path) -> Model:
    return _built(archive.load(path, models.Model, [format1.model, format2.model]), {})


def _built(value: Any, encoders: dict[tuple[int, ...], Encoder]) -> Any:
    """Members that shared an encoder still do, which spares each its own encoding of the rows."""
    if isinstance(value, tuple):
        return tuple(_built(item, encoders) for item in value)
    if not isinstance(value, Record):
        return value
    built = CLASSES[type(value)](**{name.removesuffix("_"): _built(item, encoders) for name, item in value})
    if isinstance(built, Encoder):
        return encoders.setdefault(tuple(id(item) for _, item in value if isinstance(item, ndarray)), built)
    return built
