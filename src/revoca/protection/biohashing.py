"""BioHashing: keyed orthonormal projections, then quantisation."""

from functools import cached_property
from typing import Literal

import numpy as np
from sklearn.base import clone

from revoca.errors import InputError
from revoca.protection.base.keys import KEY_COUNT, Key
from revoca.protection.base.scheme import Scheme, require_range
from revoca.protection.cuts import LEVELS, search_cuts
from revoca.protection.orthonormal import orthonormal_columns

_QUARTILES = np.array([0.25, 0.5, 0.75])
_MOST_SUBJECTS, _MOST_SAMPLES = 100, 7  # that `learn_once` searches on: the size of the paper's study


class BioHashing(Scheme):
    """Project on keyed orthonormal vectors, scale each projection to [0, 1] and quantise it.

    Parameters
    ----------
    key : int or Key
        Seeds all that is random in the scheme.
    variant : {"adapted", "quartiles", "binary"}
        Four levels at cuts that a genetic algorithm, GA 1, finds (`fit` then needs the subjects); four levels
        at each projection's training quartiles; or two at its median.
    fraction : float
        The template's length, m, as a share of the number of features, n.
    population, generations, tournament : int
        GA 1's candidates, its rounds, and how many candidates compete to be a parent.
    crossover : float
        The chance that GA 1 mixes two parents.

    Attributes
    ----------
    projection_ : ndarray of shape (n, m)
    low_, span_ : ndarray of shape (m,)
        The training range of each projection.
    cuts_ : ndarray of shape (levels - 1, m)
    levels_ : ndarray of shape (levels,)
    history_ : ndarray of shape (generations + 1, 2)
        GA 1's best and mean fitness; empty for the other variants.

    References
    ----------
    Canuto, Pintro and Fairhurst, "Genetic Algorithm and Ensemble Systems for Multi-biometric Cancellable
    Recognition".

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(20, 100))
    >>> BioHashing(key=1, variant="binary", fraction=0.5).fit_transform(X).shape
    (20, 50)
    """

    config_name = "biohashing"

    def __init__(
        self,
        key: int | Key = 0,
        *,
        variant: Literal["adapted", "quartiles", "binary"] = "adapted",
        fraction: float = 1.0,
        population: int = 250,
        generations: int = 50,
        crossover: float = 0.8,
        tournament: int = 3,
    ) -> None:
        self.key = key
        self.variant = variant
        self.fraction = fraction
        self.population = population
        self.generations = generations
        self.crossover = crossover
        self.tournament = tournament

    def check_options(self) -> None:
        if self.variant not in ("adapted", "quartiles", "binary"):
            raise InputError(f"variant must be adapted, quartiles or binary, not {self.variant!r}")
        if not 0 < self.fraction <= 1:
            raise InputError(f"fraction must be above 0 and at most 1, not {self.fraction!r}")
        require_range("population", self.population, 2, 10_000)
        require_range("generations", self.generations, 0, 100_000)
        require_range("crossover", self.crossover, 0, 1)
        require_range("tournament", self.tournament, 1, 100)

    def learn(self, X: np.ndarray, y: np.ndarray | None, rng: np.random.Generator) -> None:
        length = max(1, round(self.fraction * X.shape[1]))
        self.projection_ = orthonormal_columns(X.shape[1], length, rng)
        projected = X @ self.projection_
        span = np.ptp(projected, axis=0)
        self.low_, self.span_ = projected.min(axis=0), np.where(span > 0, span, 1)
        scaled = self._scale(projected)

        self.levels_, self.history_ = LEVELS, np.empty((0, 2))
        if self.variant == "binary":
            self.levels_, self.cuts_ = np.array([0.0, 1.0]), np.quantile(scaled, [0.5], axis=0)
        elif self.variant == "quartiles" or self.once_:
            ordered = np.sort(scaled.T)  # quantiles are found faster so, and every record's key needs them
            self.cuts_ = np.quantile(ordered, self.once_.get("quantiles", _QUARTILES), axis=1)
        elif y is None:
            raise InputError("adapted BioHashing tunes its cuts on the subjects: call fit(X, y)")
        else:
            found = search_cuts(
                scaled,
                y,
                rng,
                population=self.population,
                generations=self.generations,
                crossover=self.crossover,
                tournament=self.tournament,
            )
            self.cuts_, self.history_ = np.repeat(np.sort(found.best)[:, None], length, axis=1), found.history

        self.mean_ = X.mean(axis=0)

    @cached_property
    def offsets_(self) -> np.ndarray:
        """The result of `_offsets`. Only `invert` needs it, so enrolling does not pay for it."""
        return self._offsets()

    def _forget_training(self) -> None:
        self.offsets_ = self._offsets()
        super()._forget_training()

    def learn_once(self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
        """Return GA 1's cuts, as quantiles of the projections, which suit every key alike."""
        if self.variant != "adapted":
            return {}
        subjects, counts = np.unique(y, return_counts=True)
        chosen = [np.flatnonzero(y == s)[:_MOST_SAMPLES] for s in subjects[counts > 1][:_MOST_SUBJECTS]]
        if len(chosen) < 2:  # nobody to tell apart
            return {"quantiles": _QUARTILES}
        rows = np.concatenate(chosen)
        tuned = clone(self).set_params(key=int(rng.integers(2**32))).fit(X[rows], y[rows])
        scaled = tuned._scale(X[rows] @ tuned.projection_)
        return {"quantiles": np.array([np.mean(scaled <= cut) for cut in tuned.cuts_])}

    def protect(self, X: np.ndarray) -> np.ndarray:
        return self.levels_.take(self._levels(self._scale(X @ self.projection_)))

    def invert(self, templates: np.ndarray) -> np.ndarray:
        """Return features by putting each level at the mean of its training projections."""
        pairs = zip(self.levels_, self.offsets_, strict=True)
        return self.mean_ + sum((templates == level) * offset for level, offset in pairs) @ self.projection_.T

    def count_keys(self) -> float:
        return KEY_COUNT

    def _offsets(self) -> np.ndarray:
        """Return (levels, m): how far from their mean the training projections at each level lie."""
        projected = self._training @ self.projection_
        offsets, levels = projected - projected.mean(axis=0), self._levels(self._scale(projected))
        members = (levels == level for level in range(len(self.levels_)))
        return np.array([(offsets * has).sum(axis=0) / has.sum(axis=0).clip(1) for has in members])

    def _levels(self, scaled: np.ndarray) -> np.ndarray:
        return np.array([scaled > cut for cut in self.cuts_]).sum(axis=0, dtype=np.uint8)

    def _scale(self, projected: np.ndarray) -> np.ndarray:
        scaled = projected - self.low_
        scaled /= self.span_
        return scaled.clip(0, 1, out=scaled)
