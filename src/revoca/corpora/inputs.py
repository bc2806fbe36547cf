"""What the rules need to know of the corpora, worked out before any job."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from revoca.config.base import locate
from revoca.config.corpora import OF_EXTRACTOR, Modality
from revoca.config.study import Study
from revoca.corpora.listing.samples import LeftOut, Sample, Source, some, summarise
from revoca.corpora.pairing import MIN_SUBJECTS, pair_subjects
from revoca.corpora.slots import Quota, by_subject, fill_slots, shortfall
from revoca.corpora.survey import CACHE, MEND, Survey, survey_corpus
from revoca.corpora.synthetic.names import face_id, speaker_id
from revoca.errors import InputError, Problems, naming
from revoca.io.digests import digest
from revoca.names import EXTRACTORS, KINDS
from revoca.plugins import find_class

SYNTHETIC_SUBJECTS = 20
#: For each trait: the format that it is written in, and its subjects' ids.
_SYNTHETIC = {"face": ("ar", face_id), "voice": ("timit", speaker_id)}
_PROBLEMS_SHOWN = 10


@dataclass(frozen=True)
class Corpus:
    """One modality's corpus, before subjects are chosen."""

    source: Source
    kind: str
    eligible: list[str]  # the subjects with enough samples, in order
    survey: Survey | None = None  # a synthetic corpus is not written yet
    recipe: dict[str, Any] | None = None  # and this is how it will be
    left_out: list[LeftOut] = field(default_factory=list)
    too_small: str = ""  # says so, if there are not enough subjects


@dataclass(frozen=True)
class Inputs:
    """The number of subjects, and the rest by modality."""

    subjects: int
    kind: dict[str, str] = field(default_factory=dict)
    root: dict[str, str] = field(default_factory=dict)
    length: dict[str, int | None] = field(default_factory=dict)
    samples: dict[str, int] = field(default_factory=dict)  # that are taken
    synthetic: dict[str, bool] = field(default_factory=dict)
    background: dict[str, int] = field(default_factory=dict)  # clips that train the UBM, once they exist
    recipe: dict[str, dict[str, Any] | None] = field(default_factory=dict)
    choice: dict[str, dict[str, Any]] = field(default_factory=dict)  # all that its table depends on
    left_out: dict[str, list[LeftOut]] = field(default_factory=dict)
    survey: dict[str, Survey | None] = field(default_factory=dict)


def plan_inputs(study: Study, work: str, cache: Path | None = CACHE) -> Inputs | None:
    """Survey the corpora and choose the subjects. The InputError has a line for each problem."""
    if not study.modalities:
        return None
    corpora, problems = open_corpora(study, work, cache)
    if len(problems) > _PROBLEMS_SHOWN + 1:
        hidden = f"... and {len(problems) - _PROBLEMS_SHOWN:,} more; `revoca check CONFIG` lists them all"
        problems[_PROBLEMS_SHOWN - 1 : -1] = [hidden]
    problems.stop()
    return choose(study, corpora)


def open_corpora(study: Study, work: str, cache: Path | None) -> tuple[dict[str, Corpus], Problems]:
    """Every corpus that can be listed, and every problem met."""
    corpora, problems = {}, Problems()
    for name, settings in study.modalities.items():
        with problems.noted(), naming(f"modalities.{name}"):
            synthetic = settings.format == "synthetic"
            corpora[name] = _synthetic(study, name, work) if synthetic else _real(study, name, cache)
    if study.sessions and not problems:
        seen = {
            s.session for corpus in corpora.values() if corpus.survey for s in corpus.survey.if_mended.samples
        }
        named = [*study.sessions.train, *study.sessions.test]
        problems += [f"`sessions` names {name!r}, which no corpus has" for name in named if name not in seen]
    problems += [corpus.too_small for corpus in corpora.values() if corpus.too_small]
    if study.bad_samples == "stop" and (faults := list(_faults(study, corpora))):
        problems += [*faults, MEND]
    return corpora, problems


