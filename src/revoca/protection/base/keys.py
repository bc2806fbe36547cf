"""Keys, and the random numbers that follow from one."""

import hashlib
import hmac
import json
import secrets
from dataclasses import dataclass
from itertools import count
from typing import Any, Self

import numpy as np

KEY_BYTES = 32
KEY_COUNT = 2.0 ** (8 * KEY_BYTES)


@dataclass(frozen=True, repr=False)
class Key:
    """A secret of 32 bytes. It never shows in a `repr`, and so in no log or traceback.

    Parameters
    ----------
    secret : bytes
        Those of a key that you stored. `generate` makes a new key.

    Examples
    --------
    >>> master = Key.generate()
    >>> master.derive("ann") == master.derive("ann") != master.derive("bob")
    True
    >>> master
    Key(<hidden>)
    """

    secret: bytes

    def __post_init__(self) -> None:
        if not isinstance(self.secret, bytes) or len(self.secret) != KEY_BYTES:
            raise ValueError(f"a key is {KEY_BYTES} bytes, as Key.generate() gives")

    def __repr__(self) -> str:
        return "Key(<hidden>)"

    @classmethod
    def generate(cls) -> Self:
        """Return a new key from the operating system's randomness."""
        return cls(secrets.token_bytes(KEY_BYTES))

    @classmethod
    def from_seed(cls, seed: int, *step: str | int) -> Self:
        """A key for an experiment. Anyone who has the seed has it, so it protects nobody.

        Parameters
        ----------
        seed : int
        *step : str or int
            Names that tell one seed's keys apart.

        Returns
        -------
        Key
        """
        return cls(bytes(KEY_BYTES)).derive(seed, *step)

    def derive(self, *names: str | int | bytes) -> Self:
        """The key for one purpose, by HMAC-SHA-256. It tells nothing of this key, or of other purposes'.

        Parameters
        ----------
        *names : str, int or bytes
            The purpose, such as a person's id.

        Returns
        -------
        Key
        """
        purpose = json.dumps([name.hex() if isinstance(name, bytes) else str(name) for name in names])
        return type(self)(hmac.digest(self.secret, purpose.encode(), "sha256"))

    def stream(self) -> "KeyStream":
        """Return the key's random numbers, from their start."""
        return KeyStream(self)


class KeyStream(np.random.Generator):
    """A generator whose numbers are SHAKE-256 of a key and of the number of the call.

    NumPy's generators are not cryptographic, and their streams may change between versions. So `random`,
    `uniform`, `standard_normal`, and `choice` among numbers without replacement, which are all that the
    built-in schemes call, are defined here. Every other method is NumPy's, seeded from the key.
    """

    def __init__(self, key: Key) -> None:
        super().__init__(np.random.PCG64(int.from_bytes(key.derive("numpy").secret)))
        self._key, self._calls = key, count()

    def spawn(self, n_children: int) -> list[np.random.Generator]:
        call = next(self._calls)
        return [self._key.derive("spawn", call, child).stream() for child in range(n_children)]

    def random(self, size: Any = None, dtype: Any = np.float64) -> Any:  # type: ignore[override]
        """Return numbers that are each the middle of one of 2**52 equal parts of (0, 1)."""
        shape = np.broadcast_shapes(() if size is None else size)
        shake = hashlib.shake_256(self._key.secret + next(self._calls).to_bytes(8))
        words = np.frombuffer(shake.digest(8 * int(np.prod(shape))), "<u8")
        return (((words >> 12) + 0.5) / 2**52).astype(dtype).reshape(shape)[()]

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        shape = np.broadcast(low, high).shape if size is None else size
        return low + np.subtract(high, low) * self.random(shape)

    def standard_normal(self, size: Any = None, dtype: Any = np.float64) -> Any:  # type: ignore[override]
        from scipy.special import ndtri  # here, so that a recogniser starts fast

        return ndtri(self.random(size)).astype(dtype)

    def choice(self, a: Any, size: Any = None, replace: bool = True, *more: Any, **named: Any) -> Any:
        if replace or more or named or not (isinstance(a, int) and isinstance(size, int) and size <= a):
            return super().choice(a, size, replace, *more, **named)
        return np.argsort(self.random(a), kind="stable")[:size]
