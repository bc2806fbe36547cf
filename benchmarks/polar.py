"""CPU time of the compiled list decoder against the plain NumPy one that the tests hold it to.

python benchmarks/polar.py
"""

import sys
from pathlib import Path
from time import process_time

import numpy as np
from pairs import PAIRS, spread

from revoca.protection.sealed.polar import PolarCode

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from plain_polar import plain_decode

PATHS, PLAIN_PROBES, PROBES = 8, 5, 1000


def paired_run(code, rng):
    """Seconds for one decode, the plain way and then compiled."""
    ratios, syndrome = rng.standard_normal((PROBES, code.length)), rng.random(code.length - code.bits) < 0.5
    start = process_time()
    for own in ratios[:PLAIN_PROBES]:
        plain_decode(code, own, syndrome, PATHS)
    middle = process_time()
    code.decode(ratios, syndrome, PATHS)
    return (middle - start) / PLAIN_PROBES, (process_time() - middle) / PROBES


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    for length, bits in ((128, 28), (256, 48), (320, 64)):
        code = PolarCode(length, bits)
        plain, compiled = np.transpose([paired_run(code, rng) for _ in range(1 + PAIRS)][1:])  # one compiles
        times = f"{1e3 * np.median(plain):.1f} ms, {1e6 * np.median(compiled):.0f} us"
        print(f"({length}, {bits}): {times}, {spread(plain / compiled)} times")
