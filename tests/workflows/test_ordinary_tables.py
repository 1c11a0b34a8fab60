"""Everyday kinds of table, in opposed pairs: a rule that mends one tends to break the other."""

import numpy as np
import pandas as pd
import pytest
from helpers import held_out, page, read

SMALL = ("search.iterations=0", "search.epochs=30", "bp.epochs=60", "methods=[gwo-bp-adaboost]")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def tested(run):
    """The main method's test rows, with what the console said in `attrs`."""

    def call(table, *sets, test=None, seeds=1, out="out"):
        table.to_csv("table.csv", index=False)
        if test is not None:
            test.to_csv("test.csv", index=False)
            sets = (*sets, "split.test_path=test.csv")
        console = run(*SMALL, *sets, seeds=seeds, out=out).err
        rows = read(f"{out}/predictions.csv").query("part == 'test' and method != 'persistence'")
        rows.attrs["console"] = console
        return rows

    return call


def rmse(rows):
    return np.sqrt(((rows.actual - rows.predicted) ** 2).mean())


def r2(rows):
    return 1 - rmse(rows) ** 2 / rows.actual.var(ddof=0)


def uniform(rng, rows, names="abc"):
    return pd.DataFrame(rng.uniform(1, 10, (rows, len(names))).round(3), columns=list(names))


def curved(rng, rows):
    x = uniform(rng, rows)
    return x.assign(y=(3 * x.a + x.b * x.c / 4 + rng.normal(0, 0.5, rows)).round(3))


def rare_category(rng, rows):
    kind = np.where(np.arange(rows) % 25 == 0, "steel", rng.choice(["oak", "pine"], rows))
    x = uniform(rng, rows, "a").assign(kind=kind)
    return x.assign(y=40 + x.a + 360 * (kind == "steel") + rng.normal(0, 1, rows))


def storms(rng, rows):
    rain = np.where(np.arange(rows) % 25 == 0, rng.uniform(20, 60, rows), rng.uniform(0, 0.5, rows))
    x = uniform(rng, rows, "t").assign(rain=rain)
    return x.assign(y=5 + 0.3 * x.rain + x.t + rng.normal(0, 0.1, rows))


def hours(rng, peak):
    time = pd.date_range("2020-01-01", periods=480, freq="h")
    load = 50 + 3 * np.sin(time.hour / 12 * np.pi) + peak * (time.hour == 8) + rng.normal(0, 0.3, 480)
    return pd.DataFrame({"time": time, "load": load})


@pytest.mark.parametrize("draw", [rare_category, storms])
def test_a_rare_value_that_other_columns_explain_is_learnt(tested, rng, draw):
    rows = tested(draw(rng, 150), test=draw(rng, 100))
    assert r2(rows) > 0.98 and "far from the rest" not in rows.attrs["console"]


def test_a_daily_peak_is_learnt(tested, rng):
    assert r2(tested(hours(rng, peak=40), "data.lags=[1, 24]")) > 0.98


@pytest.mark.parametrize(("column", "cell"), [("a", "A13"), ("y", "D13")])
def test_a_slip_does_no_harm_and_is_named(tested, rng, column, cell):
    table = curved(rng, 70)
    table.loc[11, column] *= 100
    rows = tested(table, test=curved(rng, 100))
    assert r2(rows) > 0.98 and f"{cell} ({column} = " in rows.attrs["console"]
    assert "1 isolated value" in page()


def test_a_slip_in_a_series_does_no_harm_as_a_lag(tested, rng):
    table = hours(rng, peak=0)
    table.loc[100, "load"] *= 100
    rows = tested(table, "data.lags=[1, 2, 24]")
    assert rmse(rows) < 0.4 and "B102 (load = " in rows.attrs["console"]


def test_a_target_that_has_only_been_positive_may_cross_zero(tested, rng):
    air = 8 + 16 * np.cos((np.arange(285) - 115) / 365 * 2 * np.pi) + rng.normal(0, 1, 285)
    table = pd.DataFrame({"date": pd.date_range("2020-03-16", periods=285), "air": air.round(1)})
    assert r2(tested(table.assign(surface=(1.1 * air + 3 + rng.normal(0, 0.6, 285)).round(1)))) > 0.9


def test_a_first_loss_is_predicted_as_one(tested, rng):
    def draw(rows, prices):
        x = pd.DataFrame({"price": rng.uniform(*prices, rows), "cost": rng.uniform(2, 9, rows)})
        return x.assign(profit=1.5 * (x.price - x.cost) + 0.02 * x.price * x.cost + rng.normal(0, 0.3, rows))

    assert r2(tested(draw(80, (10, 20)), test=draw(50, (3, 10)))) > 0.9


def test_predictions_and_intervals_keep_to_a_floor_and_a_ceiling(tested, rng):
    table = curved(rng, 150)
    rows = tested(table.assign(y=(5 * table.y - 70).clip(0, 100)), "interval=0.8")
    assert (rows.predicted.min(), rows.lower.min(), rows.predicted.max(), rows.upper.max()) == (0, 0, 100, 100)
    assert "below 0" in page() and "above 100" in page()


