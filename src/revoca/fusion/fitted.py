"""A fitted fusion, and its JSON form."""

import json
from dataclasses import dataclass
from typing import Self

import numpy as np

from revoca.errors import InputError
from revoca.fusion.normalisation import NORMALISATIONS, Normaliser, normalise
from revoca.fusion.rules import FIXED_RULES, weighted_sum
from revoca.metrics.outliers import failures
from revoca.names import METHODS, RULES

_FORMAT, _VERSION = "revoca-fusion", 1
_MATCHER_KEYS = ("centre", "scale", "distance", "failure", "worst")


def combine(normalised: np.ndarray, method: str, weights: np.ndarray | None, bias: float) -> np.ndarray:
    return FIXED_RULES[method](normalised) if weights is None else weighted_sum(normalised, weights) + bias


@dataclass(frozen=True)
class Fitted:
    method: str
    matchers: list[str]
    normalisers: list[Normaliser]
    weights: np.ndarray | None  # None under a fixed rule
    bias: float
    threshold: float

    def combine(self, normalised: np.ndarray, failed: np.ndarray) -> np.ndarray:
        """Return one score for each row of normalised scores. `failed` marks those that stand for failures.

        Under a negative weight, a failure's stand-in would count as a good match. So that trial gets -inf.
        """
        fused = combine(normalised, self.method, self.weights, self.bias)
        if self.weights is not None and (self.weights < 0).any():
            fused[failed[:, self.weights < 0].any(axis=1)] = -np.inf
        return fused

    def fuse(self, scores: np.ndarray) -> np.ndarray:
        """Return one score for each row of raw scores (trials, matchers)."""
        failed = [
            failures(column, each.failure) for column, each in zip(scores.T, self.normalisers, strict=True)
        ]
        return self.combine(normalise(self.normalisers, scores), np.transpose(failed))

    def to_json(self) -> str:
        matchers = [
            {"name": name} | {key: getattr(normaliser, key) for key in _MATCHER_KEYS}
            for name, normaliser in zip(self.matchers, self.normalisers, strict=True)
        ]
        model = {
            "format": _FORMAT,
            "version": _VERSION,
            "method": self.method,
            "normalisation": self.normalisers[0].kind,
            "matchers": matchers,
            "weights": None if self.weights is None else self.weights.tolist(),
            "bias": self.bias,
            "threshold": self.threshold,
        }
        return json.dumps(model, indent=2, ensure_ascii=False, allow_nan=False) + "\n"

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        try:
            model = json.loads(text)
            if (model["format"], model["version"]) != (_FORMAT, _VERSION):
                raise ValueError(f"it is {model['format']!r}, version {model['version']!r}")
            method, kind, matchers = model["method"], model["normalisation"], model["matchers"]
            if method not in METHODS or kind not in NORMALISATIONS:
                raise ValueError(f"the method {method!r} or the normalisation {kind!r} is unknown")
            normalisers = [Normaliser(kind, *(matcher[key] for key in _MATCHER_KEYS)) for matcher in matchers]
            weights = None if method in RULES else np.array(model["weights"], float).reshape(len(matchers))
            names = [matcher["name"] for matcher in matchers]
            numbers = [number for n in normalisers for number in (n.centre, 1 / n.scale, n.worst)]
            numbers += [model["bias"], model["threshold"], *([] if weights is None else weights)]
            if not names or len(set(names)) < len(names) or not np.isfinite(numbers).all():
                raise ValueError("its matchers need a name each, and its numbers must be finite")
            return cls(method, names, normalisers, weights, float(model["bias"]), float(model["threshold"]))
        except (KeyError, TypeError, ValueError, ZeroDivisionError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise InputError(f"not a {_FORMAT} model of version {_VERSION}: {cause}") from None
