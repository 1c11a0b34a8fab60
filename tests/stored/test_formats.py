import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, SMALL_FIGURES, page, read, record
from scipy.io import loadmat

from gwoboost import UserError, load_model

STORED = ROOT / "tests" / "format1"


def test_damaged_foreign_and_newer_models_get_a_message(run, table):
    run()
    whole = Path("out/model.npz").read_bytes()
    np.savez("foreign.npz", weights=np.ones(3))
    np.save("array.npy", np.ones(3))
    np.savez("newer.npz", format=99)
    for length in (0, 3, len(whole) // 2, len(whole) - 9):
        Path("cut.npz").write_bytes(whole[:length])
        for name in ("cut.npz", "foreign.npz", "array.npy", "table.csv", "out/trials/seed-0.npz"):
            with pytest.raises(UserError, match="damaged, or is not a gwoboost model"):
                load_model(name)
    with pytest.raises(UserError, match="Upgrade"):
        load_model("newer.npz")


def test_a_format_1_run_folder_still_opens(cli):
    shutil.copytree(STORED, "stored")
    expected = read("stored/expected.csv")
    for name in ("classic", "tuned"):
        assert load_model(f"stored/{name}").predict(expected) == pytest.approx(expected[name], rel=1e-9, nan_ok=True)
        metrics = read(f"stored/{name}/metrics.csv")
        Path(f"stored/{name}/metrics.csv").unlink()
        cli("report", f"stored/{name}", "--jobs=1")
        assert read(f"stored/{name}/metrics.csv").rmse.to_numpy() == pytest.approx(metrics.rmse.to_numpy())
    with np.load("stored/classic/alpha_wolf.npz", allow_pickle=False) as archive:
        assert json.loads(archive["content"].item())["method"] == "gwo-bp" and archive["position"].ndim == 1


def copied(version=1):
    shutil.copytree(ROOT / "tests" / f"format{version}", ".", dirs_exist_ok=True)


def numbers(path):
    return read(path).select_dtypes("number").to_numpy()


@pytest.mark.parametrize(
    ("name", "table", "more"), [("series", "series.csv", ["--steps=4"]), ("targets", "mixes.csv", [])]
)
def test_format_1_models_predict_as_they_did_and_export(cli, name, table, more):
    copied()
    cli("predict", name, table, "-o", "now.csv", *more)
    assert numbers("now.csv") == pytest.approx(numbers(f"{name}-predicted.csv"), rel=1e-9, nan_ok=True)
    cli("export", f"{name}/alpha_wolf.npz", "-o", "wolf.mat")
    assert any(key.endswith("alpha_wolf") for key in loadmat("wolf.mat"))


@pytest.mark.parametrize(("name", "language"), [("series", "en"), ("targets", "zh")])
@pytest.mark.office
def test_format_1_runs_are_reported_with_figures_again_and_again(cli, name, language):
    copied()
    before = numbers(f"{name}/metrics.csv")
    cli("report", name, "--jobs=1", *(f"--set={item}" for item in (*SMALL_FIGURES, f"report.language={language}")))
    assert list(Path(name).glob("figures/permutation.png"))
    cli("report", name, "--jobs=1")
    assert numbers(f"{name}/metrics.csv") == pytest.approx(before, nan_ok=True)


@pytest.mark.parametrize("version", [1, 2])
def test_an_unfinished_run_of_an_earlier_release_is_trained_again_whole(cli, version):
    copied(version)
    saved = {path.name: path.read_bytes() for path in Path("unfinished/trials").iterdir()}
    assert "trained again" in cli("resume", "unfinished", "--jobs=1").err
    assert {path.name: path.read_bytes() for path in Path("unfinished/earlier/trials").iterdir()} == saved
    seeds = len(record("unfinished")["seeds"])
    cli("compare", "unfinished/config.yaml", f"--seeds={seeds}", "--jobs=1", "--out=fresh")
    assert read("unfinished/metrics.csv").equals(read("fresh/metrics.csv"))
    assert "trained again" not in cli("resume", "unfinished", "--jobs=1").err


def test_an_earlier_run_is_described_as_it_ran(cli):
    copied(2)
    cli("report", "folds", "--jobs=1")
    assert "from 0.9 to 0.4" in page("folds") and "20% of the range" in page("folds")
    cli("report", "robust", "--jobs=1")
    assert "Split-conformal" in page("robust") and "1 ÷ its training rows" in page("robust")


def test_a_format_1_config_and_alpha_wolf_run_and_still_refuse_a_leak(cli):
    copied()
    reuse = ["run", "series/config.yaml", "--jobs=1", "--set=search.start_from=series/alpha_wolf.npz"]
    cli(*reuse, "--out=again")
    assert numbers("again/metrics.csv") == pytest.approx(numbers("series/metrics.csv"), rel=2e-3, nan_ok=True)
    assert "would leak" in cli(*reuse, "--set=split.test=0.5", code=2).err


def test_an_edited_format_1_config_is_refused(cli):
    copied()
    config = Path("series/config.yaml")
    config.write_text(config.read_text("utf-8").replace("test_path: null", "test_path: ../series.csv"), "utf-8")
    assert "has been edited" in cli("report", "series", "--jobs=1", code=2).err


@pytest.mark.parametrize("name", ["robust", "tuned", "folds", "series"])
@pytest.mark.office
def test_format_2_runs_predict_and_are_reported_as_they_were(cli, name):
    copied(2)
    rows = ["series.csv", "--steps=12"] if name == "series" else ["new.csv"]
    cli("predict", name, *rows, "-o", "now.csv")
    # That release ranked sines that differ in their last bit, which another system's sine may not reproduce.
    slack = 0.02 if name == "series" and sys.platform != "linux" else 0
    assert numbers("now.csv") == pytest.approx(numbers(f"{name}-predicted.csv"), rel=1e-9, abs=slack, nan_ok=True)
    before = {path: numbers(path) for path in Path(name).glob("*.csv")}
    cli("report", name, "--jobs=1")
    cli("export", name, "-o", "model.xlsx")
    assert all(numbers(path) == pytest.approx(values, nan_ok=True) for path, values in before.items())


def test_a_format_2_alpha_wolf_stands_for_the_designs_that_it_did(cli):
    copied(2)
    cli("run", "tuned/config.yaml", "--jobs=1", "--set=search.start_from=tuned/alpha_wolf.npz", "--out=again")
    cli("report", "tuned", "--jobs=1")
    assert read("again/members.csv").network.equals(read("tuned/members.csv").network)
