import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import paired_cosine_distances

from revoca.attacks import Stolen
from revoca.attacks.prior import Prior
from revoca.attacks.regression import regress, ridge
from revoca.protection import (
    BioConvolving,
    BioHashing,
    Interpolation,
    IoMGRP,
    IoMURP,
    Key,
    MLPHash,
    SchemeProtector,
    Whitened,
)
from revoca.protection.base.population import Population


def attack(scheme, length=100):
    """The targets' features, their templates, and the direct inverse's first guess."""
    known, targets = np.split(np.random.default_rng(0).standard_normal((220, length)), [200])
    templates = scheme.fit(known, np.arange(200) // 4).transform(targets)
    return targets, templates, scheme.reconstructions(templates)[0]


@pytest.mark.parametrize(
    ("scheme", "length"),
    [
        *((BioConvolving(key), length) for key in range(4) for length in (100, 360)),
        (Interpolation(), 360),
        (BioHashing(variant="quartiles"), 100),
        (BioHashing(variant="binary", fraction=0.5), 100),
        (Whitened(scheme=Interpolation()), 100),
    ],
)
def test_an_exact_inverse_gives_the_same_template(scheme, length):
    _, templates, guesses = attack(scheme, length)
    np.testing.assert_allclose(scheme.transform(guesses), templates, atol=1e-5)


@pytest.mark.parametrize("scheme", [BioConvolving(), BioConvolving(segments=3)])
def test_factoring_copes_with_padding_and_more_segments(scheme):
    _, templates, guesses = attack(scheme, 512)
    assert np.mean(np.abs(scheme.transform(guesses) - templates) < 1e-5) > 0.6


@pytest.mark.parametrize(
    "scheme", [IoMGRP(window=4), IoMURP(window=4), IoMURP(order=3, hashes=50, window=4), MLPHash()]
)
def test_a_search_gives_nearly_the_same_code(scheme):
    _, templates, guesses = attack(scheme)
    assert np.mean(scheme.transform(guesses) == templates) > 0.7


def test_transposing_sign_bits_gives_the_cosine_that_theory_does():
    targets, _, guesses = attack(BioHashing(variant="binary"))
    assert 1 - paired_cosine_distances(targets, guesses).mean() == pytest.approx(np.sqrt(2 / np.pi), abs=0.02)


def test_a_subclass_inherits_its_parents_attack_unless_it_drops_it_or_brings_its_own():
    X = np.random.default_rng(0).standard_normal((5, 12))
    heir = type("Heir", (Interpolation,), {"learn": lambda *given: Interpolation.learn(*given)})().fit(X)
    np.testing.assert_array_equal(heir.reconstructions(X), Interpolation().fit(X).reconstructions(X))
    plain = type("Plain", (Interpolation,), {"invert": None, "count_keys": None})().fit(X)
    assert plain.reconstructions(X) is None
    assert np.isnan(plain.distinct_keys())
    own = type("Own", (Interpolation,), {"invert": lambda _, t: -t, "count_keys": lambda _: 10**400})().fit(X)
    np.testing.assert_array_equal(own.reconstructions(X), [-X])
    assert own.distinct_keys() == 2**256


@pytest.mark.parametrize(("length", "segments"), [(12, 2), (100, 2), (100, 3)])
def test_bioconvolving_has_as_many_keys_as_can_be_drawn(length, segments):
    X, rng, scheme = np.ones((2, length)), np.random.default_rng(0), BioConvolving(segments=segments)
    drawn = set()
    for _ in range(500):
        scheme.learn(X, None, rng)
        drawn.add(tuple(scheme.bounds_))
    assert scheme.count_keys() == len(drawn)


@pytest.mark.parametrize("shape", [(30, 8), (8, 30)])
def test_ridge_is_scikit_learns(shape):
    rng = np.random.default_rng(0)
    X, Y = rng.standard_normal(shape), rng.standard_normal((shape[0], 3))
    for penalty, weights in zip([0.1, 5], ridge(X, Y, [0.1, 5]), strict=True):
        np.testing.assert_allclose(weights, Ridge(penalty, fit_intercept=False).fit(X, Y).coef_.T)


def test_the_regression_attack_is_scikit_learns_ridge_on_standardised_templates():
    rng = np.random.default_rng(0)
    X = 5 + rng.standard_normal((60, 20)) * np.arange(1, 21)
    protector = SchemeProtector(BioHashing(variant="quartiles")).fit(X, np.arange(60))
    prior, keys = Prior.of_features(X, rng), [Key.from_seed(0), Key.from_seed(1)]

    features = prior.examples(2200)
    codes, stolen = (
        np.hstack([protector.under(key).protect(rows) for key in keys]) for rows in (features, X)
    )
    codes, stolen = codes / codes.std(axis=0), stolen / codes.std(axis=0)
    fits = [Ridge(2000 * penalty).fit(codes[200:], features[200:]) for penalty in (1e-7, 1e-3, 1e-1, 1)]
    best = min(fits, key=lambda fit: np.square(fit.predict(codes[:200]) - features[:200]).sum())

    people = [[Stolen(protector, protector.enrol(x[None], key, rng), key) for key in keys] for x in X]
    np.testing.assert_allclose(regress(people, prior), best.predict(stolen), atol=0.01)


def test_the_prior_shrinks_as_far_as_unseen_people_need():
    rng = np.random.default_rng(0)
    few, y = rng.standard_normal((8, 40)).repeat(20, axis=0), np.arange(160) // 20
    related = rng.standard_normal((160, 3)) @ rng.standard_normal((3, 40))
    for X, spread in ((few, 5), (related, 200)):  # eight people's samples show no structure but by chance
        X += 0.1 * rng.standard_normal(X.shape)
        prior = Prior(X, y, (), X.mean(axis=0), rng)
        condition = np.linalg.cond(prior.covariance / np.outer(prior.spread, prior.spread))
        assert (condition < spread) == (X is few)


@pytest.mark.parametrize("subjects", [None, np.arange(30) // 3])
def test_lookalikes_are_a_mean_a_person_and_a_sample(subjects):
    known = Population().fit(np.random.default_rng(0).standard_normal((30, 4)).cumsum(axis=1), subjects)
    rng = np.random.default_rng(1)
    people, samples = (
        factors[0] * rng.standard_normal((count, 4)) + rng.standard_normal((count, 4)) @ factors[1:]
        for factors, count in ((known.between_, 5), (known.within_, 10))
    )
    expected = known.mean_ + np.repeat(people, 2, axis=0) + samples
    np.testing.assert_array_equal(known.draw(5, 2, np.random.default_rng(1)), expected)


def test_lookalikes_of_white_features_do_not_hang_on_rounding():
    for seed in range(20):
        noise = np.random.default_rng(seed).standard_normal((70, 17))
        white = np.linalg.qr(noise - noise.mean(axis=0))[0]
        drawn = [
            Population().fit(known).draw(5, 1, np.random.default_rng(0))
            for known in (white, white + 1e-15 * noise)
        ]
        np.testing.assert_allclose(*drawn, atol=1e-9)


def test_lookalikes_keep_the_mean_and_most_of_the_covariance():
    rng = np.random.default_rng(0)
    known = 3 + rng.standard_normal((2000, 2)) @ [[2, 1], [0, 1]]
    drawn = Population().fit(known).draw(50_000, 1, rng)
    np.testing.assert_allclose(drawn.mean(axis=0), known.mean(axis=0), atol=0.03)
    np.testing.assert_allclose(np.cov(drawn.T), np.cov(known.T) * [[1, 0.9], [0.9, 1]], rtol=0.03)
