"""The report of `gwoboost functions`."""

from collections.abc import Iterator

import numpy as np

from ..config.schema import Config
from ..core.functions import FUNCTIONS
from ..experiment.analysis.stats import LEVEL
from ..experiment.benchmark import BenchmarkResults
from ..experiment.trial.recording import identity_of
from ..messages.values import listed, say, sentences
from .blocks import Bibliography, Block, Caption, Chart, Document, Panel, Paragraph, Picture, ReportTable, Text, Trace
from .content import section
from .fonts import Fonts
from .layout import lay_out
from .methods.search import details_text, optimiser_name
from .naming import UNDEFINED, numeral, optimiser_title, p_value
from .scores import best_cells

CASES = ("published", "shifted")
FEWEST_RUNS = 4  # with fewer, a rank-sum test cannot reach 0.05
SIDE_BY_SIDE = 8  # optimisers in one table


def benchmark_report(results: BenchmarkResults, config: Config, fonts: Fonts) -> Document:
    benchmark = results.benchmark
    identities = {name: identity_of(kind, benchmark.spec) for name, kind in benchmark.optimisers.items()}
    setup = say(
        "method.functions",
        optimisers=listed(
            optimiser_name(n, found["algorithm"], found.get("variant")) for n, found in identities.items()
        ),
        functions=listed(f"F{number} {_function_title(name)}" for number, name in enumerate(FUNCTIONS, 1)),
        dimensions=benchmark.dimensions,
        population=benchmark.spec.population,
        budget=benchmark.spec.budget,
        runs=len(benchmark.seeds),
    )
    blocks: list[Block] = section("setup", [Paragraph(sentences([setup, *details_text(identities)]))])
    for shifted, ranks in enumerate(rank_tables(results)):
        blocks += section(CASES[shifted], [*_value_tables(results, shifted), ranks, _curves(results, shifted, fonts)])
    return lay_out(say("label.functions"), [*blocks, Bibliography(str(say("label.references")))], config.report, fonts)


def _function_title(name: str) -> str:
    """schwefel_2_22 → Schwefel 2.22"""
    return name.capitalize().replace("_", " ", 1).replace("_", ".")


def rank_tables(results: BenchmarkResults) -> list[ReportTable]:
    tables = []
    main = results.benchmark.main
    for shifted, ranks in results.friedman.groupby("shifted"):
        tests = results.tests[results.tests.shifted == shifted]
        rows = []
        for name, rank in zip(ranks.optimiser, ranks.mean_rank, strict=True):
            clear = tests.lower[(tests.b == name) & (tests.p_holm < LEVEL)]
            record = f"{sum(clear == main)} / {len(FUNCTIONS) - len(clear)} / {sum(clear == name)}"
            tested = name != main and len(results.benchmark.seeds) >= FEWEST_RUNS
            rows.append([optimiser_title(name), f"{rank:.2f}", record if tested else UNDEFINED])
        leaders = ranks.optimiser[ranks.mean_rank == ranks.mean_rank.min()]
        facts = {
            "best": listed(map(optimiser_title, leaders)),
            "main": optimiser_title(main),
            "p": f"= {p_value(ranks.p.iloc[0])}".replace("= <", "<"),
        }
        caption = Caption.of("ranks", case=say(f"label.{CASES[shifted]}"), **facts)
        header = [say("label.optimiser"), say("label.mean_rank"), say("label.record", main=facts["main"])]
        bold = best_cells(1, [row[1] for row in rows], ranks.mean_rank.to_numpy())
        tables.append(ReportTable(caption, header, rows, bold=frozenset(bold)))
    return tables


def _value_tables(results: BenchmarkResults, shifted: int) -> Iterator[ReportTable]:
    summary = results.summary[results.summary.shifted == shifted].set_index(["function", "optimiser"])
    every = list(results.benchmark.optimisers)
    for start in range(0, len(every), SIDE_BY_SIDE):
        names = every[start : start + SIDE_BY_SIDE]
        bold = set()
        rows: list[list[Text]] = []
        for number, function in enumerate(FUNCTIONS, 1):
            found = summary.loc[function]
            bold |= {(len(rows), j) for j, name in enumerate(names, 2) if found["mean"][name] == found["mean"].min()}
            for label, key in ((f"F{number}", "mean"), ("", "sd")):
                cells = (numeral(found[key][name], ".2e").replace("nan", UNDEFINED) for name in names)
                rows.append([label, say(f"label.{key}"), *cells])
        caption = Caption.of("values", case=say(f"label.{CASES[shifted]}"), runs=len(results.benchmark.seeds))
        yield ReportTable(
            caption,
            [say("label.function"), "", *map(optimiser_title, names)],
            rows,
            text_columns=2,
            bold=frozenset(bold),
        )


def _curves(results: BenchmarkResults, shifted: int, fonts: Fonts) -> Picture:
    names = sorted(results.benchmark.optimisers, key=lambda name: name != results.benchmark.main)
    panels = []
    for number, function in enumerate(FUNCTIONS, 1):
        curves = np.array([results.curves[name, function, shifted] for name in names])
        log = bool(curves.min() >= 0 < curves.max())
        iterations = np.arange(curves.shape[1])
        traces = [
            Trace("line", fonts.name(optimiser_title(name), f"#{style + 1}"), iterations, curve, style)
            for style, (name, curve) in enumerate(
                zip(names, curves.clip(curves[curves > 0].min()) if log else curves, strict=True)
            )
        ]
        panels.append(Panel(fonts.label("iteration"), "", traces, title=f"F{number}", log=log))
    caption = Caption.of("curves", case=say(f"label.{CASES[shifted]}"))
    return Picture(caption, Chart(f"convergence_{CASES[shifted]}", panels, columns=3, height=3.8))
