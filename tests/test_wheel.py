"""The package, installed without the book, runs a downloaded chapter."""

import subprocess
import sys

import pytest

from tools.book.catalogue import ROOT, cells_of, text
from tools.site.downloads import wheel

pytestmark = [pytest.mark.wheel, pytest.mark.slow]
AWAY_FROM_THE_BOOK = """
import importlib.util, regretbook
assert "site-packages" in regretbook.__file__
assert not any(map(importlib.util.find_spec, ["jupyter_book", "gymnasium", "dask", "tools"]))
"""


def test_wheel(tmp_path):
    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
        return done.stdout

    python = tmp_path / "env/bin/python"
    run(sys.executable, "-m", "venv", "env")
    run(python, "-m", "pip", "install", "--no-compile", wheel(tmp_path))
    cells = cells_of(ROOT / "chapters/episodic/optimism.ipynb")
    code = [text(cell) for cell in cells if cell["cell_type"] == "code"]
    (tmp_path / "chapter.py").write_text("\n\n".join([AWAY_FROM_THE_BOOK, *code]), encoding="utf-8")
    assert "A slider over" in run(python, "-E", "chapter.py")
