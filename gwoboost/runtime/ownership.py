"""Telling a command's own earlier output from the user's work, which is never replaced without --force.

The digest of a file named in -o is kept in the user's state folder.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_state_path

from ..messages.errors import UserError


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def state_file(purpose: str, about: Path) -> Path:
    name = hashlib.sha256(os.fsencode(os.path.normcase(about.resolve()))).hexdigest()[:32]
    return user_state_path("gwoboost", appauthor=False) / purpose / name


def recall(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8")
    except OSError:
        return ""


def remember(file: Path, text: str) -> None:
    """Without a state folder that can be written to, only a convenience is lost."""
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")


@contextmanager
def own_output(path: Path, command: str, force: bool) -> Iterator[None]:
    """Around the writing of `path`: it must be new, or as `command` last left it."""
    memory = state_file(command, path)
    if path.exists() and not force:
        protected = not path.stat().st_mode & 0o200
        if protected or not path.is_file() or recall(memory) != digest(path):
            raise UserError("files.users_own", path=path, command=command)
    yield
    remember(memory, digest(path))
