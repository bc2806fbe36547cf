"""The privacy audit: every attack that applies to a protector, with intervals and baselines."""

import gc
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, partial

import numpy as np
import pandas as pd

from revoca.attacks.contract import Attack, Chances, LinkAttack, Search
from revoca.attacks.linkability import linkability
from revoca.attacks.prior import Prior
from revoca.attacks.standard import Attacks, standard_attacks, with_standard
from revoca.attacks.tally import Tally, success
from revoca.attacks.together import store_together
from revoca.config.privacy import Privacy
from revoca.config.protocol import ProtocolSettings
from revoca.errors import InputError
from revoca.evaluation.dataset import Dataset
from revoca.evaluation.fusion import recorded
from revoca.evaluation.matcher import Matcher, fit_matchers, with_thresholds
from revoca.evaluation.rates import Outcomes, error_rates
from revoca.evaluation.runs import score
from revoca.learned import nested
from revoca.metrics.intervals import Bootstrap, Estimate, interval
from revoca.names import PER_USER, STOLEN
from revoca.protection import Protector, SchemeProtector
from revoca.protection.identity import Identity
from revoca.protocol.trials import Trials
from revoca.seeds import derive_rng
from revoca.studies.privacy.judge import Judge
from revoca.studies.privacy.key_pairs import circle, linked_keys
from revoca.studies.privacy.summary import EXTRAPOLATED, LINK_COLUMNS, open_to, strongest
from revoca.studies.privacy.targets import Targets

_EXACT = 1 - 1e-6  # a cosine
_MORE_MEASURED = 4
_FEWEST_OPENED = 5  # people, on whose records an extrapolation must rest


@dataclass(frozen=True)
class Audit:
    """What an audit found.

    Attributes
    ----------
    table : DataFrame
        `modalities, keys, records, attack, measure, value, low, high, baseline`. `keys` is "stolen" if the
        attack needs the key, and otherwise "per-user". `records` is 0 in the rows that describe ordinary use.
    links : DataFrame
        The histograms behind the highest D_sys with keys and without: see `LINK_COLUMNS`.
    examples : dict of ndarray
        `<modalities>.<attack>` is a reconstruction of each of the first few targets, for a figure.
    """

    table: pd.DataFrame
    links: pd.DataFrame
    examples: dict[str, np.ndarray]


@dataclass
class AttackResult:
    """One attack's outcomes, split by split and within a split key by key.

    Attributes
    ----------
    renewals : list of (int, int)
        Each split has a run for each: the key that is attacked, and the one that replaces it.
    tallies, links
        For each run, the outcomes on each measure, and the link scores.
    searches, chances
        The attack's count of its guesses, and its estimate of their chance, with each target's subject.
    """

    renewals: list[tuple[int, int]]
    tallies: dict[str, list[Tally]] = field(default_factory=lambda: defaultdict(list))
    links: list[Trials] = field(default_factory=list)
    searches: list[tuple[int, Search]] = field(default_factory=list)
    chances: list[tuple[int, Chances]] = field(default_factory=list)
    examples: np.ndarray | None = None

    @property
    def exact(self) -> bool:
        """Whether it has recovered every target so far, so that no attack could do better."""
        runs = self.tallies.get("reconstruction_cosine", [])
        cosines = [run.totals[run.mated, 0] / run.sizes[run.mated] for run in runs]
        return bool(runs) and all(np.all(each > _EXACT) for each in cosines)

    def add(self, measure: str, trials: Trials) -> None:
        if measure == "d_sys":
            self.links.append(trials)
        else:
            self.tallies[measure].append(Tally.of(trials, trials.scores[:, 0]))


def audit_modalities(
    protectors: Mapping[str, Protector],
    datasets: Sequence[Dataset],
    joined: Dataset | None,
    attacks: Attacks,
    settings: Privacy,
    protocol: ProtocolSettings,
    seed: int,
) -> Audit:
    """Return the `audit` of each modality; and of the `joined` ones, if they make one record."""
    audits = []
    for dataset in recorded(next(iter(protectors.values())), datasets, joined):
        audits.append(audit(protectors, dataset, attacks, settings, protocol, seed))
        gc.collect()  # a prior and what it remembers refer to each other, and hold hundreds of megabytes
    return Audit(
        pd.concat([found.table for found in audits], ignore_index=True),
        pd.concat([found.links for found in audits], ignore_index=True),
        {name: array for found in audits for name, array in found.examples.items()},
    )


