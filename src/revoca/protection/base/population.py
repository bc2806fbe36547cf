"""People's features as a Gaussian: all that a new key, or an attacker, needs of the training set."""

from typing import Self

import numpy as np
from sklearn.covariance import ledoit_wolf_shrinkage

from revoca.learned import Learned

_LEAST_SHRINKAGE = 0.1  # keeps the directions that the known samples miss


class Population(Learned):
    """A mean, and shrunk covariances between subjects and within one. It keeps no sample.

    Attributes
    ----------
    mean_ : ndarray of shape (features,)
    between_, within_ : ndarray of shape (1 + at most features, features)
        Row 0 is each feature's own deviation. The other rows are a root of the rest of the covariance.
    """

    def fit(self, X: np.ndarray, y: np.ndarray | None = None) -> Self:
        """Learn the moments. Without `y`, each row is a subject of its own. Returns self."""
        self.mean_, spread = X.mean(axis=0), X.std(axis=0)
        standard = (X - self.mean_) / np.where(spread > 0, spread, 1)
        # For white features, such as ICA's, the estimate is 0 / 0, and rounding would choose between 0 and 1.
        shrinkage = np.clip(ledoit_wolf_shrinkage(standard, assume_centered=True) or 1, _LEAST_SHRINKAGE, 1)

        def factors(deviations: np.ndarray) -> np.ndarray:
            apart = np.sqrt(shrinkage * np.square(deviations).sum(axis=0))
            shared = np.sqrt(1 - shrinkage) * np.linalg.qr(deviations, mode="r")
            return np.vstack([apart, shared]) * spread / np.sqrt(len(X))

        means, labels, counts = subject_means(standard, np.arange(len(X)) if y is None else y)
        between, within = means * np.sqrt(counts)[:, None], standard - means[labels]
        if 0 < (lone := np.sum(counts == 1)) < len(counts) and between.any():
            # A lone sample shows no spread within its subject, which then passes for spread between subjects.
            hidden = lone / (len(X) - lone)
            between *= np.sqrt(max(0, 1 - hidden * np.square(within).sum() / np.square(between).sum()))
            within *= np.sqrt(1 + hidden)
        self.between_, self.within_ = factors(between), factors(within)
        return self

    def draw(self, subjects: int, samples: int, rng: np.random.Generator) -> np.ndarray:
        """Return made-up people's features (subjects x samples, features), subject by subject."""

        def deviations(factors: np.ndarray, count: int) -> np.ndarray:
            drawn = rng.standard_normal((count, len(self.mean_)))
            shared = rng.standard_normal((count, len(factors) - 1))
            drawn *= factors[0]
            if factors[1:].any():  # lone samples leave none within a subject
                drawn += shared @ factors[1:]
            return drawn

        people = deviations(self.between_, subjects)
        people += self.mean_
        drawn = deviations(self.within_, subjects * samples).reshape(subjects, samples, len(self.mean_))
        drawn += people[:, None]
        return drawn.reshape(-1, len(self.mean_))


def subject_means(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each subject's mean, each row's position among the subjects, and each subject's row count."""
    _, labels, counts = np.unique(y, return_inverse=True, return_counts=True)
    sums = np.zeros((len(counts), X.shape[1]))
    np.add.at(sums, labels, X)
    return sums / counts[:, None], labels, counts
