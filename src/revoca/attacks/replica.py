"""The attacker's copy of a system: with the keys, it can make the records of any vector."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from revoca.attacks.contract import Stolen
from revoca.attacks.prior import Prior
from revoca.protection import Protector, SchemeProtector, Sealed
from revoca.protection.base.protector import Record

_BLOCK = 500
_PAIRS, _LINES = 256, 32
_NEAR = 0.95  # the cosine of the pairs that show which values follow the features
_NEAREST = 0.999  # the cosine of the pairs that show which values are scrambled
_NUDGE, _ROUNDING = 1e-6, 1e-4  # as shares of a feature's spread, and of a slope
_LONGEST = 2048
_SIGNIFICANT, _BEYOND_CHANCE = 3, 4.5  # standard errors, for one value and for the best of them all


def is_readable(protector: Protector) -> bool:
    """Return whether to learn from its records. `Sealed` turns each one anew, and has attacks of its own."""
    return type(protector).enrol is not Sealed.enrol


class Replica:
    """Makes what is stored under some keys, as one row of numbers for each vector.

    Parameters
    ----------
    stolen : sequence of Stolen
        One person's records. They give the keys, and the layout of a record.
    prior : Prior
    """

    def __init__(self, stolen: Sequence[Stolen], prior: Prior) -> None:
        self.stolen, self.prior, self.protector = stolen, prior, stolen[0].protector
        self.rng = np.random.default_rng(int.from_bytes(stolen[0].key.derive("replica").secret))

    @classmethod
    def of(cls, stolen: Sequence[Stolen], prior: Prior) -> Self:
        """Return the replica of these records' keys, with all that earlier attacks had it learn."""
        return prior.remember((cls, *(item.key for item in stolen)), lambda: cls(stolen, prior))

    def make(self, X: np.ndarray, *, summarised: bool = False) -> np.ndarray:
        """Return the values (vectors, values) that would be stored, or what a scheme `summarise`s them as."""
        if len(X) > _BLOCK:
            blocks = np.split(X, range(_BLOCK, len(X), _BLOCK))
            return np.vstack([self.make(block, summarised=summarised) for block in blocks])
        if isinstance(self.protector, SchemeProtector):
            return self._join([item.scheme.protect(X.copy()) for item in self.stolen], summarised)
        records = (
            self.protector.enrol_all(list(X[:, None].copy()), item.key, self.rng) for item in self.stolen
        )
        return self._join(list(map(self.values, records)), summarised)

    def read(self, people: Sequence[Sequence[Stolen]], *, summarised: bool = False) -> np.ndarray:
        """Return the same of each person's stolen records."""
        by_key = zip(*people, strict=True)
        return self._join([self.values([item.record for item in stolen]) for stolen in by_key], summarised)

    def values(self, records: Sequence[Record]) -> np.ndarray:
        """Return each record's arrays as one row. Bytes may be packed bits, so their bits are added."""
        if isinstance(self.protector, SchemeProtector):
            return np.array([record["template"] for record in records])
        columns = []
        for name, first in self.stolen[0].record.items():
            size = _numbers(first).size
            rows = (_numbers(record.get(name, 0)) for record in records)
            columns.append(np.array([row if row.size == size else np.resize(row, size) for row in rows]))
            if columns[-1].dtype == np.uint8 and _numbers(first).max(initial=0) > 1:
                columns.append(np.unpackbits(columns[-1], axis=1))
        return np.hstack(columns, dtype=float)

    def likeness(self, values: np.ndarray, target: np.ndarray) -> np.ndarray:
        """Return how like the row `target` each row of `values` is, without the scheme's own `compare`."""
        categories, weights = self._metric
        return -_differences(values, target, categories) @ weights

    @property
    def follows(self) -> np.ndarray:
        """Whether each value is more alike for near vectors than for far ones. A hash's values are not."""
        return self._metric[1] > 0

    @cached_property
    def near_likeness(self) -> float:
        """The usual likeness of two vectors at a cosine of 0.98. A guess that reaches it is close enough."""
        X = self.prior.examples(_PAIRS)
        return float(self.likeness(self.make(self.prior.near(X, 0.98, self.rng)), self.examples).mean())

    @cached_property
    def scrambles(self) -> bool:
        """Whether some value is about as unlike for very near vectors as for far ones, as a cipher's are."""
        neighbours = self.make(self.prior.near(self.prior.examples(_PAIRS), _NEAREST, self.rng))
        near, far = (np.abs(self.examples - other) for other in (neighbours, np.roll(neighbours, 1, axis=0)))
        return bool(np.any((near.mean(axis=0) > far.mean(axis=0) / 2) & (np.mean(near > 0, axis=0) > 0.25)))

    @cached_property
    def fixes_features(self) -> bool:
        """Whether the smooth values, however faint, change with all but two directions of the features."""
        x = self.prior.examples(1)
        if x.size > _LONGEST:
            return False
        at, nudges = self.make(x), np.diag(_NUDGE * self.prior.spread)
        ahead, behind = self.make(x + nudges) - at, at - self.make(x - nudges)
        sizes = np.linalg.norm(ahead + behind, axis=0)
        smooth = np.linalg.norm(ahead - behind, axis=0) < _ROUNDING * sizes
        slopes = (ahead + behind)[:, smooth] / sizes[smooth]
        return bool(smooth.any() and np.linalg.matrix_rank(slopes, _ROUNDING) >= x.size - 2)

    @cached_property
    def is_linear(self) -> bool:
        """Whether most of the values that vary are linear functions of the features."""
        ends = self.prior.examples(2 * _LINES)
        first, second = self.examples[:_LINES], self.examples[_LINES : 2 * _LINES]
        bend = first + second - 2 * self.make((ends[:_LINES] + ends[_LINES:]) / 2)
        change = np.abs(first - second).sum(axis=0)
        return bool(np.sum(np.abs(bend).sum(axis=0) < 0.05 * change) > np.count_nonzero(change) / 2)

    @cached_property
    def examples(self) -> np.ndarray:
        """The values of the prior's first few examples."""
        return self.make(self.prior.examples(_PAIRS))

    @cached_property
    def _metric(self) -> tuple[bool, np.ndarray]:
        """Return whether to treat the values as categories, and each one's weight.

        The choice is the one that better tells near pairs of examples from far ones.
        """
        neighbours = self.make(self.prior.near(self.prior.examples(_PAIRS), _NEAR, self.rng))
        choices = []
        for categories in (True, False):
            near, far = (
                _differences(self.examples, other, categories)
                for other in (neighbours, np.roll(neighbours, 1, axis=0))
            )
            gap, variance = far.mean(axis=0) - near.mean(axis=0), far.var(axis=0) + near.var(axis=0) + 1e-300
            # Each value's own weight would be noisy, so all get the same in their own units, or none.
            evidence = gap / np.sqrt(variance / _PAIRS)
            follows = (evidence > _SIGNIFICANT) & (evidence.max() > _BEYOND_CHANCE)
            weights = follows / np.where(follows, 1 if categories else far.mean(axis=0), 1)
            separation = gap @ weights / np.sqrt(variance @ weights**2 + 1e-300)
            choices.append((round(separation, 6), categories, weights))
        return max(choices, key=lambda choice: choice[:2])[1:]

    def _join(self, parts: Sequence[np.ndarray], summarised: bool) -> np.ndarray:
        if summarised and isinstance(self.protector, SchemeProtector):
            parts = [item.scheme.summarise(part) for item, part in zip(self.stolen, parts, strict=True)]
        values = np.hstack(parts, dtype=float) if parts[1:] else np.asarray(parts[0], float)
        return values if np.isfinite(values).all() else np.nan_to_num(values, posinf=0, neginf=0)


def _differences(first: np.ndarray, second: np.ndarray, categories: bool) -> np.ndarray:
    return (first != second).astype(float) if categories else np.abs(first - second)


def _numbers(array: np.ndarray | int) -> np.ndarray:
    """Return the array flat, and as bytes unless it holds real numbers."""
    flat = np.ravel(array)
    return flat if flat.dtype.kind in "biuf" else np.frombuffer(flat.tobytes(), np.uint8)
