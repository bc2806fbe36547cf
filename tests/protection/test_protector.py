"""Keys, and every scheme as a protector."""

import hashlib
import hmac
import logging

import numpy as np
import pytest
from made_up import people
from scipy import stats
from sklearn.exceptions import NotFittedError

from revoca.ensemble.cubes import labelled_rows
from revoca.evaluation.matcher import under_keys
from revoca.evaluation.pairs import Pairs, renumber
from revoca.io.storage import read_arrays, write_arrays
from revoca.protection import BioConvolving, BioHashing, IoMGRP, Key, Scheme, SchemeProtector, Whitened
from revoca.protection.base.population import Population
from revoca.protection.registry import BUILT_IN, build_protector, is_scheme

KEY, OTHER = Key(bytes(range(32))), Key(bytes(32))
QUICK = {"biohashing": {"population": 6, "generations": 2}}
SCHEMES = [name for name, path in BUILT_IN.items() if is_scheme({"scheme": path})]
TRAIN, NEW = np.split(people(0.2, subjects=30, length=64), [24])


def test_a_key_never_shows(caplog):
    logging.warning("%s %r", KEY, [KEY])
    assert caplog.messages == ["Key(<hidden>) [Key(<hidden>)]"]
    with pytest.raises(ValueError, match="32 bytes") as refusal:
        Key(b"hunter2")
    assert "hunter2" not in str(refusal.value)


def test_keys_and_streams_are_hmac_and_shake_256():
    assert KEY.derive("ann", 3, b"\x01").secret == hmac.digest(KEY.secret, b'["ann", "3", "01"]', "sha256")
    stream = KEY.stream()
    for call in range(2):
        digest = hashlib.shake_256(KEY.secret + call.to_bytes(8)).digest(16)
        words = [int.from_bytes(digest[at : at + 8], "little") for at in (0, 8)]
        assert stream.random(2).tolist() == [((word >> 12) + 0.5) / 2**52 for word in words]


def test_a_stream_gives_known_answers():
    stream = KEY.stream()
    np.testing.assert_allclose(
        stream.standard_normal(2), [0.15769271709955202, 1.4760156098149808], rtol=1e-12
    )
    assert stream.choice(10, 4, replace=False).tolist() == [4, 7, 5, 1]


def test_a_stream_has_the_distributions_and_shapes_of_numpys():
    stream = KEY.stream()
    assert stats.kstest(stream.standard_normal((50, 40)).ravel(), "norm").pvalue > 0.01
    assert stats.kstest(stream.uniform(-1, 3, 2000), "uniform", (-1, 4)).pvalue > 0.01
    assert np.ndim(stream.random()) == 0 and stream.uniform([0, 10], 20).shape == (2,)
    assert set(stream.choice([-1, 1], 50)) == {-1, 1}


@pytest.mark.parametrize("whiten", [False, True])
@pytest.mark.parametrize("name", SCHEMES)
def test_a_stored_protector_enrols_and_matches_under_new_keys_with_no_training_set(name, whiten, tmp_path):
    spec = {"scheme": BUILT_IN[name], "options": QUICK.get(name, {}), "whiten": whiten}
    fitted = build_protector(spec, 0).fit(*labelled_rows(TRAIN))
    records = [fitted.enrol(samples[:3], KEY, None) for samples in NEW]
    write_arrays(tmp_path / "learned.npz", fitted.learned())
    loaded = build_protector(spec, 1).restore(dict(read_arrays(tmp_path / "learned.npz")))
    scores = loaded.match(NEW[:, 3], records, KEY)
    np.testing.assert_array_equal(scores, fitted.match(NEW[:, 3], records, KEY))
    assert scores.argmax(axis=1).tolist() == list(range(len(NEW)))
    renewed = [loaded.enrol(NEW[0, :3], KEY.derive(n), None)["template"] for n in range(3)]
    assert all(np.array_equal(template, records[0]["template"]) for template in renewed) == (
        name == "original"
    )


@pytest.mark.parametrize("name", SCHEMES)
def test_a_built_in_scheme_draws_nothing_from_numpys_generator(name):
    protector = build_protector({"scheme": BUILT_IN[name], "options": QUICK.get(name, {})}, 0)
    protector.fit(*labelled_rows(TRAIN))
    stream = KEY.stream()
    protector.scheme.fit_with(*labelled_rows(TRAIN), stream, protector.once_)
    assert stream.bit_generator.state == KEY.stream().bit_generator.state


