"""The scorecard's section, which is also a page of its own."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from revoca.io.storage import read_json, read_table
from revoca.labels import counted, listed, transform_label
from revoca.names import ORIGINAL
from revoca.report.blocks import (
    Block,
    Bullets,
    Claim,
    Comparison,
    Details,
    Figure,
    Heading,
    Paragraph,
    Section,
)
from revoca.report.claims import LESS_ERROR, claim, difference
from revoca.report.privacy.words import LINK_CAPTION, budget, marks, promise
from revoca.report.scorecard.stored import NOTES
from revoca.report.scorecard.tables import (
    attack_table,
    difference_table,
    entry_labels,
    every_row,
    group_table,
    key_table,
    main_table,
    system_labels,
)
from revoca.studies.privacy.summary import AUDIT_NUMBERS, COLUMNS
from revoca.studies.privacy.verdicts import NEAR_CHANCE, decisive
from revoca.studies.scorecard.differences import LEVEL, NUMBERS, more_accurate, on_error
from revoca.studies.scorecard.table import FIGURES, SUMMARY_NUMBERS, SYSTEM

TRADEOFF = (
    "How often each scheme errs, against how near a thief with a record and its key comes to the true "
    "features, with 95% intervals. Lower left is better. The error is the equal error rate or, for a scheme "
    "that only accepts or refuses, the higher of its two rates. A hollow point was not effectively attacked."
)
_BINS = {
    "root": "half the square root of the number of mated scores, from 4 to 100",
    "tenth": "a tenth of the number of mated scores, at most 100, as its authors have it",
}


def section(folder: Path, settings: Mapping[str, Any]) -> Section:
    table = read_table(folder / "tables/scorecard.csv", FIGURES)
    summary = read_table(folder / "tables/scorecard_summary.csv", SUMMARY_NUMBERS)
    differences = read_table(folder / "tables/scorecard_differences.csv", NUMBERS)
    groups = read_table(folder / "tables/scorecard_groups.csv", FIGURES)
    attacks = read_table(folder / "tables/attacks.csv", AUDIT_NUMBERS)
    attacks = attacks[attacks["transforms"] != ORIGINAL]
    notes, figures = read_json(folder / NOTES), folder / "figures"
    attacked = summary["cosine"].notna().any()
    curves = Figure(
        "Genuine users refused against impostors accepted, at every threshold, with stolen keys, as the mean "
        "over splits and keys. Lower left is better.",
        figures / "scorecard_det.png",
    )
    blocks: list[Block] = [
        *_attacks(attacks, settings),
        *_differences(summary, differences),
        *_groups(groups),
        *((Heading("Error rates at every threshold"), curves) if attacked else ()),
        *_links(summary, figures),
        *_sweeps(summary, figures),
        Heading("Stolen and per-user keys"),
        Paragraph(
            "With stolen keys, an impostor has the victim's key. With per-user keys, each person has their "
            "own, so those figures measure the key as much as the person: they hold only while no key leaks."
        ),
        key_table(table),
        Heading("How to read it"),
        Bullets(list(_terms(settings))),
        Details("Every measure, with its interval and counts", [every_row(table)]),
    ]
    return Section(
        "Scorecard",
        blocks,
        [*_ran(summary, settings), *notes["splits"]],
        lead=lead(summary, differences),
        warnings=[*notes["warnings"], *_unresolved(table, settings)],
        figure=Figure(TRADEOFF, figures / "scorecard.png") if attacked else curves,
        claims=[*_costs(summary, differences), *_promises(attacks, summary)],
    )


def lead(summary: pd.DataFrame, differences: pd.DataFrame) -> list[Block]:
    """Return the table of schemes, and which of them come out best."""
    attacked = summary["cosine"].notna().any()
    privacy = _verdicts(summary) if attacked else ["No attack was run, so nothing is known of privacy."]
    return [main_table(summary), Bullets([*_most_accurate(summary, differences), *privacy])]


def _costs(summary: pd.DataFrame, differences: pd.DataFrame) -> Iterator[Claim]:
    labels, ranking = entry_labels(summary), on_error(differences)
    for modalities, rows in ranking[ranking["b"] == ORIGINAL].groupby("modalities", sort=False):
        comparisons = []
        for row in rows.dropna(subset="difference").itertuples():
            gain = -100 * row.difference
            outcome = "inconclusive" if row.p_holm >= LEVEL else "supported" if gain > 0 else "contradicted"
            words = difference(gain, -100 * row.high, -100 * row.low, LESS_ERROR)
            comparisons.append(Comparison(outcome, gain, *words, f"{labels[row.a]} against no protection"))
        yield claim(f"On {listed(str(modalities).split('+'))}, protection costs no accuracy", comparisons)


def _promises(attacks: pd.DataFrame, summary: pd.DataFrame) -> Iterator[Claim]:
    attacks = attacks.merge(summary.loc[summary["verdict"] != "no verdict", SYSTEM])
    for breach in ("accepted_same_sample", "cosine"):
        if len(rows := decisive(COLUMNS[breach].among(attacks), SYSTEM)):
            where = system_labels(rows) + (", on " + rows["modalities"])
            yield promise(breach, rows.assign(where=where))


def _most_accurate(summary: pd.DataFrame, differences: pd.DataFrame) -> Iterator[str]:
    for modalities, rows in summary[summary["transforms"] != ORIGINAL].groupby("modalities", sort=False):
        labels, better = entry_labels(rows), more_accurate(differences, str(modalities))
        where, best = f"On {listed(str(modalities).split('+'))}", list(labels)[int(rows["error"].argmin())]
        close = [label for name, label in labels.items() if name == best or (best, name) not in better]
        if len(close) > 1:
            yield f"{where}, no scheme is shown to be the most accurate: it may be any of {listed(close)}."
        elif len(labels) > 1:
            yield f"{where}, {labels[best]} is significantly more accurate than every other scheme."


def _verdicts(summary: pd.DataFrame) -> Iterator[str]:
    for modalities, rows in summary.groupby("modalities", sort=False):
        front = rows[rows["verdict"] == "unbeaten"].sort_values("error")
        named = [
            f"{label} (error {100 * row.error:.1f}%, cosine {row.cosine:z.2f})"
            for label, row in zip(system_labels(front), front.itertuples(), strict=True)
        ]
        text = f"On {listed(str(modalities).split('+'))}, "
        if named:
            text += f"weighing error and leaks together, no other scheme is shown to beat {listed(named)}."
        else:
            text += "no scheme can be ranked."
        if unjudged := system_labels(rows[rows["verdict"] == "no verdict"]):
            text += (
                f" No verdict for {listed(unjudged)}: not attacked, or with an error above {NEAR_CHANCE:.0%}."
            )
        yield text
        yield from marks(
            rows, [f"On {listed(str(modalities).split('+'))}, {name}" for name in system_labels(rows)]
        )
    yield (
        "The cosine is that of an attacker's reconstruction with the true features. One scheme beats "
        "another if it is significantly lower in error, in a cosine, in forgeries or in linkability, and "
        "worse in none. An attack shows the least that leaks: where one fails, a leak may still be there."
    )


def _attacks(attacks: pd.DataFrame, settings: Mapping[str, Any]) -> Iterator[Block]:
    if len(attacks):
        own = attacks[attacks["attack"].isin(list(settings["privacy"]["attacks"]))]
        yield Heading("Your attacks" if len(own) else "Attacks")
        if len(own):
            yield attack_table(own)
        yield Details("Every attack on every scheme", [attack_table(attacks)])


def _differences(summary: pd.DataFrame, differences: pd.DataFrame) -> list[Block]:
    labels, ranking = entry_labels(summary), on_error(differences)
    blocks: list[Block] = [
        Heading("Differences between schemes"),
        Paragraph(
            "All schemes meet the same trials, so a difference is much surer than the overlap of two "
            "intervals suggests. Each p is corrected for the number of pairs, by Holm's method."
        ),
        difference_table(ranking[ranking["b"] == ORIGINAL], labels),
    ]
    if len(pairs := ranking[ranking["b"] != ORIGINAL]):
        blocks.append(Details("Each pair of schemes", [difference_table(pairs, labels)]))
    return blocks


def _groups(groups: pd.DataFrame) -> Iterator[Block]:
    if len(groups):
        yield Heading("Demographic groups")
        yield Paragraph(
            "Every group is judged at the one threshold that was set for all, with stolen keys and with "
            "impostors from within the group. A ratio shows a difference only if its interval leaves out 1."
        )
    for attribute, rows in groups.groupby("attribute", sort=False):
        yield group_table(str(attribute), rows)


def _links(summary: pd.DataFrame, figures: Path) -> Iterator[Block]:
    if summary["cosine"].notna().any():
        yield Heading("Linkability")
        yield Figure(LINK_CAPTION, figures / "scorecard_linkability.png")


def _sweeps(summary: pd.DataFrame, figures: Path) -> Iterator[Block]:
    swept = summary.loc[summary["setting"] != "", "transforms"].unique()
    if len(swept):
        yield Heading("Sweeps")
    for name in swept:
        caption = f"{transform_label(name)} at each setting, under the same keys."
        yield Figure(caption, figures / f"sweep_{name}.png")


def _ran(summary: pd.DataFrame, settings: Mapping[str, Any]) -> Iterator[str]:
    protocol, schemes = settings["protocol"], set(summary["transforms"]) - {ORIGINAL}
    yield (
        f"The scorecard measured {counted(len(schemes), 'scheme')} on "
        f"{listed(list(settings['modalities']))}, each as the mean over {counted(protocol['keys'], 'key')} "
        "in every split of the subjects."
    )
    yield (
        f"Thresholds were set for a false match rate of {100 * protocol['fmr']:g}%, and no tested subject "
        "had a part in them, or in fitting an extractor or a scheme."
    )
    if summary["cosine"].notna().any():
        yield budget(settings["privacy"])


def _unresolved(table: pd.DataFrame, settings: Mapping[str, Any]) -> Iterator[str]:
    blank = table.loc[(table["measure"] == "fmr") & table["value"].isna(), "modalities"].unique().tolist()
    if blank:
        yield (
            f"{listed(blank)}: too few impostor trials to set a threshold for "
            f"{settings['protocol']['fmr']:g}, so the shares accepted and refused are left empty. "
            "Forgeries were judged at a threshold that may accept far more impostors. Add subjects, or "
            "raise the false match rate, protocol.fmr."
        )


def _terms(settings: Mapping[str, Any]) -> Iterator[str]:
    yield (
        "The false match rate (FMR) is the share of impostors accepted, and the false non-match rate (FNMR) "
        "the share of genuine users refused. The equal error rate (EER) is both, at the threshold where "
        "they meet."
    )
    yield (
        "FNIR at FPIR 1% is the share of enrolled people whom a search of everyone fails to name, when 1% of "
        "strangers are taken for somebody."
    )
    yield (
        "Linkability (D_sys) runs from 0 to 1, and says how well two records under two keys can be told to "
        f"be one person's. Its number of bins is {_BINS[settings['privacy']['bins']]}. Chance alone gives "
        "it a floor above 0, the measure d_sys_floor."
    )
    yield (
        "The cosine says how near the strongest attack comes to the true features, from 0 to 1, with one "
        "record and its key or with several. The nearest of a few candidates counts, so chance gives a "
        "little more than 0: see the baselines in tables/attacks.csv. “Forged” is how often the record then "
        "accepts the attacker."
    )
    if len(settings["modalities"]) > 1:
        yield (
            "Modalities are fused by logistic regression. Such a system stores each trait's template, so "
            "its linkability and cosine are those of its worse trait, and forgeries of the whole are not "
            "measured. A scheme that only accepts or refuses makes one record of all traits, which is "
            "attacked as such."
        )
