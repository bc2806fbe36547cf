from functools import partial

from revoca.io.storage import read_arrays, write_arrays
from revoca.learned import nested
from revoca.pipeline.job import names_of, running
from revoca.studies.identification.ensembles import run_ensembles

params = snakemake.params
with running(snakemake) as job:
    members = {names_of(path): read_arrays(path) for path in snakemake.input}
    decisions, weights = {}, {}
    for scenario in params.scenarios:
        each = partial(job.map, what=f"ensembles of {scenario}")
        decided, weighed = run_ensembles(members, tuple(scenario.split(".")), **params.settings, each=each)
        decisions |= nested(scenario, decided)
        weights |= nested(scenario, weighed)
    write_arrays(snakemake.output.decisions, decisions)
    write_arrays(snakemake.output.weights, weights)
