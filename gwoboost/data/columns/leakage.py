"""Features that give the target away, and so make any model look perfect."""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray

from ...messages.errors import UserError
from ...messages.values import Message, listing, warn
from ..time.series import NamedArrays

CHECKED_ROWS = 400
FEWEST_VALUES = 8
MOST_TERMS = 100
NEARLY = 0.999  # correlation
ROUNDING_SPREAD = 0.35  # as a share of the largest rounding error; uniform errors have 0.58


def check_copies(features: NamedArrays, target: str, y: ndarray, listed: bool) -> list[Message]:
    """An exact copy stops the run unless the user has `listed` the features. A near one gets a warning."""
    step = len(y) // CHECKED_ROWS + 1
    numeric = {name: values[::step] for name, values in features.items() if values.dtype != object}
    x, y = np.column_stack([*numeric.values(), y[::step]]), y[::step]
    complete = ~np.isnan(x).any(axis=1)
    x = x[complete, :-1]
    y = y[complete]
    names = list(numeric)
    if len(np.unique(y)) < FEWEST_VALUES or not names:
        return []
    with np.errstate(all="ignore"):
        copies, terms = ([], []) if listed else (list(_copies(x, y)), _terms_of_a_sum(x, y))
        if copies:
            raise UserError("columns.copy", name=names[copies[0]], target=target)
        if len(terms) > 1:
            raise UserError("columns.sum", names=listing(names[j] for j in terms), target=target)
        r = _correlations(x, y)
    return [
        warn("columns.nearly_a_copy", name=names[j], target=target, r=r[j]) for j in np.flatnonzero(abs(r) >= NEARLY)
    ]


def _correlations(x: ndarray, y: ndarray) -> ndarray:
    x, y = x - x.mean(axis=0), y - y.mean()
    return y @ x / (np.linalg.norm(x, axis=0) * np.linalg.norm(y))


def _copies(x: ndarray, y: ndarray) -> Iterator[int]:
    """Columns that are the target in another unit, or its logarithm or a power of it, up to their rounding."""
    for log_x, log_y in ((False, False), (True, False), (False, True), (True, True)):
        u, v = np.log(x) if log_x else x, np.log(y) if log_y else y
        for j in np.flatnonzero(abs(_correlations(u, v)) > 0.995).tolist():
            u_error = _rounding(x[:, j]) / (x[:, j] if log_x else 1)
            v_error = _rounding(y) / (y if log_y else 1)
            u_error *= abs(v.std() / u[:, j].std())
            error = u_error + v_error
            line = np.polyfit(u[:, j] - u[:, j].mean(), v, 1, w=1 / error)
            rest = np.polyval(line, u[:, j] - u[:, j].mean()) - v
            if (abs(rest) <= 1.5 * error).all() and _is_rounding(rest, v_error, u_error):
                yield j


def _is_rounding(rest: ndarray, fine: ndarray, coarse: ndarray) -> bool:
    """Whether what is left is rounding. A flag or a level only looks rounded: its step is far larger than the noise.

    So `rest` must lie within the `fine` error, or be spread over the `coarse` one as rounding errors are.
    """
    return bool((abs(rest) <= 1.5 * fine).all() or (rest / coarse).std() > ROUNDING_SPREAD)


def _terms_of_a_sum(x: ndarray, y: ndarray) -> list[int]:
    """The columns that, added or taken away, make the target."""
    if x.shape[1] > min(MOST_TERMS, len(y) - 4):
        return []
    centred = x - x.mean(axis=0)
    factors = np.linalg.lstsq(centred, y - y.mean())[0]
    terms = np.flatnonzero((abs(abs(factors) - 1) < 0.2) & (centred.std(axis=0) > 0))
    rest = y - x[:, terms] @ np.sign(factors[terms])
    if np.ptp(rest) < 1e-9 * y.std():
        return terms.tolist()
    own = _rounding(y)
    theirs = [_rounding(x[:, j]) for j in terms]
    if not np.ptp(rest) <= 2 * (own + sum(theirs)).max() < y.std():
        return []
    fine = own + sum(error for error in theirs if error.max() <= own.max())
    coarse = np.sqrt(own**2 + sum(error**2 for error in theirs))
    return terms.tolist() if _is_rounding(rest - (rest.max() + rest.min()) / 2, fine, coarse) else []


def _rounding(values: ndarray) -> ndarray:
    """Half a unit of each value's last place, whether the column was rounded to decimals or to significant digits."""
    magnitudes = 10 ** np.floor(np.log10(np.maximum(abs(values), 1e-300)))

    def coarsest(units: ndarray | float) -> float:
        steps = 10.0 ** -np.arange(13)
        counts = (values / units)[:, None] / steps
        return steps[np.r_[(abs(counts - counts.round()) < 1e-4).all(axis=0)[:-1], True].argmax()]

    return np.maximum(coarsest(1.0), coarsest(magnitudes) * magnitudes) / 2
