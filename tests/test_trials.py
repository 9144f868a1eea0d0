"""The trials notice what they are meant to."""

from collections import Counter

import nbformat
import pytest
from nbclient import NotebookClient

from tools.book.catalogue import ROOT
from tools.trials import altered_checks, planted_faults, seeds


@pytest.mark.parametrize("fault", planted_faults.faults(), ids=lambda fault: fault.name)
def test_each_planted_fault_has_its_place(fault):
    assert fault.old in (ROOT / "regretbook" / fault.file).read_text(encoding="utf-8")
    assert (ROOT / fault.tests.split()[0]).exists()


def faults_in(source):
    cells = [
        "from sympy import *\nfrom regretbook import check\nx = Symbol('x', real=True)",
        source,
    ]
    checks = list(altered_checks.checks_by_cell(cells))[1]
    return [line for line in altered_checks.faults(checks, Counter()) if line.startswith("FAULT")]


def test_an_empty_check_and_a_spare_hypothesis_are_reported():
    assert faults_in("check.at_most(2 * x, x**2 + 1)") == []
    assert faults_in("check.at_most(x, x**2, given=[x >= 1])") == []
    (spare,) = faults_in("check.at_most(2 * x, x**2 + 1, given=[x >= 1])")
    assert "nothing needs x >= 1" in spare
    (empty,) = faults_in("check.at_most(-100, exp(-Abs(x)))")
    assert "survives everything" in empty


@pytest.mark.slow
def test_reseeding_changes_a_run_and_keeps_its_branches_with_it():
    """A reader's agent draws from the run's empty branch, and the built-in one from the run."""
    draws = """
run = rb.core.seeds.seed_of_run(0, 0)
print(np.random.default_rng(run).random(), rb.core.seeds.generator(run).random())"""
    cells = [seeds.RESEED.format(shift) + draws for shift in (0, *seeds.SHIFTS[:2])]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, kernel_name="python3", coalesce_streams=True).execute()
    runs, branches = zip(*(cell.outputs[0].text.split() for cell in notebook.cells), strict=True)
    assert runs == branches and len(set(runs)) == 3


def test_the_proof_of_a_fact_is_among_the_checks():
    source = """
from sympy import Symbol
from regretbook import check
x = Symbol("x", real=True)
check.fact("square", 2 * x <= x**2 + 1, [x]).proved(check.at_most(2 * x - 1, x**2))"""
    (checks,) = altered_checks.checks_by_cell([source])
    assert len(checks) == 2
