from functools import partial

import numpy as np

from revoca.io.storage import read_arrays, write_arrays
from revoca.pipeline.job import names_of, running
from revoca.studies.identification.ensembles import run_ensembles

output = snakemake.output
# Once glibc has freed a block this large, it keeps smaller ones for reuse (M_MMAP_THRESHOLD in mallopt(3)).
# Otherwise each ensemble's arrays are fresh pages, which the kernel must clear.
np.empty(16_000_000, np.uint8)

with running(snakemake) as job:
    members = {names_of(path): read_arrays(path) for path in snakemake.input}
    for decisions_path, weights_path in zip(output.decisions, output.weights, strict=True):
        names = names_of(decisions_path)
        each = partial(job.map, what=f"ensembles of {names[0]}")
        decisions, weights = run_ensembles(members, names, **snakemake.params.settings, each=each)
        write_arrays(decisions_path, decisions)
        write_arrays(weights_path, weights)