@pytest.mark.parametrize(("levels", "each"), [(4, 15), (12, 4)])
def test_every_treatment_is_trained_on(tested, rng, levels, each):
    number = np.repeat(np.arange(levels), each)
    table = pd.DataFrame({"treatment": [chr(65 + n) for n in number], "y": rng.normal(10 * number)})
    rows = tested(table)
    assert r2(rows) > 0.95 and "flatters" not in rows.attrs["console"]


def test_dry_days_are_tested(tested, rng):
    rain = np.where(rng.random(300) < 0.7, 0, rng.uniform(1, 30, 300)).round(1)
    rows = tested(pd.DataFrame({"rain": rain, "y": rain / 2 + rng.normal(size=300)}), "methods=[linear]", seeds=5)
    assert rows.assign(dry=rain[rows.row - 2] == 0).groupby("seed").dry.mean().between(0.5, 0.9).all()


def test_an_input_that_stands_still_leaves_the_test_share_alone(tested, rng):
    setting = np.repeat([1, 2, 3, 5, 4], [15, 15, 15, 15, 140])
    table = pd.DataFrame({"date": pd.date_range("2020-01-01", periods=200), "setting": setting})
    assert len(tested(table.assign(y=3 * setting + rng.normal(size=200)), "methods=[linear]")) == 40


def test_sites_that_share_their_treatments_are_still_tested_whole(tested, rng):
    table = pd.MultiIndex.from_product([list("PQRSTUVW"), [0, 50, 100, 150], [1, 2, 3]], names=["site", "n", "water"])
    table = table.to_frame(index=False).assign(y=lambda t: t.n / 20 + t.water + rng.normal(0, 0.3, 96))
    rows = tested(table, "data.group=site")
    assert table.site[rows.row - 2].value_counts().tolist() == [12, 12] and r2(rows) > 0.9


@pytest.mark.parametrize(("specimens", "each"), [(9, 3), (40, 3), (20, 15)])
def test_replicates_stay_together(tested, rng, specimens, each):
    table = pd.concat([uniform(rng, specimens)] * each).assign(y=rng.normal(size=specimens * each))
    rows = tested(table, "split.folds=3", "methods=[linear]")
    assert rows.groupby((rows.row - 2) % specimens).fold.nunique().max() == 1


def test_a_test_share_that_the_groups_do_not_allow_is_a_stop(run, rng):
    curved(rng, 60).assign(site=np.arange(60) % 3).to_csv("table.csv", index=False)
    sets = ("data.group=site", "data.target=y", "methods=[linear]")
    assert "Set split.test: 20" in run(*sets, code=2).err
    run(*sets, "split.test=20")
    assert len(held_out(method="linear")) == 20


def test_asking_for_an_interval_changes_no_prediction(tested, rng):
    table, methods = curved(rng, 120), "methods=[ridge, gwo-bp-adaboost]"
    plain, with_interval = tested(table, methods), tested(table, methods, "interval=0.9", out="interval")
    assert plain.predicted.equals(with_interval.predicted)
    assert with_interval.groupby("method").lower.count().to_dict() == {"gwo-bp-adaboost": 24, "ridge": 0}


@pytest.mark.parametrize("rows", [30, 400])
def test_intervals_cover_exchangeable_rows_at_their_level(tested, rows):
    covered = []
    for seed in range(12 if rows < 100 else 4):
        rng = np.random.default_rng(seed)
        found = tested(curved(rng, rows), "interval=0.9", "methods=[linear]", test=curved(rng, 500), out=f"{seed}")
        covered.append(found.actual.between(found.lower, found.upper).mean())
    assert 0.87 <= np.mean(covered) <= 0.95


def test_intervals_cover_a_new_site(tested):
    covered = []
    for seed in range(3):
        rng, site = np.random.default_rng(seed), np.arange(240) % 12
        table = uniform(rng, 240, "a").assign(site=site)
        table["y"] = table.a + rng.normal(size=12)[site] + rng.normal(0, 0.3, 240)
        rows = tested(table, "data.group=site", "interval=0.9", "methods=[linear]", seeds=15, out=f"{seed}")
        covered.append(rows.actual.between(rows.lower, rows.upper).mean())
    assert 0.85 <= np.mean(covered) <= 0.96


def test_plain_bp_is_as_good_as_the_classic_one_on_a_smooth_table_and_better_on_a_noisy_one(tested, rng):
    def against_classic(table, name):
        ours = tested(table, "methods=[bp]", out=name)
        return rmse(ours) / rmse(tested(table, "methods=[bp]", "recipe=classic", out=f"classic {name}"))

    x = uniform(rng, 300, "ab")
    assert against_classic(x.assign(y=(x.a - 5) ** 2 + (x.b - 5) ** 2), "smooth") < 2
    x = uniform(rng, 80, "abcdef")
    assert against_classic(x.assign(y=x.a + rng.normal(0, 2, 80)), "noisy") < 1.05
