"""The commands. Their imports are lazy, so that `--help` is instant."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from ..messages.errors import UserError
from ..messages.language import prefer
from ..messages.values import Message, listing, say
from ..runtime.cluster import cluster_pool
from ..runtime.files import quoted, require_suffix
from ..runtime.pools import Pool, local_pool
from ..runtime.version import __version__
from ..workflows.arguments import CANDIDATES, DIMENSIONS, FUNCTION_RUNS, SEEDS, Count
lazy from ..config.schema import UserSettings
lazy from ..config.sources import asked_language, override, read_sets, read_source
lazy from ..experiment.folder.locate import find_model, run_of
lazy from ..experiment.sweep import read_grid
lazy from ..model.io import load_model, model_file
lazy from ..model.model import Model
lazy from ..workflows import compare as comparison
lazy from ..workflows import evaluate as evaluation
lazy from ..workflows import sweep as sweeping
lazy from ..workflows.check import inspect
lazy from ..workflows.export import export_model
lazy from ..workflows.functions import run_functions
lazy from ..workflows.init import copy_example, write_config
lazy from ..workflows.optimise import find_candidates
lazy from ..workflows.predict import predict_file
lazy from .display import Display
lazy from .tables import print_table
lazy from .terminal import Terminal

TRAINING_MODULES = ("gwoboost.fit.networks", "gwoboost.fit.spaces.registry", "scipy.linalg")
DRAWING_MODULES = ("gwoboost.report.writers.drawing",)


def _help(name: str) -> str:
    """In the system's language, since no config has been read yet."""
    return str(say(f"help.{name}"))


def _about(command: str, example: str) -> dict[str, Any]:
    return {"help": _help(f"{command}_command"), "epilog": str(say("help.for_example", command=example))}


app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,  # whose columns would cut Chinese text short
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Source = Annotated[Path, Argument(help=_help("source"))]
Folder = Annotated[Path, Argument(help=_help("folder"))]
ModelFile = Annotated[Path, Argument(help=_help("model"))]
Sets = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help=_help("set"))]
ReadingSets = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help=_help("reading_set"))]
Jobs = Annotated[int | None, Option(help=_help("jobs"), show_default=_help("every_core"))]
Out = Annotated[Path | None, Option(help=_help("out"), show_default="runs/<time>-<name>")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help=_help("scheduler"))]
Force = Annotated[bool, Option("--force", help=_help("force"))]


def _counting(count: Count, help: str) -> Any:
    return Option(min=count.least, max=count.most, help=help)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"gwoboost {__version__}")
        raise typer.Exit


@app.callback(**_about("gwoboost", "gwoboost init --example boston && gwoboost run boston.yaml"))
def _options(
    version: Annotated[bool, Option("--version", callback=_show_version, is_eager=True, help=_help("version"))] = False,
) -> None:
    pass


def _print_note(note: Message) -> None:
    print(note.shown(), file=sys.stderr, flush=True)


@contextmanager
def _session(
    jobs: int | None, scheduler: str | None = None, needs: tuple[str, ...] = TRAINING_MODULES
) -> Iterator[tuple[Pool, Display]]:
    """The workers start first, and load their libraries while this process loads its own."""
    with cluster_pool(scheduler, _print_note) if scheduler else local_pool(jobs) as pool:
        pool.preload(needs)
        with closing(Display()) as display:
            yield pool, display


def _settings(source: Path | None, sets: list[str] | None, base: UserSettings | None = None) -> UserSettings:
    """Those of `source`, or else `base`, with --set applied. From here on, messages are in their language."""
    prefer(asked_language(source, sets or []))
    settings = override(read_source(source) if source else base or {}, read_sets(sets or []))
    prefer(settings.get("report.language", "auto"))
    return settings


def _speak_as(folder: Path, sets: list[str] | None = None) -> None:
    prefer(asked_language(folder / "config.yaml", sets or []))


