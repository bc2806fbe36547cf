"""One ensemble in one fold: its weights, and what each combiner makes of the test samples."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from revoca.ensemble.outputs import votes
from revoca.ensemble.weights import search_weights, weighted_sum
from revoca.learners.closed_form import first_best, naive_bayes, nearest_row
from revoca.learners.exact import round_rows
from revoca.learners.svm import linear_svm
from revoca.names import COMBINERS
from revoca.search.genetic import SearchResult


def run_ensemble(
    train: np.ndarray, test: np.ndarray, seed: int, *, ga3: Mapping[str, Any], svm_cost: float
) -> dict[str, np.ndarray]:
    """Tune and combine stacked outputs: `train` out of fold, sorted by label, and `test` a row a subject.

    Returns
    -------
    hits : (2, 6, subjects)
        For uniform and GA weights: how many members were right, then whether each of `COMBINERS` was.
    ranks : (2, subjects)
        Where Sum puts the true subject, from 1.
    weights : (2, members, subjects)
        GA 3's, for Sum and for Vote.
    history : (2, generations + 1, 2)
        Their best and mean fitness; NaN after a search that reached a perfect one.
    """
    subjects = len(test)
    labels, truth = np.repeat(np.arange(subjects), len(train) // subjects), np.arange(subjects)
    by_sum, voted = tune(train, labels, seed, ga3), votes(train)
    # k-NN's outputs are votes already, so a second search would repeat the first.
    by_vote = by_sum if np.array_equal(voted, train) else tune(voted, labels, seed, ga3)
    history = np.full((2, ga3["generations"] + 1, 2), np.nan, np.float32)
    for record, found in zip(history, (by_sum, by_vote), strict=True):
        record[: len(found.history)] = found.history

    ones = np.ones_like(by_sum.best)
    individual = (test.argmax(axis=2) == truth[:, None]).sum(axis=1)
    hits, ranks = [], []
    for sum_weights, vote_weights in (ones, ones), (by_sum.best, by_vote.best):
        scores = weighted_sum(test, sum_weights)
        decided = {
            "sum": scores.argmax(axis=1),
            "vote": weighted_sum(votes(test), vote_weights).argmax(axis=1),
        }
        decided |= trained_combiners(train * sum_weights, labels, test * sum_weights, svm_cost)
        hits.append([individual, *(decided[combiner] == truth for combiner in COMBINERS)])
        ranks.append(true_ranks(scores))
    return {
        "hits": np.array(hits, np.uint8),
        "ranks": np.array(ranks, np.uint16),
        "weights": np.array([by_sum.best, by_vote.best]),
        "history": history,
    }


def tune(outputs: np.ndarray, labels: np.ndarray, seed: int, ga3: Mapping[str, Any]) -> SearchResult:
    """Return GA 3's weights for `outputs`: the members' `votes` for Vote, and otherwise all they say."""
    return search_weights(outputs, labels, np.random.default_rng(seed), **ga3)


def true_ranks(scores: np.ndarray) -> np.ndarray:
    """Return the rank of the diagonal within each row, with ties going to the lower label."""
    true = np.diag(scores)[:, None]
    return 1 + ((scores > true) | np.tril(scores == true, -1)).sum(axis=1)


def trained_combiners(
    train: np.ndarray, labels: np.ndarray, test: np.ndarray, svm_cost: float
) -> dict[str, np.ndarray]:
    """Return each trained combiner's labels for `test`. Rescaling its inputs would undo the weights."""
    train, test = (round_rows(outputs.reshape(len(outputs), -1)) for outputs in (train, test))
    gram, test_kernel = train @ train.T, train @ test.T
    return {
        "knn": labels[nearest_row(test_kernel.T, gram.diagonal())],
        "svm": linear_svm(gram, labels, test_kernel, svm_cost),
        "nb": first_best(naive_bayes(train, labels, test)),
    }
