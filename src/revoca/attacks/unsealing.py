"""Attacks on sealed records that look inside the decoder. One guess is one list decode, or one fold.

Checking a candidate against the hash is counted as free.
"""

from collections.abc import Sequence
from typing import cast

import numpy as np
from scipy import stats

from revoca.attacks.contract import Budgeted, Chances, LinkAttack, Search, Stolen
from revoca.attacks.folding import Folding, fold_count
from revoca.attacks.prior import Prior, unit_rows
from revoca.protection import Protector
from revoca.protection.base.population import subject_means
from revoca.protection.sealed.commitment import PATHS, Sealed, log_ratios

_MOST_AXES = 512
_SHRINKAGE = 0.1  # toward equal variances: the known people miss some directions
_CHAINS = 16
_NOISE = 0.6  # beside a probe of length 1
_SIGN_NOISE = np.pi / 2 - 1  # what a sign loses of a unit normal, over what it keeps
_STEPS, _STEP = 8, 0.5
_BATCH = 1024
_WALKS = 20  # in the right fold of each record


class _Lock:
    """A sealed record, in the attacker's coordinates."""

    def __init__(self, stolen: Stolen, axes: np.ndarray) -> None:
        self.stolen, self.sealed = stolen, cast(Sealed, stolen.protector)
        self.rotation = self.sealed.rotate(axes, stolen.record["salt"], stolen.key).astype(np.float32)
        self.syndrome = self.sealed.syndrome(stolen.record)
        self.word: np.ndarray | None = None

    def decode(self, projections: np.ndarray) -> np.ndarray:
        """For each guess, the mean signs of its list. It keeps the record's word, if that turns up."""
        words = self.lists(projections)
        self.offer(words)
        return 1 - 2 * words.mean(axis=1, dtype=np.float32)

    def lists(self, projections: np.ndarray) -> np.ndarray:
        return self.sealed.code.decode(log_ratios(projections), self.syndrome, PATHS)[0]

    def offer(self, words: np.ndarray) -> None:
        """Check lists of candidates (lists, candidates, length) against the hash."""
        places = self.sealed.find(words, self.stolen.record, self.stolen.key)
        if places.max() >= 0:
            self.word = words[places.argmax(), places.max()]


