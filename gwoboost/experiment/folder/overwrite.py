"""The files of a run folder that the report rewrites, and whether the user has edited them."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...messages.errors import UserError
from ...messages.values import listing
from ...runtime.ownership import digest
from .run_folder import EARLIER, RunFolder

COPY_SECONDS = 0.2  # copying a folder spreads its files' times by about this much


@contextmanager
def rewriting(folder: RunFolder, paths: list[Path], force: bool) -> Iterator[None]:
    """Around the writing of `paths`."""
    names = {path.relative_to(folder.path).as_posix(): path for path in paths}
    existing = {name: path for name, path in names.items() if path.is_file()}
    edited = [path for name, path in existing.items() if _edited(folder, name, path)]
    if edited and not force:
        raise UserError("files.edited", paths=listing(edited), count=len(edited))
    if folder.record.status == "finished" and not folder.record.files:
        _set_aside(folder.path, [path for path in existing.values() if path.suffix in (".docx", ".xlsx", ".tex")])
    try:
        yield
    finally:
        written = {name: digest(path) for name, path in names.items() if path.is_file()}
        folder.update(files=folder.record.files | written)


def _edited(folder: RunFolder, name: str, path: Path) -> bool:
    record = folder.record
    if name in record.files:
        return digest(path) != record.files[name]
    if record.status == "unfinished":  # it was cut short before it could list what it had written
        return False
    if record.files:
        return True
    return path.stat().st_mtime > (folder.path / "run.json").stat().st_mtime + COPY_SECONDS


def _set_aside(folder: Path, documents: list[Path]) -> None:
    """Format 1 kept no digests, so an edit may have gone unseen."""
    for path in documents:
        (folder / EARLIER).mkdir(exist_ok=True)
        shutil.copy2(path, folder / EARLIER)
