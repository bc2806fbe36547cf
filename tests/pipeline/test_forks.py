import os
import signal
from contextlib import nullcontext
from subprocess import CalledProcessError

import pytest

from revoca.pipeline.forks import Forks


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the text of a script, in a folder from which it can import."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    forks = Forks()

    def run(text, variables=None, watch=nullcontext):
        (tmp_path / "script.py").write_text(text)
        forks.run("script.py", variables or {}, watch)

    run.close = forks.close
    yield run
    forks.close()


def test_scripts_share_their_imports_and_nothing_that_they_do(run, tmp_path, capfd):
    (tmp_path / "slow.py").write_text("print('imported', flush=True)\nseen = []")
    script = "import os, slow\nslow.seen.append(os.environ.get('JOB'))\nprint(slow.seen)"
    run(script, {"JOB": "first"})
    run(script)
    assert capfd.readouterr().out == "imported\n['first']\n[None]\n"


def test_the_watcher_gets_the_scripts_own_process(run, capfd):
    watched = []
    run("import os\nprint(os.getpid())", watch=lambda pid: nullcontext(watched.append(pid)))
    assert watched == [int(capfd.readouterr().out)]


def test_after_closing_a_script_gets_the_new_variables_and_the_new_code(run, tmp_path, monkeypatch, capfd):
    for word in "old", "newer":
        (tmp_path / "words.py").write_text(f"WORD = {word!r}")
        monkeypatch.setenv("LATER", word)
        run("import os, words\nprint(words.WORD, os.environ['LATER'])")
        run.close()
    assert capfd.readouterr().out == "old old\nnewer newer\n"


@pytest.mark.parametrize(
    ("script", "status", "said"),
    [
        ("raise SystemExit(3)", 3, ""),
        ("import absent", 1, "No module named 'absent'"),
        ("1 +", 1, "SyntaxError"),
        ("import os\nos.kill(os.getpid(), 9)", -signal.SIGKILL, ""),
        ("import os\nos.kill(os.getppid(), 9)", 1, ""),
    ],
    ids=["exit", "import", "syntax", "killed", "server killed"],
)
def test_a_failure_is_reported_and_the_next_script_runs(run, capfd, script, status, said):
    with pytest.raises(CalledProcessError) as failure:
        run(script)
    run("print('well')")
    printed = capfd.readouterr()
    assert failure.value.returncode == status and said in printed.err and printed.out == "well\n"
