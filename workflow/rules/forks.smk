# Snakemake starts a new Python for each script. Where that would be its own Python, revoca's scripts are forked.
import os
import sys
from functools import partial

from snakemake.benchmark import benchmarked
from snakemake.script import PythonScript

from revoca.pipeline.forks import FORKS


def fork_scripts(start_anew):
    scripts = (HOME / "scripts").resolve()

    def execute_script(job, fname, edit=False):
        apart = job.conda_env or job.container_img or job.env_modules or os.environ.get("REVOCA_NO_FORK")
        if apart or not job.is_local or Path(job.local_path).resolve().parent != scripts:
            return start_anew(job, fname, edit)
        # A benchmark looks twice a second, which is costly, until it has looked `interval` times.
        watch = partial(benchmarked, benchmark_record=job.bench_record, interval=4)
        FORKS.run(fname, {"TMPDIR": job.resources.tmpdir}, watch)

    PythonScript.execute_script = execute_script


def lift_idle_rate_limit():
    """Snakemake's default of 100 jobs a second never binds here, but leaves a timer ticking for each finished job."""
    limit = workflow.scheduling_settings.max_jobs_per_timespan
    if workflow.local_exec and limit and (limit.max_jobs, limit.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None


if sys.platform == "linux" and workflow.is_main_process:
    FORKS.close()  # those of an earlier run in this process have its folder, its variables and its code
    fork_scripts(PythonScript.execute_script)
