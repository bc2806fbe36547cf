"""The roles of the columns in one file of trials: by their names, or by their places in a named format."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from revoca.config.columns import Columns
from revoca.errors import InputError
from revoca.io.cells import fold, is_number, to_number
from revoca.io.columns import VAGUE, Roles
from revoca.io.scores.labels import are_labels, are_presentations
from revoca.io.tables import Sheet, open_table

#: The columns of each format without a header. Further scores may follow Poh's first.
LAYOUTS = {
    "poh": ("probe", "reference", "score"),
    "label-score": ("label", "score"),
    "score-label": ("score", "label"),
    "kaldi": ("reference", "probe", "score", "label"),
    "voxceleb": ("label", "reference", "probe", "score"),
}
BOB_LAYOUTS = {
    4: ("reference", "probe", "probe_sample", "score"),
    5: ("reference", "reference_sample", "probe", "probe_sample", "score"),
}

SIDES = {
    "probe": ("probe", "query", "test", "true", "real"),
    "reference": (
        *("reference", "bio_ref", "ref", "gallery", "enrol", "enroll", "enrolled", "enrollee"),
        *("enrolment", "enrollment", "claimed", "model", "template"),
    ),
}
#: What may follow a side's name, as in `probe_subject_id`.
_PERSON = ("subject", "subject_id", "speaker", "speaker_id", "person", "person_id", "identity", "user", "pid")
_SUBJECT = ("", "id", "idx", "index")
_SAMPLE = (
    "template_id",
    "reference_id",
    "key",
    "sample",
    "sample_id",
    "file",
    "path",
    "image",
    "utt",
    "session",
)


def _names(side: str, endings: Iterable[str]) -> list[str]:
    return [f"{start}_{ending}".rstrip("_") for start in SIDES[side] for ending in endings]


VOCABULARY = {
    **{side: _names(side, _PERSON) + _names(side, _SUBJECT) for side in SIDES},
    **{f"{side}_sample": _names(side, _SAMPLE) for side in SIDES},
    "label": [
        *("label", "labels", "is_genuine", "is_target", "is_match", "is_same", "target_type", "ground_truth"),
        *("y_true", "target", "genuine", "mated", "same", "match", "truth", "class", "key"),
    ],
    "attack": ["probe_attack_type", "attack_type", "spoof_type", "is_attack", "is_spoof", "attack", "spoof"],
}
#: Words in the names of numbers that are logged beside scores, and in the names of scores.
_LOGGED = {"time", "timestamp", "date", "year", "elapsed", "latency", "duration", "runtime", "ms", "seconds"}
_LOGGED |= {
    "threshold",
    "thresh",
    "thr",
    "rank",
    "age",
    "batch",
    "camera",
    "frame",
    "seed",
    "epoch",
    "quality",
}
_SCORED = {"score", "scores", "similarity", "sim", "distance", "dist", "llr", "matcher"}
_HEADINGS = ("probe", "probe_subject", "probe_subject_id", "probe_id", "score", "label")


def column_roles(path: Path, format: str | None, setting: Columns, names: Sequence[str] = ()) -> Roles:
    """Return the roles in a `table`, in one of the `LAYOUTS`, or without a format as `setting` gives them."""
    sheet = open_trials(path)
    if format in LAYOUTS:
        return laid_out(sheet, LAYOUTS[format], setting, names)
    if any(sheet.header):
        return _table_roles(sheet, setting)
    if setting.label or (setting.probe and setting.reference):
        roles = Roles.by_name(sheet, VOCABULARY, setting, "matchers")
        if len(roles.values) != 1 and not roles.settled:
            roles.ask(["matchers"], "nothing says which columns hold scores")
        return roles
    if format:
        raise InputError(f"{path}: needs a header that names the probe, the reference, then each matcher")
    if len(sheet.header) == 2 and _fits(sheet, LAYOUTS["label-score"]):
        return laid_out(sheet, LAYOUTS["label-score"], setting)
    layouts = [*LAYOUTS.items(), *(("bob", layout) for layout in BOB_LAYOUTS.values())]
    offers = [
        f"if they are {', '.join(_widened(layout, sheet)[:6]).replace('_', ' ')}, add `format: {name}`; "
        for name, layout in layouts
        if _fits(sheet, layout)
    ]
    raise InputError(
        f"{path}: no header says what its {len(sheet.header)} columns are: {''.join(offers)}for another "
        "order, give their numbers, as in `columns: {probe: 1, reference: 2, matchers: [3]}` or "
        "`columns: {label: 1, matchers: [2]}`; for ids down and across, add `format: matrices`"
    )


def open_trials(path: Path) -> Sheet:
    """Open a file of trials. The numbers that pandas gives to columns and rows are no header, and no ids."""
    sheet = open_table(path, expect=_HEADINGS, headerless=True)
    if not is_numbered_list(sheet):
        return sheet
    kept = slice(0 if sheet.header[0] else 1, None)
    return replace(
        sheet, header=[""] * len(sheet.head[kept]), head=sheet.head[kept], positions=sheet.positions[kept]
    )


def is_numbered_list(sheet: Sheet) -> bool:
    """Whether the header is pandas' 0, 1, 2 over more rows than a matrix of those ids would have."""
    names = sheet.header if sheet.header[0] else sheet.header[1:]
    counts = names == list(map(str, range(len(names))))
    return counts and (names == sheet.header or len(sheet.head[0]) > 2 * len(names))


