"""scorecard.csv, and the summary that says which schemes no other beats."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from revoca.names import NO_KEYS, ORIGINAL, PER_USER, STOLEN
from revoca.studies.privacy.summary import EXTRAPOLATED, both_attacks, open_to, strongest
from revoca.studies.privacy.verdicts import NEAR_CHANCE, UNATTACKED, doubt, mark
from revoca.studies.scorecard.differences import entry_name, error_measure, more_accurate

_ROUNDING = 1e-6
SYSTEM = ["modalities", "transforms", "setting"]
FIGURES = ["value", "low", "high", "errors", "trials"]
_ENDS = FIGURES[:3]
_COLUMNS = [*SYSTEM, "keys", "measure", *FIGURES, "attack", "note"]
_OF_THE_WORSE_TRAIT = ("reconstruction_cosine", "reconstruction_cosine_several_keys", "d_sys")
#: The summary's columns: the measure of each, and whether keys are stolen.
_SUMMARY = {
    "fnmr": ("fnmr", True),
    "fmr": ("fmr", True),
    "eer": ("eer", True),
    "eer_per_user": ("eer", False),
    "d_sys_with_keys": ("d_sys", True),
    "d_sys_without_keys": ("d_sys", False),
    "d_sys_floor": ("d_sys_floor", True),
    "cosine": ("reconstruction_cosine", True),
    "forged": ("accepted_same_sample", True),
    "record_bytes": ("record_bytes", True),
    "cosine_several_keys": ("reconstruction_cosine_several_keys", True),
}
#: What the ranking weighs, beside the error.
_LEAKS = ["cosine", "cosine_several_keys", "forged", "d_sys_with_keys", "d_sys_without_keys"]
_TOO_FEW = "too few people to estimate the cheapest attack"
SUMMARY_NUMBERS = [
    *_SUMMARY,
    *(f"{name}_{end}" for name in ("error", "cosine") for end in ("low", "high")),
    "error",
]

#: A transform and its setting.
Variant = tuple[str, str]


def scorecard(measured: Mapping[Variant, pd.DataFrame], audits: pd.DataFrame) -> pd.DataFrame:
    """Return each variant's measured rows, and those of its strongest attacks in the gathered `audits`."""
    parts = []
    for (transform, setting), rows in measured.items():
        audited = audits[(audits["transforms"] == transform) & (audits["setting"] == setting)]
        found = {
            name: pd.concat(_attack_rows(table, transform)) for name, table in audited.groupby("modalities")
        }
        for modalities, accuracy in rows.groupby("modalities", sort=False):
            attacked = found[modalities] if modalities in found else _worse_trait(list(found.values()))
            both = pd.concat([accuracy, attacked]).sort_values("keys", ascending=False, kind="stable")
            parts.append(both.assign(modalities=modalities, transforms=transform, setting=setting))
    table = (
        pd.concat(parts, ignore_index=True)
        .reindex(columns=_COLUMNS)
        .astype({"attack": object, "note": object})
    )
    table = pd.concat([rows for _, rows in table.groupby("modalities", sort=False)], ignore_index=True)
    return table.astype({"errors": "Int64", "trials": "Int64"}).fillna({"attack": "", "note": ""})


def _attack_rows(audit: pd.DataFrame, transform: str) -> Iterator[pd.DataFrame]:
    """Yield the rows of the strongest attacks, for each value of `keys`."""
    attacks = audit[(audit["records"] > 0) | (audit["measure"] == "distinct_keys")]
    attacks = _cheapest_known(attacks.assign(note=mark(doubt(audit))))
    several = attacks["records"] > 1
    # Whoever has several records can also attack just one of them.
    repeated = attacks[attacks["measure"].isin(attacks.loc[several, "measure"])]
    repeated = repeated.assign(measure=repeated["measure"] + "_several_keys")
    attacks = pd.concat([attacks[~several], repeated])
    for keys in [NO_KEYS] if transform == ORIGINAL else [STOLEN, PER_USER]:
        best = strongest(open_to(keys, attacks))
        floor = best[best["measure"] == "d_sys"].assign(measure="d_sys_floor", low=np.nan, high=np.nan)
        yield pd.concat([best, floor.assign(value=floor["baseline"])]).assign(keys=keys)


