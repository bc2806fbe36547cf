"""A protocol of the bob toolbox: a folder with `train`, `dev` and `eval` folders of tables."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from revoca.errors import InputError
from revoca.io.ids import plain_name
from revoca.io.tables import open_table
from revoca.limits import MAX_TRIALS
from revoca.protocol.listed import NamedTrials, TrialList

_TRAIN = "train/for_background_model.csv"
_ENROLLING, _PROBING, _MATCHING = _TABLES = ("for_enrolling.csv", "for_probing.csv", "for_matching.csv")
_PATH = ("path", "key")


@dataclass
class _Template:
    line: int
    subject: str
    names: list[str]


def bob_files(folder: Path) -> list[Path]:
    tables = [group / name for group in _groups(folder) for name in _TABLES]
    return [path for path in (folder / _TRAIN, *tables) if path.exists()]


def read_bob(folder: Path) -> TrialList:
    """`eval` is what is tested or, in a protocol without it, `dev`."""
    *others, tested = map(_trials, _groups(folder))
    train = []
    if (folder / _TRAIN).exists():
        table = open_table(folder / _TRAIN, expect=_PATH)
        train = [plain_name(name) for name in table.read(text=[table.column(*_PATH)]).text[0]]
    return TrialList(tested, others[0] if others else None, train)


def _groups(folder: Path) -> list[Path]:
    if groups := [folder / name for name in ("dev", "eval") if (folder / name).is_dir()]:
        return groups
    raise InputError(f"{folder}: a bob protocol is a folder that holds dev/{_ENROLLING} and dev/{_PROBING}")


def _trials(folder: Path) -> NamedTrials:
    references, probes = _templates(folder / _ENROLLING), _templates(folder / _PROBING)
    for name, template in probes.items():
        if len(template.names) > 1:
            raise InputError(
                f"{folder / _PROBING}, line {template.line}: template {name!r} has several samples, "
                "but a probe is one sample; give each row a template_id of its own"
            )
    if (path := folder / _MATCHING).exists():
        reference, probe, lines = _matched(path, list(references), list(probes))
    else:
        path = folder / _PROBING
        if len(references) * len(probes) > MAX_TRIALS:
            raise InputError(f"{folder}: all against all is more than the limit of {MAX_TRIALS:,} trials")
        reference, probe = np.divmod(np.arange(len(references) * len(probes)), len(probes))
        lines = np.array([template.line for template in probes.values()])[probe]
    _, subjects = np.unique(
        [t.subject for t in (*references.values(), *probes.values())], return_inverse=True
    )
    return NamedTrials(
        [tuple(template.names) for template in references.values()],
        [template.names[0] for template in probes.values()],
        reference,
        probe,
        subjects[reference] == subjects[len(references) + probe],
        path,
        lines,
    )


def _templates(path: Path) -> dict[str, _Template]:
    table = open_table(path, expect=["subject_id", "template_id"])
    cells = table.read(text=[table.column(*_PATH), table.column("subject_id"), table.column("template_id")])
    templates: dict[str, _Template] = {}
    for line, written, owner, key in zip(cells.lines, *cells.text, strict=True):
        subject = unicodedata.normalize("NFC", owner)
        template = templates.setdefault(key, _Template(line, subject, []))
        if template.subject != subject:
            raise InputError(
                f"{path}, line {line}: template {key!r} is of subject {subject!r} here, "
                f"but of {template.subject!r} on line {template.line}"
            )
        if (name := plain_name(written)) not in template.names:
            template.names.append(name)
    return templates


def _matched(path: Path, references: list[str], probes: list[str]) -> tuple[np.ndarray, ...]:
    """The reference, the probe and the line of each trial."""
    headings = ("enroll_template_id", "probe_template_id")
    table = open_table(path, expect=headings)
    cells = table.read(text=map(table.column, headings))
    sides = []
    for asked, known, source in zip(cells.text, (references, probes), (_ENROLLING, _PROBING), strict=True):
        position = {key: index for index, key in enumerate(known)}
        sides.append(np.array([position.get(key, -1) for key in asked]))
        if sides[-1][at := sides[-1].argmin()] < 0:
            raise InputError(f"{path}, line {cells.lines[at]}: {source} has no template {asked[at]!r}")
    return *sides, cells.lines
