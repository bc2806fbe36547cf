"""A fuzzy commitment (Juels and Wattenberg) to the signs of a rotated embedding."""

import hashlib
import hmac
from collections.abc import Mapping, Sequence
from typing import ClassVar, Self

import numpy as np
from argon2.low_level import Type, hash_secret_raw
from scipy.fft import dct

from revoca.errors import InputError
from revoca.protection.base.keys import Key
from revoca.protection.base.protector import Protector, Record
from revoca.protection.sealed.polar import PolarCode, polar_code
from revoca.protection.sealed.space import JoinedSpace

#: The candidates that the decoder keeps in `match`, and so the most that it hashes.
PATHS = 8
# A second try lists so many, and hashes the likeliest. A longer list ranks even its first words better.
_THOROUGH_PATHS, _THOROUGH_HASHES = 256, 32
_MOST_BITS = 256
_SHORTEST, _LONGEST = 128, 512  # of a word
_GENUINE_COSINE = 0.75
_ROUNDS = 3
_SALT_BYTES, _DIGEST_BYTES = 16, 32
_ARGON2 = {"memory_cost": 19 * 1024, "time_cost": 2, "parallelism": 1, "version": 19}


class Sealed(Protector):
    """A record that opens to a probe near the enrolled samples, and keeps no distance to read.

    Each record has its own rotation. The signs of the rotated embedding are the record's *word*. The record
    holds the word's syndrome under a polar code, and its Argon2id hash. A probe is accepted if the decoder,
    given the probe and the syndrome, finds a word with that hash. So `match` gives True or False, in an array
    of shape (probes, records), and there is no threshold to set.

    Parameters
    ----------
    bits : int
        How many of the word's bits the syndrome leaves unknown. More refuse more genuine probes, and cost an
        attacker more. The attacker's work is far below ``2**bits``: see docs/sealed.md.

    Attributes
    ----------
    space_ : JoinedSpace

    Examples
    --------
    >>> rng, y = np.random.default_rng(0), np.arange(60) // 3
    >>> X = rng.normal(size=(20, 256))[y] + 0.4 * rng.normal(size=(60, 256))
    >>> sealed, key = Sealed().fit(X[6:], y[6:]), Key.generate()
    >>> record = sealed.enrol(X[:2], key, Key.generate().stream())
    >>> sealed.match(X[2:4], [record], key).ravel().tolist()  # the person, then another
    [True, False]
    """

    config_name = "sealed"
    output = "decision"
    #: Of the record. It fixes the rotation, the code, and the hash with its cost.
    version: ClassVar[int] = 1

    def __init__(self, bits: int = 64) -> None:
        self.bits = bits

    def check_options(self) -> None:
        if not isinstance(self.bits, int | np.integer) or not 1 <= self.bits <= _MOST_BITS:
            raise ValueError(f"bits must be a whole number from 1 to {_MOST_BITS}, not {self.bits!r}")

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        return self.fit_joined([X], y)

    def fit_joined(self, traits: Sequence[np.ndarray], y: np.ndarray) -> Self:
        self.check_options()
        self.space_ = JoinedSpace().fit(traits, y)
        return self

    def learned(self) -> dict[str, np.ndarray]:
        return self.space_.learned()

    def restore(self, arrays: Mapping[str, np.ndarray]) -> Self:
        self.space_ = JoinedSpace().restore(arrays)
        return self

    def for_study(self) -> "Sealed":
        return _FastHashSealed(**self.get_params()).restore(self.learned())

    @property
    def code(self) -> PolarCode:
        length = np.clip(len(self.space_.mean_), max(_SHORTEST, 2 * self.bits), _LONGEST)
        return polar_code(int(length), int(self.bits))

    def enrol(self, X: np.ndarray, key: Key, rng: np.random.Generator) -> Record:
        """Seal the mean of one person's samples.

        Parameters
        ----------
        X : ndarray of shape (samples, features)
            One or more samples of that person.
        key : Key
        rng : numpy.random.Generator
            It gives the salt. Outside a study it must be ``Key.generate().stream()``.

        Returns
        -------
        mapping of str to ndarray
            The record: all that is to be stored.
        """
        salt = (256 * rng.random(_SALT_BYTES)).astype(np.uint8)
        word = self.word(X, salt, key)
        return {
            "version": np.array(self.version, np.uint8),
            "bits": np.array(self.bits, np.uint16),
            "salt": salt,
            "syndrome": np.packbits(self.code.syndrome(word)),
            "digest": np.frombuffer(
                self._digest(np.packbits(word).tobytes(), _hash_salt(salt, key)), np.uint8
            ),
        }

    def match(self, probes: np.ndarray, records: Sequence[Record], key: Key) -> np.ndarray:
        embedded, opened = self.space_.embed(probes), np.zeros((len(probes), len(records)), bool)
        for column, record in enumerate(records):
            opened[:, column] = self.find(self._decode(embedded, record, key)[0], record, key) >= 0
        return opened

    def recover(self, X: np.ndarray, record: Record, key: Key, *, thorough: bool) -> np.ndarray | None:
        """The record's word if the mean of one person's samples opens it, and otherwise None."""
        mean = self.space_.embed(X).mean(axis=0, keepdims=True)
        words = self._decode(mean, record, key, _THOROUGH_PATHS if thorough else PATHS)[0]
        [place] = self.find(words[:, :_THOROUGH_HASHES], record, key)
        return words[0, place] if place >= 0 else None

    def agreement(self, X: np.ndarray, word: np.ndarray, record: Record, key: Key) -> np.ndarray:
        """The cosines (samples, traits) between a record's word and each trait of a probe on its own."""
        embedded, traits = self.space_.embed(X), self.space_.traits_
        alone = np.repeat(np.eye(len(traits)), traits, axis=1) * embedded[:, None]
        rotated = self.rotate(alone.reshape(-1, embedded.shape[1]), record["salt"], key)
        lengths = np.linalg.norm(rotated, axis=1).clip(1e-30) * np.sqrt(len(word))
        return (rotated @ np.where(word, -1.0, 1.0) / lengths).reshape(len(X), len(traits))

    def nearness(self, probes: np.ndarray, record: Record, key: Key) -> np.ndarray:
        """Return minus the decoder's best path metric."""
        return -self._decode(self.space_.embed(probes), record, key)[1][:, 0].astype(float)

    def rotate(self, embedded: np.ndarray, salt: np.ndarray, key: Key) -> np.ndarray:
        """Return embeddings' projections (samples, word length) on one record's orthonormal directions.

        Each round shuffles, flips signs and takes a cosine transform. So no matrix is drawn or stored.
        """
        length, stream = self.code.length, key.derive("sealed", "rotation", salt.tobytes()).stream()
        rotated = np.pad(embedded, ((0, 0), (0, max(0, length - embedded.shape[1]))))
        for order, flips in stream.random((_ROUNDS, 2, rotated.shape[1])):
            rotated = dct(rotated[:, np.argsort(order, kind="stable")] * np.sign(flips - 0.5), norm="ortho")
        return rotated[:, :length]

    def word(self, X: np.ndarray, salt: np.ndarray, key: Key) -> np.ndarray:
        """Return the bits that a record of these samples commits to."""
        mean = self.space_.embed(X).mean(axis=0, keepdims=True)
        if np.linalg.norm(mean) < 1e-3:
            raise InputError("these samples average to the population's mean, so they hold nothing to seal")
        return self.rotate(mean, salt, key)[0] < 0

    def syndrome(self, record: Record) -> np.ndarray:
        """Return a record's syndrome as bits, or raise InputError if its format or settings differ."""
        if (version := record.get("version")) != self.version or "syndrome" not in record:
            raise InputError(f"not a sealed record of format {self.version}: its version is {version}")
        count = self.code.length - self.bits
        if record["bits"] != self.bits or len(record["syndrome"]) != -(-count // 8):
            raise InputError(f"the record was sealed for other features, or with other than {self.bits} bits")
        return np.unpackbits(record["syndrome"], count=count).view(bool)

    def find(self, candidates: np.ndarray, record: Record, key: Key) -> np.ndarray:
        """Return where in each list of candidates (lists, paths, length) the record's word is, or -1.

        Hashing stops at the word, so a genuine probe mostly costs one hash.
        """
        salt, digest = _hash_salt(record["salt"], key), record["digest"].tobytes()

        def place(words: np.ndarray) -> int:
            hits = (hmac.compare_digest(self._digest(word.tobytes(), salt), digest) for word in words)
            return next((at for at, hit in enumerate(hits) if hit), -1)

        return np.array([place(words) for words in np.packbits(candidates, axis=2)])

    def _decode(
        self, embedded: np.ndarray, record: Record, key: Key, paths: int = PATHS
    ) -> tuple[np.ndarray, np.ndarray]:
        syndrome = self.syndrome(record)
        return self.code.decode(log_ratios(self.rotate(embedded, record["salt"], key)), syndrome, paths)

    def _digest(self, word: bytes, salt: bytes) -> bytes:
        return hash_secret_raw(word, salt, hash_len=_DIGEST_BYTES, type=Type.ID, **_ARGON2)


class _FastHashSealed(Sealed):
    """Decides as `Sealed` does, but with a fast hash. `Sealed` refuses its records, by their version."""

    version = 0

    def _digest(self, word: bytes, salt: bytes) -> bytes:
        return hashlib.sha256(salt + word).digest()


def log_ratios(projections: np.ndarray, cosine: float = _GENUINE_COSINE) -> np.ndarray:
    """Return log P(+) - log P(-) for each sign of an embedding at this cosine to the projected probe.

    That is log Φ(t) - log Φ(-t), here by Page's cubic ("Approximations to the Cumulative Normal Function
    and its Inverse for Use on a Pocket Calculator").
    """
    spread = np.sqrt(np.square(projections).mean(axis=1, keepdims=True)).clip(1e-30)
    t = projections / spread * (cosine / (1 - cosine**2) ** 0.5)
    return t * (1.5976 + 0.070566 * t * t)


def _hash_salt(salt: np.ndarray, key: Key) -> bytes:
    """Return the hash's salt. It depends on the key, so that without the key no guess can be checked."""
    return key.derive("sealed", "digest", salt.tobytes()).secret
