"""From format 1 to format 2. Each function takes what a format-1 file holds, as plain data, and gives today's."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

Plain = dict[str, Any]
BUILT_IN = ("gwo", "igwo", "pso", "ga", "woa", "sparrow", "random")
PATHS = ("data.path", "split.test_path", "search.start_from")
SEARCHED_ROWS = 8000
COPY_SECONDS = 0.2  # copying a folder spreads its files' times by about this much


def model(old: Plain) -> Plain:
    old["series"]["time"] = [old["series"]["time"]] if old["series"]["time"] else []
    for target in old["targets"]:
        if target["alpha"]:
            target["alpha"]["precision"] = "float32"
    return old


def run(old: Plain) -> Plain:
    """Its `format` stays 1 until its config.yaml has been checked against the old digest."""
    messages = []
    for text in old["notes"]:
        level = "warning" if "Warning: " in text else "note"
        text = text.replace("Warning: ", "", 1)
        messages.append({"kind": "common.verbatim", "level": level, "en": text, "zh": text})
    implied = {
        "split.twins": "apart",
        "bp.tame": False,
        "boost.together": 1,
        "data.features": old["features"],
        "data.target": old["targets"],
    }
    return old | {"messages": messages, "implied": implied}


def settings_match(settings: Plain, digest: str, tables: int) -> bool:
    """Whether config.yaml's checked settings are those that the run began with."""
    kept = {
        key: value[0] if key == "data.time" else value
        for key, value in settings.items()
        if value is not None and key not in PATHS and not key.startswith("report.")
    }
    same = hashlib.sha256(json.dumps(kept, sort_keys=True).encode()).hexdigest() == digest
    return same and tables == 1 + bool(settings.get("split.test_path"))


def unedited(folder: Path, paths: list[Path]) -> list[Path]:
    """It kept no digests of its files, but wrote run.json last."""
    finished = (folder / "run.json").stat().st_mtime + COPY_SECONDS
    return [path for path in paths if path.stat().st_mtime <= finished]


def trial(old: Plain, settings: Plain) -> Plain:
    """Format 1 did not record what ran, so that comes from the run's settings."""
    return old | {"targets": [_target(target, settings) for target in old["targets"]]}


def _target(old: Plain, settings: Plain) -> Plain:
    parts = {part: {"rows": rows, "actual": old["actual"][part]} for part, rows in old["rows"].items()}
    parts["test"]["times"] = old["times"]
    sizes = {part: len(rows) for part, rows in old["rows"].items()} | {"calibration": old["calibration_rows"]}
    importance = None
    if old["importance"]:
        rises = np.array(list(old["importance"].values()))
        importance = {"features": list(old["importance"]), "error": 0.0, "permutation": rises}
    return old | {
        "parts": parts,
        "sizes": sizes,
        "outcomes": {name: _outcome(name, outcome, settings) for name, outcome in old["outcomes"].items()},
        "searches": {name: _search(name, found, sizes["train"], settings) for name, found in old["searches"].items()},
        "importance": importance,
    }


def _outcome(method: str, old: Plain, settings: Plain) -> Plain:
    width = old["half_width"]
    predicted = {}
    for part, values in old["predicted"].items():
        bounds = {} if width is None else {"lower": values - width, "upper": values + width}
        predicted[part] = {"values": values} | bounds
    return old | {"predicted": predicted, "workings": old["inside"] and _details(method, old["inside"], settings)}


def _details(method: str, old: Plain, settings: Plain) -> Plain:
    optimiser = method.rpartition("-bp")[0] or None
    boosting = None
    if old["rounds"]:
        adaptive = method.endswith("adaboost")
        boosting = old | {
            "settings": _section("boost", settings),
            "adaptive": adaptive,
            "equal_votes": not adaptive or bool(optimiser and "weights" not in settings["search.over"]),
            "combine": settings["boost.combine"] if adaptive else "mean",
        }
    return {
        "optimiser": optimiser,
        "networks": [{"design": design} for design in old["designs"]],
        "curve": old["curve"],
        "held": old["held"][:0] if boosting else old["held"],
        "boosting": boosting,
    }


def _search(name: str, old: Plain, rows: int, settings: Plain) -> Plain:
    over_weights = "weights" in settings["search.over"]
    facts = {"genes": settings["search.over"], "fitness": settings["search.fitness"]}
    return old | {
        "algorithm": name if name in BUILT_IN else None,
        "space": "weights" if over_weights else "designs",
        "settings": _section("search", settings),
        "facts": facts | {"rows": rows if over_weights else min(rows, SEARCHED_ROWS)},
    }


def _section(name: str, settings: Plain) -> Plain:
    return {key.removeprefix(f"{name}."): value for key, value in settings.items() if key.startswith(f"{name}.")}
