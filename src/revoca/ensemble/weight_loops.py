"""GA 3 as compiled loops: the steps of `search.genetic.evolve`, from the same random numbers.

A study breeds two million generations, so a generation never returns to Python. A population is stored gene
by gene, as (members x classes, lanes), and is changed in place. Its first `size` lanes are the individuals,
and the rest make up a multiple of `LANES`. Each NumPy function in a loop is compiled too, so they use few.
"""

from math import log1p
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numba.extending import register_jitable
from numpy.random import Generator

from revoca.ensemble.lanes import LANES, add, all_less, full, if_less, load, multiply, store


class RankedOutputs(NamedTuple):
    """Each row's classes by their place, and what the members say of them. The true class has place 0."""

    classes: np.ndarray  # (rows, places)
    totals: np.ndarray  # (rows, places): the unweighted sums, falling
    counts: np.ndarray  # (places, rows): how many members give more than 0
    members: np.ndarray  # (places, rows, members): those members first
    outputs: np.ndarray  # (places, rows, members): what they give


@njit(cache=True, nogil=True)
def gather_outputs(outputs: np.ndarray, ranked: RankedOutputs) -> None:
    """Fill the last three arrays of `ranked` from the outputs (rows, members, classes)."""
    for row in range(len(outputs)):
        for place in range(outputs.shape[2]):
            if ranked.totals[row, place] == 0:  # and so is every later one
                break
            count = 0
            for member in range(outputs.shape[1]):
                output = outputs[row, member, ranked.classes[row, place]]
                ranked.members[place, row, count], ranked.outputs[place, row, count] = member, output
                count += output != 0
            ranked.counts[place, row] = count


@njit(cache=True, nogil=True)
def count_hits(ranked: RankedOutputs, population: np.ndarray, size: int) -> np.ndarray:
    """Return how many rows each individual gets right.

    Each individual is a lane, whose score for the `true` class becomes infinite once a rival beats it.
    """
    classes, totals, counts, members, outputs = ranked
    (rows, places), lanes, flat = classes.shape, population.shape[1], population.ravel()
    hits, lost = np.empty(lanes, np.float32), full(np.inf)
    for i in range(len(hits)):
        hits[i] = 0 if i < size else np.inf  # a lane past the last individual has lost from the start

    def score(row: int, place: int, first: int, total: Any) -> Any:
        for k in range(counts[place, row]):
            weights = load(flat, (members[place, row, k] * places + classes[row, place]) * lanes + first)
            total = add(total, multiply(full(outputs[place, row, k]), weights))
        return total

    for first in range(0, size, LANES):
        won = full(0)
        for row in range(rows):
            if counts[0, row] == 0 and classes[row, 0] > 0:  # it has no score, and takes no tie
                continue
            true = score(row, 0, first, load(hits, first))
            for place in range(1, places):
                if all_less(full(totals[row, place]), true):
                    break
                rival = score(row, place, first, full(0))
                takes_ties = classes[row, place] < classes[row, 0]
                true = if_less(rival, true, true, lost) if takes_ties else if_less(true, rival, lost, true)
            won = if_less(true, lost, add(won, full(1)), won)
        store(hits, first, won)
    return hits[:size]


@njit(cache=True, nogil=True)
def evolve_weights(
    ranked: RankedOutputs,
    genes: np.ndarray,
    size: int,
    rates: np.ndarray,
    tournament: int,
    sigma: float | None,
    rng: Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the best individual and the history. `rates` has each generation's crossover and mutation."""
    rows, history = len(ranked.classes), np.empty((len(rates) + 1, 2))
    elite = np.empty(len(genes), np.float32)
    for generation in range(len(history)):
        hits, best, total = count_hits(ranked, genes, size), 0, 0.0
        for i in range(size):
            best, total = i if hits[i] > hits[best] else best, total + hits[i]
        history[generation, 0], history[generation, 1] = hits[best] / rows, total / rows / size
        for gene in range(len(genes)):
            elite[gene] = genes[gene, best]
        if hits[best] == rows or generation == len(rates):
            break
        mothers, fathers = _winners(hits, tournament, rng), _winners(hits, tournament, rng)
        _cross(genes, mothers, fathers, rates[generation, 0], rng)
        _mutate(genes, size, rates[generation, 1], sigma, rng)
        for gene in range(len(genes)):
            genes[gene, 0] = elite[gene]
    return elite, history[: generation + 1]


@register_jitable
def _winners(hits: np.ndarray, tournament: int, rng: Generator) -> np.ndarray:
    """Return the winner of a tournament for each place in the population."""
    entrants = rng.integers(0, len(hits), len(hits) * tournament)
    winners = np.empty(len(hits), np.uint32)
    for i in range(len(hits)):
        winner = entrants[i * tournament]
        for k in range(i * tournament, (i + 1) * tournament):
            winner = entrants[k] if hits[entrants[k]] > hits[winner] else winner
        winners[i] = winner
    return winners


@register_jitable
def _cross(genes: np.ndarray, donors: np.ndarray, fathers: np.ndarray, rate: float, rng: Generator) -> None:
    """Replace the population by its children. A child's donor is its mother up to a cut, then its father."""
    (length, lanes), size = genes.shape, len(donors)
    for child in range(size):
        fathers[child] = fathers[child] if rng.random() < rate else donors[child]
    # The children that are cut at one gene form a chain, from `last[gene]` through `before` to `size`.
    last, before = np.empty(length, np.uint32), np.empty(size, np.uint32)
    for gene in range(length):
        last[gene] = size
    cuts: Any = rng.integers(0, length - 1, size)
    for child in range(size):
        cut = cuts[child] + 1
        last[cut], before[child] = child, last[cut]
    parents, flat = np.empty(lanes, np.float32), genes.ravel()
    for gene in range(length):
        child = last[gene]
        while child < size:
            donors[child], child = fathers[child], before[child]
        for first in range(0, size, LANES):
            store(parents, first, load(flat, gene * lanes + first))
        for i in range(size):
            genes[gene, i] = parents[donors[i]]


@register_jitable(error_model="numpy")
def _mutate(genes: np.ndarray, size: int, rate: float, sigma: float | None, rng: Generator) -> None:
    """Draw a share of the genes anew, or add noise of deviation `sigma` to them.

    The gaps between mutated genes are geometric, so the others cost no random number.
    """
    scale, flat, spare = -1 / log1p(-rate), genes.ravel(), np.uint64(genes.shape[1] - size)
    at = int(rng.standard_exponential(dtype=np.float32) * scale)
    while at < len(genes) * size:
        place = np.uint64(at) + np.uint32(at) // np.uint32(size) * spare  # 32 bits divide fastest
        if sigma is None:
            flat[place] = rng.random(dtype=np.float32)
        else:
            flat[place] = min(max(flat[place] + rng.normal(0, sigma), 0), 1)
        at += 1 + int(rng.standard_exponential(dtype=np.float32) * scale)
