"""Plant faults in a copy of the package: `python -m tools.trials.planted_faults [word]`.

The faults are listed in faults.toml, and each must make its tests fail. Tools such as mutmut
switch between mutants at run time, which numba cannot compile, so we edit the source instead.
mutants.py runs mutmut on algorithms that numba does not compile.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import NamedTuple

from ..book.catalogue import ROOT

TESTS_FAILED = 1  # pytest's exit code; any other failure means that the tests did not run


class Fault(NamedTuple):
    name: str
    file: str  # within regretbook/
    old: str
    new: str
    tests: str  # arguments for pytest


def faults() -> list[Fault]:
    listed = tomllib.loads(Path(__file__).with_name("faults.toml").read_text(encoding="utf-8"))
    return [Fault(name, *fields) for name, fields in listed.items()]


def passes(tests: str, copy: Path) -> bool:
    command = [sys.executable, "-m", "pytest", "--nbval", "-qx", "-n0", "--tb=line"]
    command += shlex.split(tests)
    env = os.environ | {"PYTHONPATH": str(copy), "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(command, cwd=copy, env=env, capture_output=True, text=True)
    if done.returncode not in (0, TESTS_FAILED):
        raise RuntimeError(done.stdout + done.stderr)
    return done.returncode == 0


def main(word: str = "") -> int:
    """Run after `make test` has passed, or a fault would be blamed for another's failure."""
    missed, chosen = 0, [fault for fault in faults() if word in fault.name]
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "book"
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "_build", "*.pyc"))
        for fault in chosen:
            path = copy / "regretbook" / fault.file
            sound = path.read_text(encoding="utf-8")
            path.write_text(sound.replace(fault.old, fault.new, 1), encoding="utf-8")
            missed += (survived := passes(fault.tests, copy))
            path.write_text(sound, encoding="utf-8")
            print("MISSED" if survived else "caught", fault.name, flush=True)
    print(f"{len(chosen) - missed} of {len(chosen)} faults caught")
    return missed > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
