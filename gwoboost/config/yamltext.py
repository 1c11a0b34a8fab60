"""YAML as people type it. Every scalar stays text, so `NO`, `010` and `8:2` mean what the schema says."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from ..data.read.table import concerning, no_such_file
from ..data.read.text import decode
from ..messages.errors import UserError

MAX_BYTES, MAX_DEPTH, MAX_VALUES = 256 * 1024, 8, 50_000
NULLS = ("", "~", "null", "Null", "NULL")
_SLIPS = {
    r"^ *\t": "it is indented with a tab. Use spaces",
    r"^ *[\u3000\xa0]": "it is indented with a full-width or no-break space. Use ordinary spaces",
    r"^[ -]*[a-z_.]+ *：": "its colon is a full-width one (：). Type an ordinary colon and a space",
    r"^ *[a-z_.]{2,}:\S": "its colon needs a space after it",
    r"^[ -]*[a-z_.]+: *[【［]": "its brackets are full-width ones. Type [ and ]",
    r"^[ -]*[a-z_.]+: *[“‘]": "its quotation marks are curly ones. Leave them out, or type ' or \"",
    r'^[^#\'"]*"(?:[^"\\]|\\\\)*\\[^\\"u\s]': "a backslash inside double quotes is an escape. Use single quotes or /",
}


class Entries(dict[str, Any]):
    """A mapping that remembers each key's line."""

    lines: dict[str, int]


def read_yaml(path: Path) -> Entries:
    with concerning(path):
        if not path.is_file():
            raise UserError(no_such_file(path))
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"a config may be at most {MAX_BYTES >> 10} KB. Keep the data in a table of its own.")
        lines = decode(path.read_bytes()).splitlines()
        for number, line in enumerate(lines, 1):
            if not line.strip() or line.lstrip().startswith("#"):
                lines[number - 1] = ""
                continue
            for pattern, cause in _SLIPS.items():
                if re.search(pattern, line):
                    raise UserError(f"line {number} ({line.strip()[:60]}): {cause}.")
            lines[number - 1] = re.sub(r"[\t\xa0]", " ", line)
        content = parse("\n".join(lines))
        if not isinstance(content, Entries):
            raise UserError("it holds no settings. A config needs at least the line `data: {path: table.xlsx}`.")
        return content


def parse(text: str) -> Any:
    try:
        return _plain(yaml.compose(text, yaml.BaseLoader), 0, count())
    except RecursionError:
        raise UserError(f"it nests more than {MAX_DEPTH} levels deep. Settings need only two or three.") from None
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "while scanning" in str(error.context) else error.problem_mark
        line = mark.line + 1 if mark else 1
        raise UserError(
            f"line {line}: {error.problem}. Check the indentation, colons and quotes there and above."
        ) from None
    except yaml.YAMLError as error:
        raise UserError(f"it is not YAML ({str(error).splitlines()[0]}). Save it as plain text.") from None


def _plain(node: yaml.Node | None, depth: int, seen: Iterator[int]) -> Any:
    if depth > MAX_DEPTH:
        raise RecursionError
    if next(seen) > MAX_VALUES:
        raise UserError(f"it expands to more than {MAX_VALUES:,} values. Remove its aliases or long lists.")
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, depth + 1, seen) for item in node.value]
    if isinstance(node, yaml.MappingNode):
        entries = Entries()
        entries.lines = {}
        for key, value in node.value:
            name, line = str(_plain(key, depth + 1, seen)), key.start_mark.line + 1
            if name in entries:
                raise UserError(f"line {line}: {name} is given twice, first on line {entries.lines[name]}. Keep one.")
            entries[name], entries.lines[name] = _plain(value, depth + 1, seen), line
        return entries
    return None if not isinstance(node, yaml.ScalarNode) or (not node.style and node.value in NULLS) else node.value
