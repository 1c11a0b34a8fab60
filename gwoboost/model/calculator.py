"""A model as one offline web page, whose script follows the export's formula."""

from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Template

from ..core.activations import ACTIVATIONS
from ..data.read.cells import label, split_unit
from ..data.schema import Input
from ..messages.errors import UserError
from ..messages.language import catalogue, current_language
from .export import target_groups
from .model import Model, TargetModel

NEEDED = ("combine", "votes", "y_floor", "y_ceiling", "half_width")


def calculator_page(model: Model, method: str) -> str:
    if model.series.lags or model.series.cycles:
        raise UserError("predict.calculator_series")
    language = current_language()
    data = {
        "fields": [_field(model.input_of(name)) for name in model.features],
        "targets": [_target(part) for part in model.targets],
        "impute": model.impute,
        "decimal": model.read_options.decimal or ".",
        "missing": model.read_options.missing_values,
        "words": {name: wording[language] for name, wording in catalogue("calculator").items()},
    }
    source = Path(__file__).with_name("calculator.html").read_text(encoding="utf-8")
    return Template(source, autoescape=True, trim_blocks=True).render(
        data, data=data, language=language, model=model, method=method, activations=ACTIVATIONS
    )


def _field(item: Input) -> dict[str, Any]:
    title, unit = split_unit(item.name)
    return vars(item) | {"title": title, "unit": unit, "ends": [label(item.low), label(item.high)]}


def _target(part: TargetModel) -> dict[str, Any]:
    groups = target_groups(part)
    members = [values for name, values in groups.items() if name.startswith("member")]
    title, unit = split_unit(part.target)
    return {
        "name": part.target,
        "title": title,
        "unit": unit,
        "span": part.span,
        "inputs": [vars(item) for item in part.schema.inputs],
        "members": [_plain(member) for member in members],
        **_plain({key: value for key, value in groups["model"].items() if key in NEEDED}),
    }


def _plain(values: dict[str, Any]) -> dict[str, Any]:
    return {key: np.asarray(value).tolist() for key, value in values.items()}
