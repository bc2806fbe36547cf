"""Where the workflow's files are, and the environment variables that its jobs are given."""

from pathlib import Path

LIBRARY = Path(__file__).parents[1]
# A wheel carries the workflow inside the package; an editable install finds it in the checkout.
HOME = LIBRARY / "bundle" if (LIBRARY / "bundle").is_dir() else LIBRARY.parents[1]
SNAKEFILE = HOME / "workflow" / "Snakefile"
QUIET = "REVOCA_QUIET"  # keep off the terminal
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "NUMBA_NUM_THREADS": "1"}
