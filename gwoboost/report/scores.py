"""The tables of errors and tests, for the console and the documents alike."""

from collections.abc import Callable

from ..experiment.results import Results
from ..messages.values import say
from .blocks import ReportTable
from .naming import METRICS, number, p_value, with_spread

Namer = Callable[[str], str]


def metric_table(results: Results, target: str, part: str, name: Namer) -> ReportTable:
    gain = part == "test" and "bp" in results.methods and len(results.methods) > 1
    caption = say(f"caption.{part}", spread=_spread(results), gain=say("caption.gain") if gain else "")
    rows = []
    for row in _summary(results, target, part):
        cells = [with_spread(row[f"{metric}_mean"], row[f"{metric}_sd"]) for metric in METRICS]
        rows.append([name(row["method"]), *cells, *([f"{row['gain_over_bp_percent']:.1f}"] if gain else [])])
    return ReportTable(caption, [say("label.method"), *METRICS.values(), *([say("label.gain")] if gain else [])], rows)


def interval_table(results: Results, target: str, name: Namer) -> ReportTable:
    caption = say("caption.intervals", level=100 * (results.config.interval or 0), spread=_spread(results))
    rows = [
        [name(row["method"]), *(with_spread(row[f"{key}_mean"], row[f"{key}_sd"]) for key in ("coverage", "width"))]
        for row in _summary(results, target, "test")
    ]
    return ReportTable(caption, [say("label.method"), say("label.coverage"), say("label.width")], rows)


def tests_table(results: Results, target: str, name: Namer) -> ReportTable:
    """With every p that the verdict rests on."""
    pairs, count = results.against_main(target), len(results.methods)
    columns = {"p": "p", "p_holm": say("label.holm"), "p_seeds": say("label.seeds_p"), "p_wilcoxon": "Wilcoxon p"}
    if not results.shared_test:
        del columns["p_seeds"]
    rows = [
        [name(pair.b), number(pair.difference), f"[{number(pair.low)}, {number(pair.high)}]"]
        + [p_value(getattr(pair, column)) for column in columns]
        for pair in pairs
    ]
    caption = say(
        "caption.tests", method=name(pairs[0].a), metric=METRICS[pairs[0].metric], pairs=count * (count - 1) // 2
    )
    header = [say("label.against"), say("label.difference"), say("label.interval"), *columns.values()]
    return ReportTable(caption, header, rows)


def _summary(results: Results, target: str, part: str) -> list[dict]:
    return [row for row in results.summary.to_dict("records") if (row["target"], row["part"]) == (target, part)]


def _spread(results: Results) -> object:
    return say("caption.spread", seeds=len(results.seeds)) if results.many_seeds else ""
