"""Optimisers on the benchmark functions."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ...core.functions import FUNCTIONS, SHIFT
from ...experiment.analysis.stats import LEVEL
from ...experiment.benchmark import BenchmarkResults
from ...messages.values import Message, listed, listing, say, sentences
from ..blocks import Block, Caption, Chart, Formula, Panel, Paragraph, Picture, ReportTable, Text, Trace
from ..fonts import Fonts
from ..layout import section
from ..methods.search import optimiser_names
from ..naming import UNDEFINED, numeral, optimiser_title, p_phrase, p_value
from ..scores import best_cells

CASES = ("published", "shifted")
FEWEST_RUNS = 4  # with fewer, a rank-sum test cannot reach 0.05
SIDE_BY_SIDE = 8  # optimisers in one table
CLEARLY_WORSE = 10  # times the distance from the optimum
UNIMODAL = 7  # the first functions
_SUM, _SHORT_SUM = r"\sum_{i=1}^{n}", r"\sum_{i=1}^{n-1}"
FORMULAS = {  # each in lines that fit a table
    "sphere": [rf"{_SUM} x_i^2"],
    "schwefel_2_22": [rf"{_SUM} \left|x_i\right| + \prod_{{i=1}}^{{n}} \left|x_i\right|"],
    "schwefel_1_2": [rf"{_SUM} \left(\sum_{{j=1}}^{{i}} x_j\right)^2"],
    "schwefel_2_21": [r"\max_i \left|x_i\right|"],
    "rosenbrock": [rf"{_SHORT_SUM} \left[100 \left(x_{{i+1}} - x_i^2\right)^2 + \left(x_i - 1\right)^2\right]"],
    "step": [rf"{_SUM} \left(x_i + 0.5\right)^2"],
    "quartic": [rf"{_SUM} i x_i^4 + r"],
    "schwefel_2_26": [rf"- {_SUM} x_i \sin \sqrt{{\left|x_i\right|}}"],
    "rastrigin": [rf"{_SUM} \left[x_i^2 - 10 \cos\left(2 \pi x_i\right) + 10\right]"],
    "ackley": [
        rf"20 + e - 20 \exp\left(- 0.2 \sqrt{{\frac{{1}}{{n}} {_SUM} x_i^2}}\right)",
        rf"\quad - \exp\left(\frac{{1}}{{n}} {_SUM} \cos\left(2 \pi x_i\right)\right)",
    ],
    "griewank": [
        rf"1 + \frac{{1}}{{4000}} {_SUM} x_i^2 - \prod_{{i=1}}^{{n}} \cos\left(\frac{{x_i}}{{\sqrt{{i}}}}\right)"
    ],
    "penalized_1": [
        rf"\frac{{\pi}}{{n}} {_SHORT_SUM} w_i^2 \left[1 + 10 \sin^2\left(\pi w_{{i+1}}\right)\right]",
        r"\quad + \frac{\pi}{n} \left[10 \sin^2\left(\pi w_1\right) + w_n^2\right] + U_{10}",
    ],
    "penalized_2": [
        rf"0.1 {_SHORT_SUM} \left(x_i - 1\right)^2 \left[1 + \sin^2\left(3 \pi x_{{i+1}}\right)\right] + U_5",
        r"\quad + 0.1 \sin^2\left(3 \pi x_1\right) "
        r"+ 0.1 \left(x_n - 1\right)^2 \left[1 + \sin^2\left(2 \pi x_n\right)\right]",
    ],
}


def benchmark_blocks(results: BenchmarkResults, fonts: Fonts, level: int) -> Iterator[Block]:
    record = results.record
    setup = say(
        "method.functions",
        optimisers=optimiser_names(record.optimisers),
        dimensions=record.dimensions,
        population=record.population,
        iterations=record.curves.shape[-1] - 1,
        shift=SHIFT,
        budget=record.population * record.curves.shape[-1],
        runs=len(record.seeds),
    )
    yield from section("function_setup", [Paragraph(setup), _formulas(record.dimensions)], level)
    for shifted, case in enumerate(CASES):
        yield from section(case, [*_value_tables(results, shifted), _curves(results, shifted, fonts)], level)
    yield from section("ranks", [rank_table(results)], level)


def _formulas(dimensions: int) -> ReportTable:
    rows: list[list[Text]] = []
    for number, (name, function) in enumerate(FUNCTIONS.items(), 1):
        first, *rest = map(Formula, FORMULAS[name])
        label = name.capitalize().replace("_", " ", 1).replace("_", ".")  # Schwefel 2.22
        least = numeral(function.least * dimensions, ".6g")
        rows.append([f"F{number} {label}", first, f"[−{function.bound:g}, {function.bound:g}]", least])
        rows += [["", line, "", ""] for line in rest]
    header = [say(f"label.{name}") for name in ("function", "formula", "range", "optimum")]
    return ReportTable(Caption.of("formulas", dimensions=dimensions), header, rows, text_columns=2)


def _record(results: BenchmarkResults, shifted: int, other: str) -> tuple[int, int, int]:
    """The main optimiser's wins, ties and losses against another."""
    tests = results.tests
    clear = tests.lower[(tests.shifted == shifted) & (tests.b == other) & (tests.p_holm < LEVEL)]
    return sum(clear != other), len(FUNCTIONS) - len(clear), sum(clear == other)


