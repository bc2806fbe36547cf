"""What the fusion jobs found, for all score sets, and how it is named on the page."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from revoca.io.storage import read_json, read_table
from revoca.labels import transform_label
from revoca.names import OWN_SCORES, SINGLE

_NUMBERS = {
    "eers": "repeat eer_percent",
    "rates": "percent low high subjects genuine impostor",
    "searches": "seed train_eer_percent optimum_percent evaluations iterations",
    "costs": "iteration mean low high optimum",
    "curves": "fmr fnmr",
    "histograms": "low high genuine impostor threshold",
    "contrasts": "effect low high p",
}
_MOST_NAMED = 4


@dataclass(frozen=True, eq=False)
class Matchers:
    """All the matchers of a score set, or a group that is fused, or one alone; and the set's results."""

    scores: str
    matchers: list[str]
    summary: dict[str, Any]
    tables: dict[str, pd.DataFrame]
    prefix: str  # of a title, where the study has several sets

    @property
    def label(self) -> str:
        if self.scores == OWN_SCORES:
            pairs = (matcher.split(".") for matcher in self.matchers)
            modalities, transforms = (list(dict.fromkeys(part)) for part in zip(*pairs, strict=True))
            count = len(transforms)
            schemes = transform_label("+".join(transforms)) if count < 4 else f"{count} transforms"
            return f"{' + '.join(modalities)}, {schemes}"
        if len(self.matchers) > _MOST_NAMED:
            return f"{self.matchers[0]} and {len(self.matchers) - 1} more"
        return " + ".join(self.matchers)

    @property
    def singles(self) -> list[Self]:
        return [replace(self, matchers=[matcher]) for matcher in self.matchers]

    @property
    def groups(self) -> list[Self]:
        return [replace(self, matchers=group["matchers"]) for group in self.summary["groups"]]

    @property
    def fused(self) -> dict[str, Any]:
        """What the summary says of a group."""
        return next(group for group in self.summary["groups"] if group["matchers"] == self.matchers)

    def rows(self, table: str, **wanted: str) -> pd.DataFrame:
        """Return its rows of a table, under the first normalisation unless another is wanted."""
        rows = self.tables[table]
        kept = (rows["method"].array == SINGLE) == (len(self.matchers) == 1)
        kept &= rows["matchers"].array == "+".join(self.matchers)
        if "normalisation" in rows:
            wanted = {"normalisation": rows["normalisation"].iloc[kept.argmax()]} | wanted
        for column, value in wanted.items():
            kept &= rows[column].array == value
        return rows[kept]

    def eer(self, method: str = SINGLE, split: str = "test", **wanted: str) -> float:
        """Return the mean over repeats, in percent."""
        return float(self.rows("eers", method=method, split=split, **wanted)["eer_percent"].mean())


class Results:
    """What the jobs wrote to a folder: each set as a `whole`, and the `singles` and `groups` of all."""

    def __init__(self, folder: Path, sets: list[str]) -> None:
        self.whole = []
        for name in sets:
            summary, prefix = read_json(folder / f"{name}.json"), f"{name}: " if len(sets) > 1 else ""
            tables = {t: read_table(folder / f"{name}.{t}.csv", _NUMBERS[t].split()) for t in _NUMBERS}
            self.whole.append(Matchers(name, summary["matchers"], summary, tables, prefix))
        self.singles = [single for whole in self.whole for single in whole.singles]
        self.groups = [group for whole in self.whole for group in whole.groups]

    def table(self, table: str) -> pd.DataFrame:
        parts = [whole.tables[table] for whole in self.whole]
        return pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)
