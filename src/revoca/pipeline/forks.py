"""Scripts that start at once, each in a fork of a process that has already done its imports.

Importing NumPy, pandas, numba and scikit-learn takes longer than the work of a small study's job. A fork
skips that, and is still a process of its own: it leaves nothing behind for the next job, even if it crashes.
"""

import ast
import atexit
import gc
import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from queue import Empty, SimpleQueue

from revoca.pipeline.home import ONE_THREAD


class Forks:
    """Runs scripts for any number of threads. It keeps one server for each script that runs at a time."""

    def __init__(self) -> None:
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        self._servers: list[tuple[subprocess.Popen, Connection]] = []

    def run(
        self, script: str, variables: dict[str, str], watch: Callable[[int], AbstractContextManager]
    ) -> None:
        """Run a script with these further environment variables, inside `watch(its process id)`."""
        try:
            server = self._idle.get_nowait()
        except Empty:
            server = self._start()
        try:
            server.send((script, variables))
            with watch(server.recv()):
                status = server.recv()
            self._idle.put(server)
        except (EOFError, ConnectionError):  # the server was killed, as by Ctrl-C
            status = 1
        if status:
            raise subprocess.CalledProcessError(status, script)

    def close(self) -> None:
        """End the servers, and wait for them, so that their CPU time counts as this process's children's."""
        self._idle = SimpleQueue()
        while self._servers:
            process, connection = self._servers.pop()
            with connection, suppress(ConnectionError):
                connection.send(None)  # closing is not enough where a fork of this process holds a copy
            process.wait()

    def _start(self) -> Connection:
        ours, theirs = multiprocessing.Pipe()
        with theirs:
            command = [sys.executable, "-P", "-c", f"import {__name__} as f; f.serve({theirs.fileno()})"]
            process = subprocess.Popen(command, env=os.environ | ONE_THREAD, pass_fds=[theirs.fileno()])
        self._servers.append((process, ours))
        return ours


FORKS = Forks()
atexit.register(FORKS.close)


def serve(descriptor: int) -> None:
    """Answer each script with the process id of its fork, and then with its exit status."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with Connection(descriptor) as client, suppress(EOFError, ConnectionError):
        for script, variables in iter(client.recv, None):
            with suppress(Exception):  # the fork meets the same error, and reports it
                _import_for(script)
            gc.freeze()  # or a fork's garbage collector would touch, and so copy, all that was imported
            fork = multiprocessing.get_context("fork").Process(target=_run, args=(script, variables, client))
            fork.start()
            client.send(fork.pid)
            fork.join()
            client.send(fork.exitcode)


def _import_for(script: str) -> None:
    statements = ast.parse(Path(script).read_bytes()).body
    imports: list[ast.stmt] = [each for each in statements if isinstance(each, ast.Import | ast.ImportFrom)]
    exec(compile(ast.Module(imports, []), script, "exec"), {})
    if "numba" in sys.modules:  # it does half of its start-up only when the first kernel is called
        from numba.core.registry import cpu_target

        cpu_target.target_context.refresh()


def _run(script: str, variables: dict[str, str], client: Connection) -> None:
    client.close()
    os.environ.update(variables)
    runpy.run_path(script, run_name="__main__")
