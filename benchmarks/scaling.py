"""Whole Snakemake runs: growth with the number of subjects, and the gain from a second core.

    python benchmarks/scaling.py subjects [SNAKEMAKE ARGUMENTS]
    python benchmarks/scaling.py list
    python benchmarks/scaling.py cores [SNAKEMAKE ARGUMENTS]

`subjects` runs seeded vectors of 100 and of 1,000 subjects at `effort: quick`. Folds, datasets and structures
only repeat the same work, so it runs one fold, two datasets and mixed ensembles. `cores` needs an idle
machine. `list` runs the scorecard of three schemes on a made-up list of VoxCeleb1-E's size, and on a tenth.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from pairs import PAIRS, spread
from usage import usage

SNAKEFILE = Path(__file__).parents[1] / "Snakefile"


def run(folder, cores, *arguments):
    command = [sys.executable, "-m", "snakemake", "--snakefile", SNAKEFILE, "--directory", folder]
    command += ["--quiet", "all", "--cores", str(cores)]
    start = time.perf_counter()
    subprocess.run([*command, *arguments], check=True)
    return time.perf_counter() - start


def growth(folder, *arguments):
    tables = []
    for subjects in 100, 1000:
        rng = np.random.default_rng(0)
        vectors = rng.normal(size=(subjects, 1, 360)) + 2.5 * rng.normal(size=(subjects, 7, 360))
        np.savez(
            folder / f"{subjects}.npz",
            subjects=np.arange(subjects).repeat(7),
            vectors=vectors.reshape(-1, 360),
        )
        config = {
            "study": str(subjects),
            "effort": "quick",
            "folds": 1,
            "transforms": ["biohashing"],
            "ensembles": {"structures": ["mixed"]},
            "modalities": {"trait": {"format": "vectors", "path": f"{subjects}.npz"}},
        }
        (folder / "config.json").write_text(json.dumps(config))
        run(folder, 1, *arguments, "--configfile", folder / "config.json")
        tables.append(usage(folder / "results" / str(subjects)))
    return tables


def trial_list(folder, *arguments):
    tables = []
    for share in 0.1, 1:
        speakers, clips, trials = (round(share * size) for size in (1251, 145_000, 580_000))
        rng = np.random.default_rng(0)
        speaker = np.sort(
            np.r_[np.arange(speakers).repeat(2), rng.integers(speakers, size=clips - 2 * speakers)]
        )
        vectors = rng.normal(size=(speakers, 256))[speaker] + 2 * rng.normal(size=(clips, 256))
        names = np.array([f"id{own}/video/{clip}.wav" for clip, own in enumerate(speaker)])
        np.savez(folder / "voice.npz", subjects=speaker, samples=names, vectors=vectors.astype(np.float32))
        first, starts, counts = (
            np.arange(trials) % clips,
            np.searchsorted(speaker, speaker),
            np.bincount(speaker)[speaker],
        )
        mate = starts[first] + (first - starts[first] + rng.integers(1, counts[first])) % counts[first]
        second = np.where(np.arange(trials) // clips % 2, mate, rng.integers(clips, size=trials))
        pairs = np.unique(np.c_[first, second][first != second], axis=0)
        lines = (f"{int(speaker[a] == speaker[b])} {names[a]} {names[b]}\n" for a, b in pairs)
        (folder / "list.txt").write_text("".join(lines))
        voice = {
            "format": "vectors",
            "path": "voice.npz",
            "trials": {"format": "voxceleb", "path": "list.txt"},
        }
        config = {
            "study": str(trials),
            "stages": ["scorecard"],
            "effort": "quick",
            "protocol": {"keys": 2},
            "transforms": ["biohashing", "interpolation", "iom-grp"],
            "modalities": {"voice": voice},
        }
        (folder / "config.json").write_text(json.dumps(config))
        before = sum(os.times()[2:4])
        run(folder, 1, *arguments, "--configfile", folder / "config.json")
        tables.append(usage(folder / "results" / str(trials)))
        tables[-1].loc["the whole run"] = tables[-1].max()
        tables[-1].loc["the whole run", "seconds"] = sum(os.times()[2:4]) - before  # with Snakemake's own
        print(f"{len(pairs):,} trials", file=sys.stderr)
    return tables


def compare(pairs):
    small, large = (pd.concat(side).groupby("rule").median() for side in zip(*pairs, strict=True))
    print("| Rule | CPU, small (s) | Large | Growth | Memory, small (MB) | Large | Declared |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for rule, (_, seconds, megabytes, declared) in large.sort_values("seconds")[::-1].iterrows():
        ratios = [second.seconds[rule] / max(first.seconds[rule], 0.1) for first, second in pairs]
        times = f"{small.seconds[rule]:.1f} | {seconds:.1f} | {spread(ratios)}"
        print(f"| `{rule}` | {times} | {small.megabytes[rule]:.0f} | {megabytes:.0f} | {declared:.0f} |")


def one_core_and_two(folder, *arguments):
    return [run(folder / str(cores), cores, *arguments) for cores in (1, 2)]


def speed_up(pairs):
    one, two = np.median(pairs, axis=0)
    print(f"One core {one:.0f} s, two cores {two:.0f} s: {spread([a / b for a, b in pairs])} times as fast")


def in_scratch(measure, arguments):
    with tempfile.TemporaryDirectory() as scratch:
        return measure(Path(scratch), *arguments)


if __name__ == "__main__":
    measure, report = {
        "subjects": (growth, compare),
        "list": (trial_list, compare),
        "cores": (one_core_and_two, speed_up),
    }[sys.argv[1]]
    report([in_scratch(measure, sys.argv[2:]) for _ in range(PAIRS)])