@app.command(**_about("run", "gwoboost run data.xlsx --set interval=0.9"))
def run(source: Source, sets: Sets = None, jobs: Jobs = None, out: Out = None) -> None:
    compare(source, 1, sets, jobs, out)


@app.command(**_about("compare", "gwoboost compare boston.yaml --seeds 20"))
def compare(
    source: Annotated[Path | None, Argument(help=_help("config_or_table"), show_default=_help("newest_run"))] = None,
    seeds: Annotated[int, _counting(SEEDS, _help("seeds"))] = SEEDS.default,
    sets: Sets = None,
    jobs: Jobs = None,
    out: Out = None,
    scheduler: Scheduler = None,
) -> None:
    with _session(jobs, scheduler) as (pool, display):
        settings = _settings(source, sets, None if source else comparison.latest_settings(display))
        if settings.get("report.figures", True):
            pool.preload(DRAWING_MODULES)
        results = comparison.start(settings, seeds, out, pool, display)
    print(say("console.run_folder", path=results.folder.path))


@app.command(**_about("resume", "gwoboost resume runs/20270102-093000-boston"))
def resume(folder: Folder, jobs: Jobs = None, scheduler: Scheduler = None, force: Force = False) -> None:
    with _session(jobs, scheduler) as (pool, display):
        _speak_as(folder)
        comparison.resume(folder, pool, display, force)
    print(say("console.run_folder", path=folder))


@app.command(**_about("report", "gwoboost report runs/20270102-093000-boston --set report.language=zh"))
def report(folder: Folder, sets: Sets = None, jobs: Jobs = None, force: Force = False) -> None:
    with _session(jobs, needs=DRAWING_MODULES) as (pool, display):
        changes = _settings(None, sets)
        _speak_as(folder, sets)
        comparison.report(folder, changes, pool, display, force)
    print(say("console.report", word=folder / "report.docx", page=folder / "report.html"))


@app.command(**_about("sweep", "gwoboost sweep boston.yaml bp.hidden=6,8,12 boost.learners=5,10,15,20"))
def sweep(
    source: Source,
    grid: Annotated[list[str], Argument(metavar="KEY=V1,V2,...", help=_help("grid"))],
    folds: Annotated[int, Option(min=2, max=100, help=_help("folds"))] = 5,
    sets: Sets = None,
    jobs: Jobs = None,
    out: Out = None,
    scheduler: Scheduler = None,
) -> None:
    with _session(jobs, scheduler) as (pool, display):
        swept = sweeping.sweep(_settings(source, sets), read_grid(grid), folds, out, pool, display)
    print_table(swept.table)
    print(say("console.test_the_winner", path=quoted(swept.best)))


@app.command(**_about("check", "gwoboost check data.xlsx --set data.sheet=Sheet2"))
def check(
    source: Source, sets: Sets = None, as_json: Annotated[bool, Option("--json", help=_help("json"))] = False
) -> None:
    inspection = inspect(_settings(source, sets))
    if as_json:
        print(json.dumps(inspection.facts(), ensure_ascii=sys.stdout.encoding.lower() != "utf-8"))
        return
    for table in inspection.tables():
        print_table(table)
    print("\n".join(note.shown() for note in inspection.notes))


@app.command(**_about("init", "gwoboost init data.xlsx"))
def init(
    table: Annotated[Path | None, Argument(help=_help("table"))] = None,
    example: Annotated[str | None, Option(help=_help("example"))] = None,
    sets: Sets = None,
) -> None:
    settings = _settings(None, sets)
    if table and example:
        raise UserError("run.table_or_example")
    user = Terminal() if Terminal.is_there() else None
    written = [write_config(table, settings, user)] if table else copy_example(example or "boston")
    print(say("console.initialised", files=listing(written), config=quoted(written[0])))


def _find_model(path: Path, sets: list[str] | None = None) -> Path:
    """From here on, messages are in its run's language."""
    path = find_model(path)
    _speak_as(path if path.is_dir() else run_of(path), sets)
    return path


def _open_model(path: Path) -> Model:
    path = model_file(path)
    model = load_model(path)
    print(say("console.model", path=path, method=model.method))
    return model


