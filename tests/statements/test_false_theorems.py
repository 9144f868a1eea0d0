"""A chapter's own proof, edited with care to claim a false theorem, does not go through."""

import re

import pytest

from regretbook import check
from regretbook.bandits import theory as bandits
from regretbook.episodic import theory as episodic
from tools.book.catalogue import ROOT, cells_of, text


def proof_of(page, lemma):
    source = "\n".join(map(text, cells_of(ROOT / f"chapters/{page}.ipynb")))
    return re.search(rf'check.prove\(theory.{lemma}, """(.*?)"""', source, re.DOTALL)[1]


@pytest.mark.slow
def test_the_noise_cannot_have_the_bonus_s_share_of_the_gap():
    proof = proof_of("bandits/ucb", "pulls_any_split")
    wrong = proof.replace("(1 - c)", "c")
    with pytest.raises(check.Undecided, match="does not follow") as caught:
        check.prove(bandits.pulls_any_split, wrong)
    assert "mu_hat(a,u) - mu(a) >= c gap(a)" in wrong.splitlines()[caught.value.line - 1]


@pytest.mark.slow
@pytest.mark.parametrize("term", ["+ H sqrt(8S A K L)", "+ 2H^2 S^2 A iota (1 + ln(K))"])
def test_the_improved_bound_cannot_lose_a_term(term):
    proof = proof_of("episodic/bernstein", "improved_stage")
    (line,) = (i for i, words in enumerate(proof.splitlines(), start=1) if term in words)
    with pytest.raises(check.Undecided) as caught:
        check.prove(episodic.improved_stage, proof.replace(term, ""))
    assert caught.value.line == line


@pytest.mark.slow
def test_without_its_S_the_uniform_event_cannot_be_shown_likely():
    """Each set then fails with chance exp(−L), and there are too many sets for that."""
    proof = proof_of("episodic/basic_bound", "uniform_likely")
    wrong = proof.replace("sqrt(S L/", "sqrt(L/").replace("exp(-S L)", "exp(-L)")
    with pytest.raises(check.NotProved) as caught:
        check.prove(episodic.uniform_likely, wrong)
    assert "2^S exp(-L) <= 2 exp(-L)" in wrong.splitlines()[caught.value.line - 1]


@pytest.mark.slow
def test_false_arithmetic_is_told_once_and_in_the_book_s_notation():
    proof = proof_of("bandits/ucb", "pulls_of_worse_arm").replace("^2 + 3", "^2 + 2")
    with pytest.raises(check.Undecided, match=r"by algebra alone: at T = .* gap\(a\) = ") as caught:
        check.prove(bandits.pulls_of_worse_arm, proof)
    assert r"$\Delta_{a} = " in caught.value._typeset and "Line " in caught.value._typeset

    with pytest.raises(check.Undecided, match=r"E\(pulls\(a, T\)\) = ") as caught:
        check.prove(bandits.pulls_of_worse_arm, "E(pulls(a,T)) <= T Pr(not G_1)")
    assert not re.search("omega|Piecewise", str(caught.value) + caught.value._typeset)
