"""An attack's outcome in each trial, summed over pairs of subjects, which is all that a bootstrap needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from revoca.evaluation.pairs import renumber
from revoca.metrics.intervals import Bootstrap, Estimate, interval
from revoca.protocol.trials import Trials


@dataclass(frozen=True)
class Tally:
    """For each pair of subjects: the two, their number of trials, and those trials' `totals` (pairs, k)."""

    reference: np.ndarray
    probe: np.ndarray
    sizes: np.ndarray
    totals: np.ndarray

    @classmethod
    def of(cls, trials: Trials, values: np.ndarray) -> Self:
        """The sums of one value for each trial."""
        reference, probe, pair = _pairs(trials)
        return cls(reference, probe, np.bincount(pair), np.bincount(pair, values)[:, None])

    @classmethod
    def histogram(cls, trials: Trials, bins: np.ndarray, count: int) -> Self:
        """The number of trials in each of `count` bins, given the bin of each."""
        reference, probe, pair = _pairs(trials)
        totals = np.bincount(pair * count + bins, minlength=len(probe) * count).reshape(-1, count)
        return cls(reference, probe, np.bincount(pair), totals.astype(float))

    @property
    def mated(self) -> np.ndarray:
        return self.reference == self.probe


def pooled_means(runs: Sequence[Tally], bootstrap: Bootstrap, *, mated: bool) -> np.ndarray:
    """(draws, k): the mean over all runs' mated trials, or over their non-mated ones."""
    means, sizes = [], []
    for run in runs:
        side = run.mated == mated
        means.append(bootstrap.means(run.totals[side], run.sizes[side], run.reference[side], run.probe[side]))
        sizes.append(int(run.sizes[side].sum()))
    return bootstrap.pool(means, sizes)


def success(runs: Sequence[Tally], bootstrap: Bootstrap, *, rate: bool = True) -> Estimate:
    """The mean against the right person, over the baseline of that against the wrong one."""
    wrong = [(run.totals[~run.mated].sum(), run.sizes[~run.mated].sum()) for run in runs]
    total, size = np.sum(wrong, axis=0)
    targets = len(np.unique(np.concatenate([run.probe[run.mated] for run in runs])))
    draws = pooled_means(runs, bootstrap, mated=True)[:, 0]
    return interval(draws, units=targets if rate else 0, baseline=total / size if size else np.nan)


def _pairs(trials: Trials) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    subjects = int(trials.probe.max(initial=0)) + 1
    codes, pair = renumber(trials.reference.astype(np.int64) * subjects + trials.probe)
    return *np.divmod(codes, subjects), pair
