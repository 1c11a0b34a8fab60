import math
from itertools import permutations, product

import numpy as np
import pytest
from helpers import held_out, made_up, read
from hypothesis import given
from hypothesis import strategies as st

from gwoboost.model.mixing import Mixer
from gwoboost.model.shapley import exact_shap, sampled_shap

OWNERS = np.array([0, 1, 1, 2])  # the second input is a category of two columns


def tangled(x):
    return np.sin(x[:, 0] * x[:, 1] * x[:, 3]) + x[:, 2] ** 2


@pytest.mark.parametrize("rows", [1, 3, 701])  # the last makes several batches, of unequal sizes
def test_mixed_rows_are_those_of_a_scalar_loop(rows):
    rng = np.random.default_rng(rows)
    x = rng.normal(size=(rows, 4))
    background = rng.normal(size=(rows, 2, 4))
    masks = rng.random((rows, 2, 3, 3)) < 0.5
    mixed = [
        [x[row, j] if masks[row, other, coalition, OWNERS[j]] else background[row, other, j] for j in range(4)]
        for row, other, coalition in product(range(rows), range(2), range(3))
    ]
    assert Mixer(tangled, OWNERS)(x, background, masks).ravel() == pytest.approx(tangled(np.array(mixed)))


def test_exact_values_match_every_order_of_the_inputs():
    x, background = np.random.default_rng(0).normal(size=(2, 5, 4))
    expected = np.zeros((5, 3))
    for row, order in ((row, order) for row in range(5) for order in permutations(range(3))):
        mixed = background.copy()
        for joining in order:
            before = tangled(mixed).mean()
            mixed[:, joining == OWNERS] = x[row, joining == OWNERS]
            expected[row, joining] += (tangled(mixed).mean() - before) / math.factorial(3)
    assert exact_shap(Mixer(tangled, OWNERS), x, background) == pytest.approx(expected)
    sampled = sampled_shap(Mixer(tangled, OWNERS), x, np.tile(background, (200, 1)), np.random.default_rng(0))
    assert sampled == pytest.approx(expected, abs=0.02)


@given(st.integers(0, 1000))
def test_sampled_values_add_up_and_are_exact_for_a_line(seed):
    rng = np.random.default_rng(seed)
    (x, background), slopes = rng.normal(size=(2, 4, 4)), rng.normal(size=4)
    assert sampled_shap(Mixer(tangled, OWNERS), x, background, rng).sum(axis=1) == pytest.approx(
        tangled(x) - tangled(background).mean()
    )
    values = sampled_shap(Mixer(lambda rows: rows @ slopes, np.arange(4)), x, background, rng)
    assert values == pytest.approx(slopes * (x - background.mean(axis=0)))


def test_a_run_explains_its_predictions_in_the_users_own_columns(run):
    frame = made_up(120)
    kinds = np.resize(["p", "q", "r"], 120)
    frame.assign(kind=kinds, y=9 + 3 * frame.a + (kinds == "q")).to_csv("table.csv", index=False)
    run("methods=[linear]", "data.target=y", seeds=2)
    shap, predicted = read("out/shap.csv").set_index("row"), held_out(method="linear").query("seed == 0")
    assert list(shap) == ["target", "base", "a", "b", "c", "kind"]
    assert shap.iloc[:, 1:].sum(axis=1)[predicted.row].to_numpy() == pytest.approx(predicted.predicted.to_numpy())
    importance = read("out/importance.csv").groupby("feature")[["permutation", "shap"]].mean()
    assert (importance.idxmax() == "a").all() and (importance.loc[["b", "c"]] < 1e-6).all(axis=None)
    curve = read("out/dependence.csv").query("feature == 'a'")
    assert np.polyfit(curve.value.astype(float), curve.predicted, 1)[0] == pytest.approx(3)
