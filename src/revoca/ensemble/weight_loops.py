"""GA 3 as compiled loops: the steps of `search.genetic.evolve`, from the same random numbers.

A study breeds two million generations, so a generation never returns to Python. A population is changed in
place. It is stored as (blocks of individuals, members x classes, `LANES`), with spare lanes in the last block
and spare genes up to a multiple of `GROUP`. Each NumPy function in a loop is compiled too, so they use few.
"""

from math import log1p
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numba.extending import register_jitable
from numpy.random import Generator

from revoca.ensemble.lanes import LANES, add, all_less, full, if_less, load, multiply, store

GROUP = 2  # genes that a crossover moves at once; more is slower without AVX-512
_GROUP = np.dtype([("genes", np.float32, GROUP)])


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
def count_hits(ranked: RankedOutputs, genes: np.ndarray, size: int) -> np.ndarray:
    """Return how many rows each individual gets right.

    Each individual is a lane, whose score for the `true` class becomes infinite once a rival beats it.
    """
    classes, totals, counts, members, outputs = ranked
    (rows, places), flat = classes.shape, genes.ravel()
    hits, lost = np.empty(len(genes) * LANES, np.float32), full(np.inf)
    for i in range(len(hits)):
        hits[i] = 0 if i < size else np.inf  # a lane past the last individual has lost from the start

    def score(row: int, place: int, block: int, total: Any) -> Any:
        for k in range(counts[place, row]):
            weights = load(flat, _at(genes, block, members[place, row, k] * places + classes[row, place], 0))
            total = add(total, multiply(full(outputs[place, row, k]), weights))
        return total

    for block in range(len(genes)):
        won = full(0)
        for row in range(rows):
            if counts[0, row] == 0 and classes[row, 0] > 0:  # it has no score, and takes no tie
                continue
            true = score(row, 0, block, load(hits, block * LANES))
            for place in range(1, places):
                if all_less(full(totals[row, place]), true):
                    break
                rival = score(row, place, block, full(0))
                takes_ties = classes[row, place] < classes[row, 0]
                true = if_less(rival, true, true, lost) if takes_ties else if_less(true, rival, lost, true)
            won = if_less(true, lost, add(won, full(1)), won)
        store(hits, block * LANES, won)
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
    places, rows, members = ranked.outputs.shape
    history, elite = np.empty((len(rates) + 1, 2)), np.empty(members * places, np.float32)
    for generation in range(len(history)):
        hits, best, total = count_hits(ranked, genes, size), 0, 0.0
        for i in range(size):
            best, total = i if hits[i] > hits[best] else best, total + hits[i]
        history[generation, 0], history[generation, 1] = hits[best] / rows, total / rows / size
        for gene in range(len(elite)):
            elite[gene] = genes[best // LANES, gene, best % LANES]
        if hits[best] == rows or generation == len(rates):
            break
        mothers, fathers = _winners(hits, tournament, rng), _winners(hits, tournament, rng)
        for child in range(size):
            fathers[child] = fathers[child] if rng.random() < rates[generation, 0] else mothers[child]
        _cross(genes, rng.integers(0, len(elite) - 1, size), mothers, fathers)
        _mutate(genes, len(elite), size, rates[generation, 1], sigma, rng)
        for gene in range(len(elite)):
            genes[0, gene, 0] = elite[gene]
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
def _cross(genes: np.ndarray, cuts: Any, donors: np.ndarray, fathers: np.ndarray) -> None:
    """Replace the population by its children. A child's donor is its mother, and past its cut its father.

    Each `GROUP` of genes is transposed and back again, so that a child inherits them in one move.
    """
    (blocks, length, _), size, flat = genes.shape, len(donors), genes.ravel()
    # The children that are cut at one gene form a chain, from `last[gene]` through `before` to `size`.
    last, before = np.empty(length, np.uint32), np.empty(size, np.uint32)
    for gene in range(length):
        last[gene] = size
    for child in range(size):
        last[cuts[child] + 1], before[child] = child, last[cuts[child] + 1]
    room = blocks * LANES * GROUP
    parents, children = np.empty(room, np.float32), np.zeros(room, np.float32)
    parent_groups, child_groups = parents.view(_GROUP), children.view(_GROUP)
    for first in range(0, length, GROUP):
        for block in range(blocks):
            for i in range(LANES):
                for k in range(GROUP):
                    parents[(block * LANES + i) * GROUP + k] = flat[_at(genes, block, first + k, i)]
        for child in range(size):
            child_groups[child] = parent_groups[donors[child]]
        for since in range(GROUP):
            child = last[first + since]
            while child < size:
                for k in range(since, GROUP):
                    children[child * GROUP + k] = parents[fathers[child] * GROUP + k]
                donors[child], child = fathers[child], before[child]
        for block in range(blocks):
            for i in range(LANES):
                for k in range(GROUP):
                    flat[_at(genes, block, first + k, i)] = children[(block * LANES + i) * GROUP + k]


@register_jitable(error_model="numpy")
def _mutate(genes: np.ndarray, length: int, size: int, rate: float, sigma: Any, rng: Generator) -> None:
    """Draw a share of the genes anew, or add noise of deviation `sigma` to them.

    The gaps between mutated genes are geometric, so the others cost no random number.
    """
    scale, flat, firsts = -1 / log1p(-rate), genes.ravel(), np.empty(size, np.uint64)
    for child in range(size):
        firsts[child] = _at(genes, child // LANES, 0, child % LANES)
    count = int(rng.standard_exponential(dtype=np.float32) * scale)
    while count < length * size:
        gene, whose = divmod(np.uint32(count), np.uint32(size))  # 32 bits divide fastest
        at = firsts[whose] + _at(genes, 0, int(gene), 0)
        if sigma is None:
            flat[at] = rng.random(dtype=np.float32)
        else:
            flat[at] = min(max(flat[at] + rng.normal(0, sigma), 0), 1)
        count += 1 + int(rng.standard_exponential(dtype=np.float32) * scale)


@register_jitable
def _at(genes: np.ndarray, block: int, gene: int, lane: int) -> np.uint64:
    """Return a place in ``genes.ravel()``. The constant stride lets LLVM transpose with vector shuffles."""
    return np.uint64((block * genes.shape[1] + gene) * LANES + lane)
