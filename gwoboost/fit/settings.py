"""A method is a value: an optional optimiser, a BP network and an optional ensemble."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from ..core.boost import BoostSpec
from ..core.search.loop import Optimiser, SearchSpec
from ..core.train.spec import BPSpec
from ..messages.errors import UserError, suggest

Optimisers = Mapping[str, type[Optimiser]]
Progress = Callable[[str, int, int], None]
"""Hears (stage, done, total)."""


def unheard(stage: str, done: int, total: int) -> None:
    pass


@dataclass(frozen=True)
class Method:
    optimiser: str | None = None
    ensemble: str | None = None

    @classmethod
    def parse(cls, name: str) -> "Method | None":
        """None unless the name is [<optimiser>-]bp[-adaboost|-average]."""
        match = re.fullmatch(r"(?:([a-z0-9_]+)-)?bp(?:-(adaboost|average))?", name)
        return cls(*match.groups()) if match else None

    def __str__(self) -> str:
        return "-".join(filter(None, (self.optimiser, "bp", self.ensemble)))


@dataclass(frozen=True, kw_only=True)
class Settings:
    bp: BPSpec = field(default_factory=BPSpec)
    search: SearchSpec = field(default_factory=SearchSpec)
    boost: BoostSpec = field(default_factory=BoostSpec)

    @property
    def members(self) -> list[BPSpec]:
        return [replace(self.bp, **changes) for changes in self.boost.members or [{}]]

    @property
    def position_meaning(self) -> dict[str, str]:
        """The settings that say which network a searched position stands for."""
        if self.search.over_weights:
            names = ("hidden", "activation", "scaling", "rank", "bins", "log_target", "bypass")
            return {"search.over": "weights"} | {f"bp.{name}": str(getattr(self.bp, name)) for name in names}
        return {"search.over": ", ".join(sorted(self.search.over)), "search.bound": str(self.search.bound)}

    def check(self, method: Method, optimisers: Optimisers) -> None:
        if method.optimiser and method.optimiser not in optimisers:
            raise UserError(
                f"methods: there is no optimiser {method.optimiser!r}. {suggest(method.optimiser, optimisers)}"
            )
        unlike = any((m.hidden, m.bins) != (self.bp.hidden, self.bp.bins) for m in self.members)
        if method.optimiser and method.ensemble and self.boost.members and (unlike or not self.search.over_weights):
            raise UserError(
                f"boost.members builds unlike networks, which one position found by {method.optimiser} cannot "
                f"start. Use bp-{method.ensemble} in methods in place of {method}, or remove boost.members."
            )
