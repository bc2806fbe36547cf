import numpy as np
import pytest
from references import clusters
from sklearn.svm import SVC

from revoca.ensemble.cubes import labelled_rows
from revoca.learners.svm import linear_svm


@pytest.mark.parametrize("cost", [0.001, 1, 100])
@pytest.mark.parametrize("seed", range(5))
def test_svm_gives_scikit_learns_answers(seed, cost):
    features = clusters(seed, samples=30, length=8) / 10
    train, labels = (part[seed:] for part in labelled_rows(features[:, :6]))
    test, truth = labelled_rows(features[:, 6:])
    expected = SVC(C=cost, kernel="linear", tol=1e-8).fit(train, labels).predict(test)
    assert np.mean(expected == truth) < 0.9
    found = linear_svm(train @ train.T, labels, train @ test.T, cost, tolerance=1e-8)
    np.testing.assert_array_equal(found, expected)