def _is_tested(results: BenchmarkResults, name: str) -> bool:
    return name != results.record.main and len(results.record.seeds) >= FEWEST_RUNS


def rank_table(results: BenchmarkResults) -> ReportTable:
    names = list(results.record.optimisers)
    main = optimiser_title(results.record.main)
    header: list[Text] = [say("label.optimiser")]
    columns = [list(map(optimiser_title, names))]
    bold = set()
    for shifted, ranks in results.friedman.groupby("shifted"):
        texts = [f"{rank:.2f}" for rank in ranks.mean_rank]
        bold |= best_cells(len(columns), texts, ranks.mean_rank.to_numpy())
        records = [_record(results, shifted, name) if _is_tested(results, name) else [UNDEFINED] for name in names]
        columns += [texts, [" / ".join(map(str, record)) for record in records]]
        header += [say(f"label.{name}_{CASES[shifted]}") for name in ("mean_rank", "record")]
    published, shifted_p = results.friedman.groupby("shifted").p.first()
    friedman = say("note.friedman", published=p_phrase(published), shifted=p_phrase(shifted_p))
    text = sentences([*_standing(results), *_record_text(results, _named_rivals(results))])
    caption = Caption.of("ranks", text, main=main, friedman=friedman if len(names) > 2 else "")
    return ReportTable(caption, header, list(zip(*columns, strict=True)), bold=frozenset(bold))


def _standing(results: BenchmarkResults) -> Iterator[Message]:
    main = results.record.main
    if len(results.record.optimisers) == 1:
        return
    leaders = [
        ranks.optimiser[ranks.mean_rank == ranks.mean_rank.min()] for _, ranks in results.friedman.groupby("shifted")
    ]
    published, shifted = (listed(map(optimiser_title, names)) for names in leaders)
    yield say(
        "discussion.same_leader" if published == shifted else "discussion.rank_leaders",
        published=published,
        shifted=shifted,
    )
    means = results.summary.query("optimiser == @main").pivot(index="function", columns="shifted", values="mean")
    excess = means.sub([results.record.dimensions * FUNCTIONS[name].least for name in means.index], axis=0)
    if harmed := int((excess[1] > CLEARLY_WORSE * excess[0]).sum()):
        before, after = (numeral(value, ".2e") for value in means.loc["sphere"])
        yield say("discussion.shift_harms", main=optimiser_title(main), count=harmed, original=before, shifted=after)
    if (shifted_p := results.friedman.query("shifted == 1").p.iloc[0]) >= LEVEL:
        yield say("discussion.ranks_alike", p=p_phrase(shifted_p))


def findings(results: BenchmarkResults) -> Iterator[Message]:
    """For the summary, with the whole record against one rival alone."""
    first = _named_rivals(results)[:1]
    yield from _standing(results)
    yield from _record_text(results, first)
    if winners := [optimiser_title(other) for other in _winners(results) if other not in first]:
        main = optimiser_title(results.record.main)
        yield say("discussion.beaten_somewhere", main=main, others=listed(winners), count=len(winners))


def _winners(results: BenchmarkResults) -> list[str]:
    """Those that beat the main optimiser somewhere."""
    return [other for other in results.record.optimisers if any(_record(results, case, other)[2] for case in (0, 1))]


def _named_rivals(results: BenchmarkResults) -> list[str]:
    """Plain GWO, the best ranked, and any that wins somewhere."""
    ranks = results.friedman.query("shifted == 0").set_index("optimiser").mean_rank.drop(results.record.main)
    leading = [*(["gwo"] if "gwo" in ranks else []), *ranks.nsmallest(1).index]
    return list(dict.fromkeys([*leading, *_winners(results)]))


def _record_text(results: BenchmarkResults, others: list[str]) -> Iterator[Message]:
    for other in others:
        if _is_tested(results, other):
            original, moved = (_outcome(results, case, other) for case in (0, 1))
            names = {"main": optimiser_title(results.record.main), "other": optimiser_title(other)}
            yield say("discussion.record", **names, original=original, shifted=moved)


