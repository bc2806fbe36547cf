"""The tables that are made of audits, and the one rule for which attack is the strongest."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from revoca.names import PER_USER, STOLEN

NUMBERS = ("value", "low", "high", "baseline")
AUDIT_NUMBERS = ("records", *NUMBERS)
#: Ends the name of an attack whose work was estimated, not counted.
EXTRAPOLATED = "_extrapolated"
#: A bin of link scores: its centre, and the shares of mated and of other pairs in it.
LINK_NUMBERS = ["d_sys", "floor", "score", "mated", "non_mated"]
LINK_COLUMNS = ["modalities", "keys", *LINK_NUMBERS]
SCHEME = ["modality", "transforms"]
_VARIANT = ["transforms", "setting"]
_ATTACK_COLUMNS = ["modalities", *_VARIANT, "records", "attack", "measure", *NUMBERS]


class Column(NamedTuple):
    """A column of privacy_summary.csv: a measure, a query for the rows that compete in it, and the keys."""

    measure: str
    rows: str = "records == 1"
    keys: str = STOLEN

    def among(self, audits: pd.DataFrame) -> pd.DataFrame:
        """Return the rows that compete in this column."""
        return open_to(self.keys, audits[audits["measure"] == self.measure]).query(self.rows)


COLUMNS = {
    "eer": Column("eer", "records == 0"),
    "genuine_accepted": Column("accepted_other_sample", "records == 0 and attack == 'genuine'"),
    "impostor_accepted": Column("accepted_other_sample", "records == 0 and attack == 'impostor'"),
    "cosine": Column("reconstruction_cosine"),
    "cosine_several_keys": Column("reconstruction_cosine", "records >= 1"),
    "accepted_same_sample": Column("accepted_same_sample"),
    "accepted_other_sample": Column("accepted_other_sample"),
    "accepted_unprotected": Column("accepted_unprotected"),
    "d_sys_without_keys": Column("d_sys", keys=PER_USER),
    "d_sys_with_keys": Column("d_sys"),
    "renewal_replay": Column("accepted_after_renewal", keys=PER_USER),
    "renewal_with_key": Column("accepted_after_renewal"),
    "distinct_keys": Column("distinct_keys", "records == 0"),
}


def open_to(keys: str, rows: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of the attacks that a thief can run: all, unless per-user keys stay secret."""
    return rows[rows["keys"] == PER_USER] if keys == PER_USER else rows


def strongest(rows: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """Return the row of the strongest attack on each measure, within each group of the columns `by`.

    That is the highest value, or the fewest guesses. Among equals it is the one whose interval lies farthest
    above its baseline. D_sys goes by that alone, since it reads far too high for an attack on few people.
    """
    rows = rows.reset_index(drop=True)
    margin = rows["low"] - rows["baseline"]
    strength = rows["value"].mask(rows["measure"] == "guesses_log2", -rows["value"])
    ranks = pd.DataFrame({"strength": strength.mask(rows["measure"] == "d_sys", margin), "margin": margin})
    order = ranks.round(9).sort_values(list(ranks), ascending=False, kind="stable").index
    return rows.loc[order].drop_duplicates([*by, "measure"]).sort_index()


def gather(audits: Mapping[tuple[str, str], pd.DataFrame]) -> pd.DataFrame:
    """Return one table of the audits of each (transforms, setting), with those two as further columns."""
    if not audits:
        return pd.DataFrame(columns=["keys", *_ATTACK_COLUMNS, *LINK_NUMBERS])
    return pd.concat(audits, names=_VARIANT).reset_index(_VARIANT).reset_index(drop=True)


def select(tables: Iterable[pd.DataFrame], variants: Iterable[Sequence[str]]) -> pd.DataFrame:
    """Return, from tables that `gather` gave, the rows of each (transforms, setting) in this order."""
    found = {variant: rows for table in tables for variant, rows in table.groupby(_VARIANT)}
    wanted = [(transforms, setting) for transforms, setting in variants] if found else []
    return gather({variant: found[variant].drop(columns=_VARIANT) for variant in wanted})


def attacks_table(audits: pd.DataFrame) -> pd.DataFrame:
    """Return attacks.csv: every attack's result on every measure."""
    return _by_modality(audits[audits["records"] > 0])[_ATTACK_COLUMNS]


def privacy_table(audits: pd.DataFrame) -> pd.DataFrame:
    """Return privacy.csv, which also has the rows on ordinary use."""
    return _by_scheme(audits)[[*SCHEME, "measure", "attack", *NUMBERS]]


def contenders(audits: pd.DataFrame, column: str) -> pd.DataFrame:
    """Return the rows that compete for one column of the summary."""
    return _by_scheme(COLUMNS[column].among(audits))


def summary_rows(audits: pd.DataFrame, column: str) -> pd.DataFrame:
    """Return the row behind each scheme's entry in one column of the summary, indexed by scheme."""
    return strongest(contenders(audits, column), SCHEME).set_index(SCHEME)


def summarise(audits: pd.DataFrame) -> pd.DataFrame:
    """Return a row a scheme, with `COLUMNS`, the higher floor of its two D_sys, and its strongest attacks."""
    rows = {name: summary_rows(audits, name) for name in COLUMNS}
    summary = rows["eer"][[]].assign(**{name: best["value"] for name, best in rows.items()})
    several = _by_scheme(audits[audits["records"] > 1]).set_index(SCHEME).index
    summary["cosine_several_keys"] = summary["cosine_several_keys"].where(summary.index.isin(several))
    floors = pd.concat([rows[name]["baseline"] for name in ("d_sys_without_keys", "d_sys_with_keys")], axis=1)
    summary.insert(list(COLUMNS).index("d_sys_with_keys") + 1, "d_sys_floor", floors.max(axis=1))
    names = (rows[name]["attack"] for name in ("cosine", "cosine_several_keys"))
    return summary.assign(attack=pd.concat(names, axis=1).apply(both_attacks, axis=1)).reset_index()


def both_attacks(names: Iterable[str]) -> str:
    """Return the names of the strongest attacks on one record and on several, as one text."""
    return ", ".join(dict.fromkeys(name for name in names if isinstance(name, str)))


def _by_modality(audits: pd.DataFrame) -> pd.DataFrame:
    """Return the rows modality by modality, and otherwise in their order."""
    return audits.iloc[pd.factorize(audits["modalities"])[0].argsort(kind="stable")].reset_index(drop=True)


def _by_scheme(audits: pd.DataFrame) -> pd.DataFrame:
    return _by_modality(audits).rename(columns={"modalities": "modality"})
