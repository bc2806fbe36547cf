"""One progress bar in place of Snakemake's account of every job. `revoca run` asks for it on a terminal.

Snakemake finds a logger by this package's name. It stands beside the library, which never imports Snakemake.
"""

import logging
import re
import shutil
import sys
import textwrap
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent
from tqdm import tqdm

_BAR = "{percentage:3.0f}% |{bar:24}| {n_fmt}/{total_fmt} jobs, {elapsed} {desc}"
_LOG_LINES = 12
_AFTER_A_FAILURE = ("At least one job did not complete", "Exiting because a job execution failed")


class LogHandler(LogHandlerBase):
    writes_to_stream, writes_to_file = True, False
    has_filter, has_formatter, needs_rulegraph = True, False, False

    def __post_init__(self) -> None:
        self.bar: tqdm | None = None
        self.running: dict[int, str] = {}
        self.pages: list[Path] = []
        self.failed = False

    def emit(self, record: logging.LogRecord) -> None:
        fields, text = vars(record), record.getMessage()
        match fields.get("event"):
            case LogEvent.RUN_INFO if "stats" in fields:
                columns, lines = shutil.get_terminal_size()  # tqdm hides its bar if a terminal gives no size
                self.bar = tqdm(
                    total=fields["stats"]["total"], bar_format=_BAR, ncols=columns - 1, nrows=lines
                )
            case LogEvent.JOB_INFO:
                self.running[fields["jobid"]] = " ".join([fields["rule_name"], *fields["wildcards"].values()])
                self.pages += [Path(path) for path in fields["output"] if path.endswith(".html")]
                self._show(0)
            case LogEvent.JOB_FINISHED:
                self.running.pop(fields["job_id"], None)
                self._show(1)
            case LogEvent.JOB_ERROR:
                self._explain(fields)
            case _ if text.startswith("Terminating processes on user request"):
                self.failed = True
                self._say("Interrupted. Run the same command to go on from here.")
            case _ if text.startswith("Nothing to be done"):
                self._say(text)
            case _ if record.levelno >= logging.WARNING and not _is_routine(text):
                self.failed |= record.levelno >= logging.ERROR
                self._say(text)

    def close(self) -> None:
        """End with what the last page found, and where it is."""
        if self.bar is not None:
            self.bar.close()
            self.bar = None
        if self.pages and not self.failed and self.pages[-1].exists():
            page, width = self.pages[-1], min(shutil.get_terminal_size().columns, 110)
            for finding in (
                (page.parent / "work" / f"{page.stem}.txt").read_text(encoding="utf-8").splitlines()
            ):
                self._say(textwrap.fill(finding, width, initial_indent="\n- ", subsequent_indent="  "))
            self._say(f"\nOpen {page.absolute()}")
        self.pages = []
        super().close()

    def _show(self, finished: int) -> None:
        if self.bar is not None:
            self.bar.set_description_str(", ".join(self.running.values()), refresh=not finished)
            self.bar.update(finished)

    def _explain(self, job: dict[str, Any]) -> None:
        self.failed = True
        if (name := self.running.pop(job["jobid"], None)) is None:  # Snakemake repeats it at the end
            return
        self._say(f"\n{name} failed:")
        for log in (
            Path(entry.removesuffix(" (check log file(s) for error details)")) for entry in job["log"]
        ):
            lines = log.read_text(errors="replace").splitlines()[-_LOG_LINES:] if log.exists() else []
            self._say(textwrap.indent(re.sub(r"(?m)^\d{4}-\S+ \S+ ", "", "\n".join(lines)), "  "))
            self._say(f"Its log is {log}")

    def _say(self, text: str) -> None:
        tqdm.write(text, file=sys.stderr)


def _is_routine(text: str) -> bool:
    """Whether a message only says again that a job failed."""
    return "CalledProcessError" in text or any(line in text for line in _AFTER_A_FAILURE)
