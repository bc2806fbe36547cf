"""Score fusion beside bob.measure and pymoo, in CPU time on one thread. Prints a Markdown table.

python benchmarks/fusion.py [FOLDER]

FOLDER holds score matrices with ids in one order, such as DATA/bssr1. Without it, the scores are synthetic
and of BSSR1's size. Needs the peers' environment: see `make bench`.
"""

import sys
import time
from pathlib import Path

import bob.measure
import numpy as np
from pairs import PAIRS, spread
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.algorithms.soo.nonconvex.pso import PSO
from pymoo.core.problem import ElementwiseProblem
from pymoo.optimize import minimize

from revoca.config.fusion import Optimisers
from revoca.fusion.cost import WeightedSumEer
from revoca.fusion.normalisation import Normaliser, normalise
from revoca.fusion.weights import search_weights
from revoca.metrics.rates import eer

SETTINGS = Optimisers()
SUBJECTS = 517


def load(folder):
    """Genuine and impostor scores (trials, matchers), after tanh normalisation."""
    if folder:
        files = sorted(Path(folder).glob("*.csv"))
        grids = np.dstack([np.loadtxt(file, str, delimiter=",")[1:, 1:].astype(float) for file in files])
    else:
        rng = np.random.default_rng(0)
        grids = rng.normal(size=(SUBJECTS, SUBJECTS, 4))
        grids[np.diag_indices(SUBJECTS)] += rng.gamma(4, [0.6, 0.7, 0.8, 0.9], (SUBJECTS, 4))
    mated = np.eye(len(grids), dtype=bool)
    genuine, impostor = grids[mated], grids[~mated]
    normalisers = [
        Normaliser.fit("tanh", genuine=own, impostor=other, distance=False, failure=-1)
        for own, other in zip(genuine.T, impostor.T, strict=True)
    ]
    return normalise(normalisers, genuine), normalise(normalisers, impostor)


def timed(work, *arguments):
    start = time.process_time()
    result = work(*arguments)
    return time.process_time() - start, result


class PlainProblem(ElementwiseProblem):
    def __init__(self, genuine, impostor):
        super().__init__(n_var=genuine.shape[1], xl=1e-9, xu=1)
        self.genuine, self.impostor = genuine, impostor

    def _evaluate(self, genes, out, *args, **kwargs):
        weights = genes / genes.sum()
        out["F"] = bob.measure.eer(self.impostor @ weights, self.genuine @ weights)


def our_search(method, genuine, impostor):
    """A whole search, with the packing of its trials."""
    cost = WeightedSumEer(genuine=genuine, impostor=impostor)
    return search_weights(method, cost, genuine.shape[1], SETTINGS, np.random.default_rng(0))


def one_eer(genuine, impostor):
    """Our time is a whole search's over its evaluations; bob.measure is timed on scores already fused."""
    seconds, search = timed(our_search, "ga-pso", genuine, impostor)
    mated, other = genuine @ search.weights, impostor @ search.weights
    plain, rates = timed(lambda: [bob.measure.eer(other, mated) for _ in range(20)])
    return plain / 20, seconds / len(search.costs), rates[0], search.costs.min()


def whole_search(method, algorithm, genuine, impostor):
    """Both sides' weights are judged by one definition of the EER."""
    budget = ("n_eval", SETTINGS.population * (SETTINGS.iterations + 1))
    problem = PlainProblem(genuine, impostor)
    plain, found = timed(lambda: minimize(problem, algorithm(SETTINGS.population), budget, seed=0))
    seconds, search = timed(our_search, method, genuine, impostor)
    return plain, seconds, eer(genuine=genuine @ found.X, impostor=impostor @ found.X), search.costs.min()


def show(work, run, *arguments):
    pairs = np.array([run(*arguments) for _ in range(PAIRS)])
    plain, ours, plain_eer, our_eer = np.median(pairs, axis=0)
    times = " | ".join(
        f"{seconds:.3g} s" if seconds > 0.1 else f"{1000 * seconds:.3g} ms" for seconds in (plain, ours)
    )
    ratio = spread(pairs[:, 0] / pairs[:, 1])
    print(f"| {work} | {times} | {ratio} | {100 * plain_eer:.3f} | {100 * our_eer:.3f} |", flush=True)


if __name__ == "__main__":
    genuine, impostor = load(sys.argv[1] if sys.argv[1:] else None)
    our_search("ga", genuine[:50], impostor[:500])  # both sides compile their kernels first
    bob.measure.eer(impostor[:, 0].copy(), genuine[:, 0].copy())
    print(f"{len(genuine):,} genuine and {len(impostor):,} impostor trials\n")
    print("| Work | Plain | revoca | Ratio | Plain EER % | revoca EER % |\n|---|--:|--:|--:|--:|--:|")
    pair = genuine[:, [0, -2]], impostor[:, [0, -2]]
    show("One EER in a search, 2 matchers", one_eer, *pair)
    show(f"One EER in a search, {genuine.shape[1]} matchers", one_eer, genuine, impostor)
    show("A whole GA, 2 matchers", whole_search, "ga", GA, *pair)
    show(f"A whole PSO, {genuine.shape[1]} matchers", whole_search, "pso", PSO, genuine, impostor)
