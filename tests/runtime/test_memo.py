import numpy as np

from gwoboost.runtime.memo import memoised


def test_a_function_runs_again_only_for_other_values_and_its_answer_cannot_be_spoilt():
    calls = []

    @memoised
    def product(x, y):
        calls.append(1)
        return y @ x

    x, y = np.arange(6.0).reshape(3, 2), np.ones(3)
    product(x, y)[:] = 0
    assert (product(x.copy(), y.copy()).tolist(), len(calls)) == ([6, 9], 1)
    y[0] = 2
    assert product(x, y).tolist() == [6, 10]
    x[2, 1] = 0
    assert (product(x, y).tolist(), len(calls)) == ([6, 5], 3)
