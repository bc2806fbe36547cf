"""Interpolation: polynomials through the features, read off at keyed points."""

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.linalg import block_diag

from revoca.protection.base.keys import KEY_COUNT, Key
from revoca.protection.base.scheme import Scheme, require_range


class Interpolation(Scheme):
    """Fit a polynomial to each part of the vector by least squares, and evaluate it at keyed points.

    The template is as long as the features, n.

    Parameters
    ----------
    key : int or Key
        Seeds all that is random in the scheme.
    parts : int
        How many the vector is cut into. Short vectors get fewer, so that a part has at least three values.
    degree : int
        Of each polynomial. Lowered for a short part, so that the fit always discards something.

    Attributes
    ----------
    points_ : list of ndarray
        The keyed abscissae of each part, in [-1, 1].
    matrix_ : ndarray of shape (n, n)
        The whole transform: templates are ``X @ matrix_``.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(20, 100))
    >>> Interpolation(key=1).fit_transform(X).shape
    (20, 100)
    """

    config_name = "interpolation"

    def __init__(self, key: int | Key = 0, *, parts: int = 10, degree: int = 6) -> None:
        self.key = key
        self.parts = parts
        self.degree = degree

    def check_options(self) -> None:
        require_range("parts", self.parts, 1, 10_000)
        require_range("degree", self.degree, 0, 100)

    def learn(self, X: np.ndarray, y: np.ndarray | None, rng: np.random.Generator) -> None:
        parts = np.array_split(np.arange(X.shape[1]), min(self.parts, max(1, X.shape[1] // 3)))
        self.points_ = [rng.uniform(-1, 1, len(part)) for part in parts]
        self.matrix_ = block_diag(*map(self._fit_and_evaluate, self.points_))
        self.mean_ = X.mean(axis=0)

    def protect(self, X: np.ndarray) -> np.ndarray:
        return X @ self.matrix_

    def invert(self, templates: np.ndarray) -> np.ndarray:
        """Return the vector nearest to the training mean that has this template, by least squares."""
        offsets = templates - self.mean_ @ self.matrix_
        return self.mean_ + np.linalg.lstsq(self.matrix_.T, offsets.T, rcond=1e-12)[0].T

    def count_keys(self) -> float:
        return KEY_COUNT

    def _fit_and_evaluate(self, points: np.ndarray) -> np.ndarray:
        degree = max(0, min(self.degree, len(points) - 2))
        fit = np.linalg.pinv(legvander(np.linspace(-1, 1, len(points)), degree))
        return (legvander(points, degree) @ fit).T
