"""Which schemes fell to which attack, and which were not effectively attacked."""

import pandas as pd

from revoca.studies.privacy.summary import SCHEME, contenders, strongest, summarise, summary_rows

#: A scheme falls to an attack when the whole interval lies this far above the baseline.
MARGIN = 0.1
#: A matcher with a higher EER hardly tells people apart, so it may have had nothing to give away.
NEAR_CHANCE = 0.4
UNATTACKED = "not effectively attacked"
_RECOVERED = 0.9  # a cosine that leaves little for a better attack to find
#: Attacks that only present probes, and so never read a record's helper data.
_PROBING = ("strangers", "mixtures", "gaussian", "climb", "several_climb")
BREACHES = (
    "accepted_same_sample",
    "cosine",
    "d_sys_with_keys",
    "renewal_with_key",
    "d_sys_without_keys",
    "renewal_replay",
)


def doubt(audit: pd.DataFrame) -> str:
    """Return why one system's audit cannot be believed, or no text if it can."""

    def best(measure: str, rows: pd.DataFrame) -> float:
        return rows.loc[rows["measure"] == measure, "value"].max()

    one, several = audit[audit["records"] == 1], audit[audit["records"] > 1]
    if "eer" not in set(audit["measure"]):  # it only accepts or refuses
        met_its_own = "circle" in set(audit["attack"])
        opened = best("reproduced", one[~one["attack"].isin(_PROBING)]) >= 0.5
        return "" if met_its_own or opened else "no attack made use of its helper data"
    if best("eer", audit) > NEAR_CHANCE:  # it hardly tells people apart, so no attack need succeed
        return ""
    if best("accepted_same_sample", one) < 0.5:
        return "it tells people apart under a stolen key, and yet was not forged"
    for rows, also, records in ((one, one, "one record"), (several, audit, "several records")):
        if best("reproduced", rows) < 0.5 and best("reconstruction_cosine", also) < _RECOVERED:
            return f"no attack matched {records} as well as a vector near the true one does"
    return ""


def mark(why: str) -> str:
    """Return the note that a `doubt` puts in a table."""
    return why and f"{UNATTACKED}: {why}"


def decisive(rows: pd.DataFrame, scheme: list[str]) -> pd.DataFrame:
    """Return the row of one attack on each scheme, which the columns `scheme` name, and whether it `fell`.

    The attack is the strongest of those that the scheme fell to, or of all if it fell to none.
    """
    rows = rows.assign(fell=rows["low"] > rows["baseline"] + MARGIN)
    return strongest(rows[rows["fell"] == rows.groupby(scheme)["fell"].transform("any")], scheme)


def verdicts(audits: pd.DataFrame) -> pd.DataFrame:
    """Return for each breach and scheme an attack, and `fell`, `not shown`, `UNATTACKED` or `no verdict`."""
    near_chance, parts = summary_rows(audits, "eer")["value"] > NEAR_CHANCE, {}
    marked = doubts(audits) != ""
    for breach in BREACHES:
        best = decisive(contenders(audits, breach), SCHEME).set_index(SCHEME)
        judged = best["fell"].map({True: "fell", False: "not shown"})
        judged = judged.mask(~best["fell"] & marked.reindex(best.index), UNATTACKED)
        parts[breach] = best[["attack", "value"]].assign(verdict=judged.mask(near_chance, "no verdict"))
    return pd.concat(parts, names=["breach"]).reset_index()


def doubts(audits: pd.DataFrame) -> pd.Series:
    """Return the `doubt` of each scheme, in the order of the summary."""
    found = {scheme: doubt(rows) for scheme, rows in audits.groupby(["modalities", "transforms"], sort=False)}
    return pd.Series(found).rename_axis(SCHEME).reindex(summary_rows(audits, "eer").index)


def marked_summary(audits: pd.DataFrame) -> pd.DataFrame:
    """Return privacy_summary.csv: `summarise`'s table, with the mark and its reason."""
    return summarise(audits).assign(note=list(map(mark, doubts(audits))))
