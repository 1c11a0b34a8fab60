"""The run folder: claiming one, saving into it, and finding it again."""

import hashlib
import json
import platform
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy

from .. import __version__
from ..config.schema import KEYS, PATHS, Chosen, Config, dump, read_source, resolve
from ..messages.errors import UserError
from ..model.records import Model
from ..runtime import files as storage
from .runs import RUNS, read_record
from .trial import ALPHA_WOLF, Trial


def claim_folder(out: Path | None, name: str) -> Path:
    """A new or empty folder that can be written to. Making it is atomic, so two runs never share one."""
    stem = f"{datetime.now():%Y%m%d-%H%M%S}-" + re.sub(r'[\s<>:"/\\|?*\x00-\x1f]+', "-", name)[:60].rstrip(".")
    try:
        for number in count(1):
            path = out or RUNS / (stem if number == 1 else f"{stem}-{number}")
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                path.mkdir(exist_ok=out is not None)
            except FileExistsError:
                if out:
                    raise
            else:
                break
        if any(path.iterdir()):
            raise UserError(
                f"{path} already holds files. Give --out a new folder; `gwoboost resume` finishes an old run."
            )
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        raise UserError(
            f"Cannot create {out or RUNS}: {error.strerror}. Give --out a folder that you may write to."
        ) from None
    return path


@dataclass
class RunFolder:
    path: Path
    record: dict[str, Any]  # run.json

    @classmethod
    def start(cls, path: Path, config: Config, chosen: Chosen, **details: Any) -> "RunFolder":
        storage.write_text(path / "config.yaml", dump({key: config.get(key) for key in KEYS}, path))
        versions = {"gwoboost": __version__, "python": platform.python_version()}
        versions |= {library.__name__: library.__version__ for library in (np, scipy, pd)}
        started = datetime.now().astimezone().isoformat()
        folder = cls(path, {"format": storage.FORMAT, "status": "unfinished", "started": started, "versions": versions})
        folder.update(set_keys=list(chosen), settings_sha256=folder._settings_digest(), **details)
        return folder

    @classmethod
    def open(cls, path: Path) -> "RunFolder":
        return cls(path, read_record(path))

    def update(self, **details: Any) -> None:
        self.record |= details
        storage.write_text(self.path / "run.json", json.dumps(self.record, indent=2, ensure_ascii=False) + "\n")

    @cached_property
    def settings(self) -> Chosen:
        return read_source(self.path / "config.yaml")

    @cached_property
    def config(self) -> Config:
        return resolve(self.settings)

    def _settings_digest(self) -> str:
        """Of the settings that training depends on. Tables are checked by content, so they may move."""
        kept = {
            k: v for k, v in self.settings.items() if v is not None and k not in PATHS and not k.startswith("report.")
        }
        return hashlib.sha256(json.dumps(kept, sort_keys=True).encode()).hexdigest()

    def refuse_edited_config(self) -> None:
        if self._settings_digest() != self.record["settings_sha256"]:
            raise UserError(
                f"{self.path / 'config.yaml'} has been edited since the run began, so it no longer describes "
                "these results. Undo the edit, or start a new run from it."
            )

    @property
    def chosen(self) -> Chosen:
        """Only the settings that the user gave."""
        return {key: value for key, value in self.settings.items() if key in self.record["set_keys"]}

    @property
    def seeds(self) -> list[int]:
        return self.record["seeds"]

    @property
    def missing_seeds(self) -> list[int]:
        return [seed for seed in self.seeds if not self._trial_file(seed).is_file()]

    def _trial_file(self, seed: int) -> Path:
        return self.path / "trials" / f"seed-{seed}.npz"

    def save(self, trial: Trial, models: dict[str, Model]) -> None:
        """The trial goes last: its file is what marks a seed as done."""
        for name, model in models.items():
            model.save(self.path / (f"{name}.npz" if name == ALPHA_WOLF else f"models/{name}.npz"))
            if name == self.config.main:
                model.save(self.path / "model.npz")
        storage.save(self._trial_file(trial.seed), trial)

    def trials(self) -> Iterator[Trial]:
        if missing := self.missing_seeds:
            raise UserError(
                f"{self.path} lacks {len(missing)} of its seeds. Finish it with: gwoboost resume {self.path}"
            )
        return (storage.load(self._trial_file(seed), Trial) for seed in self.seeds)
