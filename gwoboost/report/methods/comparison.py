"""The metrics, the baselines, the intervals and the tests."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ...core.metrics import METRICS, tabled
from ...experiment.analysis.results import PARTS, Results
from ...fit.baselines.registry import BASELINES
from ...messages.language import has_wording
from ...messages.values import Message, listed, listing, say, sentences
from ...stored.trials import TargetTrial, Tuning
from ..blocks import Block, Equation, Paragraph, ReportTable, Text
from ..layout import paragraph
from ..naming import in_prose, span, title, titles
from ..sharing import Reports
from ..target import TargetReport
from .parameters import parameter_value


def metric_blocks(results: Results) -> Iterator[Block]:
    def is_defined(name: str) -> bool:
        means = [results.mean(target, results.methods[0], name, part) for target in results.trials for part in PARTS]
        return name != "mape" or bool(np.isfinite(means).any())

    yield Paragraph(say("method.metrics_equation", mape=say("method.mape") if is_defined("mape") else ""))
    yield from (Equation(METRICS[name].tex) for name in tabled(results.spectra) if is_defined(name))
    symbols = [say("method.metric_symbols"), say("method.rpd_symbols") if results.spectra else ""]
    yield Paragraph(sentences(symbols), indented=False)


def comparison_blocks(results: Results) -> Iterator[Block]:
    config = results.config
    if results.comparisons:
        yield paragraph(say(f"method.{results.comparisons[0].test}"), say("method.level"))
    steps = results.horizons.dropna(subset="rmse").step.tolist() if config.data.backtest else []
    versions = results.folder.record.versions
    refitted = (results.folder.path / "final.npz").is_file()
    yield paragraph(
        _interval_text(results, config.interval) if config.interval else "",
        say("method.backtest", steps=span(steps), count=max(steps)) if steps else "",
        say("method.refit", method=title(config.main_method)) if refitted else "",
        say("method.refit_intervals") if refitted and config.interval else "",
        say("method.software", **versions) if versions.keys() >= {"python", "numpy", "scipy"} else "",
    )


def _interval_text(results: Results, level: float) -> Message:
    main = results.config.main_method
    trials = results.every_fit
    found = [calibration for trial in trials if (calibration := trial.outcomes[main].calibration)]
    if not found:
        return say("method.split_interval", level=100 * level, rows=span(t.sizes["calibration"] for t in trials))
    folds = [each.folds for each in found]
    rows = span(each.rows for each in found)
    kind = "method.interval" if max(folds) > 1 else "method.one_fold_interval"
    retrained = say("method.retrained_networks" if found[0].kept_search else "method.retrained_whole")
    return say(kind, level=100 * level, method=title(main), rows=rows, folds=span(folds), retrained=retrained)


def baseline_blocks(reports: Reports) -> Iterator[Block]:
    results = reports[0].results
    outcomes = reports[0].first.outcomes
    names = [name for name in outcomes if name in BASELINES]
    tuned = [name for name in names if (tuning := outcomes[name].tuning) and tuning.grid]
    cited = (say(f"method.cite_{name}") if has_wording(f"method.cite_{name}") else in_prose(name) for name in names)
    text = [say("method.baselines", names=listed(cited))] if names else []
    if names and not any(outcomes[name].tuning for name in names):
        text.append(say("method.default_baselines"))
    if tuned:
        tunings = [each for report in reports for name in tuned for each in _tunings(report, name)]
        text.append(say("method.tuned", folds=span(each.folds for each in tunings)))
        if results.chronological:
            text.append(say("method.forward_folds"))
        if sampled := list(_subsamples(results, tuned)):
            kind = "method.tuned_on_latest" if results.chronological else "method.tuned_on_sample"
            text.append(say(kind, samples=listed(sampled)))
        if shortened := [name for name in tuned if _tunings(reports[0], name)[0].shortened]:
            text.append(say("method.tuned_with_fewer_trees", names=titles(shortened)))
    if rivals := [name for name in results.methods if name in results.folder.record.rivals]:
        text.append(say("method.rivals", names=titles(rivals), count=len(rivals)))
    differenced = [name for name in tuned if BASELINES[name].learns_change] + rivals
    if differenced and results.config.data.lags and results.config.networks:
        text.append(say("method.baselines_learnt_change", names=titles(differenced)))
    if "persistence" in results.methods:
        text.append(say("method.persistence", steps=results.config.data.horizon))
    yield paragraph(*text)
    if tuned:
        yield _tuning_table(reports, tuned)


def _subsamples(results: Results, names: list[str]) -> Iterator[Message]:
    for name in names:
        sizes = [(each.rows, trial.sizes["train"]) for trial in results.every_fit for each in _own(trial, [name])]
        if any(used < every for used, every in sizes):
            yield say("method.subsample", name=in_prose(name), rows=span(used for used, _ in sizes))


def _own(trial: TargetTrial, names: list[str]) -> list[Tuning]:
    return [tuning for name in names if (tuning := trial.outcomes[name].tuning)]


def _tunings(report: TargetReport, name: str) -> list[Tuning]:
    return [tuning for trial in report.fits for tuning in _own(trial, [name])]


def _tuning_table(reports: Reports, names: list[str]) -> ReportTable:
    def most_chosen(report: TargetReport, name: str, key: str) -> Text:
        return parameter_value(Counter(each.chosen[key] for each in _tunings(report, name)).most_common(1)[0][0])

    rows: list[list[Text]] = []
    for name in names:
        for number, (key, values) in enumerate(_tunings(reports[0], name)[0].grid.items()):
            tried = listing(map(parameter_value, values), 15)
            chosen = (most_chosen(report, name, key) for report in reports)
            rows.append(["" if number else title(name), say(f"tuning.{key}"), tried, *chosen])
    header: list[Text] = [say(f"label.{name}") for name in ("method", "setting", "tried")]
    header += [say("label.chosen_for" if len(reports) > 1 else "label.chosen", target=each.name) for each in reports]
    often = say("note.most_often") if len(reports[0].fits) > 1 else ""
    return ReportTable(reports[0].caption("tuning", often=often), header, rows, text_columns=3)
