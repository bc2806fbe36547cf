import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from revoca.errors import InputError
from revoca.fusion import ScoreFusion
from revoca.fusion.normalisation import hampel
from revoca.metrics import eer
from revoca.names import METHODS

RNG = np.random.default_rng(0)
# The second matcher is noise on a far larger scale.
GENUINE, IMPOSTOR = RNG.normal([3, 50], [1, 20], (200, 2)), RNG.normal([0, 50], [1, 20], (3000, 2))
EXAMPLES = re.findall(
    r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/fusion.md").read_text(), re.S
)


def fitted(method="ga-pso", genuine=GENUINE, impostor=IMPOSTOR, **options):
    return ScoreFusion(method, **options).fit(genuine=genuine, impostor=impostor)


def error(model):
    return eer(genuine=model.fuse(GENUINE), impostor=model.fuse(IMPOSTOR))


def test_hampel_estimates_ignore_outliers():
    clean = np.random.default_rng(1).normal(10, 2, 5000)
    centre, scale = hampel(np.r_[clean, np.full(100, 1e6)])
    assert centre == pytest.approx(10, abs=0.1)
    assert 1.4 < scale < 2


@pytest.mark.parametrize("method", ["ga", "pso", "ga-pso", "random", "sweep", "logistic"])
def test_weights_favour_the_matcher_that_knows_something(method):
    model = fitted(method)
    assert model.weights_[0] > 3 * abs(model.weights_[1])
    assert error(model) < error(fitted("sum")) - 0.03
    assert model.accept(IMPOSTOR).mean() == pytest.approx(error(model), abs=0.001)
    assert method == "logistic" or model.weights_.sum() == pytest.approx(1)


@pytest.mark.parametrize("normalisation", ["tanh", "minmax", "zscore"])
@pytest.mark.parametrize("method", METHODS)
def test_json_holds_all_that_another_system_needs(method, normalisation):
    options = {"distances": ["m2"], "failure": -1, "search": {"iterations": 2}}
    model = fitted(method, normalisation=normalisation, **options)
    trials = np.r_[GENUINE[:5], [[-1, 40], [2, -1]]]
    assert np.array_equal(ScoreFusion.from_json(model.to_json()).fuse(trials), model.fuse(trials))
    documented = {}
    exec(EXAMPLES[1], documented)
    by_hand = [documented["fuse"](json.loads(model.to_json()), trial) for trial in trials]
    np.testing.assert_allclose(by_hand, model.fuse(trials))


def test_the_documented_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(EXAMPLES[0], {})
    assert ScoreFusion.from_json(Path("fusion.json").read_text()).accept([[4, 4], [0, 0]]).tolist() == [
        True,
        False,
    ]


@pytest.mark.parametrize("normalisation", ["tanh", "minmax", "zscore"])
def test_a_distance_gives_what_its_negative_gives(normalisation):
    plain = fitted("sum", normalisation=normalisation)
    turned = fitted(
        "sum", GENUINE * [-1, 1], IMPOSTOR * [-1, 1], normalisation=normalisation, distances=["m1"]
    )
    np.testing.assert_allclose(turned.fuse(GENUINE * [-1, 1]), plain.fuse(GENUINE))


def test_a_failure_stays_out_of_the_fit_and_takes_the_worst_training_score():
    options = {"normalisation": "zscore", "failure": -999}
    model = fitted("sum", np.r_[GENUINE, [[-999, -999]]], **options)
    assert np.array_equal(model.fuse(GENUINE), fitted("sum", **options).fuse(GENUINE))
    assert model.fuse([-999, 60]) == model.fuse([IMPOSTOR[:, 0].min(), 60])


@pytest.mark.parametrize("method", ["ga-pso", "logistic"])
def test_a_constant_matcher_does_no_harm(method):
    model = fitted(method, GENUINE * [1, 0], IMPOSTOR * [1, 0])
    fused = {"genuine": model.fuse(GENUINE * [1, 0]), "impostor": model.fuse(IMPOSTOR * [1, 0])}
    assert eer(**fused) == pytest.approx(eer(genuine=GENUINE[:, 0], impostor=IMPOSTOR[:, 0]))


