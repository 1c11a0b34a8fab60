import math
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from helpers import held_out, made_up, read
from hypothesis import given
from hypothesis import strategies as st

from gwoboost.core.learner import Ensemble, Learner
from gwoboost.core.limits import Limits
from gwoboost.core.train.spec import BPSpec
from gwoboost.model.mixing import Mixer
from gwoboost.model.network_mixing import NetworkMixer
from gwoboost.model.shapley import exact_shap, sampled_shap

OWNERS = np.array([0, 1, 1, 2])  # the second input is a category of two columns


def tangled(x):
    return np.sin(x[:, 0] * x[:, 1] * x[:, 3]) + x[:, 2] ** 2


MIXER = Mixer(predict=tangled, owners=OWNERS)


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
    assert MIXER(x, background, masks).ravel() == pytest.approx(tangled(np.array(mixed)))


@pytest.mark.parametrize("mask_cells", [1, 20, 10**6])
def test_walks_and_swaps_change_one_input_at_a_time(monkeypatch, mask_cells):
    monkeypatch.setattr("gwoboost.model.mixing.MASK_CELLS", mask_cells)
    mixer = Mixer(predict=lambda rows: rows.sum(axis=1), owners=OWNERS)
    x = np.array([[1.0, 10, 100, 1000]])
    assert mixer.walks(x, 0 * x, turns=np.array([[[1, 2, 0]]])).tolist() == [[[0, 1000, 1001, 1111]]]
    assert mixer.swaps(x, 0 * x).tolist() == [[1111, 1110, 1001, 111]]


DESIGNS = st.builds(
    BPSpec,
    hidden=st.sampled_from([(1,), (5,), (4, 3)]),
    activation=st.sampled_from(["tanh", "logistic", "relu", "elu"]),
    scaling=st.sampled_from(["minmax", "balanced"]),
    rank=st.sampled_from([0, 0.5]),
    bins=st.sampled_from([0, 4]),
    ard=st.sampled_from([0, 1]),
    log_target=st.booleans(),
    bypass=st.booleans(),
    tame=st.booleans(),
)


@given(st.lists(DESIGNS, min_size=1, max_size=3), st.sampled_from(["mean", "median"]), st.sampled_from([0, 1, 4]))
def test_mixing_inside_networks_predicts_as_mixing_whole_rows_does(designs, combine, constant_columns):
    rng = np.random.default_rng(0)
    trained = rng.normal(size=(20, 4))
    y = np.exp(trained[:, 3] / 2)
    trained[:, :constant_columns] = 1
    learners = [Learner.of(design, trained, y) for design in designs]
    members = [learner.as_ensemble(learner.start(rng)).members[0] for learner in learners]
    ensemble = Ensemble.of(members, rng.random(len(members)), combine)
    limits = Limits(floor=1.0)
    whole = Mixer(predict=lambda rows: limits.clip(ensemble.predict(rows)), owners=OWNERS)
    inside = NetworkMixer(predict=None, owners=OWNERS, ensemble=ensemble, limits=limits)
    x, others = 3 * rng.normal(size=(2, 5, 4))  # often past the training range
    turns = rng.random((5, 2, 3)).argsort(axis=2)
    assert inside.walks(x, others[:2], turns) == pytest.approx(whole.walks(x, others[:2], turns))
    assert inside.swaps(x, others) == pytest.approx(whole.swaps(x, others))


def test_exact_values_match_every_order_of_the_inputs():
    x, background = np.random.default_rng(0).normal(size=(2, 5, 4))
    expected = np.zeros((5, 3))
    for row, order in ((row, order) for row in range(5) for order in permutations(range(3))):
        mixed = background.copy()
        for joining in order:
            before = tangled(mixed).mean()
            mixed[:, joining == OWNERS] = x[row, joining == OWNERS]
            expected[row, joining] += (tangled(mixed).mean() - before) / math.factorial(3)
    assert exact_shap(MIXER, x, background) == pytest.approx(expected)
    sampled = sampled_shap(MIXER, x, np.tile(background, (200, 1)), np.random.default_rng(0))
    assert sampled == pytest.approx(expected, abs=0.02)


@given(st.integers(0, 1000))
def test_sampled_values_add_up_and_are_exact_for_a_line(seed):
    rng = np.random.default_rng(seed)
    (x, background), slopes = rng.normal(size=(2, 4, 4)), rng.normal(size=4)
    assert sampled_shap(MIXER, x, background, rng).sum(axis=1) == pytest.approx(tangled(x) - tangled(background).mean())
    values = sampled_shap(Mixer(predict=lambda rows: rows @ slopes, owners=np.arange(4)), x, background, rng)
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


def test_a_wide_table_is_explained_as_by_whole_rows(run, monkeypatch):
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(30, 100))).add_prefix("w")
    made_up(30).join(noise).to_csv("table.csv", index=False)
    sets = ("methods=[bp]", "data.target=y", "bp.bypass=false", "bp.trainer=adam")
    with monkeypatch.context() as patch:
        patch.delattr(Mixer, "walks")
        run(*sets)
    monkeypatch.setattr("gwoboost.experiment.trial.explain.WIDE_INPUTS", 1000)
    run(*sets, out="whole")
    for name in ("shap.csv", "importance.csv"):
        pd.testing.assert_frame_equal(read(f"out/{name}"), read(f"whole/{name}"), atol=1e-12)
