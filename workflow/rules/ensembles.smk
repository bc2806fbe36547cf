from revoca.ensemble.scenarios import modality_sets, transform_sets

SCENARIOS = [
    f"{modalities}.{transforms}"
    for modalities in modality_sets(MODALITIES)
    for transforms in transform_sets(TRANSFORMS[1:], STUDY.combinations)
]
ENSEMBLE_JOBS = {}  # the scenarios of each
for scenario in SCENARIOS:
    ENSEMBLE_JOBS.setdefault(ensemble_job(scenario), []).append(scenario)
ENSEMBLE_FILES = expand(f"{WORK}/ensembles/{{batch}}.npz", batch=ENSEMBLE_JOBS)


rule select_features:
    """GA 2's masks, one for each member."""
    input:
        [f"{WORK}/templates/{name}.{{transform}}.npz" for name in JOB_MODALITIES],
    output:
        [f"{WORK}/masks/{name}.{{transform}}.npz" for name in JOB_MODALITIES],
    log:
        f"{OUT}/logs/select_features/{DATASET_JOB}.log",
    benchmark:
        f"{OUT}/benchmarks/select_features/{DATASET_JOB}.tsv"
    conda:
        "../../envs/compute.yaml"
    threads: threads_of(WORKLOAD.templates)
    resources:
        mem_mb=memory_of(WORKLOAD.templates),
    params:
        code=code("select_features"),
        settings=SETTINGS["select_features"],
    script:
        "../../scripts/select_features.py"


rule train_members:
    """Each learner trained on each mask, with the controls of Tables 1 and 2."""
    input:
        templates=rules.select_features.input,
        masks=rules.select_features.output,
    output:
        [f"{WORK}/members/{name}.{{transform}}.npz" for name in JOB_MODALITIES],
    log:
        f"{OUT}/logs/train_members/{DATASET_JOB}.log",
    benchmark:
        f"{OUT}/benchmarks/train_members/{DATASET_JOB}.tsv"
    conda:
        "../../envs/compute.yaml"
    threads: threads_of(WORKLOAD.outputs)
    resources:
        mem_mb=memory_of(WORKLOAD.outputs),
    params:
        code=code("train_members"),
        settings=SETTINGS["train_members"],
    script:
        "../../scripts/train_members.py"


rule run_ensembles:
    """GA 3 and the combiners, for every structure, size and fold of some scenarios."""
    input:
        members_of,
    output:
        decisions=f"{WORK}/ensembles/{{batch}}.npz",
        weights=f"{WORK}/weights/{{batch}}.npz",
    log:
        f"{OUT}/logs/run_ensembles/{{batch}}.log",
    benchmark:
        f"{OUT}/benchmarks/run_ensembles/{{batch}}.tsv"
    conda:
        "../../envs/compute.yaml"
    threads: WORKLOAD.ensembles().threads
    resources:
        mem_mb=WORKLOAD.ensembles().mem_mb,
    params:
        code=code("run_ensembles"),
        scenarios=lambda wildcards: ENSEMBLE_JOBS[wildcards.batch],
        settings=SETTINGS["run_ensembles"],
    script:
        "../../scripts/run_ensembles.py"


rule ensembles:
    input:
        ENSEMBLE_FILES,
