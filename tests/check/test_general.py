"""Statements about every table, what is known before a step, and their classic misuses."""

from collections import Counter

import pytest

from regretbook import check, probability
from regretbook.bandits import theory as bandits
from regretbook.check.front.theories import Theory
from regretbook.check.kernel import congruence, general
from regretbook.episodic import theory as episodic
from tools.trials.fuzz_general import World

RUN = """
let i, j, k, m, n, K positive integer
let x, L positive
let f table
let X[k], Y[k], W random
let tau positive integer random
let D[k] adapted
fact X_known: known(X(k), k + 1)   for all k
fact D_known: known(D(k), k)   for all k
fact apart: independent(Y(j), j)   for all j
fact centred: E_k(D(k)) = 0   for all k
fact small: -1 <= D(k) <= 1   for all k
fact unit: 0 <= Y(j) <= 1   for all j
"""
AZUMA = "azuma(b(k) = -1, B = 2{}), D_known, centred, small"


def shown(text):
    return check.prove(probability, f"{RUN}show {text}")


@pytest.mark.parametrize(
    "text",
    [
        "known(sum(X(i)^2 for i in 1..k-1), k)   by X_known",
        "known(max(X(1), E(W)) + E_k(D(k)), k + 1)   by X_known, D_known",
        "known(really(D(k)), k + 1)   by D_known",
        "known(f(X(k)), k + m)   by X_known",
        "depends_only_on(Y(1) Y(j), 1, j)   by apart",
        "E(X(k) really(D(k+1), k + 1)) = E(X(k) E_k(D(k+1), k + 1))\n"
        "  by tower_property(X = X(k) D(k+1), k = k + 1), X_known, D_known",
        f"Pr(sum(really(D(k)) for k in 1..K) >= 2 sqrt(K L/2)) <= exp(-L)  by {AZUMA.format('')}",
        "Pr(some(Y(j) > x for j in 1..n)) <= sum(Pr(Y(j) > x) for j in 1..n)   by union_bound",
        "Pr(not every(Y(j) <= x for j in 1..n)) <= sum(Pr(Y(j) > x) for j in 1..n)  by union_bound",
        "E_k(indicator(D(k)^2 >= x)) <= E_k(D(k)^2)/x   by markov(X = D(k)^2, E = E_k)",
        "Y(tau) <= sum(Y(j) for j in 1..n)   with tau <= n by one_term(f(j) = Y(j), m = tau), unit",
    ],
)
def test_a_sound_use_is_accepted(text):
    assert repr(shown(text)).startswith("Proved")


UNSOUND = {
    "a step too early": ("known(X(k), k)   by X_known", r"X\(k\) is known before step k"),
    "a sum one term too long": ("known(sum(X(i) for i in 1..k), k)   by X_known", "known before"),
    "a place that looks ahead": ("known(X(1 + indicator(W > 0)), 3)   by X_known", "shows that W"),
    "a limit that looks ahead": ("known(sum(X(1) for i in 1..tau), 2)  by X_known", "that tau"),
    "a later law": ("known(E_k(D(1), k + 1), k)   by D_known", "E_k is known before step k"),
    "pulling out what is not known": (
        "E(X(k) really(D(k))) = E(X(k) E_k(D(k)))\n"
        "  by tower_property(X = X(k) D(k)), X_known, D_known",
        r"premise “adapted” fails, since nothing shows that X\(k\) is known before step k",
    ),
    "optional stopping": (
        "Pr(sum(really(D(k)) for k in 1..tau) >= 2 sqrt(tau L/2)) <= exp(-L)\n"
        f"  by {AZUMA.format(', K = tau')}",
        "azuma needs K to be fixed in advance, but tau is random",
    ),
    "a witness that depends on the outcome": (
        "Pr(Y(tau) >= x) <= sum(Pr(Y(j) >= x) for j in 1..1)   by union_bound",
        "does not follow",
    ),
    "a level that depends on the outcome": (
        "Pr(Y(1) >= 1 + W^2) <= E(Y(1))/(1 + W^2)   by markov(X = Y(1), x = 1 + W^2), unit",
        "needs x to be fixed in advance",
    ),
    "one variable taken for many": (
        "Pr(sum(Y(1) - E(Y(1)) for j in 1..n) >= n x) <= exp(-2n x^2)\n"
        "  by hoeffding_bounded(b(j) = 0, c = 1), apart, unit",
        r"“independence” fails, since nothing shows that Y\(1\) depends on part j",
    ),
    "a range that holds at one outcome": (
        "Pr(W >= x) <= E(W)/x   with W >= 0   by markov",
        "“nonnegative” fails",
    ),
    "a range that is too short": (
        "Pr(sum(really(D(k)) for k in 1..K) >= sqrt(K L/2)) <= exp(-L)\n"
        "  by azuma(b(k) = -1, B = 1), D_known, centred, small",
        "“bounded” fails",
    ),
    "a table with the wrong sign": ("Pr(W >= 1) <= E(W)   by union_bound", "needs W >= 0"),
    "a formula that has no value": (
        "1/(m - 1) <= sum(1/(i - 1) for i in 1..n) with 2 <= m <= n  by one_term(f(i) = 1/(i - 1))",
        "not defined",
    ),
    "an induction without its base": (
        "f(n) <= f(n) - 1\n induct on n, up from 1\n base: by algebra\n step: by hypothesis",
        "line",
    ),
}


