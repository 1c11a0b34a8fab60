"""From the user's settings to a whole config: the recipe fills in the rest, and keys are checked against each other."""

from pathlib import Path

from ..fit.settings import Settings
from ..messages.errors import UserError
from .recipes import with_defaults
from .schema import PATHS, SECTIONS, Config, UserSettings, nested


def resolve(settings: UserSettings) -> Config:
    if "data.path" not in settings:
        raise UserError("config.no_table")
    values = with_defaults(settings)
    if values.get("data.lags"):  # a forecast must be seen beside "no change"
        values["methods"] = tuple(dict.fromkeys([*values.get("methods", Config.methods), "persistence"]))
    tree = nested(values)
    config = Config(**{name: SECTIONS[name](**value) if name in SECTIONS else value for name, value in tree.items()})
    _refuse_clashes(config)
    return config


def _refuse_clashes(config: Config) -> None:
    data = config.data
    if data.lags and config.split.kind == "random":
        raise UserError("config.random_series")
    if data.group and not data.lags and config.split.kind == "chronological":
        raise UserError("config.groups_in_order")
    if data.select and (config.search.start_from or not config.searches):
        raise UserError("config.select_needs_search")
    if not data.lags and (data.horizon > 1 or data.known_ahead or "persistence" in config.methods):
        raise UserError("config.needs_lags")


def settings_of(settings: UserSettings) -> Settings:
    """For fitting arrays, where there is no table to read, split or report on."""
    if other := [key for key in settings if key in PATHS or not key.startswith(("recipe", "bp.", "search.", "boost."))]:
        raise UserError("config.needs_a_table", key=other[0])
    return resolve(settings | {"data.path": Path()})
