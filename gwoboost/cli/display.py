"""Results go to stdout; progress and notes go to stderr."""

import time
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn

from ..experiment.analysis.results import Results
from ..experiment.progress import Listener, shows_pace
from ..messages.values import Message, say
from ..report.diagnosis import diagnosis
from ..report.scores import metric_table, tests_table
from ..report.target import TargetReport
from ..report.verdict import recipe_note, verdict
from ..runtime.sheets import printable
from .tables import print_table

LINE_SECONDS = 5  # between progress lines, when stderr is not a terminal


class Display(Listener):
    def __init__(self) -> None:
        self.console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        columns = (
            TextColumn("{task.description}"),
            BarColumn(),
            MofNCompleteColumn(),
            TextColumn("{task.fields[left]}"),
        )
        self.bars = Progress(*columns, console=self.console, transient=True, refresh_per_second=4)
        self.tasks: dict[str, TaskID] = {}
        self.starts: dict[str, tuple[float, int]] = {}
        self.last_line = 0.0

    def note(self, message: Message) -> None:
        self.console.print(printable(message.shown()), style="yellow" if message.level == "warning" else None)

    def progress(self, stage: Message, done: int, total: int) -> None:
        now = time.perf_counter()
        name = str(stage)
        began, first = self.starts.setdefault(name, (now, done))
        is_paced = shows_pace(stage, done - first, total)
        left = str(timedelta(seconds=round((now - began) * (total - done) / (done - first)))) if is_paced else ""
        if done == total:
            del self.starts[name]
        if self.console.is_terminal:
            self._move_bar(name, done, total, left)
        elif done == total:
            self.note(say("progress.done", stage=stage, total=total, seconds=now - began))
        elif left and (stage.kind == "progress.seeds" or now - max(self.last_line, began) > LINE_SECONDS):
            self.last_line = now
            self.note(say("progress.remaining", stage=stage, done=done, total=total, time=left))

    def _move_bar(self, name: str, done: int, total: int, left: str) -> None:
        self.bars.start()
        if name not in self.tasks:
            self.tasks[name] = self.bars.add_task(name, total=total, left=left)
        self.bars.update(self.tasks[name], completed=done, left=left)
        if done == total:
            self.bars.remove_task(self.tasks.pop(name))

    def close(self) -> None:
        if self.console.is_terminal:
            self.bars.stop()

    def results(self, results: Results) -> None:
        self.close()
        print(recipe_note(results))
        for target in results.trials:
            report = TargetReport(results, target)
            tables = [metric_table(report, part, str) for part in ("train", "test")]
            tables += [tests_table(report, str)] if results.against_main(target) else []
            for table in tables:
                print_table(table, say("common.at", place=target, text=table.caption.title))
        print("\n".join(printable(str(sentence)) for sentence in verdict(results)), flush=True)
        for fault in diagnosis(results):
            self.note(fault)
