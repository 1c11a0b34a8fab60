"""The schema of data.npz: the table's usable rows, described."""

from numpy import ndarray

from .base import Record


class Statistics(Record):
    name: str
    count: int
    mean: float
    sd: float
    low: float
    median: float
    high: float


class Description(Record):
    statistics: tuple[Statistics, ...]  # of the numeric features, and then of the targets
    categories: dict[str, dict[str, int]]  # of each categorical feature, with their counts
    correlated: tuple[str, ...]
    correlation: ndarray  # Pearson's, between those
    rows: ndarray  # some or all of the measured rows, numbered as the user sees them
    columns: tuple[str, ...]
    values: ndarray  # (rows, columns), with each category as its place in `categories`
