from revoca.attacks.standard import configured_attacks
from revoca.features.face import IcaExtractor
from revoca.names import transform_of
from revoca.studies.privacy.plan import audit_mb, audited_transforms

with plain_errors():
    configured_attacks(STUDY.privacy)
ATTACK_CODE = {f"attacks/{name}": class_digest(path) for name, path in STUDY.privacy.attacks.items()}

JOINS = len(MODALITIES) > 1 and not STUDY.listed
# The entries of privacy.csv, and those of attacks.csv and the scorecard.
AUDITED = audited_transforms(STUDY, TRANSFORMS) if STUDY.privacy.enabled else []
ATTACKED = list(PLAN.settings) if STUDY.privacy.enabled else []
# Each entry is a job, but the paper's are so quick that starting five jobs would take as long as one runs.
BATCHED = (
    [ORIGINAL, *PAPER_TRANSFORMS, ALL_THREE] if ALL_THREE in AUDITED and "privacy" in PLAN.stages else []
)
# Only ICA's features lead back to a picture.
FACES_SHOWN = [
    modality
    for modality, spec in EXTRACTORS.items()
    if issubclass(load_class(spec["class"]), IcaExtractor)
    and (INPUTS.synthetic[modality] or STUDY.privacy.show_faces)
]

PRIVACY_DRAWN = ["privacy_tradeoff", "linkability", *(["reconstructions"] if FACES_SHOWN else [])]
PRIVACY_FIGURES = figure_files(*PRIVACY_DRAWN) if AUDITED else []
PRIVACY_TABLES = {
    "table": f"{OUT}/tables/privacy.csv",
    "summary": f"{OUT}/tables/privacy_summary.csv",
    "verdicts": f"{OUT}/tables/privacy_verdicts.csv",
    "faces": f"{WORK}/privacy/faces_shown.json",
}
ATTACKS_TABLE = f"{OUT}/tables/attacks.csv"
PRIVACY_FILES = [*PRIVACY_TABLES.values(), ATTACKS_TABLE, *PRIVACY_FIGURES] if AUDITED else []


rule audit_privacy:
    """Run every attack on one transform, or on several that are stored together, in each modality."""
    input:
        dataset_files(*MODALITIES),
    output:
        table=f"{WORK}/privacy/{{entry}}.csv",
        links=f"{WORK}/privacy/links/{{entry}}.csv",
        examples=f"{WORK}/privacy/{{entry}}.npz",
    log:
        f"{OUT}/logs/audit_privacy/{{entry}}.log",
    benchmark:
        f"{OUT}/benchmarks/audit_privacy/{{entry}}.tsv"
    wildcard_constraints:
        entry=f"{NAME_PATTERN}(?:[+]{NAME_PATTERN})*(?:@[0-9]+)?",
    conda:
        "../../envs/compute.yaml"
    threads: 1
    resources:
        mem_mb=lambda wildcards: audit_mb(
            STUDY,
            WORKLOAD.samples,
            list(map(length, MODALITIES)),
            [SCHEMES[name] for name in wildcards.entry.split("+")],
        ),
    params:
        code=[code("audit_privacy"), ATTACK_CODE],
        entries=audit_entries,
        study={"seed": STUDY.seed, "joins": JOINS},
        protocol=STUDY.protocol.model_dump(),
        settings=STUDY.privacy.model_dump(exclude={"enabled", "show_faces"}),
    script:
        "../../scripts/audit_privacy.py"


rule tabulate_attacks:
    """Every attack's result on every entry of the scorecard."""
    input:
        tables=audit_files(ATTACKED),
        archived=ARCHIVED,
    output:
        table=ATTACKS_TABLE,
    log:
        f"{OUT}/logs/tabulate_attacks.log",
    benchmark:
        f"{OUT}/benchmarks/tabulate_attacks.tsv"
    conda:
        "../../envs/report.yaml"
    threads: 1
    resources:
        mem_mb=500,
    params:
        code=code("tabulate_attacks"),
        variants=audit_variants(ATTACKED),
    script:
        "../../scripts/tabulate_attacks.py"


rule tabulate_privacy:
    """The privacy tables and figures. Real people's faces appear only if the config asks."""
    input:
        tables=audit_files(AUDITED),
        links=audit_files(AUDITED, "links/{}.csv"),
        examples=audit_files(AUDITED, "{}.npz"),
        datasets=dataset_files(*FACES_SHOWN),
        archived=ARCHIVED,
    output:
        **PRIVACY_TABLES,
        **{f"{name}_{kind}": path for name in PRIVACY_DRAWN for kind, path in figure(name, "Privacy").items()},
    log:
        f"{OUT}/logs/tabulate_privacy.log",
    benchmark:
        f"{OUT}/benchmarks/tabulate_privacy.tsv"
    conda:
        "../../envs/report.yaml"
    threads: 1
    resources:
        mem_mb=600,
    params:
        code=code("tabulate_privacy"),
        variants=audit_variants(AUDITED),
        faces=FACES_SHOWN,
    script:
        "../../scripts/tabulate_privacy.py"


rule privacy:
    input:
        needs("privacy", PRIVACY_FILES),
