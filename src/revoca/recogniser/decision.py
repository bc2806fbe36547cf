"""The answer to a probe."""

from dataclasses import dataclass, field

import numpy as np

from revoca.errors import InputError
from revoca.recogniser.policy import Policy
from revoca.recogniser.records import Entry


@dataclass(frozen=True)
class Decision:
    """The answer to `verify` or `identify`. It is true only if the person was accepted.

    Attributes
    ----------
    subject : str or None
        The id that was claimed, or the one that was found; None if `identify` found nobody.
    accepted : bool
    score, threshold : float or None
        Of the claimed record, or of the nearest. None if there is no record, or the system gives no score.
    trait : str or None
        The modality that failed on its own, where the traits together would have passed. `score` and
        `threshold` are then that trait's.
    unknown : bool
        Whether the id claimed is not enrolled. That is for the operator: shown at the door, it would tell
        a stranger which ids exist.

    Examples
    --------
    >>> decision = Decision("ann", accepted=False, score=0.41, threshold=0.52)
    >>> "open" if decision else "stay shut"
    'stay shut'
    """

    subject: str | None
    accepted: bool
    score: float | None = None
    threshold: float | None = None
    trait: str | None = None
    unknown: bool = field(default=False, compare=False)

    def __bool__(self) -> bool:
        return self.accepted


def decide(policy: Policy, people: list[list[Entry]], scores: np.ndarray, gallery: int) -> Decision:
    """Return the decision on the nearest of these people, in a search among so many."""
    fused = policy.fuse(scores)
    if policy.decides and len(opened := np.flatnonzero(policy.accepts(scores, [1]))):
        if len(opened) > 1:
            names = ", ".join(sorted(repr(people[at][0].subject) for at in opened))
            raise InputError(f"these samples open more than one record: {names}")
        return Decision(people[opened[0]][0].subject, True)
    nearest = int(fused.argmax())
    samples = [count for entry in people[nearest] for count in entry.samples.values()]
    score, threshold = float(fused[nearest]), policy.threshold(samples, gallery)
    trait, row = None, scores[[nearest]]
    if score >= threshold and (failing := policy.failing(row, samples)[0]).any():
        at = int(failing.argmax())
        score, threshold = float(policy.by_trait(row)[0, at]), float(policy.floor(samples)[at])
        trait = list(policy.traits)[at]
    if policy.decides:
        return Decision(people[nearest][0].subject, False, trait=trait)
    return Decision(people[nearest][0].subject, score >= threshold, score, threshold, trait)
