"""The error rates of one matcher's scores, where nothing is trained and so nothing is split."""

import numpy as np

from revoca.errors import InputError
from revoca.io.scores.checks import wild_score
from revoca.io.scores.records import Scores
from revoca.metrics.intervals import Estimate, binomial_bounds
from revoca.metrics.open_set import fnir
from revoca.metrics.outliers import as_rejections, failures
from revoca.metrics.rates import FMRS, crossing, eer, resolvable, roc, threshold_at_eer
from revoca.protocol.trials import Trials

RESAMPLES = 1000

_FEWEST_SUBJECTS = 4  # with genuine trials, for a bootstrap over them


class MatcherRates:
    """Rates are fractions of the trials that have a score. A rate that they cannot resolve is NaN."""

    def __init__(self, scores: Scores, matcher: str, *, distances: bool, failure: float | None) -> None:
        given, mated = scores.trials.scores[:, scores.matchers.index(matcher)], scores.trials.genuine
        failed, sign = failures(given, failure), -1 if distances else 1
        genuine, impostor = (np.sort(sign * given[side & ~failed]) for side in (mated, ~mated))
        if not genuine.size or not impostor.size:
            raise InputError(
                f"no {'impostor' if genuine.size else 'genuine'} trial of {matcher!r} has a score"
            )
        self.genuine, self.impostor = len(genuine), len(impostor)
        self.failed = {"genuine": int(failed[mated].sum()), "impostor": int(failed[~mated].sum())}
        self.warning = wild_score(given[~failed], mated[~failed])
        self.curve = roc(genuine=genuine, impostor=impostor)[1:]  # FMR and FNMR
        threshold = threshold_at_eer(genuine=genuine, impostor=impostor)
        self.threshold = sign * threshold  # on the scale of the given scores

        trials = Trials(scores.trials.probe, scores.trials.reference, sign * given[:, None])
        scored = trials.take(~failed) if failed.any() else trials
        # The intervals resample so many subjects. With 0, they take the trials as independent.
        if len(np.unique(scored.probe[scored.genuine])) >= _FEWEST_SUBJECTS:
            self.subjects, rates = len(scored.subjects), _over_subjects(scored, threshold)
        else:
            self.subjects, rates = 0, _over_trials(*self.curve, self.genuine, self.impostor)
        self.eer, self.fnmr_at_fmr = rates[0], dict(zip(FMRS.values(), rates[1:], strict=True))

        rejected = as_rejections(trials.scores[:, 0], failed)
        self.eer_with_failures = self.eer.value  # counted as rejections
        if failed.any():
            self.eer_with_failures = eer(genuine=rejected[mated], impostor=rejected[~mated])
        self.open_set = _open_set(scores, np.where(failed, -np.inf, rejected), threshold)


def _over_subjects(trials: Trials, threshold: float) -> list[Estimate]:
    from revoca.evaluation.rates import Outcomes, error_rates  # here, as it loads a compiler

    outcomes = Outcomes.of_one_run(trials, trials.scores[:, 0], threshold)
    rates = error_rates(outcomes, RESAMPLES, np.random.default_rng(0))
    return [rates["eer"], *(rates[measure] for measure in FMRS)]


def _over_trials(fmr: np.ndarray, fnmr: np.ndarray, genuine: int, impostor: int) -> list[Estimate]:
    """The EER is as sure as the fewer trials make it. An FNMR's bounds also allow for its threshold's."""

    def at(target: float) -> float:
        return float(fnmr[np.argmax(fmr <= target + 1e-15)])

    rate = float(crossing(fmr, fnmr))
    rates = [Estimate(rate, *binomial_bounds(rate, min(genuine, impostor)))]
    for target in FMRS.values():
        strict, lenient = binomial_bounds(target, impostor)
        low, high = binomial_bounds(at(lenient), genuine)[0], binomial_bounds(at(strict), genuine)[1]
        rates.append(Estimate(at(target), low, high) if resolvable(target, impostor) else Estimate(np.nan))
    return rates


def _open_set(scores: Scores, values: np.ndarray, threshold: float) -> dict[str, float]:
    """Return the rates of a search, if each probe met each enrolled subject once, and some are strangers."""
    trials = scores.trials
    if scores.samples is None or not scores.subjects:
        return {}
    gallery = np.flatnonzero(np.bincount(trials.reference))
    enrolled = np.isin(trials.probe, gallery)
    if enrolled.all():
        return {}
    probes, search = np.unique(
        trials.probe * np.int64(len(scores.samples.names)) + scores.samples.codes, return_inverse=True
    )
    if len(probes) * len(gallery) != len(trials):
        return {}
    best = np.full((2, len(probes)), -np.inf)  # against others, and against the probe's own subject
    np.maximum.at(best, (trials.genuine.astype(int), search), values)
    known = np.bincount(search, enrolled) > 0
    return {
        "enrolled_probes": int(known.sum()),
        "other_probes": int((~known).sum()),
        "fnir": fnir(mated=best[1, known], rivals=best[0, known], threshold=threshold),
        "fpir": float(np.mean(best[0, ~known] >= threshold)),
    }
