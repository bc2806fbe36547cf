"""The floors and gates of a system of format 1, from what it stored of the population."""

from dataclasses import replace

import numpy as np

from revoca.features.quality.gate import Gate
from revoca.protection import Key, SchemeProtector
from revoca.recogniser.inferred_gate import inferred_gate
from revoca.recogniser.likeness import least_likeness
from revoca.recogniser.policy import FLOOR_FMR, Policy
from revoca.recogniser.system import FittedSystem, trait_columns

_PEOPLE, _SAMPLES = 200, 4
_RANDOM_DEVIATIONS = 2.5  # of the cosine between two random vectors


def stand_in_gates(system: FittedSystem) -> dict[str, Gate]:
    gates = {name: inferred_gate(extractor) for name, extractor in system.extractors.items()}
    for name, features in _drawn(system).items():
        gates[name].fit(features)
    if sealed := system.sealed:
        means = sealed.space_.split(sealed.space_.mean_)
        for name, mean in zip(system.channels[0].modalities, means, strict=True):
            gates[name].fit_mean(mean)
    return gates


def stand_in_policy(system: FittedSystem) -> Policy:
    """Score Gaussian stand-ins for people. A trait of a protector that keeps no moments gets no floor."""
    traits = trait_columns(system.channels, decides=system.policy.decides, sealed=bool(system.sealed))
    policy = replace(system.policy, traits=traits, alike=_alike(system))
    if policy.decides:
        sealed = system.sealed
        floors = [_RANDOM_DEVIATIONS / np.sqrt(sealed.code.length)] * len(policy.traits) if sealed else []
        return replace(policy, floors={1: floors})
    key, genuine = Key.from_seed(0, "floors"), np.eye(_PEOPLE, dtype=bool).ravel()
    scores = {size: np.zeros((_PEOPLE**2, len(system.channels))) for size in policy.thresholds}
    unknown = np.zeros(len(policy.traits), bool)
    for at, channel in enumerate(system.channels):
        if not isinstance(protector := system.protectors[channel.name], SchemeProtector):
            unknown[list(policy.traits).index(channel.modalities[0])] = True
            continue
        X = protector.population_.draw(_PEOPLE, 1 + max(scores), key.stream()).reshape(
            _PEOPLE, 1 + max(scores), -1
        )
        for size, table in scores.items():
            records = protector.enrol_all(list(X[:, :size]), key, key.stream())
            table[:, at] = protector.match(X[:, -1], records, key).ravel()
    impostors = {size: policy.by_trait(table[~genuine]) for size, table in scores.items()}
    highest = {size: np.quantile(table, 1 - FLOOR_FMR, axis=0) for size, table in impostors.items()}
    policy = replace(
        policy, floors={size: np.where(unknown, -np.inf, row).tolist() for size, row in highest.items()}
    )
    return policy.for_owners({size: table[genuine] for size, table in scores.items()})


def _alike(system: FittedSystem) -> dict[str, float]:
    """Return `Policy.alike`. A sealed system kept no spread, so its strangers are taken as random vectors."""
    if system.sealed:
        return {name: _RANDOM_DEVIATIONS / np.sqrt(length) for name, length in system.lengths.items()}
    return {
        name: least_likeness(X - X.mean(axis=0), np.arange(len(X)) // _SAMPLES)
        for name, X in _drawn(system).items()
    }


def _drawn(system: FittedSystem) -> dict[str, np.ndarray]:
    """Return by modality the features of stand-ins, where a scheme kept the population's moments."""
    return {
        channel.modalities[0]: protector.population_.draw(
            _PEOPLE, _SAMPLES, Key.from_seed(0, "gates").stream()
        )
        for channel in system.channels
        if isinstance(protector := system.protectors[channel.name], SchemeProtector)
    }
