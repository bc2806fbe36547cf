from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from revoca.config.fusion import Fusion, ScoreSet
from revoca.evaluation.runs import Runs
from revoca.io.scores.sets import load_scores
from revoca.names import PAPER_TRANSFORMS
from revoca.protocol.trials import Trials
from revoca.studies.fusion.experiment import Experiment, Task
from revoca.studies.fusion.groups import own_groups
from revoca.studies.fusion.results import model_files, result_tables

SMALL = Fusion(repeats=1, seeds=3, resamples=100, search={"population": 10, "iterations": 5, "sweep": 101})


def grid(separations, subjects=120):
    probe, reference = np.indices((subjects, subjects)).reshape(2, -1)
    return Trials(
        probe, reference, np.random.default_rng(0).normal(np.outer(probe == reference, separations))
    )


def experiment(trials, matchers=("a", "b"), settings=SMALL, failure=None):
    plan = {"matchers": list(matchers), "groups": [matchers], "distances": [], "failure": failure}
    return Experiment("x", Runs.of_file(trials, 0, settings.repeats, 0), settings=settings, seed=0, **plan)


def run(study):
    findings = list(map(study.run, study.tasks))
    return result_tables("x", study, findings), dict(model_files(study, findings))


def test_no_test_score_reaches_a_model():
    trials = grid([2, 1])
    tested = experiment(trials).runs[0].eval.subjects
    touched = np.isin(trials.probe, tested) | np.isin(trials.reference, tested)
    changed = replace(trials, scores=np.where(touched[:, None], 5 - trials.scores, trials.scores))
    (before, models), (after, same_models) = run(experiment(trials)), run(experiment(changed))
    assert models == same_models
    pd.testing.assert_frame_equal(before["searches"], after["searches"])
    assert not before["rates"].equals(after["rates"])


def test_scores_that_know_nothing_give_chance_and_no_gain():
    tables, _ = run(experiment(grid([0, 0])))
    assert tables["eers"].query("split == 'test'")["eer_percent"].between(35, 65).all()
    assert tables["contrasts"].query("claim <= 'F3'")["p"].min() > 0.01


def test_a_real_gain_is_found_and_intervals_hold_the_known_error():
    tables, _ = run(experiment(grid([1.5] * 4, 300), "abcd"))
    gain = tables["contrasts"].query("claim == 'F1' and a == 'sum'").iloc[0]
    assert gain["low"] > 0 and gain["p"] < 0.001
    rate = tables["rates"].query("method == 'sum' and measure == 'eer'").iloc[0]
    assert rate["low"] < 6.68 < rate["high"]  # the normal tail at half of 1.5 * sqrt(4)


def test_groups_stay_bounded():
    assert [len(group) for group in own_groups(["face", "voice"], PAPER_TRANSFORMS)] == [3, 3, 2, 2, 2, 6]
    assert len(own_groups(["face", "voice"], [*PAPER_TRANSFORMS, *"abcdefghij"])) == 8
    assert own_groups(["face"], ["biohashing"]) == []


def test_bssr1_gives_the_reference_errors_and_the_hybrid_finds_the_optimum(shared_data):
    scores = load_scores("x", ScoreSet(format="matrices", path="bssr1", failure=-1), shared_data).scores
    trials = scores.trials
    study = experiment(trials, scores.matchers, Fusion(repeats=1, resamples=100), failure=-1)
    alone = [study.run(task).tables["eers"][0]["eer_percent"][0] for task in study.tasks[:4]]
    assert alone == pytest.approx([4.447, 5.803, 8.389, 4.886], abs=0.01)
    for pair in [("face-G", "finger-right"), ("face-C", "finger-left")]:
        runs = study.run(Task(pair, "tanh")).tables["searches"][0].query("method == 'ga-pso'")
        assert (runs["train_eer_percent"] <= runs["optimum_percent"] + 0.05).sum() >= 19


def test_the_study_rejects_the_trials_that_its_saved_model_does():
    """Matcher b shares a's noise, so its weight is negative. It fails on a tenth of the tested trials."""
    clean = grid([3, 0])
    clean = replace(clean, scores=clean.scores + 3 * grid([0]).scores[::-1])
    tested = np.isin(clean.probe, experiment(clean).runs[0].eval.subjects)
    scores = clean.scores.copy()
    scores[tested & ~clean.genuine & (clean.reference % 10 == 0), 1] = np.nan
    errors = [
        run(experiment(trials))[0]["eers"].query("method == 'logistic' and split == 'test'")["eer_percent"]
        for trials in (clean, replace(clean, scores=scores))
    ]
    assert errors[1].item() <= errors[0].item() + 0.5

    scores[~tested & clean.genuine & (clean.probe % 4 == 0), 1] = np.nan  # and on many training owners
    eers = run(experiment(replace(clean, scores=scores)))[0]["eers"]
    assert eers.query("method == 'logistic' and split == 'train'")["eer_percent"].item() > 20
