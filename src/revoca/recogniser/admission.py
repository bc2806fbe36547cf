"""Enrolment: what is refused, and what the thresholds learn from each newcomer."""

import random
from dataclasses import replace
from itertools import compress

import numpy as np

from revoca.errors import InputError
from revoca.recogniser.decision import decide
from revoca.recogniser.impostors import Impostors
from revoca.recogniser.index import Index
from revoca.recogniser.ledger import Transaction, checked_id, known, new_key
from revoca.recogniser.likeness import two_people
from revoca.recogniser.policy import raised
from revoca.recogniser.records import Entry, now
from revoca.recogniser.samples import Given
from revoca.recogniser.system import Traits

_RIVALS, _SAMPLES = 50, 3  # so many people meet so many of a newcomer's samples
# A duplicate must pass `identify`'s threshold by this share of the way to a perfect score. Honest newcomers
# are then seldom refused, and their scores just above the threshold are seen, and raise it.
_MARGIN = 0.1
# A score past this share is of one person under several ids, or of a misfiled sample. Taken for an
# impostor's, it would raise the threshold until everybody was locked out.
_SAME_PERSON = 0.3


class Admission:
    """The enrolments of one transaction. One that is refused changes nothing, and the others can go on."""

    def __init__(self, change: Transaction, index: Index) -> None:
        self._change, self._index, self._scorer = change, index, index.scorer
        self._policy = replace(self._scorer.system.policy, tail=change.ledger.tail)
        self._impostors = Impostors(change, self._policy, self._scorer.perfect)

    def enrol(
        self, subject: str, given: Given, *, replace: bool, allow_duplicate: bool, draw: bool = True
    ) -> None:
        """Without `draw`, the newcomer meets only those who are nearest."""
        ledger, traits = self._change.ledger, given.traits
        if checked_id(subject) in ledger.people and not replace:
            raise InputError(known(subject))
        self._refuse_mixed(given)
        entry, twin, drawn, highest = self._entry(subject, traits), None, [], []
        if near := self._others(self._index.candidates(traits), subject):
            twin = self._duplicate(traits, near)
        if twin and not allow_duplicate:
            raise InputError(
                f"these samples match {twin!r}, who is enrolled already; if they are two people, such as "
                "twins, add --allow-duplicate"
            )
        if near and not self._policy.decides:
            highest = self._meet(subject, traits, [one for one in near if one[0].subject != twin], 1)
            if draw:
                rivals = random.sample(self._index.subjects, min(_RIVALS, len(self._index.subjects)))
                drawn = self._meet(subject, traits, self._others(rivals, subject, twin), _SAMPLES)
        if subject in ledger.people:
            self._change.erase(subject)
            self._impostors.forget(subject)
        self._impostors.drawn += drawn
        self._impostors.highest += [
            rows[(rows[:, 3:] >= self._policy.floor([1])).all(axis=1)] for rows in highest
        ]
        self._store(entry)

    def add(self, subject: str, given: Given) -> None:
        if not (entries := self._change.entries(subject)):
            raise InputError(f"{subject!r} is not enrolled, so there is nothing to add to")
        self._refuse_mixed(given)
        scores = self._scorer.scores(given.traits, [entries], thorough=True)
        if not decide(self._policy, [entries], scores, 1):
            raise InputError(f"these samples do not verify as {subject!r}, so they were not added")
        self._store(self._entry(subject, given.traits))

    def finish(self) -> None:
        if not self._policy.decides:
            self._impostors.refit(self._scorer.system.settings["fmr"])

    def _refuse_mixed(self, given: Given) -> None:
        for name, least in self._policy.alike.items():
            first = two_people(given.traits[name] - self._scorer.system.gates[name].mean_, least)
            if first is not None:
                one, other = (
                    ", ".join(dict.fromkeys(compress(given.sources[name], part))) for part in (first, ~first)
                )
                raise InputError(
                    f"{name}: samples [{one}] and [{other}] seem to be of different people; "
                    "leave out those that are another's, or are poor"
                )

    def _duplicate(self, traits: Traits, people: list[list[Entry]]) -> str | None:
        people = self._scorer.worth_trying(traits, people)
        scores = self._scorer.scores(traits, people)
        if self._policy.decides:
            opened = compress(people, self._policy.accepts(scores, [1]))
            return next((entries[0].subject for entries in opened), None)
        if not (found := decide(self._policy, people, scores, len(self._change.ledger.people))):
            return None
        assert found.score is not None and found.threshold is not None
        return found.subject if found.score >= self._beyond(found.threshold, _MARGIN) else None

    def _beyond(self, threshold: float, share: float) -> float:
        """Return the fused score that lies this share of the way from a threshold to a perfect score."""
        return raised(threshold, self._policy.fuse(self._scorer.perfect).item(), share)

    def _meet(
        self, subject: str, traits: Traits, people: list[list[Entry]], samples: int
    ) -> list[np.ndarray]:
        """Return the rows of impostor scores that each of the first few samples gives on its own."""
        if not people:
            return []
        columns = self._scorer.each(
            {name: X[:samples] for name, X in traits.items()}, [one[0] for one in people]
        )
        turns = (
            np.array([column[turn % len(column)] for column in columns]).T
            for turn in range(max(map(len, columns)))
        )
        names = [one[0].subject for one in people]
        most = self._beyond(self._policy.threshold([1], len(self._change.ledger.people)), _SAME_PERSON)
        tables = (self._impostors.rows(subject, names, scores) for scores in turns)
        return [rows[rows[:, 2] < most] for rows in tables]

    def _others(self, subjects: list[str], *but: str | None) -> list[list[Entry]]:
        return self._index.of([name for name in subjects if name not in but], self._change.ledger)

    def _entry(self, subject: str, traits: Traits) -> Entry:
        return Entry(
            subject, now(), {name: len(X) for name, X in traits.items()}, "", self._scorer.protect(traits)
        )

    def _store(self, entry: Entry) -> None:
        self._change.store(entry, key := new_key())
        self._index.add(key, entry)
