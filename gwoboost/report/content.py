"""The one description of the report, from which the page, the Word file and the LaTeX tables are written."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from ..core.train.spec import reads
from ..experiment.results import Results
from ..messages.language import current_language
from ..messages.markup import pieces
from ..messages.values import say, sentences
from .blocks import Block, Chart, Document, Heading, Paragraph, Picture, ReportTable
from .diagnosis import diagnosis
from .methods.boosting import boosting_text, ensembles
from .methods.comparison import comparison_text
from .methods.data import inputs_text, split_text
from .methods.facts import designs_of, searches_that_ran, shared
from .methods.network import describe_network, network_text
from .methods.search import chosen_text, search_text
from .naming import number, title
from .references import papers
from .scores import interval_table, metric_table, tests_table
from .verdict import verdict


def compose(results: Results, charts: dict[str, list[Chart]]) -> Document:
    language = current_language()
    cited: list[str] = []

    def worded(text: object) -> str:
        words = []
        for kind, content in pieces(text.text(language) if hasattr(text, "text") else str(text)):
            if kind == "cite":
                cited.extend({content} - set(cited))
                content = f" [{cited.index(content) + 1}]"
            words.append(content)
        return "".join(words)

    def section(name: str, texts: list) -> list[Block]:
        return [Heading(worded(say(f"label.{name}"))), *(Paragraph(worded(text)) for text in texts)] if texts else []

    story = [*inputs_text(results), *split_text(results)]
    story += network_text(results) if results.config.networks else []
    story += [*search_text(results), *chosen_text(results)]
    story += boosting_text(results) if ensembles(results) else []
    blocks = section("verdict", verdict(results)) + section("diagnosis", diagnosis(results))
    blocks += [*section("methods", [sentences([*story, *comparison_text(results)])]), _parameters(results)]
    for target in results.trials:
        blocks += [Heading(worded(say("label.results", target=target))), *_tables(results, target)]
        blocks += [Picture(chart.caption, chart.name) for chart in charts.get(target, [])]
    blocks += section("notes", [note.message.shown() for note in results.folder.record.messages])
    blocks += section("references", [f"[{n}] {papers()[key].cited(language)}" for n, key in enumerate(cited, 1)])
    counters = {ReportTable: ("label.table", count(1)), Picture: ("label.figure", count(1))}
    for place, block in enumerate(blocks):
        if isinstance(block, ReportTable):
            block = replace(
                block, header=list(map(worded, block.header)), rows=[list(map(worded, r)) for r in block.rows]
            )
        if isinstance(block, ReportTable | Picture):
            kind, counter = counters[type(block)]
            blocks[place] = replace(block, caption=worded(say(kind, number=next(counter))) + worded(block.caption))
    return Document(worded(say("label.title", name=results.config.name)), language, blocks)


def _parameters(results: Results) -> ReportTable:
    values = {"recipe": results.config.recipe}
    if results.config.networks:
        design = shared(designs_of(results, results.config.networks))
        values |= {f"bp.{key}": value for key, value in design.items() if reads(design.get("trainer", ""), key)}
    for search in searches_that_ran(results).values():
        values |= {f"search.{key}": value for key, value in search.settings.items()}
    rows = [[key, str(value)] for key, value in values.items() if value]
    return ReportTable(say("caption.settings"), [say("label.setting"), say("label.value")], rows, 2)


def _tables(results: Results, target: str) -> Iterator[ReportTable]:
    yield from (metric_table(results, target, part, title) for part in ("test", "train"))
    if results.config.interval:
        yield interval_table(results, target, title)
    if results.against_main(target):
        yield tests_table(results, target, title)
    outcome = results.trials[target][0].outcomes[results.config.main]
    if outcome.workings and (boosting := outcome.workings.boosting):
        members = zip(
            outcome.workings.networks, boosting.rounds, boosting.member_rmse, boosting.member_mae, strict=True
        )
        rows = [
            [i, describe_network(network), *map(number, (round.vote, rmse, mae))]
            for i, (network, round, rmse, mae) in enumerate(members, 1)
        ]
        rows.append(["", say("label.ensemble"), "", *(number(outcome.metrics["test"][key]) for key in ("rmse", "mae"))])
        caption = say("caption.members", method=title(results.config.main), seed=results.seeds[0])
        yield ReportTable(caption, ["#", say("label.design"), say("label.vote"), "RMSE", "MAE"], rows, 2)
