TABLE_NAMES = ["accuracy", "members", "rosters", "wilcoxon", "summary", "cmc", "convergence"]
PAPER_TABLES = {kind: [f"{OUT}/tables/table{n}.{kind}" for n in range(1, 6)] for kind in ("csv", "tex")}
CLAIM_TABLES = [f"{OUT}/tables/claims.csv", f"{OUT}/tables/verdicts.csv"]
# The target `statistics` judges both papers where the default target judges neither.
JUDGED = [stage for stage in ("identification", "fusion") if stage in PLAN.stages] or [
    stage for stage in ("identification", "fusion") if not STUDY.obstacle(stage)
]
TRAITS = {name: name if INPUTS.kind[name] == "vectors" else INPUTS.kind[name] for name in MODALITIES}
IDENTIFICATION_TABLES = [f"{OUT}/tables/{name}.csv" for name in TABLE_NAMES] + sum(PAPER_TABLES.values(), [])


rule compute_statistics:
    """Count the decisions, test the first paper's claims, and write its tables."""
    input:
        templates=expand(f"{WORK}/templates/{{dataset}}.npz", dataset=DATASETS),
        masks=expand(f"{WORK}/masks/{{dataset}}.npz", dataset=DATASETS),
        members=expand(f"{WORK}/members/{{dataset}}.npz", dataset=DATASETS),
        decisions=ENSEMBLE_FILES,
        archived=ARCHIVED,
    output:
        **{name: f"{OUT}/tables/{name}.csv" for name in TABLE_NAMES},
        csv=report(PAPER_TABLES["csv"], caption="../report/paper_tables.rst", category="Identification"),
        tex=PAPER_TABLES["tex"],
        claims=f"{WORK}/claims/identification.csv",
    log:
        f"{OUT}/logs/compute_statistics.log",
    benchmark:
        f"{OUT}/benchmarks/compute_statistics.tsv"
    conda:
        "../../envs/report.yaml"
    threads: 1
    resources:
        mem_mb=500 + len(SCENARIOS) * STUDY.fold_count * WORKLOAD.subjects // 500,
    params:
        code=code("compute_statistics"),
        scenarios=SCENARIOS,
        settings={"seed": STUDY.seed, "traits": TRAITS, **STUDY.statistics.model_dump()},
    script:
        "../../scripts/compute_statistics.py"


rule gather_claims:
    """One table for the verdicts on both papers."""
    input:
        claims=expand(f"{WORK}/claims/{{stage}}.csv", stage=JUDGED),
        archived=ARCHIVED,
    output:
        claims=report(f"{OUT}/tables/claims.csv", caption="../report/claims.rst", category="Claims"),
        verdicts=f"{OUT}/tables/verdicts.csv",
    log:
        f"{OUT}/logs/gather_claims.log",
    benchmark:
        f"{OUT}/benchmarks/gather_claims.tsv"
    conda:
        "../../envs/report.yaml"
    threads: 1
    resources:
        mem_mb=300,
    params:
        code=code("gather_claims"),
    script:
        "../../scripts/gather_claims.py"


rule statistics:
    input:
        IDENTIFICATION_TABLES if "identification" in JUDGED else [],
        CLAIM_TABLES if JUDGED else needs("identification"),
