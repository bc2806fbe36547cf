"""GA 3: a weight for each member and class."""

from functools import reduce
from math import ceil, prod
from typing import Literal

import numpy as np

from revoca.ensemble.lanes import LANES
from revoca.ensemble.weight_loops import GROUP, RankedOutputs, evolve_weights, gather_outputs
from revoca.search.genetic import SearchResult

GENERATIONS_WITHOUT_CROSSOVER = 3


def mutation_rate(generation: int) -> float:
    """Return 20% at first, and one point less every five generations, down to 1%."""
    return max(20 - (generation - 1) // 5, 1) / 100


def weighted_sum(outputs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the sums (rows, classes), added in the order of the members to round as the fitness does."""
    return reduce(np.add, (outputs[:, member] * row for member, row in enumerate(weights.astype(np.float32))))


def rank_outputs(outputs: np.ndarray, labels: np.ndarray) -> RankedOutputs:
    """Return `outputs` (rows, members, classes) arranged for the fitness: their weighted sum's accuracy.

    No weight is above 1, so a rival class can win only if its unweighted total reaches the true class's
    weighted one. Rivals are tried from the largest total down, and the first few settle a row.
    """
    rows, members, places = outputs.shape
    totals = reduce(np.add, outputs.swapaxes(0, 1), np.zeros((rows, places), np.float32))
    totals[np.arange(rows), labels] = np.inf
    classes = np.argsort(-totals, axis=1).astype(np.uint32)
    ranked = RankedOutputs(
        classes,
        np.take_along_axis(totals, classes, axis=1),
        counts=np.zeros((places, rows), np.uint8),
        members=np.empty((places, rows, members), np.uint8),
        outputs=np.empty((places, rows, members), np.float32),
    )
    gather_outputs(outputs, ranked)
    return ranked


def search_weights(
    outputs: np.ndarray,
    labels: np.ndarray,
    rng: np.random.Generator,
    *,
    population: int,
    generations: int,
    crossover: float,
    tournament: int,
    mutation: Literal["redraw", "gaussian"],
    sigma: float,
) -> SearchResult:
    """Return the best weights (members, classes) for out-of-fold outputs, starting from all ones."""
    rates = [
        (crossover if generation > GENERATIONS_WITHOUT_CROSSOVER else 0.0, mutation_rate(generation))
        for generation in range(1, generations + 1)
    ]
    best, history = evolve_weights(
        rank_outputs(outputs, labels),
        _all_ones(population, outputs[0].size),
        population,
        np.reshape(rates, (-1, 2)),
        tournament,
        sigma if mutation == "gaussian" else None,
        rng,
    )
    return SearchResult(best.reshape(outputs.shape[1:]), history)


def _all_ones(size: int, length: int) -> np.ndarray:
    """Return a population that starts on a cache line, as a vector across two lines takes two reads."""
    shape = ceil(size / LANES), ceil(length / GROUP) * GROUP, LANES
    spare = np.ones(prod(shape) + 16, np.float32)
    return spare[-spare.ctypes.data % 64 // 4 :][: prod(shape)].reshape(shape)
