"""`gwoboost optimise`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from ..data.time.series import NamedArrays
from ..experiment.folder.description import load_description
from ..experiment.folder.locate import run_of
from ..experiment.folder.overwrite import own_output
from ..messages.errors import UserError
from ..messages.values import Message, say, warn
from ..model.io import load_model, model_file
from ..model.model import Model, TargetModel
from ..model.optimise.front import compromise, pareto_front
from ..model.optimise.region import Region
from ..model.optimise.search import InputSearch
from ..model.predictor import interval
from ..report.blocks import Caption, ReportTable
from ..report.fonts import Fonts
from ..report.publish import draw_beside
from ..report.sections.optimum import cells_of, front_chart, past_the_record, ties
from ..runtime.files import digest
from ..runtime.pools import one_thread
from ..runtime.sheets import frame_rows, write_frame, write_workbook
from ..stored.data import Description
from ..stored.included import SHEET, Goal, Optimum, Result
from .arguments import CANDIDATES

SHOWN_INPUTS = 8  # beside a front on the console


@dataclass(frozen=True)
class Candidates:
    frame: pd.DataFrame
    optimum: Optimum
    model: Path
    notes: list[Message]

    @property
    def table(self) -> ReportTable:
        """With a column for each of a few candidates, so that many inputs fit a console, or a row for a front's."""
        numbers = list(map(str, range(1, len(self.frame) + 1)))
        cells = {name: cells_of(values) for name, values in self.optimum.columns.items()}
        if len(self.optimum.goals) == 1:
            rows = [[name, *texts] for name, texts in cells.items()]
            return ReportTable(Caption(say("optimise.caption")), ["", *numbers], rows)
        inputs = self.optimum.inputs if len(self.optimum.inputs) <= SHOWN_INPUTS else []
        shown = {name: cells[name] for name in [*inputs, *(goal.column for goal in self.optimum.goals)]}
        return ReportTable(
            Caption(say("optimise.front")), ["", *shown], list(zip(numbers, *shown.values(), strict=True))
        )

    def write(self, path: Path, force: bool) -> list[Message]:
        """A front's figure goes beside it."""
        with own_output(path, "optimise", force):
            if path.suffix.lower() == ".csv":
                write_frame(path, self.frame)
            else:
                result = Result(content=self.optimum, source=digest(self.model)).model_dump_json()
                write_workbook(path, {"candidates": frame_rows(self.frame)}, hidden={SHEET: result})
        if len(self.optimum.goals) == 1:
            return []
        fonts = Fonts()
        return draw_beside(path, front_chart(self.optimum, fonts), fonts, "optimise", force)


def optimise(
    run: str | PathLike[str],
    *,
    maximise: str | Sequence[str] = (),
    minimise: str | Sequence[str] = (),
    where: str | Sequence[str] = (),
    anywhere: bool = False,
    candidates: int = CANDIDATES.default,
) -> pd.DataFrame:
    """Find the inputs with the highest or lowest prediction, as `gwoboost optimise` does.

    Parameters
    ----------
    run : path
        A run folder or a model file.
    maximise, minimise : str or list of str
        A target's name, or a linear expression such as ``"2*cement + slag"``. Two in all give their Pareto front.
    where : str or list of str
        Linear rules to keep, such as ``"water <= 0.45 * cement"``.
    anywhere : bool
        Whether to search away from the training rows too.
    candidates : int
        The most to return, for one objective.

    Returns
    -------
    DataFrame
        One row for each candidate, best first, or for each point of the front. They are predictions, and need a
        confirming experiment.

    Examples
    --------
    >>> best = optimise("mine", maximise="MEDV", where=["RM <= 7", "CHAS = 0"])
    >>> bool(best.RM.max() <= 7)
    True
    """
    CANDIDATES.check("candidates", candidates)
    raised, lowered, rules = ([each] if isinstance(each, str) else each or [] for each in (maximise, minimise, where))
    return find_candidates(model_file(Path(run)), raised, lowered, rules, anywhere, candidates).frame


