"""The fast fitness of GA 1 and GA 2 against scikit-learn."""

import numpy as np
import pytest
from references import clusters, wrapper_accuracy

from revoca.ensemble.cubes import labelled_rows
from revoca.ensemble.selection import MaskFitness, _anchors
from revoca.learners.holdout import Holdout
from revoca.protection.cuts import LEVELS, CutFitness


def shuffled_problem(seed, **shape):
    """Rows in no order, with text for subjects, and one subject short of a sample."""
    rng = np.random.default_rng(seed)
    X, y = labelled_rows(clusters(seed, **shape))
    order = rng.permutation(len(y))[1:]
    X, y = X[order], y[order].astype(str)
    return X, y, Holdout(y, rng), rng


def test_one_sample_of_every_subject_is_held_out():
    _, y, holdout, _ = shuffled_problem(0)
    assert list(y[holdout.valid]) == sorted(set(y))
    assert sorted([*holdout.train, *holdout.valid]) == list(range(len(y)))


@pytest.mark.parametrize(("seed", "subjects"), [(0, 12), (1, 12), (2, 12), (3, 270)])
def test_mask_fitness_is_scikit_learns(seed, subjects):
    X, y, holdout, rng = shuffled_problem(seed, subjects=subjects)
    population = rng.random((5, 2, X.shape[1])) < 0.5
    population[1, 0] = population[0, 1]  # a block that the cache has seen
    expected = [
        np.mean([wrapper_accuracy(X[:, mask], y, holdout.train, holdout.valid) for mask in masks])
        for masks in population
    ]
    assert len(set(expected)) > 1
    fitness = MaskFitness(X, holdout)
    for _ in range(2):
        np.testing.assert_allclose(fitness(population.reshape(5, -1)), expected, atol=1e-11)


@pytest.mark.parametrize(("seed", "subjects"), [(0, 12), (1, 40), (2, 270)])
def test_near_copies_are_scored_by_updates_as_scikit_learn_scores_them(seed, subjects, monkeypatch):
    X, y, holdout, rng = shuffled_problem(seed, subjects=subjects)
    X = np.hstack([X, X + rng.normal(size=X.shape)])
    masks = np.repeat(rng.random((2, X.shape[1])) < 0.3, 5, axis=0)
    masks[np.arange(10), rng.permutation(X.shape[1])[:10]] ^= True
    assert len(set(_anchors(masks.astype(np.float32)))) == 2
    expected = np.array([wrapper_accuracy(X[:, mask], y, holdout.train, holdout.valid) for mask in masks])
    assert len(set(expected)) > 2
    np.testing.assert_allclose(MaskFitness(X, holdout)(masks), expected, atol=1e-11)

    for decider in "neighbour_wins", "bayes_wins":
        monkeypatch.setattr(holdout, decider, lambda *_: np.nan)
    assert np.isfinite(MaskFitness(X, holdout)(masks)).sum() > 5  # not left to double precision


def test_a_huge_feature_that_an_update_takes_away_leaves_no_trace():
    X, y, holdout, _ = shuffled_problem(0)
    X[holdout.valid, 0] *= 1e9
    masks = np.ones((2, X.shape[1]), bool)
    masks[1, 0] = False
    assert list(_anchors(masks.astype(np.float32))) == [0, 0]
    expected = wrapper_accuracy(X[:, 1:], y, holdout.train, holdout.valid)
    assert MaskFitness(X, holdout)(masks)[1] == pytest.approx(expected)


def test_more_masks_than_are_scored_at_a_time():
    X, _, holdout, rng = shuffled_problem(0)
    masks = rng.random((600, X.shape[1])) < 0.7
    np.testing.assert_allclose(MaskFitness(X, holdout)(masks), [holdout.accuracy(X[:, m]) for m in masks])


@pytest.mark.parametrize("seed", range(4))
def test_cut_fitness_is_scikit_learns(seed):
    X, y, holdout, rng = shuffled_problem(seed)
    scaled = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    population = np.vstack([rng.uniform(0.1, 0.9, (10, 3)), [0, 0.5, 1], [0.4, 0.4, 0.4], scaled[0, :3]])
    templates = (LEVELS[np.digitize(scaled, np.sort(cuts), right=True)] for cuts in population)
    expected = [wrapper_accuracy(each, y, holdout.train, holdout.valid) for each in templates]
    np.testing.assert_allclose(CutFitness(scaled, holdout)(population), expected)


def test_cuts_that_leave_one_level_score_chance():
    X, _, holdout, _ = shuffled_problem(0)
    assert CutFitness(np.clip(X, 0, 1), holdout)(np.ones((1, 3))) == pytest.approx(1 / 12)


def test_rivals_closer_than_single_precision_are_told_apart():
    rng = np.random.default_rng(0)
    twins = np.repeat(rng.normal(size=(5, 1, 20)), 2, axis=0) + 1e-5 * rng.normal(size=(10, 1, 20))
    X, y = labelled_rows(twins + 1e-7 * rng.normal(size=(10, 4, 20)))
    holdout = Holdout(y, rng)
    assert (
        MaskFitness(X, holdout)(np.ones((1, 20), bool))
        == wrapper_accuracy(X, y, holdout.train, holdout.valid)
        == 1
    )
