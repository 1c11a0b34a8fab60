"""Least squares, ridge regression and partial least squares."""

from numpy import ndarray

from .base import Baseline, Grid, Predict, standardised

MOST_ROWS = 5_000_000
PENALTIES = [1e-6, 1e-4, 0.001, 0.01, 0.1, 1, 10, 100, 1000]


def _line(x: ndarray, y: ndarray, state: int) -> Predict:
    from sklearn.linear_model import LinearRegression

    return standardised(LinearRegression(), x, y)


def _ridge(x: ndarray, y: ndarray, state: int, penalty: float) -> Predict:
    from sklearn.linear_model import Ridge

    return standardised(Ridge(penalty), x, y)


def _pls(x: ndarray, y: ndarray, state: int, components: int) -> Predict:
    from numpy.linalg import matrix_rank
    from sklearn.cross_decomposition import PLSRegression

    sample = x[:: len(x) // 2000 + 1]
    rank = matrix_rank((sample - sample.mean(axis=0)) / (sample.std(axis=0) + 1e-300))
    return standardised(PLSRegression(min(components, rank), scale=False), x, y) if rank else _line(x, y, state)


def _components(rows: int, inputs: int) -> Grid:
    return {"components": [count for count in (*range(1, 11), 12, 15, 20) if count <= min(inputs, max(1, rows // 2))]}


LINEAR = Baseline("linear", _line, lambda *_: {}, MOST_ROWS, learns_change=False)
RIDGE = Baseline("ridge", _ridge, lambda *_: {"penalty": PENALTIES}, MOST_ROWS, tuning_rows=20_000, learns_change=False)
PLS = Baseline("pls", _pls, _components, 1_000_000, learns_change=False)