def find_candidates(
    file: Path, maximise: Sequence[str], minimise: Sequence[str], rules: Sequence[str], anywhere: bool, count: int
) -> Candidates:
    texts = [*minimise, *maximise]
    if not 1 <= len(texts) <= 2:
        raise UserError("optimise.one_goal")
    model = load_model(file)
    if model.series.lags or model.series.cycles:
        raise UserError("optimise.series")
    spans = {part.target: part.span for part in model.targets}
    region = Region.of([model.input_of(name) for name in model.features], spans, rules, anywhere)
    expressions = np.array([region.reader.expression(text) for text in texts])
    signs = np.repeat([1, -1], [len(minimise), len(maximise)])
    search = InputSearch(model, goals=signs[:, None] * expressions[:, :-1], region=region, within_domain=not anywhere)
    with one_thread():
        best = search.best(count) if len(texts) == 1 else pareto_front(search)

    columns = _candidate_columns(model, region, best)
    names = [*region.names, *(f"predicted_{target}" for target in spans)]
    values = np.column_stack([*(columns[name] for name in names), np.ones(len(columns[names[-1]]))]) @ expressions.T
    goals = [
        _goal(text, factors, names, sign < 0) for text, factors, sign in zip(texts, expressions, signs, strict=True)
    ]
    columns = columns | {
        goal.column: own for goal, own in zip(goals, values.T, strict=True) if goal.column not in names
    }
    if len(goals) == 2:
        columns["compromise"] = 1 * (np.arange(len(values)) == compromise(signs * values))
    description = load_description(run_of(file))
    sought = [target for target in spans if any(goal.column == f"predicted_{target}" for goal in goals)]
    leading = (sought or list(spans))[0]
    frame = pd.DataFrame(columns | (_nearest(model, leading, best, description) if description else {}))
    optimum = Optimum(
        goals=goals,
        rules=list(rules),
        within_domain=not anywhere and all(part.domain for part in model.targets),
        refitted=model.refitted,
        inputs=list(model.features),
        targets={part.target: _measured(part, description) for part in model.targets},
        columns=frame.to_dict("list"),
    )
    return Candidates(frame, optimum, file, list(_notes(optimum, model)))


def _goal(text: str, factors: np.ndarray, names: list[str], maximise: bool) -> Goal:
    """One input or target has its column already."""
    is_a_name = np.count_nonzero(factors) == 1 and factors[:-1].max() == 1
    return Goal(column=names[factors.argmax()] if is_a_name else text.strip(), maximise=bool(maximise))


def _candidate_columns(model: Model, region: Region, best: NamedArrays) -> NamedArrays:
    columns = {name: best[name] for name in model.features}
    columns |= {name: best[name].astype(int) for name, whole in zip(region.names, region.whole, strict=True) if whole}
    rows = np.arange(len(best[model.features[0]]))
    for part in model.targets:
        columns[f"predicted_{part.target}"] = values = part.predict(best, rows)
        if part.half_width is not None:
            lower, upper = interval(values, part.half_width, part.limits)
            columns |= {f"lower_{part.target}": lower, f"upper_{part.target}": upper}
    return columns


def _notes(optimum: Optimum, model: Model) -> Iterator[Message]:
    if len(optimum.goals) == 2:
        marks = optimum.columns["compromise"]
        yield say("optimise.compromise", number=marks.index(1) + 1) if len(marks) > 1 else say("optimise.no_trade_off")
    yield say("optimise.supported") if optimum.within_domain else warn("optimise.unbounded")
    yield from ties(optimum)
    for target, (low, high) in past_the_record(optimum).items():
        yield warn("optimise.past_the_record", target=target, low=low, high=high)
    if model.refitted and model.interval:
        yield say("predict.refitted")
    yield say("optimise.confirm")


def _measured(part: TargetModel, description: Description | None) -> tuple[float, float] | None:
    """A run folder knows every measured value, and a bare model those that it was trained on."""
    statistics = description.statistics if description else ()
    return next(((each.low, each.high) for each in statistics if each.name == part.target), part.measured)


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
