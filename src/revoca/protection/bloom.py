"""Bloom filters: which words of bits occur in each block of a binary vector, but not where."""

from math import factorial, perm, prod

import numpy as np

from revoca.protection.base.keys import Key
from revoca.protection.base.scheme import Scheme, require_range
from revoca.protection.inversion import typical_spread, unit

_FAINT = 0.05  # the size of a guessed feature whose sign the template does not suggest


class BloomFilter(Scheme):
    """Cut the features' signs into words, and let each word set one bit in its block's filter.

    A feature is 1 if it is above its training mean. The key shuffles these bits, and gives a mask that is
    XORed with every word. Bits that do not fill a last word are dropped.

    Parameters
    ----------
    key : int or Key
        Seeds all that is random in the scheme.
    bits : int
        In a word, w; a shorter vector has as many as it has features. A filter has 2**w bits.
    words : int
        In a block, l. The last block may have fewer.

    Attributes
    ----------
    positions_ : ndarray of shape (all words, bits)
        The features that make each word, from its lowest bit.
    mask_ : ndarray of shape (bits,)

    References
    ----------
    Rathgeb, Breitinger and Busch, "Alignment-Free Cancelable Iris Biometric Templates based on Adaptive Bloom
    Filters". The shuffle stands for the permutation that Gomez-Barrero, Rathgeb, Galbally, Busch and Fierrez
    added, since a mask alone leaves each filter's weight as it is, and so links templates.

    Examples
    --------
    >>> features = np.random.default_rng(0).standard_normal((50, 128))
    >>> BloomFilter(key=42).fit_transform(features).shape  # 8 filters of 16 bits
    (50, 128)
    """

    config_name = "bloom-filter"

    def __init__(self, key: int | Key = 0, *, bits: int = 4, words: int = 4) -> None:
        self.key = key
        self.bits = bits
        self.words = words

    def check_options(self) -> None:
        require_range("bits", self.bits, 1, 12)
        require_range("words", self.words, 1, 1024)

    def learn(self, X: np.ndarray, y: np.ndarray | None, rng: np.random.Generator) -> None:
        self.mean_, self.spread_ = X.mean(axis=0), typical_spread(X)
        bits, sizes = self._layout(X.shape[1])
        self.positions_ = rng.choice(X.shape[1], bits * sum(sizes), replace=False).reshape(-1, bits)
        self.mask_ = rng.random(bits) < 0.5

    def protect(self, X: np.ndarray) -> np.ndarray:
        count, bits = self.positions_.shape
        words = ((self.mean_ < X)[:, self.positions_] ^ self.mask_) @ 2 ** np.arange(bits)
        templates = np.zeros((len(X), self.encoded_width(X.shape[1])))
        np.put_along_axis(templates, np.arange(count) // self.words * 2**bits + words, 1, axis=1)
        return templates

    def compare(self, probes: np.ndarray, references: np.ndarray) -> np.ndarray:
        """Return the mean, over filters, of the share of the set bits that are set in both."""
        probes, references = self._template_arrays(probes, references)
        first, second = self._filters(probes), self._filters(references)
        alike = np.zeros((len(probes), len(references)))
        for a, b in zip(first, second, strict=True):
            alike += 2 * a @ b.T / np.add.outer(a.sum(axis=1), b.sum(axis=1))
        return alike / len(first)

    def encoded_width(self, features: int) -> int:
        bits, sizes = self._layout(features)
        return len(sizes) * 2**bits

    def key_size(self, features: int) -> int:
        return features

    def invert(self, templates: np.ndarray) -> np.ndarray:
        """Return features with the same template, by putting each filter's words back in any order.

        The true order is lost, so a guessed feature is large only as far as the block's words agree on it.
        """
        bits = len(self.mask_)
        signs = 2 * ((np.arange(2**bits)[:, None] >> np.arange(bits) & 1) ^ self.mask_) - 1
        blocks = np.split(self.positions_, range(self.words, len(self.positions_), self.words))
        guess = np.zeros((len(templates), len(self.mean_)))
        for positions, filters in zip(blocks, self._filters(templates), strict=True):
            counts = filters.sum(axis=1, keepdims=True)
            present = np.argsort(-filters, axis=1, kind="stable")  # the words whose bits are set come first
            in_turn = np.arange(len(positions)) % counts.astype(int)
            words = signs[np.take_along_axis(present, in_turn, axis=1)]
            guess[:, positions] = words * (words * (filters @ signs / counts)[:, None]).clip(_FAINT)
        return self.mean_ + self.spread_ * unit(guess)

    def count_keys(self) -> float:
        """Return the masks times the shuffles, in which the order of a block's words does not count."""
        bits, sizes = self._layout(len(self.mean_))
        return 2**bits * perm(len(self.mean_), bits * sum(sizes)) // prod(map(factorial, sizes))

    def _layout(self, features: int) -> tuple[int, list[int]]:
        """Return the bits in a word, and the words in each block."""
        bits = min(self.bits, features)
        return bits, [min(self.words, left) for left in range(features // bits, 0, -self.words)]

    def _filters(self, templates: np.ndarray) -> np.ndarray:
        """Return the templates as (blocks, samples, 2**bits)."""
        return templates.reshape(len(templates), -1, 2 ** len(self.mask_)).swapaxes(0, 1)
