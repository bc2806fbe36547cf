"""The verbs of a built system."""

import builtins
import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from revoca.config.base import suggest
from revoca.config.files import read_config
from revoca.config.study import load_study
from revoca.errors import InputError
from revoca.protection.keys import Key
from revoca.recogniser.blueprint import Blueprint
from revoca.recogniser.folder import check_destination, read_system, write_system
from revoca.recogniser.gallery import Entry, Gallery
from revoca.recogniser.keys import key_path
from revoca.recogniser.records import pack, unpack
from revoca.recogniser.samples import Samples, extract
from revoca.recogniser.summary import summarise
from revoca.recogniser.system import Traits

_SALT_BYTES = 16


@dataclass(frozen=True)
class Decision:
    """The answer to `verify` or `identify`. It is true only if the person was accepted.

    Attributes
    ----------
    subject : str or None
        The id that was claimed, or the one that was found; None if `identify` found nobody.
    accepted : bool
    score, threshold : float or None
        Of the claimed record, or of the nearest. None if there is no record, or the system gives no score.

    Examples
    --------
    >>> decision = Decision("ann", accepted=False, score=0.41, threshold=0.52)
    >>> "open" if decision else "stay shut"
    'stay shut'
    """

    subject: str | None
    accepted: bool
    score: float | None = None
    threshold: float | None = None

    def __bool__(self) -> bool:
        return self.accepted


@dataclass(frozen=True)
class Enrolment:
    """One person in the gallery, as `Recogniser.list` gives them.

    Attributes
    ----------
    subject : str
        Their id.
    enrolled : datetime
        When the record was made, in UTC.
    samples : dict of str to int
        How many samples of each modality made it.

    Examples
    --------
    >>> ann = Enrolment("ann", datetime(2025, 3, 1, tzinfo=UTC), {"face": 3, "voice": 2})
    >>> ann.enrolled.year, ann.samples["face"]
    (2025, 3)
    """

    subject: str
    enrolled: datetime
    samples: dict[str, int]


