"""Fusion from Python: fit on training scores, and apply to new ones."""

import inspect
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from revoca.errors import InputError
from revoca.fusion.fitted import Fitted
from revoca.fusion.normalisation import NORMALISATIONS
from revoca.metrics.outliers import failures
from revoca.names import HYBRID, METHODS


class ScoreFusion:
    """Normalise the scores of several matchers, fuse them, and decide at a threshold.

    Scores have the shape (trials, matchers). A DataFrame, a Series, a dict or a list of Series or dicts
    is taken by name. A masked score counts as NaN.

    Parameters
    ----------
    method : {"ga-pso", "ga", "pso", "random", "sweep", "logistic", "sum", "product", "min", "max"}
        The first five search for the weights of a sum: by a genetic algorithm (GA), a particle swarm (PSO) or
        both, at random, or, for two matchers, on a grid. "logistic" is a regression, and the rest are fixed.
    normalisation : {"tanh", "minmax", "zscore", "none"}
        How each matcher's scores are brought to a common range.
    matchers : sequence of str, optional
        Their names. By default a DataFrame's columns, or else m1, m2 and so on.
    distances : sequence of str
        The matchers for which lower means more alike.
    failure : float, optional
        A score that stands for "no score".
    missing : {"stop", "failure"}
        Whether NaN is an error, or a failure to acquire. A failure takes its matcher's worst training score.
        If that matcher's weight is negative, the trial is rejected.
    search : mapping, optional
        Settings of the optimiser, as under `fusion.search` in a config.
    seed : int
        Of the search.

    Examples
    --------
    >>> fusion = ScoreFusion("sum", matchers=["face", "voice"])
    >>> fusion = fusion.fit(genuine=[[0.9, 70], [0.8, 90]], impostor=[[0.1, 20], [0.3, 10]])
    >>> fusion.accept({"voice": [80, 15], "face": [0.85, 0.2]}).tolist()
    [True, False]

    References
    ----------
    Cherifi, Hafnaoui and Nait-Ali, "Multimodal Score-Level Fusion Using Hybrid GA-PSO for Multibiometric
    System".
    """

    def __init__(
        self,
        method: str = HYBRID,
        *,
        normalisation: str = "tanh",
        matchers: Sequence[str] | None = None,
        distances: Sequence[str] = (),
        failure: float | None = None,
        missing: str = "stop",
        search: Mapping[str, Any] | None = None,
        seed: int = 0,
    ) -> None:
        self.method = method
        self.normalisation = normalisation
        self.matchers = matchers
        self.distances = distances
        self.failure = failure
        self.missing = missing
        self.search = search
        self.seed = seed
        self._fitted: Fitted | None = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, which is all that scikit-learn's `clone` needs."""
        return {name: getattr(self, name) for name in inspect.signature(ScoreFusion).parameters}

    def set_params(self, **params: Any) -> Self:
        """Change arguments. Any but `missing` undoes the fit."""
        if unknown := params.keys() - self.get_params().keys():
            raise InputError(f"ScoreFusion has no parameter {min(unknown)!r}")
        vars(self).update(params, _fitted=None if params.keys() - {"missing"} else self._fitted)
        return self

    def fit(self, *, genuine: ArrayLike, impostor: ArrayLike) -> Self:
        """Learn the normalisation, the weights and the threshold. Returns self.

        Parameters
        ----------
        genuine, impostor : array-like of shape (trials, matchers)
            The scores of trials between samples of one person, and of two. Their lengths may differ.
        """
        # Imported here, so that applying a model needs only NumPy.
        from revoca.config.base import require_choice
        from revoca.config.fusion import Optimisers
        from revoca.fusion.training import Training

        if np.ndim(genuine) != 2 or not np.size(genuine) or not np.size(impostor):
            raise InputError("fitting needs genuine and impostor scores, each of shape (trials, matchers)")
        numbered = [f"m{column + 1}" for column in range(np.shape(genuine)[1])]
        stated = (
            _names(genuine[0]) if isinstance(genuine, list | tuple) else getattr(genuine, "columns", None)
        )
        given = next(names for names in (self.matchers, stated, numbered) if names is not None)
        names = list(map(str, given))
        if isinstance(given, str) or isinstance(self.distances, str) or len(set(names)) < len(names):
            raise InputError(f"matchers and distances are lists that name no matcher twice, not {given!r}")
        if self.failure is not None and not np.isfinite(self.failure):
            raise InputError('`failure` is for a number such as -1; for NaN, pass missing="failure"')
        require_choice("method", self.method, METHODS)
        require_choice("normalisation", self.normalisation, NORMALISATIONS)
        require_choice("missing", self.missing, ("stop", "failure"))
        for name in self.distances:
            require_choice("distances", name, names)
        if self.method == "sweep" and len(names) != 2:
            raise InputError(f"the sweep is for two matchers, not {len(names)}")
        self._fitted = Training(
            genuine=self._columns(genuine, names, "genuine scores"),
            impostor=self._columns(impostor, names, "impostor scores"),
            matchers=names,
            normalisation=self.normalisation,
            distances=self.distances,
            failure=None if self.failure is None else float(self.failure),
            settings=Optimisers.load(self.search or {}),
        ).fit(self.method, self.seed)
        return self

    def fuse(self, scores: ArrayLike) -> np.ndarray:
        """Make one score of each trial's scores.

        Parameters
        ----------
        scores : array-like of shape (trials, matchers)
            Raw scores, in the order of `matchers` or by name.

        Returns
        -------
        ndarray of shape (trials,)
            Higher means more alike. It is minus infinity where a matcher with a negative weight failed.
        """
        model = self._model
        values = self._columns(scores, model.matchers, "scores")
        for name, normaliser, column in zip(model.matchers, model.normalisers, values.T, strict=True):
            if (marked := column[normaliser.markers(column)]).size:
                raise InputError(
                    f"{name!r} scores {marked[0]:g}, far beyond its training scores, and would be accepted. "
                    "If that marks a failure, make it NaN or an empty cell; if it is a score, clip it"
                )
        return model.fuse(values)

    def accept(self, scores: ArrayLike) -> np.ndarray:
        """Whether each trial's fused score reaches `threshold_`. A trial with no score at all is refused.

        Parameters
        ----------
        scores : array-like of shape (trials, matchers)
            Raw scores, in the order of `matchers` or by name.

        Returns
        -------
        ndarray of bool, of shape (trials,)
        """
        values = self._columns(scores, self._model.matchers, "scores")
        return (self.fuse(values) >= self.threshold_) & ~failures(values, self.failure).all(axis=1)

    @property
    def weights_(self) -> np.ndarray | None:
        """The weight of each matcher; None under a fixed rule."""
        return self._model.weights

    @property
    def threshold_(self) -> float:
        """The fused score at the training EER."""
        return self._model.threshold

    def to_json(self) -> str:
        """The fitted model as text, which `from_json` reads."""
        return self._model.to_json()

    @classmethod
    def from_json(cls, text: str | bytes | PathLike[str]) -> Self:
        """Read the model that `to_json` or a study wrote.

        Parameters
        ----------
        text : str, bytes or Path
            The JSON itself, or the `Path` of its file.

        Returns
        -------
        ScoreFusion
            Fitted.
        """
        if isinstance(text, str) and "{" not in text:
            raise InputError(f"{text[:200]!r} is no JSON; to read a file, pass pathlib.Path({text[:200]!r})")
        fitted = Fitted.from_json(Path(text).read_bytes() if isinstance(text, PathLike) else text)
        pairs = zip(fitted.matchers, fitted.normalisers, strict=True)
        fusion = cls(
            fitted.method,
            normalisation=fitted.normalisers[0].kind,
            matchers=fitted.matchers,
            distances=[name for name, normaliser in pairs if normaliser.distance],
            failure=fitted.normalisers[0].failure,
        )
        fusion._fitted = fitted
        return fusion

    @property
    def _model(self) -> Fitted:
        if self._fitted is None:
            raise AttributeError("this ScoreFusion is not fitted yet: call fit")
        return self._fitted

    def _columns(self, scores: Any, matchers: list[str], what: str) -> np.ndarray:
        values = np.atleast_2d(np.asarray(_by_name(scores, matchers, what), np.float64))
        if values.ndim != 2 or values.shape[1] != len(matchers):
            raise InputError(
                f"the {what} should have the shape (trials, {len(matchers)}), not {values.shape}"
            )
        if (wrong := np.isinf(values) if self.missing == "failure" else ~np.isfinite(values)).any():
            row, column = np.argwhere(wrong)[0]
            hint = '; for failures to acquire, set missing="failure"' if np.isnan(values[row, column]) else ""
            raise InputError(
                f"the {what} hold {values[row, column]} in row {row}, for {matchers[column]!r}{hint}"
            )
        return values


