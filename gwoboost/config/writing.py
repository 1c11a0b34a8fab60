"""Settings as YAML that reads back the same."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml

from ..core.search.variants import Variant
from .schema import nested


class _Dumper(yaml.SafeDumper):
    def represent_list(self, data: Any) -> Any:
        flow = not any(isinstance(item, dict) for item in data)
        return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=flow)

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(list, _Dumper.represent_list)


def dump(values: dict[str, Any], folder: Path) -> str:
    """YAML whose paths are valid from `folder`: relative inside the working directory, so that it can be moved."""

    def plain(value: Any) -> Any:
        if isinstance(value, Path):
            inside = all(path.resolve().is_relative_to(Path.cwd().resolve()) for path in (value, folder))
            return Path(os.path.relpath(value.resolve(), folder.resolve()) if inside else value.resolve()).as_posix()
        if isinstance(value, Variant):
            return asdict(value)
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items()}
        return [plain(item) for item in value] if isinstance(value, tuple) else value

    return yaml.dump(plain(nested(values)), Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=10**6)
