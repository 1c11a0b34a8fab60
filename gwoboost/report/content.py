"""The one description of the report, from which the page, the Word file and the LaTeX are written."""

from collections.abc import Callable, Iterable, Iterator

from ..experiment.analysis.results import Results
from ..messages.values import say, sentences
from .blocks import Bibliography, Block, Document, Heading, Paragraph
from .diagnosis import diagnosis
from .fonts import Fonts
from .layout import lay_out
from .methods.boosting import boosting_blocks
from .methods.comparison import baseline_blocks, comparison_text, metric_blocks
from .methods.data import inputs_text, split_text
from .methods.diagrams import flowchart, network_diagram
from .methods.network import network_blocks
from .methods.parameters import parameter_table
from .methods.search import search_blocks
from .sections.accuracy import accuracy_blocks
from .sections.data import data_blocks
from .sections.explanation import explanation_blocks
from .sections.sweep import recorded_sweep
from .sections.training import training_blocks
from .target import TargetReport
from .verdict import verdict


def compose(results: Results, fonts: Fonts) -> Document:
    reports = [TargetReport(results, target, fonts) for target in results.trials]
    config = results.config
    record = results.folder.record
    described = data_blocks(reports[0], results.description) if results.description else ()
    notes = [Paragraph(note.message.shown(), indented=False) for note in record.messages]
    explanation = _by_target(reports, explanation_blocks) if config.report.figures else ()
    blocks = [
        *section("verdict", [Paragraph(sentences(verdict(results)))], numbered=False),
        *section("data", [Paragraph(sentences(inputs_text(results))), *described]),
        *section("methods", _method(results, fonts)),
        *section("setup", _setup(results, reports)),
        *section("results", _by_target(reports, lambda each: [*accuracy_blocks(each), *training_blocks(each)])),
        *section("explanation", explanation),
        Bibliography(str(say("label.references"))),
        *section("notes", notes, numbered=False),
        *section("diagnosis", (Paragraph(fault, indented=False) for fault in diagnosis(results)), numbered=False),
    ]
    return lay_out(say("label.title", name=config.name), blocks, config.report, fonts)


def section(name: str, blocks: Iterable[Block], level: int = 1, numbered: bool = True) -> list[Block]:
    """Nothing, if it has no content."""
    content = list(blocks)
    return [Heading(say(f"label.{name}"), level, numbered), *content] if content else []


def _method(results: Results, fonts: Fonts) -> Iterator[Block]:
    if results.config.networks:
        yield flowchart(results, fonts)
        yield from section("network", [*network_blocks(results), *network_diagram(results, fonts)], 2)
        yield from section("search", search_blocks(results), 2)
        yield from section("ensemble", boosting_blocks(results), 2)
    yield from section("metrics", metric_blocks(results), 2)


def _setup(results: Results, reports: list[TargetReport]) -> Iterator[Block]:
    yield Paragraph(sentences([*split_text(results), *comparison_text(results)]))
    yield from parameter_table(results)
    if sweep := results.folder.record.sweep:
        yield recorded_sweep(sweep)
    yield from baseline_blocks(reports)


def _by_target(reports: list[TargetReport], blocks_of: Callable[[TargetReport], Iterable[Block]]) -> Iterator[Block]:
    for report in reports:
        blocks = list(blocks_of(report))
        if blocks and len(reports) > 1:
            yield Heading(report.facts["target"], level=2)
        yield from blocks
