"""Compiled loops are kept on disk, and never outlive the source that they came from."""

import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import grimp
import pytest

import regretbook as rb
from regretbook.compiled.edition import compiled_sources

pytestmark = pytest.mark.slow
PROGRAM = """
import regretbook as rb
from regretbook.discounted import loop, q_learning

mdp = rb.DiscountedMDP([[[1], [1]]], [[0, 1]], 0.5)
counts = rb.simulate(mdp, rb.QLearning(epsilon=1), 100).counts
print(counts.min() > 0, bool(loop.loop_for(q_learning.choose, q_learning.learn).stats.cache_hits))
"""


@pytest.fixture
def package(tmp_path):
    package = tmp_path / "regretbook"
    shutil.copytree(Path(rb.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    return package


def run(program, folder, **environment):
    command, env = [sys.executable, "-B", "-W", "error", "-c", program], os.environ | environment
    return subprocess.check_output(command, cwd=folder, env=env, text=True, timeout=300).split()


def test_a_loop_is_reused_until_something_that_it_took_in_changes(package, tmp_path):
    assert run(PROGRAM, tmp_path) == ["True", "False"]
    for part in "show", "check", "exercises", "bounds", "audit", "theory":
        edited = [p for p in package.rglob("*.py") if part in str(p.relative_to(package))]
        assert edited
        for path in edited:
            path.write_text(path.read_text("utf-8") + "# edited\n", "utf-8")
    assert run(PROGRAM, tmp_path) == ["True", "True"]
    upgraded = "import numba, numpy; numpy.__version__ += '.post1'\n"
    assert run(upgraded + PROGRAM, tmp_path) == ["True", "False"]
    agent = package / "discounted" / "q_learning.py"
    agent.write_text(agent.read_text().replace("int(rng.random() * A)", "0"))
    assert run(PROGRAM, tmp_path) == ["False", "False"]


def test_a_constant_from_a_module_that_compiles_nothing_is_never_stale(package, tmp_path):
    agent = package / "discounted" / "q_learning.py"
    source = agent.read_text().replace("int(rng.random() * A)", "int(rng.random() * CHOICES)")
    agent.write_text(f"{source}\nfrom .nearby import CHOICES\n")
    (package / "discounted" / "nearby.py").write_text("from ..far import (\n    CHOICES,\n)")
    for choices, tries_both in ("2", "True"), ("1", "False"):
        (package / "far.py").write_text(f"CHOICES = {choices}")
        assert run(PROGRAM, tmp_path) == [tries_both, "False"]


def test_the_edition_covers_every_import_that_the_linter_can_find():
    graph = grimp.build_graph("regretbook", cache_dir=None)
    compiling = graph.find_modules_that_directly_import("regretbook.compiled.decorators")
    needed = compiling.union(*map(graph.find_upstream_modules, compiling))
    assert len(needed) > len(compiling) > 10
    assert {Path(import_module(name).__file__) for name in needed} <= compiled_sources().keys()


OUTSIDE = """
import regretbook as rb
from regretbook.bandits import agents, rules
from regretbook.compiled.decorators import jit_inline

@jit_inline
def choose(counts, sums, t, T, rng, parameters):
    return {arm}

class Mine(agents.Agent):
    def _rule(self, bandit, T):
        return rules.Rule(choose)

print(rb.simulate(rb.BernoulliBandit([0.5, 0.5]), Mine(), 10).counts.argmax())
"""


def test_a_rule_from_outside_the_package_is_never_stale(tmp_path):
    for arm in "01":
        (tmp_path / "mine.py").write_text(OUTSIDE.format(arm=arm))
        assert run("import mine", tmp_path) == [arm]


def test_a_module_may_simulate_its_own_function_while_it_is_imported(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import regretbook as rb\n"
        "for workers in (2, 1):\n"
        "    agent = rb.IndexPolicy(lambda arm: workers / arm.n)\n"
        "    runs = rb.simulate(rb.BernoulliBandit([0, 1]), agent, 10, runs=2, workers=workers)\n"
        "    print(runs.counts.max())\n"
    )
    assert run("import mine", tmp_path) == ["5", "5"]


def test_the_package_works_where_nothing_can_be_written(package, tmp_path):
    # Permissions do not stop root, but nobody can make a folder where a file is.
    for folder in [package, *(path for path in package.rglob("*") if path.is_dir())]:
        (folder / "__pycache__").touch()
    nowhere = str(package / "__pycache__" / "below")
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], nowhere)
    assert run(PROGRAM, tmp_path, **homes) == ["True", "False"]
