"""95% intervals: a bootstrap over subjects and keys, widened by what a bootstrap cannot see."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

TAIL = 0.025  # the chance that is left beyond each end


class Estimate(NamedTuple):
    """A value, its 95% interval, and what chance alone would give."""

    value: float
    low: float = np.nan
    high: float = np.nan
    baseline: float = np.nan


def interval(draws: np.ndarray, *, units: int = 0, baseline: float = np.nan, tail: float = TAIL) -> Estimate:
    """The interval of a statistic, from its value in the sample, ``draws[0]``, and in each resample.

    A bootstrap never draws a worse subject than it saw, so at low error rates its interval is far too
    narrow. For a rate, give `units`, the number of independent subjects behind it: the percentile interval
    is then joined with `exact_bounds`.
    """
    value, drawn = float(draws[0]), draws[1:][np.isfinite(draws[1:])]
    if np.isnan(value) or not drawn.size:
        return Estimate(value, baseline=float(baseline))
    low, high = np.quantile(drawn, [tail, 1 - tail])
    if units:
        floor, ceiling = exact_bounds(value, drawn.var(), units, tail)
        low, high = min(low, floor), max(high, ceiling)
    return Estimate(value, float(low), float(high), float(baseline))


def exact_bounds(rate: float, variance: float, units: int, tail: float = TAIL) -> tuple[float, float]:
    """Bounds that allow for one subject more, who fails never or always. `variance` is that of `rate`.

    Where each subject either fails or does not, the variance is rate (1 - rate) / units, and these are
    Clopper and Pearson's exact binomial bounds. Errors that are spread over subjects give narrower ones.
    """

    def lower(mean: float) -> float:
        return float(special.betaincinv(*_beta(mean, variance, units), tail)) if mean > 0 else 0.0

    return lower(rate), 1 - lower(1 - rate)


def binomial_bounds(rate: float, trials: int) -> tuple[float, float]:
    """Return Clopper and Pearson's bounds of a rate over so many independent trials."""
    return exact_bounds(rate, rate * (1 - rate) / trials, trials)


def _beta(rate: float, variance: float, units: int) -> tuple[float, float]:
    """The beta distribution that has the moments of a rate once a subject at 0 is added to it."""
    variance = min(variance * units / (units + 1), rate * (1 - rate))
    mean = rate * units / (units + 1)
    spread = (variance + (rate / (units + 1)) ** 2) * units / (units + 2)
    weight = mean * (1 - mean) / spread - 1
    return mean * weight, (1 - mean) * weight


class Bootstrap:
    """Resamples of the subjects and of the keys. One serves every method, so that differences are paired.

    A result is a mean over runs: each split of the subjects, under each of its `keys` keys in turn.

    Attributes
    ----------
    counts : ndarray of shape (1 + resamples, highest subject + 1)
        How often each subject counts. Row 0 is the sample itself.
    """

    def __init__(
        self,
        subjects: np.ndarray,
        resamples: int,
        rng: np.random.Generator,
        *,
        splits: int = 1,
        keys: int = 1,
    ) -> None:
        counts = np.zeros((1 + resamples, subjects.max() + 1), np.uint8)
        counts[0, subjects] = 1
        for row in counts[1:]:
            chosen = subjects[rng.integers(len(subjects), size=len(subjects))]
            row[:] = np.bincount(chosen, minlength=len(row))
        self.counts = np.asfortranarray(counts)  # it is read subject by subject
        # Drawing one key fewer than there are undoes the bootstrap's narrowness on few values.
        drawn = rng.multinomial(max(1, keys - 1), np.full(keys, 1 / keys), (resamples, splits))
        self._runs = np.vstack([np.ones(splits * keys), drawn.reshape(resamples, splits * keys)]).T

    def pool(self, runs: Sequence[np.ndarray], sizes: Sequence[int] | None = None) -> np.ndarray:
        """The mean over runs of arrays (draws, ...), weighted by `sizes` if given.

        A run that has only NaN in a draw, as none of its subjects was drawn, does not count in it.
        """
        values = np.reshape(runs, (*self._runs.shape, -1))
        present = ~np.isnan(values).all(axis=2)
        weights = (self._runs * present * np.reshape(1 if sizes is None else sizes, (-1, 1)))[..., None]
        with np.errstate(invalid="ignore"):
            mean = np.where(weights > 0, weights * values, 0).sum(axis=0) / weights.sum(axis=0)
        return mean.reshape(runs[0].shape)

    def means(
        self, totals: np.ndarray, sizes: np.ndarray, first: np.ndarray, second: np.ndarray
    ) -> np.ndarray:
        """(draws, k): the mean of a trial's values, from their `totals` (pairs, k) over pairs of subjects.

        A pair has `sizes` trials. It counts as often as its subject, or as the product of its two.
        """
        weights = self.counts[:, first] * np.where(first == second, 1.0, self.counts[:, second])
        with np.errstate(invalid="ignore"):
            return weights @ totals / (weights @ sizes)[:, None]