def audit(
    protectors: Mapping[str, Protector],
    dataset: Dataset,
    attacks: Attacks,
    settings: Privacy,
    protocol: ProtocolSettings,
    seed: int,
) -> Audit:
    """Attack the eval subjects' records.

    Parameters
    ----------
    protectors : mapping of str to Protector
        An unfitted protector by its name; or several schemes', whose templates are stored together.
    dataset : Dataset
    attacks : sequence or mapping of Attack
        They are run beside the standard ones.
    settings : Privacy
        The attacks' budget.
    protocol : ProtocolSettings
        The number of keys, and the FMR that thresholds are set for.
    seed : int
        Each attack draws from a generator of its own, so adding one changes no other's result.
    """
    name, traits = "+".join(protectors), dataset.modality.split("+") if dataset.traits else ()
    attacks, step = with_standard(attacks, settings, traits), (seed, "privacy", dataset.modality, name)
    keys = max(protocol.keys, *(attack.records for attack in attacks.values()))
    linked = linked_keys(protocol.keys, len(dataset.protocols))
    matchers = _matchers(protectors, dataset, max(keys, 1 + int(np.max(linked))), seed)
    protector, honest = matchers[0][0].protector, None
    if not protector.decides:
        used = [keyed[:keys] for keyed in matchers]  # the keys that only link need no threshold
        honest = score(used, dataset).decide(protocol.fmr)
        for keyed, ready in zip(matchers, with_thresholds(used, honest.thresholds), strict=True):
            keyed[:keys] = ready
    bare = fit_matchers("unprotected", SchemeProtector(Identity()), dataset, keys=1, seed=seed)
    bare = with_thresholds(bare, score(bare, dataset).decide(protocol.fmr).thresholds)

    results: dict[str, AttackResult] = {}
    for title, attack in attacks.items():
        with _blaming(title, name, dataset):
            # Several keys' worth of templates stored together would cost more than all the other attacks.
            if (attack.records == 1 or len(protectors) == 1) and attack.applies(protector):
                every_key = honest and attack.exhaustive and attack.records == 1
                wider = every_key and isinstance(attack, LinkAttack) and attack.measure == "d_sys"
                results[title] = AttackResult(linked if wider else circle(protocol.keys if every_key else 1))

    # The standard attacks that have nothing to add once another has recovered everyone exactly.
    standard = standard_attacks(settings, traits).items()
    optional = {title for title, attack in standard if not (attack.blind or isinstance(attack, LinkAttack))}
    subjects: dict[str, list[np.ndarray]] = defaultdict(list)
    for split, (keyed, [unprotected]) in enumerate(zip(matchers, bare, strict=True)):
        few, many, crowd = _judges(dataset, split, keyed, unprotected, settings, derive_rng(*step, split))
        solved = set[int]()  # the numbers of records from which an attack has recovered everyone exactly
        for title, result in list(results.items()):
            if attacks[title].records in solved and title in optional:
                del results[title]
                continue
            judge, rng = many if attacks[title].exhaustive else few, derive_rng(*step, split, title)
            if len(judge.targets.trials):
                subjects[title].append(judge.targets.trials.subjects)
                with _blaming(title, name, dataset):
                    _run(attacks[title], judge, result, rng)
                    result.chances += crowd.chances(attacks[title], rng)
                if not split and result.exact:
                    solved.add(attacks[title].records)

    @cache
    def bootstrap(tested: tuple[int, ...], splits: int, keys: int) -> Bootstrap:
        rng = derive_rng(*step, "intervals")
        return Bootstrap(np.array(tested), settings.resamples, rng, splits=splits, keys=keys)

    rows, histograms, examples = [], {}, {}
    for label, measure, estimate in _ordinary_use(matchers, honest, settings, protocol, derive_rng(*step)):
        rows.append((STOLEN, 0, label, measure, *estimate))
    for title, result in results.items():
        attack, tested = attacks[title], np.unique(np.concatenate(subjects[title]))
        draws = bootstrap(tuple(tested.tolist()), len(subjects[title]), len(result.renewals))
        found = list(_estimates(title, attack, result, draws, protocol.fmr if honest else 0))
        if result.chances:
            chance = _chance(result.chances, settings.resamples, derive_rng(*step, "chances"))
            found.append((f"{title}{EXTRAPOLATED}", "guesses_log2", _work(chance)))
        if result.links:
            rng = derive_rng(*step, "floor", title)
            estimate, histograms[title] = linkability(result.links, draws, rng, settings.bins)
            found.append((title, "d_sys", estimate))
        if result.examples is not None:
            examples[title] = result.examples
        threat = PER_USER if isinstance(attack, LinkAttack) and not attack.needs_key else STOLEN
        rows += [(threat, attack.records, label, measure, *estimate) for label, measure, estimate in found]
    table = pd.DataFrame(rows, columns=["keys", "records", "attack", "measure", *Estimate._fields])
    table.insert(0, "modalities", dataset.modality)
    links = [
        (dataset.modality, threat, best.value, best.baseline, *masses)
        for threat in (STOLEN, PER_USER)
        for best in strongest(open_to(threat, table[table["measure"] == "d_sys"])).itertuples()
        for masses in histograms[best.attack].T
    ]
    return Audit(table, pd.DataFrame(links, columns=LINK_COLUMNS), nested(dataset.modality, examples))


