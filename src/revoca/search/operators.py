"""Crossovers and mutations over whole populations."""

import numpy as np
from numba import njit


def blend(
    population: np.ndarray, mothers: np.ndarray, fathers: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """BLX-0.5: each gene falls between its parents', or up to half their distance beyond, within [0, 1]."""
    first, second = population[mothers], population[fathers]
    return np.clip(first + rng.uniform(-0.5, 1.5, first.shape) * (second - first), 0, 1)


def one_point(
    population: np.ndarray, mothers: np.ndarray, fathers: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The mother's genes up to a random cut, and the father's from there on."""
    genes = population.shape[1]
    cuts = rng.integers(1, max(genes, 2), size=len(mothers))
    return np.where(np.arange(genes) < cuts[:, None], population[mothers], population[fathers])


def mutated_genes(count: int, rate: float, rng: np.random.Generator) -> np.ndarray:
    """Which of `count` genes mutate, each with probability `rate`. Only those cost a random number."""
    if not 0 < rate < 1:
        return np.arange(count if rate else 0)
    batches, reached = [], -1
    while reached < count:  # the gaps between mutated genes are geometric
        gaps = rng.standard_exponential(int(1.1 * rate * count) + 16) / -np.log1p(-rate)
        batches.append(reached + np.cumsum(np.minimum(gaps, count).astype(np.int64) + 1))
        reached = batches[-1][-1]
    genes = np.concatenate(batches)
    return genes[: np.searchsorted(genes, count)]


def nudge(children: np.ndarray, rate: float, sigma: float, rng: np.random.Generator) -> None:
    """Add Gaussian noise to a share of the genes, within [0, 1]."""
    at = mutated_genes(children.size, rate, rng)
    children.put(at, np.clip(children.take(at) + rng.normal(0, sigma, len(at)), 0, 1))


def redraw(children: np.ndarray, rate: float, rng: np.random.Generator) -> None:
    """Draw a share of the genes anew from [0, 1]."""
    genes, at = children.ravel("K"), 0
    while at < len(genes) and rate > 0:
        count = int(1.1 * rate * len(genes)) + 16
        gaps, values = rng.standard_exponential(count, np.float32), rng.random(count, np.float32)
        at = _scatter(genes, at, gaps, -1 / np.log1p(-rate) if rate < 1 else 0.0, values)


@njit(cache=True, nogil=True)
def _scatter(genes: np.ndarray, at: int, gaps: np.ndarray, scale: float, values: np.ndarray) -> int:
    for i in range(len(gaps)):
        at += int(gaps[i] * scale)
        if at >= len(genes):
            break
        genes[at] = values[i]
        at += 1
    return at


def flip(children: np.ndarray, rate: float, rng: np.random.Generator) -> None:
    """Flip a share of the bits."""
    at = mutated_genes(children.size, rate, rng)
    children.put(at, ~children.take(at))
