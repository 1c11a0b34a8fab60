"""Every setting, with its type, range and default. Each section's spec lies beside the code that it configures."""

from dataclasses import dataclass, field, is_dataclass
from functools import reduce
from typing import Annotated, Any, Literal, get_type_hints

from annotated_types import Ge, Gt, Le, Lt, MinLen

from ..data.spec import DataSpec, SplitSpec
from ..fit.settings import Method, Settings

UserSettings = dict[str, Any]
"""The settings that the user gave, by dotted key, checked and typed."""

MAIN_METHOD = "gwo-bp-adaboost"
PATHS = ("data.path", "split.test_path", "search.start_from")


@dataclass(frozen=True)
class ReportSpec:
    language: Literal["auto", "en", "zh"] = "auto"
    figures: bool = True


@dataclass(frozen=True, kw_only=True)
class Config(Settings):
    name: str = "run"
    recipe: Literal["robust", "classic", "tuned"] = "robust"
    seed: Annotated[int, Ge(0), Le(2**62)] = 0
    methods: Annotated[tuple[str, ...], MinLen(1)] = ("bp", "gwo-bp", MAIN_METHOD)
    data: DataSpec
    split: SplitSpec = field(default_factory=SplitSpec)
    interval: Annotated[float, Gt(0), Lt(1)] | None = None
    report: ReportSpec = field(default_factory=ReportSpec)

    @property
    def networks(self) -> dict[str, Method]:
        return {name: method for name in self.methods if (method := Method.parse(name))}

    @property
    def searches(self) -> list[str]:
        """The optimisers that the methods use."""
        return list(dict.fromkeys(method.optimiser for method in self.networks.values() if method.optimiser))

    @property
    def main(self) -> str:
        """The method that model.npz holds and the figures show."""
        return MAIN_METHOD if MAIN_METHOD in self.methods else list(self.networks or self.methods)[-1]

    def get(self, key: str) -> Any:
        return reduce(getattr, key.split("."), self)


_TOP = get_type_hints(Config, include_extras=True)
SECTIONS: dict[str, Any] = {name: hint for name, hint in _TOP.items() if is_dataclass(hint)}
KEYS: dict[str, Any] = {name: hint for name, hint in _TOP.items() if name not in SECTIONS} | {
    f"{section}.{name}": hint
    for section in ("data", "split", "bp", "search", "boost", "report")
    for name, hint in get_type_hints(SECTIONS[section], include_extras=True).items()
}


def nested(values: dict[str, Any]) -> dict[str, Any]:
    tree: dict[str, Any] = {}
    for key in (key for key in KEYS if key in values):
        section, _, name = key.rpartition(".")
        (tree.setdefault(section, {}) if section else tree)[name] = values[key]
    return tree
