"""Run mutmut on a copy of the package: `python -m tools.trials.mutants [word in a module's name]`.

Each mutant must fail a test, or be listed in equivalent.toml with the reason that it is harmless.
What numba compiles cannot be mutated in this way; planted_faults.py serves those modules.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from contextlib import chdir
from pathlib import Path

from ..book.catalogue import ROOT

# Each module, and its test file. A mutant meets every test here that calls its function.
MODULES = {
    "episodic/planning.py": "episodic/test_planning.py",
    "episodic/offline.py": "episodic/test_batches.py",
    "discounted/planning.py": "discounted/test_planning.py",
    "mdps/solution.py": "test_results.py",
    "episodic/online_to_batch.py": "episodic/test_batches.py",
    "bandits/lower_bounds.py": "bandits/test_lower_bounds.py",
    "episodic/complexity.py": "episodic/test_complexity.py",
}
SETTINGS = {
    "source_paths": ["regretbook"],
    "disable_mutation_types": ["string"],
    "do_not_mutate_patterns": [r"raise \w+Error\("],
    "pytest_add_cli_args": ["--override-ini=addopts=--import-mode=importlib", "--tb=no"],
    "use_git_change_detection": False,
}
# Any failing example will do, and looking for the smallest takes far longer than finding one.
NO_SHRINKING = """
settings.register_profile("mutants", settings.default, phases=["explicit", "generate"])
settings.load_profile("mutants")
"""


def equivalents() -> dict[str, dict[str, str]]:
    """Return the reasons, by function and then by mutated line."""
    return tomllib.loads(Path(__file__).with_name("equivalent.toml").read_text(encoding="utf-8"))


def prepare(copy: Path, modules: list[str]) -> None:
    """Copy the package and its tests, and tell mutmut what to do with them."""
    for folder in ("regretbook", "tests"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    settings = SETTINGS | {
        "only_mutate": [f"regretbook/{module}" for module in modules],
        "pytest_add_cli_args_test_selection": sorted({f"tests/{x}" for x in MODULES.values()}),
    }
    table = "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
    project = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    (copy / "pyproject.toml").write_text(f"{project}\n[tool.mutmut]\n{table}", encoding="utf-8")
    with (copy / "tests/conftest.py").open("a", encoding="utf-8") as conftest:
        conftest.write(NO_SHRINKING)


def mutmut(copy: Path, *arguments: str) -> str:
    env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-m", "mutmut", *arguments]
    done = subprocess.run(command, cwd=copy, env=env, capture_output=True, text=True)
    if done.returncode:  # as when a test fails with no mutant in place
        raise RuntimeError(done.stdout[-5000:] + done.stderr)
    return done.stdout


def change(copy: Path, mutant: str) -> tuple[str, str, str]:
    """Return a mutant's function, its mutated line, and its diff. Unlike its number, these last."""
    from mutmut.mutation.diff_apply import get_diff_for_mutant  # Only `make trials` installs it.

    with chdir(copy):
        lines = [x for x in get_diff_for_mutant(mutant).splitlines()[2:] if x[:1] in ("+", "-")]
    function = re.sub(r"^regretbook\.|(?<=\.)x[_ǁ]|__mutmut_\d+$", "", mutant).replace("ǁ", ".")
    return function, " ".join(x[1:].strip() for x in lines if x[0] == "+"), "\n".join(lines)


def main(word: str = "") -> int:
    modules = [module for module in MODULES if word in module]
    if not modules:
        sys.exit(f"no module has {word!r} in its name; they are {', '.join(MODULES)}")
    prefixes = tuple(module.removesuffix("py").replace("/", ".") for module in modules)
    listed = {f: lines for f, lines in equivalents().items() if f.startswith(prefixes)}
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        prepare(copy, modules)
        print("Mutating", ", ".join(modules), flush=True)
        mutmut(copy, "run", "--max-children", "1")
        for mutant, status in re.findall(r"(\S+): (.+)", mutmut(copy, "results", "--all", "true")):
            if status == "killed":
                tally["caught"] += 1
                continue
            function, line, diff = change(copy, mutant)
            if status == "timeout":  # Its tests ran for 15 times as long as they should.
                tally["caught"] += 1
                print(f"caught by a timeout in {function}\n{diff}\n")
                continue
            reason = listed.get(function, {}).pop(line, "") if status == "survived" else ""
            tally["equivalent" if reason else "missed"] += 1
            verdict = f"equivalent in {function}" if reason else f"MISSED in {function}"
            print(f"{verdict}: {reason or status}\n{diff}\n")
    stale = [f"{function}: {line}" for function, lines in listed.items() for line in lines]
    for entry in stale:
        print("STALE, listed but not a survivor, in", entry)
    print(
        f"{tally.total()} mutants: {tally['caught']} caught, "
        f"{tally['equivalent']} equivalent, {tally['missed']} missed"
    )
    return bool(tally["missed"] or stale or not tally["caught"])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
