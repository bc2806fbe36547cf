"""Attacks that learn the way back from records to features, on made-up people whose records they make."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag, cho_factor, cho_solve, solve_triangular

from revoca.attacks.contract import Attack, Budgeted, LinkAttack, Stolen
from revoca.attacks.prior import Prior, unit_rows
from revoca.attacks.replica import Replica, is_readable
from revoca.protection import Protector

_EXAMPLES_A_VALUE = 4
_HELD_OUT, _RECALLED = 200, 2000
_WIDEST = 1200  # values of several records, that are regressed on at once
_PENALTIES = (1e-7, 1e-3, 1e-1, 1)  # for each example, on standardised values
_BLOCK = 1000
_POWER_STEPS = 30
_SAME_PERSON, _MOST_ALIKE = 0.7, 0.95  # the correlation of two samples of one person: assumed, and highest


class LinearInverse:
    """Ridge regression from rows of `values` to their `features`. Held-out rows choose the penalty.

    It works in single precision, but for a linear scheme, which a tiny penalty inverts `exactly`.

    Attributes
    ----------
    explained : float
        The share of the held-out features' variance that it recovers.
    recalled : ndarray
        What it makes of the first rows, less the mean.
    """

    def __init__(self, values: np.ndarray, features: np.ndarray, *, exactly: bool = False) -> None:
        self.mean, self.centre = features[_HELD_OUT:].mean(axis=0), values[_HELD_OUT:].mean(axis=0)
        precision = np.float64 if exactly else np.float32
        features, values = (features - self.mean).astype(precision, copy=False), values - self.centre
        spread = np.sqrt(np.einsum("ij,ij->j", values, values) / len(values))  # `std` would copy
        spread[spread <= 1e-12 * np.abs(self.centre)] = np.inf  # a constant value says nothing
        values = np.divide(values, spread, out=np.empty(values.shape, precision))
        penalties = [(len(values) - _HELD_OUT) * penalty for penalty in _PENALTIES[0 if exactly else 1 :]]
        least = np.inf
        for fit in ridge(values[_HELD_OUT:], features[_HELD_OUT:], penalties):
            error = np.square(values[:_HELD_OUT] @ fit - features[:_HELD_OUT]).sum(dtype=float)
            if error > 1.01 * least:  # larger penalties would be worse still
                break
            if error < least:
                least, best = error, fit
        self.weights = best / spread[:, None]
        self.recalled = values[:_RECALLED].astype(np.float32, copy=False) @ best.astype(np.float32)
        self.explained = 1 - least / np.square(features[:_HELD_OUT]).sum(dtype=float)

    @classmethod
    def of(cls, replica: Replica) -> "LinearInverse":
        """Return the inverse of a replica's summarised values, from as many examples as it needs."""

        def learn() -> LinearInverse:
            width = replica.read([replica.stolen], summarised=True).shape[1]
            if len(replica.stolen) > 1 and width > max(
                _WIDEST, 2 * len(replica.stolen) * len(replica.prior.mean)
            ):
                return _Stacked(replica)
            fewest = replica.prior.lessons
            count = int(np.clip(_EXAMPLES_A_VALUE * width, fewest, 4 * fewest))
            if not replica.follows.any():  # a hash's many values would only cost time
                count = fewest
            features = replica.prior.examples(_HELD_OUT + count)
            return cls(replica.make(features, summarised=True), features, exactly=replica.is_linear)

        return replica.prior.remember((cls, replica), learn)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return self.mean + (values - self.centre) @ self.weights


class _Stacked(LinearInverse):
    """A regression on what each key's own inverse gives, which costs far less than one on all the values."""

    def __init__(self, replica: Replica) -> None:
        parts = [LinearInverse.of(Replica.of([item], replica.prior)) for item in replica.stolen]
        each = block_diag(*(part.weights for part in parts))
        features = replica.prior.mean + replica.prior.deviations(_HELD_OUT + 8 * each.shape[1], replica.rng)
        values = replica.make(features, summarised=True)
        super().__init__(values @ each, features, exactly=replica.is_linear)
        self.centre, self.weights = values[_HELD_OUT:].mean(axis=0), each @ self.weights


def regress(people: Sequence[Sequence[Stolen]], prior: Prior) -> np.ndarray:
    """Return the linear inverse's guess (people, features) from each person's records."""
    replica = Replica.of(people[0], prior)
    return LinearInverse.of(replica)(replica.read(people, summarised=True))


class Regression(Attack):
    """`regress` on a person's record under one key, or under several at once."""

    exhaustive = True

    def applies(self, protector: Protector) -> bool:
        return is_readable(protector)

    def run_all(
        self, people: Sequence[Sequence[Stolen]], prior: Prior, rng: np.random.Generator
    ) -> list[np.ndarray]:
        return list(regress(people, prior))


