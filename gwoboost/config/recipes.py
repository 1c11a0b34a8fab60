"""Named sets of defaults. `classic` is the specs' own."""

from typing import Any

from ..core.train.loop import SECOND_ORDER
from ..fit.designs import CHOICES, FIRST_PACK, SMALL_CHOICES, SMALL_EPOCHS

TUNED: dict[str, Any] = {f"bp.{name}": choice for name, choice in zip(CHOICES, FIRST_PACK[0])} | {
    "bp.epochs": 200,
    "bp.steps": 20_000,
    "bp.sample": 10_000,
    "bp.goal": 0.0,
    "bp.validation": 0.0,
    "bp.start": "small",
    "bp.scaling": "standard",
    "search.population": 8,
    "search.iterations": 2,
    "search.epochs": 80,
    "search.fitness": "validation",
    "boost.learners": 12,
    "boost.rate": 0.02,
    "boost.sampling": "weights",
    "boost.combine": "mean",
}


def with_defaults(chosen: dict[str, Any]) -> dict[str, Any]:
    """`chosen` holds the dotted keys that the user set. They override the recipe, and are not searched."""
    defaults: dict[str, Any] = {"boost.combine": "mean"} if chosen.get("boost.rule") == "rt" else {}
    if chosen.get("recipe") != "tuned":
        return defaults | chosen

    def suiting(trainer: str) -> dict[str, Any]:
        return {name: value for name, value in _trainer_defaults(trainer).items() if f"bp.{name}" not in chosen}

    trainer = chosen.get("bp.trainer", "adam")
    tied = "decay" if trainer != "adam" else "trainer" if "bp.decay" in chosen else None
    defaults = TUNED | {f"bp.{name}": value for name, value in suiting(trainer).items()}
    defaults["search.over"] = tuple(name for name in CHOICES if f"bp.{name}" not in chosen and name != tied)
    if members := chosen.get("boost.members"):
        chosen = chosen | {"boost.members": tuple(suiting(m.get("trainer", trainer)) | m for m in members)}
    return defaults | chosen


def _trainer_defaults(trainer: str) -> dict[str, Any]:
    """Adam's decay is on another scale from the others', and they stop early instead."""
    if trainer == "adam":
        return {}
    small = {name: values[len(values) // 2] for name, values in SMALL_CHOICES.items()} | {"epochs": SMALL_EPOCHS}
    return (small if trainer in SECOND_ORDER else {}) | {"decay": 0.0, "validation": 0.15}
