from functools import partial
from pathlib import Path

import numpy as np
import pytest
from helpers import CLASSIC, SMALL, TUNED, held_out, made_up, page, read, record, same_weights
from sklearn.linear_model import LinearRegression

from gwoboost import UserError, compare, functions, load_model
from gwoboost.fit.fitter import Fitter
from gwoboost.runtime.pools import local_pool

RECIPES = pytest.mark.parametrize("recipe", [(), CLASSIC, ("recipe=robust",)], ids=["auto", "classic", "robust"])


@pytest.mark.office
def test_a_run_writes_its_folder(run, table):
    printed = run().out
    files = {path.relative_to("out").as_posix() for path in Path("out").rglob("*")}
    assert files >= {"config.yaml", "run.json", "results.xlsx", "model.npz", "alpha_wolf.npz", "models/gwo-bp.npz"}
    metrics, predictions = read("out/metrics.csv"), held_out()
    assert list(metrics.columns[:8]) == ["method", "target", "seed", "part", "mse", "rmse", "mae", "r2"]
    assert predictions.actual.tolist() == table.y[predictions.row - 2].tolist()
    error = np.sqrt(((predictions.actual - predictions.predicted) ** 2).mean())
    assert metrics.rmse.iloc[-1] == pytest.approx(error) and error < table.y.std() / 2
    assert f"{error:#.4g}" in printed
    assert (record()["status"], record()["searches"]["gwo"]["fits"] % 5) == (
        "finished",
        0,
    )  # five folds for each design
    assert Path("out/metrics.csv").read_bytes().startswith(b"\xef\xbb\xbf")


@RECIPES
def test_results_depend_on_neither_workers_nor_seed_count_nor_which_config_is_run(cli, run, table, recipe):
    run(*recipe, seeds=3, out="one")
    run(*recipe, seeds=3, jobs=2, out="two")
    for name in ("metrics.csv", "predictions.csv"):
        assert Path("one", name).read_bytes() == Path("two", name).read_bytes()
    cli("run", "one/config.yaml", "--set", "seed=2", "--jobs=1", "--out=again")
    assert read("again/metrics.csv").equals(read("one/metrics.csv").query("seed == 2").reset_index(drop=True))


@pytest.mark.parametrize(
    "sets",
    [
        (),
        CLASSIC,
        ("recipe=robust",),
        (*CLASSIC, "boost.learners=auto", "search.fitness=validation"),
        ("data.missing=median", "interval=0.8"),
    ],
)
def test_changing_the_test_rows_changes_no_weight(run, table, sets):
    table.insert(3, "kind", ["p", "q"] * 40)
    table.loc[::9, "a"] = np.nan
    table.to_csv("table.csv", index=False)
    run(*sets)
    rows = held_out().row - 2
    table.loc[rows, ["a", "b", "c", "y"]] *= -40
    table.loc[rows, "kind"] = "r"
    table.to_csv("table.csv", index=False)
    run(*sets, out="changed")
    for name in ("bp", "gwo-bp", "gwo-bp-adaboost"):
        before, after = (load_model(f"{folder}/models/{name}.npz") for folder in ("out", "changed"))
        assert same_weights(before, after)
        assert np.array_equal(before.predict(table), after.predict(table), equal_nan=True)
        assert before.targets[0].half_width == after.targets[0].half_width


def test_adding_methods_changes_no_other_numbers_and_shares_the_search(run, table):
    run("methods=[gwo-bp-adaboost, bp]")
    methods = "svr, random-forest, gradient-boosting, linear, pso-bp, gwo-bp-average, bp, gwo-bp, gwo-bp-adaboost"
    run(f"methods=[{methods}]", out="more")
    few, more = (read(f"{folder}/metrics.csv").set_index(["method", "part"]) for folder in ("out", "more"))
    assert more.loc[few.index].equals(few)
    assert record("more")["searches"]["gwo"]["fits"] == record("out")["searches"]["gwo"]["fits"]
    line = held_out("more", "linear")
    train, test = table.drop(line.row - 2).to_numpy(), table.loc[line.row - 2].to_numpy()
    assert line.predicted.to_numpy() == pytest.approx(
        LinearRegression().fit(train[:, :3], train[:, 3]).predict(test[:, :3])
    )


def test_a_missing_extra_is_named_before_training(run, table, monkeypatch):
    monkeypatch.setattr("gwoboost.messages.errors.find_spec", lambda _: None)
    assert "[xgboost]" in run("methods=[bp, xgboost]", code=2).err
    assert not Path("out").exists()


