"""What the report says of a table whose meaning is known."""

import numpy as np
import pandas as pd
import pytest

from revoca.config.study import load_study
from revoca.io.storage import write_json, write_table
from revoca.report.blocks import Figure, Table
from revoca.report.privacy.section import section
from revoca.studies.privacy.plan import audited_transforms
from revoca.studies.privacy.summary import privacy_table, summarise
from revoca.studies.privacy.verdicts import UNATTACKED, marked_summary, verdicts

SETTINGS = {
    "privacy": {"keys": 3, "targets": 24, "calls": 8000, "guesses": 256},
    "protocol": {"fmr": 0.01, "keys": 5},
}


@pytest.fixture
def table():
    """Every attack is at its baseline, but for two clear forgeries and a doubtful one."""
    with_key = ["reconstruction_cosine", "accepted_same_sample", "accepted_after_renewal", "d_sys"]
    rows = [
        ("stolen", 0, "none", "eer"),
        *(("stolen", 1, attack, measure) for attack in ("inverse", "regression") for measure in with_key),
        ("stolen", 3, "several_keys", "reconstruction_cosine"),
        ("per-user", 1, "comparison", "d_sys"),
        ("per-user", 1, "replay", "accepted_after_renewal"),
    ]
    table = pd.DataFrame(
        [(name, *row) for name in ("original", "biohashing", "007") for row in rows],
        columns=["transforms", "keys", "records", "attack", "measure"],
    ).set_index(["transforms", "measure", "attack"])
    numbers = ["value", "low", "high", "baseline"]
    table[numbers] = 0.02
    table.loc[("biohashing", "accepted_same_sample", "regression"), numbers] = [0.9, 0.8, 1, 0.02]
    table.loc[("original", "accepted_same_sample", "inverse"), numbers] = [1, 1, 1, 0.02]
    table.loc[("007", "accepted_same_sample", "inverse"), numbers] = [0.3, 0.05, 0.6, 0.02]
    table = table.drop(("007", "reconstruction_cosine", "several_keys")).reset_index()
    return table.assign(modalities="voice", setting="")


def written(folder, table, faces):
    write_table(folder / "tables" / "privacy.csv", privacy_table(table))
    write_table(folder / "tables" / "privacy_summary.csv", marked_summary(table))
    write_table(folder / "tables" / "privacy_verdicts.csv", verdicts(table))
    write_table(folder / "tables" / "samples.csv", pd.DataFrame({"label": range(20)}))
    write_json(folder / "work" / "privacy" / "faces_shown.json", faces)
    return section(folder, SETTINGS)


def breaches(found):
    return next(block.cells for block in found.blocks if isinstance(block, Table))


def test_the_summary_keeps_the_strongest_attack(table):
    summary = summarise(table)
    assert summary["transforms"].tolist() == ["original", "biohashing", "007"]
    assert summary["accepted_same_sample"].tolist() == [1, 0.9, 0.3]
    np.testing.assert_array_equal(summary["cosine_several_keys"], [0.02, 0.02, np.nan])


def test_a_thief_with_the_key_also_runs_the_attacks_that_need_none(table):
    table.loc[table["attack"] == "comparison", ["value", "low", "high"]] = 0.9
    table.loc[(table["attack"] == "inverse") & (table["measure"] == "accepted_after_renewal"), "value"] = 0.5
    columns = ["d_sys_with_keys", "d_sys_without_keys", "renewal_with_key", "renewal_replay"]
    assert summarise(table).loc[1, columns].tolist() == [0.9, 0.9, 0.5, 0.02]


def test_a_scheme_falls_only_when_its_interval_clears_the_baseline(tmp_path, table):
    found = written(tmp_path, table, [])
    forged, *others = found.claims
    assert (forged.verdict, forged.tally) == ("partly contradicted", "1 against, 1 open")
    assert [(one.effect, one.interval, one.what) for one in forged.shown] == [
        ("30% of attempts accepted", "5% to 60%; chance gives 2%", "007, on voice"),
        ("90% of attempts accepted", "80% to 100%; chance gives 2%", "BioHashing, on voice"),
    ]
    assert [claim.verdict for claim in others] == ["inconclusive"] * 5
    assert breaches(found)[forged.text].tolist() == ["fell to inverse", "fell to regression", UNATTACKED]


def test_the_section_leads_with_a_table_that_marks_what_was_not_forged(tmp_path, table):
    found = written(tmp_path, table, [])
    assert found.lead[0].cells["Strongest attack"].tolist() == ["inverse", "inverse", UNATTACKED]
    assert "007 is not effectively attacked: it tells people apart" in found.lead[1].items[0]
    assert "8,000 vectors" in found.ran[1]


def test_a_matcher_near_chance_gets_no_verdict(tmp_path, table):
    table.loc[(table["transforms"] == "007") & (table["measure"] == "eer"), "value"] = 0.46
    found = written(tmp_path, table, [])
    assert (found.claims[0].verdict, found.claims[0].tally) == ("contradicted", "1 against")
    assert set(breaches(found).iloc[2, 2:]) == {"no verdict"}


@pytest.mark.parametrize("faces", [[], ["face"]])
def test_faces_are_shown_only_while_they_are_asked_for(tmp_path, table, faces):
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures" / "reconstructions.png").touch()
    shown = [block.png.stem for block in written(tmp_path, table, faces).blocks if isinstance(block, Figure)]
    assert ("reconstructions" in shown) == bool(faces)


def test_each_combination_is_audited_once():
    names = ["mlp-hash", "interpolation", "biohashing", "bioconvolving"]
    config = {"modalities": {"face": {"format": "synthetic"}}, "transforms": names}
    audited = audited_transforms(
        load_study(config | {"combinations": [names[1:], names[:2]]}), ["original", *names[::-1]]
    )
    together = ["bioconvolving+biohashing+interpolation", "interpolation+mlp-hash"]
    assert audited == ["original", *names[::-1], *together]
