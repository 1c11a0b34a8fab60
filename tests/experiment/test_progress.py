from types import SimpleNamespace

from gwoboost.cli.display import Display
from gwoboost.experiment.progress import Listener, TimeEstimate
from gwoboost.messages.values import say


def test_a_very_long_job_is_announced_once_with_the_settings_that_shorten_it(monkeypatch):
    clock, notes, listener = [0.0], [], Listener()
    monkeypatch.setattr("gwoboost.experiment.progress.time", SimpleNamespace(perf_counter=lambda: clock[0]))
    listener.note = notes.append
    estimate = TimeEstimate(listener, stages=20, recipe="classic")
    for done in (0, 10, 20):
        clock[0] = done / 2
        estimate(say("progress.search", optimiser="gwo"), done, 720)
    assert len(notes) == 2 and "2:00:00" in str(notes[0]) and "search.iterations" in str(notes[1])


def test_a_slow_first_evaluation_does_not_set_the_pace(monkeypatch, capsys):
    clock = [0.0]
    for module in ("experiment.progress", "cli.display"):
        monkeypatch.setattr(f"gwoboost.{module}.time", SimpleNamespace(perf_counter=lambda: clock[0]))
    estimate = TimeEstimate(Display(), stages=1, recipe="auto")
    for done, clock[0] in ((0, 0), (1, 9), (8, 20)):
        estimate(say("progress.search", optimiser="gwo"), done, 24)
    remaining, whole = capsys.readouterr().err.splitlines()
    assert "8/24, 0:00:40" in remaining and "0:01:00" in whole


def test_the_pace_of_seeds_is_taken_only_when_every_worker_has_finished_one(run, table):
    lines = run("methods=[bp]", seeds=6, jobs=2).err.splitlines()
    assert [line.split()[1] for line in lines if line.startswith("seeds:")] == ["2/6,", "4/6,", "6/6"]


def test_the_time_left_follows_the_pace_since_the_stage_began(monkeypatch, capsys):
    clock = [100.0]
    monkeypatch.setattr("gwoboost.cli.display.time", SimpleNamespace(perf_counter=lambda: clock[0]))
    display = Display()
    display.progress(say("progress.seeds"), 4, 20)  # as on resuming
    clock[0] += 30
    display.progress(say("progress.seeds"), 6, 20)
    assert capsys.readouterr().err == "seeds: 6/20, 0:03:30 remaining\n"
