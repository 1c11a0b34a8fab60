"""`gwoboost sweep`."""

from dataclasses import dataclass
from pathlib import Path

from ..config.resolving import resolve
from ..config.schema import UserSettings
from ..config.sources import override
from ..config.writing import dump
from ..experiment.claiming import new_folder
from ..experiment.listening import Listener
from ..experiment.opening import opening_notes
from ..experiment.prepare import prepare
from ..experiment.sweep import Sweep
from ..messages.values import say, warn
from ..report.blocks import ReportTable
from ..report.publish import draw
from ..report.sweeps import sweep_chart, sweep_table
from ..runtime.files import write_text
from ..runtime.pools import Pool
from ..runtime.sheets import write_frame


@dataclass(frozen=True)
class Swept:
    table: ReportTable
    best: Path


def sweep(
    settings: UserSettings, grid: list[UserSettings], folds: int, out: Path | None, pool: Pool, listener: Listener
) -> Swept:
    config = resolve(settings)
    experiment = prepare(config, [config.seed])
    scoring = Sweep.of(experiment, settings, grid, folds)
    for note in opening_notes(experiment):
        listener.note(note)
    listener.note(say("run.sweeping", method=config.main, folds=len(scoring.folds) // len(experiment.dataset.samples)))
    with new_folder(out, f"{config.name}-sweep") as path:
        scores = scoring.run(pool, listener)
        if scores[f"{scoring.metric}_mean"].duplicated().any():
            listener.note(warn("run.sweep_ties", method=config.main))
        write_frame(path / "sweep.csv", scores)
        # Another split would test on the rows that chose these settings.
        best = override(settings, grid[int(scores["rank"].argmin())])
        best["split.seed"] = config.seed if config.split.seed is None else config.split.seed
        write_text(path / "best.yaml", dump(best, path))
        draw(sweep_chart(scores, list(grid[0]), scoring.metric), path)
    return Swept(sweep_table(scores, list(grid[0]), scoring.metric), path / "best.yaml")
