# Snakemake starts a new Python for each script. Where that would be its own Python, revoca's scripts are forked.
import atexit
import os
import sys

from snakemake.benchmark import benchmarked
from snakemake.script import PythonScript

from revoca.pipeline.forks import Forks


def fork_scripts(forks, start_anew):
    scripts = (HOME / "scripts").resolve()

    def execute_script(job, fname, edit=False):
        deployed = job.conda_env or job.container_img or job.env_modules
        if deployed or not job.is_local or Path(job.local_path).resolve().parent != scripts:
            return start_anew(job, fname, edit)
        forks.run(fname, {"TMPDIR": job.resources.tmpdir}, lambda pid: benchmarked(pid, job.bench_record))

    PythonScript.execute_script = execute_script
    atexit.register(forks.close)


if sys.platform == "linux" and workflow.is_main_process and not os.environ.get("REVOCA_NO_FORK"):
    fork_scripts(Forks(), PythonScript.execute_script)
