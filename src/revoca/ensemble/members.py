"""Members: a learner on one mask of one dataset. Each is trained once, and shared by every ensemble.

Training templates are (subjects, samples, features) and test templates (subjects, features), in label order.
Where they are `rows` with `labels` instead, they are sorted by label, and subjects may have any number.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from revoca.ensemble.cubes import labelled_rows
from revoca.ensemble.outputs import pack
from revoca.learners.closed_form import naive_bayes, nearest_neighbour, standardise
from revoca.learners.mlp import Perceptron, mlp
from revoca.seeds import derive_seed


@dataclass(frozen=True)
class Trained:
    """The learners of one mask."""

    rows: np.ndarray
    labels: np.ndarray
    variance_floor: float
    network: Perceptron | None

    def outputs(self, test: np.ndarray) -> dict[str, np.ndarray]:
        """Each learner's answer for the test rows: labels from k-NN, class probabilities from the others."""
        rows, test = standardise(self.rows, test)
        return {
            "knn": nearest_neighbour(rows, self.labels, test),
            "nb": pack(naive_bayes(rows, self.labels, test, self.variance_floor)),
        } | ({"mlp": pack(self.network.forward(test.astype(np.float32))[1])} if self.network else {})


@dataclass(frozen=True)
class Trainer:
    """Trains members with the config's `members` settings. The MLP, which is slow, can be left out."""

    variance_floor: float
    hidden_units: int
    alpha: float
    learning_rate: float
    epochs: int
    inner_folds: int
    with_mlp: bool = True

    def train(self, rows: np.ndarray, labels: np.ndarray, seed: int) -> Trained:
        options = {name: getattr(self, name) for name in ("hidden_units", "alpha", "learning_rate", "epochs")}
        network = mlp(standardise(rows, rows)[1], labels, seed=seed, **options) if self.with_mlp else None
        return Trained(rows, labels, self.variance_floor, network)

    def outputs(self, train: np.ndarray, test: np.ndarray, seed: int) -> dict[str, np.ndarray]:
        return self.train(*labelled_rows(train), seed).outputs(test)

    def out_of_fold(self, rows: np.ndarray, labels: np.ndarray, seed: int) -> dict[str, np.ndarray]:
        """The outputs for the training rows, each from a member that was trained without it."""
        # A subject's rows are cut into runs, since its slots are already shuffled.
        runs = [np.array_split(np.flatnonzero(labels == k), self.inner_folds) for k in range(labels[-1] + 1)]
        folds = [held for held in map(np.concatenate, zip(*runs, strict=True)) if len(held)]

        def take(some: np.ndarray) -> np.ndarray:
            """Laid out as a slice of a cube is: products round by the layout, and results are kept exact."""
            return np.asarray(rows[some], order="F" if len(some) == len(runs) else "C")

        answers = []
        for number, held in enumerate(folds):
            rest = np.setdiff1d(np.arange(len(rows)), held)
            answers.append(
                self.train(take(rest), labels[rest], derive_seed(seed, number)).outputs(take(held))
            )
        order = np.argsort(np.concatenate(folds))
        return {name: np.concatenate([answer[name] for answer in answers])[order] for name in answers[0]}

    def pool(
        self, train: np.ndarray, test: np.ndarray, masks: np.ndarray, seed: int
    ) -> Iterator[tuple[dict[str, np.ndarray], dict[str, np.ndarray]]]:
        """For each mask, the learners' out-of-fold outputs and their test outputs."""
        for block, mask in enumerate(masks):
            block_seed = derive_seed(seed, block)
            yield (
                self.out_of_fold(*labelled_rows(train[..., mask]), block_seed),
                self.outputs(train[..., mask], test[:, mask], block_seed),
            )
