"""The table of parameters, by their usual names."""

from collections.abc import Iterator
from typing import Any

from ...core.train.spec import reads
from ...experiment.analysis.results import Results
from ...messages.values import Message, say
from ..blocks import Caption, ReportTable
from ..naming import numeral, span
from .boosting import boostings, ensembles
from .facts import searches_that_ran, settings_of

OF_NETWORKS = ("hidden", "activation", "trainer", "epochs", "rate", "goal", "decay", "huber", "dropout")


def parameter_name(key: str) -> Message:
    """For a config key."""
    return say(f"parameter.{key.replace('.', '_')}")


def parameter_value(value: Any) -> Message | str:
    if isinstance(value, bool) or value is None:
        return say("step.yes" if value else "step.no")
    if isinstance(value, list | tuple):
        return "-".join(map(str, value))
    return numeral(value, ".4g") if isinstance(value, float) else str(value)


def setting_text(key: str, value: Any) -> Message | str:
    """Of one of a network's settings."""
    if key == "trainer":
        return say(f"design.{value}")
    if key == "huber" and value is None:
        return say("label.none")
    return numeral(float(f"{value:.2g}"), ".10f").rstrip("0").rstrip(".") if key == "decay" else parameter_value(value)


def parameter_table(results: Results) -> Iterator[ReportTable]:
    """Only settings that took effect, and that every network had."""
    if not results.config.networks:
        return
    design = settings_of(results, list(results.config.networks))
    values = {f"bp.{key}": design.get(key) for key in OF_NETWORKS if reads(design.get("trainer", "lm"), key)}
    values["bp.trainer"] = "trainer" in design and setting_text("trainer", design["trainer"])
    for search in list(searches_that_ran(results).values())[:1]:
        values |= {f"search.{key}": value for key, value in search.settings.items()}
        values["search.bound"] = search.space == "weights" and f"±{search.settings['bound']:g}"
    if found := boostings(results, ensembles(results)):
        values["boost.learners"] = span(len(boosting.rounds) for boosting in found)
        if any(boosting.adaptive for boosting in found):
            settings = found[0].settings
            values |= {
                "boost.rate": settings["rate"],
                "boost.threshold": settings["rule"] == "rt" and settings["threshold"],
            }
    rows = [
        [parameter_name(key), value if isinstance(value, Message) else parameter_value(value)]
        for key, value in values.items()
        if value
    ]
    if rows:
        yield ReportTable(Caption.of("settings"), [say("label.setting"), say("label.value")], rows, text_columns=2)
