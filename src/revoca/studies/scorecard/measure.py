"""One transform at one setting, on each modality and on all joined: every row but those of the attacks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from revoca.config.protocol import ProtocolSettings
from revoca.evaluation.dataset import Dataset
from revoca.evaluation.fusion import fuse, recorded
from revoca.evaluation.matcher import Matcher, fit_matchers
from revoca.evaluation.rates import Outcomes, error_rates
from revoca.evaluation.runs import Runs, score
from revoca.evaluation.searches import FPIR, open_set
from revoca.learned import nested, part
from revoca.metrics.paired import Resampled
from revoca.names import NO_KEYS, ORIGINAL, PER_USER, STOLEN
from revoca.protection import Protector, SchemeProtector
from revoca.seeds import derive_rng
from revoca.studies.scorecard import accuracy, costs
from revoca.studies.scorecard.accuracy import Reading

_TABLES = ("rows", "curves", "timings")


@dataclass(frozen=True)
class Settings:
    """All that a measurement depends on, beside the protector and the data."""

    protocol: ProtocolSettings
    resamples: int
    normalisation: str
    seed: int


@dataclass
class Measured:
    """One transform's part of each table.

    Attributes
    ----------
    outcomes : dict
        Its tested trials, under each `modalities` and `keys`.
    draws : dict
        Under each `modalities`, the bootstrap of each of its error rates with stolen keys.
    """

    rows: pd.DataFrame = field(default_factory=pd.DataFrame)
    curves: pd.DataFrame = field(default_factory=pd.DataFrame)
    timings: pd.DataFrame = field(default_factory=pd.DataFrame)
    outcomes: dict[tuple[str, str], Outcomes] = field(default_factory=dict)
    draws: dict[str, dict[str, Resampled]] = field(default_factory=dict)

    def tested(self, *, per_user: bool) -> dict[str, Outcomes]:
        """Return by `modalities` the outcomes under per-user keys, or else under stolen keys or none."""
        return {
            name: found for (name, keys), found in self.outcomes.items() if (keys == PER_USER) == per_user
        }

    def to_arrays(self) -> Iterator[tuple[str, Any]]:
        for table in _TABLES:
            for name, column in getattr(self, table).items():
                yield f"{table}.{name}", np.array(column.tolist())
        yield "systems", list(self.outcomes)
        for number, outcomes in enumerate(self.outcomes.values()):
            yield from nested(f"outcomes{number}", outcomes.to_arrays()).items()
        drawn = [(modalities, name) for modalities, rates in self.draws.items() for name in rates]
        yield "drawn", drawn
        for number, (modalities, name) in enumerate(drawn):
            yield from nested(f"draws{number}", self.draws[modalities][name]._asdict()).items()

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        rows, curves, timings = (pd.DataFrame(part(table, arrays)) for table in _TABLES)
        outcomes = {
            (modalities, keys): Outcomes.from_arrays(part(f"outcomes{number}", arrays))
            for number, (modalities, keys) in enumerate(arrays["systems"].tolist())
        }
        draws: dict[str, dict[str, Resampled]] = {}
        for number, (modalities, name) in enumerate(arrays["drawn"].tolist()):
            runs, weights, subjects = (arrays[f"draws{number}.{field}"] for field in Resampled._fields)
            draws.setdefault(modalities, {})[name] = Resampled(runs, weights, int(subjects))
        return cls(rows, curves, timings, outcomes, draws)


def measure(
    name: str, protector: Protector, datasets: Sequence[Dataset], joined: Dataset | None, settings: Settings
) -> Measured:
    """Measure an unfitted protector on each dataset, and on the `joined` one if there is one.

    Scores are fused across modalities. A protector that decides gets the modalities side by side instead.
    """
    measured, parts, sizes, times = Measured(), [], [], {}
    fuses = not protector.decides
    keys = 1 if name == ORIGINAL else settings.protocol.keys
    failed = {dataset.modality: accuracy.failure_to_acquire(dataset) for dataset in datasets}
    if joined:
        failed[joined.modality] = _joined_failures(datasets, joined)

    for dataset in recorded(protector, datasets, joined):
        matchers = fit_matchers(name, protector, dataset, keys=keys, seed=settings.seed)
        runs = _by_keys(name, matchers, dataset)
        sizes.append(costs.record_size(matchers[0][0], dataset))
        further = [failed[dataset.modality], sizes[-1]]
        if isinstance(protector, SchemeProtector):
            further.append(costs.information(matchers, dataset))
        _add(measured, dataset, runs, further, settings)
        times[dataset.modality] = costs.timings(matchers[0][0], dataset)
        if joined and fuses:
            within = dataset.within(joined)
            parts.append(runs if within is dataset else _by_keys(name, matchers, within))

    timings = pd.DataFrame.from_dict(times, orient="index")
    if joined and fuses:
        fused = {kind: fuse([runs[kind] for runs in parts], settings.normalisation) for kind in parts[0]}
        size = Reading("record_bytes", sum(reading.value for reading in sizes))
        _add(measured, joined, fused, [failed[joined.modality], size], settings)
        timings.loc[joined.modality] = timings.sum()
    measured.timings = timings.reset_index(names="modalities")
    return measured


def _by_keys(name: str, matchers: list[list[Matcher]], dataset: Dataset) -> dict[str, Runs]:
    """Return the runs for each value of the column `keys`."""
    shared = score(matchers, dataset, searches=True)
    if name == ORIGINAL:
        return {NO_KEYS: shared}
    return {STOLEN: shared, PER_USER: score(matchers, dataset, per_user=True, searches=True)}


def _add(
    measured: Measured, dataset: Dataset, by_keys: dict[str, Runs], further: list[Reading], settings: Settings
) -> None:
    for keys, runs in by_keys.items():
        # The transform's name is not in the seed, so every transform is measured on the same draws.
        rng = derive_rng(settings.seed, "scorecard", dataset.modality)
        outcomes = measured.outcomes[dataset.modality, keys] = runs.decide(settings.protocol.fmr)
        rates = error_rates(outcomes, settings.resamples, rng)
        rows = list(accuracy.verification(outcomes, rates))
        if keys != PER_USER:
            measured.draws[dataset.modality] = {
                row.measure: rates.resampled(row.measure) for row in rows if not np.isnan(row.value)
            }
        if not runs.decides:
            searched = [run.searches.scores[:, 0] for run in runs]
            missed = open_set(dataset.searches, searched, settings.resamples, rng)
            rows.append(Reading.rate(f"fnir_at_fpir_{FPIR}", *missed))
            if dataset.list_folds and (folds := np.concatenate(dataset.list_folds)).any():
                rows.append(accuracy.accuracy_over_folds(outcomes, folds))
        system = {"modalities": dataset.modality, "keys": keys}
        measured.rows = pd.concat([measured.rows, pd.DataFrame([*rows, *further]).assign(**system)])
        measured.curves = pd.concat([measured.curves, accuracy.det_curve(outcomes, rates).assign(**system)])


def _joined_failures(datasets: Sequence[Dataset], joined: Dataset) -> Reading:
    """Modalities that differ in their numbers of samples are paired after their failures are left out."""
    alike = all(np.array_equal(dataset.table.subject, datasets[0].table.subject) for dataset in datasets)
    if alike or all(dataset.table.usable.all() for dataset in datasets):
        return accuracy.failure_to_acquire(joined)
    return Reading("failure_to_acquire", np.nan)
