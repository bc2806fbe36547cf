"""The fitness of GA 1 and GA 2: the mean accuracy of 1-NN and naive Bayes on one held-out sample a subject.

A fitness asks only whether the true subject comes first. `clear_wins` settles that in single precision, and
gives up when a rival is within rounding error; `Holdout` then decides in double.
"""

import numpy as np
from numba import njit

from revoca.learners.closed_form import first_best, naive_bayes, nearest_neighbour, standardise

ROUNDING = 1e-5  # of a score's scale: some ten times the error of a long single-precision product
ROWS_AT_A_TIME = 256


class Holdout:
    """A split of training rows, in which row `valid[k]` is the held-out sample of the k-th subject.

    Attributes
    ----------
    train, valid : ndarray of row numbers
        `train` is sorted by subject.
    labels : ndarray
        The subject of each `train` row, from 0.
    starts : ndarray
        Subject k has ``train[starts[k]:starts[k + 1]]``.
    one_each : ndarray
        The same for a table with one entry for each subject.
    """

    def __init__(self, subjects: np.ndarray, rng: np.random.Generator) -> None:
        _, labels, counts = np.unique(subjects, return_inverse=True, return_counts=True)
        if counts.min() < 2:
            raise ValueError("every subject needs two samples or more, as one is held out")
        order = np.argsort(labels, kind="stable")
        held_out = np.cumsum(counts) - 1 - rng.integers(counts)
        self.train, self.valid = np.delete(order, held_out), order[held_out]
        self.labels = labels[self.train]
        self.starts = np.concatenate([[0], np.cumsum(counts - 1)])
        self.log_priors = np.log(counts - 1).astype(np.float32)
        self.one_each = np.arange(len(counts) + 1)

    def accuracy(self, X: np.ndarray) -> float:
        """Return the fitness of the templates X, which have a row for every sample."""
        train, valid = standardise(X[self.train], X[self.valid])
        return (self.neighbour_wins(train, valid) + self.bayes_wins(train, valid)) / (2 * len(valid))

    def neighbour_wins(self, train: np.ndarray, valid: np.ndarray) -> int:
        return (nearest_neighbour(train, self.labels, valid) == self.one_each[:-1]).sum()

    def bayes_wins(self, train: np.ndarray, valid: np.ndarray) -> int:
        return (first_best(naive_bayes(train, self.labels, valid)) == self.one_each[:-1]).sum()


@njit(cache=True, nogil=True, fastmath={"contract"})
def clear_wins(
    scores: np.ndarray, scale: np.ndarray, shift: np.ndarray, starts: np.ndarray, doubt: np.ndarray
) -> float:
    """Return how many rows of ``scores * scale + shift`` peak within their own columns. Spoils `scores`.

    Row i's own columns begin at ``starts[i]``. The result is NaN if a best rival is within `doubt` of them.
    """
    wins = 0.0
    for i in range(len(scores)):
        best = np.float32(-np.inf)
        for j in range(starts[i], starts[i + 1]):
            best, scores[i, j] = max(best, scores[i, j] * scale[j] + shift[j]), -np.inf
        close, above, low, high = False, False, best - doubt[i], best + doubt[i]
        for j in range(len(scale)):
            score = scores[i, j] * scale[j] + shift[j]
            close, above = close | (score >= low), above | (score > high)
        wins += 0.0 if above else np.nan if close else 1.0
    return wins


@njit(cache=True, nogil=True, fastmath={"contract"})
def update_scores(scores: np.ndarray, left: np.ndarray, right: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """Return ``scores + left.T * signs @ right``. Most signs are 0."""
    result, changed = np.empty(scores.shape, np.float32), signs.nonzero()[0]
    for i in range(len(scores)):
        for j in range(scores.shape[1]):
            result[i, j] = scores[i, j]
        for term in changed:
            weight = signs[term] * left[term, i]
            for j in range(scores.shape[1]):
                result[i, j] += weight * right[term, j]
    return result
