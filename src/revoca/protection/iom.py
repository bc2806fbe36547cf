"""Index-of-Max hashing: each hash is the position of the largest of a few keyed values."""

import numpy as np

from revoca.protection.base.keys import KEY_COUNT, Key
from revoca.protection.base.scheme import Scheme, require_range
from revoca.protection.inversion import typical_spread, unit
from revoca.protection.iom_loops import collisions, largest_products, product_slopes

_MOST_VALUES = 2**20  # hashes x window
_VALUES_AT_A_TIME = 2**22
_WIDEST_ONE_HOT = 2000  # a regression on more would cost minutes, and lack the examples to gain by it
_STEPS = 30
_SHARPNESS = 0.7  # the log-likelihood that a hash loses for each unit by which its winner trails


class IndexOfMax(Scheme):
    """What the two forms share. Templates hold categories, and two are compared by their collisions.

    References
    ----------
    Jin, Lai, Hwang, Kim and Teoh, "Ranking Based Locality Sensitive Hashing Enabled Cancelable Biometrics:
    Index-of-Max Hashing".
    """

    hashes: int
    window: int
    mean_: np.ndarray
    spread_: float

    def check_options(self) -> None:
        require_range("window", self.window, 2, 1024)
        require_range("hashes", self.hashes, 1, _MOST_VALUES // self.window)

    def encode(self, templates: np.ndarray) -> np.ndarray:
        """Return the templates one-hot, as index 3 is no nearer to 2 than to 0."""
        return (templates[:, :, None] == np.arange(self.window)).reshape(len(templates), -1).astype(float)

    def compare(self, probes: np.ndarray, references: np.ndarray) -> np.ndarray:
        """Return the share of hashes that agree."""
        probes, references = self._template_arrays(probes, references)
        return collisions(*(np.ascontiguousarray(t, np.int16) for t in (probes, references))) / self.hashes

    def summarise(self, templates: np.ndarray) -> np.ndarray:
        """Return the code or, if it is wide, its votes for each feature: what a linear map can learn."""
        return self._votes(templates) if self._is_wide else self.encode(templates)

    def encoded_width(self, features: int) -> int:
        return self.hashes * self.window

    def summary_width(self, features: int) -> int:
        return max(features, self.hashes) if self._is_wide else self.encoded_width(features)

    def count_keys(self) -> float:
        return KEY_COUNT

    @property
    def _is_wide(self) -> bool:
        return self.hashes * self.window > _WIDEST_ONE_HOT

    def _votes(self, templates: np.ndarray) -> np.ndarray:
        """Return each feature's part in the values that won, as (samples, features)."""
        raise NotImplementedError

    def _blocks(self, rows: np.ndarray) -> list[np.ndarray]:
        size = _VALUES_AT_A_TIME // (self.hashes * self.window) + 1
        return np.split(rows, range(size, len(rows), size))

    def _mean_code(self, templates: np.ndarray) -> np.ndarray:
        counts = sum(self.encode(block).sum(axis=0) for block in self._blocks(templates))
        return np.divide(counts, len(templates))


class IoMGRP(IndexOfMax):
    """Index-of-Max hashing by Gaussian random projection, of features centred on their training mean.

    Parameters
    ----------
    key : int or Key
        Seeds all that is random in the scheme.
    hashes : int
        The template's length, m.
    window : int
        The number of projections that compete in a hash, q.

    Attributes
    ----------
    projections_ : ndarray of shape (features, hashes, window)

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(20, 100))
    >>> IoMGRP(key=1, hashes=30).fit_transform(X).shape
    (20, 30)
    """

    config_name = "iom-grp"

    def __init__(self, key: int | Key = 0, *, hashes: int = 300, window: int = 16) -> None:
        self.key = key
        self.hashes = hashes
        self.window = window

    def learn(self, X: np.ndarray, y: np.ndarray | None, rng: np.random.Generator) -> None:
        self.mean_, self.spread_ = X.mean(axis=0), typical_spread(X)
        self.projections_ = rng.standard_normal((X.shape[1], self.hashes, self.window))

    def protect(self, X: np.ndarray) -> np.ndarray:
        projected = (np.tensordot(block - self.mean_, self.projections_, 1) for block in self._blocks(X))
        return np.concatenate([values.argmax(axis=2) for values in projected])

    def invert(self, templates: np.ndarray) -> np.ndarray:
        """Return vectors that point toward the projections that won, and away from those that lost."""
        return self.mean_ + self.spread_ * unit(self._votes(templates))

    def _votes(self, templates: np.ndarray) -> np.ndarray:
        projections = self.projections_.reshape(len(self.mean_), -1).T
        return np.concatenate(
            [(self.encode(block) - 1 / self.window) @ projections for block in self._blocks(templates)]
        )


class IoMURP(IndexOfMax):
    """Index-of-Max hashing by uniformly random permutation, of features centred on their training mean.

    A hash multiplies permuted copies of the vector, element by element, and looks at the first few products.

    Parameters
    ----------
    key : int or Key
        Seeds all that is random in the scheme.
    hashes : int
        The template's length, m.
    window : int
        The number of products that compete in a hash, k; a shorter vector has as many as it has features.
    order : int
        The number of copies, p.

    Attributes
    ----------
    indices_ : ndarray of shape (order, hashes, window)
        The start of each permutation.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(20, 100))
    >>> IoMURP(key=1, hashes=30).fit_transform(X).shape
    (20, 30)
    """

    config_name = "iom-urp"

    def __init__(self, key: int | Key = 0, *, hashes: int = 600, window: int = 128, order: int = 2) -> None:
        self.key = key
        self.hashes = hashes
        self.window = window
        self.order = order

    def check_options(self) -> None:
        super().check_options()
        require_range("order", self.order, 1, 8)

    def key_size(self, features: int) -> int:
        return self.order * self.hashes * self.window

    def learn(self, X: np.ndarray, y: np.ndarray | None, rng: np.random.Generator) -> None:
        self.mean_, self.spread_ = X.mean(axis=0), typical_spread(X)
        window = min(self.window, X.shape[1])
        starts = [rng.choice(X.shape[1], window, replace=False) for _ in range(self.order * self.hashes)]
        self.indices_ = np.reshape(starts, (self.order, self.hashes, window))

    def protect(self, X: np.ndarray) -> np.ndarray:
        return largest_products(np.ascontiguousarray(X - self.mean_), self.indices_)

    def _votes(self, templates: np.ndarray) -> np.ndarray:
        ones = np.ones((len(templates), len(self.mean_)))
        return product_slopes(ones, self.indices_, self._checked(templates))

    def invert(self, templates: np.ndarray) -> np.ndarray:
        """Return a guess, refined by raising the products that should win and lowering their rivals.

        The rivals are those of a jittered guess, so that the true winners come to lead by a margin.
        """
        templates, rng = self._checked(templates), np.random.default_rng(0)
        guess = self._first_guess(templates, rng).astype(np.float32)
        for step in np.geomspace(0.5, 0.05, _STEPS).tolist():
            jitter = (step / 4) ** 0.5 * rng.standard_normal(guess.shape, np.float32)
            rivals = largest_products(guess + jitter, self.indices_)
            rise, fall = (product_slopes(guess, self.indices_, chosen) for chosen in (templates, rivals))
            guess = unit(guess + step * unit(rise - fall))
        return self.mean_ + self.spread_ * guess

    def gradient(self, X: np.ndarray, templates: np.ndarray) -> np.ndarray:
        """Return it with a hash the less likely, the more its winner trails. Only X's direction counts."""
        sizes = np.sqrt(np.mean(np.square(X - self.mean_), axis=1, keepdims=True)).clip(1e-20)
        guess = np.ascontiguousarray((X - self.mean_) / sizes, np.float32)
        chosen = self._checked(templates), largest_products(guess, self.indices_)
        rise, fall = (product_slopes(guess, self.indices_, winners) for winners in chosen)
        outward = np.mean((rise - fall) * guess, axis=1, keepdims=True)
        return _SHARPNESS * (rise - fall - outward * guess) / sizes

    def _first_guess(self, templates: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Return vectors in which features that win often are large, and winning products are positive."""
        votes = self._votes(templates)
        guess = rng.standard_normal(votes.shape)
        for heat in np.linspace(0.7, 0, _STEPS if self.order < 3 else 4 * _STEPS):
            pull = product_slopes(guess, self.indices_, templates)
            if self.order % 2 == 0:  # one sign for all would make every product positive, and explain nothing
                pull -= votes * pull.sum(axis=1, keepdims=True) / votes.sum(axis=1, keepdims=True)
            leaning = unit(pull / np.sqrt(votes + 1)) + heat * rng.standard_normal(votes.shape)
            guess = unit(guess + unit(np.tanh(leaning) * np.sqrt(votes)))
        return guess

    def _checked(self, templates: np.ndarray) -> np.ndarray:
        """Return the templates for the compiled loops, which check no bounds, or raise ValueError."""
        _, hashes, window = self.indices_.shape
        if templates.shape[1] != hashes or np.any((templates < 0) | (templates >= window)):
            raise ValueError(f"a template of this scheme is {hashes} numbers from 0 to {window - 1}")
        return np.ascontiguousarray(templates, np.int64)

    def reconstructions(self, templates: np.ndarray) -> np.ndarray | None:
        """Return the guess and, at an even order, its mirror image, which has the same template."""
        guess = super().reconstructions(templates)
        return guess if guess is None or self.order % 2 else np.concatenate([guess, 2 * self.mean_ - guess])
