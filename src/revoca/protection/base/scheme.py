"""The interface of a template protection scheme."""

from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted, validate_data

from revoca.errors import InputError
from revoca.protection.base.keys import KEY_COUNT, Key


def require_range(option: str, value: float, lowest: float, highest: float) -> None:
    if not lowest <= value <= highest:
        raise InputError(f"{option} must be from {lowest} to {highest}, not {value!r}")


def cosines(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the cosine of each row of `first` with each of `second`; 0 for a row of zeros.

    scikit-learn's takes longer to check its arguments than to compare a hundred templates.
    """

    def unit(rows: np.ndarray) -> np.ndarray:
        lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
        return rows / np.where(lengths > 1e-15, lengths, 1)[:, None]

    return unit(first) @ unit(second).T


class Scheme(TransformerMixin, BaseEstimator):
    """A keyed transform from features to protected templates, as a scikit-learn transformer.

    A subclass writes `learn` and `protect`. If it has options, its constructor takes them and `key`, and
    only stores them. The privacy audit also uses two methods if they exist: ``invert(templates)``, an attack
    that gives features, and ``count_keys()``, the number of keys that give different templates. A subclass
    that inherits one which does not suit it sets it to None.

    Parameters
    ----------
    key : int or Key
        Seeds all that is random in the scheme. Revoking a template means changing it. A number suits
        experiments; only a `Key` is too hard to guess.

    Attributes
    ----------
    centre_ : ndarray of shape (encoded length,)
        The mean of the encoded training templates.
    once_ : mapping of str to ndarray
        What `learn_once` gave, while the scheme learns from stand-ins; otherwise empty.

    Examples
    --------
    >>> class Signs(Scheme):
    ...     def learn(self, X, y, rng):
    ...         self.directions_ = rng.standard_normal((X.shape[1], 16))
    ...     def protect(self, X):
    ...         return np.sign(X @ self.directions_)
    >>> X = np.random.default_rng(0).normal(size=(20, 100))
    >>> scheme = Signs(key=1).fit(X)
    >>> templates = scheme.transform(X)
    >>> templates.shape, scheme.compare(templates[:5], templates).shape
    ((20, 16), (5, 20))
    """

    once_: Mapping[str, np.ndarray] = MappingProxyType({})

    def __init__(self, key: int | Key = 0) -> None:
        self.key = key

    def check_options(self) -> None:
        """Raise ValueError for a bad option. The workflow calls it before any job, and `fit` does too."""

    def learn(self, X: np.ndarray, y: np.ndarray | None, rng: np.random.Generator) -> None:
        """Draw the key's parameters, and learn the rest from training data. A subclass writes it.

        Parameters
        ----------
        X : ndarray of shape (samples, features)
        y : ndarray of shape (samples,), or None
            Each sample's subject, if `fit` was given them.
        rng : numpy.random.Generator
            It follows from the key. Draw from nothing else.
        """
        raise NotImplementedError

    def learn_once(self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
        """Return the arrays that need real features and suit every key. `learn` finds them in `once_`."""
        return {}

    def protect(self, X: np.ndarray) -> np.ndarray:
        """Make each row's template, on its own. A subclass writes it, and its users call `transform`.

        Parameters
        ----------
        X : ndarray of shape (samples, features)

        Returns
        -------
        ndarray of shape (samples, length)
            The length must not depend on the key.
        """
        raise NotImplementedError

    def encode(self, templates: np.ndarray) -> np.ndarray:
        """Return templates as vectors for a learner. Override it if they hold categories, not quantities."""
        return templates

    def compare(self, probes: np.ndarray, references: np.ndarray) -> np.ndarray:
        """Score every probe against every reference: by default, the cosine of centred templates.

        Parameters
        ----------
        probes : array-like of shape (probes, length)
        references : array-like of shape (references, length)
            Both are templates, as `transform` gives them.

        Returns
        -------
        ndarray of shape (probes, references)
            Higher means more alike.
        """
        probes, references = map(self.encode, self._template_arrays(probes, references))
        return cosines(probes - self.centre_, references - self.centre_)

    def _template_arrays(self, probes: ArrayLike, references: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Return both as arrays, and refuse what cannot be this scheme's templates."""
        first, second = np.atleast_2d(probes), np.atleast_2d(references)
        if not first.shape[1:] == second.shape[1:] == getattr(self, "_template_shape", first.shape[1:]):
            raise ValueError(
                "compare takes rows of this scheme's templates, all of one length, not the shapes "
                f"{first.shape} and {second.shape}; pass what `transform` gives"
            )
        return first, second

    def summarise(self, templates: np.ndarray) -> np.ndarray:
        """Return the vectors that the regression attack learns from. Override it if `encode` is very wide."""
        return self.encode(templates)

    def encoded_width(self, features: int) -> int:
        """Return the most values that `encode` gives for so many features. Jobs ask for memory by it."""
        return features

    def summary_width(self, features: int) -> int:
        """Return the most values that `summarise` gives, or a template's length if that is more."""
        return self.encoded_width(features)

    def key_size(self, features: int) -> int:
        """Return about how many numbers `learn` keeps for one key."""
        return features * self.encoded_width(features)

    def reconstructions(self, templates: np.ndarray) -> np.ndarray | None:
        """Return every guess (guesses, samples, features) that an attacker would try, if `invert` exists."""
        invert = getattr(self, "invert", None)
        return invert(templates)[None] if invert else None

    def gradient(self, X: np.ndarray, templates: np.ndarray) -> np.ndarray | None:
        """Optional, for the audit: how each row of X should move to raise its template's log-likelihood."""
        return None

    def distinct_keys(self) -> float:
        """Return `count_keys()`, capped at the number of possible keys, or NaN if the scheme has none."""
        count_keys = getattr(self, "count_keys", None)
        return float(min(count_keys(), KEY_COUNT)) if count_keys else np.nan

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Set the scheme up under its key. Returns self.

        Parameters
        ----------
        X : array-like of shape (samples, features)
        y : array-like of shape (samples,), optional
            Each sample's subject. `Whitened` and adapted `BioHashing` need it.
        """
        self.check_options()
        if y is None:
            features, subjects = validate_data(self, X, dtype=np.float64), None
        else:
            features, subjects = validate_data(self, X, y, dtype=np.float64)
        rng = self.key.stream() if isinstance(self.key, Key) else np.random.default_rng(self.key)
        self.fit_with(features, subjects, rng, {})._forget_training()
        self._fitted_with = self.get_params()
        return self

    def fit_with(
        self, X: np.ndarray, y: np.ndarray | None, rng: np.random.Generator, once: Mapping[str, np.ndarray]
    ) -> Self:
        """Learn from checked features, with these random numbers and what `learn_once` gave. Returns self.

        `SchemeProtector` calls this for every key, on stand-ins. So it keeps `X`, and works out what not
        every key needs only when that is asked for.
        """
        self.once_, self.n_features_in_, self._training = once, X.shape[1], X
        self.learn(np.copy(X), y, rng)
        return self

    @cached_property
    def centre_(self) -> np.ndarray:
        """The mean of the encoded training templates. Only the default `compare` needs it."""
        return self._mean_code(self.protect(self._training))

    def _forget_training(self) -> None:
        """Work out all that `fit_with` left for later, so that the scheme need keep no real features."""
        templates = self.protect(self._training)
        self.centre_, self._template_shape = self._mean_code(templates), np.shape(templates)[1:]
        del self._training

    def _mean_code(self, templates: np.ndarray) -> np.ndarray:
        return self.encode(templates).mean(axis=0)

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Turn features into protected templates.

        Parameters
        ----------
        X : array-like of shape (samples, features)

        Returns
        -------
        ndarray of shape (samples, length)
        """
        check_is_fitted(self)
        now = self.get_params()
        for name, value in getattr(self, "_fitted_with", {}).items():
            if now.get(name) is not value and not np.array_equal(now.get(name), value):
                raise NotFittedError(f"`{name}` has changed since this scheme was fitted: call fit again")
        return self.protect(validate_data(self, X, dtype=np.float64, reset=False))
