"""Within-class whitening in front of any scheme."""

import numpy as np
from sklearn.base import clone
from sklearn.covariance import ledoit_wolf

from revoca.errors import InputError
from revoca.learned import nested, part
from revoca.protection.base.keys import Key
from revoca.protection.base.population import subject_means
from revoca.protection.base.scheme import Scheme

_SMALLEST_VARIANCE = 1e-6  # as a share of the largest


class Whitened(Scheme):
    """Shrink the directions in which one subject's samples differ, then protect with another scheme.

    The within-class covariance is Ledoit and Wolf's estimate, so it needs neither a setting nor more samples
    than features. The whitening is symmetric, which keeps each feature in its place. `fit` needs the
    subjects, and the templates have the shape of the inner scheme's.

    Parameters
    ----------
    key : int or Key
        Seeds all that is random in the scheme.
    scheme : Scheme
        A copy of it is fitted, under this object's key.

    Attributes
    ----------
    whitening_ : ndarray of shape (features, features)
    scheme_ : Scheme
        The fitted copy.

    Examples
    --------
    >>> from revoca.protection import IoMGRP
    >>> X, y = np.random.default_rng(0).normal(size=(20, 100)), np.arange(20) // 4
    >>> Whitened(key=1, scheme=IoMGRP(hashes=30)).fit_transform(X, y).shape
    (20, 30)
    """

    def __init__(self, key: int | Key = 0, *, scheme: Scheme) -> None:
        self.key = key
        self.scheme = scheme

    def check_options(self) -> None:
        self.scheme.check_options()

    def learn(self, X: np.ndarray, y: np.ndarray | None, rng: np.random.Generator) -> None:
        if y is None:
            raise InputError("within-class whitening needs the subjects: call fit(X, y)")
        once = self.once_ or _whitening(X, y)
        self.mean_, self.whitening_ = once["mean"], once["whitening"]
        inner = clone(self.scheme).set_params(key=self.key)
        self.scheme_ = inner.fit_with(self.whiten(X), y, rng, part("scheme", once))

    def _forget_training(self) -> None:
        self.scheme_._forget_training()
        super()._forget_training()

    def learn_once(self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
        once = _whitening(X, y)
        white = (X - once["mean"]) @ once["whitening"]
        return once | nested("scheme", clone(self.scheme).learn_once(white, y, rng))

    def whiten(self, X: np.ndarray) -> np.ndarray:
        return (X - self.mean_) @ self.whitening_

    def protect(self, X: np.ndarray) -> np.ndarray:
        return self.scheme_.protect(self.whiten(X))

    def encode(self, templates: np.ndarray) -> np.ndarray:
        return self.scheme_.encode(templates)

    def compare(self, probes: np.ndarray, references: np.ndarray) -> np.ndarray:
        return self.scheme_.compare(*self._template_arrays(probes, references))

    def summarise(self, templates: np.ndarray) -> np.ndarray:
        return self.scheme_.summarise(templates)

    def encoded_width(self, features: int) -> int:
        return self.scheme.encoded_width(features)

    def summary_width(self, features: int) -> int:
        return self.scheme.summary_width(features)

    def key_size(self, features: int) -> int:
        return features**2 + self.scheme.key_size(features)

    def _mean_code(self, templates: np.ndarray) -> np.ndarray:
        return self.scheme_._mean_code(templates)

    def reconstructions(self, templates: np.ndarray) -> np.ndarray | None:
        """Return the inner scheme's guesses, with the whitening undone."""
        white = self.scheme_.reconstructions(templates)
        return None if white is None else self.mean_ + white @ np.linalg.inv(self.whitening_)

    def gradient(self, X: np.ndarray, templates: np.ndarray) -> np.ndarray | None:
        white = self.scheme_.gradient(self.whiten(X), templates)
        return None if white is None else white @ self.whitening_

    def count_keys(self) -> float:
        return self.scheme_.distinct_keys()


def _whitening(X: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
    """Return the `mean` to subtract from features, and the `whitening` matrix to multiply them by."""
    means, labels, _ = subject_means(X, y)
    residuals = X - means[labels]
    if np.abs(residuals).max() <= 1e-12 * np.abs(X).max():
        raise InputError("within-class whitening needs a subject with two different samples")
    variances, axes = np.linalg.eigh(ledoit_wolf(residuals, assume_centered=True)[0])
    deviations = np.sqrt(variances.clip(_SMALLEST_VARIANCE * variances[-1]))
    return {"mean": X.mean(axis=0), "whitening": axes / deviations @ axes.T}
