"""Random streams."""

import zlib

import numpy as np


def stream(seed: int, *purpose: str | int) -> np.random.Generator:
    """A stream depends on what it is for, never on what ran before it."""
    return np.random.default_rng([seed, *(zlib.crc32(str(part).encode()) for part in purpose)])
