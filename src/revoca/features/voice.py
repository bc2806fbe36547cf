"""Voice features: MFCCs, and GMM-UBM supervectors of them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from python_speech_features import mfcc
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.mixture import GaussianMixture
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from revoca.errors import InputError
from revoca.features.extractor import Extractor

RATE = 16_000
SILENCE_DECIBELS = 30  # below the clip's loudest frame
MOST_UBM_FRAMES = 200_000  # over half an hour of speech; more is subsampled
_UBM_ARRAYS = ("weights_", "means_", "covariances_", "precisions_cholesky_")


class MFCC(TransformerMixin, BaseEstimator):
    """Mel-frequency cepstral coefficients: the shape of the spectrum in each short frame of speech.

    Frames are 20 ms, Hamming-windowed, every 10 ms, after pre-emphasis of 0.97. Those more than 30 dB below
    the clip's loudest are dropped as silence. It needs no `fit`.

    Parameters
    ----------
    coefficients : int
        How many describe a frame's spectrum. The first, c0, is its loudness, and is left out.
    mean_normalisation : bool
        Whether to subtract each clip's mean frame, and with it a microphone's steady colouring.

    Examples
    --------
    >>> second = np.random.default_rng(0).normal(0, 0.1, RATE)
    >>> MFCC().transform([second])[0].shape
    (99, 12)
    """

    def __init__(self, coefficients: int = 12, *, mean_normalisation: bool = False) -> None:
        self.coefficients = coefficients
        self.mean_normalisation = mean_normalisation

    def fit(self, X: Iterable[ArrayLike], y: ArrayLike | None = None) -> Self:
        return self

    def transform(self, X: Iterable[ArrayLike]) -> list[np.ndarray]:
        """Describe each clip's frames of speech.

        Parameters
        ----------
        X : iterable of array-like of shape (audio samples,)
            Mono clips at 16 kHz, of any lengths.

        Returns
        -------
        list of ndarray of shape (frames, coefficients)
        """
        return [self._cepstra(np.asarray(clip, dtype=np.float64)) for clip in X]

    def _cepstra(self, clip: np.ndarray) -> np.ndarray:
        frames = mfcc(clip, RATE, winlen=0.02, winstep=0.01, numcep=self.coefficients + 1, winfunc=np.hamming)
        decibels = frames[:, 0] * 10 / np.log(10)  # the frame's log energy stands in c0's place
        speech = frames[decibels >= decibels.max() - SILENCE_DECIBELS, 1:]
        return speech - speech.mean(axis=0) if self.mean_normalisation else speech

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


class Supervectors(TransformerMixin, BaseEstimator):
    """One vector for a clip of any length: how its frames differ from those of speech in general.

    `fit` trains a universal background model (UBM), which is a Gaussian mixture of many speakers' frames.
    `transform` moves its means toward one clip by maximum a posteriori (MAP) adaptation, and scales each move
    by sqrt(weight) / sigma.

    Parameters
    ----------
    mixtures : int
        The number of Gaussians in the UBM.
    relevance : float
        The number of frames at which a mean moves halfway to those frames' own.
    random_state : int, optional
        Seeds the UBM's training.

    Attributes
    ----------
    ubm_ : GaussianMixture

    Examples
    --------
    >>> clips = list(np.random.default_rng(0).normal(size=(5, 99, 12)))
    >>> Supervectors(2, random_state=0).fit_transform(clips).shape
    (5, 24)
    """

    def __init__(
        self, mixtures: int = 30, *, relevance: float = 16.0, random_state: int | None = None
    ) -> None:
        self.mixtures = mixtures
        self.relevance = relevance
        self.random_state = random_state

    def fit(self, X: Sequence[np.ndarray], y: ArrayLike | None = None) -> Self:
        """Train the UBM. Returns self.

        Parameters
        ----------
        X : sequence of ndarray of shape (frames, coefficients)
            One for each clip, as `MFCC` gives them.
        y : ignored
        """
        frames = np.concatenate(X)
        if len(frames) < 2 * self.mixtures:
            raise InputError(
                f"{len(frames)} frames of speech are too few for a UBM of {self.mixtures} mixtures"
            )
        if len(frames) > MOST_UBM_FRAMES:
            frames = np.random.default_rng(self.random_state).choice(frames, MOST_UBM_FRAMES, replace=False)
        ubm = GaussianMixture(
            self.mixtures, covariance_type="diag", reg_covar=1e-3, random_state=self.random_state
        )
        self.ubm_ = ubm.fit(frames)
        return self

    def transform(self, X: Iterable[np.ndarray]) -> np.ndarray:
        """Make each clip's supervector.

        Parameters
        ----------
        X : sequence of ndarray of shape (frames, coefficients)
            One for each clip, as `MFCC` gives them.

        Returns
        -------
        ndarray of shape (clips, mixtures * coefficients)
            The moves, mixture by mixture.
        """
        check_is_fitted(self)
        return np.array([self._adapt(frames) for frames in X])

    def _adapt(self, frames: np.ndarray) -> np.ndarray:
        posteriors = self.ubm_.predict_proba(frames)
        counts = posteriors.sum(axis=0)[:, None]
        offsets = (posteriors.T @ frames - counts * self.ubm_.means_) / (counts + self.relevance)
        return (offsets * np.sqrt(self.ubm_.weights_[:, None] / self.ubm_.covariances_)).ravel()


class UbmExtractor(Extractor):
    """The first paper's voice features: `MFCC`, then `Supervectors`, with the options of both."""

    kind = "voice"

    def __init__(
        self,
        coefficients: int = 12,
        *,
        mixtures: int = 30,
        relevance: float = 16.0,
        mean_normalisation: bool = False,
    ) -> None:
        self.coefficients = coefficients
        self.mixtures = mixtures
        self.relevance = relevance
        self.mean_normalisation = mean_normalisation

    def acquire(self, sample: np.ndarray) -> np.ndarray:
        return MFCC(self.coefficients, mean_normalisation=self.mean_normalisation).transform([sample])[0]

    def learn(self, acquired: Sequence[np.ndarray], seed: int) -> None:
        self.model_ = Supervectors(self.mixtures, relevance=self.relevance, random_state=seed).fit(acquired)

    def embed(self, acquired: Sequence[np.ndarray]) -> np.ndarray:
        return self.model_.transform(acquired)

    def learned(self) -> dict[str, np.ndarray]:
        return {name: getattr(self.model_.ubm_, name) for name in _UBM_ARRAYS if hasattr(self, "model_")}

    def restore(self, arrays: Mapping[str, np.ndarray]) -> Self:
        if arrays:
            self.model_ = Supervectors(self.mixtures, relevance=self.relevance)
            self.model_.ubm_ = GaussianMixture(self.mixtures, covariance_type="diag")
            vars(self.model_.ubm_).update(arrays)
        return self
