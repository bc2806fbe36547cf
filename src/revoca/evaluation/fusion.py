"""The one way to make one score of several matchers': normalise each, and weight them on dev trials."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from revoca.config.fusion import Optimisers
from revoca.evaluation.dataset import Dataset
from revoca.evaluation.runs import Run, Runs
from revoca.fusion.fitted import Fitted
from revoca.fusion.training import Training
from revoca.names import OPTIMISERS
from revoca.protection.base.protector import Protector
from revoca.protocol.trials import Trials
from revoca.seeds import derive_seed


def fit_fusion(
    dev: Trials,
    method: str = "logistic",
    matchers: Sequence[str] = (),
    *,
    normalisation: str = "tanh",
    search: Optimisers | None = None,
    seed: int = 0,
) -> Fitted:
    """Return the fusion that a system should use, fitted on dev trials with a column for each matcher."""
    sides = {"genuine": dev.scores[dev.genuine], "impostor": dev.scores[~dev.genuine]}
    training = Training(**sides, matchers=matchers, normalisation=normalisation, settings=search)
    fitted = training.fit(method, seed)
    if method not in OPTIMISERS:
        return fitted
    # On easy data a search stops at the first weights that make no error, which may ignore a trait.
    count = len(fitted.matchers)
    choices = np.array([np.full(count, 1 / count), fitted.weights])
    return replace(fitted, weights=choices[training.cost(choices).argmin()])


def fuse(parts: Sequence[Runs], normalisation: str = "tanh") -> Runs:
    """Return the runs of several matchers on the same trials as one matcher's, each run fitted apart."""
    if len(parts) == 1:
        return parts[0]
    runs = []
    for run in Runs.side_by_side(parts):
        fusion = fit_fusion(run.dev, normalisation=normalisation)
        runs.append(Run(*(trials.scored(fusion.fuse(trials.scores)) if trials else trials for trials in run)))
    return replace(parts[0], make=runs.__getitem__)


def recorded(protector: Protector, datasets: Sequence[Dataset], joined: Dataset | None) -> list[Dataset]:
    """Return the datasets that have records of their own. Decisions cannot be fused, so then `joined` has."""
    return [*datasets, joined] if joined and protector.decides else list(datasets)


def fusion_seed(seed: int, scores: str) -> int:
    """Return the seed of all that is random in the fusion of one score set."""
    return derive_seed(seed, "fusion", scores)
