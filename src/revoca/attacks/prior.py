"""What an attacker knows before stealing anything: other people's features."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from revoca.protection.base.population import Population, subject_means

T = TypeVar("T")
_BLOCK = 200
_SHRINKAGES = np.array([0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1])
_FOLDS, _MOST_ROWS = 4, 2000


class Prior:
    """Other people's features, and a Gaussian that is fitted to them.

    Parameters
    ----------
    features : ndarray of shape (samples, features)
    subjects : ndarray of shape (samples,)
    traits : sequence of int
        The length of each trait in a row, or empty if there is one trait.
    centre : ndarray of shape (features,)
        The mean that the protector was fitted with.
    rng : numpy.random.Generator
        The source of `examples`.
    lessons : int
        How many examples an attack should learn from, unless a wide record needs more.

    Attributes
    ----------
    trait : ndarray of shape (features,)
        The trait of each column.
    means : ndarray of shape (subjects, features)
    mean, spread : ndarray of shape (features,)
        Each feature's mean and standard deviation.
    """

    def __init__(
        self,
        features: np.ndarray,
        subjects: np.ndarray,
        traits: Sequence[int],
        centre: np.ndarray,
        rng: np.random.Generator,
        lessons: int = 2000,
    ) -> None:
        self.features, self.subjects, self.centre = np.asarray(features, np.float64), subjects, centre
        self.lessons = lessons
        self.trait = np.repeat(np.arange(len(traits) or 1), traits or len(centre))
        self.means = subject_means(self.features, subjects)[0]
        self.mean, spread = self.features.mean(axis=0), self.features.std(axis=0)
        self.spread = spread.clip(1e-6 * spread.max() or 1)
        self._rng, self._examples, self._remembered = rng, list[np.ndarray](), dict[object, Any]()

    @classmethod
    def of_features(cls, features: np.ndarray, rng: np.random.Generator) -> Self:
        """Return the prior of one trait's features, with each row taken as a subject of its own."""
        return cls(features, np.arange(len(features)), (), features.mean(axis=0), rng)

    def examples(self, count: int) -> np.ndarray:
        """Return a copy of the first `count` of a fixed series of made-up samples, to learn from."""
        while len(self._examples) * _BLOCK < count:
            self._examples.append(self.mean + self.deviations(_BLOCK, self._rng))
        return np.vstack(self._examples[: -(-count // _BLOCK)])[:count]

    def deviations(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Return new made-up samples (count, features), less the mean."""
        apart, shared = self._factors
        drawn = rng.standard_normal((count, len(apart) + len(shared)))
        return drawn[:, : len(apart)] * apart + drawn[:, len(apart) :] @ shared

    def people(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Return new made-up people's mean features (count, features), to guess with."""
        return self._people.draw(count, 1, rng)

    def near(self, X: np.ndarray, cosine: float, rng: np.random.Generator) -> np.ndarray:
        """Return for each row a made-up sample that has about this cosine with it, around the mean."""
        centred, aside = X - self.mean, self.deviations(len(X), rng)
        aside *= np.linalg.norm(centred, axis=1, keepdims=True) / np.linalg.norm(aside, axis=1, keepdims=True)
        return self.mean + cosine * centred + (1 - cosine**2) ** 0.5 * aside

    def alone(self, samples: np.ndarray, trait: int) -> np.ndarray:
        """Return one trait of the samples, with the mean for the rest."""
        return np.where(self.trait == trait, samples, self.centre)

    def remember(self, name: object, learn: Callable[[], T]) -> T:
        """Return what `learn` gave when this name was first asked for, so that attacks can share it."""
        if name not in self._remembered:
            self._remembered[name] = learn()
        return self._remembered[name]

    @cached_property
    def covariance(self) -> np.ndarray:
        apart, shared = self._factors
        return shared.T @ shared + np.diag(apart**2)

    @cached_property
    def within(self) -> np.ndarray:
        """The covariance of one person's samples."""
        means, labels, counts = subject_means(self.features, self.subjects)
        deviations = self.features - means[labels]
        measured = deviations.T @ deviations / max(1, len(labels) - len(counts))
        return (1 - self._shrinkage) * measured + self._shrinkage * np.diag(measured.diagonal())

    @cached_property
    def precision(self) -> np.ndarray:
        return np.linalg.inv(self.covariance)

    @cached_property
    def _shrinkage(self) -> float:
        stride = -(-len(self.features) // _MOST_ROWS)
        return _best_shrinkage((self.features[::stride] - self.mean) / self.spread, self.subjects[::stride])

    @cached_property
    def _factors(self) -> tuple[np.ndarray, np.ndarray]:
        """Return each feature's own deviation, and a root of the rest of the covariance."""
        standard, shrinkage = (self.features - self.mean) / self.spread, self._shrinkage
        shared = np.linalg.qr(standard, mode="r") * np.sqrt((1 - shrinkage) / len(standard))
        return np.sqrt(shrinkage) * self.spread, shared * self.spread

    @cached_property
    def _people(self) -> Population:
        return Population().fit(self.means)


def _best_shrinkage(standard: np.ndarray, subjects: np.ndarray) -> float:
    """Return the share of plain noise in the covariance under which unseen subjects are likeliest.

    A formula such as Ledoit and Wolf's takes every sample for a new person, and so shrinks too little.
    """
    folds = np.unique(subjects, return_inverse=True)[1] % _FOLDS
    if not folds.any():
        return 1.0
    loss, noise = np.zeros(len(_SHRINKAGES)), _SHRINKAGES[:, None]
    for fold in np.unique(folds):
        seen, unseen = standard[folds != fold], standard[folds == fold]
        _, values, axes = np.linalg.svd(seen, full_matrices=False)
        along = np.square(unseen @ axes.T).mean(axis=0)
        variances = (1 - noise) * values**2 / len(seen) + noise
        loss += (along / variances + np.log(variances)).sum(axis=1)
        loss += (np.square(unseen).mean(axis=0).sum() - along.sum()) / _SHRINKAGES
        loss += (standard.shape[1] - len(axes)) * np.log(_SHRINKAGES)
    return float(_SHRINKAGES[loss.argmin()])


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """Return each row scaled to length 1. A row of zeros stays."""
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True).clip(1e-30)
