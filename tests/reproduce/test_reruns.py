"""Change one thing, and pay only for what depends on it. Each check but the last is a dry run."""

import os
import shutil
import subprocess
import sys

import pytest
from small_study import SEARCH, SMALL, small_study
from workflows import tables

pytestmark = pytest.mark.reproduce

COSTLY = ("acquire_", "extract_", "make_templates", "select_features", "train_members")
FIGURES = ("draw_", "plot_")
CLOSING = {"write_report", "write_provenance", "all"}
NAME_KERNELS = """
import numpy, threadpoolctl
numpy.ones((64, 64)) @ numpy.ones((64, 64))
print(*{pool.get("architecture") for pool in threadpoolctl.threadpool_info()} - {None})
"""


def of(plan, *rules):
    return {job for job in plan if job.startswith(rules)}


def datasets(modalities, transforms):
    rules = "make_templates", "select_features", "train_members"
    return {f"{r} {m} {t}" for r in rules for m in modalities for t in transforms}


def from_the_samples(modality):
    return {
        f"{rule} {modality}" for rule in ("acquire_samples", "extract_folds", "extract_splits")
    } | datasets([modality], ["original", "biohashing"])


def edit(study, module, line="EDITED = True"):
    with (study.source / "src/revoca" / module).open("a") as file:
        print(line, file=file)


def test_a_finished_study_has_nothing_to_do_when_moved_or_given_more_cores(finished):
    assert finished.plan() == set()
    assert "Nothing to be done" in finished.run(cores=2)


def test_a_ga3_setting_reruns_neither_features_nor_members(finished):
    everything = finished.plan("--forceall")
    plan = finished.configure(SMALL | {"ga3": SEARCH | {"generations": 4}}).plan()
    assert of(plan, *COSTLY, "run_ensembles") == of(everything, "run_ensembles") != set()


def test_a_feature_setting_reruns_only_its_modality(finished):
    plan = finished.configure(SMALL | {"features": {"voice": {"mixtures": 8, "coefficients": 13}}}).plan()
    assert of(plan, *COSTLY) == from_the_samples("voice")
    assert not of(plan, "run_ensembles face ")


def test_a_new_transform_leaves_the_others_alone(finished):
    plan = finished.configure(SMALL | {"transforms": ["biohashing", "interpolation"]}).plan()
    assert of(plan, *COSTLY) == datasets(["face", "voice"], ["interpolation"])
    assert all("interpolation" in job for job in of(plan, "run_ensembles"))


def test_the_code_of_figures_redraws_only_figures_and_the_report(finished):
    edit(finished, "report/style.py")
    plan = finished.plan()
    assert plan - of(plan, *FIGURES) == CLOSING
    assert of(plan, *FIGURES) == of(finished.plan("--forceall"), *FIGURES) != set()


@pytest.mark.parametrize(
    ("module", "jobs"),
    [
        ("features/voice.py", from_the_samples("voice")),
        ("protection/biohashing.py", datasets(["face", "voice"], ["original", "biohashing"])),
        ("fusion/weights.py", set()),
    ],
)
def test_a_library_module_reruns_the_jobs_that_import_it(finished, module, jobs):
    edit(finished, module)
    plan = finished.plan()
    assert of(plan, *COSTLY) == jobs and of(plan, "fuse_scores")


def test_comments_unused_code_and_file_times_rerun_nothing(finished):
    edit(finished, "features/voice.py", "# a comment")
    edit(finished, "cli/compare.py")
    (finished.folder / "AR/M-001-01.bmp").touch()
    assert finished.plan() == set()


def test_another_version_of_a_package_reruns_the_jobs_that_import_it(finished):
    record = finished.source / "src/python_speech_features-0.7.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: python_speech_features\nVersion: 0.7\n")
    plan = finished.plan()
    assert of(plan, *COSTLY) == from_the_samples("voice")
    assert "record_versions data" in plan


@pytest.mark.parametrize("change", ["add", "remove", "replace"])
def test_a_sample_file_reruns_only_its_modality(finished, change):
    speaker = finished.folder / "TIMIT/TRAIN/DR1/FAAA0"
    if change == "remove":
        (speaker / "SX1.WAV").unlink()
    else:  # with an old file time, as from an archive
        shutil.copy2(speaker / "SA1.WAV", speaker / {"add": "SI1.WAV", "replace": "SX1.WAV"}[change])
    plan = finished.plan()
    assert of(plan, *COSTLY) == from_the_samples("voice")
    assert not of(plan, "run_ensembles face ")


def test_a_score_file_reruns_no_identification(finished):
    with (finished.folder / "scores.csv").open("a") as file:
        file.write("20,20,1.5,2.5\n")
    plan = finished.plan()
    assert plan > CLOSING and not of(plan, *COSTLY, "run_ensembles")


def test_one_modality_and_transform_can_be_redone_alone(finished):
    target = "results/small/work/members/face.biohashing.npz"
    plan = finished.plan(target, "--forcerun", "results/small/work/templates/face.biohashing.npz")
    assert plan == datasets(["face"], ["biohashing"])


def blas_kernel(variables):
    """The kernel that NumPy's BLAS runs under these variables, or "" if it names none or cannot run it."""
    command = [sys.executable, "-c", NAME_KERNELS]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True).stdout.strip()


def test_another_blas_kernel_gives_the_same_bytes(reference, tmp_path):
    other = "Sandybridge" if blas_kernel({}) == "Haswell" else "Haswell"
    variables = {"OPENBLAS_CORETYPE": other}
    if blas_kernel(variables) != other:
        pytest.skip(f"OpenBLAS's {other} kernel cannot be chosen with this processor and this NumPy")
    study = small_study(tmp_path, environment=variables)
    study.run()
    assert tables(study.results) == tables(reference.results)
