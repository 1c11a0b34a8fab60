"""Citations, [@key], and symbols, $x$, in the report's wording.

They become private-use characters before any value is filled in, so a user's own $ or [@ stays text.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_CITE, _MATH, _END = "\ue000", "\ue001", "\ue002"
_WITHOUT_MARKS = str.maketrans("", "", _CITE + _MATH + _END)


class Piece(NamedTuple):
    kind: Literal["text", "cite", "math"]
    content: str


def marked(wording: str) -> str:
    cited = re.sub(r"\[@([\w,-]+)]", rf"{_CITE}\1{_END}", wording)
    return re.sub(r"\$([^$]+)\$", rf"{_MATH}\1{_END}", cited)


def unmarked(value: str) -> str:
    return value.translate(_WITHOUT_MARKS)


def pieces(text: str) -> Iterator[Piece]:
    for mark, content, plain in re.findall(f"([{_CITE}{_MATH}])(.*?){_END}|([^{_CITE}{_MATH}]+)", text, re.S):
        yield Piece("cite" if mark == _CITE else "math", content) if mark else Piece("text", plain)
