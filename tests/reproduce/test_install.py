"""revoca installed as a package."""

import os
import re
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import numpy as np
import pytest
from doors import CUBES, door_config, new
from small_study import small_study
from workflows import ROOT, Workspace, tables

pytestmark = pytest.mark.reproduce

THREADED = [
    "extract_folds",
    "make_templates",
    "select_features",
    "train_members",
    "run_ensembles",
]
BLAS_KERNEL = ["OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"]  # without a machine's own, sums round differently


def install(folder, requirement):
    """A clean venv with revoca and only what it asks for, at the versions of the lock. Gives its command."""
    venv.create(folder, with_pip=True)
    pins = re.findall(r"(?m)^\w[^\\\n]*", (ROOT / "envs/requirements.txt").read_text())
    (folder / "pins.txt").write_text("\n".join(pins))
    subprocess.run(
        [folder / "bin/pip", "install", "--quiet", "-c", folder / "pins.txt", requirement], check=True
    )
    return folder / "bin/revoca"


def call(folder, *command, status=0):
    """Run with no venv on PATH, and nothing of the checkout in reach."""
    folder.mkdir(exist_ok=True)
    kernel = {name: os.environ[name] for name in BLAS_KERNEL if name in os.environ}
    variables = {"PATH": "/usr/bin:/bin", "HOME": str(Path.home()), **kernel}
    assert subprocess.run(command, cwd=folder, env=variables).returncode == status, command


def score_and_recognise(revoca, folder):
    """The smallest scorecard, and a recogniser that tells Ann from a stranger."""
    folder.mkdir()
    config = door_config(folder, cubes={"iris": CUBES["iris"]}, transforms=["biohashing"], effort="quick")
    space = Workspace(folder).configure(config)
    call(folder, revoca, "run", "scorecard", "--cores", "1", "--configfile", "study.yaml")
    assert "BioHashing" in (space.results / "scorecard.html").read_text("utf-8")

    for name, samples in {"enrolled": new(0), "ann": new(0, 3), "stranger": new(1, 3)}.items():
        np.save(folder / name, samples["iris"])
    key = ["--key-file", "door.key"]
    call(folder, revoca, "build", "study.yaml", "door", *key)
    call(folder, revoca, "enrol", "door", "ann", "--iris", "enrolled.npy", *key)
    call(folder, revoca, "verify", "door", "ann", "--iris", "ann.npy", *key)
    call(folder, revoca, "verify", "door", "ann", "--iris", "stranger.npy", *key, status=1)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    [wheel] = folder.glob("*.whl")
    return wheel


@pytest.fixture(scope="module")
def from_wheel(wheel, tmp_path_factory):
    return install(tmp_path_factory.mktemp("venv"), wheel)


def test_the_wheel_holds_no_corpus(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert sorted(Path(name).name for name in names if "/resources/" in name) == [
        "README.md",
        "speechocean.csv",
    ]
    assert not [name for name in names if "/results/" in name or "/.snakemake/" in name]
    assert wheel.stat().st_size < 1e6


def test_the_wheel_gives_the_same_bytes_on_two_cores_in_another_folder(from_wheel, reference, tmp_path):
    study = small_study(tmp_path / "my study")
    where = ["--directory", "my study", "--configfile", "my study/study.yaml"]
    threads = [f"{rule}=2" for rule in THREADED]  # a study this small would give each of them one
    call(tmp_path, from_wheel, "run", "--cores", "2", *where, "--set-threads", *threads)
    assert tables(study.results) == tables(reference.results)
    call(tmp_path, from_wheel, "compare", reference.results, study.results)


def test_the_wheel_runs_a_scorecard_and_a_recogniser(from_wheel, tmp_path):
    score_and_recognise(from_wheel, tmp_path / "my door")


def test_an_install_from_git_runs_a_scorecard_and_a_recogniser(tmp_path):
    """It installs the last commit, not the working tree."""
    revoca, folder = install(tmp_path / "venv", f"git+{ROOT.as_uri()}"), tmp_path / "empty folder"
    score_and_recognise(revoca, tmp_path / "my door")
    call(folder, revoca, "run", "-n", "--quiet")  # it finds the demo's config
    call(folder, revoca, "init")
    call(folder, revoca, "check", "config.yaml")
