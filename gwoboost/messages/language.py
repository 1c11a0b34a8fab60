"""Which language to speak, and the wording of each kind of message in it."""

import locale
import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from .markup import marked

LANGUAGES = ("en", "zh")
WORDING = Path(__file__).with_name("wording")
_preferred = ContextVar("language", default="auto")


def current_language() -> str:
    """report.language, else GWOBOOST_LANG, else the system's language."""
    if _preferred.get() in LANGUAGES:
        return _preferred.get()
    names = [os.environ.get(name) for name in ("GWOBOOST_LANG", "LC_ALL", "LC_MESSAGES", "LANG")]
    name = next((name for name in names if name and name != "auto"), None) or locale.setlocale(locale.LC_CTYPE)
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"  # Windows says Chinese (Simplified)_China


def prefer(language: str) -> None:
    _preferred.set(language)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _preferred.set(language)
    try:
        yield
    finally:
        _preferred.reset(token)


@cache
def catalogue(section: str) -> dict[str, dict[str, str]]:
    (file,) = WORDING.glob(f"*/{section}.toml")
    return tomllib.loads(file.read_text(encoding="utf-8"))


def has_wording(kind: str) -> bool:
    section, _, name = kind.partition(".")
    return name in catalogue(section)


@cache
def template(kind: str, language: str) -> str:
    section, _, name = kind.partition(".")
    return marked(catalogue(section)[name][language])


def is_chinese(character: str) -> bool:
    """A Han character, or the full-width punctuation that goes with them."""
    return "\u3000" <= character <= "\u9fff" or "\uff00" <= character <= "\uff65"
