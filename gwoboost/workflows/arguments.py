"""The counts that a command and its Python function share. It imports nothing heavy, so `--help` stays instant."""

from numbers import Integral
from typing import NamedTuple

from ..messages.errors import UserError


class Count(NamedTuple):
    default: int
    least: int
    most: int

    def check(self, name: str, value: object) -> None:
        if not isinstance(value, Integral) or not self.least <= int(value) <= self.most:
            raise UserError("common.bad_count", name=name, value=repr(value), least=self.least, most=self.most)


SEEDS = Count(default=20, least=1, most=10_000)
FUNCTION_RUNS = Count(default=30, least=1, most=1000)
DIMENSIONS = Count(default=30, least=2, most=1000)
CANDIDATES = Count(default=5, least=1, most=100)
