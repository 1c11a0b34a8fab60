"""Commands and their display. The work is done in `workflows`."""

from .entry import main

__all__ = ["main"]
