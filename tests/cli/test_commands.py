import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from revoca.cli import main
from revoca.config.study import load_study


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_init_writes_a_config_that_passes_the_check_and_that_run_accepts():
    assert main(["init"]) == 0
    assert main(["check", "config.yaml"]) == 0
    command = [Path(sys.executable).with_name("revoca"), "run", "-n", "--configfile", "config.yaml"]
    assert "results/mine/report.html" in subprocess.check_output(command, text=True, stderr=subprocess.STDOUT)


def test_the_examples_in_the_config_are_valid_once_uncommented():
    main(["init"])
    text = re.sub(r"(?m)^( *)# (?= *\w+:)", r"\1", Path("config.yaml").read_text())
    study = load_study(yaml.safe_load(text))
    assert list(study.modalities) == ["face", "voice", "iris"]
    assert study.scores and study.pairing == "id" and study.ga3.generations == 200


def test_run_names_a_config_file_that_is_not_there(capsys):
    assert main(["run", "--cores", "1", "--configfile", "nope.yaml", "--config", "seed=1"]) == 2
    assert "no config file nope.yaml" in capsys.readouterr().err


def test_init_never_overwrites(capsys):
    Path("config.yaml").write_text("mine")
    assert main(["init"]) == 2
    assert "exists already" in capsys.readouterr().err
    assert Path("config.yaml").read_text() == "mine"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        (b"", "should hold `key: value` lines"),
        (b"modalities:\n\tface: {}", "line 2"),
        (b"modalities:\n  face: {}\n  face: {}", "line 3: 'face' is given twice"),
        (b"study: caf\xe9", "is not valid YAML"),
        (b"\xef\xbb\xbfsubjcts: 20", "did you mean 'subjects'"),
    ],
)
def test_check_names_what_is_wrong_with_the_config_itself(capsys, content, message):
    if content is not None:
        Path("study.yaml").write_bytes(content)
    assert main(["check", "study.yaml"]) == 2
    assert message in capsys.readouterr().err


def test_check_takes_the_overrides_that_run_takes(capsys):
    main(["init"])
    assert (
        main(["check", "config.yaml", "--config", "subjects=5", "modalities={iris: {format: vectors}}"]) == 2
    )
    assert "modalities.iris" in capsys.readouterr().err
    assert (
        main(["check", "config.yaml", "--config", "subjects=5", "modalities={face: {format: synthetic}}"])
        == 0
    )
    printed = capsys.readouterr().out
    assert "Ready: 5 subjects" in printed and "voice: synthetic" in printed
    assert main(["check", "config.yaml", "--config", "subjects"]) == 2
    assert "KEY=VALUE" in capsys.readouterr().err
