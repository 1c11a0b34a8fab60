"""Which column is a target, a feature or the time, and why the others are left out."""

from dataclasses import dataclass

from ..messages.errors import UserError
from ..messages.values import Message, listing, say
from .read.cells import NUMBER
from .read.table import Column, Table
from .spec import DataSpec

MAX_LISTED_CATEGORIES = 1000


@dataclass(frozen=True)
class Roles:
    targets: list[Column]
    features: list[Column]
    categorical: set[str]
    known_ahead: tuple[str, ...]
    time: Column | None
    group: Column | None
    unused: dict[Column, str]  # why
    notes: list[Message]

    def of(self, column: Column) -> Message:
        if column in self.unused:
            return say("role.unused", why=say(f"role.{self.unused[column]}"))
        if self.time and column.index == self.time.index:
            return say("role.time")
        if any(column.index == target.index for target in self.targets):
            return say("role.target")
        return say("role.category_feature" if column.name in self.categorical else "role.feature")


def assign_roles(table: Table, spec: DataSpec, dates_order_rows: bool) -> Roles:
    dropped = table.select(spec.drop, "data.drop")
    categorical = table.select(spec.categorical, "data.categorical")
    known_ahead = table.select(spec.known_ahead, "data.known_ahead")
    listed = None if spec.features is None else table.select(spec.features, "data.features")
    time = table.select((spec.time,), "data.time")[0] if spec.time else None
    group = table.select((spec.group,), "data.group")[0] if spec.group else None
    dates = [c for c in table.columns if c.kind == "date" and c not in [*dropped, *(listed or [])]]
    targets = table.select(spec.target or (), "data.target")
    if not time and dates_order_rows and len(dates) == 1 and dates[0] not in targets:
        time = dates[0]
    notes = []
    if spec.lags and not time:
        if len(dates) > 1:
            raise UserError("columns.which_time", names=listing(c.name for c in dates))
        notes.append(say("series.no_time"))
    if not targets:
        targets = [_last_numeric(table, [*dropped, *categorical, *(listed or []), *known_ahead, time, group])]
        notes.append(say("columns.last_is_target", name=targets[0].name))
    for target in targets:
        if target in [*(listed or []), *known_ahead, *categorical, time, group] and not table.grid.variables:
            raise UserError("columns.target_as_input", name=target.name)
        if target.kind in ("category", "free_text", "empty"):
            raise UserError("columns.target_not_numbers", name=target.name, kind=say(f"role.{target.kind}"))

    unused = {}
    for column in table.columns:
        if column in targets or column is time:
            continue
        if column in dropped:
            unused[column] = "dropped"
        elif column is group and column not in (listed or []):
            unused[column] = "group"
        elif (column in categorical and listed is None) or column in known_ahead:
            continue
        elif listed is not None:
            unused |= {} if column in listed else {column: "not_listed"}
        elif column.kind not in ("number", "category"):
            unused[column] = column.kind
        elif 2 * (column.present & targets[0].present).sum() < targets[0].present.sum():
            unused[column] = "mostly_empty"
    features = [c for c in table.columns if c not in unused and c not in targets and c is not time]
    categorical += [c for c in features if c.kind in ("category", "free_text")]
    for column in features:
        if column in categorical and len(set(column.categories)) > MAX_LISTED_CATEGORIES:
            raise UserError("columns.too_many_categories", name=column.name, limit=MAX_LISTED_CATEGORIES)
        if column.kind == "empty" or (column.kind == "date" and not (column.kinds == NUMBER).any()):
            raise UserError("columns.feature_not_numbers", name=column.name, kind=say(f"role.{column.kind}"))
    notes += [
        say("columns.category", name=column.name, values=listing(sorted(set(column.categories) - {""})))
        for column in features
        if column in categorical
    ]
    notes += [
        say("columns.left_out", name=c.name, cells=c.grid.span(c.rows, [c.index]), why=say(f"role.{why}"))
        for c, why in unused.items()
        if why not in ("dropped", "not_listed", "group")
    ]
    return Roles(
        targets, features, {c.name for c in categorical}, tuple(c.name for c in known_ahead), time, group, unused, notes
    )


def _last_numeric(table: Table, taken: list[Column | None]) -> Column:
    """A target may be mostly blank, in rows still to be predicted; figures jotted beside the table are not one."""
    indices = {column.index for column in table.columns}
    for column in reversed(table.columns):
        joined = column.index - 1 in indices and table.header is not None and column.name != column.letters
        numeric = column.kind == "number" or (column.kind == "running_id" and not column.named_as_id)
        if numeric and column not in taken and (2 * column.present.sum() >= len(table.rows) or joined):
            return column
    raise UserError("columns.no_target")
