from revoca.config.protocol import ProtocolSettings
from revoca.evaluation.dataset import Dataset
from revoca.io.storage import write_arrays
from revoca.names import transform_of
from revoca.pipeline.job import running
from revoca.pipeline.stored import read_datasets
from revoca.protection.registry import build_protector
from revoca.studies.scorecard.measure import Settings, measure

params = snakemake.params

with running(snakemake):
    datasets, protocol = read_datasets(snakemake.input), ProtocolSettings(**params.protocol)
    measured = measure(
        transform_of(snakemake.wildcards.variant),
        build_protector(params.scheme, 0),
        datasets,
        Dataset.joined(datasets, protocol.enrol) if params.joins else None,
        Settings(protocol, **params.settings),
    )
    write_arrays(snakemake.output.measured, measured.to_arrays())
