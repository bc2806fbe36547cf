"""GA 2: a subset of the features for each member."""

import numpy as np

from revoca.learners.closed_form import VARIANCE_FLOOR, class_moments, gaussian_terms, standardise
from revoca.learners.holdout import ROUNDING, ROWS_AT_A_TIME, Holdout, clear_wins, update_scores
from revoca.search.genetic import SearchResult, evolve
from revoca.search.operators import flip, one_point

_MASKS_AT_A_TIME = 512
_NEAR = 0.1  # of the features: further from its anchor, a mask is as quickly scored afresh


class MaskFitness:
    """Validation accuracy of a chromosome's masks, averaged.

    Standardising and class moments are feature by feature, so they are done once for all masks. Norms and
    likelihood constants add up over features, so they are one product for a population. Most blocks of a
    child are a parent's, so their fitness is remembered. And the new ones come in families of near copies,
    so only one of each, its anchor, is scored in full.
    """

    def __init__(self, templates: np.ndarray, holdout: Holdout) -> None:
        self.holdout = holdout
        self.train, self.valid = standardise(templates[holdout.train], templates[holdout.valid])
        means, variances = class_moments(self.train, holdout.labels)
        # A row for each feature, so that a mask picks whole rows.
        valid, train, quadratic, linear, self.constant = (
            np.ascontiguousarray(table.T, np.float32)
            for table in (self.valid, self.train, *gaussian_terms(means, variances + VARIANCE_FLOOR))
        )
        self.valid_squares, self.train_squares = valid**2, train**2
        self.neighbour = _Product(valid, train, holdout.starts)
        self.bayes = _Product(np.vstack([valid**2, valid]), np.vstack([quadratic, linear]), holdout.one_each)
        self.known: dict[bytes, float] = {}

    def __call__(self, population: np.ndarray) -> np.ndarray:
        masks = population.reshape(-1, self.train.shape[1])
        packed = np.packbits(masks, axis=1)
        keys = packed.view(f"V{packed.shape[1]}").ravel().tolist()
        new = list({key: row for row, key in enumerate(keys) if key not in self.known}.values())
        for first in range(0, len(new), _MASKS_AT_A_TIME):
            rows = new[first : first + _MASKS_AT_A_TIME]
            self.known.update(zip([keys[row] for row in rows], self._evaluate(masks[rows]), strict=True))
        blocks = np.array([self.known[key] for key in keys]).reshape(len(population), -1)
        return blocks.mean(axis=1).round(12)  # equal counts are equal, in whatever order they were added

    def _evaluate(self, masks: np.ndarray) -> list[float]:
        chosen, holdout = masks.astype(np.float32), self.holdout
        anchors = _anchors(chosen)
        energy, norms = chosen @ self.valid_squares, np.maximum(chosen @ self.train_squares, 1e-30)
        # A feature that an update takes away leaves its rounding error behind, so the anchor counts too.
        energy, stretch = np.maximum(energy, energy[anchors]), (norms[anchors] / norms).max(axis=1, initial=1)
        scale, doubt = 1 / np.sqrt(norms), ROUNDING * np.sqrt(energy * stretch[:, None])
        nearest = self.neighbour.wins(chosen, anchors, scale, np.zeros_like(scale), doubt)

        shift, sizes = chosen @ self.constant + holdout.log_priors, chosen.sum(axis=1, keepdims=True)
        doubt = ROUNDING * (energy + np.maximum(sizes, sizes[anchors]))
        likeliest = self.bayes.wins(np.tile(chosen, 2), anchors, np.ones_like(shift), shift, doubt)

        for wins, decide in (nearest, holdout.neighbour_wins), (likeliest, holdout.bayes_wins):
            for row in np.flatnonzero(np.isnan(wins)):
                wins[row] = decide(self.train.compress(masks[row], 1), self.valid.compress(masks[row], 1))
        return ((nearest + likeliest) / (2 * len(self.valid))).tolist()


class _Product:
    """Scores that add up over terms: ``left.T @ right``, with subject k's columns from ``starts[k]``."""

    def __init__(self, left: np.ndarray, right: np.ndarray, starts: np.ndarray) -> None:
        self.right, self.starts = right, starts
        self.blocks = {
            first: left[:, first : first + ROWS_AT_A_TIME].copy()
            for first in range(0, left.shape[1], ROWS_AT_A_TIME)
        }

    def wins(
        self, chosen: np.ndarray, anchors: np.ndarray, scale: np.ndarray, shift: np.ndarray, doubt: np.ndarray
    ) -> np.ndarray:
        """Return how many subjects come first for each choice of terms; NaN if rounding could change it."""
        wins, signs, taken = np.zeros(len(chosen)), chosen - chosen[anchors], chosen > 0
        followed = np.where(anchors == np.arange(len(anchors)), -1, anchors)  # an anchor follows nobody
        for anchor in np.unique(anchors).tolist():
            terms, family = taken[anchor].nonzero()[0], (followed == anchor).nonzero()[0].tolist()
            right = self.right.take(terms, axis=0)
            for first, left in self.blocks.items():
                full = left.take(terms, axis=0).T @ right
                for k in *family, anchor:  # last, as its scores get spoiled
                    scores = full if k == anchor else update_scores(full, left, self.right, signs[k])
                    wins[k] += clear_wins(scores, scale[k], shift[k], self.starts[first:], doubt[k, first:])
        return wins


def _anchors(chosen: np.ndarray) -> np.ndarray:
    """Return each mask's anchor: the row of a near mask, which is scored in full."""
    sizes = chosen.sum(axis=1)
    distances = sizes[:, None] + sizes - 2 * (chosen @ chosen.T)
    near = distances <= _NEAR * chosen.shape[1]
    served, anchors = np.zeros(len(chosen), bool), []
    for row in np.argsort((distances * near).sum(axis=1) / near.sum(axis=1), kind="stable"):  # central first
        if not served[row]:
            anchors.append(row)
            served |= near[row]
    return np.array(anchors)[distances[anchors].argmin(axis=0)]


def search_masks(
    templates: np.ndarray,
    subjects: np.ndarray,
    rng: np.random.Generator,
    *,
    members: int,
    population: int,
    generations: int,
    crossover: float,
    tournament: int,
) -> SearchResult:
    """Return the best masks (members, features) for training templates. No mask is empty."""
    length = templates.shape[1]

    def mutate(children: np.ndarray, generation: int, rng: np.random.Generator) -> None:
        flip(children, 1 / (members * length), rng)
        _fill_empty(children.reshape(-1, length), rng)

    fitness = MaskFitness(templates, Holdout(subjects, rng))
    start = rng.integers(2, size=(population, members * length), dtype=bool)
    _fill_empty(start.reshape(-1, length), rng)
    found = evolve(
        fitness,
        start,
        cross=one_point,
        mutate=mutate,
        rng=rng,
        generations=generations,
        crossover=crossover,
        tournament=tournament,
    )
    return SearchResult(found.best.reshape(members, length), found.history)


def _fill_empty(masks: np.ndarray, rng: np.random.Generator) -> None:
    empty = np.flatnonzero(~masks.any(axis=1))
    masks[empty, rng.integers(masks.shape[1], size=len(empty))] = True
