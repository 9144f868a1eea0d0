"""The Makefile's environment, made with a Python that is too old and then with a good one."""

import shutil
import subprocess
import sys

from tools.catalogue import ROOT

# This Python, but claiming to be 3.9.
OLD_PYTHON = f"""#!/bin/sh
exec {sys.executable} -c "import sys; sys.version_info = (3, 9, 0); $2"
"""


def test_an_old_python_is_refused_and_its_environment_replaced(tmp_path):
    def make(python):
        command = ["make", ".venv/installed", f"PYTHON={python}"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    shutil.copy(ROOT / "Makefile", tmp_path)
    for name in ("requirements.txt", "pyproject.toml"):
        (tmp_path / name).touch()
    old = tmp_path / "old"
    old.write_text(OLD_PYTHON)
    old.chmod(0o755)
    refused = make(old)
    assert refused.returncode != 0 and "needs Python 3.11 or later" in refused.stderr
    assert not (tmp_path / ".venv").exists()

    (tmp_path / ".venv/bin").mkdir(parents=True)
    shutil.copy(old, tmp_path / ".venv/bin/python")
    assert make(sys.executable).returncode == 0
    version = subprocess.check_output([tmp_path / ".venv/bin/python", "-V"], text=True)
    assert version.split()[1] == sys.version.split()[0]
