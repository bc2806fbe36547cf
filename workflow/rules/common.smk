import os
import sys
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache
from itertools import product

from revoca.config.base import NAME_PATTERN
from revoca.config.files import read_config
from revoca.config.study import load_study
from revoca.errors import InputError
from revoca.io.storage import keep_private
from revoca.io.trial_lists import trial_list_files
from revoca.names import ALL_THREE, ORIGINAL, OWN_SCORES, PAPER_TRANSFORMS
from revoca.io.digests import digest, file_digest
from revoca.plugins import load_class
from revoca.pipeline.digests import class_digest, library_digest
from revoca.protection.registry import build_scheme, is_scheme
from revoca.recogniser.blueprint import Blueprint
from revoca.pipeline.archive import FIRST_MODEL
from revoca.studies.plan import feature_length


@contextmanager
def plain_errors():
    """Stop before any job with the message alone; Snakemake would add a traceback."""
    try:
        yield
    except InputError as error:
        sys.exit(f"revoca cannot run this study:\n{error}")


def code(script):
    """Return a digest of a script and of the library."""
    return digest([file_digest(HOME / "scripts" / f"{script}.py"), library_digest()])[:16]


def with_code(spec):
    """A transform's spec as a rule's `params`, which then follow a user's module too."""
    return spec | {"code": class_digest(spec["scheme"])}


def figure_files(*names):
    return [f"{OUT}/figures/{name}.{kind}" for name in names for kind in ("png", "pdf")]


def figure(name, category):
    """The PNG and PDF outputs of one figure. Its caption is workflow/report/<name>.rst."""
    png, pdf = figure_files(name)
    return {"png": report(png, caption=f"../report/{name}.rst", category=category), "pdf": pdf}


def modalities_of(wildcards):
    """Return the modalities of a job that takes JOB_MODALITIES."""
    return [wildcards.modality] if WORKLOAD.large else MODALITIES


def extraction(modality):
    """What a modality's extraction asks for, by the values in a picture, a long clip or a vector."""
    face, voice = STUDY.features.face, STUDY.features.voice
    values = {"face": face.width * face.height, "voice": voice.coefficients * 1000}
    return WORKLOAD.features(values.get(INPUTS.kind[modality]) or length(modality))


def acquisition(wildcards):
    return WORKLOAD.acquisition(extraction(wildcards.modality), network=wildcards.modality in NETWORKED)


def length(modality):
    return feature_length(STUDY, modality, INPUTS)


def sizes(modality, variant):
    """Return the length of the features, and the width of their templates under a transform."""
    features, spec = length(modality), SCHEMES[variant]
    return features, build_scheme(spec, 0).encoded_width(features) if is_scheme(spec) else features


def demands(step, wildcards):
    """Return what a job asks for on each of its modalities. `step` is a method of `Workload`."""
    return [step(*sizes(name, wildcards.transform)) for name in modalities_of(wildcards)]


def threads_of(step):
    return lambda wildcards: min(demand.threads for demand in demands(step, wildcards))


def memory_of(step):
    return lambda wildcards, threads: max(
        demand.mem_mb(wildcards, threads) for demand in demands(step, wildcards)
    )


def scoring_mb(modality, variant):
    return WORKLOAD.scoring(*sizes(modality, variant), STUDY.protocol.keys).mem_mb(None, 1)


def ran(stage, files):
    """The files of a stage, if the default target runs it."""
    return files if stage in PLAN.stages else []


def dataset_files(*modalities):
    return [f"{WORK}/features/{modality}.splits.npz" for modality in modalities]


def background_files(modality):
    """Return the table and the acquired samples of a modality's background corpus, if it has one."""
    return [f"{WORK}/background/{modality}.{kind}" for kind in ("csv", "npz") if modality in STUDY.background]


def needs(stage, files=()):
    """An input function that gives `files`, or stops with the reason why this config cannot run the stage."""

    def checked(wildcards):
        with plain_errors():
            if obstacle := STUDY.obstacle(stage):
                raise InputError(f"`{stage}` cannot run: {obstacle}")
            if stage == "fusion" and not PLAN.score_sets:
                raise InputError("`fusion` cannot run: no transform's templates are vectors")
        return list(files)

    return checked


@cache
def trial_list(modality):
    """A modality's trial list, with digests that stand for its files."""
    if trials := INPUTS.choice[modality]["source"]["trials"]:
        with plain_errors():
            files = trial_list_files(trials["format"], Path(trials["path"]))
        names = [f"{path.parent.name}/{path.name}" for path in files] if files[1:] else ["list"]
        return trials | {"digests": dict(zip(names, map(file_digest, files)))}


