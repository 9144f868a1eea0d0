"""The kernels in which the build runs notebooks."""

import multiprocessing
import os
import subprocess
import sys

import psutil
import pytest
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from tools.book import kernels
from tools.book.catalogue import ROOT

pytestmark = pytest.mark.slow
ENDLESS = """
from nbformat.v4 import new_code_cell, new_notebook
from tools.book import kernels

code = "import os; os.write(os.open('pipe', os.O_WRONLY), b'%d\\\\n' % os.getpid())"
kernels.run(new_notebook(cells=[new_code_cell(code), new_code_cell("while True: pass")]), {!r})
"""


def outputs(code, folder, **options):
    notebook = new_notebook(cells=[new_code_cell(code)])
    kernels.run(notebook, folder, **options)
    return notebook.cells[0].outputs


@pytest.mark.parametrize("is_spawned", [False, True])  # as it is on Windows and macOS
def test_a_kernel_has_its_folder_and_environment_and_draws(tmp_path, monkeypatch, is_spawned):
    if is_spawned:
        monkeypatch.setattr(kernels, "PROCESSES", multiprocessing.get_context("spawn"))
    (tmp_path / "hers.py").write_text("import os\nword = os.environ['WORD']")
    code = "import hers, matplotlib.pyplot as plt\nprint(hers.word, end='')\n_ = plt.plot([1, 2])"
    printed, drawn = outputs(code, tmp_path, env={**os.environ, "WORD": "regret"})
    assert printed.text == "regret" and "image/png" in drawn.data


def test_no_kernel_sees_what_another_did_to_a_library(tmp_path):
    code = "import sympy\nprint(hasattr(sympy, 'mine'), end='')\nsympy.mine = 1"
    said = kernels.side_by_side(lambda _: outputs(code, tmp_path)[0].text, range(5))
    assert list(said) == ["False"] * 5


@pytest.mark.parametrize(
    ("code", "error"),
    [("import os\nos._exit(1)", DeadKernelError), ("while True: pass", CellTimeoutError)],
)
def test_a_kernel_that_dies_or_never_ends_is_an_error_and_is_gone(tmp_path, code, error):
    others = set(multiprocessing.active_children())
    with pytest.raises(error):
        outputs(code, tmp_path, timeout=3)
    assert set(multiprocessing.active_children()) <= others


def test_a_kernel_ends_when_the_build_is_killed(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    build = subprocess.Popen([sys.executable, "-c", ENDLESS.format(str(tmp_path))], cwd=ROOT)
    with (tmp_path / "pipe").open() as pipe:
        kernel = psutil.Process(int(pipe.readline()))
    build.kill()
    build.wait()
    assert psutil.wait_procs([kernel], timeout=60)[1] == []
