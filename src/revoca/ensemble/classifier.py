"""The first paper's system as one scikit-learn classifier."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from revoca.config.base import require_choice
from revoca.config.study import Methods
from revoca.ensemble.combiners import trained_combiners, tune
from revoca.ensemble.members import TrainedLearners, Trainer
from revoca.ensemble.outputs import stack, votes
from revoca.ensemble.rosters import Member, roster
from revoca.ensemble.steps import Steps
from revoca.ensemble.weights import weighted_sum
from revoca.errors import InputError
from revoca.names import COMBINERS, WEIGHTS, in_table_order
from revoca.protection.base.scheme import Scheme
from revoca.protection.registry import build_scheme, is_scheme
from revoca.protection.specs import scheme_spec

_SETTINGS = ("ga1", "ga2", "ga3", "members", "ensembles")
_FOLD = 0  # seeds are those of the workflow's first fold, so that the two decide alike


@dataclass(frozen=True)
class _FittedMember:
    """A trained member, with what makes its templates."""

    columns: np.ndarray
    scheme: Scheme
    mask: np.ndarray
    trained: TrainedLearners
    learner: str

    def outputs(self, X: np.ndarray) -> np.ndarray:
        templates = self.scheme.encode(self.scheme.transform(X[:, self.columns]))
        return self.trained.outputs(templates[:, self.mask])[self.learner]


class CancellableEnsemble(ClassifierMixin, BaseEstimator):
    """Identify subjects from protected templates, by an ensemble that three genetic algorithms (GAs) tune.

    `fit` protects each modality with each transform (GA 1), gives each member its features (GA 2), trains the
    members, and weights them (GA 3). Every subject needs two samples or more.

    Parameters
    ----------
    transforms : sequence of str, or mapping
        As `transforms` in a config.
    modalities : mapping of str to slice or sequence of int, optional
        The columns of X that each modality has. Of two, the first gets two thirds of the members. By default
        all columns are one modality.
    structure : {"mixed", "knn", "nb", "mlp"}
        The members' learners: all three kinds, nearest neighbours, naive Bayes or small neural networks.
    size : int
        The number of members.
    weights : {"ga", "uniform"}
        Whether GA 3 weights each member's output for each subject, or all count alike.
    combiner : {"sum", "vote", "knn", "svm", "nb"}
        What joins the members' outputs: their sum, their vote, or a classifier that is trained on them.
    effort : {"paper", "quick"}
        The searches' budgets, as in a config.
    settings : mapping, optional
        The config's `ga1`, `ga2`, `ga3`, `members` and `ensembles`, such as ``{"ga2": {"generations": 5}}``.
    random_state : int, RandomState or None
        Seeds the keys too, so they are fit for experiments, and no secret.

    Attributes
    ----------
    classes_ : ndarray of shape (subjects,)
    members_ : list of (modality, transform, learner, block)
    weights_ : ndarray of shape (size, subjects)

    Examples
    --------
    >>> rng, y = np.random.default_rng(0), np.arange(40) % 8
    >>> X = rng.normal(size=(8, 48))[y] + 0.3 * rng.normal(size=(40, 48))
    >>> traits = {"face": slice(0, 24), "voice": slice(24, 48)}
    >>> model = CancellableEnsemble(modalities=traits, effort="quick").fit(X[:32], y[:32])
    >>> model.predict(X[32:]).tolist()
    [0, 1, 2, 3, 4, 5, 6, 7]

    References
    ----------
    Canuto, Pintro and Fairhurst, "Genetic Algorithm and Ensemble Systems for Multi-biometric Cancellable
    Recognition".
    """

    def __init__(
        self,
        transforms: Sequence[str] | Mapping[str, Any] = ("bioconvolving", "biohashing", "interpolation"),
        *,
        modalities: Mapping[str, slice | Sequence[int]] | None = None,
        structure: str = "mixed",
        size: int = 6,
        weights: str = "ga",
        combiner: str = "sum",
        effort: str = "paper",
        settings: Mapping[str, Mapping[str, Any]] | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.transforms = transforms
        self.modalities = modalities
        self.structure = structure
        self.size = size
        self.weights = weights
        self.combiner = combiner
        self.effort = effort
        self.settings = settings
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Protect the features, and train the ensemble on their templates. Returns self.

        Parameters
        ----------
        X : array-like of shape (samples, features)
        y : array-like of shape (samples,)
            Each sample's subject.
        """
        features, subjects = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(subjects)
        classes, labels, counts = np.unique(subjects, return_inverse=True, return_counts=True)
        if len(classes) < 2 or counts.min() < 2:
            fault = "y has one class" if len(classes) < 2 else f"{classes[counts.argmin()]} has one sample"
            raise InputError(f"two subjects or more are needed, each with two samples or more, but {fault}")
        order = np.argsort(labels, kind="stable")
        features, labels = features[order], labels[order]

        modalities = self.modalities or {"all": slice(None)}
        columns = {name: np.arange(features.shape[1])[chosen] for name, chosen in modalities.items()}
        methods = self._methods()
        if self.size < len(columns):
            raise InputError(f"size: {len(columns)} modalities need as many members")
        transforms = in_table_order(methods.transforms)
        members = roster(list(columns), transforms, self.structure, self.size, _FOLD)
        self._members, out_of_fold = zip(*_train(methods, members, columns, features, labels), strict=True)
        self._train, self._labels = stack(list(out_of_fold), len(classes)), labels
        self._svm_cost = methods.ensembles.svm_cost

        self.classes_, self.members_ = classes, members
        self.weights_ = np.ones(self._train.shape[1:], np.float32)
        if self.weights == "ga":
            names = "+".join(columns), "+".join(transforms)
            seed = Steps(methods.seed, names, _FOLD).weights_seed(self.structure, self.size)
            outputs = votes(self._train) if self.combiner == "vote" else self._train
            self.weights_ = tune(outputs, labels, seed, methods.ga3.model_dump()).best
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Name the subject of each sample.

        Parameters
        ----------
        X : array-like of shape (samples, features)

        Returns
        -------
        ndarray of shape (samples,)
            Always one of `classes_`, even for a stranger.
        """
        if self._adds_up():
            found = self.predict_proba(X).argmax(axis=1)
        else:
            test, train = self._outputs(X) * self.weights_, self._train * self.weights_
            found = trained_combiners(train, self._labels, test, self._svm_cost)[self.combiner]
        return self.classes_[found]

    def _adds_up(self) -> bool:
        return self.combiner in ("sum", "vote")

    @available_if(_adds_up)
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Each subject's share of the weighted sum, or of the weighted votes. Other combiners have none.

        Parameters
        ----------
        X : array-like of shape (samples, features)

        Returns
        -------
        ndarray of shape (samples, subjects)
            In the order of `classes_`. Each row adds up to 1.
        """
        outputs = self._outputs(X)
        totals = weighted_sum(votes(outputs) if self.combiner == "vote" else outputs, self.weights_)
        totals = totals.astype(np.float64) + ~totals.any(axis=1, keepdims=True)
        return totals / totals.sum(axis=1, keepdims=True)

    def _outputs(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "weights_")
        features = validate_data(self, X, dtype=np.float64, reset=False)
        return stack([member.outputs(features) for member in self._members], len(self.classes_))

    def _methods(self) -> Methods:
        """Return the parameters as settings, with a config's checks and defaults."""
        require_choice("weights", self.weights, WEIGHTS)
        require_choice("combiner", self.combiner, COMBINERS)
        settings = dict(self.settings or {})
        for group in settings:
            require_choice("settings", group, _SETTINGS)
        seed, transforms = self.random_state, self.transforms
        settings["ensembles"] = {
            **settings.get("ensembles", {}),
            "sizes": [self.size],
            "structures": [self.structure],
        }
        return Methods.load(
            {
                **settings,
                "seed": seed if isinstance(seed, int) else check_random_state(seed).randint(2**31),
                "effort": self.effort,
                "transforms": list(transforms) if isinstance(transforms, tuple) else transforms,
            }
        )


def _train(
    methods: Methods,
    members: list[Member],
    columns: Mapping[str, np.ndarray],
    X: np.ndarray,
    labels: np.ndarray,
) -> Iterator[tuple[_FittedMember, np.ndarray]]:
    """Yield each member, trained, and its out-of-fold outputs."""
    datasets = {}
    for modality, transform, learner, block in members:
        steps = Steps(methods.seed, (modality, transform), _FOLD)
        if steps not in datasets:
            spec, features = scheme_spec(methods, transform), np.ascontiguousarray(X[:, columns[modality]])
            if not is_scheme(spec):
                raise InputError(f"transforms: {transform} gives no vectors for members to learn from")
            scheme = build_scheme(spec, steps.key()).fit(features, labels)
            templates = scheme.encode(scheme.transform(features))
            masks = steps.masks(templates, labels, len(members), methods.ga2.model_dump()).best
            datasets[steps] = scheme, templates, masks
        scheme, templates, masks = datasets[steps]
        trainer = Trainer(**methods.members.model_dump(), with_mlp=learner == "mlp")
        trained, out_of_fold = steps.member(trainer, templates, labels, masks, block)
        yield _FittedMember(columns[modality], scheme, masks[block], trained, learner), out_of_fold[learner]
