"""Results go to stdout; progress and notes go to stderr."""

import time
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeRemainingColumn
from rich.table import Table

from ..experiment.results import Results
from ..experiment.runner import Listener
from ..report.content import METRICS, metric_rows
from ..report.findings import diagnosis, verdict
from ..report.words import Words, number, p_value
from ..runtime.sheets import printable

LINE_SECONDS = 5  # between progress lines, when stderr is not a terminal


def print_table(heading: str, header: Sequence[str], rows: Iterable[Sequence[Any]], text_columns: int = 1) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, padding=(0, 1))
    for place, name in enumerate(header):
        table.add_column(name, justify="left" if place < text_columns else "right", overflow="fold")
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    console = Console(markup=False, highlight=False, emoji=False)
    console.width = console.width if console.is_terminal else 200
    print(printable(heading), end="")
    console.print()
    console.print(table)


class Display(Listener):
    def __init__(self) -> None:
        self.console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        columns = (TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        self.bars = Progress(
            *columns, console=self.console, transient=True, refresh_per_second=4, speed_estimate_period=3600
        )
        self.tasks: dict[str, TaskID] = {}
        self.starts: dict[str, tuple[float, int]] = {}
        self.last_line = 0.0

    def note(self, text: str) -> None:
        self.console.print(printable(text), style="yellow" if "Warning:" in text else None)

    def progress(self, stage: str, done: int, total: int) -> None:
        if not self.console.is_terminal:
            self._progress_line(stage, done, total)
            return
        self.bars.start()
        if stage not in self.tasks:
            self.tasks[stage] = self.bars.add_task(stage, total=total, completed=done)
        self.bars.update(self.tasks[stage], completed=done)
        if done == total:
            self.bars.remove_task(self.tasks.pop(stage))

    def _progress_line(self, stage: str, done: int, total: int) -> None:
        now = time.perf_counter()
        began, first = self.starts.setdefault(stage, (now, done))
        if done == total:
            self.starts.pop(stage)
            self.note(f"{stage}: {done}/{total} in {now - began:.1f} s")
        elif done > first and (stage == "seeds" or now - max(self.last_line, began) > LINE_SECONDS):
            self.last_line, left = now, round((now - began) * (total - done) / (done - first))
            self.note(f"{stage}: {done}/{total}, {timedelta(seconds=left)} remaining")

    def close(self) -> None:
        if self.console.is_terminal:
            self.bars.stop()

    def results(self, results: Results) -> None:
        self.close()
        say, seeds = Words(results.config.report.language), results.seeds
        which = f"mean ± SD over {len(seeds)} seeds" if results.many_seeds else f"seed {seeds[0]}"
        for target in results.trials:
            parts = {part: metric_rows(results, target, part, list(METRICS)) for part in ("train", "test")}
            rows = [[method, part, *cells[method]] for part, cells in parts.items() for method in results.methods]
            print_table(f"{target} ({which})", ["method", "rows", *METRICS.values()], rows, 2)
            self._tests(results, target)
        print("\n".join(map(printable, verdict(results, say))), flush=True)
        for fault in diagnosis(results, say):
            self.note(f"Warning: {fault}")

    def _tests(self, results: Results, target: str) -> None:
        if tests := results.against(target, results.config.main):
            rows = [
                [other, number(test["difference"]), f"{number(test['low'])} to {number(test['high'])}"]
                + [p_value(test[name]) for name in ("p_holm", "p_wilcoxon")]
                for other, test in tests
            ]
            heading = f"Test {METRICS[tests[0][1]['metric']]} of {results.config.main} minus that of"
            print_table(heading, ["method", "difference", "95% interval", "Holm p", "Wilcoxon p"], rows)
        if results.many_seeds and "bp" in results.methods and len(results.methods) > 1:
            gains = metric_rows(results, target, "test", ["gain"])
            print(
                "Gain in test RMSE over bp: "
                + ", ".join(f"{name} {gain}%" for name, (gain,) in gains.items() if name != "bp")
            )
