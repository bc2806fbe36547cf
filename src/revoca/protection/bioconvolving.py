"""BioConvolving: the convolution of a sequence's keyed segments."""

from functools import reduce
from math import isqrt

import numpy as np

from revoca.errors import InputError
from revoca.protection.base.keys import Key
from revoca.protection.base.scheme import Scheme, require_range
from revoca.protection.factoring import factor
from revoca.protection.inversion import typical_spread

SHORTEST_SEGMENT = 2  # convolving with a single value would only copy the rest
_DRAWS = 100_000


class BioConvolving(Scheme):
    """Read the vector as a matrix, cut each column at keyed rows, convolve the segments and standardise.

    Parameters
    ----------
    key : int or Key
        Seeds all that is random in the scheme.
    segments : int
        The pieces, W, that a column is cut into. A column of the template has ``rows - W + 1`` values.
    columns : int, optional
        By default 12 for 360 features (30 mixtures of 12 MFCCs), and otherwise near the square root.
        The last row is padded with zeros.

    Attributes
    ----------
    shape_ : (rows, columns)
    bounds_ : ndarray of shape (segments - 1,)
        The rows at which the columns are cut.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(20, 100))
    >>> BioConvolving(key=1).fit_transform(X).shape
    (20, 90)
    """

    config_name = "bioconvolving"

    def __init__(self, key: int | Key = 0, *, segments: int = 2, columns: int | None = None) -> None:
        self.key = key
        self.segments = segments
        self.columns = columns

    def check_options(self) -> None:
        require_range("segments", self.segments, 2, 50)
        if self.columns is not None:
            require_range("columns", self.columns, 1, 10_000)

    def learn(self, X: np.ndarray, y: np.ndarray | None, rng: np.random.Generator) -> None:
        length, fewest_rows = X.shape[1], SHORTEST_SEGMENT * self.segments
        columns = self.columns or max(1, min(12 if length == 360 else isqrt(length), length // fewest_rows))
        rows = max(-(-length // columns), fewest_rows)
        self.shape_, self.length_, self.spread_ = (rows, columns), length, typical_spread(X)
        for _ in range(_DRAWS):
            percents = np.sort(rng.choice(99, self.segments - 1, replace=False) + 1)
            self.bounds_ = (percents * rows + 50) // 100
            if np.diff([0, *self.bounds_, rows]).min() >= SHORTEST_SEGMENT:
                return
        raise InputError(f"BioConvolving: `segments: {self.segments}` is too many for {length} features")

    def protect(self, X: np.ndarray) -> np.ndarray:
        rows, columns = self.shape_
        by_feature = np.zeros((rows * columns, len(X)))  # so each step works on one long run of values
        by_feature[: X.shape[1]] = X.T
        convolved = reduce(_convolve, np.split(by_feature.reshape(rows, -1), self.bounds_))
        convolved -= convolved.mean(axis=0)
        spread = np.sqrt(np.einsum("ij,ij->j", convolved, convolved) / len(convolved))
        convolved /= np.where(spread > 0, spread, 1)
        return np.ascontiguousarray(convolved.reshape(len(convolved) * columns, len(X)).T)

    def invert(self, templates: np.ndarray) -> np.ndarray:
        """Return features by factoring each column. A padded one ended in zero, which shows its offset."""
        rows, columns = self.shape_
        lengths = np.diff([0, *self.bounds_, rows]).tolist()
        matrices = np.zeros((len(templates), rows, columns))
        for column, series in enumerate(templates.reshape(len(templates), -1, columns).transpose(2, 0, 1)):
            if (rows - 1) * columns + column < self.length_:
                matrices[:, :, column] = np.hstack(factor(series, lengths))
            else:
                shorter = [*lengths[:-1], lengths[-1] - 1]
                matrices[:, :-1, column] = np.hstack(factor(series[:, :-1] - series[:, -1:], shorter))
        return matrices.reshape(len(templates), -1)[:, : self.length_] * self.spread_

    def count_keys(self) -> float:
        """Return the number of ways to cut at whole percents of the rows, with no segment too short."""
        rows = self.shape_[0]
        places = np.unique((np.arange(1, 100) * rows + 50) // 100)
        follows = places[:, None] + SHORTEST_SEGMENT <= places
        ways = (places >= SHORTEST_SEGMENT).astype(float)  # of the cuts so far, by where the last one is
        for _ in range(self.segments - 2):
            ways = ways @ follows
        return float(ways[places <= rows - SHORTEST_SEGMENT].sum())


def _convolve(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the linear convolution of each column of `first` with that of `second`."""
    result, backward = np.empty((len(first) + len(second) - 1, first.shape[1])), second[::-1]
    for at, row in enumerate(result):
        start, stop, shift = max(0, at + 1 - len(second)), min(at + 1, len(first)), len(second) - 1 - at
        np.einsum("ij,ij->j", first[start:stop], backward[start + shift : stop + shift], out=row)
    return result