def _cheapest_known(attacks: pd.DataFrame) -> pd.DataFrame:
    """Return the rows, with no count of guesses that an attack of unknown cost might undercut."""
    work = attacks["measure"] == "guesses_log2"
    unknown = attacks[work & attacks["attack"].str.endswith(EXTRAPOLATED) & attacks["value"].isna()]
    if unknown["low"].min() < attacks.loc[work, "value"].min():
        return pd.concat([attacks[~work], unknown.nsmallest(1, "low").assign(note=_TOO_FEW)])
    return attacks


def _worse_trait(traits: list[pd.DataFrame]) -> pd.DataFrame:
    """A fused system stores each trait's template, so it gives away at least what the worse one does."""
    if not traits:
        return pd.DataFrame()
    rows = pd.concat(traits)
    rows = rows[rows["measure"].isin(_OF_THE_WORSE_TRAIT)]
    return strongest(rows, ["keys"]).assign(note=rows["note"].max())  # one trait's mark holds for the whole


def summarise(table: pd.DataFrame, differences: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each system. Its `verdict` says whether another beats it."""
    summary = table[SYSTEM].drop_duplicates().set_index(SYSTEM)

    def rows_of(measure: str, stolen: bool = True) -> pd.DataFrame:
        rows = table[(table["measure"] == measure) & (table["keys"] != (PER_USER if stolen else STOLEN))]
        return rows.set_index(SYSTEM).reindex(summary.index)

    one, several = (rows_of(*_SUMMARY[name]) for name in ("cosine", "cosine_several_keys"))
    figures = {name: rows_of(*source)[_ENDS] for name, source in _SUMMARY.items()}
    values = pd.DataFrame({name: rows["value"] for name, rows in figures.items()})
    errors = [figures[error_measure(rates.dropna().to_dict())].loc[at] for at, rates in values.iterrows()]
    figures["error"] = pd.DataFrame(errors, summary.index)
    for name in ("error", "cosine"):
        summary[[name, f"{name}_low", f"{name}_high"]] = figures[name]
    summary = summary.assign(**{name: figures[name]["value"] for name in _SUMMARY}).reset_index()

    protected, notes = summary["transforms"] != ORIGINAL, one["note"].fillna("").to_numpy()
    attacked = protected & (summary["error"] <= NEAR_CHANCE) & summary["cosine"].notna()
    summary["verdict"] = np.select([attacked, protected], [UNATTACKED, "no verdict"], "")
    for modalities, rivals in summary[attacked & (notes == "")].groupby("modalities"):
        leaks = np.stack([figures[name].to_numpy(float)[rivals.index] for name in _LEAKS], axis=2)
        beaten = _beats(rivals, leaks, more_accurate(differences, str(modalities))).any(axis=0)
        summary.loc[rivals.index, "verdict"] = np.where(beaten, "beaten", "unbeaten")
    attacks = list(map(both_attacks, zip(one["attack"], several["attack"], strict=True)))
    return summary.assign(attack=attacks, note=np.where(attacked, notes, ""))


def _beats(rivals: pd.DataFrame, leaks: np.ndarray, accurate: set[tuple[str, str]]) -> np.ndarray:
    """Return whether each scheme beats each: significantly better on one count, and no worse on any.

    Errors are compared by the paired test. `leaks` is (schemes, value, low and high, measures). One leak is
    significantly less than another if their intervals do not overlap, and no worse unless it lies above the
    other's interval.
    """
    names, errors = list(map(entry_name, rivals["transforms"], rivals["setting"])), rivals["error"].to_numpy()
    errs_less = np.array([[(a, b) in accurate for b in names] for a in names])
    value, low, high = leaks.swapaxes(0, 1)
    leaks_less = (high[:, None] + _ROUNDING < low).any(axis=2)
    leaks_more = (value[:, None] > high + _ROUNDING).any(axis=2)
    return (errs_less | leaks_less) & ~leaks_more & (errors[:, None] <= errors + _ROUNDING)
