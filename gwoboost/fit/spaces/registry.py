"""The search spaces, and which of them search.over asks for."""

from ...messages.errors import UserError
from ...messages.values import listing, suggest
from .base import Space
from .designs import DesignSpace
from .relevance import RelevanceSpace
from .weights import WeightSpace

SPACES: tuple[type[Space], ...] = (DesignSpace, WeightSpace, RelevanceSpace)


def space_for(over: tuple[str, ...]) -> type[Space]:
    """The first space that has every gene listed."""
    for space in SPACES:
        if set(over) <= set(space.genes):
            return space
    known = list(dict.fromkeys(gene for space in SPACES for gene in space.genes))
    if unknown := [gene for gene in over if gene not in known]:
        raise UserError("fit.no_gene", name=unknown[0], hint=suggest(unknown[0], known))
    raise UserError("fit.genes_clash", sets=listing((f"[{', '.join(space.genes)}]" for space in SPACES), joint="or"))
