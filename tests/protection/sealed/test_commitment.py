import numpy as np
import pytest
from argon2.low_level import Type, hash_secret_raw
from scipy.special import log_ndtr

from revoca.errors import InputError
from revoca.protection.base.keys import Key
from revoca.protection.protector_contract import check_protector
from revoca.protection.sealed import Sealed
from revoca.protection.sealed.commitment import log_ratios

KEY, TRAITS = Key.from_seed(1), (128, 192)


def people(subjects=12, noise=0.6, length=320):
    """Four samples each, from a stream that is the same on every machine."""
    stream, y = Key.from_seed(0).stream(), np.arange(4 * subjects) // 4
    return stream.standard_normal((subjects, length))[y] + noise * stream.standard_normal((len(y), length)), y


def fitted(X, y, **options):
    return Sealed(**options).fit_joined(np.split(X[8:], TRAITS[:1], axis=1), y[8:])


def salts():
    return Key.from_seed(2).stream()


def test_known_answer():
    X, y = people()
    record = fitted(X, y, bits=48).enrol(X[:3], KEY, salts())
    assert (record["version"], record["bits"]) == (1, 48)
    assert record["salt"].tobytes().hex() == "950a3dacddc77da1fb73afde74114bb7"
    assert (
        record["syndrome"].tobytes().hex()
        == "ab0648deae37e6b96ff60d04dcfdfdf64f5b98137aca513e69733c1a4c183c34507f"
    )
    assert (
        record["digest"].tobytes().hex() == "febf110bd65a8916dee9c27cdeaba707a32ee81d2dabee68ff35d491507fa776"
    )


def test_the_digest_is_argon2id_of_the_word_at_a_real_cost():
    X, y = people()
    sealed = fitted(X, y)
    record = sealed.enrol(X[:3], KEY, salts())
    word = np.packbits(sealed.word(X[:3], record["salt"], KEY)).tobytes()
    salt = KEY.derive("sealed", "digest", record["salt"].tobytes()).secret
    assert record["digest"].tobytes() == hash_secret_raw(word, salt, 2, 19456, 1, 32, Type.ID)


def test_a_study_decides_as_the_slow_hash_does():
    X, y = people()
    real = fitted(X, y)
    fast = real.for_study()
    probes = X[3] + np.linspace(0, 2.5, 8)[:, None] * Key.from_seed(3).stream().standard_normal((8, 320))
    slow_record, fast_record = (sealed.enrol(X[:3], KEY, salts()) for sealed in (real, fast))
    decisions = real.match(probes, [slow_record], KEY)
    assert 0 < decisions.sum() < len(probes)
    assert np.array_equal(decisions, fast.match(probes, [fast_record], KEY))
    assert np.array_equal(slow_record["syndrome"], fast_record["syndrome"])
    assert real.record_bytes(slow_record) == fast.record_bytes(fast_record)
    with pytest.raises(InputError, match="its version is 0"):
        real.match(probes, [fast_record], KEY)


@pytest.mark.parametrize("length", [100, 128, 192, 320, 700])
def test_a_record_opens_to_its_owner_and_key_alone(length):
    X, y = people(noise=0.3, length=length)
    sealed = Sealed(32).fit(X[8:], y[8:]).for_study()
    records = sealed.enrol_all([X[:3], X[4:7]], KEY, salts())
    assert np.array_equal(sealed.match(X, records, KEY), y[:, None] == [0, 1])
    assert not sealed.match(X, records, Key.from_seed(9)).any()


def test_each_record_has_its_own_orthonormal_rotation():
    X, y = people()
    sealed = fitted(X, y).for_study()
    records = sealed.enrol_all([X[:3]] * 2, KEY, salts())
    first, second = (sealed.rotate(np.eye(320), record["salt"], KEY) for record in records)
    assert np.allclose(first.T @ first, np.eye(320))
    assert np.abs(first.T @ second).max() < 0.35
    assert 0.4 < np.mean(sealed.syndrome(records[0]) != sealed.syndrome(records[1])) < 0.6


def test_the_scale_of_a_trait_does_not_matter():
    X, y = people()
    louder = X * np.repeat([1, 1000], TRAITS)
    assert np.allclose(fitted(X, y).space_.embed(X), fitted(louder, y).space_.embed(louder))


def test_ratios_are_near_the_exact_ones():
    z = np.random.default_rng(0).standard_normal((1, 320))
    t = 0.75 * z / np.sqrt(np.mean(z**2) * (1 - 0.75**2))
    assert np.allclose(log_ratios(z, 0.75), log_ndtr(t) - log_ndtr(-t), rtol=0.08)


@pytest.mark.parametrize("bits", [0, 257, 4.5, "48"])
def test_bad_bits_are_refused(bits):
    with pytest.raises(ValueError, match="bits must be a whole number"):
        Sealed(bits).check_options()


def test_bad_samples_and_foreign_records_are_refused():
    X, y = people()
    sealed = fitted(X, y, bits=48).for_study()
    record = sealed.enrol(X[:3], KEY, salts())
    for bad in (X[0], X[:0], X[:, 1:], X * np.nan):
        with pytest.raises(ValueError, match="expected finite features"):
            sealed.enrol(bad, KEY, salts())
    with pytest.raises(InputError, match="nothing to seal"):
        sealed.enrol(sealed.space_.mean_[None], KEY, salts())
    with pytest.raises(InputError, match="other than 49 bits"):
        fitted(X, y, bits=49).for_study().match(X, [record], KEY)
    with pytest.raises(InputError, match="not a sealed record"):
        sealed.match(X, [{"template": X[0]}], KEY)


def test_features_undo_the_embedding():
    X, y = people()
    space = fitted(X + 5, y).space_
    assert np.allclose(space.embed(space.features(space.embed(X))), space.embed(X))


def test_it_keeps_the_contract():
    check_protector(Sealed())
