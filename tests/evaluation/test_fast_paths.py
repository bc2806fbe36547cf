import numpy as np
import pytest
from made_up import dataset_of, people

from revoca.evaluation import matcher
from revoca.protection import BioHashing, IoMGRP, MLPHash, SchemeProtector


@pytest.mark.parametrize("enrol", [1, 2])
@pytest.mark.parametrize("scheme", [BioHashing(variant="binary"), MLPHash(), IoMGRP(hashes=10)])
def test_protecting_each_sample_once_gives_the_scores_of_enrol_and_match(scheme, enrol, monkeypatch):
    for name, small in {"_VALUES_HELD": 1, "_FEWEST_HELD": 5, "_ROWS_AT_A_TIME": 7}.items():
        monkeypatch.setattr(matcher, name, small)
    dataset = dataset_of(people(subjects=15), enrol=enrol)
    keyed, *_ = matcher.fit_matchers("mine", SchemeProtector(scheme), dataset, keys=2, seed=0)
    X, group, protector = dataset.features[0], dataset.protocols[0].eval, keyed[0].protector
    for fitted, scores in zip(keyed, matcher.score_under_keys(keyed, X, group), strict=True):
        records = [protector.enrol(X[rows], fitted.key, fitted.key.stream()) for rows in group.references]
        expected = protector.match(X, records, fitted.key)[group.trials.row, group.trials.record]
        np.testing.assert_allclose(scores, expected, atol=1e-11)
