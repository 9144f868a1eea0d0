"""A seeded slice of the fuzzing in `make trials`, and tests of the fuzzer itself."""

import re
from collections import Counter
from fractions import Fraction
from itertools import islice

import pytest

from regretbook import check
from tools.book.catalogue import ROOT
from tools.trials.fuzz_claims import verdict
from tools.trials.oracle import holds
from tools.trials.random_claims import Claim, claims


@pytest.fixture(scope="module")
def sample():
    return list(islice(claims(0), 300))


@pytest.mark.slow
def test_verdicts_on_random_claims_survive_evaluation(sample):
    verdicts = {claim: verdict(claim) for claim in sample}
    assert [item for item in verdicts.items() if item[1].startswith("wrongly")] == []
    tally = Counter(verdicts.values())
    assert min(tally["proved"], tally["refuted"]) > tally["undecided"], tally


@pytest.mark.slow
def test_the_fuzzer_uses_every_construct_that_the_manual_offers(sample):
    manual = (ROOT / "docs/checker.md").read_text(encoding="utf-8")
    offer = manual[manual.index("Formulas may use") :].split("\n\n")[0]
    functions = re.findall(r"`(\w+)`", offer)
    moves = re.findall(r"^\| `(\w+)\(.*\| (?:the claim at|that the slack)", manual, re.MULTILINE)
    assert len(functions) > 10 and len(moves) == 4
    text = str(sample)
    others = ["clip", "oo", "Eq(L,", ".at(", "refute=True", "**65", "**(2/3)", "==", ">="]
    assert [word for word in [*functions, *moves, *others] if word not in text] == []


@pytest.mark.parametrize(
    "relation",
    [
        "log(x) <= x - 1 - 1/1000",
        "sqrt(u)**2 <= u",
        "0 <= u**65",
        "Sum(Piecewise((1,Eq(j,2)),(0,True)),(j,1,3)) == 0",
        "ceiling(2**n/10) <= 2**n/10",
        "Integral(1/(t**2+x*t+1),(t,1,n)) <= 0",
        "Integral(w/(t+w)**2,(t,0,1)) == 1/(1+w)",
        "Sum((1-x/2)*(x/2)**j,(j,0,oo)) == 1",
        "Derivative(x**3,x) == 2*x**2",
    ],
)
def test_the_evaluator_catches_a_checker_that_proves_anything(monkeypatch, relation):
    monkeypatch.setattr(check, "chain", lambda *steps, given: None)
    assert verdict(Claim(relation)) == "wrongly proved"


def test_the_evaluator_follows_a_chain_of_equations():
    assert verdict(Claim("w + n <= n", given=("Eq(x,w)", "Eq(x,2)"))) == "refuted"


def test_the_evaluator_catches_a_checker_that_refutes_anything(monkeypatch):
    def refute(*steps, given):
        raise check.Refuted("it is false", {})

    monkeypatch.setattr(check, "chain", refute)
    assert verdict(Claim("x <= 2*x")) == "wrongly refuted"
    assert verdict(Claim("x < 1", given=("x<1",))) == "wrongly refuted"


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("Sum(1/j**2,(j,1,oo))", "pi**2/6"),
        ("Integral(exp(-t**2),(t,-oo,oo))", "sqrt(pi)"),
        ("Integral(t,(t,x,0))", "-2"),
        ("Derivative(log(x,2),x)", "1/log(4)"),
        ("(-x)**3 + factorial(3) + floor(-1/x)", "-3"),
    ],
)
def test_the_evaluator_knows_some_values(formula, value):
    point = {"x": Fraction(2)}
    assert holds(f"And({formula} > {value} - 1/10**4, {formula} < {value} + 1/10**4)", point)
