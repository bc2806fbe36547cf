"""A system under its gallery's key: it makes records, and scores probes against them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from revoca.learned import nested, part
from revoca.protection.base.keys import Key
from revoca.recogniser.checks import check_extractors, check_protectors, check_values
from revoca.recogniser.codes import Codebook
from revoca.recogniser.records import Arrays, Entry
from revoca.recogniser.system import Channel, FittedSystem, Traits

_OPENED = 3  # records that a search tries to open, as each try costs slow hashes


class Scorer:
    """`constants` are what follows from the key, as first worked out: codebooks, and the check values."""

    def __init__(self, system: FittedSystem, group: str, constants: Arrays | None) -> None:
        self.system, self.group = system, group
        self.constants = constants or self._constants()
        check_extractors(system, self.constants)
        books = {
            channel.name: part(f"codebook.{channel.name}", self.constants) for channel in system.channels
        }
        self._books = {name: Codebook(**arrays) for name, arrays in books.items() if arrays}
        self._checked = False

    @cached_property
    def perfect(self) -> np.ndarray:
        """(1, channels): the scores of a sample against itself."""
        return np.array(
            [[self.constants[f"check.{channel.name}.scores"][0] for channel in self.system.channels]]
        )

    def protect(self, traits: Traits) -> Arrays:
        """Return a person's record: the arrays of every channel."""
        arrays: dict[str, np.ndarray] = {}
        for channel in self.system.channels:
            arrays |= self._protect(channel, channel.rows(traits))
        return arrays

    def code(self, traits: Traits) -> bytes:
        """Return the packed code that a record of these samples would have."""
        return b"".join(map(np.ndarray.tobytes, self.protect(traits).values()))

    def packed(self, entry: Entry) -> bytes | None:
        """Return a record's packed code, if that is all that it holds."""
        if entry.group or len(self._books) < len(self.system.channels):
            return None
        return b"".join(map(np.ndarray.tobytes, entry.arrays.values()))

    def scores(self, probe: Traits, people: Sequence[list[Entry]], *, thorough: bool = False) -> np.ndarray:
        """Return (people, columns): the mean score of a probe's samples against each person's records.

        Impostors' scores vary less when they are averaged, so a threshold for one sample holds for several.
        A person's records weigh by their samples; of those that open or do not, any may open.
        """
        entries = list(chain.from_iterable(people))
        starts = np.cumsum([0, *map(len, people[:-1])])
        if self.system.policy.decides:
            tried = np.array([self._open(probe, entry, thorough) for entry in entries])
            return np.array([max(rows.tolist()) for rows in np.split(tried, starts[1:])])
        scores = np.array([column.sum(axis=0) / len(column) for column in self.each(probe, entries)]).T
        if len(entries) > len(people):
            weights = np.array(
                [[entry.samples[one.modalities[0]] for one in self.system.channels] for entry in entries]
            )
            scores = np.add.reduceat(scores * weights, starts) / np.add.reduceat(weights, starts)
        return scores.round(12)  # as in a study

    def each(self, probe: Traits, entries: Sequence[Entry]) -> list[np.ndarray]:
        """Return each channel's scores (samples, entries)."""
        groups: dict[str, list[int]] = {}
        for at, entry in enumerate(entries):
            groups.setdefault(entry.group, []).append(at)
        columns = []
        for channel in self.system.channels:
            rows = channel.rows(probe)
            columns.append(np.empty((len(rows), len(entries))))
            for group, among in groups.items():
                columns[-1][:, among] = self._match(
                    channel, rows, [entries[at].arrays for at in among], group
                )
        return columns

    def worth_trying(self, probe: Traits, people: list[list[Entry]]) -> list[list[Entry]]:
        """Return the people to score: the nearest, where a protector decides and can tell nearness."""
        if not self.system.policy.decides or len(people) <= _OPENED:
            return people
        [channel], nearness = self.system.channels, []
        mean = channel.rows(probe).mean(axis=0, keepdims=True)
        for entries in people:
            records = (
                (part(channel.name, entry.arrays), self._key(channel, entry.group)) for entry in entries
            )
            found = [self.system.protectors[channel.name].nearness(mean, *record) for record in records]
            if found[0] is None:
                return people
            nearness.append(np.max(np.array(found)))
        return [people[at] for at in np.argsort(nearness)[-_OPENED:]]

    def _open(self, probe: Traits, entry: Entry, thorough: bool) -> list[float]:
        """Return 1 if the record opens, and then for a sealed one how well each trait agrees with it."""
        [channel] = self.system.channels
        rows, record = channel.rows(probe), part(channel.name, entry.arrays)
        key = self._key(channel, entry.group)
        protector, sealed = self.system.protectors[channel.name], self.system.sealed
        if not sealed:
            return [float(protector.match(rows.mean(axis=0, keepdims=True), [record], key).item())]
        if (word := sealed.recover(rows, record, key, thorough=thorough)) is None:
            return [0.0] * (1 + len(channel.modalities))
        return [1.0, *sealed.agreement(rows, word, record, key).mean(axis=0)]

    def _protect(self, channel: Channel, rows: np.ndarray) -> Arrays:
        if book := self._books.get(channel.name):
            return {channel.name: book.code(rows.sum(axis=0, keepdims=True) / len(rows))[0]}
        protector = self.system.protectors[channel.name]
        return nested(channel.name, protector.enrol(rows, self._key(channel), Key.generate().stream()))

    def _match(self, channel: Channel, rows: np.ndarray, records: list[Arrays], group: str) -> np.ndarray:
        if not group and (book := self._books.get(channel.name)):
            directions = book.directions(
                np.array([*book.code(rows), *(record[channel.name] for record in records)])
            )
            return directions[: len(rows)] @ directions[len(rows) :].T
        protector, key = self.system.protectors[channel.name], self._key(channel, group)
        return protector.match(rows, [part(channel.name, record) for record in records], key)

    def _key(self, channel: Channel, group: str = "") -> Key:
        """Every use of a protector starts here, so the first holds them all to their check values."""
        if not self._checked:
            check_protectors(self.system, Key(bytes.fromhex(self.group)), self.constants)
            self._checked = True
        return Key(bytes.fromhex(group or self.group)).derive(channel.name)

    def _constants(self) -> Arrays:
        key = Key(bytes.fromhex(self.group))
        arrays = check_values(self.system, key)
        for channel in self.system.channels:
            if book := Codebook.of(self.system.protectors[channel.name], key.derive(channel.name)):
                arrays |= nested(f"codebook.{channel.name}", vars(book))
        return arrays
