"""How the search, the boosting and the training went."""

from collections.abc import Iterator

import numpy as np

from ...core.train.spec import reads
from ...experiment.analysis.results import PARTS
from ...messages.values import Message, listed, listing, say
from ..blocks import Block, Panel, ReportTable, Text, Trace
from ..methods.facts import design_was_searched, searches_that_ran
from ..methods.network import describe_network
from ..methods.parameters import parameter_name, setting_text
from ..naming import UNDEFINED, change, column, metric_title, optimiser_title, title
from ..sharing import Reports, passages, pictures, table
from ..target import TargetReport
from ..verdict import fruitless_searches, same_models

LISTED_LEARNERS = 30


def search_result_blocks(reports: Reports) -> Iterator[Block]:
    first = reports[0]
    if _searched_singles(first):
        yield table(reports, _chosen)
    panels = {"fitness": bool(_histories(first)), "learners": _ensemble_stages(first) is not None}
    name = "convergence" if not panels["learners"] else "search_and_ensemble" if panels["fitness"] else "learners"
    population = first.results.config.search.population
    yield from pictures(name, reports, _progress, *passages(reports, _progress_text), population=population)
    if first.results.config.boost.members:
        yield from learner_tables(reports)


def _searched_singles(report: TargetReport) -> list[str]:
    networks = report.results.config.networks
    ran = searches_that_ran(report.results)
    singles = [name for name, each in networks.items() if not each.ensemble and each.optimiser in ran]
    return [name for name in singles if design_was_searched(report.results, name)]


def _chosen(report: TargetReport) -> ReportTable:
    outcomes = report.first.outcomes
    found = {name: details for name in _searched_singles(report) if (details := outcomes[name].details)}
    networks = [details.networks[0] for details in found.values()]
    used = [
        {key: value for key, value in each.design.items() if reads(each.design["trainer"], key)} for each in networks
    ]
    rows: list[list[Text]] = [
        [
            parameter_name(f"bp.{key}"),
            *(setting_text(key, design[key]) if key in design else UNDEFINED for design in used),
        ]
        for key in next(iter(searches_that_ran(report.results).values())).facts["genes"]
        if any(key in design for design in used)
    ]
    if networks[0].inputs:
        rows.append([say("label.inputs_used"), *(str(network.inputs) for network in networks)])
    return ReportTable(report.caption("chosen"), [say("label.setting"), *map(title, found)], rows)


def _histories(report: TargetReport) -> dict[str, np.ndarray]:
    """Each optimiser's best fitness by iteration, as the mean over the trials."""
    ran = [name for name, search in report.first.searches.items() if len(search.history)]
    return {name: np.mean([trial.searches[name].history for trial in report.fits], axis=0) for name in ran}


def _ensemble_stages(report: TargetReport) -> np.ndarray | None:
    """The main method's training and test RMSE with 1, 2, ... learners, each seed's folds being pooled."""
    details = [trial.outcomes[report.main].details for trial in report.fits]
    stages = [each.boosting.stages for each in details if each and each.boosting]
    if max(map(len, stages), default=0) < 2:
        return None
    counts = np.arange(max(map(len, stages)))
    errors = np.array([stage[counts.clip(max=len(stage) - 1)] for stage in stages])
    rows = np.array([[[trial.sizes[part] for part in PARTS]] for trial in report.fits])
    starts = np.unique([job.seed for job in report.results.jobs[report.target]], return_index=True)[1]
    return np.sqrt(np.add.reduceat(rows * errors**2, starts) / np.add.reduceat(rows, starts)).mean(axis=0)


def _progress(report: TargetReport) -> Iterator[Panel]:
    label = report.fonts.label
    network = report.results.config.networks.get(report.main)
    main = network and network.optimiser
    traces = [
        Trace("line", report.fonts.name(optimiser_title(name), ""), np.arange(len(history)), history, style)
        for style, (name, history) in enumerate(sorted(_histories(report).items(), key=lambda each: each[0] != main))
    ]
    yield Panel(label("iteration"), label("fitness"), traces)
    if (stages := _ensemble_stages(report)) is not None:
        counts = np.arange(1, len(stages) + 1)
        traces = [
            Trace("line", label("train"), counts, stages[:, 0]),
            Trace("line", label("test"), counts, stages[:, 1], len(traces)),
        ]
        yield Panel(label("learners"), report.axis("rmse"), traces)


def _progress_text(report: TargetReport) -> Iterator[Message]:
    histories = {optimiser_title(name): history for name, history in _histories(report).items() if len(history) > 1}
    ends = dict(zip(histories, column(history[-1] for history in histories.values()), strict=True))
    if histories:
        best = min(histories, key=lambda name: histories[name][-1])
        gain = change(histories[best][-1], histories[best][0])
        yield report.say(
            "best_fitness" if len(histories) > 1 else "fitness", optimiser=best, fitness=ends.pop(best), change=gain
        )
    if ends:
        yield say("discussion.other_fitness", others=listed(ends), values=listed(ends.values()), count=len(ends))
    yield from fruitless_searches(report.results, report.target)
    yield from same_models(report.results, report.target)
    if (stages := _ensemble_stages(report)) is not None:
        first, last = map(report.amount, stages[[0, -1], 1])
        kind = "learners_gain" if stages[-1, 1] < stages[0, 1] else "learners"
        yield report.say(kind, first=first, last=last, count=len(stages))


def training_curves(reports: Reports) -> Iterator[Block]:
    return pictures("training", reports, _epochs)


def _epochs(report: TargetReport) -> Iterator[Panel]:
    label = report.fonts.label
    outcomes = report.first.outcomes
    for method in dict.fromkeys(name for name in ("bp", report.main) if name in outcomes):
        if details := outcomes[method].details:
            epochs = np.arange(len(details.curve))
            fitted, held = details.curve.T
            traces = [report.line(method, epochs, fitted)]
            traces += [Trace("line", label("validation"), epochs, held)] if np.isfinite(held).any() else []
            yield Panel(label("epoch"), label("scaled_loss"), traces, log=bool(np.nanmin(details.curve) > 0))


def learner_tables(reports: Reports) -> Iterator[Block]:
    details = [report.fits[0].outcomes[report.main].details for report in reports]
    if all(each and each.boosting and 1 < len(each.networks) <= LISTED_LEARNERS for each in details):
        yield table(reports, _members)


def _members(report: TargetReport) -> ReportTable:
    outcome = report.fits[0].outcomes[report.main]
    assert outcome.details and outcome.details.boosting
    boosting = outcome.details.boosting
    whole = outcome.metrics["test"]
    designs = [describe_network(network).items for network in outcome.details.networks]
    differing = [[part for part in design if not all(part in other for other in designs)] for design in designs]
    columns: list[list] = [
        [*map(str, range(1, len(designs) + 1)), title(report.main)],
        [*map(listing, differing), ""],
        [*column((each.vote for each in boosting.rounds), digits=3), ""],
        column([*boosting.member_rmse, whole["rmse"]]),
        column([*boosting.member_mae, whole["mae"]]),
    ]
    header: list[Text] = [say(f"label.{name}") for name in ("learner", "design", "vote")]
    header += [metric_title(metric, report.column_unit) for metric in ("rmse", "mae")]
    return ReportTable(report.caption("members"), header, list(zip(*columns, strict=True)), text_columns=2)
