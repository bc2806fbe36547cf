"""One split's stolen records: run an attack on them, and judge what it returns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from revoca.attacks.contract import Attack, Chances, LinkAttack, Search, Stolen
from revoca.attacks.guessing import match_pairs
from revoca.attacks.inverse import nearest
from revoca.attacks.prior import Prior, unit_rows
from revoca.attacks.replica import Replica
from revoca.evaluation.matcher import Matcher
from revoca.evaluation.pairs import Pairs
from revoca.protocol.trials import Trials
from revoca.studies.privacy.targets import Targets

_NEAR = 0.99  # the cosine of a probe that an attack's candidate must score as well as


class Recovered(NamedTuple):
    """What an attack made of each attacked enrolment: (candidates, enrolments, features), and its counts."""

    candidates: np.ndarray
    searches: list[Search]


class Judge:
    """The targets' records under every key, and the measures of an attack's success on them.

    A measure comes as trials with one score each. The genuine trials set what an attack made of a record
    against its owner, and the others against the wrong person, which gives the baseline.

    Parameters
    ----------
    targets : Targets
    matchers : sequence of Matcher
        One for each key, with its threshold.
    unprotected : Matcher
        A system elsewhere that stores bare features.
    prior : Prior
    """

    def __init__(
        self, targets: Targets, matchers: Sequence[Matcher], unprotected: Matcher, prior: Prior
    ) -> None:
        self.targets, self.prior = targets, prior
        self.stolen, self.bare = (
            [_steal(matcher, targets) for matcher in matchers],
            _steal(unprotected, targets),
        )

    def recover(self, attack: Attack, key: int, rng: np.random.Generator) -> Recovered:
        """Run an attack on the records under this key, and under as many of the next as it needs."""
        by_key = self.stolen[key : key + attack.records]
        people = [list(stolen) for stolen in zip(*by_key, strict=True)][: self.targets.attacked]
        if attack.known_trait is not None:
            for record, stolen in enumerate(people):
                sample = self.prior.alone(self.targets.other_sample(record), attack.known_trait)
                stolen[0] = replace(stolen[0], sample=sample)
        results = list(attack.run_all(people, self.prior, rng))
        if len(results) != len(people):
            raise ValueError(f"`run_all` gave {len(results)} results for {len(people)} people")
        length = len(self.prior.centre)
        found = [_checked(result, length) for result in results]
        most = max(map(len, found))  # repeating a candidate changes no measure
        return Recovered(
            np.stack([np.resize(candidates, (most, length)) for candidates in found], axis=1),
            [result for result in results if isinstance(result, Search)],
        )

    def irreversibility(self, attack: Attack, found: Recovered, key: int) -> Iterator[tuple[str, Trials]]:
        """Yield each measure of how near the candidates came to the features, and of what they open."""
        same, other, tried = self.targets.same_sample, self.targets.trials, self._mirrored(found)
        if attack.known_trait is not None:
            yield "accepted_one_trait", same.scored(_accepted(tried, self.stolen[key], same))
            return
        yield "reconstruction_cosine", same.scored(self._cosines(tried, self.targets.vectors, same))
        both = _accepted(tried, self.stolen[key], same.join(other))
        yield "accepted_same_sample", same.scored(both[: len(same)])
        yield "accepted_other_sample", other.scored(both[len(same) :])
        yield "accepted_unprotected", other.scored(_accepted(tried, self.bare, other))
        owners = same.take(same.genuine)
        yield "reproduced", owners.scored(self._reproduced(tried, range(key, key + attack.records), owners))

    def renewal(
        self, found: Recovered, new_key: int, found_again: Recovered | None
    ) -> Iterator[tuple[str, Trials]]:
        """Yield what the candidates achieve once everyone has enrolled other samples under a new key.

        Two records are linked by the cosine of their reconstructions. If the new ones were not attacked,
        they are linked by how near the old record's candidates come to opening the new one.
        """
        trials, renewed = self.targets.trials, self.stolen[new_key]
        yield "accepted_after_renewal", trials.scored(_accepted(self._mirrored(found), renewed, trials))
        if found_again:
            links = self._cosines(found.candidates, found_again.candidates[0], trials)
        else:
            links = _scores(self._mirrored(found), renewed, trials, near=True).max(axis=0)
        yield "d_sys", trials.scored(links)

    def link(self, attack: LinkAttack, key: int, new_key: int, rng: np.random.Generator) -> Trials:
        """Run an attack that compares the references under one key with other enrolments under another."""

        def compare(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
            old, new = [self.stolen[key][at] for at in rows], [self.stolen[new_key][at] for at in columns]
            return attack.link(old, new, self.prior, rng)

        trials = self.targets.trials
        return trials.scored(Pairs(trials.record, trials.row).score(compare))

    def chances(self, attack: Attack, rng: np.random.Generator) -> list[tuple[int, Chances]]:
        """Return each reference's subject, with the attack's estimate of a guess's chance, if any."""
        same = self.targets.same_sample
        owners = same.reference[same.genuine].tolist()
        found = attack.chances(
            self.stolen[0][: len(owners)], self.targets.samples[: len(owners)], self.prior, rng
        )
        if found is None:
            return []
        return [(owner, found._replace(each=each)) for owner, each in zip(owners, found.each, strict=True)]

    def examples(self, found: Recovered) -> np.ndarray:
        """Return the nearest candidate (subjects, features) for the first few targets."""
        shown = self.targets.shown
        return nearest(self._mirrored(found)[:, shown], self.targets.vectors[shown])

    def _reproduced(self, candidates: np.ndarray, keys: range, owners: Trials) -> np.ndarray:
        """Return whether a candidate fits all its records as well as a probe that is near the truth does.

        If none does, the search gave up short of what the records allow, and its cosine proves little.
        Where a record holds more than its score can show, only a candidate that is near the truth counts.
        """
        if self.prior.remember(Judge, self._holds_more):
            return self._cosines(candidates, self.targets.vectors, owners) >= _NEAR
        scores = sum(_scores(candidates, self.stolen[key], owners) for key in keys)
        return np.max(scores, axis=0) >= sum(self._near_scores(key) for key in keys) - 1e-9

    def _holds_more(self) -> bool:
        replica = Replica(self.stolen[0][:1], self.prior)
        return not replica.protector.decides and (replica.scrambles or replica.fixes_features)

    def _near_scores(self, key: int) -> np.ndarray:
        """Return for each reference the usual score of a probe near it, and at least the threshold."""

        def measure() -> np.ndarray:
            owners, stolen = self.targets.same_sample.take(self.targets.same_sample.genuine), self.stolen[key]
            rng = stolen[0].key.derive("near").stream()
            probes = np.array([self.prior.near(self.targets.vectors, _NEAR, rng) for _ in range(3)])
            return np.median(_scores(probes, stolen, owners), axis=0).clip(stolen[0].threshold)

        return self.prior.remember((self, key), measure)

    def _mirrored(self, found: Recovered) -> np.ndarray:
        """Add each candidate's negative, and its mirror image in the mean: a template may hide a sign."""
        return np.concatenate([found.candidates, -found.candidates, 2 * self.prior.centre - found.candidates])

    def _cosines(self, candidates: np.ndarray, others: np.ndarray, trials: Trials) -> np.ndarray:
        """Return each trial's highest cosine between its record's candidates and ``others[trials.row]``."""
        right = self._directions(others).T
        return np.max([(self._directions(X) @ right)[trials.record, trials.row] for X in candidates], axis=0)

    def _directions(self, X: np.ndarray) -> np.ndarray:
        """Return the rows centred and of length 1, with each trait counting alike."""
        trait, centred = self.prior.trait, X - self.prior.centre
        return unit_rows(np.hstack([unit_rows(centred[:, trait == kept]) for kept in np.unique(trait)]))


