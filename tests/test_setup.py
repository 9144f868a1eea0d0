"""The environment: which Python the Makefile takes, the lock, and what the package asks for."""

import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import PackageNotFoundError, distribution

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tools.book.catalogue import ROOT

# This Python, but claiming to be another.
OTHER_PYTHON = f"""#!/bin/sh
exec {sys.executable} -c "import sys; sys.version_info = (3, MINOR, 0); $2"
"""


@pytest.mark.slow
@pytest.mark.parametrize("minor", ["10", "15"])
def test_a_python_without_wheels_is_refused_and_its_environment_replaced(tmp_path, minor):
    def make(python):
        command = ["make", ".venv/installed", f"PYTHON={python}"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    shutil.copy(ROOT / "Makefile", tmp_path)
    for name in ("requirements.txt", "constraints.txt", "pyproject.toml"):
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


def pins(*paths):
    lines = (line for path in paths for line in path.read_text(encoding="utf-8").splitlines())
    return [Requirement(line) for line in lines if line[:1].isalnum()]


def versions(requirements, machine=None):
    applying = (x for x in requirements if not x.marker or x.marker.evaluate(machine))
    return {canonicalize_name(x.name): x.specifier for x in applying}


LISTS, LOCK = sorted(ROOT.glob("requirements*.txt")), ROOT / "constraints.txt"


@pytest.mark.parametrize(
    "machine", ["linux x86_64", "linux aarch64", "darwin x86_64", "darwin arm64", "win32 AMD64"]
)
def test_the_lock_agrees_with_the_requirements(machine):
    machine = dict(zip(["sys_platform", "platform_machine"], machine.split(), strict=True))
    asked, locked = versions(pins(*LISTS), machine), versions(pins(LOCK), machine)
    assert asked and asked == {name: locked.get(name) for name in asked}, "run make lock"


def test_every_list_uses_the_lock_which_holds_only_versions():
    assert all(f"\n-c {LOCK.name}\n" in path.read_text(encoding="utf-8") for path in LISTS)
    for line in LOCK.read_text(encoding="utf-8").splitlines():
        assert re.fullmatch(r"#[^/]*|[\w.-]+==[\w.]+( ; [^/]*)?", line)


def test_all_that_the_requirements_installed_is_locked():
    waiting, seen, installed = [(x, "") for x in pins(*LISTS)], set(), {}
    while waiting:
        needed, extra = waiting.pop()
        if needed not in seen and (not needed.marker or needed.marker.evaluate({"extra": extra})):
            seen.add(needed)
            try:
                found = distribution(needed.name)
            except PackageNotFoundError:  # Only requirements.txt is always installed.
                continue
            installed[canonicalize_name(needed.name)] = f"=={found.version}"
            requires = map(Requirement, found.requires or [])
            waiting += [(x, extra) for x in requires for extra in ["", *needed.extras]]
    locked = versions(pins(LOCK))
    assert len(installed) > 150
    assert installed == {name: str(locked.get(name)) for name in installed}


def test_bare_make_lists_every_command_that_the_docs_name():
    shown = subprocess.check_output(["make", "--no-print-directory"], cwd=ROOT, text=True)
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("chapters/appendix/*.md")]
    words = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    named = set(re.findall(r"(?:`|^)make ([a-z-]+)(?:`|$| +#| [A-Z])", words, re.MULTILINE))
    assert {"book", "test"} <= named <= set(re.findall(r"^make (\S+) +\w", shown, re.MULTILINE))