def test_data_frames_are_read_by_column_name():
    genuine, impostor = (pd.DataFrame(side, columns=["face", "voice"]) for side in (GENUINE, IMPOSTOR))
    model = fitted("sum", genuine, impostor[["voice", "face"]])
    assert np.array_equal(
        model.fuse(genuine[["voice", "face"]].assign(note="x")), fitted("sum").fuse(GENUINE)
    )


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: fitted("hybrid"), "'hybrid' is not one of"),
        (lambda: fitted(distances=["face"]), "'face' is not one of m1, m2"),
        (lambda: fitted(genuine=GENUINE[:0]), "needs genuine and impostor scores"),
        (lambda: fitted("sum").fuse([[1, 2], [3, np.nan]]), "nan in row 1, for 'm2'"),
        (lambda: fitted("sum").fuse([[1, 2, 3]]), r"shape \(trials, 2\)"),
        (lambda: ScoreFusion.from_json('{"format": "revoca-fusion", "version": 2}'), "version 2"),
        (lambda: ScoreFusion.from_json("{}"), "lacks 'format'"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()


@pytest.mark.parametrize("wild", [-1e10, -3.4028235e38, 1e10])
@pytest.mark.parametrize("normalisation", ["tanh", "minmax", "zscore"])
@pytest.mark.parametrize("method", ["sum", "sweep", "logistic"])
def test_one_wild_score_decides_nothing(wild, normalisation, method):
    clean = fitted(method, normalisation=normalisation)
    model = fitted(method, impostor=np.r_[IMPOSTOR, [[wild, 50]]], normalisation=normalisation)
    assert json.loads(model.to_json())["matchers"][0] == json.loads(clean.to_json())["matchers"][0]
    assert error(model) == pytest.approx(error(clean), abs=0.005)


def test_a_heavy_tail_is_not_wild():
    heavy = np.exp(3 * IMPOSTOR[:, :1])
    model = fitted("sum", np.exp(3 * IMPOSTOR[:200, :1]), heavy, normalisation="minmax")
    assert model.fuse(heavy).max() == 1


def test_nan_is_a_failure_under_the_setting():
    model = fitted("sum", np.r_[GENUINE, [[np.nan, np.nan]]], missing="failure")
    assert np.array_equal(model.fuse(GENUINE), fitted("sum").fuse(GENUINE))
    assert model.fuse([np.nan, 60]) == model.fuse([IMPOSTOR[:, 0].min(), 60])


def test_whatever_has_names_is_read_by_name():
    model = fitted("logistic", matchers=["face", "voice"])
    trial = {"voice": 50.0, "face": 0.5}
    for given in (trial, pd.Series(trial), pd.DataFrame([trial]).to_records(), pd.Series([0.5, 50.0])):
        assert model.fuse(given) == model.fuse([0.5, 50.0])
    with pytest.raises(InputError, match="no column 'face'"):
        model.accept(pd.Series({"voice": 50.0, "iris": 0.5}))
    twice = pd.DataFrame(GENUINE[:, [0, 1, 1]], columns=["face", "voice", "face"])
    with pytest.raises(InputError, match="two columns 'face'"):
        model.fuse(twice)
    with pytest.raises(InputError, match="no matcher twice"):
        fitted("sum", twice, twice)


def test_a_clone_has_the_settings_and_no_fit():
    model = fitted("sum", distances=["m2"], search={"iterations": 2})
    assert clone(model).get_params() == model.get_params()
    for unfitted in (clone(model), model.set_params(method="max")):
        with pytest.raises(AttributeError, match="not fitted"):
            unfitted.fuse(GENUINE)


def test_a_model_opens_from_a_path(tmp_path):
    (tmp_path / "m.json").write_text(fitted("sum").to_json())
    assert ScoreFusion.from_json(tmp_path / "m.json").threshold_ == fitted("sum").threshold_
    with pytest.raises(InputError, match=r"pass pathlib\.Path"):
        ScoreFusion.from_json(str(tmp_path / "m.json"))


def test_rows_with_names_go_by_name_and_a_masked_score_is_missing():
    fusion = ScoreFusion("sum", matchers=["face", "voice"])
    fusion.fit(genuine=[[0.9, 70], [0.8, 90]], impostor=[[0.1, 20], [0.3, 10]])
    row, masked = {"voice": 80, "face": 0.2}, np.ma.masked_equal([[-1, 80]], -1)
    assert fusion.fuse([row, pd.Series(row)]).tolist() == fusion.fuse([[0.2, 80]] * 2).tolist()
    with pytest.raises(ValueError, match="unequal indexes"):
        fusion.fuse({"face": pd.Series([0.9, 0.1], ["a", "b"]), "voice": pd.Series([10, 90], ["b", "a"])})
    with pytest.raises(ValueError, match='missing="failure"'):
        fusion.fuse(masked)
    assert fusion.set_params(missing="failure").fuse(masked) == fusion.fuse([[np.nan, 80]])


def test_a_failure_never_helps_an_impostor_under_a_negative_weight():
    """The second matcher only shares the first one's noise, so the regression subtracts it."""
    noise = RNG.normal(size=(2, 2000, 1)) + 0.3 * RNG.normal(size=(2, 2000, 2))
    genuine, impostor = noise[0] + [2, 0.5], noise[1]
    model = fitted("logistic", genuine, impostor, failure=-99)
    assert model.weights_[1] < 0
    impostor[:, 1] = -99
    assert not model.accept(impostor).any()
    recipe = {}
    exec(next(code for code in EXAMPLES if "def fuse" in code), recipe)
    assert recipe["fuse"](json.loads(model.to_json()), impostor[0]) == model.fuse(impostor[0]) == -np.inf


def test_a_trial_with_no_score_at_all_is_refused():
    lenient = json.loads(fitted("sum").to_json()) | {"threshold": -1}
    model = ScoreFusion.from_json(json.dumps(lenient)).set_params(missing="failure")
    assert model.accept([[np.nan, np.nan], [np.nan, 50]]).tolist() == [False, True]
