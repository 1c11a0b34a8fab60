"""Which column is a target, a feature or the time, and why the others are left out."""

import re
from dataclasses import dataclass

from ...messages.errors import UserError
from ...messages.values import Message, listing, say, warn
from ..read.cells import NUMBER, key
from ..read.column import Column
from ..read.kinds import clock_hours, counts_rows, kind_of
from ..read.table import Table
from ..read.unrolling import reading_columns
from ..spec import DataSpec
from ..time.columns import TimeColumns, find_time, refuse_doubtful_order
from .targets import guess_targets, looks_like_classes, named_as_prediction

MAX_LISTED_CATEGORIES = 1000
READINGS_IN_A_DAY = 12
BARELY_FILLED = 0.15  # of the rows; a column with fewer values holds jottings
_ASKED_FOR = ("dropped", "not_listed", "group")
_COUNTS_TIME = re.compile(r"[tx]|.*(time|day|week|month|hour|step|cycle|age|天|时|次|龄|期|周|月).*|.*[(/\[].*")


@dataclass(frozen=True)
class Roles:
    targets: list[Column]
    features: list[Column]
    categorical: set[str]
    known_ahead: tuple[str, ...]
    time: TimeColumns | None
    group: Column | None
    unused: dict[Column, str]  # why, as a name under role in the wording
    notes: list[Message]

    @property
    def used(self) -> list[Column]:
        return [*self.features, *self.targets, *(self.time.columns if self.time else []), *filter(None, [self.group])]

    def of(self, column: Column) -> Message:
        if column in self.unused:
            return say("role.unused", why=say(f"role.{self.unused[column]}"))
        if self.time and any(column.index == part.index for part in self.time.columns):
            return say("role.time")
        if any(column.index == target.index for target in self.targets):
            return say("role.target")
        return say("role.category_feature" if column.name in self.categorical else "role.feature")


@dataclass(frozen=True)
class _Named:
    """The columns that the config names."""

    target: list[Column]
    features: list[Column]
    drop: list[Column]
    categorical: list[Column]
    known_ahead: list[Column]
    time: list[Column]
    group: list[Column]

    @classmethod
    def of(cls, table: Table, spec: DataSpec) -> _Named:
        names = {name: getattr(spec, name) or () for name in cls.__annotations__}
        names["group"] = (spec.group,) if spec.group else ()
        return cls(**{name: table.select(listed, f"data.{name}") for name, listed in names.items()})

    @property
    def inputs(self) -> list[Column]:
        return [*self.features, *self.categorical, *self.known_ahead, *self.time, *self.group]


def assign_roles(table: Table, spec: DataSpec, split_kind: str) -> Roles:
    named = _Named.of(table, spec)
    kinds = {column: kind_of(column) for column in table.columns}
    free = [column for column in table.columns if column not in [*named.inputs, *named.drop, *named.target]]
    table.refuse_uncalculated(
        [*named.inputs, *named.target, *(free if spec.features is None or not named.target else [])]
    )
    time = TimeColumns(named.time) if named.time else None
    if not time and (spec.lags or (split_kind != "random" and not spec.group)):
        dates = [column for column in free if kinds[column] == "date" and 2 * column.present.sum() >= len(table.rows)]
        time = find_time(free, dates, spec.day_first)
    if not time and not spec.group and (spec.lags or split_kind == "auto"):
        refuse_doubtful_order([column for column in free if kinds[column] in ("number", "category")], bool(spec.lags))
    free = [column for column in free if not time or column not in time.columns]
    targets = named.target
    notes = [say("series.no_time")] if spec.lags and not time else []
    if not targets:
        _refuse_a_day_in_each_row(table, time)
        numeric = [column for column in free if kinds[column] == "number"]
        counters = [column for column in free if kinds[column] == "running_id" and column.unnamed]
        labels = [column for column in free if kinds[column] == "category"]
        targets, how = guess_targets(table, numeric or counters, labels, bool(spec.lags))
        notes.append(how)
    for target in filter(looks_like_classes, targets):
        if not named.target:
            raise UserError("columns.classes", name=target.name)
        notes.append(say("columns.classes_as_quantity", name=target.name))
    _check_targets(table, targets, named, kinds)
    others = [column for column in table.columns if column not in targets and not (time and column in time.columns)]
    reasons = {column: _why_unused(column, kinds[column], named, spec, targets[0]) for column in others}
    features = [column for column, why in reasons.items() if not why]
    unused = {column: why for column, why in reasons.items() if why}
    categorical = [c for c in features if c in named.categorical or kinds[c] in ("category", "free_text")]
    _check_features(features, categorical, kinds)
    guessed = set(free)
    if hidden := [column.name for column in [*features, *targets] if column in guessed and column.hidden]:
        raise UserError("columns.hidden", names=listing(hidden))
    notes += _notes([column for column in features if column in guessed], categorical, unused)
    known_ahead = tuple(column.name for column in named.known_ahead)
    group = next(iter(named.group), None)
    return Roles(
        targets,
        features,
        categorical={column.name for column in categorical},
        known_ahead=known_ahead,
        time=time,
        group=group,
        unused=unused,
        notes=notes,
    )


