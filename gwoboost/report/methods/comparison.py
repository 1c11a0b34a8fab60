"""The metrics, the baselines, the intervals and the tests."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core.metrics import METRICS, tabled
from ...experiment.analysis.results import PARTS, Results
from ...fit.baselines.registry import BASELINES
from ...messages.language import has_wording
from ...messages.values import Message, listed, listing, say, sentences
from ..blocks import Block, Equation, Paragraph, ReportTable
from ..naming import span, title, titles
from ..target import TargetReport
from .facts import every_trial
from .parameters import parameter_value


def metric_blocks(results: Results) -> Iterator[Block]:
    def is_defined(name: str) -> bool:
        means = [results.by_seed(t, results.methods[0], name, part).mean() for t in results.trials for part in PARTS]
        return name != "mape" or bool(np.isfinite(means).any())

    yield Paragraph(say("method.metrics_equation"))
    yield from (Equation(METRICS[name].tex) for name in tabled(results.spectra) if is_defined(name))
    symbols = [say("method.metric_symbols"), say("method.rpd_symbols") if results.spectra else ""]
    yield Paragraph(sentences(symbols), indented=False)


def comparison_text(results: Results) -> Iterator[Message]:
    config = results.config
    if "persistence" in results.methods:
        yield say("method.persistence")
    if level := config.interval:
        yield _interval_text(results, level)
    steps = results.horizons.dropna(subset="rmse").step.tolist() if config.data.backtest else []
    if steps:
        yield say("method.backtest", steps=span(steps), count=max(steps))
    if results.comparisons:
        yield say(f"method.{results.comparisons[0].test}")
    if (results.folder.path / "final.npz").is_file():
        yield say("method.refit", method=title(config.main_method))
        if config.interval:
            yield say("method.refit_intervals")


def _interval_text(results: Results, level: float) -> Message:
    main = results.config.main_method
    trials = every_trial(results)
    found = [calibration for trial in trials if (calibration := trial.outcomes[main].calibration)]
    if not found:
        return say("method.split_interval", level=100 * level, rows=span(t.sizes["calibration"] for t in trials))
    folds = [each.folds for each in found]
    rows = span(each.rows for each in found)
    return say("method.interval", level=100 * level, method=title(main), rows=rows, folds=span(folds), count=max(folds))


def baseline_blocks(reports: list[TargetReport]) -> Iterator[Block]:
    outcomes = reports[0].first.outcomes
    names = [name for name in outcomes if name in BASELINES]
    tunings = {name: tuning for name in names if (tuning := outcomes[name].tuning) and tuning.grid}
    if names and not any(outcomes[name].tuning for name in names):
        yield Paragraph(say("method.default_baselines", names=titles(names)))
    elif names:
        cited = (say(f"method.cite_{name}") if has_wording(f"method.cite_{name}") else title(name) for name in names)
        yield Paragraph(
            sentences([say("method.baselines", names=listed(cited)), say("method.tuned") if tunings else ""])
        )
    for report in reports if tunings else ():
        rows: list[list[Any]] = []
        for name in tunings:
            found = [tuning for trial in report.fits if (tuning := trial.outcomes[name].tuning)]
            for number, (key, values) in enumerate(found[0].grid.items()):
                chosen, times = Counter(parameter_value(tuning.chosen[key]) for tuning in found).most_common(1)[0]
                tried = listing(map(parameter_value, values), 15)
                rows.append(
                    [title(name) if not number else "", say(f"tuning.{key}"), tried, chosen, f"{times}/{len(found)}"]
                )
        header = [say(f"label.{name}") for name in ("method", "setting", "tried", "chosen", "times")]
        every = [tuning for trial in report.fits for name in tunings if (tuning := trial.outcomes[name].tuning)]
        folds = span(each.folds for each in every)
        most = max(each.rows for each in every)
        yield ReportTable(report.caption("tuning", folds=folds, rows=most), header, rows, text_columns=3)
