"""Apply a fusion model to new scores, and write each row's fused score and decision.

    revoca fuse MODEL.json SCORES.csv > decisions.csv

SCORES is a table with a column for each of the model's matchers, or a folder with a file of bob's for each.
"""

import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from revoca.errors import InputError, naming
from revoca.fusion import ScoreFusion
from revoca.io.scores.unlabelled import read_unlabelled
from revoca.io.storage import table_text, write_text
from revoca.metrics.outliers import failures

_ADDED = ("fused_score", "decision")
#: A quoted cell, or the apostrophe before a negative number, which is no formula and needs no guard.
_GUARDED_NUMBER = re.compile(r"""("[^"]*")|(?<![^,\n])'(?=-[\d.]+(?:[eE][-+]?\d+)?,)""")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL.json", help="from a study's models/, or `to_json`")
    parser.add_argument("scores", type=Path, metavar="SCORES", help="a row for each trial")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="by default, standard output")


def main(options: Namespace) -> int:
    if options.output and options.output.resolve() in (options.model.resolve(), options.scores.resolve()):
        raise InputError(f"--output {options.output} would replace an input")
    with naming(options.model):
        model = ScoreFusion.from_json(options.model).set_params(missing="failure")
    matchers = list(model.matchers or ())
    others, values, notes = read_unlabelled(options.scores, matchers)
    if taken := others.keys() & set(_ADDED):
        raise InputError(f"{options.scores} has a column {min(taken)!r} already; rename it")

    failed = failures(values, model.failure)
    added = model.fuse(values), np.where(model.accept(values), "accept", "reject")
    table = pd.DataFrame(
        {name: words.tolist() for name, words in others.items()} | dict(zip(_ADDED, added, strict=True))
    )
    text = _GUARDED_NUMBER.sub(r"\1", table_text(table, digits=None))
    if options.output:
        write_text(options.output, text)
    else:
        sys.stdout.buffer.write(text.encode())  # the same bytes as the file, in any locale
    weights = np.ones(len(matchers)) if model.weights_ is None else model.weights_
    for matcher, weight, count in zip(matchers, weights, failed.sum(axis=0), strict=True):
        if count:
            fate = (
                "are rejected, as its weight is negative" if weight < 0 else "take its worst training score"
            )
            notes.append(f"{matcher} failed in {count:,} of {len(values):,} rows, which {fate}")
    for note in notes:
        print(f"revoca: {note}", file=sys.stderr)
    return 0
