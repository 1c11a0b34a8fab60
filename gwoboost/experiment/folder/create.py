"""A folder of its own for each new run."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path

from ...messages.errors import UserError
from ...runtime.files import cause_of
from .locate import RUNS

LOCK = ".claimed"
RESULTS = ("trials/*.npz", "*.csv")


@contextmanager
def new_folder(out: Path | None, name: str) -> Iterator[Path]:
    """Bad input that only training reveals leaves no folder, unless a result has been saved in it."""
    existed = bool(out and out.exists())
    path = claim_folder(out, name)
    try:
        yield path
    except UserError:
        if not any(any(path.glob(pattern)) for pattern in RESULTS):
            shutil.rmtree(path, ignore_errors=True)
            if existed:
                path.mkdir(exist_ok=True)
        raise
    finally:
        release(path)


def claim_folder(out: Path | None, name: str) -> Path:
    """A new or empty folder. Only one run can create its lock, which also shows that the folder can be written to."""
    try:
        path = out or _timestamped(name)
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError("files.cannot_create", path=out or RUNS, cause=cause_of(error)) from None
    try:
        (path / LOCK).touch(exist_ok=False)
    except FileExistsError:
        raise UserError("files.folder_in_use", path=path) from None
    except OSError as error:
        raise UserError("files.cannot_create", path=path, cause=cause_of(error)) from None
    if any(file.name != LOCK for file in path.iterdir()):
        release(path)
        raise UserError("files.folder_in_use", path=path)
    return path


def release(path: Path) -> None:
    (path / LOCK).unlink(missing_ok=True)


def _timestamped(name: str) -> Path:
    safe_name = re.sub(r'[\s<>:"/\\|?*\x00-\x1f]+', "-", name)[:60].rstrip(".")
    stem = f"{datetime.now():%Y%m%d-%H%M%S}-{safe_name}"
    numbers = count(2)
    RUNS.mkdir(exist_ok=True)
    path = RUNS / stem
    while True:
        try:
            path.mkdir()
            return path
        except FileExistsError:
            path = RUNS / f"{stem}-{next(numbers)}"