def _names(row: Any) -> list[Any] | None:
    keys = list(row.keys()) if hasattr(row, "keys") else []
    return None if keys == list(range(len(keys))) else keys


def _unmasked(scores: Any) -> Any:
    return np.ma.filled(scores.astype(np.float64), np.nan) if np.ma.isMaskedArray(scores) else scores


def _by_name(scores: Any, matchers: list[str], what: str) -> Any:
    """The matchers' columns, in order, of whatever has names. A Series that only counts has none."""
    if isinstance(scores, list | tuple):
        return [row if isinstance(row, list | tuple) else _by_name(row, matchers, what) for row in scores]
    keys = (
        list(scores.keys())
        if hasattr(scores, "keys")
        else getattr(getattr(scores, "dtype", None), "names", None)
    )
    labels = [str(key) for key in keys or ()]
    counted = (
        getattr(scores, "ndim", 0) == 1 and keys == list(range(len(labels))) and {*labels} != {*matchers}
    )
    if not keys or counted:
        return _unmasked(scores)
    for name in matchers:
        if labels.count(name) != 1:
            raise InputError(f"the {what} have {'two columns' if name in labels else 'no column'} {name!r}")
    columns = [scores[keys[labels.index(name)]] for name in matchers]
    indexes = [column.index for column in columns if hasattr(column, "reindex")]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise InputError(f"the {what} are Series with unequal indexes; join them in a DataFrame first")
    return np.transpose(list(map(_unmasked, columns)))
