"""Templates for each fold: a scheme fitted on the training samples, applied to all."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from sklearn.base import clone

from revoca.ensemble.cubes import labelled_rows
from revoca.ensemble.steps import Steps
from revoca.names import CONTROL_VARIANTS
from revoca.protection.base.scheme import Scheme
from revoca.protection.registry import build_scheme
from revoca.studies.identification.stages import Arrays, Map, Names, numbered


def make_templates(
    features: Arrays,
    names: Names,
    spec: Mapping[str, Any],
    *,
    controls: bool,
    seed: int,
    folds: int,
    each: Map = map,
) -> Iterator[tuple[str, np.ndarray]]:
    """Yield the arrays of `extract_folds` with the features protected, under a new key in each fold.

    With `controls`, the scheme is adapted BioHashing. GA 1's `history` then comes too, and so do the
    templates of the other variants under the same key, with names such as `binary.train0`.
    """

    def protect(fold: int) -> Arrays:
        scheme = build_scheme(spec, Steps(seed, names, fold).key())
        train, test = features[f"train{fold}"], features[f"test{fold}"]
        arrays = _fit_and_apply(scheme, train, test)
        if controls:
            arrays["history"] = scheme.history_
            for variant in CONTROL_VARIANTS:
                control = _fit_and_apply(clone(scheme).set_params(variant=variant), train, test)
                arrays |= {f"{variant}.{name}": array for name, array in control.items()}
        return arrays | {name: features[f"{name}{fold}"] for name in ("enrolled", "lost")}

    return numbered(each(protect, range(folds)))


def _fit_and_apply(scheme: Scheme, train: np.ndarray, test: np.ndarray) -> dict[str, np.ndarray]:
    rows, labels = labelled_rows(train)
    scheme.fit(rows, labels)
    return {
        "train": scheme.encode(scheme.transform(rows)).reshape(*train.shape[:2], -1),
        "test": scheme.encode(scheme.transform(test)),
    }
