"""What a config asks of a recogniser, checked before any sample is read."""

from dataclasses import dataclass
from typing import Any, Self

from revoca.config.stages import Transform
from revoca.config.study import Study
from revoca.errors import InputError, suggest
from revoca.names import METHODS, ORIGINAL
from revoca.protection.registry import BUILT_IN, build_protector
from revoca.protection.specs import scheme_spec

_TAKEN_FLAGS = (
    "add",
    "all",
    "allow-duplicate",
    "allow_duplicate",
    "help",
    "json",
    "key-file",
    "replace",
    "tolerate",
)


@dataclass(frozen=True)
class Blueprint:
    """All the settings that a system depends on beyond its samples and extractors, as JSON holds them."""

    transforms: dict[str, dict[str, Any]]  # each one's spec
    fusion: str
    normalisation: str
    search: dict[str, Any]
    fmr: float
    sessions: dict[str, Any] | None
    resamples: int
    seed: int
    made_up: list[str]  # the modalities whose corpus is synthetic

    @classmethod
    def of(cls, study: Study) -> Self:
        asked = study.recogniser
        if not study.modalities:
            raise InputError("a recogniser is built from samples, and the config has no `modalities`")
        if study.listed and len(study.modalities) > 1:
            raise InputError(
                "a recogniser needs its modalities paired, which a trial list is not: remove `trials`"
            )
        if taken := [name for name in study.modalities if name in _TAKEN_FLAGS]:
            raise InputError(
                f"modalities.{taken[0]}: the commands have a flag --{taken[0]}; give it another name"
            )
        blueprint = cls(
            {name: _spec(study, name) for name in asked.transforms},
            asked.fusion,
            study.fusion.normalisations[0],
            study.fusion.search.model_dump(),
            asked.fmr or study.protocol.fmr,
            study.sessions.model_dump() if study.sessions else None,
            study.fusion.resamples,
            study.seed,
            [name for name, modality in study.modalities.items() if modality.format == "synthetic"],
        )
        if blueprint.decides and len(blueprint.transforms) > 1:
            raise InputError(
                "recogniser.transforms: one that gives a decision stands alone: it has no score to fuse, and "
                "a template beside it would give away what it hides"
            )
        if blueprint.fusion not in METHODS:
            raise InputError(
                f"recogniser.fusion: no method {blueprint.fusion!r}; {suggest(blueprint.fusion, METHODS)}"
            )
        if (
            blueprint.fusion == "sweep"
            and (matchers := len(study.modalities) * len(blueprint.transforms)) != 2
        ):
            raise InputError(f"recogniser.fusion: the sweep is for two matchers, not {matchers}")
        return blueprint

    @property
    def decides(self) -> bool:
        """Whether a record opens or does not, with no score."""
        return any(build_protector(spec, 0).decides for spec in self.transforms.values())


def _spec(study: Study, name: str) -> dict[str, Any]:
    known = dict.fromkeys(BUILT_IN, Transform()) | study.transforms
    if name not in known:
        raise InputError(f"recogniser.transforms: no transform {name!r}; {suggest(name, known)}")
    spec = scheme_spec(study.model_copy(update={"transforms": known}), name)
    if spec["scheme"] == BUILT_IN[ORIGINAL]:
        raise InputError(f"recogniser.transforms: {name!r} would store the features unprotected")
    return spec