def _steal(matcher: Matcher, targets: Targets) -> list[Stolen]:
    """Return the record of each of the targets' enrolments."""
    protector, key = matcher.protector, matcher.key
    records = protector.enrol_all(targets.samples, key, key.derive("stolen").stream())
    return [Stolen(protector, record, key, matcher.threshold) for record in records]


def _checked(result: Any, length: int) -> np.ndarray:
    """Return an attack's result as (candidates, features), or raise ValueError."""
    wanted = f"it must return an array of shape (candidates, {length})"
    candidates = np.asarray(result.candidates if isinstance(result, Search) else result)
    if candidates.dtype.kind not in "biuf":
        raise ValueError(f"{wanted} of real numbers, and returned {result!r:.60}")
    if candidates.ndim not in (1, 2) or candidates.shape[-1] != length or not candidates.size:
        raise ValueError(f"{wanted}, and returned one of shape {candidates.shape}")
    if not np.isfinite(candidates).all():
        raise ValueError(f"{wanted} of finite numbers, and returned NaN or infinity")
    return np.atleast_2d(candidates).astype(np.float64)


def _scores(
    candidates: np.ndarray, stolen: Sequence[Stolen], trials: Trials, *, near: bool = False
) -> np.ndarray:
    """Return the scores (candidates, trials) of a record's candidates against ``stolen[trials.row]``."""
    count, enrolments, length = candidates.shape
    probes = (enrolments * np.arange(count)[:, None] + trials.record).ravel()
    scores = match_pairs(
        candidates.reshape(-1, length), stolen, probes, np.tile(trials.row, count), near=near
    )
    return scores.reshape(count, -1)


def _accepted(candidates: np.ndarray, stolen: Sequence[Stolen], trials: Trials) -> np.ndarray:
    return _scores(candidates, stolen, trials).max(axis=0) >= stolen[0].threshold
