"""What the scorecard's page claims of forgeries."""

import pandas as pd
import pytest

from revoca.report.scorecard.section import _promises

COLUMNS = ["attack", "value", "low", "high"]
ON_FEW, ON_MANY = ("climb", 0.5, 0.05, 0.95), ("regression", 0.4, 0.35, 0.45)


@pytest.mark.parametrize(
    ("rows", "rank", "verdicts"),
    [
        ([], "beaten", []),
        ([ON_FEW], "beaten", ["inconclusive"]),
        ([ON_FEW, ON_MANY], "beaten", ["contradicted"]),
        ([ON_FEW, ON_MANY], "no verdict", []),  # as when it tells nobody apart
    ],
)
def test_a_higher_but_unsure_rate_does_not_hide_an_attack_that_a_scheme_fell_to(rows, rank, verdicts):
    system = {"modalities": "face", "transforms": "mine", "setting": "", "records": 1}
    attacks = pd.DataFrame(rows, columns=COLUMNS).assign(measure="accepted_same_sample", baseline=0.01)
    summary = pd.DataFrame([system | {"verdict": rank}])
    assert [claim.verdict for claim in _promises(attacks.assign(**system), summary)] == verdicts
