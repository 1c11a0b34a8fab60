"""`gwoboost check`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..config.resolving import resolve
from ..config.schema import UserSettings
from ..core.search.registry import OPTIMISERS
from ..data.dataset import Dataset, load_dataset
from ..experiment.opening import opening_notes
from ..experiment.plan import Experiment
from ..messages.errors import UserError
from ..messages.values import Message, say, warn
from ..report.blocks import ReportTable


@dataclass(frozen=True)
class Inspection:
    dataset: Dataset
    notes: list[Message]

    def facts(self) -> dict[str, Any]:
        dataset = self.dataset
        return {
            "rows": dataset.own_rows[0],
            "features": dataset.features,
            "targets": dataset.targets,
            "notes": [note.shown() for note in self.notes],
        }

    def tables(self) -> Iterator[ReportTable]:
        for reading in self.dataset.readings:
            sheet = say("console.sheet", name=reading["sheet"]) if reading["sheet"] else ""
            caption = say(
                "console.reading", path=reading["path"], sheet=sheet, cells=reading["cells"], rows=reading["rows"]
            )
            header = [say("label.column"), say("label.name"), say("label.role")]
            yield ReportTable(caption, header, [list(column.values()) for column in reading["columns"]], 3)


def inspect(settings: UserSettings) -> Inspection:
    """The reading and its notes, shown even where the rows are too few to train on."""
    config = resolve(settings)
    dataset = load_dataset(config.data, config.split)
    try:
        notes = opening_notes(Experiment(config, dataset, OPTIMISERS))
    except UserError as error:
        notes = [*dataset.notes, warn("split.untrainable", cause=error.message)]
    return Inspection(dataset, notes)
