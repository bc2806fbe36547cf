"""The named targets, the seed, Snakemake's own report, and use from another workflow."""

import numpy as np
import pytest
from small_study import SMALL
from workflows import Workspace, jobs_in

from revoca.io.storage import read_arrays, read_json

pytestmark = pytest.mark.reproduce

OUTER_WORKFLOW = """
module revoca:
    snakefile: "{snakefile}"
    config: config

use rule * from revoca as revoca_*

rule first_line:
    input: "results/small/tables/accuracy.csv", rules.revoca_all.input
    output: "header.txt"
    shell: "head -1 {{input[0]}} > {{output}}"
"""


@pytest.mark.parametrize(
    ("target", "needs", "spares"),
    [
        ("fusion", "extract_splits", "extract_folds"),
        ("privacy", "audit_privacy", "extract_folds"),
        ("features", "extract_folds", "make_templates"),
        ("templates", "make_templates", "select_features"),
        ("ensembles", "run_ensembles", "compute_statistics"),
        ("statistics", "compute_statistics", "draw_identification"),
        ("figures", "draw_identification", "write_report"),
        ("report", "write_report", "write_provenance"),
    ],
)
def test_a_target_runs_its_own_stage_and_no_other(reference, target, needs, spares):
    rules = {job.split()[0] for job in jobs_in((reference.folder / f"{target}.txt").read_text())}
    assert needs in rules and spares not in rules


def test_the_scorecard_needs_no_identification(finished):
    rules = {job.split()[0] for job in finished.plan("scorecard", "--forceall")}
    assert "measure_scheme" in rules and "extract_folds" not in rules


def test_a_large_study_has_a_job_for_each_modality(tmp_path):
    modalities = {name: {"format": "synthetic"} for name in ("face", "voice")}
    plan = Workspace(tmp_path).configure({"subjects": 200, "modalities": modalities}).plan("ensembles")
    assert {"extract_folds face", "train_members voice original", "run_ensembles face+voice.original"} <= plan


def test_a_brief_study_runs_the_papers_ensembles_in_one_job(tmp_path):
    transforms = ["biohashing", "interpolation", "bioconvolving", "bloom-filter"]
    config = {"effort": "quick", "subjects": 20, "modalities": {"face": {"format": "synthetic"}}}
    plan = Workspace(tmp_path).configure(config | {"transforms": transforms}).plan("ensembles")
    jobs = {job.split()[1] for job in plan if job.startswith("run_ensembles")}
    assert jobs == {"bioconvolving+biohashing+interpolation", "bloom-filter"}


def test_another_seed_gives_other_keys(finished, reference):
    """The features are held as they were, so only the keys can change the templates."""
    templates = "work/templates/face.biohashing.npz"
    finished.configure(SMALL | {"seed": 1}).run(
        f"results/small/{templates}", "--allowed-rules", "make_templates"
    )
    ours, theirs = (read_arrays(study.results / templates)["train0"] for study in (finished, reference))
    assert abs(np.corrcoef((ours - ours.mean(0)).ravel(), (theirs - theirs.mean(0)).ravel())[0, 1]) < 0.4


def test_provenance_holds_the_config_the_versions_and_the_digests(reference):
    record = read_json(reference.results / "provenance.json")
    assert record["config"]["ga3"]["population"] == 6 and record["config"]["members"]["epochs"] == 60
    assert record["versions"]["compute"]["numpy"] == np.__version__
    assert {"scripts/run_ensembles.py", "transforms/biohashing"} <= record["code"]["parts"].keys()
    assert record["inputs"]["modalities"].keys() == {"face", "voice"}
    assert record["inputs"]["scores"].keys() == {"lab"}


def test_snakemakes_own_report_holds_every_figure(finished):
    finished.run("--report", "snakemake.html")
    page = (finished.folder / "snakemake.html").read_text()
    figures = [path.name for path in finished.results.glob("figures/*.png")]
    assert figures and [name for name in figures if name not in page] == []


def test_another_workflow_can_use_this_one_as_a_module(finished):
    (finished.folder / "Snakefile").write_text(OUTER_WORKFLOW.format(snakefile=finished.source / "Snakefile"))
    (finished.results / "tables/accuracy.csv").unlink()
    outer = Workspace(finished.folder, finished.folder, {"PYTHONPATH": str(finished.source / "src")})
    assert "revoca_compute_statistics" in outer.run("first_line")
    assert (finished.folder / "header.txt").read_text().startswith("modalities,transforms,")
