"""Within-class whitening in front of any scheme."""

import numpy as np
from sklearn.base import clone
from sklearn.covariance import ledoit_wolf

from revoca.errors import InputError
from revoca.learned import nested, part
from revoca.protection.population import subject_means
from revoca.protection.scheme import Scheme

_SMALLEST_VARIANCE = 1e-6  # as a share of the largest


class Whitened(Scheme):
    """Shrink the directions in which one subject's samples differ, then protect with another scheme.

    The within-class covariance is Ledoit and Wolf's estimate, so it needs neither a setting nor more samples
    than features. The whitening is symmetric, which keeps each feature in its place. `fit` needs the
    subjects, and the templates have the shape of the inner scheme's.

    Parameters
    ----------
    key : int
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

    def __init__(self, key: int = 0, *, scheme: Scheme) -> None:
        self.key = key
        self.scheme = scheme

    def check_options(self) -> None:
        self.scheme.check_options()

    def learn(self, X: np.ndarray, y: np.ndarray | None, rng: np.random.Generator) -> None:
        if y is None:
            raise InputError("within-class whitening needs the subjects: call fit(X, y)")
        inner = clone(self.scheme).set_params(key=self.key)
        if self.once_:
            self.mean_, self.whitening_ = self.once_["mean"], self.once_["whitening"]
            self.scheme_ = inner.fit_stand_ins(self.whiten(X), y, rng, part("scheme", self.once_))
        else:
            self.mean_, self.whitening_ = X.mean(axis=0), _whitening(X, y)
            self.scheme_ = inner.fit(self.whiten(X), y)

    def learn_once(self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
        mean, whitening = X.mean(axis=0), _whitening(X, y)
        inner = clone(self.scheme).learn_once((X - mean) @ whitening, y, rng)
        return {"mean": mean, "whitening": whitening} | nested("scheme", inner)

    def whiten(self, X: np.ndarray) -> np.ndarray:
        return (X - self.mean_) @ self.whitening_

    def protect(self, X: np.ndarray) -> np.ndarray:
        return self.scheme_.protect(self.whiten(X))

    def encode(self, templates: np.ndarray) -> np.ndarray:
        return self.scheme_.encode(templates)

    def compare(self, probes: np.ndarray, references: np.ndarray) -> np.ndarray:
        return self.scheme_.compare(probes, references)

    def summarise(self, templates: np.ndarray) -> np.ndarray:
        return self.scheme_.summarise(templates)

    def encoded_width(self, features: int) -> int:
        return self.scheme.encoded_width(features)

    def summary_width(self, features: int) -> int:
        return self.scheme.summary_width(features)

    def key_size(self, features: int) -> int:
        return features**2 + self.scheme.key_size(features)

    def weak_setting(self) -> str:
        return self.scheme.weak_setting()

    def _mean_code(self, templates: np.ndarray) -> np.ndarray:
        return self.scheme_._mean_code(templates)

    def reconstructions(self, templates: np.ndarray) -> np.ndarray | None:
        """The inner scheme's, with the whitening undone."""
        if getattr(self, "invert", None):  # a subclass's own
            return super().reconstructions(templates)
        white = self.scheme_.reconstructions(templates)
        return None if white is None else self.mean_ + white @ np.linalg.inv(self.whitening_)

    def count_keys(self) -> float:
        return self.scheme_.distinct_keys()


def _whitening(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    means, labels, _ = subject_means(X, y)
    residuals = X - means[labels]
    if np.abs(residuals).max() <= 1e-12 * np.abs(X).max():
        raise InputError("within-class whitening needs a subject with two different samples")
    variances, axes = np.linalg.eigh(ledoit_wolf(residuals, assume_centered=True)[0])
    return axes / np.sqrt(variances.clip(_SMALLEST_VARIANCE * variances[-1])) @ axes.T
