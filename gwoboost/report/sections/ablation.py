"""What each part of a method adds: the tested step to each network from its parent, which lacks that part."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...experiment.analysis.comparisons import Comparison
from ...experiment.analysis.stats import holm
from ...messages.values import Listing, Message, listed, listing, say
from ..blocks import Block, ReportTable, Text
from ..methods.boosting import boostings, ensembles, is_one_batch
from ..methods.variants import changes_of
from ..naming import UNDEFINED, change, metric_title, optimiser_title, p_phrase, percent_change, title
from ..scores import best_cells, p_columns, summarised
from ..sharing import Reports, passages, table
from ..target import TargetReport

TICK = "√"
CLEARLY_HIGHER = 1.001  # enough to show in a percentage
EVEN_WEIGHTS = 0.99  # effective rows, as a share of the rows


@dataclass(frozen=True)
class Step:
    method: str
    parent: str
    test: Comparison | None  # of the method minus its parent


def ablation_blocks(reports: Reports) -> Iterator[Block]:
    if _steps(reports[0]):
        yield table(reports, _table, *passages(reports, _discussion))


def _parts(report: TargetReport) -> dict[str, dict[str, Text]]:
    """Each network method's parts, with their names. The general ones come first."""
    parts: dict[str, dict[str, Text]] = {}
    for name, method in report.results.config.networks.items():
        own = parts[name] = {}
        if search := report.first.searches.get(method.optimiser or ""):
            algorithm = search.algorithm or method.optimiser or ""
            own["search"] = say("part.search")
            own |= {} if algorithm == "random" else {f"by {algorithm}": optimiser_title(algorithm)}
            own |= {each: say(f"part.{each}") for each in changes_of(search)}
        if method.ensemble:
            own["ensemble"] = say("part.ensemble")
        if method.ensemble == "adaboost":
            own["reweighting"] = say("part.reweighting")
    return parts


def _columns(report: TargetReport) -> dict[str, Text]:
    """Parts that always go together are one, under the more telling name, and a part that all have is none."""
    parts = _parts(report)
    names = {part: name for own in parts.values() for part, name in own.items()}
    by_owners: dict[tuple[bool, ...], dict[str, Text]] = defaultdict(dict)
    for part in sorted(names, key=lambda part: part in ("ensemble", "reweighting")):
        by_owners[tuple(part in own for own in parts.values())][part] = names[part]
    columns: dict[str, Text] = {}
    for together in (together for owners, together in by_owners.items() if not all(owners)):
        if together.keys() >= {"ensemble", "reweighting"}:
            del together["ensemble"]
            together["reweighting"] = "AdaBoost"
        columns |= {part: name for part, name in together.items() if part != "search" or len(together) == 1}
    return columns


def _parent(method: str, parts: dict[str, set[str]], changes: set[str]) -> str | None:
    """The same with plain GWO for a variant, or else the nearest method with fewer parts."""
    simpler = [other for other in parts if parts[other] < parts[method]]

    def nearness(other: str) -> tuple[bool, int, bool]:
        return parts[other] == parts[method] - changes, len(parts[other]), "ensemble" not in parts[other]

    return max(simpler, key=nearness, default=None)


def _changes(report: TargetReport) -> set[str]:
    """To GWO, in any of the run's variants."""
    return {each for search in report.first.searches.values() for each in changes_of(search)}


def _steps(report: TargetReport) -> list[Step]:
    parts = {method: set(own) for method, own in _parts(report).items()}
    changes = _changes(report)
    parents = {method: parent for method in parts if (parent := _parent(method, parts, changes))}
    if not report.results.many_seeds:
        return [Step(method, parent, None) for method, parent in parents.items()]
    tests = [report.results.comparison(report.target, method, parent) for method, parent in parents.items()]
    adjusted = holm(np.array([test.p for test in tests]))
    # A pair with the main method keeps the p that it has among the tests, so that two tables cannot disagree.
    tests = [replace(t, p_holm=p) if np.isnan(t.p_holm) else t for t, p in zip(tests, adjusted, strict=True)]
    return [Step(test.a, test.b, test) for test in tests]


