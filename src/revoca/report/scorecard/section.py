"""The scorecard's section, which is also a page of its own."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from revoca.io.storage import read_json, read_table
from revoca.labels import counted, listed, transform_label
from revoca.names import ORIGINAL
from revoca.report.blocks import Block, Bullets, Details, Figure, Heading, Paragraph, Section
from revoca.report.scorecard.tables import every_row, key_table, main_table, system_labels
from revoca.studies.privacy.verdicts import NEAR_CHANCE
from revoca.studies.scorecard.table import FIGURES, SUMMARY_NUMBERS

_BINS = {
    "root": "half the square root of the number of mated scores, from 4 to 100",
    "tenth": "a tenth of the number of mated scores, at most 100, as its authors have it",
}


def section(folder: Path, settings: Mapping[str, Any]) -> Section:
    table = read_table(folder / "tables/scorecard.csv", FIGURES)
    summary = read_table(folder / "tables/scorecard_summary.csv", SUMMARY_NUMBERS)
    notes, figures = read_json(folder / "work/scorecard/notes.json"), folder / "figures"
    lead: list[Block] = [
        main_table(summary),
        Figure(
            "Accuracy against privacy with stolen keys, with 95% intervals. Lower left is better. The error "
            "is the EER or, for a scheme that only accepts or refuses, the higher of its two error rates.",
            figures / "scorecard.png",
        ),
        Bullets(list(_verdicts(summary))),
    ]
    if not settings["privacy"]["enabled"]:
        lead[1:] = [
            Paragraph("No attack was run, as privacy.enabled is false, so the schemes are not ranked.")
        ]
    swept = summary.loc[summary["setting"] != "", "transforms"].unique()
    blocks: list[Block] = [
        Heading("Error rates at every threshold"),
        Figure(
            "DET curves with stolen keys, as the mean over splits and keys. Lower left is better.",
            figures / "scorecard_det.png",
        ),
        *[Heading("Sweeps")] * bool(len(swept)),
        *(
            Figure(
                f"{transform_label(name)} at each setting, under the same keys.",
                figures / f"sweep_{name}.png",
            )
            for name in swept
        ),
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
    ran = [*_ran(summary, settings), *notes["splits"]]
    return Section(
        "Scorecard", blocks, ran, lead=lead, warnings=[*notes["weak"], *_unresolved(table, settings)]
    )


def _verdicts(summary: pd.DataFrame) -> Iterator[str]:
    for modalities, rows in summary.groupby("modalities", sort=False):
        front = rows[rows["verdict"] == "unbeaten"].sort_values("error")
        named = [
            f"{label} (error {100 * row.error:.1f}%, cosine {row.cosine:z.2f})"
            for label, row in zip(system_labels(front), front.itertuples(), strict=True)
        ]
        text = f"On {listed(modalities.split('+'))}, "
        text += (
            f"no other scheme is both more accurate and harder to invert than {listed(named)}. The cosine is "
            "that of an attacker's reconstruction with the true features, so lower is better for both."
            if named
            else ""
        )
        text += "no scheme can be ranked." if not named else ""
        if unjudged := system_labels(rows[rows["verdict"] == "no verdict"]):
            text += (
                f" No verdict for {listed(unjudged)}: not attacked, or with an error above {NEAR_CHANCE:.0%}."
            )
        yield text
    yield (
        "This ranking goes by the measured values, so read it with the intervals. An attack shows the least "
        "that leaks: where one fails, a leak is not shown, and may still be there."
    )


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


def _unresolved(table: pd.DataFrame, settings: Mapping[str, Any]) -> Iterator[str]:
    if (
        blank := table.loc[(table["measure"] == "fmr") & table["value"].isna(), "modalities"]
        .unique()
        .tolist()
    ):
        yield (
            f"{listed(blank)}: too few impostor trials to set a threshold for "
            f"{settings['protocol']['fmr']:g}, so FMR and FNMR are left empty. Forgeries were judged at a "
            "threshold that may accept far more impostors. Raise protocol.fmr, or add subjects."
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
        "Inversion is the strongest attack on one record and its key. The cosine says how near it comes to "
        "the true features, from 0 to 1, and “forged” how often the record then accepts the attacker."
    )
    if len(settings["modalities"]) > 1:
        yield (
            "Modalities are fused by logistic regression. Such a system stores each trait's template, so "
            "its linkability and cosine are those of its worse trait, and forgeries of the whole are not "
            "measured. A scheme that only accepts or refuses makes one record of all traits, which is "
            "attacked as such."
        )
