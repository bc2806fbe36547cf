"""What the workflow relies on in every scheme."""

import numpy as np
from sklearn.base import clone

from revoca.errors import require
from revoca.protection.base.scheme import Scheme

_SUBJECTS, _SAMPLES, _PROBES = 12, 5, 20


def check_scheme(scheme: Scheme, *, features: int = 64) -> None:
    """Try copies of a scheme on synthetic vectors; raise AssertionError, naming the rule, if one is broken.

    Parameters
    ----------
    scheme : Scheme
        It is left as it is.
    features : int
        The length of the vectors.

    Examples
    --------
    >>> from revoca.protection import IoMGRP
    >>> check_scheme(IoMGRP(hashes=50))
    """
    require(isinstance(scheme, Scheme), "a scheme must be an instance of a subclass of Scheme")
    rng = np.random.default_rng(0)
    y = np.repeat(np.arange(_SUBJECTS), _SAMPLES)
    X = rng.standard_normal((_SUBJECTS, features))[y] + 0.3 * rng.standard_normal((len(y), features))
    probes = rng.standard_normal((_PROBES, features))
    given_X, given_probes = X.copy(), probes.copy()

    fitted = clone(scheme).set_params(key=1).fit(given_X, y)
    templates = fitted.transform(given_probes)
    require(np.array_equal(given_X, X) and np.array_equal(given_probes, probes), "inputs must not be changed")
    require(_finite(templates, _PROBES), "protect must give a row of finite numbers for each sample")
    again = clone(scheme).set_params(key=1).fit(X, y).transform(probes)
    require(np.array_equal(templates, again), "one key must give the same templates: draw only from `rng`")
    alone = np.concatenate([fitted.transform(probe[None]) for probe in probes])
    require(np.allclose(templates, alone), "a template must not depend on other rows, or on earlier calls")
    renewed = [clone(scheme).set_params(key=key).fit(X, y).transform(probes) for key in range(2, 7)]
    require(all(t.shape == templates.shape for t in renewed), "the length must not depend on the key")
    require(any(not np.allclose(t, templates) for t in renewed), "another key must give other templates")

    require(_finite(fitted.encode(templates), _PROBES), "encode must give a row of finite numbers a template")
    scores = fitted.compare(templates[:5], templates)
    require(_finite(scores, 5, _PROBES), "compare must give finite scores of shape (probes, references)")
    require(
        np.allclose(scores[:2, :3], fitted.compare(templates[:2], templates[:3])),
        "a score must depend only on its two templates",
    )
    require(scores.diagonal().mean() > scores.mean(), "compare must give similarities, not distances")
    if (guesses := fitted.reconstructions(templates)) is not None:
        require(_finite(guesses[0], *probes.shape), "invert must give (samples, features)")
    require(not fitted.distinct_keys() < 1, "count_keys must give at least 1")


def _finite(array: np.ndarray, rows: int, columns: int | None = None) -> bool:
    if not isinstance(array, np.ndarray) or array.ndim != 2 or array.dtype.kind not in "biuf":
        return False
    return array.shape == (rows, columns or max(1, array.shape[1])) and bool(np.isfinite(array).all())
