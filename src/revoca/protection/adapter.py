"""Any scheme as a protector."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from sklearn.base import clone

from revoca.learned import nested, part
from revoca.protection.base.keys import Key
from revoca.protection.base.population import Population
from revoca.protection.base.protector import Protector, Record, checked_features
from revoca.protection.base.scheme import Scheme

_SAMPLES_A_STAND_IN, _FEWEST_STAND_INS, _MOST_STAND_INS = 4, 128, 1024
_KEYS_REMEMBERED = 12
_MOST_LEVELS = 4096  # a template with more different values is stored in single precision


class SchemeProtector(Protector):
    """Any scheme as a `Protector`. A record is the template of the mean of the enrolled samples.

    A new key must not need the training set, or nobody could be revoked. So `fit` keeps the features' mean
    and covariances, and under each key the scheme learns from Gaussian stand-ins with those moments.
    `match` gives the scheme's similarities, of shape (probes, records).

    Parameters
    ----------
    scheme : Scheme
        Its own `key` is not used.
    seed : int
        For `Scheme.learn_once`, which learns what no key changes.

    Examples
    --------
    >>> from revoca.protection import IoMGRP, Key
    >>> rng, y = np.random.default_rng(0), np.arange(60) // 3
    >>> X = rng.normal(size=(20, 32))[y] + 0.2 * rng.normal(size=(60, 32))
    >>> protector, key = SchemeProtector(IoMGRP()).fit(X[6:], y[6:]), Key.from_seed(0)
    >>> record = protector.enrol(X[:2], key, rng)
    >>> (protector.match(X[2:4], [record], key) > 0.6).ravel().tolist()  # the person, then another
    [True, False]
    """

    def __init__(self, scheme: Scheme, *, seed: int = 0) -> None:
        self.scheme = scheme
        self.seed = seed

    def check_options(self) -> None:
        self.scheme.check_options()

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.check_options()
        X, y = np.asarray(X, dtype=np.float64), np.asarray(y)
        once = clone(self.scheme).learn_once(X, y, np.random.default_rng(self.seed))
        return self.restore(nested("population", Population().fit(X, y).learned()) | nested("once", once))

    def learned(self) -> dict[str, np.ndarray]:
        return nested("population", self.population_.learned()) | nested("once", self.once_)

    def restore(self, arrays: Mapping[str, np.ndarray]) -> Self:
        self.population_, self.once_ = Population().restore(part("population", arrays)), part("once", arrays)
        mean = self.population_.mean_
        people = int(np.clip(len(mean) // 2, _FEWEST_STAND_INS, _MOST_STAND_INS))
        drawn = self.population_.draw(people, _SAMPLES_A_STAND_IN, Key.from_seed(0, "stand-ins").stream())
        self.stand_ins_ = drawn - drawn.mean(axis=0) + mean
        self._keyed: dict[Key, Scheme] = {}
        return self

    def under(self, key: Key) -> Scheme:
        """Return the fitted scheme of one key."""
        if (scheme := self._keyed.get(key)) is None:
            number = int.from_bytes(key.derive("number").secret[:4])  # for a scheme that reads `self.key`
            subjects = np.arange(len(self.stand_ins_)) // _SAMPLES_A_STAND_IN
            scheme = clone(self.scheme).set_params(key=number)
            scheme.fit_with(self.stand_ins_, subjects, key.stream(), self.once_)
            self._keyed = dict([*self._keyed.items(), (key, scheme)][-_KEYS_REMEMBERED:])
        return scheme

    def enrol(self, X: np.ndarray, key: Key, rng: np.random.Generator) -> Record:
        return self.enrol_all([self._checked(X)], key, rng)[0]

    def enrol_all(self, people: Sequence[np.ndarray], key: Key, rng: np.random.Generator) -> list[Record]:
        sizes = np.array([len(X) for X in people])
        samples = self._checked(np.concatenate(people) if sizes.all() else np.empty(0))
        means = np.add.reduceat(samples, np.cumsum(sizes) - sizes) / sizes[:, None]
        return [{"template": template} for template in self._protect(means, key)]

    def match(self, probes: np.ndarray, records: Sequence[Record], key: Key) -> np.ndarray:
        stored = np.array([record["template"] for record in records])
        return self.under(key).compare(self._protect(self._checked(probes), key), stored)

    def record_bytes(self, record: Record) -> float:
        """Return the bytes of a template, with as many bits for each value as the scheme's levels need."""
        levels = len(np.unique(self._protect(self.stand_ins_, Key.from_seed(0))))
        few = levels <= min(_MOST_LEVELS, len(self.stand_ins_) * record["template"].size // 2)
        return float(np.ceil(record["template"].size * (np.ceil(np.log2(max(levels, 2))) if few else 32) / 8))

    def _protect(self, X: np.ndarray, key: Key) -> np.ndarray:
        return self.under(key).protect(X)

    def _checked(self, X: np.ndarray) -> np.ndarray:
        return checked_features(X, len(self.population_.mean_))
