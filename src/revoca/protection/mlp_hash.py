"""MLP-Hash: the binarised output of a perceptron with keyed weights."""

from itertools import pairwise

import numpy as np

from revoca.protection.base.keys import KEY_COUNT, Key
from revoca.protection.base.scheme import Scheme, require_range
from revoca.protection.inversion import typical_spread, unit
from revoca.protection.orthonormal import orthonormal_columns

_STEPS = 40
_SHARPNESS = 10  # of a bit's likelihood, for each standard deviation of the outputs


class MLPHash(Scheme):
    """Pass centred features through keyed orthonormal layers with ReLU, and threshold at the output's mean.

    Parameters
    ----------
    key : int or Key
        Seeds all that is random in the scheme.
    layers : int
        The number of hidden layers.
    width : int
        The units of a hidden layer, as a multiple of the number of features.
    bits : int or None
        The template's length. None gives a bit for each feature.

    Attributes
    ----------
    weights_ : list of ndarray of shape (inputs, outputs)
        The rows or the columns, whichever are fewer, are orthonormal.

    References
    ----------
    Otroshi Shahreza, Krivokuća Hahn and Marcel, "MLP-Hash: Protecting Face Templates via Hashing of
    Randomized Multi-Layer Perceptron".

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(20, 100))
    >>> MLPHash(key=1).fit_transform(X).shape
    (20, 512)
    """

    config_name = "mlp-hash"

    def __init__(
        self, key: int | Key = 0, *, layers: int = 3, width: int = 2, bits: int | None = 512
    ) -> None:
        self.key = key
        self.layers = layers
        self.width = width
        self.bits = bits

    def check_options(self) -> None:
        require_range("layers", self.layers, 1, 16)
        require_range("width", self.width, 1, 16)
        if self.bits is not None:
            require_range("bits", self.bits, 1, 2**14)

    def learn(self, X: np.ndarray, y: np.ndarray | None, rng: np.random.Generator) -> None:
        self.mean_, self.spread_ = X.mean(axis=0), typical_spread(X)
        sizes = [X.shape[1], *[self.width * X.shape[1]] * self.layers, self.encoded_width(X.shape[1])]
        self.weights_ = [
            orthonormal_columns(inputs, outputs, rng)
            if outputs <= inputs
            else orthonormal_columns(outputs, inputs, rng).T
            for inputs, outputs in pairwise(sizes)
        ]

    def protect(self, X: np.ndarray) -> np.ndarray:
        signal = X - self.mean_
        for weights in self.weights_:
            signal = signal @ weights
            np.maximum(signal, 0, out=signal)
        return (signal > signal.mean(axis=1, keepdims=True)).astype(float)

    def compare(self, probes: np.ndarray, references: np.ndarray) -> np.ndarray:
        """Return the share of bits that agree: one less the Hamming distance."""
        first, second = (bits.astype(np.float32) - 0.5 for bits in self._template_arrays(probes, references))
        products = first @ second.T  # sums of quarters are exact
        return 0.5 + np.divide(products, first.shape[1] / 2, dtype=float)

    def encoded_width(self, features: int) -> int:
        return self.bits or features

    def key_size(self, features: int) -> int:
        hidden = self.width * features
        return hidden * (features + (self.layers - 1) * hidden + self.encoded_width(features))

    def invert(self, templates: np.ndarray) -> np.ndarray:
        """Return features by shrinking steps along the `gradient`, from the bits' transpose."""
        layers = (weights.T for weights in self.weights_[::-1])
        guess = unit(np.linalg.multi_dot([templates - templates.mean(), *layers]))
        for step in np.geomspace(1, 0.05, _STEPS):
            guess = unit(guess + step * unit(self.gradient(self.mean_ + self.spread_ * guess, templates)))
        return self.mean_ + self.spread_ * guess

    def gradient(self, X: np.ndarray, templates: np.ndarray) -> np.ndarray:
        """Return it by backpropagation, with each bit logistic in its distance from the threshold."""
        layers = [weights.astype(np.float32) for weights in self.weights_]
        signals = [(X - self.mean_).astype(np.float32)]
        for weights in layers[:-1]:
            signals.append(np.maximum(signals[-1] @ weights, 0))
        output = signals[-1] @ layers[-1]
        margins = output - output.clip(0).mean(axis=1, keepdims=True)
        slope = _SHARPNESS / margins.std(axis=1, keepdims=True).clip(1e-20)
        error = slope * (templates.astype(np.float32) - (1 + np.tanh(slope * margins / 2)) / 2)
        for weights, signal in zip(layers[:0:-1], signals[:0:-1], strict=True):
            error = error @ weights.T * (signal > 0)
        return error @ layers[0].T

    def count_keys(self) -> float:
        return KEY_COUNT
