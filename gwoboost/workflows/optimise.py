"""`gwoboost optimise`."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from ..data.time.series import NamedArrays
from ..experiment.folder.description import load_description
from ..experiment.folder.overwrite import own_output
from ..messages.errors import UserError
from ..messages.values import Message, listing, say, warn
from ..model.io import load_model, model_file
from ..model.model import Model, TargetModel
from ..model.optimise.region import Region
from ..model.optimise.rules import find_name
from ..model.optimise.search import InputSearch
from ..model.predictor import interval
from ..report.blocks import Caption, ReportTable
from ..report.naming import number
from ..runtime.pools import one_thread
from ..runtime.sheets import frame_rows, write_frame, write_workbook
from ..stored.data import Description
from .arguments import CANDIDATES


@dataclass(frozen=True)
class Candidates:
    frame: pd.DataFrame
    notes: list[Message]

    @property
    def table(self) -> ReportTable:
        """With a column for each candidate, so that many inputs fit a console."""
        rows = [
            [name, *(number(cell) if isinstance(cell, float) else cell for cell in cells)]
            for name, cells in self.frame.items()
        ]
        return ReportTable(Caption(say("optimise.caption")), ["", *map(str, range(1, len(self.frame) + 1))], rows)

    def write(self, path: Path, force: bool) -> None:
        if path.suffix.lower() not in (".xlsx", ".csv"):
            raise UserError("files.suffix", path=path, suffixes=listing([".xlsx", ".csv"], joint="or"))
        with own_output(path, "optimise", force):
            if path.suffix.lower() == ".csv":
                write_frame(path, self.frame)
            else:
                write_workbook(path, {"candidates": frame_rows(self.frame)})


def optimise(
    run: str | PathLike[str],
    *,
    maximise: str | None = None,
    minimise: str | None = None,
    where: str | Sequence[str] = (),
    anywhere: bool = False,
    candidates: int = CANDIDATES.default,
) -> pd.DataFrame:
    """Find the inputs with the highest or lowest prediction, as `gwoboost optimise` does.

    Parameters
    ----------
    run : path
        A run folder or a model file.
    maximise, minimise : str
        A target's name. Give one of the two.
    where : str or list of str
        Linear rules to keep, such as ``"water <= 0.45 * cement"``.
    anywhere : bool
        Whether to search away from the training rows too.
    candidates : int
        The most to return.

    Returns
    -------
    DataFrame
        One row for each candidate, best first. They are predictions, and need a confirming experiment.

    Examples
    --------
    >>> best = optimise("mine", maximise="MEDV", where=["RM <= 7", "CHAS = 0"])
    >>> bool(best.RM.max() <= 7)
    True
    """
    CANDIDATES.check("candidates", candidates)
    rules = [where] if isinstance(where, str) else where
    return find_candidates(model_file(Path(run)), maximise, minimise, rules, anywhere, candidates).frame


def find_candidates(
    file: Path, maximise: str | None, minimise: str | None, rules: Sequence[str], anywhere: bool, count: int
) -> Candidates:
    if (maximise is None) == (minimise is None):
        raise UserError("optimise.one_goal")
    model = load_model(file)
    if model.series.lags or model.series.cycles:
        raise UserError("optimise.series")
    names = [part.target for part in model.targets]
    goal = model.targets[names.index(find_name(maximise or minimise or "", names))]
    spans = {part.target: float(np.ptp(part.measured or 0)) for part in model.targets}
    region = Region.of([model.input_of(name) for name in model.features], spans, rules, anywhere)
    with one_thread():
        best = InputSearch(
            model, target=goal, direction=1 if maximise else -1, region=region, within_domain=not anywhere
        ).best(count)
    description = load_description(file.parent.parent if file.parent.name == "models" else file.parent)
    frame = _candidate_frame(model, goal, region, best, description)
    notes = [warn("optimise.unbounded") if anywhere or not goal.domain else say("optimise.supported")]
    notes += _past_the_record(goal, frame[f"predicted_{goal.target}"][0], description)
    notes += [say("predict.refitted")] if model.refitted and model.interval else []
    return Candidates(frame, [*notes, say("optimise.confirm")])


def _candidate_frame(
    model: Model, goal: TargetModel, region: Region, best: NamedArrays, description: Description | None
) -> pd.DataFrame:
    columns = {name: best[name] for name in model.features}
    columns |= {name: best[name].astype(int) for name, whole in zip(region.names, region.whole, strict=True) if whole}
    rows = np.arange(len(best[model.features[0]]))
    for part in sorted(model.targets, key=lambda part: part is not goal):
        columns[f"predicted_{part.target}"] = values = part.predict(best, rows)
        if part.half_width is not None:
            lower, upper = interval(values, part.half_width, part.limits)
            columns |= {f"lower_{part.target}": lower, f"upper_{part.target}": upper}
    return pd.DataFrame(columns | (_nearest(model, goal.target, best, description) if description else {}))


def _past_the_record(goal: TargetModel, predicted: float, description: Description | None) -> list[Message]:
    """A run folder knows every measured value, and a bare model those that it was trained on."""
    statistics = description.statistics if description else ()
    measured = next(((each.low, each.high) for each in statistics if each.name == goal.target), goal.measured)
    if not measured or measured[0] <= predicted <= measured[1]:
        return []
    return [warn("optimise.past_the_record", target=goal.target, low=measured[0], high=measured[1])]


def _nearest(model: Model, target: str, best: NamedArrays, description: Description) -> dict[str, np.ndarray]:
    """The measured row closest to each candidate, with each input counted in its own range."""
    measured = dict(zip(description.columns, description.values.T, strict=True))
    if not measured.keys() >= {*model.features, target}:
        return {}
    distance = np.where(np.isnan(measured[target]), np.inf, 0)[None]
    for name in model.features:
        item = model.input_of(name)
        if item.categories is None:
            gaps = np.nan_to_num((best[name][:, None] - measured[name]) / (item.high - item.low or 1), nan=1)
        else:
            gaps = pd.Index(description.categories[name]).get_indexer(best[name])[:, None] != measured[name]
        distance = distance + gaps**2
    nearest = distance.argmin(axis=1)
    return {"nearest_row": description.rows[nearest], f"nearest_{target}": measured[target][nearest]}