@app.command(**_about("predict", "gwoboost predict model.npz new.xlsx -o predicted.xlsx"))
def predict(
    model: ModelFile,
    table: Annotated[Path, Argument(help=_help("new_rows"))],
    output: Annotated[
        Path | None, Option("--output", "-o", help=_help("table_output"), show_default="<table>_predicted")
    ] = None,
    steps: Annotated[int, Option(min=0, max=100_000, help=_help("steps"))] = 0,
    sets: ReadingSets = None,
    force: Force = False,
) -> None:
    settings = _settings(None, sets) if sets else {}
    written = predict_file(_open_model(find_model(model)), table, settings, output, steps, force)
    print("\n".join(note.shown() for note in written.notes), file=sys.stderr)
    print(say("console.wrote_rows", rows=written.rows, path=written.path))


@app.command(**_about("evaluate", "gwoboost evaluate paper other_lab.xlsx --out external"))
def evaluate(
    model: ModelFile,
    table: Annotated[Path, Argument(help=_help("unseen_rows"))],
    sets: ReadingSets = None,
    out: Out = None,
) -> None:
    settings = _settings(None, sets)
    evaluated = evaluation.evaluate(_find_model(model, sets), table, settings, out)
    print_table(evaluated.table)
    print("\n".join(note.shown() for note in evaluated.notes))
    print(say("console.wrote", path=evaluated.folder))


@app.command(**_about("export", "gwoboost export alpha_wolf.npz -o alpha_wolf.mat"))
def export(
    model: ModelFile,
    output: Annotated[Path, Option("--output", "-o", help=_help("export_output"))],
    force: Force = False,
) -> None:
    export_model(_open_model(_find_model(model)), output, force)
    print(say("console.wrote", path=output))


@app.command(**_about("optimise", 'gwoboost optimise paper --maximise strength --where "age = 28"'))
def optimise(
    model: ModelFile,
    maximise: Annotated[
        list[str] | None, Option("--maximise", "--maximize", metavar="GOAL", help=_help("maximise"))
    ] = None,
    minimise: Annotated[
        list[str] | None, Option("--minimise", "--minimize", metavar="GOAL", help=_help("minimise"))
    ] = None,
    where: Annotated[list[str] | None, Option(metavar="RULE", help=_help("where"))] = None,
    anywhere: Annotated[bool, Option("--anywhere", help=_help("anywhere"))] = False,
    candidates: Annotated[int, _counting(CANDIDATES, _help("candidates"))] = CANDIDATES.default,
    output: Annotated[Path | None, Option("--output", "-o", help=_help("table_output"))] = None,
    force: Force = False,
) -> None:
    file = model_file(_find_model(model))
    if output:
        require_suffix(output, ".xlsx", ".csv")
    found = find_candidates(file, maximise or [], minimise or [], where or [], anywhere, candidates)
    print_table(found.table)
    print("\n".join(note.shown() for note in found.notes))
    if output:
        notes = found.write(output, force)
        print("\n".join(note.shown() for note in [*notes, say("console.wrote", path=output)]))
    elif len(found.optimum.goals) > 1:
        print(say("optimise.add_output"))


app.command("optimize", hidden=True)(optimise)


@app.command(**_about("functions", "gwoboost functions thesis.yaml --seeds 30"))
def functions(
    source: Annotated[Path | None, Argument(help=_help("config"), show_default=_help("every_optimiser"))] = None,
    seeds: Annotated[int, _counting(FUNCTION_RUNS, _help("runs"))] = FUNCTION_RUNS.default,
    dimensions: Annotated[int, _counting(DIMENSIONS, _help("dimensions"))] = DIMENSIONS.default,
    sets: Sets = None,
    jobs: Jobs = None,
    out: Out = None,
) -> None:
    with _session(jobs) as (pool, display):
        found = run_functions(_settings(source, sets), seeds, dimensions, out, pool, display)
    print_table(found.table)
    print(say("console.run_folder", path=found.folder))