class Unsealer:
    """An attacker whose prior is a Gaussian, fitted to other people's features `X` and subjects `y`.

    It works along the prior's principal axes, where each coordinate is independent with `variances`.
    """

    def __init__(
        self,
        sealed: Sealed,
        X: np.ndarray,
        y: np.ndarray,
        rng: np.random.Generator,
        shrinkage: float = _SHRINKAGE,
    ) -> None:
        self.sealed, self.rng, embedded = sealed, rng, sealed.space_.embed(X)
        means, labels, _ = subject_means(embedded, y)
        rows = (means[labels] + embedded) / 2  # a record is of a few samples' mean
        trait = np.repeat(np.arange(len(sealed.space_.traits_)), sealed.space_.traits_)
        apart = np.vstack([rows * (trait == kept) for kept in np.unique(trait)])  # traits are independent
        _, values, axes = np.linalg.svd(apart, full_matrices=len(apart) < len(trait) <= _MOST_AXES)
        self.axes = axes[:_MOST_AXES]
        variances = np.pad(values**2, (0, len(self.axes)))[: len(self.axes)]
        self.variances = ((1 - shrinkage) * variances / variances.mean() + shrinkage).astype(np.float32)

    def circle(self, records: Sequence[Stolen], guesses: int) -> Search:
        """Go round one person's records, and probe each with what the latest lists of all say of its bits.

        A bit's own last value is left out, or every word would confirm itself. On one record, this is
        decoding with the population as prior. Some noise keeps each chain moving.
        """
        locks = [_Lock(stolen, self.axes) for stolen in records]
        gains = self.variances / (len(locks) * self.variances + _SIGN_NOISE)
        echoes = [gains @ lock.rotation**2 for lock in locks]
        signs = np.zeros((len(locks), _CHAINS, self.sealed.code.length), np.float32)
        beliefs, spent = np.zeros((len(locks), _CHAINS, len(self.axes)), np.float32), 0
        while spent < guesses:
            at = spent // _CHAINS % len(locks)
            lock, spent = locks[at], spent + _CHAINS
            said = unit_rows(beliefs.sum(axis=0) * gains @ lock.rotation - signs[at] * echoes[at])
            signs[at] = lock.decode(said + _NOISE * self._draw(_CHAINS) @ lock.rotation)
            beliefs[at] = signs[at] @ lock.rotation.T
            if lock.word is not None:
                break
        total = beliefs.sum(axis=0)
        return self._attempt(locks, gains * total[np.argmax(total**2 @ gains)], spent)

    def ascend(self, records: Sequence[Stolen], guesses: int, start: np.ndarray | None = None) -> Search:
        """Follow the gradient of the records' path metrics, from random probes or the features `start`."""
        locks, spent = [_Lock(stolen, self.axes) for stolen in records], 0
        chains = _CHAINS if start is None else len(start)
        gains = 2 * self.variances / (self.variances + 1) / (self.sealed.code.length * len(locks)) ** 0.5
        while spent < guesses and all(lock.word is None for lock in locks):
            if not spent % (_STEPS * chains * len(locks)):
                probes = (
                    self._draw(chains) if start is None else self.sealed.space_.embed(start) @ self.axes.T
                )
            gradient = np.zeros_like(probes)
            for lock in locks:
                projections = probes @ lock.rotation
                signs, expected = lock.decode(projections), unit_rows(np.tanh(log_ratios(projections) / 3))
                surprise = signs - expected * np.sum(signs * expected, axis=1, keepdims=True)
                gradient += surprise @ lock.rotation.T
            probes, spent = unit_rows(probes + _STEP * gains * gradient), spent + chains * len(locks)
        return self._attempt(locks, probes[0], spent)

    def chance(self, stolen: Stolen, enrolled: np.ndarray, guesses: int) -> float:
        """The probability that one draw from the prior opens a record, however small it is.

        This is a measurement and no attack, as it uses the `enrolled` samples. Draws are tilted toward the
        record's word, to every cosine alike, and each opening counts by how likely its cosine really is.
        Too few draws miss the likeliest openings, so it is never put below the chance of pure noise.
        """
        lock, spread = _Lock(stolen, self.axes), np.sqrt(self.variances)
        word = self.sealed.word(enrolled, stolen.record["salt"], stolen.key)
        toward, shape = unit_rows(spread * (lock.rotation @ (1 - 2.0 * word))), (len(spread) - 1) / 2
        low = stats.beta.ppf(0.01, shape, shape, -1, 2)  # the few below `low` point away
        cosines = low + (1 - low) * (np.arange(guesses) + self.rng.random()) / guesses
        total = 0.0
        for batch in np.array_split(cosines, -(-guesses // _BATCH)):
            aside = self.rng.standard_normal((len(batch), len(spread)), np.float32)
            aside = unit_rows(aside - np.outer(aside @ toward, toward))
            drawn = (np.outer(batch, toward) + np.sqrt(1 - batch**2)[:, None] * aside) * spread
            words = lock.lists(drawn.astype(np.float32) @ lock.rotation)
            total += (words == word).all(axis=2).any(axis=1) @ stats.beta.pdf(batch, shape, shape, -1, 2)
        return max((1 - low) * total / guesses, min(1, PATHS / 2**self.sealed.bits))

    def fold(self, stolen: Stolen, guesses: int) -> Search:
        """Search the fold of each word that a draw from the prior decodes to. See `Folding`."""
        lock, spent = _Lock(stolen, self.axes), 0
        folds = self._folds(lock)
        while spent < guesses and lock.word is None:
            guess, spent = self._draw(1), spent + 1
            word = lock.lists(guess @ lock.rotation)[0, 0]
            lock.offer(np.vstack([word, folds.search(word, self.rng)])[None])
        return self._attempt([lock], guess[0], spent)

    def fold_chance(self, stolen: Stolen, enrolled: np.ndarray, walks: int) -> float:
        """The probability that the search of one random fold opens a record. Like `chance`, a measurement."""
        folds = self._folds(_Lock(stolen, self.axes))
        word = self.sealed.word(enrolled, stolen.record["salt"], stolen.key)
        found = [(folds.search(word, self.rng) == word).all(axis=1).any() for _ in range(walks)]
        return float(np.mean(found)) / fold_count(self.sealed.code)

    def _folds(self, lock: _Lock) -> Folding:
        return Folding(self.sealed.code, lock.rotation.T / (self.variances + _SIGN_NOISE) @ lock.rotation)

    def _draw(self, count: int) -> np.ndarray:
        return unit_rows(
            self.rng.standard_normal((count, len(self.axes)), np.float32) * np.sqrt(self.variances)
        )

    def _attempt(self, locks: Sequence[_Lock], guess: np.ndarray, spent: int) -> Search:
        """The features behind a word that was found, or else behind the guess."""
        found = [lock.rotation @ (1 - 2.0 * lock.word) for lock in locks if lock.word is not None]
        best = unit_rows(np.sum(found, axis=0) if found else guess)
        return Search(self.sealed.space_.features(best @ self.axes), min(1, len(found)), spent)


class _DecoderAttack(Budgeted):
    """One of `Unsealer`'s searches, with so many guesses at each person's records."""

    def applies(self, protector: Protector) -> bool:
        return isinstance(protector, Sealed)

    def search(self, unsealer: Unsealer, stolen: Sequence[Stolen]) -> Search:
        raise NotImplementedError

    def unsealer(self, stolen: Stolen, prior: Prior, rng: np.random.Generator) -> Unsealer:
        return Unsealer(cast(Sealed, stolen.protector), prior.features, prior.subjects, rng)

    def run_all(
        self, people: Sequence[Sequence[Stolen]], prior: Prior, rng: np.random.Generator
    ) -> list[Search]:
        unsealer = self.unsealer(people[0][0], prior, rng)
        return [self.search(unsealer, stolen) for stolen in people]


class Ascend(_DecoderAttack):
    def search(self, unsealer: Unsealer, stolen: Sequence[Stolen]) -> Search:
        return unsealer.ascend(stolen, self.budget)


class Circle(_DecoderAttack):
    def search(self, unsealer: Unsealer, stolen: Sequence[Stolen]) -> Search:
        return unsealer.circle(stolen, self.budget)


class Fold(_DecoderAttack):
    """The search of folds. It opens few records, so its chance is measured on several of each person."""

    def unsealer(self, stolen: Stolen, prior: Prior, rng: np.random.Generator) -> Unsealer:
        """Return one that trusts the known people's covariance only as far as they outnumber the features."""
        shrinkage = max(_SHRINKAGE, len(prior.mean) / (len(prior.mean) + len(prior.means)))
        return Unsealer(cast(Sealed, stolen.protector), prior.features, prior.subjects, rng, shrinkage)

    def search(self, unsealer: Unsealer, stolen: Sequence[Stolen]) -> Search:
        return unsealer.fold(stolen[0], self.budget // 4)  # a fold costs as much as several decodes

    def chances(
        self, stolen: Sequence[Stolen], enrolled: Sequence[np.ndarray], prior: Prior, rng: np.random.Generator
    ) -> Chances:
        sealed, key = cast(Sealed, stolen[0].protector), stolen[0].key
        unsealer, repeats = self.unsealer(stolen[0], prior, rng), self.budget // (2 * _WALKS)
        found = [
            [
                unsealer.fold_chance(Stolen(sealed, sealed.enrol(X, key, rng), key), X, _WALKS)
                for _ in range(repeats)
            ]
            for X in enrolled
        ]
        return Chances(np.array(found), 1 / fold_count(sealed.code))


class Decodability(LinkAttack):
    """Link by minus the fewest bits in which two records' words can differ, as far as the decoder finds.

    The code is linear, so the sum of two syndromes is that of the words' difference. See Simoens, Tuyls and
    Preneel, "Privacy Weaknesses in Biometric Sketches".
    """

    needs_key = False

    def applies(self, protector: Protector) -> bool:
        return isinstance(protector, Sealed)

    def link(
        self, first: Sequence[Stolen], second: Sequence[Stolen], prior: Prior, rng: np.random.Generator
    ) -> np.ndarray:
        sealed = cast(Sealed, first[0].protector)
        left, right = ([sealed.syndrome(item.record) for item in side] for side in (first, second))
        zeros = np.ones((1, sealed.code.length))  # the evidence for a word of zeros
        return -np.array(
            [[sealed.code.decode(zeros, a ^ b, 8 * PATHS)[1][0, 0] for b in right] for a in left]
        )
