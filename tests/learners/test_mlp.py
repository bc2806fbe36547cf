import numpy as np
import pytest
from references import clusters
from sklearn.neural_network import MLPClassifier

from revoca.ensemble.cubes import labelled_rows
from revoca.learners.closed_form import standardise
from revoca.learners.mlp import mlp


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("samples", "alpha", "epochs", "stops_early"),
    [(5, 0.1, 60, False), (37, 0.1, 20, False), (5, 0, 500, True), (37, 3, 500, True)],
)
def test_mlp_gives_scikit_learns_probabilities(samples, alpha, epochs, stops_early, monkeypatch):
    monkeypatch.setattr("revoca.learners.mlp.round_whole", lambda matrix, longest: matrix)
    features = clusters(0, samples=samples + 1).astype(np.float32)
    (train, labels), test = labelled_rows(features[:, 1:]), features[:, 0]
    plain = MLPClassifier(
        (20,), "tanh", alpha=alpha, learning_rate_init=0.01, max_iter=epochs, random_state=1
    )
    assert (plain.fit(train, labels).n_iter_ < epochs) == stops_early
    network = mlp(train, labels, seed=1, hidden_units=20, alpha=alpha, learning_rate=0.01, epochs=epochs)
    # The inputs' last bits move scikit-learn's own answer by 6e-4 in a long run, and by 5e-5 in a short one.
    within = 1e-3 if stops_early else 1e-4
    np.testing.assert_allclose(network.probabilities(test), plain.predict_proba(test), atol=within)


def test_rounding_for_exact_products_hardly_changes_the_probabilities(monkeypatch):
    features = clusters(0)
    rows, labels = labelled_rows(features[:, 1:])
    train, test = standardise(rows, features[:, 0])
    settings = {"seed": 1, "hidden_units": 20, "alpha": 0.1, "learning_rate": 0.01, "epochs": 60}
    rounded = mlp(train, labels, **settings).probabilities(test)
    monkeypatch.setattr("revoca.learners.mlp.round_whole", lambda matrix, longest: matrix)
    np.testing.assert_allclose(rounded, mlp(train, labels, **settings).probabilities(test), atol=0.03)


def test_two_classes_are_learned_and_a_diverging_fit_is_refused():
    train, labels = labelled_rows(clusters(0, 2, noise=0.1).astype(np.float32))
    settings = {"seed": 0, "hidden_units": 20, "alpha": 0.1, "epochs": 30}
    probabilities = mlp(train, labels, learning_rate=0.01, **settings).probabilities(train)
    assert (probabilities[np.arange(len(train)), labels] > 0.9).all()
    with np.errstate(all="ignore"), pytest.raises(ValueError, match="learning_rate"):
        mlp(train, labels, learning_rate=1e38, **settings)
