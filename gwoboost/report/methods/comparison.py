"""The baselines, the intervals and the tests."""

from collections.abc import Iterator

from ...experiment.results import Results
from ...fit.baselines.registry import BASELINES
from ...messages.values import Message, say
from ..naming import span, titles
from .facts import every_trial


def comparison_text(results: Results) -> Iterator[Message]:
    if baselines := [name for name in results.methods if name in BASELINES]:
        yield say("method.baselines", names=titles(baselines))
    if "persistence" in results.methods:
        yield say("method.persistence")
    if level := results.config.interval:
        rows = span(trial.sizes["calibration"] for trial in every_trial(results))
        yield say("method.interval", level=100 * level, rows=rows)
    if results.comparisons:
        yield say(f"method.{results.comparisons[0].test}")
