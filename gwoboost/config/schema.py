"""The config: each key checked against its spec, then filled in from the recipe."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, is_dataclass
from functools import cache, reduce
from pathlib import Path
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

import yaml
from annotated_types import Ge, Gt, Le, Lt, MinLen
from pydantic import ConfigDict, TypeAdapter, ValidationError

from ..data.spec import DataSpec, SplitSpec
from ..fit.baselines import BASELINES
from ..fit.settings import Method, Settings
from ..messages.errors import UserError, listing, suggest
from .recipes import TUNED, with_defaults
from .yamltext import NULLS, Entries, parse, read_yaml

Chosen = dict[str, Any]
"""The settings that the user gave, by dotted key, checked and typed."""

MAIN_METHOD = "gwo-bp-adaboost"
PATHS = ("data.path", "split.test_path", "search.start_from")
_ALIASES = {"tansig": "tanh", "logsig": "logistic", "sigmoid": "logistic", "poslin": "relu", "purelin": "linear"}
_READING = [
    f"data.{name}" for name in ("sheet", "cells", "header", "transpose", "encoding", "decimal", "day_first", "features")
]
_SPLIT_AT_COMMAS = ("methods", "bp.hidden", "data.lags", "search.over")


@dataclass(frozen=True)
class ReportSpec:
    language: Literal["en", "zh"] = "en"
    figures: bool = True


@dataclass(frozen=True, kw_only=True)
class Config(Settings):
    name: str = "run"
    recipe: Literal["classic", "tuned"] = "classic"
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


def read_source(source: Path) -> Chosen:
    """A config's settings, or just the path of a table."""
    if source.suffix.lower() not in (".yaml", ".yml"):
        return {"name": source.stem, "data.path": source}
    chosen: Chosen = {}
    for key, value, line in _flatten(read_yaml(source)):
        place = f"{source}, line {line}"
        if key in chosen:
            raise UserError(f"{place}: {key} is given twice. Keep one.")
        chosen |= checked(key, value, place, source.parent)
    return {"name": source.stem} | chosen


def read_sets(sets: Sequence[str]) -> Chosen:
    chosen: Chosen = {}
    for item in sets:
        key, equals, text = (part.strip() for part in item.partition("="))
        if not equals:
            raise UserError(f"--set {item}: write it as key=value, like --set bp.hidden=8.")
        try:
            value = parse(text) if text.startswith(tuple("[{'\"")) else None if text in NULLS else text
        except UserError as error:
            raise UserError(f"--set {item}: {error}") from None
        entries = Entries({key: value})
        entries.lines = {key: 1}
        for name, entry, _ in _flatten(entries):
            chosen |= checked(name, entry, f"--set {item}")
    return chosen


def override(chosen: Chosen, changes: Chosen) -> Chosen:
    """A saved config.yaml spells out every default, which must not undo a change."""
    if changes.get("recipe", chosen.get("recipe")) != chosen.get("recipe") and chosen.keys() >= TUNED.keys():
        raise UserError("This config spells out every setting, so recipe would change nothing. Use your own config.")
    if "search.over" in chosen:
        chosen = chosen | {"search.over": tuple(g for g in chosen["search.over"] if f"bp.{g}" not in changes)}
    return chosen | changes


def _flatten(entries: Entries) -> Iterator[tuple[str, Any, int]]:
    for name, value in entries.items():
        if name in SECTIONS and isinstance(value, Entries):
            yield from ((f"{name}.{key}", item, value.lines[key]) for key, item in value.items())
        elif name not in SECTIONS or value is not None:
            yield name, value, entries.lines[name]


@cache
def _adapter(key: str) -> TypeAdapter[Any]:
    return TypeAdapter(KEYS[key], config=ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True))


def checked(key: str, value: Any, place: str, folder: Path = Path()) -> Chosen:
    """{key: typed value}, or nothing for a blank that only asks for the default."""
    if key not in KEYS:
        raise UserError(f"{place}: {_unknown(key)}")
    if value is None and not _takes(KEYS[key], NoneType):
        return {}
    try:
        typed = _adapter(key).validate_python(_tidy(key, value))
    except ValidationError as error:
        wants = " or ".join(
            dict.fromkeys(e["msg"].split(", unable")[0].replace("Input should be ", "") for e in error.errors())
        )
        raise UserError(f"{place}: {key} cannot be {str(value)[:60]}. Expected: {wants}.") from None
    if key in PATHS and typed is not None:
        typed = Path(os.path.normpath(folder / os.path.expanduser(str(typed).replace("\\", "/"))))  # noqa: PTH111
    if key == "split.test" and typed > 1 and typed % 1:
        raise UserError(f"{place}: split.test is {typed}. Give a share below 1, or a whole number of rows.")
    if key == "search.over" and "weights" in typed and len(typed) > 1:
        raise UserError(
            f"{place}: search.over lists weights with settings that change their meaning. Search one or the other."
        )
    if key == "boost.members" and typed:
        typed = tuple(
            {k[3:]: v for name, item in member.items() for k, v in checked(f"bp.{name}", item, place).items()}
            for member in typed
        )
    for name in typed if key == "methods" else ():
        if name not in BASELINES and not Method.parse(name):
            hint = suggest(name, ["bp", "gwo-bp", "bp-adaboost", MAIN_METHOD, "gwo-bp-average", *BASELINES])
            raise UserError(
                f"{place}: {name} is not a method; one is [<optimiser>-]bp[-adaboost|-average] or a baseline. {hint}"
            )
    return {key: tuple(dict.fromkeys(typed)) if key == "methods" else typed}


