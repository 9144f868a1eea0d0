"""Run notebooks on all cores, each in a kernel of its own.

Starting Python and importing the libraries would take a fifth of the time. So on Linux that is done
once, and each kernel is a fork of that process. nbval starts its kernels as JupyterLab does, and
so checks that the outputs are the same.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import joblib
from jupyter_client import AsyncKernelManager, LocalProvisioner
from nbclient import NotebookClient
from nbformat import NotebookNode

Result = TypeVar("Result")

# Not regretbook: the process that imports these may see another copy of it.
LIBRARIES = """
    ipykernel.kernelapp ipykernel.debugger ipywidgets joblib jupyter_book.cli.main lark
    matplotlib.pyplot nbclient numba.extending scipy.stats sympy z3""".split()
PROCESSES: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
PROCESSES.set_forkserver_preload(LIBRARIES)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # A second would spin while it awaited a core.
os.environ.setdefault("PYDEVD_DISABLE_FILE_VALIDATION", "1")  # The debugger's import would warn.


def run(
    notebook: NotebookNode, folder: Path, env: Mapping[str, str] = os.environ, **options: Any
) -> None:
    """Fill in the outputs. The options are those of nbclient."""
    client = _Client(notebook, kernel_name="python3", record_timing=False, **options)
    client.execute(cwd=str(folder), env=dict(env))


def side_by_side(work: Callable[[Any], Result], items: Iterable[Any]) -> Iterator[Result]:
    """Yield each `work(item)` as it ends. One more than the cores fills the others' pauses."""
    pool = joblib.Parallel(joblib.cpu_count() + 1, "threading", "generator_unordered")
    return pool(map(joblib.delayed(work), items))


class _Client(NotebookClient):
    def create_kernel_manager(self) -> Any:
        self.km = manager = AsyncKernelManager(kernel_name=self.kernel_name)
        manager.provisioner = _Forked(kernel_spec=manager.kernel_spec, parent=manager)
        return manager


class _Forked(LocalProvisioner):
    process: Any

    async def launch_kernel(self, cmd: list[str], **options: Any) -> Any:
        arguments = cmd[cmd.index("-f") :], options["cwd"], options["env"]
        self.process = PROCESSES.Process(target=_serve, args=arguments)
        self.process.start()
        return self.connection_info

    async def poll(self) -> int | None:
        return self.process.exitcode if self.process else 0

    async def wait(self) -> None:
        self.process.join()
        self.process = None

    async def send_signal(self, signum: int) -> None:
        if signum != signal.SIGINT:  # That one only comes before the request to shut down.
            self.process.kill()


def _serve(arguments: list[str], folder: str, env: dict[str, str]) -> None:
    import matplotlib
    from ipykernel.kernelapp import IPKernelApp

    threading.Thread(target=_end_with, args=[multiprocessing.parent_process()], daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # A kernel would print how to connect to it.
    os.chdir(folder)
    os.environ.update(env)
    gc.freeze()
    gc.set_threshold(10_000)  # Any higher would slow the search for stray generators.
    app = IPKernelApp.instance(log_level="ERROR")
    app.initialize(arguments)
    matplotlib.rcParams["backend"] = "module://matplotlib_inline.backend_inline"
    app.start()


def _end_with(parent: Any) -> None:
    parent.join()
    os._exit(1)