def choose(study: Study, corpora: Mapping[str, Corpus]) -> Inputs:
    eligible = {name: corpus.eligible for name, corpus in corpora.items()}
    cohorts = _cohorts(study, eligible)
    if study.samples == "all":
        cohorts = _fullest_first(study, cohorts, corpora)
    everywhere = set.intersection(*map(set, eligible.values())) if study.pairing == "id" else None
    inputs = Inputs(max(map(len, cohorts.values())))
    for name, corpus in corpora.items():
        cohort, survey = cohorts[name], corpus.survey
        if survey:
            slots = fill_slots(survey.listing.samples, cohort=cohort, quotas=_quotas(study), seed=study.seed)
            background = survey.background(cohort)
            if corpus.source.background and not background:
                raise InputError(f"modalities.{name}.background: every clip is a study subject's, or a copy")
            fingerprint = digest([slots, background])
            taken = {sample.sample for row in slots for sample in row}
            inputs.left_out[name] = corpus.left_out + _not_taken(corpus, survey, cohort, taken, everywhere)
        else:
            fingerprint, background = "", []
            inputs.left_out[name] = []
        inputs.kind[name], inputs.survey[name] = corpus.kind, survey
        inputs.root[name] = str(survey.listing.root) if survey else corpus.source.path
        inputs.length[name] = survey.listing.length if survey else None
        inputs.samples[name] = len(taken) if survey else len(cohort) * study.slots
        inputs.synthetic[name] = survey is None
        inputs.background[name] = len(background)
        inputs.recipe[name] = corpus.recipe
        inputs.choice[name] = {
            "source": asdict(corpus.source),
            "cohort": cohort,
            "quotas": [asdict(quota) for quota in _quotas(study)],
            "seed": study.seed,
            "fingerprint": fingerprint,
        }
        if survey and corpus.source.trials:  # the list may name them
            inputs.choice[name]["source"]["trials"]["skipped"] = [list(sample) for sample in survey.bad]
    return inputs


def _cohorts(study: Study, eligible: Mapping[str, list[str]]) -> dict[str, list[str]]:
    cohorts: dict[str, list[str]] = {}
    for paired in [{name: ids} for name, ids in eligible.items()] if study.listed else [eligible]:
        cohorts |= pair_subjects(paired, subjects=study.subjects, pairing=study.pairing, seed=study.seed)
    return cohorts


def _fullest_first(
    study: Study, cohorts: dict[str, list[str]], corpora: Mapping[str, Corpus]
) -> dict[str, list[str]]:
    """The protocol deals subjects out by label, so each part gets its share of those with genuine trials."""
    lacking = {}
    for name, cohort in cohorts.items():
        survey = corpora[name].survey
        counts = Counter(sample.subject for sample in survey.listing.samples) if survey else {}
        lacking[name] = np.array(
            [counts.get(subject, study.slots) <= study.protocol.enrol for subject in cohort]
        )
    if study.pairing == "id" and not study.listed:  # a label is one person in every modality
        lacking = dict.fromkeys(cohorts, np.sum(list(lacking.values()), axis=0))
    return {
        name: [ids[at] for at in np.argsort(lacking[name], kind="stable")] for name, ids in cohorts.items()
    }


def _faults(study: Study, corpora: Mapping[str, Corpus]) -> Iterator[str]:
    """A line for each bad sample that the study would take if it were sound. The others are only listed."""
    surveys = {name: c.survey for name, c in corpora.items() if c.survey and c.survey.bad}
    if not surveys:
        return
    eligible = {name: corpus.eligible for name, corpus in corpora.items()}
    for name, survey in surveys.items():
        lacks = _shortfalls(study, corpora[name].source, survey.subjects, survey.if_mended.samples)
        eligible[name] = [subject for subject, lack in lacks.items() if not lack]
    cohorts = None
    if len(corpora) == len(study.modalities) and not any(corpus.too_small for corpus in corpora.values()):
        with suppress(InputError):  # `choose` says so
            cohorts = _cohorts(study, eligible)
    for name, survey in surveys.items():
        used = survey.bad  # until the subjects are known
        if cohorts:
            mended = replace(survey, listing=survey.if_mended)
            slots = fill_slots(mended.listing.samples, cohort=cohorts[name], quotas=_quotas(study), seed=0)
            used = [*chain(*slots), *mended.background(cohorts[name])]
        needed = set(used)
        yield from survey.faults(sample for sample in survey.bad if sample in needed)


def _shortfalls(study: Study, source: Source, subjects: list[str], samples: list[Sample]) -> dict[str, str]:
    """What each subject that the config allows lacks, in order; "" for one who has enough samples."""
    groups, named = by_subject(samples), set(source.subjects or subjects)
    return {s: shortfall(groups.get(s, []), _quotas(study)) for s in subjects if s in named}


def _kind(modality: Modality) -> str | None:
    """The kind of sample that the extractor takes, if the config names one."""
    if modality.extractor is None or modality.extractor in EXTRACTORS:
        return modality.extractor and EXTRACTORS[modality.extractor]
    kind = getattr(find_class(modality.extractor, "`extractor`"), "kind", None)
    if kind not in KINDS:
        raise InputError(
            f"`extractor`: {modality.extractor} must be a subclass of revoca.features.Extractor "
            f"whose `kind` is one of {', '.join(KINDS)}"
        )
    modality.check_kind(kind)
    return kind


