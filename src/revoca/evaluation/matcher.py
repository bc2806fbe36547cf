"""A protector, fitted and under a key, and the scores that it gives to a group's trials."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, islice

import numpy as np
from sklearn.base import clone

from revoca.evaluation.dataset import Dataset
from revoca.evaluation.pairs import Pairs, in_blocks, renumber
from revoca.names import ORIGINAL
from revoca.protection.adapter import SchemeProtector
from revoca.protection.base.keys import Key
from revoca.protection.base.protector import Protector, Record
from revoca.protection.identity import Identity
from revoca.protocol.groups import Group
from revoca.seeds import derive_seed

_ROWS_AT_A_TIME = 256  # that a scheme protects
_VALUES_HELD, _FEWEST_HELD = 2**21, 128  # of the references' templates: in values, and in references
_FEW_KEYS = 1e6  # below this, two keys may well give the same templates
_REDRAWS = 100
_USER_KEYS = 32  # no multiple of 3, or a split's third of the subjects would use few of them


@dataclass(frozen=True)
class Matcher:
    """A fitted protector under one key.

    `protector` is what a study runs. If it stands in for a slower one, that is `deployed`. `threshold` is the
    lowest score that is accepted: the default suits a decision, and `with_thresholds` sets others.
    """

    protector: Protector
    key: Key
    deployed: Protector | None = None
    threshold: float = 0.5

    def score(self, features: np.ndarray, group: Group) -> np.ndarray:
        """Return each trial's score; 1 or 0 for a decision. All share the key, as if it were stolen."""
        return score_under_keys([self], features, group)[0]

    def score_per_user(self, features: np.ndarray, group: Group) -> np.ndarray:
        """Return the same where every impostor probes under another key than the record's.

        Setting up a key for each of thousands of people would take most of a study's time. So subjects take
        `_USER_KEYS` keys in turn, and an impostor who would have the victim's takes a spare one. Each trial
        is then just what it would be if no two people shared a key.
        """
        trials, rng = group.trials, self.key.derive("enrolments").stream()
        enrolled_under, probed_under = trials.reference % _USER_KEYS, trials.probe % _USER_KEYS
        probed_under[(probed_under == enrolled_under) & ~trials.genuine] = _USER_KEYS
        records: dict[int, Record] = {}
        for at in in_blocks(enrolled_under, 1):
            references = renumber(trials.record[at])[0].tolist()
            people = [features[group.references[reference]] for reference in references]
            enrolled = self.protector.enrol_all(people, self.key.derive("user", enrolled_under[at[0]]), rng)
            records.update(zip(references, enrolled, strict=True))

        def compare(key: Key, rows: np.ndarray, references: np.ndarray) -> np.ndarray:
            return self.protector.match(features[rows], [records[r] for r in references.tolist()], key)

        scores = np.empty(len(trials))
        for at in reversed(in_blocks(probed_under, 1)):  # a protector remembers its last few keys
            keyed = partial(compare, self.key.derive("user", probed_under[at[0]]))
            scores[at] = Pairs.to_match(self.protector, trials.row[at], trials.record[at]).score(keyed)
        return scores


def fit_matchers(
    name: str, protector: Protector, dataset: Dataset, *, keys: int, seed: int
) -> list[list[Matcher]]:
    """Return for each split a copy of the protector, fitted on its training data, under each of `keys` keys.

    All that is random follows from `seed` and the transform's `name`, so a system has one EER in every study.
    """
    if name == ORIGINAL and dataset.list_folds:  # as the published figures on a list have it
        protector = SchemeProtector(Identity(centred=False))
    matchers = []
    for split in range(len(dataset.protocols)):
        step, fitted = (dataset.modality, name, split), clone(protector)
        if isinstance(fitted, SchemeProtector):
            fitted.set_params(seed=derive_seed(seed, "protector", *step))
        X, y = dataset.training(split)
        if dataset.traits:
            fitted.fit_joined(np.split(X, np.cumsum(dataset.traits)[:-1], axis=1), y)
        else:
            fitted.fit(X, y)
        matchers.append(under_keys(fitted, Key.from_seed(seed, "key", *step), keys))
    return matchers


def with_thresholds(matchers: list[list[Matcher]], thresholds: np.ndarray) -> list[list[Matcher]]:
    """Return what `fit_matchers` gave, with these thresholds (splits, keys)."""
    return [
        [replace(matcher, threshold=float(thresholds[split, key])) for key, matcher in enumerate(keyed)]
        for split, keyed in enumerate(matchers)
    ]


def score_under_keys(matchers: Sequence[Matcher], features: np.ndarray, group: Group) -> np.ndarray:
    """Return the `score` (keys, trials) of one protector's matchers.

    A scheme gives what `enrol` and `match` would. But it protects a sample once, however many trials that is
    in, and the trials are sorted into blocks once for all keys.
    """
    if type(protector := matchers[0].protector) is not SchemeProtector:
        return np.array([_enrol_and_match(matcher, features, group) for matcher in matchers])
    vectors, reference_rows = group.with_references(features)
    sides = np.array([group.trials.row, reference_rows[group.trials.record]])
    scores = np.empty((len(matchers), len(group.trials)))

    def protect(key: Key, rows: np.ndarray) -> np.ndarray:
        scheme = protector.under(key)
        parts = np.split(rows, range(_ROWS_AT_A_TIME, len(rows), _ROWS_AT_A_TIME))
        return np.concatenate([scheme.protect(vectors[part].astype(float, copy=False)) for part in parts])

    def compare(key: Key, templates: np.ndarray, probes: np.ndarray, references: np.ndarray) -> np.ndarray:
        return protector.under(key).compare(templates[probes], templates[references])

    width = protect(matchers[0].key, reference_rows[:1]).size if scores.size else 1
    for at in in_blocks(sides[1], max(_FEWEST_HELD, _VALUES_HELD // width)):
        rows, positions = renumber(sides[:, at].ravel())
        pairs = Pairs(positions[: len(at)], positions[len(at) :])
        for matcher, keyed in zip(matchers, scores, strict=True):
            keyed[at] = pairs.score(partial(compare, matcher.key, protect(matcher.key, rows)))
    return scores


def _enrol_and_match(matcher: Matcher, features: np.ndarray, group: Group) -> np.ndarray:
    protector, key, rng = matcher.protector, matcher.key, matcher.key.derive("enrolments").stream()

    def compare(rows: np.ndarray, references: np.ndarray) -> np.ndarray:
        people = [features[group.references[reference]] for reference in references]
        return protector.match(features[rows], protector.enrol_all(people, key, rng), key)

    return Pairs.to_match(protector, group.trials.row, group.trials.record).score(compare)


def under_keys(protector: Protector, master: Key, keys: int) -> list[Matcher]:
    """The protector under so many keys from `master`, passing over any that repeats another's templates."""
    drawn = (master.derive(number) for number in count())
    if not isinstance(protector, SchemeProtector):
        return [Matcher(protector.for_study(), key, protector) for key in islice(drawn, keys)]
    chosen, seen = [], set[bytes]()
    available = protector.under(master.derive(0)).distinct_keys()
    for _ in range(keys):
        for key in islice(drawn, _REDRAWS):
            if not len(seen) < available < _FEW_KEYS:
                break
            if (templates := protector.under(key).protect(protector.stand_ins_[:8]).tobytes()) not in seen:
                seen.add(templates)
                break
        chosen.append(Matcher(protector, key))
    return chosen