def _takes(hint: Any, kind: type) -> bool:
    return kind in (hint, get_origin(hint)) or any(_takes(part, kind) for part in get_args(hint))


def _tidy(key: str, value: Any) -> Any:
    """Accept what people write for what the schema means."""
    if isinstance(value, str) and key in _SPLIT_AT_COMMAS and (key != "data.lags" or not value.isdigit()):
        value = [value]
    if isinstance(value, list | tuple):
        if key in _SPLIT_AT_COMMAS:
            return [part for item in value for part in re.split(r"[,，、\s]+", str(item).lower().strip())]
        return list(value)
    if value is not None and _takes(KEYS[key], tuple) and key != "data.lags":
        return [value]
    if not isinstance(value, str) or key in PATHS or _takes(KEYS[key], str):
        return value
    text = value.strip().lower()
    if key == "split.test" and (ratio := re.fullmatch(r"(\d*\.?\d+) *[:：] *(\d*\.?\d+)", text)):
        return float(ratio[2]) / ((float(ratio[1]) + float(ratio[2])) or 1)
    if re.fullmatch(r"\d*\.?\d+ *%", text):
        return float(text[:-1]) / 100
    if re.fullmatch(r"\d*\.?\d+e[-+]?\d+", text):
        return float(text)
    return None if text == "none" else text.removeprefix("train") if key == "bp.trainer" else _ALIASES.get(text, text)


def _unknown(key: str) -> str:
    section, _, name = key.rpartition(".")
    if key in SECTIONS:
        return f"{key} is a section. Put its settings on indented lines under it: {listing(_names(key), 4)}."
    if homes := [known for known in KEYS if known.rpartition(".")[2] == name]:
        return f"there is no setting {key}. Did you mean {' or '.join(homes)}? Check its indentation."
    choices = [f"{section}.{n}" for n in _names(section)] if section in SECTIONS else [*_TOP]
    hint = suggest(key, [*KEYS, *SECTIONS])
    return f"there is no setting {key}. {hint if hint.startswith('Did') else suggest(key, choices)}"


def _names(section: str) -> list[str]:
    return [key.partition(".")[2] for key in KEYS if key.startswith(f"{section}.")]


def nested(values: dict[str, Any]) -> dict[str, Any]:
    tree: dict[str, Any] = {}
    for key in (key for key in KEYS if key in values):
        section, _, name = key.rpartition(".")
        (tree.setdefault(section, {}) if section else tree)[name] = values[key]
    return tree


def resolve(chosen: Chosen) -> Config:
    if "data.path" not in chosen:
        raise UserError("The config names no table. Add data.path, like `data: {path: table.xlsx}`.")
    values = with_defaults(chosen)
    if values.get("data.lags"):  # a forecast must be seen beside "no change"
        values["methods"] = tuple(dict.fromkeys([*values.get("methods", Config.methods), "persistence"]))
    config = Config(**{name: SECTIONS[name](**v) if name in SECTIONS else v for name, v in nested(values).items()})
    data = config.data
    if data.lags and config.split.kind == "random":
        raise UserError(
            "split.kind: random cannot be used with data.lags: test rows would be inputs of training rows, "
            "so the future would leak into training. Remove split.kind."
        )
    if not data.lags and (data.horizon > 1 or data.known_ahead or "persistence" in config.methods):
        raise UserError(
            "data.horizon, data.known_ahead and the persistence method need data.lags. Set it, for example to 24."
        )
    return config


def settings_of(chosen: Chosen) -> Settings:
    """For fitting arrays, where there is no table to read, split or report on."""
    if other := [key for key in chosen if key in PATHS or not key.startswith(("recipe", "bp.", "search.", "boost."))]:
        raise UserError(f"{other[0]} applies only to a run from a table. Give keys of bp, search or boost.")
    return resolve(chosen | {"data.path": Path()})


def reading_spec(table: Path, sets: Sequence[str]) -> DataSpec:
    chosen = read_sets(sets)
    if other := [key for key in chosen if key not in _READING]:
        raise UserError(f"{other[0]} is fixed by the model. For the table to predict, set {listing(_READING)}.")
    return resolve(chosen | {"data.path": table}).data


def dump(values: dict[str, Any], folder: Path) -> str:
    """YAML whose paths are valid from `folder`: relative inside the working directory, so that it can be moved."""

    def plain(value: Any) -> Any:
        if isinstance(value, Path):
            inside = all(path.resolve().is_relative_to(Path.cwd().resolve()) for path in (value, folder))
            return Path(os.path.relpath(value.resolve(), folder.resolve()) if inside else value.resolve()).as_posix()
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items()}
        return [plain(item) for item in value] if isinstance(value, tuple) else value

    class Dumper(yaml.SafeDumper):
        def represent_list(self, data: Any) -> Any:
            flow = not any(isinstance(item, dict) for item in data)
            return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=flow)

    Dumper.add_representer(list, Dumper.represent_list)
    return yaml.dump(plain(nested(values)), Dumper=Dumper, allow_unicode=True, sort_keys=False, width=10**6)