class Kernel(Budgeted):
    """A nonlinear inverse: weigh made-up samples by how like the stolen record their own records are.

    One candidate is their weighted mean. Where a record hides the sign of the features that mean is nothing,
    so the other is the axis along which the weighted samples spread most.
    """

    def applies(self, protector: Protector) -> bool:
        return is_readable(protector)

    def run_all(
        self, people: Sequence[Sequence[Stolen]], prior: Prior, rng: np.random.Generator
    ) -> list[np.ndarray]:
        replica = Replica.of(people[0], prior)
        targets = replica.read(people)
        return prior.remember((Kernel, replica, targets.tobytes()), lambda: self._guess(replica, targets))

    def _guess(self, replica: Replica, targets: np.ndarray) -> list[np.ndarray]:
        prior, length = replica.prior, len(replica.prior.mean)
        # Where a linear map already finds the person, more examples would find nothing new.
        needed = replica.follows.any() and LinearInverse.of(replica).explained < 0.1
        count = self.budget if needed else self.budget // 32
        drawn = replica.rng.standard_normal((count, length), np.float32)
        weights = np.empty((count, len(targets)), np.float32)
        for start in range(0, count, _BLOCK):
            values = replica.make(prior.mean + prior.spread * drawn[start : start + _BLOCK])
            weights[start : start + _BLOCK] = np.transpose([replica.likeness(values, t) for t in targets])
        weights -= weights.mean(axis=0)
        weights /= weights.std(axis=0).clip(1e-30)

        means = axes = unit_rows(weights.T @ drawn)
        shift = np.sqrt(count * length, dtype=np.float32)  # so that no negative eigenvalue leads
        for _ in range(_POWER_STEPS):
            axes = unit_rows((axes @ drawn.T * weights.T) @ drawn + shift * axes)
        return list(prior.mean + prior.spread * np.sqrt(length) * np.stack([means, axes], axis=1))


class Correlation(LinkAttack):
    """Link two keys' records by canonical correlation: compare what both keep, and two samples share."""

    exhaustive = True

    def applies(self, protector: Protector) -> bool:
        return is_readable(protector)

    def link(
        self, first: Sequence[Stolen], second: Sequence[Stolen], prior: Prior, rng: np.random.Generator
    ) -> np.ndarray:
        replicas = [Replica.of(side[:1], prior) for side in (first, second)]
        maps = prior.remember((Correlation, *replicas), lambda: self._shared(replicas))
        left, right = (
            unit_rows((regress([[item] for item in side], prior) - prior.mean) @ onto)
            for side, onto in zip((first, second), maps, strict=True)
        )
        return left @ right.T

    def _shared(self, replicas: Sequence[Replica]) -> list[np.ndarray]:
        """Return for each key a map from its reconstructions to weighted canonical variates."""
        prior = replicas[0].prior
        first, second = (prior.remember((Correlation, one), partial(_variates, one)) for one in replicas)
        across = _SAME_PERSON * (first.examples.T @ second.examples) / len(first.examples)
        # With enough known people, how their samples really differ takes the place of that assumption.
        people = np.sum(np.unique(prior.subjects, return_counts=True)[1] > 1)
        excess = min(1, 2 * people / len(prior.mean)) * ((1 - _SAME_PERSON) * prior.covariance - prior.within)
        left, correlations, right = np.linalg.svd(across + first.of_features.T @ excess @ second.of_features)
        correlations = correlations.clip(0, _MOST_ALIKE)
        weights = np.sqrt(correlations / (1 - correlations**2))  # those of two Gaussians' likelihood ratio
        return [first.of_guesses @ left * weights, second.of_guesses @ right.T * weights]


class _Variates(NamedTuple):
    """One key's reconstructions, made nearly white: the examples', and the linear maps that give them."""

    examples: np.ndarray
    of_guesses: np.ndarray
    of_features: np.ndarray


def _variates(replica: Replica) -> _Variates:
    prior, found = replica.prior, LinearInverse.of(replica).recalled[: replica.prior.lessons]
    covariance, identity = (found.T @ found).astype(float) / len(found), np.eye(found.shape[1])
    root = np.linalg.cholesky(covariance + (0.1 * covariance.diagonal().mean() + 1e-30) * identity)
    onto = solve_triangular(root, identity, lower=True, check_finite=False).T
    examples = found @ onto.astype(np.float32)

    def least_squares() -> np.ndarray:
        standard = (prior.examples(len(found)) - prior.mean) / prior.spread
        inverse = np.linalg.inv(standard.T @ standard + identity) / prior.spread[:, None]
        return inverse.astype(np.float32) @ standard.T.astype(np.float32)

    return _Variates(examples, onto, prior.remember((_variates, len(found)), least_squares) @ examples)


def ridge(X: np.ndarray, Y: np.ndarray, penalties: Sequence[float]) -> Iterator[np.ndarray]:
    """Yield ridge weights (inputs, outputs) for each penalty, from the smaller of the two Gram matrices."""
    dual = X.shape[1] > len(X)
    gram, target = (X @ X.T, Y) if dual else (X.T @ X, (Y.T @ X).T)
    for penalty in penalties:
        shifted = gram.astype(float).T  # symmetric, and now in LAPACK's order
        shifted[np.diag_indices_from(gram)] += penalty
        factor, lower = cho_factor(shifted, lower=True, overwrite_a=True, check_finite=False)
        solved = cho_solve((factor.astype(X.dtype), lower), target, check_finite=False)
        yield X.T @ solved if dual else solved