@pytest.mark.parametrize("name", UNSOUND)
def test_an_unsound_use_is_refused(name):
    text, words = UNSOUND[name]
    with pytest.raises(check.NotProved, match=words):
        shown(text)


@pytest.mark.parametrize(
    ("by", "words"),
    [
        ("markov(Q = W)", "has no Q to choose; it has X, E, x"),
        ("markov(X(j) = W)", "this statement has X, so write: X = …"),
        ("markov(E = 2)", "E is an average"),
        ("markov(W)", "choose as in"),
        ("pick(f(i, i) = 1)", "need different names"),
    ],
)
def test_a_choice_that_cannot_be_read_says_why(by, words):
    with pytest.raises(ValueError, match=words):
        shown(f"Pr(W^2 >= x) <= E(W^2)/x   by {by}")


@pytest.mark.parametrize(
    "text",
    [
        """show Pr(P_n(V_hat(h+1,y)) - P(V_hat) > x) <= exp(-2n x^2/H^2)   with h <= H
             by fixed_function(f(y) = V_hat(h+1,y), B = H)""",
        """let W(j) = V_hat(h+1, stack(h,s,a,j))
           show Pr(sum(W(j) - E(W(j)) for j in 1..n) >= n x) <= exp(-2n x^2/H^2)   with h <= H
             by hoeffding_bounded(b(j) = 0, c = H), independent_moves""",
    ],
)
def test_hoeffding_does_not_apply_to_the_optimistic_value(text):
    with pytest.raises(check.Undecided, match="V_hat depends on Q_hat, P_hat, count, b, draw"):
        check.prove(episodic, text)
    assert "product rule" in check.prove(episodic, text.replace("V_hat", "V_star")).rests_on


def test_a_count_is_known_from_its_definition_and_a_total_is_not():
    text = "show known({}(h,s,a), k)  with h <= H, k <= K, 1 <= s <= S, 1 <= a <= A   by {}"
    assert (
        "the policy is chosen first"
        in check.prove(episodic, text.format("count", "counts")).rests_on
    )
    with pytest.raises(check.Undecided, match="visits depends on draw and pi"):
        check.prove(episodic, text.format("visits", "total_visits"))


def test_hoeffding_does_not_apply_at_a_learner_s_count():
    with pytest.raises(check.Undecided, match=r"pulls\(a, T\) is random.* depends on arm"):
        check.prove(bandits, """
        show Pr(mu_hat(a,pulls(a,T)) - mu(a) >= x) <= exp(-pulls(a,T) x^2/(2 sigma^2))
          with 1 <= a <= A, x >= 0, pulls(a,T) >= 1
          by hoeffding(Y(j) = stack(a,j), n = pulls(a,T))
        """)  # fmt: skip


def test_a_general_lemma_is_not_proved_from_a_fact_about_one_table():
    with pytest.raises(ValueError, match="for every table f, but 'mine' is about one"):
        check.prove(probability.pick, "fact mine: f(i) = 0 for all i\nby mine, mine(i = m)")


def test_the_proof_of_a_general_lemma_keeps_its_premises():
    proof = check.prove(probability.markov, "by nonnegative")
    assert proof.rests_on == frozenset()
    for cited in proof, probability.markov:
        with pytest.raises(check.Undecided, match="only in a typed proof"):
            check.at_most(*probability.markov.statement.args, probability.markov.given, cited)


def test_a_theory_may_use_its_parent_but_not_its_sibling():
    one, other = (Theory(name, __name__, parent=bandits.THEORY) for name in ("one", "other"))
    one.state("# one's L\nfact level: L = 1")
    other.state("# the other's L\nfact level: L = 2")
    assert check.prove(one, "show L + gap(a_star) = 1   by level, gaps").rests_on >= {"one's L"}
    with pytest.raises(check.Undecided, match="about one cannot be cited with facts about other"):
        check.at_most(1, 0, by=[one.names["level"], other.names["level"]])


def verdicts(worlds):
    return Counter(x[:2] for seed in worlds for x in World(seed).verdicts())


@pytest.mark.slow
def test_a_careless_prover_derives_only_what_holds():
    tally = verdicts(range(12))
    assert {verdict for _, verdict in tally} == {"derived", "refused"}


@pytest.mark.slow
@pytest.mark.parametrize("rule", [general, congruence], ids=lambda rule: rule.__name__)
def test_the_fuzzer_notices_a_rule_that_asks_nothing(monkeypatch, rule):
    class Credulous:
        def require(self, *_):
            pass

    monkeypatch.setattr(rule, "with_those_that_apply", lambda *_: Credulous())
    monkeypatch.setattr(
        "regretbook.check.front.typed."
        + ("preparing._Premises.__call__" if rule is general else "knowing.Knowing._propose"),
        lambda *_: [],
    )
    found = (x for seed in range(12) for x in World(seed).verdicts())
    assert any(verdict == "wrongly derived" for _, verdict, _ in found)
