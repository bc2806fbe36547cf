"""Several traits as one vector, in which each counts alike."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy.linalg import block_diag

from revoca.learned import Learned
from revoca.protection.base.population import subject_means
from revoca.protection.base.protector import checked_features

# How much to damp the directions in which everyone's samples vary most, which an attacker would try first,
# and those in which one person's do.
_TOTAL, _WITHIN = 0.1, 0.3


class JoinedSpace(Learned):
    """Centres each trait, whitens it a little, and scales it to its share of unit length.

    Attributes
    ----------
    mean_ : ndarray of shape (features,)
    traits_ : ndarray of shape (traits,)
        The length of each trait in a row of features.
    axes_, gains_ : ndarray of shape (axes, features) and (axes,)
        Orthonormal directions, each within one trait, and the factor that whitening scales each by.
    """

    def fit(self, traits: Sequence[np.ndarray], y: np.ndarray) -> Self:
        X = np.hstack(traits, dtype=np.float64)
        self.mean_, self.traits_ = X.mean(axis=0), np.array([np.shape(trait)[1] for trait in traits])
        axes, gains = zip(
            *(_whitening(trait, y) for trait in self.split(self._unit(X - self.mean_))), strict=True
        )
        self.axes_, self.gains_ = block_diag(*axes), np.concatenate(gains)
        return self

    def embed(self, X: np.ndarray) -> np.ndarray:
        """Return the embeddings of features (samples, features). A trait at the mean becomes zeros."""
        X = checked_features(X, len(self.mean_))
        return self._unit(self._scaled(X - self.mean_, self.gains_))

    def features(self, embedded: np.ndarray) -> np.ndarray:
        """Return features that have these embeddings, but for the length of each trait."""
        return self.mean_ + self._scaled(embedded, 1 / self.gains_) * max(1, np.linalg.norm(self.mean_))

    def split(self, X: np.ndarray) -> list[np.ndarray]:
        """Return the columns of each trait."""
        return np.split(X, np.cumsum(self.traits_)[:-1], axis=-1)

    def _scaled(self, X: np.ndarray, gains: np.ndarray) -> np.ndarray:
        return X + (X @ self.axes_.T * (gains - 1)) @ self.axes_

    def _unit(self, X: np.ndarray) -> np.ndarray:
        parts = []
        for trait, mean in zip(self.split(X), self.split(self.mean_), strict=True):
            norms = np.linalg.norm(trait, axis=1, keepdims=True)
            parts.append(trait / np.where(norms > 1e-9 * np.linalg.norm(mean), norms, np.inf))  # not rounding
        return np.hstack(parts) / np.sqrt(len(parts))


def _whitening(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the axes and gains of (1 + _TOTAL T + _WITHIN W) ** -0.5. T and W have mean variance 1."""
    means, labels, _ = subject_means(X, y)
    roots = [
        rows * np.sqrt(weight * X.shape[1]) / max(np.linalg.norm(rows), 1e-6)
        for weight, rows in ((_TOTAL, X), (_WITHIN, X - means[labels]))
    ]
    _, values, axes = np.linalg.svd(np.vstack(roots), full_matrices=False)
    return axes, 1 / np.sqrt(1 + values**2)
