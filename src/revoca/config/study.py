"""A whole config: validation, and the defaults that follow from `effort`."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from revoca.config.base import Name, OneOrMore, Settings
from revoca.config.corpora import OF_EXTRACTOR, Modality, Sessions
from revoca.config.fusion import Fusion, ScoreSet
from revoca.config.privacy import Privacy
from revoca.config.protocol import ProtocolSettings
from revoca.config.recogniser import RecogniserSettings
from revoca.config.stages import Ensembles, Evolution, Features, Members, Statistics, Transform, WeightSearch
from revoca.errors import suggest
from revoca.limits import MAX_SAMPLES, MAX_SUBJECTS
from revoca.names import ORIGINAL, OWN_SCORES, PAPER_TRANSFORMS

Stage = Literal["identification", "fusion", "privacy", "scorecard"]

_USUAL_SAMPLES = 7
_SHARED = {"extractor", *OF_EXTRACTOR}  # by a modality and its background corpus
QUICK: dict[str, dict[str, Any]] = {
    "ga1": {"population": 30, "generations": 10},
    "ga2": {"population": 30, "generations": 10},
    "ga3": {"population": 50, "generations": 50},
    "ensembles": {"sizes": [3, 6]},
    "protocol": {"keys": 3},
    "privacy": {"calls": 8000},
    "fusion": {"repeats": 3, "resamples": 300},
}


class Methods(Settings):
    """The settings that say nothing of the data: the transforms, and how ensembles are built on them."""

    version: Literal[1, 2] = 2  # 1 keeps the schemes' first defaults: see `unstated`
    seed: int = 0
    effort: Literal["paper", "quick"] = "paper"
    transforms: dict[Name, Transform] = Field({name: Transform() for name in PAPER_TRANSFORMS}, min_length=1)
    ga1: Evolution = Evolution()
    ga2: Evolution = Evolution()
    ga3: WeightSearch = WeightSearch()
    members: Members = Members()
    ensembles: Ensembles = Ensembles()

    @model_validator(mode="before")
    @classmethod
    def _apply_effort(cls, given: Any) -> Any:
        if not isinstance(given, dict) or given.get("effort") != "quick":
            return given
        groups = {name: given.get(name) or {} for name in QUICK if name in cls.model_fields}
        return given | {
            name: QUICK[name] | group for name, group in groups.items() if isinstance(group, dict)
        }

    @field_validator("transforms", mode="before")
    @classmethod
    def _accept_a_list_of_names(cls, given: Any) -> Any:
        names = [given] if isinstance(given, str) else given
        if isinstance(names, list) and all(isinstance(name, str) for name in names):
            return {name: {} for name in names}
        return given

    @model_validator(mode="after")
    def _keep_original_free(self) -> Self:
        if ORIGINAL in self.transforms:
            raise ValueError(
                f"transforms: {ORIGINAL!r} names the unprotected data, which every study includes"
            )
        return self


class Study(Methods):
    """Every setting of a study. config/README.md describes each."""

    study: Name = "study"
    stages: Annotated[list[Stage] | None, OneOrMore] = Field(None, min_length=1)

    data_root: str = "."
    subjects: int | None = Field(None, ge=4, le=MAX_SUBJECTS)
    samples: int | Literal["all"] = _USUAL_SAMPLES
    folds: int | None = Field(None, ge=1)  # run only the first few
    pairing: Literal["virtual", "id"] | None = None
    sessions: Sessions | None = None
    bad_samples: Literal["stop", "skip"] = "stop"
    modalities: dict[Name, Modality] = {}
    scores: dict[Name, ScoreSet] = {}
    background: dict[Name, Modality] = {}  # by modality, another corpus that schemes learn from
    groups: str | None = None  # the path of a table of demographic groups

    features: Features = Features()
    combinations: list[list[Name]] = []  # beyond those of the paper's three
    statistics: Statistics = Statistics()
    protocol: ProtocolSettings = ProtocolSettings()
    fusion: Fusion = Fusion()
    privacy: Privacy = Privacy()
    recogniser: RecogniserSettings = RecogniserSettings()

    @model_validator(mode="before")
    @classmethod
    def _translate_privacy_fmr(cls, given: Any) -> Any:
        """Return the config with `privacy.fmr`, which is another name for `protocol.fmr`, moved there."""
        if not isinstance(given, dict):
            return given
        privacy, protocol = given.get("privacy"), given.get("protocol") or {}
        if not (isinstance(privacy, dict) and isinstance(protocol, dict) and "fmr" in privacy):
            return given
        fmr = privacy["fmr"]  # it may still be text: YAML reads 1e-3 so
        if "fmr" in protocol and ProtocolSettings(fmr=protocol["fmr"]) != ProtocolSettings(fmr=fmr):
            raise ValueError("`protocol.fmr` and `privacy.fmr` are one setting: give only `protocol.fmr`")
        others = {name: value for name, value in privacy.items() if name != "fmr"}
        return given | {"privacy": others, "protocol": protocol | {"fmr": fmr}}

    @model_validator(mode="before")
    @classmethod
    def _lists_take_every_sample(cls, given: Any) -> Any:
        modalities = given.get("modalities") if isinstance(given, dict) else None
        entries = modalities.values() if isinstance(modalities, dict) else ()
        listed = any(isinstance(entry, dict) and entry.get("trials") for entry in entries)
        return {"samples": "all"} | given if listed else given

    @field_validator("samples", mode="plain")
    @classmethod
    def _a_number_or_all(cls, given: Any) -> Any:
        if given == "all":
            return given
        if not re.fullmatch(r"\d+(\.0)?", str(given).strip()) or not 4 <= float(given) <= MAX_SAMPLES:
            raise ValueError(f"should be `all`, or a whole number from 4 to {MAX_SAMPLES}, not {given!r}")
        return int(float(given))

    @model_validator(mode="after")
    def _check_across_settings(self) -> Self:
        if not self.modalities and not self.scores:
            raise ValueError("the config needs `modalities`, `scores` or both")
        if OWN_SCORES in self.scores:
            raise ValueError(f"scores: {OWN_SCORES!r} names the scores that a study makes itself")
        for combination in self.combinations:
            if len(set(combination)) < max(2, len(combination)):
                raise ValueError(f"combinations: {combination} needs two or more different transforms")
            for name in combination:
                if name not in self.transforms:
                    raise ValueError(f"combinations: no transform {name!r}; {suggest(name, self.transforms)}")
        if self.modalities and self.samples != "all" and self.protocol.enrol > self.training_samples:
            raise ValueError(
                f"protocol.enrol: at most {self.training_samples}, to leave a sample to probe with"
            )
        if self.folds and self.folds > self.test_samples:
            raise ValueError(f"folds: at most {self.test_samples}, one for each sample that can be tested")
        if self.modalities and self.members.inner_folds > self.training_samples:
            raise ValueError(
                f"members.inner_folds: at most {self.training_samples}, a fold's samples a subject"
            )
        if len(self.modalities) > self.ensembles.sizes[-1]:
            raise ValueError(f"ensembles.sizes: {len(self.modalities)} modalities need as many members")
        return self

    @model_validator(mode="after")
    def _check_stages(self) -> Self:
        for stage in self.stages or ():
            if obstacle := self.obstacle(stage):
                raise ValueError(f"stages: {stage} cannot run: {obstacle}")
        if self.listed and (self.samples != "all" or self.subjects or self.sessions):
            raise ValueError(
                "a trial list says which samples count: remove `samples`, `subjects` and `sessions`"
            )
        return self

    @model_validator(mode="after")
    def _check_background(self) -> Self:
        if self.groups and not self.modalities:
            raise ValueError("`groups` are those of the subjects of `modalities`, and the config has none")
        for name, corpus in self.background.items():
            if name not in self.modalities:
                raise ValueError(f"background: no modality {name!r}; {suggest(name, self.modalities)}")
            if idle := sorted(
                corpus.model_dump(exclude_none=True).keys() & {*_SHARED, "trials", "background"}
            ):
                raise ValueError(f"background.{name}: `{idle[0]}` belongs under `modalities.{name}` alone")
            if corpus.format == "synthetic":
                raise ValueError(f"background.{name}: it must be a corpus of your own, not a synthetic one")
        return self

    def of_background(self, modality: str, corpus: Modality) -> "Study":
        """Return the study that takes all of one background corpus, with its modality's extractor."""
        shared = {setting: getattr(self.modalities[modality], setting) for setting in _SHARED}
        modalities = {modality: corpus.model_copy(update=shared)}
        return self.model_copy(
            update={"modalities": modalities, "subjects": None, "samples": "all", "sessions": None}
        )

    def obstacle(self, stage: str) -> str:
        """Return why a stage cannot run on this config, or "" if it can."""
        if stage == "fusion":
            if self.listed and not self.scores:
                return "a trial list has no trials across modalities to fuse; use the scorecard"
            return ""
        if not self.modalities:
            return "the config has no `modalities`"
        if stage == "identification" and self.samples == "all":
            return "it needs as many samples of every subject, so `samples` must be a number"
        if stage == "privacy" and not self.privacy.enabled:
            return "privacy.enabled is false"
        return ""

    @property
    def listed(self) -> bool:
        """Whether a modality has a trial list. Modalities are then studied apart."""
        return any(modality.trials for modality in self.modalities.values())

    @property
    def slots(self) -> int:
        """`samples`, or for `all` the number that a synthetic subject gets."""
        return _USUAL_SAMPLES if self.samples == "all" else self.samples

    @property
    def test_samples(self) -> int:
        """How many samples of a subject can be tested, each in a fold of its own."""
        return (self.sessions and self.sessions.test_samples) or self.slots

    @property
    def training_samples(self) -> int:
        """How many samples of a subject one fold trains on."""
        return self.slots if self.sessions else self.slots - 1

    @property
    def fold_count(self) -> int:
        return self.folds or self.test_samples

    @property
    def adapts_biohashing(self) -> bool:
        """Whether the transform `biohashing` is the paper's adapted form, which Table 1 is about."""
        entry = self.transforms.get("biohashing")
        if entry is None or entry.whiten or entry.scheme not in (None, "biohashing"):
            return False
        return bool(entry.options.get("variant", "adapted") == "adapted")


def load_study(config: Mapping[str, Any]) -> Study:
    """Return the settings of a parsed config. The InputError has a line for each wrong one."""
    return Study.load(config)
