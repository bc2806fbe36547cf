"""Training scores, normalised once for all the methods that learn from them."""

from collections.abc import Collection, Sequence
from functools import cached_property, partial

import numpy as np

from revoca.config.fusion import Optimisers
from revoca.errors import naming
from revoca.fusion.cost import WeightedSumEer
from revoca.fusion.fitted import Fitted, combine
from revoca.fusion.normalisation import Normaliser, normalise
from revoca.fusion.weights import Search, logistic_weights, search_weights
from revoca.metrics.outliers import failures
from revoca.metrics.rates import threshold_at_eer
from revoca.names import RULES


class Training:
    """Takes raw scores of shape (trials, matchers). By default the matchers go by number."""

    def __init__(
        self,
        *,
        genuine: np.ndarray,
        impostor: np.ndarray,
        matchers: Sequence[str] = (),
        normalisation: str = "tanh",
        distances: Collection[str] = (),
        failure: float | None = None,
        settings: Optimisers | None = None,
    ) -> None:
        self.matchers = list(matchers or map(str, range(genuine.shape[1])))
        self.settings, self.normalisers = settings or Optimisers(), []
        fit = partial(Normaliser.fit, normalisation, failure=failure)
        for name, mated, other in zip(self.matchers, genuine.T, impostor.T, strict=True):
            with naming(f"matcher {name!r}"):
                self.normalisers.append(fit(genuine=mated, impostor=other, distance=name in distances))
        self.failed = failures(genuine, failure), failures(impostor, failure)
        self.genuine = normalise(self.normalisers, genuine)
        self.impostor = normalise(self.normalisers, impostor)

    @cached_property
    def cost(self) -> WeightedSumEer:
        return WeightedSumEer(genuine=self.genuine, impostor=self.impostor)

    def search(self, method: str, seed: int) -> Search:
        return search_weights(
            method, self.cost, len(self.matchers), self.settings, np.random.default_rng(seed)
        )

    def fit(self, method: str, seed: int) -> Fitted:
        weights, bias = None, 0.0
        if method == "logistic":
            weights, bias = logistic_weights(genuine=self.genuine, impostor=self.impostor)
        elif method not in RULES:
            weights = self.search(method, seed).weights
        # Not `Fitted.combine`: the genuine trials that it rejects would drag the threshold down.
        genuine, impostor = (combine(side, method, weights, bias) for side in (self.genuine, self.impostor))
        threshold = threshold_at_eer(genuine=genuine, impostor=impostor)
        return Fitted(method, self.matchers, self.normalisers, weights, bias, threshold)
