"""What the workflow and the recogniser rely on in every protector."""

from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.base import clone

from revoca.errors import require
from revoca.protection.base.keys import Key
from revoca.protection.base.protector import Protector, Record

_SUBJECTS, _SAMPLES, _ENROLLED, _NOISE = 24, 4, 3, 0.05


def check_protector(protector: Protector, *, features: int = 256) -> None:
    """Try copies of a protector on synthetic vectors; raise AssertionError, naming any rule that it breaks.

    Parameters
    ----------
    protector : Protector
        It is left as it is.
    features : int
        The length of the vectors.

    Examples
    --------
    >>> from revoca.protection import IoMGRP, SchemeProtector
    >>> check_protector(SchemeProtector(IoMGRP()), features=32)
    """
    require(isinstance(protector, Protector), "a protector must be an instance of a subclass of Protector")
    require(protector.output in ("score", "decision"), "`output` must be 'score' or 'decision'")
    rng, y, key = np.random.default_rng(0), np.arange(_SUBJECTS).repeat(_SAMPLES), Key.from_seed(1)
    X = rng.standard_normal((_SUBJECTS, features))[y] + _NOISE * rng.standard_normal((len(y), features))
    given, known = X.copy(), slice(2 * _SAMPLES, None)
    people = [given[start : start + _ENROLLED] for start in (0, _SAMPLES)]
    probes = given[_ENROLLED : 2 * _SAMPLES : _SAMPLES]

    def enrolled(enroller: Protector, key: Key) -> list[Record]:
        return enroller.enrol_all(people, key, Key.from_seed(2).stream())

    fitted = clone(protector)
    require(fitted.fit(given[known], y[known]) is fitted, "fit must return self")
    records = enrolled(fitted, key)
    plain = all(
        isinstance(r, Mapping) and not any(np.asarray(a).dtype.hasobject for a in r.values()) for r in records
    )
    require(plain, "a record must be a dict of plain arrays")
    require(_same(records, enrolled(fitted, key)), "all that is random in a record must come from `rng`")
    renewed = fitted.enrol_all(people, Key.from_seed(3), Key.from_seed(4).stream())
    require(not _same(records, renewed), "another key and `rng` must give another record")

    scores = np.asarray(fitted.match(probes, records, key), float)
    require(np.array_equal(given, X), "inputs must not be changed")
    alone = np.asarray(fitted.match(probes[1:], records, key), float)
    require(
        scores.shape == (2, 2) and alone.shape == (1, 2) and bool(np.isfinite(scores).all()),
        "match must give finite values of shape (probes, records)",
    )
    require(np.allclose(alone, scores[1:]), "a match must not depend on other probes, or on earlier calls")
    require(not protector.decides or set(scores.flat) <= {0, 1}, "a decision must be True or False")
    require(scores.diagonal().mean() > scores.mean(), "a record must match its owner better than another")

    restored = clone(protector).restore(fitted.learned())
    require(
        np.allclose(restored.match(probes, records, key), scores), "restore must take back what was learned"
    )
    study = fitted.for_study()
    require(
        np.allclose(study.match(probes, enrolled(study, key), key), scores), "for_study must decide alike"
    )
    if (near := fitted.nearness(probes, records[0], key)) is not None:
        require(np.shape(near) == (2,) and near[0] > near[1], "nearness must be higher for the owner's probe")


def _same(first: Sequence[Record], second: Sequence[Record]) -> bool:
    pairs = zip(first, second, strict=True)
    return all(np.array_equal(one[name], other[name]) for one, other in pairs for name in one)