def _outcome(results: BenchmarkResults, shifted: int, other: str) -> Message:
    wins, _, losses = _record(results, shifted, other)
    if wins and losses:
        return say("discussion.mixed_record", wins=wins, losses=losses)
    if wins:
        return say("discussion.only_wins", wins=wins)
    return say("discussion.only_losses", losses=losses) if losses else say("discussion.only_ties")


def _value_tables(results: BenchmarkResults, shifted: int) -> Iterator[ReportTable]:
    every = list(results.record.optimisers)
    numbered = list(enumerate(FUNCTIONS, 1))
    for kind, functions in (("unimodal", dict(numbered[:UNIMODAL])), ("multimodal", dict(numbered[UNIMODAL:]))):
        for start in range(0, len(every), SIDE_BY_SIDE):
            yield _value_table(results, shifted, kind, functions, every[start : start + SIDE_BY_SIDE])


def _value_table(
    results: BenchmarkResults, shifted: int, kind: str, functions: dict[int, str], names: list[str]
) -> ReportTable:
    summary = results.summary[results.summary.shifted == shifted].set_index(["function", "optimiser"])
    p = results.tests[results.tests.shifted == shifted].set_index(["function", "b"]).p_holm
    bold = set()
    rows: list[list[Text]] = []
    for number, function in functions.items():
        found = summary.loc[function]
        bold |= {(len(rows) + 1, j) for j, name in enumerate(names, 2) if found["mean"][name] == found["mean"].min()}
        for label, key in ((f"F{number}", "best"), ("", "mean"), ("", "sd")):
            cells = (numeral(found[key][name], ".2e").replace("nan", UNDEFINED) for name in names)
            rows.append([label, say(f"label.{key}"), *cells])
        if len(p):
            rows.append(["", say("label.p"), *(p_value(p.get((function, name), np.nan)) for name in names)])
    main = results.record.main
    lowest = defaultdict(list)
    for number, function in functions.items():
        lowest[summary.loc[function]["mean"].idxmin()].append(f"F{number}")
    leaders = (
        say("discussion.lowest_on", name=optimiser_title(name), functions=listed(own))
        for name, own in sorted(lowest.items(), key=lambda item: -len(item[1]))
    )
    text = say("discussion.lowest_means", leaders=listing(leaders, joint="semicolon"))
    facts = {"main": optimiser_title(main), "runs": len(results.record.seeds)}
    facts |= {"kind": say(f"label.{kind}"), "case": say(f"label.{CASES[shifted]}")}
    caption = Caption.of(
        "values", text if main in names and len(p) else "", first=min(functions), last=max(functions), **facts
    )
    header: list[Text] = [say("label.function"), say("label.statistic"), *map(optimiser_title, names)]
    return ReportTable(caption, header, rows, text_columns=2, bold=frozenset(bold))


def _pace(results: BenchmarkResults, shifted: int) -> Text:
    """Where the main optimiser's curve lies, halfway and at the end."""
    record = results.record
    if len(record.optimisers) == 1:
        return ""
    curves = record.curves[:, :, shifted]
    main = list(record.optimisers).index(record.main)
    leads = curves[main] < np.delete(curves, main, axis=0).min(axis=0)  # (functions, iterations)

    def at(iteration: int) -> Message:
        functions = [f"F{number + 1}" for number in np.flatnonzero(leads[:, iteration])]
        return say("discussion.leads_on", functions=listed(functions)) if functions else say("discussion.leads_nowhere")

    return say("discussion.pace", main=optimiser_title(record.main), halfway=at(leads.shape[1] // 2), end=at(-1))


def _curves(results: BenchmarkResults, shifted: int, fonts: Fonts) -> Picture:
    record = results.record
    names = list(record.optimisers)
    order = sorted(range(len(names)), key=lambda place: names[place] != record.main)
    panels = []
    for number, function in enumerate(FUNCTIONS.values()):
        excess = record.curves[:, number, shifted] - function.least * record.dimensions
        logs = np.log10(excess.clip(excess[excess > 0].min(initial=1)))
        traces = [
            Trace(
                "line",
                fonts.name(optimiser_title(names[place]), f"#{place + 1}"),
                np.arange(logs.shape[1]),
                logs[place],
                style,
            )
            for style, place in enumerate(order)
        ]
        panels.append(Panel(fonts.label("iteration"), fonts.label("excess"), traces, title=f"F{number + 1}"))
    caption = Caption.of("curves", _pace(results, shifted), case=say(f"label.{CASES[shifted]}"))
    return Picture(caption, Chart(f"convergence_{CASES[shifted]}", panels, columns=3, height=3.7))