def laid_out(sheet: Sheet, layout: Sequence[str], setting: Columns, names: Sequence[str] = ()) -> Roles:
    """Return the roles that a format gives by place. Poh's scores are `names`, or m1, m2 and so on."""
    layout = _widened(layout, sheet)
    if len(layout) != len(sheet.header):
        raise InputError(
            f"{sheet.path}: {len(sheet.header)} columns, where the format has {', '.join(layout)}"
        )
    count = layout.count("score")
    if names and len(names) != count:
        raise InputError(f"{sheet.path}: {count} scores on a line, but `matchers` names {len(names)}")
    titles = iter(names or (numbered_matchers(count) if layout[0] == "probe" else ["score"]))
    sheet = replace(sheet, header=[next(titles) if role == "score" else "" for role in layout])
    roles = Roles.by_name(sheet, dict.fromkeys(("probe", "reference", "label"), ()), setting, "matchers")
    free = [
        column for column, role in enumerate(layout) if role != "score" and column not in roles.ids.values()
    ]
    absent = [role for role in layout if role != "score" and role not in roles.ids]
    return roles.with_ids(**dict(zip(absent, free, strict=False)))


def numbered_matchers(count: int) -> list[str]:
    """Return the names of the scores in Poh's format, which has no header."""
    return [f"m{number + 1}" for number in range(count)]


def names_people(roles: Roles) -> bool:
    """Whether the setting or the headings, such as `probe_subject`, say that the ids are people's."""
    endings = tuple(map(fold, _PERSON))
    return all(
        side in roles.ids
        and (getattr(roles.setting, side) or roles.sheet.folded[roles.ids[side]].endswith(endings))
        for side in SIDES
    )


def _widened(layout: Sequence[str], sheet: Sheet) -> list[str]:
    more = len(sheet.header) - len(layout) if layout == LAYOUTS["poh"] else 0
    return [*layout, *["score"] * more]


def _fits(sheet: Sheet, layout: Sequence[str]) -> bool:
    """Whether the first rows could be read in a format: with numbers for scores, and labels for labels."""
    layout = _widened(layout, sheet)
    return len(layout) == len(sheet.header) and all(
        are_labels(cells) if role == "label" else None not in map(to_number, cells)
        for role, cells in zip(layout, sheet.head, strict=True)
        if role in ("label", "score")
    )


def _table_roles(sheet: Sheet, setting: Columns) -> Roles:
    if "biorefsubjectid" in sheet.folded and "score" in sheet.folded and not setting.matchers:
        setting = setting.model_copy(update={"matchers": [sheet.name(sheet.column("score"))]})  # bob's CSV
    roles = _with_sides(Roles.by_name(sheet, VOCABULARY, setting, "matchers"))
    names = [sheet.header[column] for column in roles.values]
    if not names or (is_number(names[0]) and not roles.settled):
        roles.ask(["matchers"], "found no column of scores with a name")
    for column, name in zip(roles.values, names, strict=True):
        if not name or names.count(name) > 1:
            raise InputError(f"{sheet.where(sheet.header_line, column)}: a matcher needs a name of its own")
    _ask_about_unread_truth(roles)
    doubted = [column for column in roles.values if _may_be_no_score(sheet, column)]
    if doubted and len(names) > 1 and not roles.settled:
        roles.doubt(doubted, "their names leave it open")
    return roles


def _with_sides(roles: Roles) -> Roles:
    """Where neither side is named, the subjects are the first two columns, unless a third could be one."""
    absent = [side for side in SIDES if side not in roles.ids]
    if not absent:
        return roles
    possible = [column for column in roles.rest if not roles.sheet.holds_fractions(column)]
    if possible and roles.is_text(possible[0]):  # whose like no number can be
        possible = list(filter(roles.is_text, possible))
    if len(absent) == 2 and possible == roles.rest[:2] and len(roles.rest) > 2:
        return roles.with_ids(probe=possible[0], reference=possible[1])
    whole = [column for column in roles.values if not roles.sheet.holds_fractions(column)]
    if "label" in roles.ids and (roles.settled or len(roles.values) == 1 or not whole):
        return replace(roles, ids={role: column for role, column in roles.ids.items() if role not in SIDES})
    roles.ask(
        absent,
        f"no name says which column holds the subject of the {' and of the '.join(absent)}",
        "; or if labels say which trials are genuine, `columns: {label: NAME, matchers: [NAME]}`",
    )


def _may_be_no_score(sheet: Sheet, column: int) -> bool:
    """Whether a name is that of something else, or says nothing of scores beside a column named `score`."""
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", sheet.header[column])}
    return not words & _SCORED and bool(
        words & _LOGGED or sheet.folded[column] in VAGUE or "score" in sheet.folded
    )


def _ask_about_unread_truth(roles: Roles) -> None:
    """Stop at a column without a role that may mark attacks, or say otherwise which trials are genuine."""
    sheet = roles.sheet
    sure = roles.setting.label or names_people(roles) or {"label", *SIDES} <= roles.ids.keys()
    several = roles.values if len(roles.values) > 1 and not roles.settled else []
    for column in [*roles.unclaimed, *several]:
        cells, name = sheet.head[column], sheet.folded[column]
        if "attack" not in roles.ids and are_presentations(cells):
            role = "attack"
        elif sure or not cells:
            continue
        elif name in map(fold, VOCABULARY["label"]) or (column in roles.rest and are_labels(cells)):
            role = "label"
        elif name.startswith(SIDES["probe"]) and column in roles.rest and column not in several:
            role = "probe"
        else:
            continue
        scored = '; for scores, `columns: {matchers: ["*"]}`' if column in several else ""
        raise InputError(
            f"{sheet.path}: {sheet.name(column)!r} may have the role `{role}`. If so, set "
            f"{roles.giving(**{role: column})}; if not, {roles.ignoring([column])}{scored}"
        )