@pytest.mark.parametrize("recipe", ["auto", "robust"])
def test_the_alpha_wolf_is_reused_only_where_it_saw_no_test_row(run, table, recipe):
    run = partial(run, f"recipe={recipe}")
    run()
    run("search.start_from=out/alpha_wolf.npz", out="reused")
    assert same_weights(load_model("out"), load_model("reused"))
    assert record("reused")["searches"]["gwo"]["fits"] == 0
    assert "test rows" in run("search.start_from=out/alpha_wolf.npz", "seed=1", out="leak", code=2).err
    assert "search.over" in run("search.start_from=out/alpha_wolf.npz", "bp.rank=1", out="other", code=2).err
    assert "no method uses" in run("search.start_from=out/alpha_wolf.npz", "methods=pso-bp", out="other", code=2).err
    table[::-1].to_csv("table.csv", index=False)
    assert "test rows" in run("search.start_from=out/alpha_wolf.npz", out="leak", code=2).err


@pytest.mark.parametrize(
    ("sets", "expected"),
    [
        (["data.path=tabel.csv"], "Did you mean table.csv"),
        (["bp.hiden=3"], "Did you mean bp.hidden"),
        (["search.population=1"], "a whole number (at least 3, at most 10,000)"),
        (["data.target=z"], "no column 'z'"),
        (["split.test=78"], "Too few rows"),
        (["interval=0.999"], "Too few rows for interval"),
        (["methods=[wolf-bp]"], "no optimiser 'wolf'"),
        (["boost.members=[{hidden: 3}, {hidden: 4}]"], "bp-adaboost"),
        (["bp.hidden=[4000, 4000]"], "the limit is"),
        (["search.over=huber"], "Nothing is left to search"),
        (["data.lags=3", "split.kind=random"], "leak"),
    ],
)
def test_bad_settings_get_a_message_and_leave_no_folder(run, table, sets, expected):
    assert expected in run(*sets, code=2).err
    assert not Path("out").exists()


def test_a_constant_target_is_refused_and_a_constant_feature_left_out(run, table):
    table.assign(y=1.5).to_csv("flat.csv", index=False)
    assert "constant" in run(source="flat.csv", code=2).err
    table.assign(k=3.5).to_csv("extra.csv", index=False)
    run()
    assert "constant in the training rows: k" in run("data.target=y", source="extra.csv", out="extra").err
    assert same_weights(load_model("out"), load_model("extra"))


def test_compare_replays_only_the_keys_that_the_user_set(cli, table):
    assert "Boston" in cli("compare", "--seeds=1", *SMALL, "--set=methods=[bp]").err
    cli("run", "table.csv", *SMALL)
    again = cli("compare", "--seeds=2", "--jobs=1", "--out=tuned", *(f"--set={item}" for item in TUNED))
    assert "Repeating" in again.err
    model = load_model("tuned")
    assert (model.features, len(model.targets[0].ensemble.members)) == (("a", "b", "c"), 3)
    assert load_model("tuned/models/bp.npz").targets[0].ensemble.members[0].network.hidden == (64, 64)


def test_unlike_members_are_built_in_turn_and_scored_against_the_truth(run, table):
    members = "[{hidden: 3, activation: logsig, trainer: traingdx}, {hidden: [4, 2]}]"
    run("methods=[bp-adaboost]", "boost.rule=rt", "boost.threshold=0.01", f"boost.members={members}")
    ensemble, test = load_model("out").targets[0].ensemble, table.loc[held_out(method="bp-adaboost").row - 2]
    assert [member.network.hidden for member in ensemble.members] == [(3,), (4, 2), (3,)]
    errors = abs(ensemble.outputs(test[["a", "b", "c"]].to_numpy()) - test.y.to_numpy()).mean(axis=1)
    assert read("out/members.csv").test_mae.to_numpy() == pytest.approx(errors)
    assert ensemble.combine == "mean"


def test_a_saved_config_does_not_undo_an_override(run, table):
    run(*TUNED)
    run("bp.hidden=5", source="out/config.yaml", out="again")
    assert {member.network.hidden for member in load_model("again").targets[0].ensemble.members} == {(5,)}
    assert "change nothing" in run("recipe=classic", source="out/config.yaml", out="classic", code=2).err


