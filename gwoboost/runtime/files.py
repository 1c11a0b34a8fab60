"""Files that appear whole or not at all, and dataclasses stored as .npz without pickle."""

import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

from ..messages.errors import UserError

FORMAT = 1
T = TypeVar("T")
_hints = cache(get_type_hints)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yields a scratch path to write, which then replaces `path`."""
    scratch = path.with_name(f".{path.stem}.{os.getpid()}.part{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        scratch.replace(path)
    except OSError as error:
        raise UserError(
            f"Cannot write {path}: {error.strerror or error}. Close it if it is open in Excel or Word, "
            "and check that the disk has room and that the folder may be written to."
        ) from None
    finally:
        if os.path.lexists(scratch):
            scratch.unlink()


def write_text(path: Path, text: str) -> None:
    marked = path.suffix == ".yaml" and not text.isascii()  # or a short config could be taken for GBK
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8-sig" if marked else "utf-8")


def save(path: Path, value: Any, **extra: np.ndarray) -> None:
    """`content` is the value as JSON, in which {"array": name} stands for another entry of the archive."""
    arrays: dict[str, Any] = dict(extra)
    names: dict[int, str] = {}

    def plain(item: Any) -> Any:
        if is_dataclass(item):
            return {field.name: getattr(item, field.name) for field in fields(item)}
        if isinstance(item, np.generic):
            return item.item()
        name = names.setdefault(id(item), f"array{len(names)}")
        arrays[name] = item
        return {"array": name}

    content = json.dumps(value, default=plain)
    with atomic(path) as scratch, scratch.open("wb") as file:
        np.savez(file, format=FORMAT, kind=f"gwoboost {type(value).__name__}", content=content.encode(), **arrays)


def load(path: Path, kind: type[T]) -> T:
    what = kind.__name__.lower()
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            if (version := int(archive["format"])) > FORMAT:
                raise UserError(f"{path} is in format {version}; this gwoboost reads up to {FORMAT}. Upgrade gwoboost.")
            if str(archive["kind"]) != f"gwoboost {kind.__name__}":
                raise KeyError
            return _build(kind, json.loads(archive["content"].item()), cache(archive.__getitem__), {})
    except UserError:
        raise
    except FileNotFoundError:
        raise UserError(f"{path}: there is no such {what} file. Check the path.") from None
    except (OSError, ValueError, LookupError, TypeError, EOFError, NotImplementedError, zipfile.BadZipFile):
        raise UserError(
            f"{path} is damaged, or is not a gwoboost {what} file. Copy it from its run folder, or repeat the run."
        ) from None


def _build(hint: Any, value: Any, array: Any, built: dict[str, Any]) -> Any:
    """Equal dataclasses come back as one object, so members that shared an encoder still do."""
    origin, arguments = get_origin(hint), get_args(hint)
    if value is None:
        return None
    if origin is UnionType:
        return _build(arguments[0], value, array, built)
    if origin is tuple:
        return tuple(_build(arguments[0], item, array, built) for item in value)
    if origin is dict:
        return {name: _build(arguments[1], item, array, built) for name, item in value.items()}
    if isinstance(hint, type) and is_dataclass(hint):
        identity = f"{hint}{value}"
        if identity not in built:
            built[identity] = hint(**{k: _build(_hints(hint)[k], item, array, built) for k, item in value.items()})
        return built[identity]
    return array(value["array"]) if hint is np.ndarray else value
