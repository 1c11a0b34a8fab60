"""What documents and figures are made of. Workers draw and write from these alone."""

from dataclasses import dataclass, field
from typing import Any

from numpy import ndarray


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class ReportTable:
    caption: Any
    header: list[Any]
    rows: list[list[Any]]
    text_columns: int = 1  # the leading ones, set to the left


@dataclass(frozen=True)
class Picture:
    caption: str
    name: str


Block = Heading | Paragraph | ReportTable | Picture


@dataclass(frozen=True)
class Document:
    title: str
    language: str
    blocks: list[Block]


@dataclass(frozen=True)
class Trace:
    """`kind` is line, stems, points, histogram, band (y ± margin), box (y by seed), bars or means (x are names)."""

    kind: str
    label: str
    x: ndarray
    y: ndarray
    style: int | None = None  # the method's place in the run; None is black
    margin: ndarray | None = None
    variant: bool = False  # a second curve of the same method


@dataclass(frozen=True)
class Panel:
    x_label: str
    y_label: str
    traces: list[Trace]
    title: str = ""
    log: bool = False


@dataclass(frozen=True)
class Chart:
    name: str
    caption: str
    panels: list[Panel]
    fonts: list[str] = field(default_factory=list)  # files, for the characters that the default font lacks
