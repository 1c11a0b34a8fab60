"""Named sets of defaults. `classic` is the specs' own."""

from typing import Any

from ..core.train import SECOND_ORDER
from .designs import CHOICES, FIRST_PACK, SMALL_CHOICES

TUNED: dict[str, Any] = {f"bp.{name}": choice for name, choice in zip(CHOICES, FIRST_PACK[0])} | {
    "bp.epochs": 200,
    "bp.steps": 20_000,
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
    defaults: dict[str, Any] = {}
    if chosen.get("recipe") == "tuned":
        defaults = TUNED | {"search.over": tuple(name for name in CHOICES if f"bp.{name}" not in chosen)}
        trainer = chosen.get("bp.trainer", "adam")
        if trainer in SECOND_ORDER:
            defaults |= {f"bp.{name}": values[len(values) // 2] for name, values in SMALL_CHOICES.items()}
        if trainer != "adam":  # Adam's decay is on another scale, and only br can do without early stopping
            defaults |= {"bp.decay": 0.0, "bp.validation": 0.15}
            defaults["search.over"] = tuple(name for name in defaults["search.over"] if name != "decay")
        if "bp.decay" in chosen:
            defaults["search.over"] = tuple(name for name in defaults["search.over"] if name != "trainer")
    if chosen.get("boost.rule") == "rt":
        defaults["boost.combine"] = "mean"
    return defaults | chosen
