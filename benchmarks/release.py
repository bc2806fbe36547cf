"""The CPU time of one study at HEAD and at release fe81f52, run side by side on one core. It needs Linux.

    python benchmarks/release.py FOLDER PAIRS [SNAKEMAKE ARGUMENTS]

FOLDER must be new. It gets a copy of each commit, and `usage.py` can then be run on the results in these.
The two share a core so that both meet the same load: on a virtual machine, two cores can differ by a fifth.
Times include Snakemake's own. The first pair compiles its kernels, as after an install. Later pairs do not.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from pairs import spread

COMMITS = "fe81f52", "HEAD"


def export(commit, folder):
    folder.mkdir(parents=True)
    archive = subprocess.check_output(["git", "archive", commit], cwd=Path(__file__).parents[1])
    subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
    return folder.resolve()


def start(checkout, arguments):
    for earlier in "results", ".snakemake":
        shutil.rmtree(checkout / earlier, ignore_errors=True)
    with (checkout / "snakemake.log").open("w") as log:
        command = [sys.executable, "-m", "snakemake", "--cores", "1", *arguments]
        variables = os.environ | {"PYTHONPATH": str(checkout / "src")}
        return subprocess.Popen(command, cwd=checkout, env=variables, stdout=log, stderr=log)


def seconds(process):
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("A run failed: see its snakemake.log")
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    folder, pairs, *arguments = sys.argv[1:]
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    checkouts, ratios = [export(commit, Path(folder) / commit) for commit in COMMITS], []
    for _ in range(int(pairs)):
        old, new = map(seconds, [start(checkout, arguments) for checkout in checkouts])
        ratios.append(new / old)
        print(f"release {old:.0f} s, HEAD {new:.0f} s: {new / old:.2f} times the CPU", flush=True)
    if ratios[1:]:
        print("With the kernels compiled:", spread(ratios[1:]))
