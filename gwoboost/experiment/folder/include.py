"""report.include: other commands' results, checked against a run and copied into its folder."""

import shutil
from dataclasses import asdict
from pathlib import Path

from ...config.schema import Config
from ...messages.errors import UserError, concerning
from ...runtime.files import digest
from ...runtime.sheets import read_hidden_text
from ...stored import archive, format2
from ...stored.included import FILE, SHEET, Evaluation, Functions, Optimum, Result, Sweep
from .run_folder import MODELS, RunFolder


def read_result(source: Path) -> Result:
    if not source.exists():
        raise UserError("run.no_result")
    file = _result_file(source)
    if file.name == FILE:
        return archive.load(file, Result)
    try:
        if file.name == "sweep.csv":
            return Result.model_validate(format2.sweep(file))
        return Result.model_validate_json(read_hidden_text(file, SHEET))
    except archive.DAMAGE:
        raise UserError("run.not_a_result") from None


def _result_file(source: Path) -> Path:
    folder = source.parent if source.name == "sweep.csv" else source
    return next((folder / name for name in (FILE, "sweep.csv") if (folder / name).is_file()), source)


def checked_results(config: Config, table: str, targets: list[str], run: Path | None) -> dict[Path, Result]:
    """`table` is the SHA-256 of the run's table, and `run` its folder, once it has models."""
    models = {digest(file) for pattern in (*MODELS, "final.npz") for file in run.glob(pattern)} if run else set()
    results = {}
    for source in config.report.sources:
        with concerning(source):
            results[source] = result = read_result(source)
            content = result.content
            if isinstance(content, Evaluation | Optimum) and result.source not in models:
                raise UserError("run.of_another_model" if run else "run.include_after_training")
            if isinstance(content, Sweep) and result.source:
                is_same = result.source == table and set(content.by_target) == set(targets)
                if not is_same:
                    raise UserError("run.of_another_table")
            if isinstance(content, Functions):
                _refuse_namesakes(content, config)
    return results


def _refuse_namesakes(functions: Functions, config: Config) -> None:
    for name in functions.optimisers.keys() & config.searches:
        variant = config.optimisers.get(name)
        if functions.optimisers[name].variant != (variant and asdict(variant)):
            raise UserError("run.of_another_optimiser", name=name)


def copy_results(results: dict[Path, Result], run: Path) -> list[str]:
    """Each goes to a folder named by its content, so that no copy replaces another."""
    names = []
    for source, result in results.items():
        file = _result_file(source)
        mark = digest(file)[:8]
        name = f"included/{type(result.content).__name__.lower()}-{mark}"
        if not (run / name / FILE).is_file():
            (run / name).mkdir(parents=True, exist_ok=True)
            for table in [file] if isinstance(result.content, Optimum) else file.parent.glob("*.csv"):
                shutil.copyfile(table, run / name / table.name)
            archive.save(run / name / FILE, result)
        names.append(name)
    return list(dict.fromkeys(names))


def included_in(folder: RunFolder) -> list[Functions | Sweep | Evaluation | Optimum]:
    record = folder.record
    copies = [archive.load(folder.path / name / FILE, Result).content for name in record.included]
    return [record.sweep, *copies] if record.sweep else copies
