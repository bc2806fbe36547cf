"""No protection."""

import numpy as np
from sklearn.metrics.pairwise import cosine_similarity

from revoca.protection.base.keys import Key
from revoca.protection.base.scheme import Scheme


class Identity(Scheme):
    """The features as they are: the study's `original` data. Unless `centred`, compared by plain cosine."""

    config_name = "original"

    def __init__(self, key: int | Key = 0, *, centred: bool = True) -> None:
        self.key = key
        self.centred = centred

    def learn(self, X: np.ndarray, y: np.ndarray | None, rng: np.random.Generator) -> None:
        pass

    def protect(self, X: np.ndarray) -> np.ndarray:
        return X

    def compare(self, probes: np.ndarray, references: np.ndarray) -> np.ndarray:
        return super().compare(probes, references) if self.centred else cosine_similarity(probes, references)

    def invert(self, templates: np.ndarray) -> np.ndarray:
        return templates

    def count_keys(self) -> float:
        return 1