def _table(report: TargetReport) -> ReportTable:
    results = report.results
    parts = _parts(report)
    columns = _columns(report)
    steps = {step.method: step for step in _steps(report)}
    errors = np.array([results.by_seed(report.target, method, "rmse") for method in parts])
    texts = summarised("rmse", errors)
    test = next(iter(steps.values())).test
    p_names = list(p_columns(test)) if test else []
    rows: list[list[Text]] = []
    for method, text in zip(parts, texts, strict=True):
        cells: list[Text] = [UNDEFINED] * (2 + len(p_names))
        if step := steps.get(method):
            cells = [title(step.parent), percent_change(report.mean(method), report.mean(step.parent))]
            cells += p_columns(step.test).values() if step.test else ()
        rows.append([title(method), *(TICK * (part in parts[method]) for part in columns), text, *cells])
    header = [say("label.method"), *columns.values(), metric_title("rmse", report.column_unit)]
    header += [say(f"label.{name}") for name in ("parent", "change", *p_names)]
    both = say("note.both_tests") if results.shared_test else ""
    tests = say("note.steps_tested", method=title(report.main), both=both) if test else ""
    caption = report.caption("ablation", tests=tests)
    return ReportTable(caption, header, rows, bold=frozenset(best_cells(len(columns) + 1, texts, errors.mean(axis=1))))


def _added(report: TargetReport, step: Step) -> Listing:
    parts = _parts(report)
    added = parts[step.method].keys() - parts[step.parent].keys()
    names = [
        say(f"part.{part}_in_prose") if isinstance(name, Message) else name
        for part, name in _columns(report).items()
        if part in added
    ]
    return listed(names)


def _discussion(report: TargetReport) -> Iterator[Message]:
    by_parent = defaultdict(list)
    for step in _steps(report):
        effect = change(report.mean(step.method), report.mean(step.parent))
        test = _significance(step.test) if step.test else ""
        by_parent[step.parent].append(say("discussion.step", parts=_added(report, step), change=effect, test=test))
    for parent, effects in by_parent.items():
        yield say("discussion.steps_from", parent=title(parent), effects=listing(effects, joint="semicolon"))
    parts = _parts(report)
    added = [parts[step.method].keys() - parts[step.parent].keys() for step in _steps(report)]
    changes_settings = any(search.space != "weights" for search in report.first.searches.values())
    if changes_settings and any("search" in each and len(each) > 1 for each in added):
        yield say("discussion.search_confounded")
    found = boostings(report.results, ensembles(report.results, "adaboost"))
    if not is_one_batch(found) and any(each >= {"ensemble", "reweighting"} for each in added):
        yield say("discussion.ensemble_confounded")
        shares = [step.effective_rows / each.rounds[0].effective_rows for each in found for step in each.rounds]
        if min(shares) > EVEN_WEIGHTS:
            yield say("discussion.even_weights", percent=100 * EVEN_WEIGHTS)
    yield from _variant_finding(report)


def _significance(test: Comparison) -> Message:
    return say("discussion.significant" if test.significant else "discussion.not_significant", p=_deciding_p(test))


def _deciding_p(test: Comparison) -> str:
    return p_phrase(np.fmax(test.p_holm, test.p_seeds))


def findings(report: TargetReport) -> Iterator[Message]:
    """Which steps the tests support, and how the fullest variant of GWO did against the plain one."""
    tests = [step.test for step in _steps(report) if step.test]
    for kind, sign in (("steps_help", -1), ("steps_hurt", 1)):
        if real := [test for test in tests if test.significant and sign * test.difference > 0]:
            names = (_named(report, "from_to", test) for test in real)
            yield say(f"discussion.{kind}", steps=listed(names), count=len(real))
    if doubtful := [test for test in tests if not test.significant]:
        kind = "no_step_real" if len(doubtful) == len(tests) else "other_steps" if doubtful[1:] else "other_step"
        yield _named(report, kind, doubtful[0])
    searches = [test for test in doubtful if test.b == "bp" and not report.results.config.networks[test.a].ensemble]
    best = min(searches, key=lambda test: report.mean(test.a), default=None)
    if best and len(doubtful) > 1 and report.mean(best.a) > CLEARLY_HIGHER * report.mean("bp"):
        yield _named(report, "search_no_gain", best)
    yield from _variant_finding(report)


def _variant_finding(report: TargetReport) -> Iterator[Message]:
    tests = [step.test for step in _steps(report) if step.test]
    parts = _parts(report)
    changes = _changes(report)
    varied = [test for test in tests if (added := parts[test.a].keys() - parts[test.b].keys()) and added <= changes]
    if test := max(varied, key=lambda test: len(parts[test.a].keys() & changes), default=None):
        kind = ("variant_better" if test.difference < 0 else "variant_worse") if test.significant else "variant_alike"
        yield _named(report, kind, test, p=_deciding_p(test))


def _named(report: TargetReport, kind: str, test: Comparison, **facts: str) -> Message:
    effect = change(report.mean(test.a), report.mean(test.b))
    return say(f"discussion.{kind}", method=title(test.a), parent=title(test.b), change=effect, **facts)
