"""Crossovers and mutations over whole populations."""

import numpy as np


def blend(
    population: np.ndarray, mothers: np.ndarray, fathers: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Return children by BLX-0.5: genes between the parents', or half their distance beyond, in [0, 1]."""
    first, second = population[mothers], population[fathers]
    return np.clip(first + rng.uniform(-0.5, 1.5, first.shape) * (second - first), 0, 1)


def one_point(
    population: np.ndarray, mothers: np.ndarray, fathers: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Return children with the mother's genes up to a random cut, and the father's from there on."""
    children, cuts = population[mothers], rng.integers(1, max(population.shape[1], 2), size=len(mothers))
    for child, father, cut in zip(children, fathers, cuts, strict=True):
        child[cut:] = population[father, cut:]
    return children


def mutated_genes(count: int, rate: float, rng: np.random.Generator) -> np.ndarray:
    """Return which of `count` genes mutate, each with probability `rate`. Only those cost a draw."""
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
    at = mutated_genes(children.size, rate, rng)
    children.put(at, rng.random(len(at)))


def flip(children: np.ndarray, rate: float, rng: np.random.Generator) -> None:
    """Flip a share of the bits."""
    at = mutated_genes(children.size, rate, rng)
    children.put(at, ~children.take(at))
