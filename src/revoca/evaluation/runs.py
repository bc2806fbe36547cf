"""The runs that a result is the mean of: each split of the subjects, scored under each key."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from revoca.evaluation.dataset import Dataset
from revoca.evaluation.matcher import Matcher, score_under_keys
from revoca.evaluation.rates import Outcomes
from revoca.metrics.rates import resolvable, threshold_at_fmr
from revoca.protocol.groups import Group
from revoca.protocol.trials import Trials
from revoca.seeds import derive_rng

_MOST_WRONG_KEYS = 200  # pairs of a record and an impostor, in a split
_NONE = np.empty(0, np.int32)
_NO_TRIALS = Group([], Trials(_NONE, _NONE, row=_NONE, record=_NONE))


class Run(NamedTuple):
    """The scored trials of one split under one key. Those that were not asked for are empty."""

    dev: Trials
    eval: Trials
    searches: Trials = _NO_TRIALS.trials


@dataclass(frozen=True)
class Runs:
    """Runs, split by split and within a split key by key. Their scores have a column for each matcher.

    A run is made when it is asked for, since a large score file has room for only one at a time.

    Attributes
    ----------
    pooled, decides : bool
        As in `Outcomes`. A protector that decides needs no threshold, so it has no dev trials.
    whole : Trials or None
        All the trials of a score file.
    """

    make: Callable[[int], Run]
    splits: int
    keys: int = 1
    pooled: bool = False
    decides: bool = False
    whole: Trials | None = None

    @classmethod
    def of_file(cls, trials: Trials, training: int, repeats: int, seed: int) -> Self:
        """With `training`, that many leading trials are dev. Without, subjects are halved again and again."""

        def make(repeat: int) -> Run:
            if training:
                return Run(trials.take(slice(training)), trials.take(slice(training, None)))
            return Run(*trials.halves(derive_rng(seed, "halves", repeat)))

        return cls(make, 1 if training else repeats, whole=trials)

    @staticmethod
    def side_by_side(parts: Sequence["Runs"]) -> "Runs":
        """Return the runs of several matchers on the same trials, with a column of scores for each."""

        def make(run: int) -> Run:
            sides = zip(*(part[run] for part in parts), strict=True)
            return Run(*(side[0].scored(*(trials.scores for trials in side)) for side in sides))

        return replace(parts[0], make=make)

    def __len__(self) -> int:
        return self.splits * self.keys

    def __getitem__(self, run: int) -> Run:
        return self.make(run)

    def __iter__(self) -> Iterator[Run]:
        return map(self.make, range(len(self)))

    def decide(self, fmr: float) -> Outcomes:
        """Return one matcher's eval trials, with the thresholds that accept `fmr` of the dev impostors."""
        trials, scores, thresholds, resolved = [], [], [], True
        for dev, tested, _ in self:
            trials.append(tested)
            scores.append(tested.scores[:, 0])
            if self.decides:
                thresholds.append(1.0)
            else:
                impostor = dev.scores[~dev.genuine, 0]
                thresholds.append(threshold_at_fmr(impostor=impostor, fmr=fmr))
                resolved &= resolvable(fmr, len(impostor))
        firsts = range(0, len(self), self.keys)
        return Outcomes(
            [trials[first] for first in firsts],
            [np.array(scores[first : first + self.keys]) for first in firsts],
            np.reshape(thresholds, (self.splits, self.keys)),
            self.pooled,
            self.decides,
            resolved,
        )


def score(
    matchers: Sequence[Sequence[Matcher]], dataset: Dataset, *, per_user: bool = False, searches: bool = False
) -> Runs:
    """Score a dataset's trials with what `fit_matchers` gave.

    With `per_user`, impostors probe under keys of their own. That spans many keys already, so a split has
    one run. With `searches`, the dataset's open-set searches are scored too.
    """
    decides, runs = matchers[0][0].protector.decides, []
    for split, (protocol, features) in enumerate(zip(dataset.protocols, dataset.features, strict=True)):
        if decides:
            groups = [_NO_TRIALS, _few_impostors(protocol.eval) if per_user else protocol.eval, _NO_TRIALS]
        else:
            groups = [protocol.dev, protocol.eval, dataset.searches[split].group if searches else _NO_TRIALS]
        everything = groups[0].join(groups[1]).join(groups[2])
        ends = np.cumsum([len(group.trials) for group in groups[:-1]])
        if per_user:
            by_key = matchers[split][0].score_per_user(features, everything)[None]
        else:
            by_key = score_under_keys(matchers[split], features, everything)
        for scores in by_key:
            parts = zip(groups, np.split(scores, ends), strict=True)
            runs.append(Run(*(group.trials.scored(part) for group, part in parts)))
    splits = len(dataset.protocols)
    return Runs(runs.__getitem__, splits, len(runs) // splits, bool(dataset.list_folds), decides)


def _few_impostors(group: Group) -> Group:
    """Thin the impostor trials of a protector that decides, as it sets a record up anew for each key."""
    trials = group.trials
    pairs = trials.record.astype(np.int64) << 32 | trials.probe
    met = np.unique(pairs[~trials.genuine])
    kept = met[:: max(1, -(-len(met) // _MOST_WRONG_KEYS))]
    return Group(group.references, trials.take(trials.genuine | np.isin(pairs, kept)))
