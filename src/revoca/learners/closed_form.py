"""Cosine 1-NN and Gaussian naive Bayes, as matrix products.

Labels run from 0 and training rows are sorted by label. Labels are a seeded shuffle of the subjects, so
giving a tie to the first is blind to the truth.
"""

import numpy as np
from scipy.special import softmax

VARIANCE_FLOOR = 0.5
_ROUNDING = 1e-11  # far above the error of a long sum in double precision


def first_best(scores: np.ndarray) -> np.ndarray:
    """Return the column of each row's top score. Of those that only rounding tells apart, the first."""
    top = scores.max(axis=1, keepdims=True)
    return (scores >= top - _ROUNDING * (1 + np.abs(top))).argmax(axis=1)


def standardise(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return both sets, shifted and scaled by the training set's mean and deviation."""
    constant = (train == train[0]).all(axis=0)
    mean = np.where(constant, train[0], train.mean(axis=0))
    spread = np.where(constant, 1, train.std(axis=0))
    return (train - mean) / spread, (test - mean) / spread


def nearest_neighbour(train: np.ndarray, labels: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Return the label of each test row's nearest training row, by cosine."""
    return labels[nearest_row(test @ train.T, np.einsum("ij,ij->i", train, train))]


def nearest_row(products: np.ndarray, squared_norms: np.ndarray) -> np.ndarray:
    """Return the nearest training rows, from the dot products (test, train) and those rows' lengths."""
    return first_best(products / np.where(squared_norms > 0, np.sqrt(squared_norms), 1))


def class_moments(train: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return means and variances, each (classes, features)."""
    counts = np.bincount(labels)
    if np.ptp(counts) == 0:
        grouped = train.reshape(len(counts), counts[0], -1)
        return grouped.mean(axis=1), grouped.var(axis=1)
    groups = np.split(train, np.cumsum(counts)[:-1])
    means, variances = [group.mean(axis=0) for group in groups], [group.var(axis=0) for group in groups]
    return np.array(means), np.array(variances)


def gaussian_terms(means: np.ndarray, variances: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a, b and c such that a feature's log-likelihood is a x² + b x + c, up to a constant."""
    linear = means / variances
    return -0.5 / variances, linear, -0.5 * (np.log(variances) + means * linear)


def naive_bayes(
    train: np.ndarray, labels: np.ndarray, test: np.ndarray, floor: float = VARIANCE_FLOOR
) -> np.ndarray:
    """Return class probabilities, as from scikit-learn's ``GaussianNB(var_smoothing=floor)``.

    Every variance gains `floor` times that of the widest feature, which is 1 in standardised data. The
    likelihoods are in double precision, whatever the rows are in.
    """
    means, variances = (moment.astype(np.float64, copy=False) for moment in class_moments(train, labels))
    counts, test = np.bincount(labels), test.astype(np.float64, copy=False)
    widest = (counts @ (variances + (means - counts @ means / len(labels)) ** 2)).max() / len(labels)
    a, b, c = gaussian_terms(means, variances + floor * (float(widest) or 1))
    return softmax(test**2 @ a.T + test @ b.T + c.sum(axis=1) + np.log(counts), axis=1)