def test_a_users_scheme_gets_a_whole_generator_a_number_and_subjects():
    class Mine(Scheme):
        def learn(self, X, y, rng):
            self.order_ = rng.spawn(2)[1].permutation(X.shape[1])
            self.signs_ = np.random.RandomState(self.key).choice([-1, 1], X.shape[1])
            self.mean_, self.subjects_ = X.mean(axis=0), len(set(y))

        def protect(self, X):
            return (X - self.mean_)[:, self.order_] * self.signs_

    protector = SchemeProtector(Mine()).fit(*labelled_rows(TRAIN))
    np.testing.assert_allclose(protector.under(KEY).mean_, TRAIN.mean(axis=(0, 1)))
    assert protector.under(KEY).subjects_ > 100
    record = protector.enrol(NEW[0, :1], KEY, None)
    assert (
        protector.match(NEW[0, 1:], [record], KEY).min()
        > 0.8
        > protector.match(NEW[0], [record], OTHER).max()
    )


def test_stand_ins_keep_the_spread_between_and_within_subjects():
    drawn = Population().fit(*labelled_rows(people(0.5, 400, 20, 3))).draw(4000, 2, np.random.default_rng(0))
    first, second = drawn[::2], drawn[1::2]
    assert (first - second).var() / 2 == pytest.approx(0.25, rel=0.1)
    assert first.var() == pytest.approx(1.25, rel=0.1)


def test_lone_samples_do_not_hide_the_spread_within_subjects():
    X, y = labelled_rows(people(1, 2000, 10, 3))
    kept = (y < 100) | (np.arange(len(y)) % 10 == 0)
    drawn = Population().fit(X[kept], y[kept]).draw(4000, 2, np.random.default_rng(0))
    assert [(drawn[::2] - drawn[1::2]).var() / 2, drawn.var()] == pytest.approx([1, 2], rel=0.15)


def test_ga_1s_cuts_are_kept_as_quantiles_for_every_key():
    protector = SchemeProtector(BioHashing(population=8, generations=2)).fit(*labelled_rows(people(3)))
    shares = np.diff(protector.once_["quantiles"], prepend=0, append=1)
    assert not np.allclose(shares, 0.25, atol=0.02)
    for key in KEY, OTHER:
        scheme = protector.under(key)
        templates = scheme.transform(protector.stand_ins_)
        np.testing.assert_allclose(
            [np.mean(templates == level) for level in scheme.levels_], shares, atol=0.01
        )


@pytest.mark.parametrize(
    ("scheme", "size"), [(BioHashing(variant="binary"), 8), (IoMGRP(), 150), (BioConvolving(), 224)]
)
def test_a_record_needs_the_bits_of_its_levels(scheme, size):
    protector = SchemeProtector(scheme).fit(*labelled_rows(TRAIN))
    assert protector.record_bytes(protector.enrol(NEW[0], KEY, None)) == size


def test_a_key_that_repeats_anothers_templates_is_passed_over():
    protector = SchemeProtector(BioConvolving()).fit(*labelled_rows(people(length=36)))
    assert len({int(protector.under(m.key).bounds_[0]) for m in under_keys(protector, KEY, 3)}) == 3


@pytest.mark.parametrize("change", [{"key": 99}, {"scheme__hashes": 5}])
def test_a_changed_setting_never_gives_the_old_templates(change):
    scheme = Whitened(scheme=IoMGRP()).fit(*labelled_rows(TRAIN)).set_params(**change)
    with pytest.raises(NotFittedError, match="call fit again"):
        scheme.transform(NEW[0])
    assert len(scheme.fit(*labelled_rows(TRAIN)).transform(NEW[0])) == 5


@pytest.mark.parametrize("block", [1, 7, 128])
def test_blocks_give_the_scores_of_the_whole_matrix(block):
    rng = np.random.default_rng(0)
    matrix, (left, right) = rng.standard_normal((30, 30)), rng.integers(30, size=(2, 400))
    np.testing.assert_allclose(
        Pairs(left, right, block).score(lambda a, b: matrix[np.ix_(a, b)]), matrix[left, right], atol=1e-12
    )


@pytest.mark.parametrize(("size", "span"), [(0, 1), (1, 1), (200, 300), (200, 10**9)])
def test_renumbering_is_numpys_unique(size, span):
    positions = np.random.default_rng(0).integers(7, 7 + span, size=size, dtype=np.int32)
    np.testing.assert_equal(renumber(positions), np.unique(positions, return_inverse=True))
