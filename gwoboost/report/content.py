"""The one description of the report, from which the page, the Word file and the LaTeX tables are written."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from ..experiment.results import Results
from .blocks import Block, Chart, Document, Heading, Paragraph, Picture, Table
from .findings import diagnosis, verdict
from .narrative import Narrative, describe
from .words import Words, number, p_value, title, with_spread

METRICS = {"mse": "MSE", "rmse": "RMSE", "mae": "MAE", "r2": "R²"}


def compose(results: Results, charts: dict[str, list[Chart]], say: Words) -> Document:
    narrative = Narrative(results, say)
    blocks: list[Block] = [Heading(say("verdict")), *map(Paragraph, verdict(results, say))]
    if faults := diagnosis(results, say):
        blocks += [Heading(say("diagnosis")), *map(Paragraph, faults)]
    blocks += [Heading(say("methods")), Paragraph(narrative.paragraph)]
    blocks.append(Table(say("caption.settings"), [say("setting"), say("value")], narrative.parameters(), 2))
    for target in results.trials:
        blocks += [Heading(say("results", target=target)), *_tables(results, target, say)]
        blocks += [Picture(chart.caption, chart.name) for chart in charts.get(target, [])]
    blocks += [Heading(say("notes")), *map(Paragraph, results.folder.record["notes"])]
    if narrative.references:
        blocks += [Heading(say("references")), *map(Paragraph, narrative.references)]
    counters = {Table: ("table", count(1)), Picture: ("figure", count(1))}
    for place, block in enumerate(blocks):
        if isinstance(block, Table | Picture):
            key, counter = counters[type(block)]
            blocks[place] = replace(block, caption=say(key, number=next(counter)) + block.caption)
    return Document(say("title", name=results.config.name), say.language, blocks)


def metric_rows(results: Results, target: str, part: str, metrics: list[str]) -> dict[str, list[str]]:
    """By method, each metric as mean ± SD; `gain` is the per cent by which RMSE is below BP's."""
    summary = results.summary[(results.summary["target"] == target) & (results.summary["part"] == part)]
    return {
        row["method"]: [
            f"{row['gain_over_bp_percent']:.1f}"
            if name == "gain"
            else with_spread(row[f"{name}_mean"], row[f"{name}_sd"])
            for name in metrics
        ]
        for _, row in summary.iterrows()
    }


def _tables(results: Results, target: str, say: Words) -> Iterator[Table]:
    spread = say("caption.spread", seeds=len(results.seeds)) if results.many_seeds else ""
    main, level = results.config.main, 100 * (results.config.interval or 0)

    def by_method(caption: str, part: str, columns: dict[str, str]) -> Table:
        rows = metric_rows(results, target, part, list(columns))
        return Table(
            caption, [say("method"), *columns.values()], [[title(name), *cells] for name, cells in rows.items()]
        )

    gain = {"gain": say("gain")} if "bp" in results.methods else {}
    yield by_method(say("caption.test", spread=spread, gain=say("caption.gain") * bool(gain)), "test", METRICS | gain)
    yield by_method(say("caption.train", spread=spread), "train", METRICS)
    if level:
        yield by_method(
            say("caption.intervals", level=level, spread=spread), "test", {k: say(k) for k in ("coverage", "width")}
        )
    if tests := results.against(target, main):
        pairs = len(results.methods) * (len(results.methods) - 1) // 2
        caption = say("caption.tests", method=title(main), metric=METRICS[tests[0][1]["metric"]], pairs=pairs)
        header = [say("against"), say("difference"), say("interval"), "p", "Holm p", "Wilcoxon p"]
        rows = [
            [title(other), number(t["difference"]), f"[{number(t['low'])}, {number(t['high'])}]"]
            + [p_value(t[name]) for name in ("p", "p_holm", "p_wilcoxon")]
            for other, t in tests
        ]
        yield Table(caption, header, rows)
    outcome = results.trials[target][0].outcomes[main]
    if (inside := outcome.inside) and inside.rounds:
        members = zip(inside.designs, inside.rounds, inside.member_rmse, inside.member_mae)
        rows = [
            [str(i), describe(d), *map(number, (r.vote, rmse, mae))] for i, (d, r, rmse, mae) in enumerate(members, 1)
        ]
        rows.append(["", say("members_mean"), "", number(inside.member_rmse.mean()), number(inside.member_mae.mean())])
        rows.append(["", say("ensemble"), "", *(number(outcome.metrics["test"][name]) for name in ("rmse", "mae"))])
        caption = say("caption.members", method=title(main), seed=results.seeds[0])
        yield Table(caption, ["#", say("design"), say("vote"), "RMSE", "MAE"], rows, 2)
