from itertools import count

import numpy as np
import pytest
from scipy.special import softmax

from revoca.config.stages import WeightSearch
from revoca.ensemble.combiners import run_ensemble, true_ranks
from revoca.ensemble.lanes import LANES
from revoca.ensemble.outputs import stack, votes
from revoca.ensemble.weight_loops import count_hits
from revoca.ensemble.weights import mutation_rate, rank_outputs, search_weights, weighted_sum
from revoca.search.genetic import evolve
from revoca.search.operators import one_point

BUDGET = WeightSearch(population=30, generations=40).model_dump()


def member_outputs(rng, strengths, subjects=8, samples=6):
    labels = np.repeat(np.arange(subjects), samples)
    logits = 2 * rng.normal(size=(len(strengths), len(labels), subjects))
    logits += np.multiply.outer(strengths, np.eye(subjects)[labels])
    return stack(list(softmax(logits, axis=2)), subjects), labels


@pytest.mark.parametrize("form", [np.asarray, votes])
@pytest.mark.parametrize("seed", range(5))
def test_fitness_is_the_plain_accuracy_ties_included(seed, form):
    rng = np.random.default_rng(seed)
    outputs, labels = member_outputs(rng, [3, 2, 1, 0])
    outputs = form(outputs)
    population = np.vstack(
        [rng.random((50 * seed, 32)), rng.integers(3, size=(20, 32)) / 2, np.ones(32), np.zeros(32)]
    )
    scores = np.einsum("rmc,imc->irc", outputs.astype(float), population.reshape(-1, 4, 8))
    genes = np.resize(population, (2, LANES, 32)).swapaxes(1, 2).astype(np.float32, order="C")
    hits = count_hits(rank_outputs(outputs, labels), genes, len(population))
    np.testing.assert_array_equal(hits, (scores.argmax(2) == labels).sum(1))


@pytest.mark.parametrize("mutation", ["redraw", "gaussian"])
@pytest.mark.parametrize(
    ("size", "strength", "stops_early"), [(7, 2, False), (LANES + 18, 2, False), (32, 12, True)]
)
def test_the_compiled_search_takes_the_steps_of_the_plain_one(mutation, size, strength, stops_early):
    outputs, labels = member_outputs(np.random.default_rng(0), [strength, 2, 1], subjects=9)
    budget = {"generations": 30, "crossover": 0.8, "tournament": 3}

    def fitness(population):
        sums = (weighted_sum(outputs, weights.reshape(3, 9)) for weights in population)
        return np.array([np.mean(each.argmax(axis=1) == labels) for each in sums])

    generations = count(1)

    def cross(population, mothers, fathers, rng):
        fathers = fathers if next(generations) > 3 else mothers
        return one_point(population, mothers, fathers, rng)

    def mutate(children, generation, rng):
        genes, scale, at = children.T.flat, -1 / np.log1p(-mutation_rate(generation)), 0
        while (at := at + int(rng.standard_exponential(dtype=np.float32) * scale)) < children.size:
            if mutation == "redraw":
                genes[at] = rng.random(dtype=np.float32)
            else:
                genes[at] = np.clip(float(genes[at]) + rng.normal(0, 0.3), 0, 1)
            at += 1

    start, rng = np.ones((size, 27), np.float32), np.random.default_rng(1)
    plain = evolve(fitness, start, cross=cross, mutate=mutate, rng=rng, **budget)
    rng = np.random.default_rng(1)
    found = search_weights(outputs, labels, rng, population=size, mutation=mutation, sigma=0.3, **budget)
    assert (len(plain.history) <= 30) == stops_early
    np.testing.assert_array_equal(found.best, plain.best.reshape(3, 9))
    np.testing.assert_allclose(found.history, plain.history, rtol=1e-12)


def test_the_mutation_rate_follows_the_papers_schedule():
    assert [mutation_rate(g) for g in (1, 5, 6, 11, 95, 96, 400)] == [0.2, 0.2, 0.19, 0.18, 0.02, 0.01, 0.01]


@pytest.mark.parametrize("mutation", ["redraw", "gaussian"])
def test_weights_move_to_the_one_member_that_knows(mutation):
    outputs, labels = member_outputs(np.random.default_rng(0), [6, 0, 0, 0], samples=30)
    found = search_weights(outputs, labels, np.random.default_rng(0), **BUDGET | {"mutation": mutation})
    assert found.fitness > found.history[0, 0] + 0.05
    assert found.best[0].mean() > found.best[1:].mean()


def test_constant_outputs_score_chance_under_every_combiner():
    result = run_ensemble(
        *(np.full((n, 3, 10), 0.1, np.float32) for n in (60, 10)), 0, ga3=BUDGET, svm_cost=1
    )
    assert result["hits"].sum(axis=2).tolist() == [[3, 1, 1, 1, 1, 1]] * 2


def test_every_combiner_follows_members_that_are_right():
    rng = np.random.default_rng(0)
    train, test = (member_outputs(rng, [30] * 3, samples=samples)[0] for samples in (6, 1))
    result = run_ensemble(train, test, 0, ga3=BUDGET, svm_cost=1)
    assert result["hits"].sum(axis=2).tolist() == [[24, 8, 8, 8, 8, 8]] * 2
    assert np.isnan(result["history"][:, 1:]).all()


def test_members_that_only_vote_get_the_weights_that_a_search_for_vote_finds():
    rng = np.random.default_rng(0)
    train, test = (member_outputs(rng, [3, 2, 1], samples=samples)[0] for samples in (6, 1))
    searched = run_ensemble(train, test, 0, ga3=BUDGET, svm_cost=1)["weights"]
    shared = run_ensemble(votes(train), votes(test), 0, ga3=BUDGET, svm_cost=1)["weights"]
    assert not np.array_equal(*searched)
    np.testing.assert_array_equal(shared, [searched[1]] * 2)


def test_ranks_give_ties_to_the_lower_label():
    assert list(true_ranks(np.array([[1, 1, 0], [1, 1, 0], [3, 2, 2]]))) == [1, 2, 3]