class Recogniser:
    """A system that `build` made, with its gallery of protected records.

    Samples are given by modality name: a path or an array, or a list of them. An array is a picture with
    levels of type uint8 or in [0, 1], a mono clip at 16 kHz, or vectors, one to a row. Whatever keeps a
    decision from being made, such as a wrong key or a picture with no face, raises `InputError`.

    Parameters
    ----------
    folder : path
        Where `build` wrote the system.
    key_file : path, optional
        The master key. By default, the file that the variable REVOCA_KEY_FILE names.

    Examples
    --------
    >>> import numpy as np, tempfile
    >>> home, rng = Path((scratch := tempfile.TemporaryDirectory()).name), np.random.default_rng(0)
    >>> X = rng.normal(size=(22, 1, 32)) + 0.3 * rng.normal(size=(22, 7, 32))  # people, samples, features
    >>> np.savez(home / "corpus.npz", subjects=np.arange(140) // 7, vectors=np.vstack(X[:20]))
    >>> config = {"data_root": str(home), "modalities": {"iris": {"format": "vectors", "path": "corpus.npz"}}}
    >>> door = Recogniser.build(config, home / "door", home / "door.key")
    >>> door.enrol("ann", iris=X[20, :3])
    >>> door.verify("ann", iris=X[20, 3]).accepted, door.verify("ann", iris=X[21, 3]).accepted
    (True, False)
    >>> door.identify(iris=X[20, 4]).subject
    'ann'
    >>> door.revoke("ann")
    >>> door.list()
    []
    >>> scratch.cleanup()
    """

    def __init__(self, folder: str | Path, key_file: str | Path | None = None) -> None:
        folder = Path(folder).absolute()
        self._system, self._key = read_system(folder, key_path(key_file))
        self._gallery = Gallery(folder, self._key)

    @classmethod
    def build(
        cls, config: str | Path | Mapping[str, Any], folder: str | Path, key_file: str | Path | None = None
    ) -> Self:
        """Fit a system on a corpus of other people, and set its thresholds.

        Parameters
        ----------
        config : path or mapping
            A study's config, or its file.
        folder : path
            A new folder for the system.
        key_file : path, optional
            Outside that folder; a key is made if the file is new. By default, what REVOCA_KEY_FILE names.

        Returns
        -------
        Recogniser
            With nobody enrolled.
        """
        from revoca.recogniser.corpus import read_corpora  # here, so that the other verbs start fast
        from revoca.recogniser.fitting import fit_system

        study = load_study(config if isinstance(config, Mapping) else read_config(Path(config)))
        blueprint, destination = Blueprint.of(study), (Path(folder), key_path(key_file))
        check_destination(*destination)
        write_system(fit_system(blueprint, read_corpora(study)), *destination)
        return cls(*destination)

    def enrol(self, subject: str, /, *, replace: bool = False, **samples: Samples) -> None:
        """Store a person's record.

        Parameters
        ----------
        subject : str
            Their id.
        replace : bool
            Whether to replace the record of an id that is enrolled, which is otherwise an error.
        **samples : path or array, or a list of them
            One or more samples of every modality, by its name. A picture has the shape (height, width) or
            (height, width, 3), a clip (audio samples,), and vectors (features,) or (samples, features).
        """
        traits, salt = self._traits(samples), secrets.token_bytes(_SALT_BYTES)
        record = self._system.protect(traits, self._record_key(salt))
        now = datetime.now(UTC).isoformat(timespec="seconds")
        counts = json.dumps({name: len(features) for name, features in traits.items()})
        self._gallery.add(Entry(subject, now, counts, salt, *pack(record)), replace=replace)

    def verify(self, subject: str, /, **samples: Samples) -> Decision:
        """Decide whether samples are of the person claimed.

        Parameters
        ----------
        subject : str
            The id claimed. One that is not enrolled is refused.
        **samples : path or array
            One sample of every modality, by its name.

        Returns
        -------
        Decision
        """
        probe, entry = self._probe(samples), self._gallery.get(subject)
        return self._decide(probe, entry, 1) if entry else Decision(subject, False)

    def identify(self, /, **samples: Samples) -> Decision:
        """Whose the samples are, if anybody's. The threshold rises with the number of people enrolled.

        Parameters
        ----------
        **samples : path or array
            One sample of every modality, by its name.

        Returns
        -------
        Decision
            Its `subject` is None for nobody.
        """
        probe, entries = self._probe(samples), self._gallery.entries()
        decisions = [self._decide(probe, entry, len(entries)) for entry in entries]
        if not self._system.policy and len(opened := [one.subject for one in decisions if one]) > 1:
            raise InputError(f"these samples open more than one record: {', '.join(map(repr, opened))}")
        best = max(decisions, key=lambda one: (one.accepted, one.score or 0), default=Decision(None, False))
        return best or Decision(None, False, best.score, best.threshold)

    def revoke(self, subject: str) -> None:
        """Erase a record. No copy of it is accepted again.

        Parameters
        ----------
        subject : str
            The id of somebody who is enrolled.
        """
        self._gallery.remove(subject)

    def list(self) -> builtins.list[Enrolment]:
        """Everyone who is enrolled, in the order of their ids."""
        return [
            Enrolment(entry.subject, datetime.fromisoformat(entry.enrolled), json.loads(entry.samples))
            for entry in self._gallery.entries()
        ]

    def summary(self) -> str:
        """The matchers, and the error rates that `build` measured."""
        return summarise(self._system)

    def _traits(self, samples: Mapping[str, Samples]) -> Traits:
        extractors, lengths = self._system.extractors, self._system.lengths
        if unknown := [name for name in samples if name not in extractors]:
            raise InputError(f"this system has no modality {unknown[0]!r}; {suggest(unknown[0], extractors)}")
        if missing := [name for name in extractors if samples.get(name) is None]:
            raise InputError(
                f"no {missing[0]} sample was given; this system needs {' and '.join(extractors)}"
            )
        return {
            name: extract(name, samples[name], extractor, lengths[name], self._system.scale(name))
            for name, extractor in extractors.items()
        }

    def _probe(self, samples: Mapping[str, Samples]) -> Traits:
        probe = self._traits(samples)
        for name, features in probe.items():
            if len(features) > 1:
                raise InputError(f"{name}: give one sample, not {len(features)}; the error rates are for one")
        return probe

    def _decide(self, probe: Traits, entry: Entry, gallery: int) -> Decision:
        score = self._system.match(probe, unpack(entry.layout, entry.record), self._record_key(entry.salt))
        if not self._system.policy:
            return Decision(entry.subject, score == 1)
        threshold = self._system.policy.threshold(json.loads(entry.samples).values(), gallery)
        return Decision(entry.subject, score >= threshold, score, threshold)

    def _record_key(self, salt: bytes) -> Key:
        return self._key.derive("protection", salt)
