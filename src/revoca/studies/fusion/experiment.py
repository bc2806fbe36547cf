"""Train and test every matcher and every fusion of one score set."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from revoca.config.fusion import Fusion
from revoca.evaluation.fusion import fusion_seed
from revoca.evaluation.rates import Outcome, Rates, Resampling
from revoca.evaluation.runs import Runs
from revoca.fusion.fitted import Fitted
from revoca.fusion.normalisation import Normaliser, normalise
from revoca.fusion.training import Training
from revoca.metrics.outliers import as_rejections, failures
from revoca.metrics.rates import eer
from revoca.names import HYBRID, METHODS, SINGLE
from revoca.seeds import derive_rng, derive_seed
from revoca.studies.fusion.convergence import race
from revoca.studies.fusion.curves import error_curve, histogram


@dataclass(frozen=True)
class Task:
    """One matcher alone, or one group under one normalisation."""

    group: tuple[str, ...]
    normalisation: str


@dataclass
class Findings:
    """What a task gives. Models, curves and the race of the optimisers are from the first run."""

    task: Task
    resampling: Resampling
    rates: dict[str, Rates] = field(default_factory=dict)
    trained: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))  # dev EER, by run
    eers: list[tuple[str, int, str, float]] = field(default_factory=list)  # method, repeat, split, percent
    models: dict[str, Fitted] = field(default_factory=dict)
    tables: dict[str, list[pd.DataFrame]] = field(default_factory=lambda: defaultdict(list))


class Experiment:
    """Fits on each run's dev trials, and tests on its eval trials.

    Only trials that all matchers have can be fused. A matcher that has more is tested `alone` on its own.
    """

    def __init__(
        self,
        name: str,
        runs: Runs,
        *,
        matchers: list[str],
        groups: Sequence[Sequence[str]],
        distances: Sequence[str],
        failure: float | None,
        settings: Fusion,
        seed: int,
        alone: Mapping[str, Runs] | None = None,
    ) -> None:
        self.runs, self.matchers, self.alone = runs, matchers, alone or {}
        self.distances, self.failure, self.settings = distances, failure, settings
        self.seed = fusion_seed(seed, name)
        self.groups = [tuple(group) for group in groups if len(group) > 1]
        self.tasks = [Task((matcher,), "none") for matcher in matchers]
        self.tasks += [Task(group, kind) for group in self.groups for kind in settings.normalisations]
        self.resampling = self._resampling(runs)

    def run(self, task: Task) -> Findings:
        alone = self.alone.get(task.group[0]) if len(task.group) == 1 else None
        found = Findings(task, self._resampling(alone) if alone else self.resampling)
        columns = np.array([0] if alone else [self.matchers.index(matcher) for matcher in task.group])
        for repeat in range(len(self.runs)):
            self._repeat(found, alone or self.runs, repeat, columns)
        if len(task.group) == 1:
            tested = [rates[0, 0] for rates in found.rates[SINGLE].runs]
            found.eers.insert(0, (SINGLE, 0, "all", 100 * self._eer_on_all(task.group[0], tested)))
        found.tables["eers"] = [
            pd.DataFrame(found.eers, columns=["method", "repeat", "split", "eer_percent"])
        ]
        return found

    def _resampling(self, runs: Runs) -> Resampling:
        tested = (runs[split * runs.keys].eval for split in range(runs.splits))
        return Resampling(tested, self.settings.resamples, derive_rng(self.seed, "draws"), keys=runs.keys)

    def _repeat(self, found: Findings, runs: Runs, repeat: int, columns: np.ndarray) -> None:
        group, normalisation = found.task.group, found.task.normalisation
        train, test, _ = runs[repeat]
        training = Training(
            genuine=train.scores[np.ix_(train.genuine, columns)],
            impostor=train.scores[np.ix_(~train.genuine, columns)],
            matchers=group,
            normalisation=normalisation,
            distances=self.distances,
            failure=self.failure,
            settings=self.settings.search,
        )
        del train
        tested, mated = normalise(training.normalisers, test.scores[:, columns]), test.genuine
        failed = failures(test.scores[:, columns], self.failure)
        seeds = [derive_seed(self.seed, *group, repeat, run) for run in range(self.settings.seeds)]
        shown = repeat == 0 and normalisation in ("none", self.settings.normalisations[0])
        methods = [method for method in METHODS if method != "sweep" or len(group) == 2]

        for method in methods if len(group) > 1 else [SINGLE]:
            model = training.fit("sum" if method == SINGLE else method, seeds[0])
            fused = _fused(model, tested, failed)
            rates = found.rates.setdefault(method, Rates(found.resampling, hull=True))
            rates.add(Outcome(test, fused, model.threshold))
            trained = eer(
                genuine=_fused(model, training.genuine, training.failed[0]),
                impostor=_fused(model, training.impostor, training.failed[1]),
            )
            found.trained[method].append(trained)
            found.eers.append((method, repeat, "train", 100 * trained))
            found.eers.append((method, repeat, "test", 100 * rates.runs[-1][0, 0]))
            if shown:
                found.models[method] = model
                sides = {"genuine": fused[mated], "impostor": fused[~mated]}
                found.tables["curves"].append(error_curve(**sides).assign(method=method))
                if method in (SINGLE, HYBRID):
                    bins = histogram(**sides).assign(method=method, threshold=model.threshold)
                    found.tables["histograms"].append(bins)
        if shown and len(group) > 1:
            searches, costs = race(training, seeds, self.settings.tolerance)
            found.tables["searches"], found.tables["costs"] = [searches], [costs]

    def _eer_on_all(self, matcher: str, tested: list[float]) -> float:
        if (trials := self.runs.whole) is None:  # every trial is an eval trial of some run
            return float(np.mean(tested))
        scores, mated = trials.scores[:, self.matchers.index(matcher)], trials.genuine
        genuine, impostor = scores[mated], scores[~mated]
        alike = Normaliser.fit(
            "none",
            genuine=genuine,
            impostor=impostor,
            distance=matcher in self.distances,
            failure=self.failure,
        )
        return eer(genuine=alike(genuine), impostor=alike(impostor))


def _fused(model: Fitted, normalised: np.ndarray, failed: np.ndarray) -> np.ndarray:
    """Return the model's scores, all finite as the error rates need them."""
    fused = model.combine(normalised, failed)
    return as_rejections(fused, rejected, model.threshold) if (rejected := np.isinf(fused)).any() else fused
