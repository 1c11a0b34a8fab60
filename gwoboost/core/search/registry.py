"""The built-in optimisers, by the name that a method starts with."""

from .base import Optimiser, RandomSampling
from .ga import Genetic
from .gwo import GreyWolf
from .igwo import ImprovedGreyWolf
from .pso import ParticleSwarm
from .sparrow import Sparrows
from .woa import Whales

OPTIMISERS: dict[str, type[Optimiser]] = {
    "gwo": GreyWolf,
    "igwo": ImprovedGreyWolf,
    "pso": ParticleSwarm,
    "ga": Genetic,
    "woa": Whales,
    "sparrow": Sparrows,
    "random": RandomSampling,
}
