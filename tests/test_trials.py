"""The trials notice what they are meant to."""

import tomllib
from collections import Counter

import nbformat
import pytest
from facts_on_arrays import cases_of, lookup
from nbclient import NotebookClient

from regretbook import probability, symbols
from regretbook.bandits import theory as bandits
from tools.book.catalogue import ROOT
from tools.book.derivations import STATEMENTS
from tools.trials import altered_checks, altered_facts, planted_faults, seeds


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


@pytest.mark.slow
def test_a_fact_that_proves_a_premise_is_needed_and_a_named_bound_is_halved():
    source = '''
from regretbook import check, probability
check.prove(probability.hoeffding, """
let S = sum(Y(j) - E(Y(j)) for j in 1..n)
let lambda = x/sigma^2
Pr(S >= n x) <= exp(-lambda n x) E(exp(lambda S))   by chernoff
  = exp(-lambda n x) E(exp(sum(lambda (Y(j) - E(Y(j))) for j in 1..n)))
 <= exp(-lambda n x) exp(n lambda^2 sigma^2/2)
      by independent_sum(v = lambda^2 sigma^2/2), independence, subgaussian
  = exp(-n x^2/(2 sigma^2))
""")'''
    (checks,), tally = altered_checks.checks_by_cell([source]), Counter()
    box = "<!-- statement: Hoeffding's inequality --><!-- end -->"
    assert not list(altered_checks.faults_of_theorems(checks, box, tally))
    assert tally["halved"] == 1 and tally["withheld"] >= 3


def test_each_constant_factor_and_premise_of_a_fact_is_altered():
    names = altered_facts.variants(probability.hoeffding_lemma).keys()
    assert {"8 → 9", "8 → 7", "2 → 1 (2)", "c → 1", "without bounded"} <= names


def left_by(means, listed):
    """Return what is wrong with a test of "no mean is above the best" on these means."""
    fact, watch = bandits.best_mean, altered_facts.Watch(cases_of)
    world = {symbols.A: 2, bandits.mu_star: 0.5, "mu": lookup(means, strict=1)}
    assert watch(fact, world, {"a": range(4)}) == (2, 0)
    verdicts = altered_facts.verdicts({fact: watch.unnoticed[fact]}, {fact.name: {"": listed}})
    return [verdict for verdict, _ in verdicts if verdict not in altered_facts.IN_ORDER]


@pytest.mark.slow
def test_a_slack_world_leaves_a_false_variant_and_a_tight_one_does_not():
    assert left_by([0.5, 0.1], []) == []
    assert left_by([-1, -1], []) == ["left"]
    assert left_by([0.5, 0.1], ["without 1 <= a"]) == ["listed, but false"]


def test_each_listed_variant_exists():
    for title, reasons in tomllib.loads(altered_facts.LISTED.read_text(encoding="utf-8")).items():
        listed = {name for names in reasons.values() for name in names}
        assert listed <= altered_facts.variants(STATEMENTS[title]).keys(), title