def recogniser_blueprint(wildcards):
    with plain_errors():
        blueprint = Blueprint.of(STUDY)
    transforms = {name: with_code(spec) for name, spec in blueprint.transforms.items()}
    return asdict(blueprint) | {"transforms": transforms}


# For ensembles.smk.


def ensemble_job(scenario):
    """Return the name of the job that runs a scenario, `<modalities>.<transforms>`."""
    transforms = scenario.partition(".")[2]
    # In a study as small as the demo, the paper's ensembles take little longer than a job takes to start.
    brief = STUDY.effort == "quick" and WORKLOAD.small and set(PAPER_TRANSFORMS) <= set(TRANSFORMS)
    if brief and set(transforms.split("+")) <= {ORIGINAL, *PAPER_TRANSFORMS}:
        return ALL_THREE
    return scenario if WORKLOAD.large else transforms


def members_of(wildcards):
    """Return the files of the members that a job's scenarios draw on."""
    sides = ([side.split("+") for side in name.split(".")] for name in ENSEMBLE_JOBS[wildcards.batch])
    datasets = sorted({dataset for both in sides for dataset in product(*both)})
    return [f"{WORK}/members/{modality}.{transform}.npz" for modality, transform in datasets]


# For fusion.smk.
def scored_from(wildcards):
    """A user's scores come with their trials. The study makes its own from its datasets."""
    if wildcards.scores == OWN_SCORES:
        return {"scores": [], "datasets": dataset_files(*MODALITIES)}
    return {"scores": f"{WORK}/scores/{wildcards.scores}.npz", "datasets": []}


def fusion_plan(wildcards):
    if wildcards.scores != OWN_SCORES:
        return STUDY.scores[wildcards.scores].model_dump(include={"fuse", "distances", "failure"})
    return {
        "schemes": {name: SCHEMES[name] for name in TRANSFORMS},
        "enrol": STUDY.protocol.enrol,
        "keys": STUDY.protocol.keys,
        "fuse": own_groups(MODALITIES, TRANSFORMS[1:]),
        "distances": [],
        "failure": None,
    }


def fusion_mb(wildcards, input, threads):
    if wildcards.scores != OWN_SCORES:
        return round(500 + (1.5 + 2 * threads) * input.size_mb)
    scoring = max(scoring_mb(modality, name) for modality in MODALITIES for name in TRANSFORMS)
    scores_mb = 8e-6 * min(WORKLOAD.samples**2 / 3, 2e6) * STUDY.protocol.keys * len(DATASETS)
    return round(scoring + input.size_mb + 3.5 * scores_mb)


# For privacy.smk.
def audit_files(entries, pattern="{}.csv"):
    """Return the outputs of the jobs that audit these entries."""
    jobs = dict.fromkeys(ALL_THREE if entry in BATCHED else entry for entry in entries)
    return [f"{WORK}/privacy/{pattern.format(job)}" for job in jobs]


def audit_variants(entries):
    """Return the `transforms` and `setting` of each entry."""
    return [[transform_of(entry), PLAN.settings.get(entry, "")] for entry in entries]


def audit_entries(wildcards):
    """Return what one job audits: for each entry its setting, and the specs of what is stored together."""
    return [
        {
            "setting": PLAN.settings.get(entry, ""),
            "specs": {transform_of(name): SCHEMES[name] for name in entry.split("+")},
        }
        for entry in (BATCHED if wildcards.entry in BATCHED else [wildcards.entry])
    ]


with plain_errors():
    for path in map(Path, workflow.config_settings.configfiles):
        if path.suffix in (".yaml", ".yml"):
            read_config(path)  # Snakemake has read it too, but lets a repeated key pass
    STUDY = load_study(config)

OUT = f"results/{STUDY.study}"
WORK = f"{OUT}/work"
MODALITIES = list(STUDY.modalities)
# An input of each job that has no other: see revoca.pipeline.stamp.
STAMP = f".snakemake/revoca/{STUDY.study}.stamp"
# An input of each job that writes a result, and so could overwrite another run's: see archive.smk.
ARCHIVED = f"{WORK}/archived.txt"

# Results hold people's unprotected features. This is not under `onstart`, which a module's user would not run.
os.umask(0o077)
keep_private(Path(OUT).parent, Path(OUT))

# Jobs inherit these. glibc would hand each freed array back to the system, and pay again for the next one.
os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(2**25))
os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(2**26))


wildcard_constraints:
    modality=NAME_PATTERN,
    transform=NAME_PATTERN,
    variant=f"{NAME_PATTERN}(?:@[0-9]+)?",
