"""The error that users can put right, and the wording that such messages share."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec


class UserError(ValueError):
    """The input is at fault. The message names the place and the remedy."""


def listing(items: Iterable[object], most: int = 12) -> str:
    names = [str(item) for item in items]
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def suggest(word: str, choices: Iterable[str]) -> str:
    names = {name.casefold(): name for name in choices}
    close = get_close_matches(word.casefold(), names, n=1)
    return f"Did you mean {names[close[0]]}?" if close else f"Choose from: {listing(names.values(), 24)}."


def require(module: str, extra: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise UserError(
            f"{purpose} needs the {extra} extra, which is not installed. "
            f'In the gwoboost folder, run: pip install ".[{extra}]"'
        )
