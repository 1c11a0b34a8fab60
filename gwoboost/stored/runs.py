"""The schema of run.json."""

from typing import Any, Literal

from ..messages.values import Level, Message
from .base import FORMAT, Record


class Note(Record):
    """A message with its text in each language, so that it outlives any change of wording."""

    kind: str
    level: Level
    en: str
    zh: str

    @classmethod
    def of(cls, message: Message) -> "Note":
        return cls(kind=message.kind, level=message.level, en=message.text("en"), zh=message.text("zh"))

    @property
    def message(self) -> Message:
        return Message("common.stored", {"en": self.en, "zh": self.zh}, self.level)


class ColumnRole(Record):
    column: str
    name: str
    role: str


class TableReading(Record):
    path: str
    sheet: str | None
    cells: str
    rows: int
    columns: list[ColumnRole]
    blank_cells: list[str]
    sha256: str


class Sweep(Record):
    keys: list[str]
    metric: str
    points: list[dict[str, Any]]  # the best, in order, each with its mean and SD
    tried: int


class Run(Record):
    format: int = FORMAT
    status: Literal["unfinished", "finished"] = "unfinished"
    started: str
    versions: dict[str, str]
    set_keys: list[str]
    settings_sha256: str
    implied: dict[str, Any] = {}  # settings that the run used and its config.yaml does not spell out
    seeds: list[int]
    folds: int | None = None
    own_optimisers: list[str] = []  # given from Python
    sweep: Sweep | None = None  # that chose the settings
    tables: list[TableReading]
    features: list[str]
    categorical: list[str]
    cycles: list[str]
    targets: list[str]
    split: Literal["random", "chronological"]
    notes: list[str]  # as they were shown
    messages: list[Note]
    files: dict[str, str] = {}  # the digest of each file that the report wrote
    timings: dict[str, float] = {}
    warnings: list[str] = []
    searches: dict[str, dict[str, float | int]] = {}
