from pathlib import Path

import pandas as pd

from revoca.io.storage import read_arrays, read_table
from revoca.pipeline.job import running
from revoca.pipeline.stored import read_datasets
from revoca.report.scorecard.stored import write_tables
from revoca.studies.privacy.summary import AUDIT_NUMBERS, LINK_NUMBERS, select
from revoca.studies.scorecard.gather import tabulate
from revoca.studies.scorecard.measure import Measured
from revoca.studies.scorecard.notes import on_splits

given, params = snakemake.input, snakemake.params

with running(snakemake):
    variants = list(map(tuple, params.variants))
    measured = {
        variant: Measured.from_arrays(read_arrays(path))
        for variant, path in zip(variants, given.measured, strict=True)
    }
    audits = select((read_table(path, AUDIT_NUMBERS) for path in given.audits), variants)
    groups = {modality: pd.DataFrame(columns) for modality, columns in params.groups.items()}
    tables = tabulate(measured, audits, groups, params.resamples, params.seed)
    tables["links"] = select((read_table(path, LINK_NUMBERS) for path in given.links), variants)
    splits = list(map(on_splits, read_datasets(given.datasets)))
    write_tables(Path(snakemake.output.timings).parent, tables, {"splits": splits, "warnings": []})
