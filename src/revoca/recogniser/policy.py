"""From the matchers' scores to yes or no."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, Self

import numpy as np

from revoca.fusion.fitted import Fitted
from revoca.fusion.normalisation import normalise

GALLERY_SIZES = 10 ** np.arange(7)
#: The share of strangers whose sample of one trait may reach that trait's floor.
FLOOR_FMR = 0.02
_REFUSED_SHARE = 0.02  # of the corpus's owners, which a weak trait's floor or a lift may refuse
_USUAL_SAMPLES = 3
_ENOUGH_PEOPLE = 20
_SHIFT = 0.15  # how much more alike than the corpus's people those at a door may be; see `raised`
_BY_SIZE = ("thresholds", "floors", "lifts")
_LOG_SIZES = np.log(GALLERY_SIZES)


@dataclass(frozen=True)
class Policy:
    """The fused score must reach a threshold, and each trait's own score a floor.

    Attributes
    ----------
    fusion : Fitted or None
        None where a record opens or does not. The first score is then 1 if it opened.
    thresholds : mapping
        For each number of samples enrolled, a threshold for each of `GALLERY_SIZES`.
    traits : mapping
        For each trait that has scores of its own, their columns.
    floors : mapping
        For each number of samples enrolled, a floor for each of `traits`.
    lifts : mapping
        For each number of samples enrolled, what is added to the threshold and then to each floor, until the
        `tail` rests on enough people. Those who enrol may be more alike than the corpus's.
    weak : list
        The traits whose floor would refuse most owners, and so is one that they pass instead.
    alike : mapping
        By modality, the `least_likeness` of one person's samples.
    tail : mapping or None
        The `thresholds` and `floors` that the enrolled people's scores ask for. The stricter hold.
    """

    fusion: Fitted | None
    thresholds: Mapping[int, list[float]]
    traits: Mapping[str, list[int]]
    floors: Mapping[int, list[float]]
    lifts: Mapping[int, list[float]] = field(default_factory=dict)
    weak: Sequence[str] = ()
    alike: Mapping[str, float] = field(default_factory=dict)
    tail: Mapping[str, Any] | None = None

    @property
    def decides(self) -> bool:
        """Whether the system's protector `decides`: a record opens or does not."""
        return self.fusion is None

    def for_owners(self, genuine: Mapping[int, np.ndarray]) -> Self:
        """Return the policy with its weak traits eased, from the genuine scores of each size of record."""
        size = max(size for size, scores in genuine.items() if size <= _USUAL_SAMPLES and len(scores))
        weak = np.median(self.by_trait(genuine[size]), axis=0) < self.floors[size]
        passed = np.quantile(self.by_trait(genuine[1]), _REFUSED_SHARE, axis=0)
        floors = {size: np.where(weak, passed, floors).tolist() for size, floors in self.floors.items()}
        return replace(self, floors=floors, weak=list(compress(self.traits, weak)))

    def lifted(self, genuine: Mapping[int, np.ndarray], perfect: np.ndarray) -> Self:
        """Return the policy with `lifts`, as far as the owners' scores leave room for them.

        `perfect` (1, columns) is a sample's scores against itself.
        """
        lifts, tops = {}, np.r_[self.fuse(perfect), self.by_trait(perfect)[0]]
        for size, scores in genuine.items():
            if self.decides:  # a floor costs nothing where the record stays shut anyway
                scores = scores[scores[:, 0] == 1]
            if len(scores):
                limits = np.r_[self.threshold([size]), self.floor([size])]
                owners = np.quantile(np.c_[self.fuse(scores), self.by_trait(scores)], _REFUSED_SHARE, axis=0)
                lifts[size] = (np.minimum(raised(limits, tops), owners) - limits).clip(0).tolist()
        return replace(self, lifts=lifts)

    def settled(self) -> Self:
        """Return it as it will be in a full gallery. Records that give no score keep their lifts."""
        return self if self.decides else replace(self, lifts={})

    def fuse(self, scores: np.ndarray) -> np.ndarray:
        return self.fusion.fuse(scores) if self.fusion else scores[:, 0]

    def by_trait(self, scores: np.ndarray) -> np.ndarray:
        """Return (trials, traits): the mean of each trait's normalised scores."""
        normalised = normalise(self.fusion.normalisers, scores) if self.fusion else scores
        means = [normalised[:, columns].sum(axis=1) / len(columns) for columns in self.traits.values()]
        return np.reshape(means, (len(means), len(scores))).T

    def threshold(self, samples: Iterable[int], gallery: int = 1) -> float:
        """Return the strictest threshold for any of these numbers of samples."""
        found = [
            np.interp(np.log(gallery), _LOG_SIZES, _for_size(self.thresholds, size)) + self._lift(size)[0]
            for size in set(samples)
        ]
        if self.tail:
            found.append(np.interp(np.log(gallery), _LOG_SIZES, self.tail["thresholds"]))
        return float(max(found))

    def floor(self, samples: Iterable[int]) -> np.ndarray:
        """Return the same for each trait's floor."""
        weak = [name in self.weak for name in self.traits]
        found = [_for_size(self.floors, size) + self._lift(size)[1:] for size in set(samples)]
        if self.tail:
            found.append(np.where(weak, -np.inf, self.tail["floors"]))
        return np.max(found, axis=0)

    def _lift(self, size: int) -> np.ndarray:
        if not self.lifts or (self.tail and self.tail["people"] >= _ENOUGH_PEOPLE):
            return np.zeros(1 + len(self.traits))
        return np.array(_for_size(self.lifts, size))

    def failing(self, scores: np.ndarray, samples: Iterable[int]) -> np.ndarray:
        """Return (trials, traits): which are below their floors. The threshold alone judges a lone trait."""
        if self.fusion and len(self.traits) == 1:
            return np.zeros((len(scores), 1), bool)
        return self.by_trait(scores) < self.floor(samples)

    def accepts(self, scores: np.ndarray, samples: list[int]) -> np.ndarray:
        return (self.fuse(scores) >= self.threshold(samples)) & ~self.failing(scores, samples).any(axis=1)

    def described(self) -> dict[str, Any]:
        return {
            "fusion": self.fusion and json.loads(self.fusion.to_json()),
            "traits": list(self.traits.items()),
            "weak": self.weak,
            "alike": self.alike,
        } | {name: {str(size): row for size, row in getattr(self, name).items()} for name in _BY_SIZE}

    @classmethod
    def from_description(cls, described: Mapping[str, Any]) -> Self:
        """Format 1 holds the fusion and its thresholds alone, or for a decision nothing."""
        described = {"thresholds": OPENS, **described}
        by_size: dict[str, Any] = {
            name: {int(size): row for size, row in described.get(name, {}).items()} for name in _BY_SIZE
        }
        return cls(
            fusion=described.get("fusion") and Fitted.from_json(json.dumps(described["fusion"])),
            traits=dict(described.get("traits", [])),
            weak=described.get("weak", []),
            alike=described.get("alike", {}),
            **by_size,
        )


def raised(scores: Any, perfect: Any, share: float = _SHIFT) -> Any:
    """Return the scores moved by a share of the way to a perfect one.

    That is what happens to strangers' cosines where they all have something in common that the corpus lacked.
    """
    return scores + share * (perfect - scores)


def _for_size(by_size: Mapping[int, list[float]], samples: int) -> list[float]:
    """Return the entry for this number of samples, or else for the next above, or else for the largest."""
    return by_size[min((size for size in by_size if size >= samples), default=max(by_size))]


#: The thresholds where a record opens or does not.
OPENS = {1: [1.0] * len(GALLERY_SIZES)}