def _quotas(study: Study) -> list[Quota]:
    enrolled, tested = (None, None) if study.samples == "all" else (study.samples, study.test_samples)
    if not study.sessions:
        return [Quota(enrolled)]
    return [Quota(enrolled, study.sessions.train), Quota(tested, study.sessions.test)]


def _synthetic(study: Study, name: str, work: str) -> Corpus:
    kind = _kind(study.modalities[name]) or name
    if kind not in _SYNTHETIC:
        raise InputError("set `extractor` to face or voice, to say what to synthesise")
    if study.sessions:
        raise InputError("a synthetic corpus has no sessions; remove `sessions`")
    format_name, id_of = _SYNTHETIC[kind]
    count = study.subjects or SYNTHETIC_SUBJECTS
    recipe = {"kind": kind, "subjects": count, "samples": study.slots}
    source = Source(format_name, f"{work}/corpus/{name}", select=["*"] if kind == "face" else None)
    return Corpus(source, kind, sorted(map(id_of, range(count))), recipe=recipe)


def source_of(study: Study, name: str) -> Source:
    """Where a modality's samples lie, unless they are synthetic."""
    modality = study.modalities[name]
    settings = modality.model_dump(exclude=OF_EXTRACTOR)
    settings["extractor"] = _kind(modality)
    for key in (key for key in ("path", "background") if settings[key]):
        settings[key] = _existing(study, key, settings[key])
    if trials := settings["trials"]:
        trials["path"] = _existing(study, "trials.path", trials["path"])
    sessions = study.sessions.train + study.sessions.test if study.sessions else None
    return Source(**settings, sessions=sessions, can_fail=modality.can_fail)


def _real(study: Study, name: str, cache: Path | None) -> Corpus:
    source = source_of(study, name)
    return surveyed(study, name, source, survey_corpus(source, cache))


def surveyed(study: Study, name: str, source: Source, survey: Survey) -> Corpus:
    """Return the corpus of a survey: which subjects have enough samples, and whether they are enough."""
    lacks = _shortfalls(study, source, survey.subjects, survey.listing.samples)
    eligible = [subject for subject, lack in lacks.items() if not lack]
    short = [LeftOut(subject, "", "too few samples", lack) for subject, lack in lacks.items() if lack]

    too_small = ""
    if len(eligible) < (needed := study.subjects or MIN_SUBJECTS):
        causes = [some([f"{row.subject} {row.detail}" for row in short])] if short else []
        causes += [f"bad samples: {len(survey.bad):,}"] if survey.bad else []
        copies = sum(row.reason == "duplicate" for row in survey.listing.left_out)
        causes += [f"duplicates: {copies:,}"] if copies else []
        too_small = (
            f"subjects: the study needs {needed}, but {name} has {len(eligible)} with enough samples "
            f"(`samples` is {study.samples}{''.join(f'; {cause}' for cause in causes)})"
        )
    left_out = survey.listing.left_out + short
    return Corpus(source, survey.listing.kind, eligible, survey, None, left_out, too_small)


def _existing(study: Study, setting: str, written: str) -> str:
    path = locate(study.data_root, written)
    if not path.exists():
        start = "" if path.is_absolute() else f" (from {Path.cwd()}; `data_root` is {study.data_root})"
        raise InputError(f"`{setting}` {path} does not exist{start}")
    return str(path)


def _not_taken(
    corpus: Corpus, survey: Survey, cohort: list[str], taken: set[str], everywhere: set[str] | None
) -> list[LeftOut]:
    """The usable subjects and samples that the study has no place for."""
    chosen = set(cohort)
    rest = [subject for subject in corpus.eligible if subject not in chosen]
    unpaired = {subject for subject in rest if everywhere is not None and subject not in everywhere}
    spare = [s.sample for s in survey.listing.samples if s.subject in chosen and s.sample not in taken]
    beyond = "beyond `subjects`" + (", and so background" if survey.lends_speakers else "")
    withheld = [clip.sample for clip in survey.listing.background if clip.subject in chosen]
    return [
        *(LeftOut(s, "", "unpaired", "lacks samples in another modality") for s in rest if s in unpaired),
        *summarise(beyond, [subject for subject in rest if subject not in unpaired]),
        *summarise("beyond `samples`", spare),
        *summarise("background of a study subject", withheld),
    ]