def _matchers(
    protectors: Mapping[str, Protector], dataset: Dataset, keys: int, seed: int
) -> list[list[Matcher]]:
    parts = [fit_matchers(*named, dataset, keys=keys, seed=seed) for named in protectors.items()]
    if len(parts) == 1:
        return parts[0]
    splits = zip(zip(*parts, strict=True), dataset.features, dataset.protocols, strict=True)
    return [store_together(matchers, features, protocol.dev) for matchers, features, protocol in splits]


def _judges(
    dataset: Dataset,
    split: int,
    keyed: Sequence[Matcher],
    unprotected: Matcher,
    settings: Privacy,
    rng: np.random.Generator,
) -> tuple[Judge, Judge, Judge]:
    """Return one split's judges: of costly attacks, of cheap ones, and of the chance that a guess opens."""
    centre = dataset.training(split)[0].mean(axis=0, dtype=np.float64)
    prior = Prior(
        *dataset.known(split), dataset.traits, centre, rng, int(np.clip(settings.calls // 2, 500, 2000))
    )
    judge = partial(Judge, matchers=keyed, unprotected=unprotected, prior=prior)
    share = max(2, len(range(split, settings.targets, len(dataset.protocols))))
    few = judge(Targets.few(dataset, split, share))
    # A decision costs too much to make for hundreds of records.
    many = few if keyed[0].protector.decides else judge(Targets.many(dataset, split))
    # Few records open to a rare chance, so it is measured on more people than are attacked.
    return few, many, judge(Targets.few(dataset, split, _MORE_MEASURED * share))


def _run(attack: Attack, judge: Judge, result: AttackResult, rng: np.random.Generator) -> None:
    """Add to `result` one split's runs."""
    if isinstance(attack, LinkAttack):
        for key, new_key in result.renewals:
            result.add(attack.measure, judge.link(attack, key, new_key, rng))
        return
    targets, renews = judge.targets, attack.records == 1 and attack.known_trait is None
    both_sides = renews and targets.attacked == len(targets.samples)
    attacked = np.unique(result.renewals).tolist() if both_sides else [0]
    found = {key: judge.recover(attack, key, rng) for key in attacked}
    for key, new_key in result.renewals:
        for measure, trials in judge.irreversibility(attack, found[key], key):
            result.add(measure, trials)
        if renews:
            for measure, trials in judge.renewal(found[key], new_key, found.get(new_key)):
                result.add(measure, trials)
    if result.examples is None:
        result.examples = judge.examples(found[0])

    owners = targets.same_sample.reference[targets.same_sample.genuine].tolist()  # of the references
    result.searches += zip(owners, found[0].searches, strict=False)


def _estimates(
    title: str, attack: Attack, result: AttackResult, bootstrap: Bootstrap, fmr: float
) -> Iterator[tuple[str, str, Estimate]]:
    """Yield an attack's name, a measure and its estimate, for every measure but D_sys."""
    counts = [(subject, search.opened, search.guesses) for subject, search in result.searches]
    for measure, runs in result.tallies.items():
        estimate = success(runs, bootstrap, rate=measure != "reconstruction_cosine")
        if counts and measure == "accepted_same_sample":
            # A threshold accepts `fmr` of anything, so a search opens many records that leak nothing.
            luck = np.mean([1 - (1 - fmr) ** guesses for *_, guesses in counts])
            estimate = estimate._replace(baseline=float(np.fmax(estimate.baseline, luck)))
        yield title, measure, estimate
        if measure == "accepted_same_sample" and attack.records == 1 and not counts and estimate.value:
            yield title, "guesses_log2", _work(estimate)  # an answer that is computed counts as one guess
    if counts and attack.records == 1 and attack.known_trait is None and (attack.blind or not fmr):
        subjects, opened, guesses = map(np.array, zip(*counts, strict=True))
        shares = bootstrap.means(opened[:, None], guesses, subjects, subjects)[:, 0]
        yield title, "guesses_log2", _work(interval(shares, units=int(guesses.sum())))


def _chance(chances: Sequence[tuple[int, Chances]], resamples: int, rng: np.random.Generator) -> Estimate:
    """Return the mean chance of a guess. If too few people's records gave any, it has only an upper end."""
    subjects, means = (
        np.array([subject for subject, _ in chances]),
        np.array([c.each.mean() for _, c in chances]),
    )
    if np.count_nonzero(means) < _FEWEST_OPENED:
        unseen = chances[0][1].highest * min(1, 3 / len(means))  # the rule of three
        return Estimate(0, 0, means.mean() + unseen)
    bootstrap = Bootstrap(np.unique(subjects), resamples, rng)
    return interval(bootstrap.means(means[:, None], np.ones(len(means)), subjects, subjects)[:, 0])


def _work(chance: Estimate) -> Estimate:
    """Return log2 of the guesses for each opening. Where nothing opened it has no value, only a `low`."""
    ends = (chance.value, chance.high, chance.low)
    return Estimate(*(-np.log2(min(end, 1)) + 0.0 if end > 0 else np.nan for end in ends))


def _ordinary_use(
    matchers: Sequence[Sequence[Matcher]],
    honest: Outcomes | None,
    settings: Privacy,
    protocol: ProtocolSettings,
    rng: np.random.Generator,
) -> Iterator[tuple[str, str, Estimate]]:
    """Yield the rows that an attack's are read against: a label, a measure and its estimate."""
    if honest:  # further keys were made only for the attacks on several records
        scores, thresholds = (
            [s[: protocol.keys] for s in honest.scores],
            honest.thresholds[:, : protocol.keys],
        )
        rates = error_rates(replace(honest, scores=scores, thresholds=thresholds), settings.resamples, rng)
        fmr, fnmr = rates["fmr"], rates["fnmr"]
        yield "none", "eer", rates["eer"]._replace(baseline=0.5)
        yield (
            "genuine",
            "accepted_other_sample",
            Estimate(1 - fnmr.value, 1 - fnmr.high, 1 - fnmr.low, fmr.value),
        )
        yield "impostor", "accepted_other_sample", fmr._replace(baseline=fmr.value)
    if isinstance(protector := matchers[0][0].protector, SchemeProtector):
        yield "none", "distinct_keys", Estimate(protector.under(matchers[0][0].key).distinct_keys())


@contextmanager
def _blaming(attack: str, transforms: str, dataset: Dataset) -> Iterator[None]:
    """Name the attack and its victim in any error, since a user's code can raise anything."""
    try:
        yield
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise InputError(
            f"the attack {attack!r} failed on {transforms} ({dataset.modality}): {cause}"
        ) from error