def test_several_targets_are_fitted_apart_and_predicted_together(cli, run, table):
    table.assign(z=table.a * 3 + table.b**2).to_csv("table.csv", index=False)
    run("data.target=[y, z]")
    run("data.target=y", "data.drop=z", out="alone")
    assert held_out().query("target == 'y'").predicted.tolist() == held_out("alone").predicted.tolist()
    cli("predict", "out", "table.csv", "-o", "p.csv")
    assert read("p.csv")[["predicted_y", "predicted_z"]].to_numpy() == pytest.approx(load_model("out").predict(table))


def test_intervals_cover_fresh_rows_at_about_their_level(cli, run):
    made_up(6000, noise=0.2).to_csv("table.csv", index=False)
    made_up(3000, 1, noise=0.2).to_csv("fresh.csv", index=False)
    assert "cover" in run("interval=0.9", "methods=[bp]").out
    cli("predict", "out", "fresh.csv")
    fresh = read("fresh_predicted.csv")
    assert 0.87 < fresh.y.between(fresh.lower_y, fresh.upper_y).mean() < 0.94
    assert "a calibration set of 960 training samples" in page()


@pytest.mark.parametrize(
    ("recipe", "method", "searched_rows", "said"),
    [
        ("auto", "gwo-bp", [64], "was not repeated"),
        ("auto", "bp", [], "whole model retrained"),
        ("robust", "gwo-bp", [64, 52, 51, 51, 51, 51], "whole model retrained"),
        ("classic", "gwo-bp", [64, 52, 51, 51, 51, 51], "whole model retrained"),
    ],
)
def test_calibration_keeps_searched_designs_but_never_searched_weights(
    run, table, monkeypatch, recipe, method, searched_rows, said
):
    rows, search = [], Fitter._search

    def watched(self, space, optimiser):
        rows.extend([] if optimiser in self.searches else [len(self.problem.y)])
        return search(self, space, optimiser)

    monkeypatch.setattr(Fitter, "_search", watched)
    run("interval=0.9", f"recipe={recipe}", f"methods=[{method}]", "search.iterations=0")
    assert rows == searched_rows and said in page()


def test_learners_trained_in_workers_share_their_encoders_when_saved(run, table):
    run("bp.rank=0.5", "methods=[bp-adaboost]", jobs=2)
    assert len({id(member.encoder) for member in load_model("out").targets[0].ensemble.members}) == 1


@pytest.mark.parametrize(
    ("sets", "key"),
    [
        (["search.bound=7"], "search.bound"),
        ([*TUNED, "search.bound=7"], "search.bound"),
        (["recipe=robust", "bp.rate=0.5"], "bp.rate"),
        (["bp.patience=2"], "bp.patience"),
        (["boost.threshold=0.3"], "boost.threshold"),
        (["split.folds=2", "split.test=0.5"], "split.test"),
    ],
)
def test_a_setting_is_said_to_be_ignored_if_it_changes_nothing(cli, run, table, sets, key):
    sets = ["methods=[sparrow-bp-adaboost]", "boost.learners=2", *sets]
    assert f"{key} is ignored" in run(*sets).err
    assert f"{key} is ignored" in cli("check", "table.csv", *(f"--set={item}" for item in sets)).out
    assert "ignored" not in run(*sets[:-1], out="without").err + run(source="without/config.yaml", out="again").err
    assert read("out/metrics.csv").equals(read("without/metrics.csv"))


def test_check_refuses_a_method_that_run_would(cli, table):
    assert "no optimiser 'wolf'" in cli("check", "table.csv", "--set=methods=[wolf-bp]", code=2).err


@pytest.mark.parametrize("arguments", [{"seeds": 0}, {"seeds": 2.5}, {"jobs": 0}, {"jobs": "many"}])
@pytest.mark.parametrize("call", [compare, functions])
def test_a_bad_count_from_python_gets_a_message(table, call, arguments):
    with pytest.raises(UserError, match=f"{next(iter(arguments))} cannot be"):
        call("table.csv", **arguments)


def test_minus_one_jobs_is_every_core(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 3)
    with local_pool(-1) as pool, local_pool(None) as every_core:
        assert pool.size == every_core.size == 3


def test_the_default_says_which_kinds_of_network_it_chose_and_records_what_it_searched(run, table):
    printed = run(seeds=2).out
    trainers = read("out/members.csv").network.str.contains("Adam")
    assert f"has {trainers.sum()} wide" in printed and f"and {(~trainers).sum()} narrow" in printed
    config = Path("out/config.yaml").read_text(encoding="utf-8")
    assert "recipe: auto" in config and "over: [trainer, hidden" in config
