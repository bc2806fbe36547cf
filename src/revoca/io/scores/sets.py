"""A score set of the config: its training and test files, and what `check` and the report say of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from revoca.config.base import locate
from revoca.config.fusion import ScoreSet
from revoca.errors import InputError, Problems, suggest
from revoca.io.digests import file_digest
from revoca.io.scores import read_scores
from revoca.io.scores.checks import NEAR_CHANCE, matching_marker, wild_score
from revoca.io.scores.files import BSSR1_MATCHERS, by_matcher, chosen_files, score_files
from revoca.io.scores.layouts import column_roles
from revoca.io.scores.records import Scores, positions
from revoca.metrics.outliers import as_rejections, failures
from revoca.metrics.rates import eer
from revoca.protocol.trials import Trials

_MOST_PROBLEMS = 40
_FEWEST_TO_HALVE = 4


@dataclass(frozen=True)
class LoadedSet:
    scores: Scores
    training: int  # with a `test` file, how many leading trials are from `path`; else 0


def load_scores(name: str, entry: ScoreSet, data_root: str | Path) -> LoadedSet:
    """Read a whole set. The InputError lists the problems of all its files."""
    paths = [locate(data_root, path) for path in (entry.path, entry.test) if path]
    missing = entry.missing == "failure"
    parts, problems = list[Scores](), Problems()
    for path in paths:
        with problems.noted():
            parts.append(
                read_scores(path, entry.format, entry.columns, names=entry.matchers, missing=missing)
            )
            problems += [f"{path}: {fault}" for fault in _faults(parts[-1], entry)]
    names = [sorted(part.matchers) for part in parts]
    if len(names) == 2 and names[0] != names[1] and max(map(len, names)) > 1:
        problems.append(f"{paths[1]} has the matchers {names[1]}, but `path` has {names[0]}")
    if len(problems) > _MOST_PROBLEMS:
        problems[_MOST_PROBLEMS:] = [f"and {len(problems) - _MOST_PROBLEMS:,} more problems"]
    problems.stop(f"scores.{name}: ")
    return LoadedSet(_end_to_end(*parts), len(parts[0].trials)) if entry.test else LoadedSet(parts[0], 0)


def score_digests(name: str, entry: ScoreSet, data_root: str) -> tuple[dict[str, str], float]:
    """The SHA-256 of each file, under its setting and its path from there, and their size in megabytes."""
    digests, size = {}, 0
    for setting in ("path", "test") if entry.test else ("path",):
        path = locate(data_root, getattr(entry, setting))
        try:
            for file in score_files(entry.format, path):
                inside = file.name if file == path else file.relative_to(path).as_posix()
                digests[inside if setting == "path" else f"test/{inside}"] = file_digest(file)
                size += file.stat().st_size
        except (InputError, OSError) as error:
            raise InputError(f"scores.{name}.{setting}: {error}") from None
    if entry.fuse or entry.distances:
        _check_names(name, entry, _matcher_names(entry, locate(data_root, entry.path)))
    return digests, size / 1e6


def check_scores(name: str, score_set: ScoreSet, data_root: str | Path) -> list[str]:
    """Lines that sum up a score set, for `revoca check`."""
    scores = load_scores(name, score_set, data_root).scores
    _check_names(name, score_set, scores.matchers)
    first, *rest = describe(scores, score_set.failure)
    genuine = scores.trials.genuine
    for column, (matcher, values) in enumerate(zip(scores.matchers, scores.trials.scores.T, strict=True)):
        sign = -1 if matcher in score_set.distances else 1
        alike = as_rejections(sign * values, failures(values, score_set.failure))
        if (rate := eer(genuine=alike[genuine], impostor=alike[~genuine])) > 0.5:
            rest[column] += "; impostors do better than genuine users: check `distances`"
        if abs(rate - 0.5) < NEAR_CHANCE:
            rest[column] += "; hardly better than chance: if it is no matcher, set `columns.ignore`"
    return [f"{name}: {first}", *(f"  {line}" for line in rest)]


def describe(scores: Scores, failure: float | None) -> Iterator[str]:
    """The size of a set, a line for each matcher, and then how its files were read."""
    genuine = scores.trials.genuine
    mated, other = genuine.sum(), (~genuine).sum()
    yield f"{len(scores.subjects):,} subjects, {mated:,} genuine and {other:,} impostor trials"
    for matcher, values in zip(scores.matchers, scores.trials.scores.T, strict=True):
        failed = failures(values, failure)
        valid = values[~failed]
        parts = [
            f"{matcher}: scores from {valid.min():g} to {valid.max():g}",
            wild_score(valid, genuine[~failed]),
        ]
        if failed.any():
            parts.append(
                f"failures: {failed.sum():,} ({failed.mean():.2%} of all trials, "
                f"{failed[genuine].mean():.2%} of the genuine), which take the worst score"
            )
        yield "; ".join(filter(None, parts))
    if scores.attacks:
        yield f"presentation attacks: {scores.attacks:,}, left out of the error rates"
    yield from scores.notes


def _check_names(name: str, entry: ScoreSet, matchers: list[str]) -> None:
    """Refuse a config that names a matcher which the files lack."""
    named = {"fuse": [matcher for group in entry.fuse for matcher in group], "distances": entry.distances}
    Problems(
        f"{setting}: no matcher {matcher!r}; {suggest(matcher, matchers)}"
        for setting, given in named.items()
        for matcher in dict.fromkeys(given)
        if matcher not in matchers
    ).stop(f"scores.{name}.")


def _matcher_names(entry: ScoreSet, path: Path) -> list[str]:
    """From the names of the files or from the first lines, so that a config is checked without the scores."""
    if entry.format in ("poh", "table"):
        return column_roles(path, entry.format, entry.columns, entry.matchers).names
    if entry.format == "bssr1":
        return list(BSSR1_MATCHERS)
    return list(by_matcher(chosen_files(score_files(entry.format, path), entry.columns)))


def _faults(scores: Scores, entry: ScoreSet) -> Iterator[str]:
    if not scores.subjects:
        yield (
            "its labels say which trials are genuine, but a study also needs to know whose they are, and "
            "here any ids name samples, not people. Give the subject of each side; `revoca eer` needs none"
        )
        return
    genuine = scores.trials.genuine
    if (mated := len(np.unique(scores.trials.probe[genuine]))) < _FEWEST_TO_HALVE and not entry.test:
        yield f"{mated} subjects have genuine trials; give {_FEWEST_TO_HALVE} or more, or `test`"
    for matcher, values in zip(scores.matchers, scores.trials.scores.T, strict=True):
        failed = failures(values, entry.failure)
        for kind, side in (("genuine", genuine), ("impostor", ~genuine)):
            if failed[side].all() and (kind == "genuine" or np.isnan(values[side]).all()):
                yield f"every {kind} score of {matcher!r} is missing, or is the failure marker"
        if np.abs(values[~failed]).max(initial=0) > 1e100:
            yield f"{matcher!r} has a score beyond 1e100; if that marks a failure, set `failure`"
        elif not (entry.columns.exact_values or failed.all()):
            distance = matcher in entry.distances
            yield from matching_marker(matcher, values[~failed], genuine[~failed], distance=distance)


def _end_to_end(train: Scores, test: Scores) -> Scores:
    """A lone matcher may have two names, as in scores-dev and scores-eval."""
    subjects = sorted({*train.subjects, *test.subjects})
    first, second = positions(train.subjects, subjects), positions(test.subjects, subjects)
    order = positions(train.matchers, test.matchers) if len(train.matchers) > 1 else np.zeros(1, int)
    dev = Trials(first[train.trials.probe], first[train.trials.reference], train.trials.scores)
    tested = Trials(second[test.trials.probe], second[test.trials.reference], test.trials.scores[:, order])
    return Scores(
        train.matchers, subjects, dev.join(tested), train.notes + test.notes, train.attacks + test.attacks
    )
