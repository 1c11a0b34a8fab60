"""The closing summary: the findings, and their limits."""

from collections.abc import Iterator, Sequence

from ...experiment.benchmark import BenchmarkResults
from ...messages.values import Message, listed, say, sentences
from ...stored.included import Evaluation, Functions, Optimum
from ..blocks import Block, Paragraph, Text
from ..naming import in_prose
from ..sharing import Reports, passages
from . import ablation, accuracy, benchmarks, explanation, optimum, validation


def summary_blocks(reports: Reports, included: Sequence[object]) -> Iterator[Block]:
    first = reports[0]
    results = first.results
    evaluations = [each for each in included if isinstance(each, Evaluation)]
    findings: list[Text] = []
    findings += [sentences(benchmarks.findings(BenchmarkResults(f))) for f in included if isinstance(f, Functions)]
    findings += [sentences(accuracy.findings(report)) for report in reports]
    findings += passages(reports, ablation.findings)
    findings += [
        sentences(validation.summary(evaluation, report.target, report.mean(report.main)))
        for evaluation in evaluations
        for report in reports
        if report.target in evaluation.targets
    ]
    findings += passages(reports, explanation.leaders)
    findings += [
        sentences([say("discussion.aims", goals=optimum.aims(each)), optimum.finding(each)])
        for each in included
        if isinstance(each, Optimum)
    ]
    whole = say("discussion.chapter" if results.config.report.chapter else "discussion.study")
    kind = "discussion.summary_compared" if first.rivals else "discussion.summary"
    targets = listed(report.name for report in reports)
    yield Paragraph(say(kind, whole=whole, method=in_prose(first.main), targets=targets, count=len(first.rivals)))
    for number, text in enumerate(filter(None, findings), 1):
        yield Paragraph(say("variant.numbered", number=number, text=text))
    is_validated = any(validation.is_independent(part) for each in evaluations for part in each.targets.values())
    yield Paragraph(sentences(_limits(reports, included, is_validated)))


def _limits(reports: Reports, included: Sequence[object], is_validated: bool) -> Iterator[Message]:
    results = reports[0].results
    rows = results.folder.record.tables[0].rows
    yield say("discussion.limit_period" if results.chronological else "discussion.limit_rows", rows=rows)
    if not is_validated:
        yield say("discussion.limit_external")
    if results.config.data.known_ahead:
        yield say("discussion.limit_known_ahead", names=listed(results.config.data.known_ahead))
    if not results.many_seeds:
        yield say("discussion.one_run")
    if any(map(accuracy.is_overfitted, reports)):
        yield say("discussion.limit_overfitted")
    if any(report.first.importance for report in reports):
        yield say("discussion.limit_causes")
    if any(isinstance(each, Optimum) for each in included):
        yield say("discussion.limit_confirm")
