import os
import re
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest
from helpers import QUICK, SMALL_FIGURES, TUNED, made_up, page
from scipy.signal import lfilter

from gwoboost import Optimiser, compare
from gwoboost.experiment.folder.run_folder import RunFolder
from gwoboost.experiment.plan import Job

pytestmark = pytest.mark.filterwarnings("error:Glyph")


def test_the_methods_paragraph_says_what_ran(run, table):
    run("methods=[pso-bp-adaboost]", "boost.rule=rt", "boost.threshold=0.01", "bp.trainer=br", "bp.hidden=7")
    for fact in ("Kennedy", "AdaBoost.RT", "Bayesian", "7 tanh", "8 fitness evaluations", "64 for training"):
        assert fact in page()
    assert "Mirjalili" not in page() and "Drucker" not in page()


def test_each_target_has_its_own_row_counts_and_constant_columns_are_no_inputs(run, table):
    table.assign(k=1, z=(table.a + table.b**2).where(table.index >= 30)).to_csv("table.csv", index=False)
    run("data.target=[y, z]", "methods=[bp]")
    assert "y and z from a, b and c." in page()
    assert "For y: The samples were split at random into 64" in page()
    assert "For z: The samples were split at random into 40" in page()


def test_lags_are_given_by_their_distance_from_the_predicted_time(run, table):
    notes = run("data.lags=3", "data.horizon=24", "methods=[bp]").err
    assert "t−24, t−25, t−26" in notes and "t−24, t−25, t−26" in page()


def test_the_text_follows_the_ensembles_that_ran(run, table):
    run("recipe=classic", "methods=[bp-average]")
    assert "plain mean" in page() and "the median of" not in page() and "were also among its fitted rows" in page()
    run(*TUNED, "methods=[gwo-bp]", out="tuned")
    assert "Each network of" not in page("tuned")


def test_a_users_class_is_not_credited_to_a_paper(table):
    class Mine(Optimiser):
        def ask(self, progress):
            return self.pack / 2

    settings = dict(item.split("=") for item in QUICK) | {"methods": ["igwo-bp"]}
    compare("table.csv", 1, settings=settings, optimisers={"igwo": Mine}, jobs=1, out="out")
    assert "an optimiser of our own" in page() and "Nadimi" not in page()


def test_a_tie_and_a_single_test_row_are_called_what_they_are(run, table):
    printed = run("recipe=classic", "methods=[gwo-bp, pso-bp]", "search.iterations=0", "split.test=1").out
    assert "GWO-BP and PSO-BP tie" in printed and "only one test row" in printed


def test_importance_in_a_series_is_that_of_the_real_lag(run):
    y = lfilter([1], [1, -0.9], np.random.default_rng(0).normal(size=1500))
    pd.DataFrame({"y": y}).to_csv("table.csv", index=False)
    run("data.lags=1", "methods=[bp]")
    (rise,) = RunFolder.open(Path("out")).trial(Job(0)).targets[0].importance.permutation
    assert rise == pytest.approx(np.sqrt(1 + 2 * 0.81 / 0.19) - 1, rel=0.2)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("recipe", ["auto", "robust", "classic", "tuned"])
@pytest.mark.office
def test_the_methods_text_is_as_last_reviewed(run, table, recipe, language):
    """Set UPDATE_SNAPSHOTS=1 to rewrite them, and read the difference. Numbers are masked, as rounding moves some."""
    run(f"recipe={recipe}", f"report.language={language}", "bp.epochs=6", "search.iterations=0", seeds=2)
    texts = [paragraph.text for paragraph in docx.Document("out/report.docx").paragraphs]
    start, end = (next(i for i, text in enumerate(texts) if text.startswith(f"{n}\u2003")) for n in (1, 4))
    text = re.sub(r"\d+\.\d+\.\d\w*|\d+\.\d{3,}", "#", "\n".join(filter(str.strip, texts[start:end]))) + "\n"
    snapshot = Path(__file__).with_name("snapshots") / f"{recipe}.{language}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(text, encoding="utf-8")
    assert text == snapshot.read_text(encoding="utf-8")


def test_a_variant_is_described_and_each_of_its_parts_cited(run, table):
    run("optimisers={TLGWO: {start: tent, schedule: cosine, levy: true}}", "methods=[gwo-bp, TLGWO-bp]")
    for fact in ("TLGWO-BP", "tent map", "along a cosine", "Lévy flight", "Mantegna", "Mirjalili", ">cos<"):
        assert fact in page()
    assert "opposite" not in page()


def test_sizes_that_follow_each_splits_rows_are_given_as_a_range(run):
    made_up(400).to_csv("table.csv", index=False)
    run("data.lags=2", "split.folds=3", "methods=[bp]", "bp.epochs=3")
    assert re.search(r"layer of \d+ to \d+ tanh", page()) and "decay chosen from six" in page()


def test_the_learners_curve_ends_at_the_pooled_error(run, table):
    run("split.folds=4", *SMALL_FIGURES, "methods=[bp-adaboost]")
    in_table, on_curve = (re.search(words, page())[1] for words in (r"test RMSE of (\d\.\d+)", r"and (\d\.\d+) with 3"))
    assert in_table == on_curve


def test_a_series_without_networks_is_about_its_baseline(run, table):
    run("data.lags=2", "methods=[ridge]")
    assert "RMSE of ridge regression" in page() and "networks" not in page()


def test_runs_and_folds_are_counted_apart(run, table):
    run("split.folds=3", "methods=[gwo-bp]", *SMALL_FIGURES, seeds=2)
    assert "Mean of 2 runs of 3 folds each" in page() and "6 folds" not in page()


def test_a_search_that_gains_nothing_and_methods_that_coincide_are_said_to(run, table):
    sets = ("recipe=classic", "methods=[bp, gwo-bp, pso-bp]", "search.epochs=0")
    printed = run(*sets, "search.bound=1e-30", "search.iterations=1", seeds=2).out
    assert "did not improve on the initial population: 2 for GWO and 2 for PSO." in printed
    assert "GWO-BP and PSO-BP ended up as the same model in 2 of the 2 fits." in printed
    assert "ended up as the same model" in page()
    printed = run(*sets, "search.iterations=20", out="sound").out
    assert "did not improve" not in printed and "same model" not in printed
