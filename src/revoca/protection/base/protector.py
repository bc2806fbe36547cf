"""The interface of anything that stores a person's record, and matches probes against it."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator

from revoca.learned import Learned
from revoca.protection.base.keys import Key

#: All that is stored for one enrolment, as named arrays.
Record = Mapping[str, np.ndarray]


class Protector(Learned, BaseEstimator):
    """Enrols samples under a key, and matches probes against the records.

    A subclass writes `enrol` and `match`, and `fit` if it learns. Its constructor only stores its options.
    `SchemeProtector` makes one of any `Scheme`.

    Attributes
    ----------
    output : {"score", "decision"}
        Whether `match` gives similarities, for which a threshold is then set, or accepts and refuses.

    Examples
    --------
    >>> class Shifted(Protector):  # it shows the interface, and is no safe design
    ...     def enrol(self, X, key, rng):
    ...         return {"sum": X.mean(axis=0) + key.stream().random(X.shape[1])}
    ...     def match(self, probes, records, key):
    ...         shifted = probes + key.stream().random(probes.shape[1])
    ...         return -np.stack([abs(shifted - one["sum"]).sum(axis=1) for one in records], axis=1)
    >>> key, people = Key.generate(), np.eye(3)
    >>> record = Shifted().enrol(people[:1], key, np.random.default_rng())
    >>> Shifted().match(people, [record], key).round().tolist() == [[0], [-2], [-2]]
    True
    """

    output: ClassVar[Literal["score", "decision"]] = "score"

    @property
    def decides(self) -> bool:
        """Whether it accepts and refuses by itself, and so has no scores, and needs no threshold."""
        return self.output == "decision"

    def check_options(self) -> None:
        """Raise ValueError for a bad option. The workflow calls it before any job."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Learn from other people than those who will enrol. It knows no key. Returns self.

        Parameters
        ----------
        X : ndarray of shape (samples, features)
        y : ndarray of shape (samples,)
            Each sample's subject.
        """
        return self

    def fit_joined(self, traits: Sequence[np.ndarray], y: np.ndarray) -> Self:
        """Learn for rows of several traits side by side. Override it to treat them apart. Returns self."""
        return self.fit(np.hstack(traits), y)

    def enrol(self, X: np.ndarray, key: Key, rng: np.random.Generator) -> Record:
        """Make one person's record.

        Parameters
        ----------
        X : ndarray of shape (samples, features)
            One or more samples of that person.
        key : Key
        rng : numpy.random.Generator
            The source of all that is random in the record, such as a salt.

        Returns
        -------
        mapping of str to ndarray
            The record: all that is to be stored.
        """
        raise NotImplementedError

    def enrol_all(self, people: Sequence[np.ndarray], key: Key, rng: np.random.Generator) -> list[Record]:
        """Return a record for each of many people, under one key. Override it only for speed."""
        return [self.enrol(X, key, rng) for X in people]

    def match(self, probes: np.ndarray, records: Sequence[Record], key: Key) -> np.ndarray:
        """Try every probe against every record.

        Parameters
        ----------
        probes : ndarray of shape (probes, features)
            Features, not templates.
        records : sequence of mapping
            As `enrol` gave them.
        key : Key
            The one that all these records were made with.

        Returns
        -------
        ndarray of shape (probes, records)
            Similarities, or True and False where `output` is "decision".
        """
        raise NotImplementedError

    def for_study(self) -> "Protector":
        """Return what a study runs in this fitted protector's place. It must decide alike.

        Override it to leave out a cost that is there on purpose, such as a slow hash.
        """
        return self

    def nearness(self, probes: np.ndarray, record: Record, key: Key) -> np.ndarray | None:
        """Return how near each probe came to opening a record, as a thief of record and key could tell.

        Optional. The audit climbs it, and links records by it. Higher is nearer.
        """
        return None

    def record_bytes(self, record: Record) -> float:
        """Return the number of bytes that a record needs."""
        return sum(np.asarray(array).nbytes for array in record.values())


def checked_features(X: np.ndarray, length: int) -> np.ndarray:
    """Return X in double precision, or raise ValueError unless it is rows of `length` finite numbers."""
    X = np.asarray(X, dtype=np.float64)
    if X.ndim != 2 or X.shape[1] != length or not len(X) or not np.isfinite(X).all():
        raise ValueError(f"expected finite features of shape (samples, {length}), and got {X.shape}")
    return X
