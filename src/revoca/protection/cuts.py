"""GA 1: the three cuts of adapted BioHashing."""

from math import sqrt

import numpy as np
from numba import njit

from revoca.learners.closed_form import VARIANCE_FLOOR, gaussian_terms
from revoca.learners.holdout import ROUNDING, ROWS_AT_A_TIME, Holdout, clear_wins
from revoca.search.genetic import SearchResult, evolve
from revoca.search.operators import blend, nudge

LEVELS = np.array([0, 0.33, 0.66, 1])
MUTATION_RATE = 0.1
MUTATION_SIGMA = 0.1


class CutFitness:
    """Validation accuracy of the four-level templates that each triple of cuts makes of `scaled`."""

    def __init__(self, scaled: np.ndarray, holdout: Holdout) -> None:
        self.scaled, self.holdout = scaled, holdout
        # Cuts matter only by their rank among the values, so ranks stand in for both, and key the cache.
        self.values, ranks = np.unique(scaled, return_inverse=True)
        self.ranks = ranks.astype(np.int32).reshape(scaled.shape)[
            np.concatenate([holdout.train, holdout.valid])
        ]
        self.templates = np.empty(self.ranks.shape, np.float32)
        self.known: dict[tuple[int, ...], float] = {}

    def __call__(self, population: np.ndarray) -> np.ndarray:
        triples = list(map(tuple, np.searchsorted(self.values, np.sort(population), side="right").tolist()))
        for triple, cuts in zip(triples, population, strict=True):
            if triple not in self.known:
                self.known[triple] = self._evaluate(triple, cuts)
        return np.array([self.known[triple] for triple in triples])

    def _evaluate(self, triple: tuple[int, ...], cuts: np.ndarray) -> float:
        holdout, starts, wins = self.holdout, self.holdout.starts, 0.0
        means, variances, norms = _quantise(self.ranks, triple, starts, self.templates)
        quadratic, linear, constant = gaussian_terms(means, variances + VARIANCE_FLOOR)
        shift, scale = constant.sum(axis=1) + holdout.log_priors, 1 / np.sqrt(norms[: starts[-1]] + 1e-30)
        train, valid = self.templates[: starts[-1]], self.templates[starts[-1] :]
        for first in range(0, len(valid), ROWS_AT_A_TIME):
            rows, energy = valid[first : first + ROWS_AT_A_TIME], norms[len(train) + first :]
            doubt = ROUNDING * np.sqrt(energy)
            wins += clear_wins(rows @ train.T, scale, np.zeros_like(scale), starts[first:], doubt)
            scores, doubt = rows**2 @ quadratic.T + rows @ linear.T, ROUNDING * (energy + rows.shape[1])
            wins += clear_wins(scores, np.ones_like(shift), shift, holdout.one_each[first:], doubt)
        if np.isnan(wins):
            return holdout.accuracy(LEVELS[sum(self.scaled > cut for cut in cuts)])
        return wins / (2 * len(valid))


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc"})
def _quantise(
    ranks: np.ndarray, cuts: tuple[int, ...], starts: np.ndarray, templates: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Fill `templates`, standardised; return the classes' means and variances, and the rows' squared norms.

    The levels are taken in hundredths, which standardising undoes, so that all their sums are exact.
    """
    classes, rows, length = len(starts) - 1, starts[-1], ranks.shape[1]
    a, b, c = np.int32(cuts[0]), np.int32(cuts[1]), np.int32(cuts[2])
    step, last_step, zero = np.float32(33), np.float32(34), np.float32(0)

    def level(rank: int) -> np.float32:
        lower = (step if rank >= a else zero) + (step if rank >= b else zero)
        return lower + (last_step if rank >= c else zero)

    sums, squares = np.zeros((classes, length), np.float32), np.zeros((classes, length), np.float32)
    total, total_squares = np.zeros(length), np.zeros(length)
    for k in range(classes):
        for i in range(starts[k], starts[k + 1]):
            for j in range(length):
                value = level(ranks[i, j])
                sums[k, j] += value
                squares[k, j] += value * value
        for j in range(length):
            total[j] += sums[k, j]
            total_squares[j] += squares[k, j]
    mean, scale = np.empty(length, np.float32), np.empty(length, np.float32)
    for j in range(length):
        mean[j], scale[j] = total[j] / rows, 1 / (sqrt(rows * total_squares[j] - total[j] ** 2) / rows or 100)

    norms = np.empty(len(ranks), np.float32)
    for i in range(len(ranks)):
        norm = zero
        for j in range(length):
            templates[i, j] = (level(ranks[i, j]) - mean[j]) * scale[j]
            norm += templates[i, j] * templates[i, j]
        norms[i] = norm
    for k in range(classes):
        count = np.float32(starts[k + 1] - starts[k])
        for j in range(length):
            shrink = scale[j] / count
            squares[k, j] = (count * squares[k, j] - sums[k, j] * sums[k, j]) * shrink * shrink
            sums[k, j] = (sums[k, j] - count * mean[j]) * shrink
    return sums, squares, norms


def search_cuts(
    scaled: np.ndarray,
    subjects: np.ndarray,
    rng: np.random.Generator,
    *,
    population: int,
    generations: int,
    crossover: float,
    tournament: int,
) -> SearchResult:
    """Return the best cuts for training projections in [0, 1]. An individual's genes are in no order."""
    return evolve(
        CutFitness(scaled, Holdout(subjects, rng)),
        _most_even_first(rng.random((population, 3)), scaled),
        cross=blend,
        mutate=lambda children, _, rng: nudge(children, MUTATION_RATE, MUTATION_SIGMA, rng),
        rng=rng,
        generations=generations,
        crossover=crossover,
        tournament=tournament,
    )


def _most_even_first(population: np.ndarray, scaled: np.ndarray) -> np.ndarray:
    """Return the population with the cuts that fill the levels most evenly first.

    Ties in fitness go to the earlier individual, and on easy data most are perfect, even with empty levels.
    """
    below = np.searchsorted(np.sort(scaled, axis=None), np.sort(population))
    counts = np.diff(below, prepend=0, append=scaled.size)
    return population[np.argsort((counts**2).sum(axis=1), kind="stable")]
