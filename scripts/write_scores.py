from revoca.evaluation.dataset import Dataset
from revoca.io.storage import atomic, read_arrays, table_text
from revoca.pipeline.job import running
from revoca.pipeline.stored import read_datasets
from revoca.studies.scorecard.gather import trial_scores
from revoca.studies.scorecard.measure import Measured

given, params = snakemake.input, snakemake.params

with running(snakemake):
    datasets = read_datasets(given.datasets)
    if params.joins:
        datasets.append(Dataset.joined(datasets, params.protocol["enrol"]))
    measured = Measured.from_arrays(read_arrays(given.measured))
    runs = trial_scores(measured, datasets, per_user=bool(snakemake.wildcards.per_user))
    with (
        atomic(snakemake.output.scores) as partial,
        partial.open("w", encoding="utf-8", newline="\n") as file,
    ):
        for number, rows in enumerate(runs):
            text = table_text(rows, digits=None)
            file.write(text.partition("\n")[2] if number else text)  # the header stands once
