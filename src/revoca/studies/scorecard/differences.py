"""Whether one scheme errs more than another, tested on the same draws of the subjects and keys."""

from collections.abc import Mapping
from itertools import combinations

import pandas as pd

from revoca.metrics.paired import Resampled, paired_difference
from revoca.metrics.significance import holm

NUMBERS = ["difference", "low", "high", "p", "p_holm"]
LEVEL = 0.05  # below which `p_holm` is significant

#: One scheme's rates on each value of `modalities`, by measure.
Draws = Mapping[str, Mapping[str, Resampled]]


def entry_name(transform: str, setting: str) -> str:
    """Return what the columns `a` and `b` call a transform at one setting."""
    return f"{transform}@{setting}" if setting else transform


def differences(entries: Mapping[str, Draws]) -> pd.DataFrame:
    """Return a - b for every measure that two entries share. `b` is the earlier of the two.

    Holm's correction is over all pairs of one measure on one value of `modalities`.
    """
    rows = []
    for modalities in next(iter(entries.values())):
        rates = {name: draws[modalities] for name, draws in entries.items()}
        if not all("eer" in measures for measures in rates.values()):  # some protector decides
            rates = {name: {**measures, "error": _error(measures)} for name, measures in rates.items()}
        for b, a in combinations(rates, 2):
            for measure in filter(rates[b].__contains__, rates[a]):
                rows.append(
                    (modalities, a, b, measure, *paired_difference(rates[a][measure], rates[b][measure]))
                )
    table = pd.DataFrame(rows, columns=["modalities", "a", "b", "measure", *NUMBERS[:-1]])
    return table.assign(p_holm=table.groupby(["modalities", "measure"])["p"].transform(holm))


def on_error(table: pd.DataFrame) -> pd.DataFrame:
    """Return the rows that rank the schemes: those of `error` if there are any, and otherwise the EER's."""
    return table[table["measure"] == ("error" if (table["measure"] == "error").any() else "eer")]


def more_accurate(table: pd.DataFrame, modalities: str) -> set[tuple[str, str]]:
    """Return the pairs (better, worse) whose errors differ significantly."""
    rows = on_error(table[(table["modalities"] == modalities) & table["p_holm"].notna()])
    rows = rows[rows["p_holm"] < LEVEL]
    pairs = zip(rows["a"], rows["b"], rows["difference"], strict=True)
    return {(a, b) if difference < 0 else (b, a) for a, b, difference in pairs}


def error_measure(rates: Mapping[str, float]) -> str:
    """Return which rate is a system's `error`: the EER or, if it has none, the higher of FMR and FNMR."""
    return "eer" if "eer" in rates else max("fmr", "fnmr", key=lambda name: rates.get(name, 0))


def _error(measures: Mapping[str, Resampled]) -> Resampled:
    return measures[error_measure({name: rate.draws()[0] for name, rate in measures.items()})]
