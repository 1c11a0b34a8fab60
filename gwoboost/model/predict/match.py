"""Finding a model's columns in a table to predict."""

from dataclasses import replace

import numpy as np

from ...data.read.table import Table, read_table
from ...data.spec import DataSpec
from ...messages.errors import UserError, concerning
from ...messages.values import listing, say
from ..model import Model

CLEARLY_BETTER = 0.15  # of the cells, lying inside their training ranges


def table_for(model: Model, spec: DataSpec) -> Table:
    """data.features names the columns that stand in for the model's own."""
    table = read_table(spec, list(spec.features or model.columns))
    with concerning(table.source):
        if spec.features is not None:
            columns = table.select(spec.features, "data.features")
            if len(columns) != len(model.features):
                raise UserError("predict.stand_ins", names=listing(model.features))
            aliases = {name: column.name for name, column in zip(model.features, columns, strict=True)}
            table = replace(table, aliases=aliases)
        elif model.lettered and model.features:
            _refuse_shifted(model, table)
            table = replace(table, notes=[*table.notes, say("predict.lettered", names=listing(model.features))])
        table.require(model.columns, model.lettered)
    return table


def _refuse_shifted(model: Model, table: Table) -> None:
    """Without names, only the width and the values can show that the columns are not those of the training table."""
    trained = model.read_options.letters
    found = [column.letters for column in table.columns if column.present.any()]
    if trained and not set(model.features) <= set(found) <= set(trained):
        raise UserError(
            "predict.other_width", found=listing(found), trained=listing(trained), inputs=listing(model.features)
        )
    if (
        max(_share_in_range(model, table, shift) for shift in (-1, 1))
        > _share_in_range(model, table, 0) + CLEARLY_BETTER
    ):
        raise UserError("predict.shifted", inputs=listing(model.features))


def _share_in_range(model: Model, table: Table, shift: int) -> float:
    by_index = {column.index: column for column in table.columns}
    shares = []
    for item in model.targets[0].schema.inputs:
        if (own := table.named(item.name)) and item.categories is None:
            column = by_index.get(own.index + shift)
            margin = (item.high - item.low) / 4
            if column is None or not column.present.any():
                return 0.0
            values = column.numbers[column.present]
            shares.append(np.mean((item.low - margin <= values) & (values <= item.high + margin)))
    return float(np.mean(shares or [1]))
