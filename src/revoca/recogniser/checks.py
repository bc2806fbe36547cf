"""Check values: what a system's code gave for made-up input when the gallery was new.

If a plug-in or a library later works otherwise, no record would match. That must be an error, not a refusal.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from revoca.errors import InputError
from revoca.features.extractor import Attempt
from revoca.learned import nested, part
from revoca.protection.base.keys import Key
from revoca.recogniser.records import Arrays
from revoca.recogniser.system import FittedSystem

_PROBES = 4  # of which the first is enrolled
_TOLERANCE = 1e-3  # as a share of the values' size: other processors round otherwise


def check_values(system: FittedSystem, key: Key) -> dict[str, np.ndarray]:
    arrays, rng = dict(_plug_in_features(system)), key.derive("check").stream()
    for channel in system.channels:
        protector = system.protectors[channel.name]
        count = 1 if protector.decides else _PROBES
        scale = max(getattr(system.gates[name], "largest_", 3) for name in channel.modalities) / 3
        probes = rng.standard_normal((count, sum(system.lengths[name] for name in channel.modalities)))
        probes = system.learned[channel.name].get("population.mean_", 0) + probes * scale
        record = protector.enrol(probes[:1], key.derive(channel.name), rng)
        scores = protector.match(probes, [record], key.derive(channel.name))[:, 0]
        arrays |= nested(
            f"check.{channel.name}", {"probes": probes, "scores": scores} | nested("record", record)
        )
    return arrays


def check_protectors(system: FittedSystem, key: Key, values: Arrays) -> None:
    for channel in system.channels:
        protector, stored = system.protectors[channel.name], part(f"check.{channel.name}", values)
        try:
            found = protector.match(stored["probes"], [part("record", stored)], key.derive(channel.name))[
                :, 0
            ]
        except (KeyError, ValueError):  # its templates have another shape now
            found = None
        _compare(found, stored["scores"], system.spec(channel)["scheme"])


def check_extractors(system: FittedSystem, values: Arrays) -> None:
    found = dict(_plug_in_features(system))
    for modality, extractor in system.extractors.items():
        if (name := f"features.{modality}") in values:
            _compare(found.get(name), values[name], f"the extractor {type(extractor).__name__}")


def _plug_in_features(system: FittedSystem) -> Iterator[tuple[str, np.ndarray]]:
    """Yield what each user's extractor makes of a chirp, as a sound or as a picture, if it takes one."""
    chirp = np.sin(np.arange(32_000) ** 2 / 50_000) * np.sin(np.arange(32_000) / 1_500) / 2
    for modality, extractor in system.extractors.items():
        if type(extractor).__module__.startswith("revoca.") or extractor.kind == "vectors":
            continue
        sample = (
            chirp
            if extractor.kind == "voice"
            else np.float32(0.5) + chirp.reshape(200, 160).astype(np.float32)
        )
        if extractor.kind == "face" and extractor.colour:
            from revoca.io.images import as_picture

            sample = as_picture(sample)
        try:
            values = Attempt.of(partial(extractor.acquire, sample)).values
            if values is not None:
                yield f"features.{modality}", extractor.embed([values])[0]
        except ValueError:  # it takes samples of one size only
            continue


def _compare(found: np.ndarray | None, stored: np.ndarray, what: str) -> None:
    size = np.abs(stored.astype(float)).max()
    if found is None or found.shape != stored.shape or not np.allclose(found, stored, 0, _TOLERANCE * size):
        raise InputError(
            f"{what} no longer gives the stored check value, so enrolled people would be refused. Put back "
            "the versions of its code and of NumPy that the system was built with"
        )
