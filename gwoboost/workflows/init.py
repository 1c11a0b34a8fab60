"""`gwoboost init`: a first config, for the user's table or from a bundled example."""

import shutil
from pathlib import Path

from ..config.schema import Chosen, dump, read_source, resolve
from ..data.dataset import load_dataset
from ..messages.errors import UserError, suggest
from ..runtime.files import atomic, write_text

_PACKAGE = Path(__file__).parents[1]
EXAMPLES = _PACKAGE / "examples" if (_PACKAGE / "examples").is_dir() else _PACKAGE.parent  # a wheel, or a checkout
_HINTS = """\
# Run it with `gwoboost run {file}`, then `gwoboost compare --seeds 20`.
#
# classic: the published GWO-BP-AdaBoost, for repeating or comparing with papers.
# tuned:   the wolves search the network's design; choose it when you want the lowest error.
{settings}\
  # drop: [a column that is not known when predicting]
  # lags: 24              # to forecast the target from its own past
# split: {{test: 0.2}}      # a share, or a number of rows
# methods: [bp, gwo-bp, gwo-bp-adaboost]
# report: {{language: zh}}
"""


def example_config(name: str) -> Path:
    configs = {path.stem: path for path in sorted((EXAMPLES / "configs").glob("*.yaml"))}
    if name not in configs:
        raise UserError(f"There is no example {name!r}. {suggest(name, configs)}")
    return configs[name]


def copy_example(name: str) -> list[Path]:
    config = example_config(name)
    table: Path = read_source(config)["data.path"]
    tables = [table, *([table.with_name("new.xlsx")] if table.stem == "boston" else [])]
    _refuse_existing(Path(config.name))
    for source in tables:
        if Path(source.name).exists() and Path(source.name).read_bytes() != source.read_bytes():
            _refuse_existing(Path(source.name))
    for source in tables:
        with atomic(Path(source.name)) as scratch:
            shutil.copyfile(source, scratch)
    write_text(Path(config.name), config.read_text(encoding="utf-8").replace("../data/", ""))
    return [Path(path.name) for path in (config, *tables)]


def write_config(table: Path, chosen: Chosen) -> Path:
    path, values = Path(f"{table.stem}.yaml"), {"recipe": "classic", "data.path": table} | chosen
    _refuse_existing(path)
    config = resolve(values)
    dataset = load_dataset(config.data, config.split)
    values["data.target"] = dataset.targets[0] if len(dataset.targets) == 1 else tuple(dataset.targets)
    data = {key: values.pop(key) for key in list(values) if key.startswith("data.")}
    write_text(path, _HINTS.format(file=path, settings=dump(values, Path()) + dump(data, Path())))
    return path


def _refuse_existing(path: Path) -> None:
    if path.exists():
        raise UserError(
            f"{path} already exists, and init overwrites nothing. Rename it, or run init in another folder."
        )
