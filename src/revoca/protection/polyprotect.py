"""PolyProtect: each run of features becomes the value of one keyed polynomial."""

from math import perm

import numpy as np
from scipy.linalg import cho_solve_banded, cholesky_banded
from sklearn.preprocessing import normalize

from revoca.protection.base.keys import Key
from revoca.protection.base.scheme import Scheme, cosines, require_range
from revoca.protection.inversion import typical_spread, unit

_DAMPINGS = np.geomspace(1, 1e-6, 30)  # as shares of the mean square of a slope


class PolyProtect(Scheme):
    """Map each run v of consecutive features to the sum of c[i] * v[i] ** e[i], and compare by cosine.

    The key gives the coefficients c, which are different whole numbers other than 0, and the exponents e,
    which are 1 to m in some order. Powers depend on scale, so the features are first centred on their
    training mean and brought to length 1. Zeros fill the last run.

    Parameters
    ----------
    key : int or Key
        Seeds all that is random in the scheme.
    terms : int
        The features in a run, m.
    overlap : int
        How many of them the next run shares. More is more accurate, and easier to invert.
    largest : int
        Coefficients lie from -largest to largest.

    Attributes
    ----------
    coefficients_, exponents_ : ndarray of shape (terms,)

    References
    ----------
    Krivokuća Hahn and Marcel, "Towards Protecting Face Embeddings in Mobile Face Verification Scenarios".

    Examples
    --------
    >>> features = np.random.default_rng(0).standard_normal((50, 128))
    >>> [PolyProtect(key=42, overlap=overlap).fit_transform(features).shape[1] for overlap in range(5)]
    [26, 32, 42, 63, 124]
    """

    config_name = "polyprotect"

    def __init__(self, key: int | Key = 0, *, terms: int = 5, overlap: int = 2, largest: int = 50) -> None:
        self.key = key
        self.terms = terms
        self.overlap = overlap
        self.largest = largest

    def check_options(self) -> None:
        require_range("terms", self.terms, 2, 16)
        require_range("overlap", self.overlap, 0, self.terms - 1)
        require_range("largest", self.largest, (self.terms + 1) // 2, 10_000)

    def learn(self, X: np.ndarray, y: np.ndarray | None, rng: np.random.Generator) -> None:
        self.mean_, self.spread_ = X.mean(axis=0), typical_spread(X)
        drawn = rng.choice(2 * self.largest, self.terms, replace=False) - self.largest
        self.coefficients_ = drawn + (drawn >= 0)
        self.exponents_ = rng.choice(self.terms, self.terms, replace=False) + 1

    def protect(self, X: np.ndarray) -> np.ndarray:
        return self._powers(normalize(X - self.mean_), self.exponents_) @ self.coefficients_

    def compare(self, probes: np.ndarray, references: np.ndarray) -> np.ndarray:
        probes, references = self._template_arrays(probes, references)
        return cosines(probes, references)

    def encoded_width(self, features: int) -> int:
        return len(self._runs(features))

    def key_size(self, features: int) -> int:
        return features

    def invert(self, templates: np.ndarray) -> np.ndarray:
        """Return the shortest vector that solves the polynomials, by ever less damped Gauss-Newton steps."""
        guess = np.zeros((len(templates), len(self.mean_)))
        longest_step = 0.5 / np.sqrt(len(self.mean_))  # half of a typical feature
        for damping in _DAMPINGS:
            guess += 0.6 * (self._solve_tangents(templates, guess, damping) - guess).clip(
                -longest_step, longest_step
            )
        return self.mean_ + self.spread_ * unit(guess)

    def count_keys(self) -> float:
        used = min(self.terms, len(self.mean_))
        return perm(2 * self.largest, used) * perm(self.terms, used)

    def _runs(self, features: int) -> np.ndarray:
        """Return the positions (runs, terms). One past the last feature stands for the zeros."""
        starts = np.arange(0, max(1, features - self.overlap), self.terms - self.overlap)
        return (starts[:, None] + np.arange(self.terms)).clip(max=features)

    def _powers(self, vectors: np.ndarray, exponents: np.ndarray) -> np.ndarray:
        """Return the powers (samples, runs, terms), by multiplying, which is many times faster than `**`."""
        runs = np.pad(vectors, ((0, 0), (0, 1)))[:, self._runs(vectors.shape[1])]
        powers = np.ones_like(runs)
        for exponent in range(exponents.max()):
            np.multiply(powers, runs, out=powers, where=exponent < exponents)
        return powers

    def _solve_tangents(self, templates: np.ndarray, guess: np.ndarray, damping: float) -> np.ndarray:
        """Return the shortest solution if each polynomial were its tangent at `guess`.

        Only neighbouring runs share features, so the equations of all the templates are one banded system.
        """
        length, stride = guess.shape[1], self.terms - self.overlap
        runs, count = self._runs(length), templates.shape[1]
        slopes = (
            self._powers(guess, self.exponents_ - 1) * self.coefficients_ * self.exponents_ * (runs < length)
        )
        targets = templates + self._powers(guess, self.exponents_) @ (
            self.coefficients_ * (self.exponents_ - 1)
        )

        bands = np.zeros((min(count, (self.terms - 1) // stride + 1), *templates.shape))
        for apart, band in enumerate(bands):
            earlier = slopes[:, : count - apart, apart * stride :]
            band[:, : count - apart] = np.sum(earlier * slopes[:, apart:, : earlier.shape[2]], axis=2)
        bands[0] += damping * length * (np.mean(np.square(templates), axis=1, keepdims=True) + 1e-12)
        weights = cho_solve_banded(
            (cholesky_banded(bands.reshape(len(bands), -1), lower=True), True), targets.ravel()
        )

        solution = np.zeros((len(guess), length + 1))
        for term in range(self.terms):
            solution[:, runs[:, term]] += slopes[..., term] * weights.reshape(templates.shape)
        return solution[:, :length]