def _refuse_a_day_in_each_row(table: Table, time: TimeColumns | None) -> None:
    if time and len(table.columns) > READINGS_IN_A_DAY:
        readings = reading_columns(table.columns)
        if len(readings) >= READINGS_IN_A_DAY and all(clock_hours(column.name) >= 0 for column in readings):
            raise UserError("columns.a_day_in_each_row", first=readings[0].name, last=readings[-1].name)


def _check_targets(table: Table, targets: list[Column], named: _Named, kinds: dict[Column, str]) -> None:
    for target in targets:
        if target in named.inputs and not table.grid.variables:
            raise UserError("columns.target_as_input", name=target.name)
        if kinds[target] in ("category", "free_text", "empty"):
            raise UserError("columns.target_not_numbers", name=target.name, kind=say(f"role.{kinds[target]}"))


def _why_unused(column: Column, kind: str, named: _Named, spec: DataSpec, target: Column) -> str | None:
    if column in named.drop:
        return "dropped"
    if column in named.features or column in named.known_ahead:
        return None
    if column in named.group:
        return "group"
    if spec.features is not None:
        return "not_listed"
    if column in named.categorical:
        return None
    if kind not in ("number", "category"):
        return kind
    if named_as_prediction(column):
        return "prediction"
    present = column.categories != "" if kind == "category" else column.present
    filled = (present & target.present).sum() / max(1, target.present.sum())
    is_a_variable = kind == "number" and not column.unnamed
    return "mostly_empty" if filled < (BARELY_FILLED if is_a_variable else 0.5) else None


def _check_features(features: list[Column], categorical: list[Column], kinds: dict[Column, str]) -> None:
    for column in features:
        if column in categorical and len(set(column.categories)) > MAX_LISTED_CATEGORIES:
            raise UserError("columns.too_many_categories", name=column.name, limit=MAX_LISTED_CATEGORIES)
        if kinds[column] == "empty" or (kinds[column] == "date" and not (column.kinds == NUMBER).any()):
            raise UserError("columns.feature_not_numbers", name=column.name, kind=say(f"role.{kinds[column]}"))


def _notes(unlisted: list[Column], categorical: list[Column], unused: dict[Column, str]) -> list[Message]:
    notes = [
        say("columns.category", name=c.name, values=listing(sorted(set(c.categories) - {""}))) for c in categorical
    ]
    for column, why in unused.items():
        if why not in _ASKED_FOR:
            cells = column.grid.span(column.rows, [column.index])
            notes.append(say("columns.left_out", name=column.name, cells=cells, why=say(f"role.{why}")))
    for column in unlisted:
        if counts_rows(column.numbers) and not _COUNTS_TIME.fullmatch(key(column.name)):
            notes.append(warn("columns.counts_rows", name=column.name))
    return notes
