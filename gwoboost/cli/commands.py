"""The commands. Each imports what it needs when it runs, so that `--help` is instant."""

import gc
import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from .. import __version__
from ..messages.errors import UserError
from ..runtime.pools import Pool, cluster_pool, local_pool, use_one_thread

if TYPE_CHECKING:
    from ..model.records import Model
    from .display import Display

app = typer.Typer(
    no_args_is_help=True, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)

Source = Annotated[Path, Argument(help="A YAML config, or a table to run with every default.")]
Folder = Annotated[Path, Argument(help="A run folder.")]
ModelFile = Annotated[
    Path, Argument(help="A .npz model or a run folder. A bare name is also sought in the newest run.")
]
Sets = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Override a setting. Repeatable.")]
Jobs = Annotated[int | None, Option(min=1, help="Worker processes.", show_default="every core")]
Out = Annotated[Path | None, Option(help="The folder to write.", show_default="runs/<time>-<name>")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run the trials on this Dask scheduler's workers.")]


def main() -> None:
    use_one_thread()
    for stream in (sys.stdout, sys.stderr):  # a GBK or cp1252 console lacks some characters
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app()
    except (UserError, OSError, MemoryError) as error:
        lack = "Out of memory. Use fewer rows, columns or weights, or a lower --jobs."
        print(f"Error: {lack if isinstance(error, MemoryError) else error}", file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()  # spares the exit a sweep of every object


def _show_version(asked: bool) -> None:
    if asked:
        print(f"gwoboost {__version__}")
        raise typer.Exit


@app.callback(epilog="Example: gwoboost init --example boston, then gwoboost run boston.yaml")
def _options(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """BP, GWO-BP and GWO-BP-AdaBoost experiments, from a spreadsheet to a paper's tables and figures."""


@contextmanager
def _session(
    jobs: int | None, scheduler: str | None = None, needs: tuple[str, ...] = ("gwoboost.fit.fitter", "scipy.linalg")
) -> Iterator[tuple[Pool, "Display"]]:
    """The workers start first, and load their libraries while this process loads its own."""
    with cluster_pool(scheduler) if scheduler else local_pool(jobs) as pool:
        pool.preload(needs)
        from .display import Display

        with closing(Display()) as display:
            yield pool, display


@app.command(epilog="Example: gwoboost run data.xlsx --set recipe=tuned")
def run(source: Source, sets: Sets = None, jobs: Jobs = None, out: Out = None) -> None:
    """Train the methods with one seed, print their errors and write a run folder."""
    compare(source, 1, sets, jobs, out)


@app.command(epilog="Example: gwoboost compare boston.yaml --seeds 20")
def compare(
    source: Annotated[Path | None, Argument(help="A config or a table.", show_default="the newest run")] = None,
    seeds: Annotated[int, Option(min=1, max=10_000, help="How many seeds.")] = 20,
    sets: Sets = None,
    jobs: Jobs = None,
    out: Out = None,
    scheduler: Scheduler = None,
) -> None:
    """Repeat a run over many seeds: mean ± SD, and paired tests between the methods."""
    with _session(jobs, scheduler) as (pool, display):
        from ..config.schema import override, read_sets, read_source
        from ..workflows import compare as workflow

        chosen = read_source(source) if source else workflow.latest_settings(display)
        results = workflow.start(override(chosen, read_sets(sets or [])), seeds, out, pool, display)
    print(f"Run folder: {results.folder.path}")


@app.command(epilog="Example: gwoboost resume runs/20270102-093000-boston")
def resume(folder: Folder, jobs: Jobs = None, scheduler: Scheduler = None) -> None:
    """Finish an interrupted run."""
    with _session(jobs, scheduler) as (pool, display):
        from ..workflows import compare as workflow

        workflow.resume(folder, pool, display)
    print(f"Run folder: {folder}")


@app.command(epilog="Example: gwoboost report runs/20270102-093000-boston --set report.language=zh")
def report(folder: Folder, sets: Sets = None, jobs: Jobs = None) -> None:
    """Redraw a run's tables, figures and documents without training."""
    with _session(jobs, needs=("gwoboost.report.drawing",)) as (pool, display):
        from ..config.schema import read_sets
        from ..workflows import compare as workflow

        workflow.report(folder, read_sets(sets or []), pool, display)
    print(f"Report: {folder / 'report.html'}")


@app.command(epilog="Example: gwoboost sweep boston.yaml bp.hidden=6,8,12 boost.learners=5,10,15,20")
def sweep(
    source: Source,
    grid: Annotated[list[str], Argument(metavar="KEY=V1,V2,...", help="The values to try for each key.")],
    folds: Annotated[int, Option(min=2, max=100, help="Cross-validation folds.")] = 5,
    sets: Sets = None,
    jobs: Jobs = None,
    out: Out = None,
    scheduler: Scheduler = None,
) -> None:
    """Score settings by cross-validation inside the training rows, and write the best as a config."""
    with _session(jobs, scheduler) as (pool, display):
        from ..config.schema import override, read_sets, read_source
        from ..experiment.sweep import read_grid
        from ..report.words import number
        from ..workflows import compare as workflow
        from .display import print_table

        chosen = override(read_source(source), read_sets(sets or []))
        table, path = workflow.sweep(chosen, read_grid(grid), folds, out, pool, display)
    rows = [[*row[:-3], *map(number, row[-3:-1]), row[-1]] for row in table.sort_values("rank").itertuples(index=False)]
    print_table("Cross-validated error, best first", list(table.columns), rows, len(table.columns) - 3)
    print(f"To test the winner: gwoboost run {path / 'best.yaml'}")


@app.command(epilog="Example: gwoboost check data.xlsx --set data.sheet=Sheet2")
def check(
    source: Source, sets: Sets = None, as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False
) -> None:
    """Show how a table is read, without training."""
    from ..config.schema import read_sets, read_source, resolve
    from ..experiment.prepare import inspect

    dataset, notes = inspect(resolve(read_source(source) | read_sets(sets or [])))
    if as_json:
        facts = {"rows": dataset.own_rows[0], "features": dataset.features, "targets": dataset.targets, "notes": notes}
        print(json.dumps(facts, ensure_ascii=sys.stdout.encoding.lower() != "utf-8"))
        return
    from .display import print_table

    for reading in dataset.readings:
        sheet = f"sheet {reading['sheet']}, " if reading["sheet"] else ""
        heading = f"{reading['path']}: {sheet}cells {reading['cells']}, {reading['rows']:,} usable rows"
        print_table(heading, ["column", "name", "role"], [list(column.values()) for column in reading["columns"]], 3)
    print("\n".join(notes))


@app.command(epilog="Example: gwoboost init data.xlsx")
def init(
    table: Annotated[Path | None, Argument(help="Your table.")] = None,
    example: Annotated[str | None, Option(help="Copy a bundled example, such as boston, with its data.")] = None,
    sets: Sets = None,
) -> None:
    """Write a short config for a table, or copy an example, into this folder."""
    from ..config.schema import read_sets
    from ..workflows import init as starter

    if table and example:
        raise UserError("Give a table or --example, not both.")
    written = (
        [starter.write_config(table, read_sets(sets or []))] if table else starter.copy_example(example or "boston")
    )
    print(f"Wrote {', '.join(map(str, written))}. Next: gwoboost run {written[0]}")
    print("It uses the published recipe, classic. For the lowest error, add --set recipe=tuned.")


def _open_model(path: Path) -> "Model":
    from ..experiment.runs import find_model
    from ..model.records import load_model

    path = find_model(path)
    model = load_model(path)
    print(f"Model: {path} ({model.method})")
    return model


@app.command(epilog="Example: gwoboost predict model.npz new.xlsx -o predicted.xlsx")
def predict(
    model: ModelFile,
    table: Annotated[Path, Argument(help="The rows to predict. Columns are matched by name.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help=".xlsx or .csv.", show_default="<table>_predicted")
    ] = None,
    steps: Annotated[int, Option(min=0, max=100_000, help="For a series: steps past the last known value.")] = 0,
    sets: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="How to read it: data.sheet, ...")
    ] = None,
) -> None:
    """Write a table's rows with the model's predictions beside them."""
    from ..data.spec import DataSpec
    from ..model.table_writing import predict_file

    spec = DataSpec(table)
    if sets:
        from ..config.schema import reading_spec

        spec = reading_spec(table, sets)
    written = predict_file(_open_model(model), spec, output, steps)
    print("\n".join(written.notes), file=sys.stderr)
    print(f"Wrote {written.rows:,} rows to {written.path}")


@app.command(epilog="Example: gwoboost export alpha_wolf.npz -o alpha_wolf.mat")
def export(model: ModelFile, output: Annotated[Path, Option("--output", "-o", help=".xlsx or .mat.")]) -> None:
    """Write a model's weights, votes, scaling and formula for Excel or MATLAB."""
    from ..model.export import export_model

    export_model(_open_model(model), output)
    print(f"Wrote {output}")
