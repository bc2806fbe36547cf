"""New scores for a fusion model. They need no labels, and every row is kept."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from revoca.errors import InputError, suggest
from revoca.io.cells import Words
from revoca.io.scores.bob import bob_roles, join_trials
from revoca.io.scores.files import by_matcher, score_files
from revoca.io.scores.layouts import numbered_matchers
from revoca.io.scores.records import read_cells
from revoca.io.scores.rows import Rows
from revoca.io.tables import open_spaced, open_table

Unlabelled = tuple[dict[str, Words], np.ndarray, list[str]]


def read_unlabelled(path: Path, matchers: list[str]) -> Unlabelled:
    """Return the other columns by name, the scores (rows, matchers) with NaN for none, and notes.

    `path` is a table, or a folder with a file of bob's for each matcher, whose other columns are the ids.
    """
    return _folder(path, matchers) if path.is_dir() else _table(path, matchers)


def _folder(path: Path, matchers: list[str]) -> Unlabelled:
    files = by_matcher(score_files("bob", path))
    if absent := [name for name in matchers if name not in files]:
        raise InputError(f"{path} has no file for the matcher {absent[0]!r}; {suggest(absent[0], files)}")
    parts = [Rows.read(bob_roles(files[name]), missing=True, files=len(matchers)) for name in matchers]
    return join_trials(parts, missing=True)


def _table(path: Path, matchers: list[str]) -> Unlabelled:
    if len(matchers) > 1 or (sheet := open_spaced(path)).header != matchers:
        sheet = open_table(path, expect=matchers, headerless=True)
    if not any(sheet.header):
        sheet = replace(sheet, header=["", "", *numbered_matchers(len(sheet.header) - 2)])  # Poh's
        if sheet.delimiter != " " or not set(matchers) <= set(sheet.header):
            raise InputError(f"{path}: needs a header that names the model's matchers, {', '.join(matchers)}")
    columns = [sheet.header.index(m) if sheet.header.count(m) == 1 else sheet.column(m) for m in matchers]
    others = [column for column in range(len(sheet.header)) if column not in columns]
    names = [sheet.header[column] or (f"column {column + 1}" if column else "") for column in others]
    if len(set(names)) < len(names):
        raise InputError(f"{path}: each column needs a name of its own; {sheet.outline}")
    cells = read_cells(sheet, columns, text=others, optional=others, keep_empty=True)
    return dict(zip(names, cells.words, strict=True)), cells.numbers, []
