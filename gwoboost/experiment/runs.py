"""Finding earlier runs. It is light, because `predict` needs it and must start fast."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from ..messages.errors import UserError
from ..runtime.files import FORMAT

RUNS = Path("runs")


def read_record(folder: Path) -> dict[str, Any]:
    try:
        record = json.loads((folder / "run.json").read_text(encoding="utf-8"))
        newer = record["format"] > FORMAT
    except (OSError, ValueError, LookupError, TypeError):
        raise UserError(
            f"{folder} is not a run folder: it has no readable run.json. Give a folder from runs/."
        ) from None
    if newer:
        raise UserError(f"{folder} was written by a newer gwoboost. Upgrade gwoboost to open it.")
    return record


def newest_finished() -> Path | None:
    started = {}
    for file in RUNS.glob("*/run.json"):
        try:
            record = read_record(file.parent)
        except UserError:
            continue
        if record["status"] == "finished":
            started[file.parent] = datetime.fromisoformat(record["started"])
    return max(started, key=started.__getitem__, default=None)


def find_model(path: Path) -> Path:
    """A bare name that is not in the working directory means that file of the newest finished run."""
    if path.exists() or len(path.parts) > 1:
        return path
    if not (folder := newest_finished()):
        raise UserError(f"There is no {path} here, and no finished run under {RUNS}/. Train one with `gwoboost run`.")
    return folder / "models" / path if (folder / "models" / path).is_file() else folder / path
