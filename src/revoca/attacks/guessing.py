"""Attacks on any protector. They only present probes to the record, offline, with the stolen key."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from revoca.attacks.contract import Attack, Budgeted, Chances, Search, Stolen
from revoca.attacks.prior import Prior
from revoca.attacks.regression import regress
from revoca.attacks.replica import is_readable
from revoca.attacks.search import evolve
from revoca.attacks.unsealing import Unsealer
from revoca.evaluation.pairs import Pairs
from revoca.protection import Protector, SchemeProtector, Sealed

_BATCH = 512
_RECORDS_AT_A_TIME = 1024
_JITTER = 0.3  # as a share of the spread among people


class BlindGuessing(Budgeted):
    """Present the same `budget` probes to every record. A subclass says which."""

    blind = True

    def probes(self, prior: Prior, rng: np.random.Generator) -> Iterator[np.ndarray]:
        """Yield the guesses, in batches."""
        raise NotImplementedError

    def run_all(
        self, people: Sequence[Sequence[Stolen]], prior: Prior, rng: np.random.Generator
    ) -> list[Search]:
        return present([stolen[0] for stolen in people], self.probes(prior, rng))


class Strangers(BlindGuessing):
    """Other people's real samples, each at most once."""

    def probes(self, prior: Prior, rng: np.random.Generator) -> Iterator[np.ndarray]:
        rows = rng.permutation(len(prior.features))[: self.budget]
        return (prior.features[rows[start : start + _BATCH]] for start in range(0, len(rows), _BATCH))


class Mixtures(BlindGuessing):
    """One person's mean face with another's mean voice, each pair at most once."""

    def probes(self, prior: Prior, rng: np.random.Generator) -> Iterator[np.ndarray]:
        people, columns = len(prior.means), np.arange(len(prior.trait))
        count = min(people ** int(prior.trait[-1] + 1), 2**62)
        drawn = rng.choice(count, min(self.budget, count), replace=False)
        for start in range(0, len(drawn), _BATCH):
            owners = drawn[start : start + _BATCH, None] // people**prior.trait % people
            yield prior.means[owners, columns]


class Gaussian(BlindGuessing):
    """Draws from a Gaussian that is fitted to other people."""

    def probes(self, prior: Prior, rng: np.random.Generator) -> Iterator[np.ndarray]:
        return (prior.people(min(_BATCH, self.budget - done), rng) for done in range(0, self.budget, _BATCH))

    def chances(
        self, stolen: Sequence[Stolen], enrolled: Sequence[np.ndarray], prior: Prior, rng: np.random.Generator
    ) -> Chances | None:
        if not isinstance(protector := stolen[0].protector, Sealed):
            return None
        unsealer = Unsealer(protector, prior.features, prior.subjects, rng)
        pairs = zip(stolen, enrolled, strict=True)
        return Chances(np.array([[unsealer.chance(*pair, self.budget)] for pair in pairs]))


class KnownTrait(Attack):
    """Present a new sample of one trait, with the mean for the rest.

    Further guesses take turns: one jitters the known trait, and the next draws the rest from the Gaussian.
    """

    def __init__(self, trait: int, guesses: int = 0) -> None:
        self.known_trait = self.trait = trait
        self.guesses = guesses

    def run_all(
        self, people: Sequence[Sequence[Stolen]], prior: Prior, rng: np.random.Generator
    ) -> list[Search]:
        def probes(sample: np.ndarray) -> Iterator[np.ndarray]:
            yield sample[None]
            for drawn in Gaussian(self.guesses).probes(prior, rng):
                drawn[::2] = prior.alone(sample + _JITTER * (drawn[::2] - prior.centre), self.trait)
                drawn[1::2] = np.where(prior.trait == self.trait, sample, drawn[1::2])
                yield drawn

        return [present([first], probes(np.asarray(first.sample)))[0] for first, *_ in people]


class Climb(Attack):
    """`evolve` a probe by the records' scores, or by the protector's `nearness`.

    A protector whose records are templates is searched harder by `Match`, and a decision is costly, so both
    get `guesses` probes. Any other gets `calls`.
    """

    def __init__(self, guesses: int, calls: int, records: int = 1) -> None:
        self.guesses, self.calls, self.records = guesses, calls, records

    def applies(self, protector: Protector) -> bool:
        return not protector.decides or _tells_nearness(protector)

    def run_all(
        self, people: Sequence[Sequence[Stolen]], prior: Prior, rng: np.random.Generator
    ) -> list[Search]:
        protector = people[0][0].protector
        brief = isinstance(protector, SchemeProtector) or protector.decides
        probes = max(self.guesses, 0 if brief else self.calls // self.records)
        starts = regress(people, prior) if is_readable(protector) else [prior.mean] * len(people)
        found = []
        for stolen, start, stream in zip(people, starts, rng.spawn(len(people)), strict=True):
            candidates = evolve(partial(_nearness, stolen), start, prior, probes, stream)
            found.append(Search(candidates, int(stolen[0].opens(candidates).any()), probes))
        return found


def _nearness(stolen: Sequence[Stolen], probes: np.ndarray) -> np.ndarray:
    """Return how near each probe comes to opening one person's records."""
    protector = stolen[0].protector
    if _tells_nearness(protector):
        return np.sum([protector.nearness(probes, item.record, item.key) for item in stolen], axis=0)  # type: ignore[arg-type]
    return np.sum([protector.match(probes, [item.record], item.key)[:, 0] for item in stolen], axis=0)


def present(stolen: Sequence[Stolen], batches: Iterable[np.ndarray]) -> list[Search]:
    """Try every probe on every record of one key, and return each record's best probe."""
    first, records = stolen[0], [item.record for item in stolen]
    best: dict[int, np.ndarray] = {}
    highest, opened, guesses = np.full(len(stolen), -np.inf), np.zeros(len(stolen), int), 0
    for probes in batches:
        scores = np.asarray(first.protector.match(probes, records, first.key), float).round(12)
        for column in np.flatnonzero(scores.max(axis=0) > highest).tolist():
            best[column], highest[column] = probes[scores[:, column].argmax()], scores[:, column].max()
        opened += (scores >= first.threshold).sum(axis=0)
        guesses += len(probes)
    return [Search(best[column], int(count), guesses) for column, count in enumerate(opened)]


def match_pairs(
    probes: np.ndarray, stolen: Sequence[Stolen], left: np.ndarray, right: np.ndarray, *, near: bool = False
) -> np.ndarray:
    """Return the score of each of ``probes[left]`` against its ``stolen[right]``, which all have one key.

    With `near`, it is the protector's `nearness` if it has one.
    """
    protector, key = stolen[0].protector, stolen[0].key

    def match(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return protector.match(probes[rows], [stolen[column].record for column in columns], key)

    def nearness(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return _nearness([stolen[columns[0]]], probes[rows]).reshape(-1, 1)

    if near and _tells_nearness(protector):
        return Pairs(left, right, 1).score(nearness)
    return Pairs.to_match(protector, left, right, _RECORDS_AT_A_TIME).score(match)


def _tells_nearness(protector: Protector) -> bool:
    return type(protector).nearness is not Protector.nearness
