"""The environment: which Python the Makefile takes, and what the package asks for."""

import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from tools.book.catalogue import ROOT

# This Python, but claiming to be another.
OTHER_PYTHON = f"""#!/bin/sh
exec {sys.executable} -c "import sys; sys.version_info = (3, MINOR, 0); $2"
"""


@pytest.mark.parametrize("minor", ["10", "15"])
def test_a_python_without_wheels_is_refused_and_its_environment_replaced(tmp_path, minor):
    def make(python):
        command = ["make", ".venv/installed", f"PYTHON={python}"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    shutil.copy(ROOT / "Makefile", tmp_path)
    for name in ("requirements.txt", "pyproject.toml"):
        (tmp_path / name).touch()
    old = tmp_path / "old"
    old.write_text(OTHER_PYTHON.replace("MINOR", minor))
    old.chmod(0o755)
    refused = make(old)
    assert refused.returncode != 0 and "needs Python 3.11 to 3.14" in refused.stderr
    assert not (tmp_path / ".venv").exists()

    (tmp_path / ".venv/bin").mkdir(parents=True)
    shutil.copy(old, tmp_path / ".venv/bin/python")
    assert make(sys.executable).returncode == 0
    version = subprocess.check_output([tmp_path / ".venv/bin/python", "-V"], text=True)
    assert version.split()[1] == sys.version.split()[0]


@pytest.mark.parametrize(
    ("name", "version", "is_allowed"),
    [("sympy", "1.14.0", True), ("sympy", "1.15.0rc3", False), ("ipywidgets", "7.7.1", True)],
)
def test_the_package_asks_for_versions_that_work(name, version, is_allowed):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    (needed,) = (x for x in map(Requirement, project["dependencies"]) if x.name == name)
    assert needed.specifier.contains(version, prereleases=True) == is_allowed
