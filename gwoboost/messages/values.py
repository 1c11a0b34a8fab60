"""A message is a kind, a level and its values. It becomes text only when it is shown."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from string import Formatter
from typing import Any, Literal

from .language import current_language, is_chinese, template
from .markup import unmarked

Level = Literal["note", "warning", "error"]
# What goes between the items, and before the last.
_CLOSED_LISTS = {"and": ("comma", "and"), "either": ("comma", "either"), "clauses": ("pause", "last_clause")}


@dataclass(frozen=True)
class Message:
    """`kind` is file.name, for a file under wording/. A value is a number, a text, a Listing or another Message."""

    kind: str
    values: Mapping[str, Any]
    level: Level = "note"

    def text(self, language: str | None = None) -> str:
        language = language or current_language()
        pieces = []
        for literal, name, spec, _ in Formatter().parse(template(self.kind, language)):
            pieces += [literal, _worded(self.values[name], spec or "", language) if name else ""]
        return _close_up(pieces) if language == "zh" else "".join(pieces)

    def shown(self, language: str | None = None) -> str:
        """With its level in front, unless it is only a note."""
        if self.level == "note":
            return self.text(language)
        return say(f"common.{self.level}", text=self).text(language)

    def __str__(self) -> str:
        return self.text()


@dataclass(frozen=True)
class Listing:
    items: tuple[Any, ...]
    total: int  # more than the items, if the list was cut short
    joint: str = "comma"  # the wording under common that goes between items

    def __bool__(self) -> bool:
        return bool(self.items)

    def __str__(self) -> str:
        return self.text(current_language())

    def text(self, language: str) -> str:
        between, closing = _CLOSED_LISTS.get(self.joint, (self.joint, None))
        if closing and 1 < len(self.items) == self.total:
            first = listing(self.items[:-1], self.total, between)
            return say(f"common.{closing}", first=first, last=self.items[-1]).text(language)
        words = [_worded(item, "", language) for item in self.items]
        joint = template(f"common.{between}", language)
        pieces = [piece for word in words for piece in (joint, word)][1:]
        text = _close_up(pieces) if language == "zh" else "".join(pieces)
        if self.total > len(words):
            return say("common.more", items=text, more=self.total - len(words), total=self.total).text(language)
        return text


def say(kind: str, /, **values: Any) -> Message:
    """A note, or a phrase to go inside another message."""
    return Message(kind, values)


def warn(kind: str, /, **values: Any) -> Message:
    return Message(kind, values, level="warning")


def listing(items: Iterable[Any], most: int = 12, joint: str = "comma") -> Listing:
    every: Any = items if hasattr(items, "shape") else list(items)
    return Listing(tuple(every[:most]), len(every), joint)


def listed(items: Iterable[Any], most: int = 20, joint: str = "and") -> Listing:
    """a, b and c"""
    return listing(items, most, joint)


def sentences(items: Iterable[Any]) -> Listing:
    every = tuple(item for item in items if item)
    return Listing(every, len(every), joint="space")


def closest(word: str, choices: Iterable[str]) -> Message | None:
    names = {name.casefold(): name for name in choices}
    close = get_close_matches(word.casefold(), names, n=1)
    return say("common.did_you_mean", name=names[close[0]]) if close else None


def suggest(word: str, choices: Iterable[str]) -> Message:
    names = list(choices)
    return closest(word, names) or say("common.choose_from", names=listing(names, 24))


def _worded(value: Any, spec: str, language: str) -> str:
    if "|" in spec:  # {count:row|rows}
        return spec.split("|")[0 if value == 1 else 1]
    if isinstance(value, Message | Listing):
        text = value.text(language)
        return text[:1].lower() + text[1:] if spec == "lower" and text[1:2].islower() else text  # a label, mid-sentence
    return format(value, spec) if spec else unmarked(str(value))


def _close_up(pieces: Sequence[str]) -> str:
    """Chinese wording has a space around each value, which suits Latin text. Between Chinese characters it goes."""
    text = ""
    for piece in filter(None, pieces):
        if text.endswith(" ") and is_chinese(text[-2:-1]) and is_chinese(piece[0]):
            text = text[:-1]
        elif piece.startswith(" ") and is_chinese(text[-1:]) and is_chinese(piece[1:2]):
            piece = piece[1:]
        text += piece
    return text
