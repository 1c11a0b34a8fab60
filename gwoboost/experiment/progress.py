"""Telling the user what an experiment is doing."""

import time
from dataclasses import dataclass, field
from datetime import timedelta

from ..messages.values import Message, say
from .analysis.results import Results

PACE_SECONDS = 3
WORTH_TELLING = 30
VERY_LONG = 1800
PACE_EVALUATIONS = 8


def shows_pace(stage: Message, done: int, total: int) -> bool:
    """A search's first evaluation can take ten times as long as the rest, since it starts workers and fills caches."""
    return done >= (min(total, PACE_EVALUATIONS) if stage.kind == "progress.search" else 1)


class Listener:
    """Hears what an experiment is doing. This one keeps quiet."""

    def note(self, message: Message) -> None:
        pass

    def progress(self, stage: Message, done: int, total: int) -> None:
        pass

    def results(self, results: Results) -> None:
        """Called as soon as the numbers are known, before any figure is drawn."""


@dataclass
class TimeEstimate:
    """Passes progress on, and tells the whole job's length once, from the pace of its first long stage."""

    listener: Listener
    stages: int
    recipe: str
    began: float = field(default_factory=time.perf_counter)
    told: bool = False

    def __call__(self, stage: Message, done: int, total: int) -> None:
        self.listener.progress(stage, done, total)
        if done == 0:
            self.began = time.perf_counter()
        elapsed = time.perf_counter() - self.began
        search_ended = done == total and stage.kind == "progress.search"
        is_typical = stage.kind not in ("progress.baseline", "progress.backtest")
        is_paced = shows_pace(stage, done, total) and (search_ended or elapsed >= PACE_SECONDS)
        if self.told or not (is_typical and is_paced):
            return
        seconds = elapsed * total / done * self.stages
        if seconds > WORTH_TELLING:
            self.told = True
            self.listener.note(say("progress.estimate", time=str(timedelta(seconds=round(seconds, -1)))))
        if seconds > VERY_LONG:
            self.listener.note(say("progress.shorten", other=say(f"progress.shorten_{self.recipe}")))
