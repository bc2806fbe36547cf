from revoca.config.fusion import Fusion
from revoca.evaluation.fusion import fusion_seed
from revoca.evaluation.runs import Runs
from revoca.io.storage import read_arrays, write_json, write_table
from revoca.pipeline.job import running
from revoca.pipeline.stored import read_datasets
from revoca.protection.registry import build_protector
from revoca.protocol.trials import Trials
from revoca.studies.fusion.experiment import Experiment
from revoca.studies.fusion.own_scores import own_runs
from revoca.studies.fusion.results import model_files, result_tables, summary

name, params, given, output = snakemake.wildcards.scores, snakemake.params, snakemake.input, snakemake.output

with running(snakemake) as job:
    settings, plan = Fusion(**params.settings), params.plan
    if given.datasets:
        datasets = read_datasets(given.datasets)
        protectors = {transform: build_protector(spec, 0) for transform, spec in plan["schemes"].items()}
        matchers, runs, alone = own_runs(
            datasets, protectors, enrol=plan["enrol"], keys=plan["keys"], seed=params.seed
        )
    else:
        file, alone = read_arrays(given.scores), {}
        matchers, trials = file["matchers"].tolist(), Trials(file["probe"], file["reference"], file["values"])
        runs = Runs.of_file(trials, int(file["training"]), settings.repeats, fusion_seed(params.seed, name))
    experiment = Experiment(
        name,
        runs,
        matchers=matchers,
        groups=plan["fuse"] if given.datasets else plan["fuse"] or [matchers],
        distances=plan["distances"],
        failure=plan["failure"],
        settings=settings,
        seed=params.seed,
        alone=alone,
    )
    findings = list(job.map(experiment.run, experiment.tasks, "matchers and groups"))
    for table, rows in result_tables(name, experiment, findings).items():
        write_table(output[table], rows)
    write_json(output.models, dict(model_files(experiment, findings)))
    write_json(output.summary, summary(experiment, findings))
