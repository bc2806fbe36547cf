"""The page's account of the samples and settings that a study used."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from revoca.io.storage import read_arrays, read_table
from revoca.labels import counted, listed
from revoca.names import COLUMNS, dotted, is_path
from revoca.report import acquisition
from revoca.report.blocks import Block, Bullets, Details, Paragraph, Section, Table

_FORMATS = {
    "timit": "TIMIT",
    "ar": "AR Face",
    "folders": "a folder for each subject",
    "manifest": "a manifest",
    "kaldi": "a Kaldi data folder",
    "vectors": "ready-made vectors",
}


def warnings(settings: Mapping[str, Any]) -> list[str]:
    """Return what a reader must know before any number."""
    synthetic = [name for name, corpus in settings["modalities"].items() if corpus["format"] == "synthetic"]
    if not synthetic:
        return []
    return [
        f"The {listed(synthetic)} data are synthetic: a program made them, and no person is behind them. This"
        " report shows how the methods work, and is no evidence of how they do on real people."
    ]


def opening(folder: Path, settings: Mapping[str, Any]) -> list[str]:
    """Return the first sentences of "What was run"."""
    effort = (
        "the papers' search budgets"
        if settings["effort"] == "paper" or not settings["modalities"]  # `quick` cuts no search for weights
        else "search budgets far below the papers'"
    )
    start = f"The seed is {settings['seed']}, and the settings start from {effort}."
    if not settings["modalities"]:
        return [start]
    samples = read_table(folder / "tables/samples.csv")
    formats = {name: corpus["format"] for name, corpus in settings["modalities"].items()}
    sources = listed([f"{name} ({_FORMATS.get(kind, kind)})" for name, kind in formats.items()])
    sessions = settings["sessions"]
    apart = any(corpus["trials"] for corpus in settings["modalities"].values())
    protocol = (
        f"training on {settings['samples']} samples of each from session {listed(sessions['train'])} and"
        f" testing on session {listed(sessions['test'])}"
        if sessions
        else f"with {settings['samples']} samples of each"
    )
    folds = len(set(samples["fold"]) - {""})
    if folds and "identification" in (settings["stages"] or ["identification"]):  # no other stage has folds
        protocol += f", in {counted(folds, 'fold')}"
    sentences = [f"The study covers {sources} of {samples['label'].nunique()} subjects, {protocol}."]
    if len(settings["modalities"]) > 1 and settings["pairing"] != "id" and not apart:
        sentences.append("A subject is virtual: one person of each corpus, paired at random.")
    return [*sentences, start]


def section(folder: Path, settings: Mapping[str, Any], score_sets: Iterable[str] = ()) -> Section:
    """Return the section on data and settings. `score_sets` are those that the page has results of."""
    blocks: list[Block] = []
    if settings["modalities"]:
        blocks.append(
            Paragraph("tables/samples.csv lists every sample that was used, with its fold and its pairing.")
        )
        if not settings["sessions"]:
            blocks.append(
                Paragraph(
                    "Folds were drawn without regard to sessions. Where a subject's samples share a"
                    " microphone, a camera or a day, that flatters accuracy."
                )
            )
        left_out = read_table(folder / "tables/left_out.csv", numbers=["number"])
        roles, left_out = left_out[left_out["reason"] == COLUMNS], left_out[left_out["reason"] != COLUMNS]
        if len(roles):
            taken = [f"{row.modality}: {row.detail}" for row in roles.itertuples()]
            blocks += [Paragraph("What each column was taken for:"), Bullets(taken)]
        if len(left_out):
            reasons = left_out.groupby(["modality", "reason"], sort=False)["number"].sum()
            blocks += [
                Paragraph("Left out:"),
                Bullets(
                    [f"{modality}, {reason}: {number}" for (modality, reason), number in reasons.items()]
                ),
                Details(
                    "What was left out",
                    [Table("", left_out.rename(columns=str.capitalize), left_out.shape[1])],
                ),
            ]
        blocks += acquisition.blocks(folder)
    for name in score_sets:
        with read_arrays(folder / f"work/scores/{name}.npz") as arrays:
            blocks += [
                Paragraph(f"The scores of {name}, as they were read:"),
                Bullets(arrays["account"].tolist()),
            ]
    blocks.append(Details("Every setting", [_settings_table(settings)]))
    return Section("Data and settings", blocks)


def _settings_table(settings: Mapping[str, Any]) -> Table:
    rows = [
        (name, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
        for name, value in dotted(settings).items()
        if value not in (None, []) and not is_path(name)  # the sender's folders stay private
    ]
    cells = pd.DataFrame(rows, columns=["Setting", "Value"])
    return Table("provenance.json adds paths, versions and digests.", cells, 2)
