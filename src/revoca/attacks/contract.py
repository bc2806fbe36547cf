"""The interface of an attack: what it is given, and what it returns."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from revoca.attacks.prior import Prior
from revoca.protection import Key, Protector, Scheme, SchemeProtector
from revoca.protection.base.protector import Record


@dataclass(frozen=True)
class Stolen:
    """A stolen record, with all that a system needs to verify a probe against it.

    Attributes
    ----------
    protector : Protector
        The fitted protector. For a scheme, it is a `SchemeProtector`.
    record : mapping of str to ndarray
        As `enrol` gave it. A scheme's has the one entry "template".
    key : Key
    threshold : float
        The lowest score that the system accepts.
    sample : ndarray of shape (features,), or None
        For an attack with a `known_trait`: that trait of another sample, with the mean for the other traits.
    """

    protector: Protector
    record: Record
    key: Key
    threshold: float = 0.5
    sample: np.ndarray | None = None

    @property
    def scheme(self) -> Scheme:
        """The fitted scheme that made this record's template."""
        if not isinstance(self.protector, SchemeProtector):
            raise TypeError(f"{type(self.protector).__name__} is a protector that has no scheme")
        return self.protector.under(self.key)

    def opens(self, probes: np.ndarray) -> np.ndarray:
        """Return whether the record accepts each of the probes (probes, features)."""
        scores = np.asarray(self.protector.match(probes, [self.record], self.key), float)
        return scores[:, 0].round(12) >= self.threshold


class Search(NamedTuple):
    """What an attack that tries probes on a record may return, in place of bare candidates."""

    candidates: np.ndarray
    opened: int  # how many of the guesses the record accepted
    guesses: int


class Chances(NamedTuple):
    """Estimates of the chance that one guess opens a record, where that is too small to count."""

    each: np.ndarray  # (people, records)
    highest: float = 1  # that any record could have


class Attack:
    """A way from one person's stolen records back to their features. A subclass writes `run` or `run_all`.

    The audit judges the candidates that it returns, and their mirror images, and the nearest counts.

    Attributes
    ----------
    records : int
        How many records of one person it needs, each under its own key. The constructor may set it.
    exhaustive : bool
        Whether it is cheap enough to attack hundreds of records under each key. If not, it attacks
        `privacy.targets` people once each.
    blind : bool
        Whether its guesses are independent of the record and of each other. If so it returns a `Search`, and
        the share of the guesses that open a record gives the measure `guesses_log2`.
    known_trait : int or None
        For a record of several traits, the position of one that the attacker has a sample of.

    Examples
    --------
    >>> class BestStranger(Attack):
    ...     def applies(self, protector):
    ...         return not protector.decides
    ...     def run(self, stolen, known, rng):
    ...         first = stolen[0]
    ...         scores = first.protector.match(known, [first.record], first.key)
    ...         return known[np.argsort(scores[:, 0])[-3:]]
    >>> from revoca.protection import IoMGRP
    >>> rng, key = np.random.default_rng(0), Key.from_seed(0)
    >>> X = rng.normal(size=(60, 32))
    >>> protector = SchemeProtector(IoMGRP()).fit(X[1:], np.arange(59))
    >>> BestStranger().run([Stolen(protector, protector.enrol(X[:1], key, rng), key)], X[1:], rng).shape
    (3, 32)
    """

    records: int = 1
    exhaustive: bool = False
    blind: bool = False
    known_trait: int | None = None

    def __init__(self, records: int | None = None) -> None:
        if records is not None:
            self.records = records

    def applies(self, protector: Protector) -> bool:
        """Return whether to attack this fitted protector. By default, every one is attacked."""
        return True

    def run(
        self, stolen: Sequence[Stolen], known: np.ndarray, rng: np.random.Generator
    ) -> ArrayLike | Search:
        """Attack one person.

        Parameters
        ----------
        stolen : list of Stolen
            As many as `records`, all enrolled from the same samples.
        known : ndarray of shape (samples, features)
            Other people's features.
        rng : numpy.random.Generator
            It follows from the study's seed. Draw from nothing else.

        Returns
        -------
        array-like of shape (candidates, features) or (features,)
            A few guesses at the person's features.
        """
        if type(self).run_all is Attack.run_all:
            raise NotImplementedError(f"{type(self).__name__} must define `run`")
        return self.run_all([stolen], Prior.of_features(known, rng), rng)[0]

    def run_all(
        self, people: Sequence[Sequence[Stolen]], prior: Prior, rng: np.random.Generator
    ) -> Sequence[ArrayLike | Search]:
        """Attack many people, whose n-th records all have the same key. Override it to share work among them.

        Parameters
        ----------
        people : list of list of Stolen
        prior : Prior
            Other people's `features`, and their `subjects`. It is shared, so change nothing in it.
        rng : numpy.random.Generator

        Returns
        -------
        list
            What `run` would return for each person.
        """
        copies = ([replace(item, record=deepcopy(item.record)) for item in stolen] for stolen in people)
        return [self.run(stolen, prior.features.copy(), rng) for stolen in copies]

    def chances(
        self, stolen: Sequence[Stolen], enrolled: Sequence[np.ndarray], prior: Prior, rng: np.random.Generator
    ) -> Chances | None:
        """Estimate the chance that one guess opens each person's record. Optional.

        This is a measurement and no attack, so it may use the samples that each record was `enrolled` from.
        """
        return None


class Budgeted(Attack):
    """An attack that may spend `budget` guesses, or calls of the protector, on each person."""

    def __init__(self, budget: int, records: int = 1) -> None:
        self.budget, self.records = budget, records


class LinkAttack(Attack):
    """An attack that recovers no features, and only says which records are one person's.

    Attributes
    ----------
    needs_key : bool
        If not, it is a threat even while every user's key stays secret.
    measure : str
        "d_sys" if `link` gives scores, or the name of a rate if it gives True and False.
    """

    needs_key: bool = True
    measure: str = "d_sys"

    def link(
        self, first: Sequence[Stolen], second: Sequence[Stolen], prior: Prior, rng: np.random.Generator
    ) -> np.ndarray:
        """Return (first, second): how alike each record under one key is to each under another."""
        raise NotImplementedError
