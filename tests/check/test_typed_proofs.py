"""Proofs that are typed as text: what is accepted, and what a failure says."""
# ruff: noqa: E501

import re
from pathlib import Path

import pytest
from outputs import output_of
from sympy import Function, Symbol

from regretbook import check
from regretbook.bandits import theory as bandits
from regretbook.check.display.data import MIME_TYPE
from regretbook.check.front.typed.formulas import formula
from regretbook.episodic import theory as episodic

BACKUP = """let h, s, a, y, H integer
let c real
let Q, V, W, r table
let P average over y
fact bellman: Q(h,s,a) = r(h,s,a) + P(V(h+1,y), h,s,a)   for all h, s, a with h <= H
fact below: V(h,s) <= W(h,s)   for all h, s
fact idle: r(h,s,a) >= 0   for all h, s, a
given h <= H, c >= 0
show Q(h,s,a) <= r(h,s,a) + P(W(h+1,y), h,s,a) + c
  Q(h,s,a) = r(h,s,a) + P(V(h+1,y), h,s,a)       by bellman
          <= r(h,s,a) + P(W(h+1,y), h,s,a) + c   by below
"""
OPTIMISM = """induct on h, down from H + 1
base:
  by plan_ends, the_end
step:
  claim any_action: Q_hat(h,s,a) >= Q_star(h,s,a)
    case count(h,s,a) >= 1:
      Q_hat(h,s,a) = min(H, r(h,s,a) + P_hat(V_hat) + b(h,s,a))   by backup
                  >= min(H, r(h,s,a) + P_hat(V_star) + b(h,s,a))  by hypothesis
                  >= min(H, r(h,s,a) + P(V_star))                 by accurate
                   = Q_star(h,s,a)                                by bellman
    case count(h,s,a) < 1:
      by unvisited
  V_hat(h,s) >= Q_hat(h,s,pi_star(h,s))   by largest
             >= Q_star(h,s,pi_star(h,s))  by any_action
              = V_star(h,s)               by best_action
"""
STAGES = """let h, s, y, H integer
let V table
let P average over y
fact last: V(H+1,s) = 0 for all s
fact gain: V(h,s) <= 1 + P(V(h+1,y), h, s) for all h, s with h <= H
given h <= H + 1
show V(h,s) <= H + 1 - h
  induct on h, down from H + 1
  base: by last
  step:
    V(h,s) <= 1 + P(V(h+1,y), h, s) by gain
           <= H + 1 - h             by hypothesis
"""
LAW = "let y integer\nlet P average over y\nlet V table\n"
CHANCE = "let X, Y random\n"
SUMS = """let k, K integer
let f, g table
let p nonnegative table
fact each: f(k) <= g(k) for all k with k >= 1
given K >= 1
"""


def test_a_chain_is_the_claim_that_the_python_calls_give():
    claim = check.prove(BACKUP)
    assert claim.rests_on == {"bellman", "below"}
    lines = output_of(claim).data[MIME_TYPE]["lines"]
    assert [(x["relation"], x["reason"]) for x in lines] == [("=", "bellman"), (r"\le", "below")]
    x = Symbol("x", positive=True, real=True)
    lemma = check.prove("let x positive\nshow 2 <= x + 1/x")
    assert repr(lemma) == repr(check.at_most(2, x + 1 / x))
    check.at_most(2, 3 * x + 1 / (3 * x), by=lemma.at({x: 3 * x}))


@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text.replace("\n", "  # so <b>$\\far\n\n"),
        lambda text: text.replace("<=", "≤").replace(">=", "≥").replace(" ", "\u00a0"),
        lambda text: text.replace("  ", "\t").replace(",", " , "),
        lambda text: text.replace("let", "Let").replace("by bel", "BY Bel").replace("show", "Show"),
        lambda text: text.replace("   by", "\n   by").replace("   for all", "\n for all"),
        lambda text: text.replace(" + ", "\n + "),
    ],
)
def test_other_typing_gives_the_same_claim(retyped):
    assert repr(check.prove(retyped(BACKUP))) == repr(check.prove(BACKUP))


@pytest.mark.parametrize(
    ("text", "rests_on"),
    [
        (STAGES, "last gain"),
        (SUMS + "show sum(f(k) for k in 1..K) <= sum(g(k) for k in 1..K)\n by each", "each"),
        (SUMS + "show sum(p(k) f(k) for k in 1..K) <= sum(p(k) g(k) for k in 1..K) by each", "each"),
        (SUMS + "show sum(f(k) for k in 1..K) <= sum(|f(k)| for k in 1..K)", ""),
        (SUMS + "show f(K+1) + f(1) <= g(K+1) + g(1) by each", "each"),
        (SUMS + "show g(K) >= f(K)\n f(K) - g(K) <= 0 by each", "each"),
        (SUMS + "show f(K) <= f(K) + 1 by each", "each"),
        (SUMS + "show K <= K^2 by each", ""),
        ("let x, z real\nlet f table\nfact up: f(x) <= f(z) for all x, z with x <= z\nshow f(1) <= f(3) by up", "up"),
        ("let x, c real\nlet m positive\nfact tail: m <= x^2 + 1 for all x\nshow m <= 1 by tail(x = 0)", "tail"),
        ("let x real\nlet u positive\nshow ln(1 + 3u) <= 3u\n claim below: ln(1 + x) <= x with x > -1\n by below", ""),
        ("let x real\nshow |x| <= 1 + x^2\n case x >= 0: by algebra\n case otherwise:\n  |x| = -x <= 1 + x^2", ""),
        ("let n positive integer\nshow sum(1/k^2 for k in 1..n) <= 2 - 1/n by induction(n = 1)", ""),
        ("let x, y real\nlet m = (x + y)/2\nlet sq(z) = z^2\nshow sq(m) <= (sq(x) + sq(y))/2", ""),
        (LAW + "let T(s) = P(V(y), s)\nshow P(T(y) + 1, 0) = 1 + P(T(y), 0)", ""),
        ("let h, H, s, S integer\ngiven 1 <= h, h <= H, s <= S\nshow 2 <= H(H + 1)", ""),
        ("show integral(e^-x for x in 0..∞) = 1", ""),
        (STAGES.replace("given h <= H + 1", "given h <= H"), "last gain"),
        (SUMS + "show sum(min(f(k), 2) for k in 1..K) <= 2K", ""),
        (SUMS + "show sum(f(k) for k in 1..K) <= 2 sum(|f(k)| for k in 1..K) + sum(p(k) for k in 1..K)", ""),
        (SUMS + "show sum(f(k) for k in 1..K for j in 1..k if j > 1) <= sum(g(k) for k in 1..K for j in 1..k if j > 1) by each", "each"),
        ("let x, c real\nfact f: c >= 1\nshow x/c * c <= |x|\n claim sign: c > 0 by f\n x/c * c = x <= |x|", "f"),
        (CHANCE + "show Pr(X > 0) Pr(Y > 0) <= 1", ""),
        ("let x real\nshow 0 <= x^2 + 1\n claim a: x^2 >= 0\n  x^2 >= 0\n by a", ""),
        (CHANCE + "show |E(X)| <= E(|X|)", ""),
        (SUMS + "show sum(|f(k)| for k in 1..K) >= |sum(f(k) for k in 1..K)|", ""),
        (SUMS + "show sum(f(k) - f(k-1) for k in 1..K) = f(K) - f(0)", ""),
        (CHANCE + "let t positive\nlet m = E(X)\ngiven m > 0\nshow E(X indicator(X <= t m)) <= t m", ""),
        (LAW + "let c real\nfact near: |V(y)| <= c for all y\nshow |1 + P(V(y), 0)| <= 1 + c by near", "near"),
        ("let m real\nfact f: m <= 1 with m > 0\nshow m <= 1 by f", "f"),
        ("let x real\nshow (x if x > 0 else -x) = |x|", ""),
        ("let x, T positive\nlet R real\nfact any: R <= T x + 1/x for all x\nshow R <= 2 sqrt(T)\n let x = 1/sqrt(T)\n R <= T x + 1/x by any(x = x)\n = 2 sqrt(T)", "any"),
        (CHANCE + "fact good: X <= 1 with Y <= 0\nshow Pr(X > 1) <= Pr(Y > 0) by good", "good"),
        (CHANCE + "fact floor: X >= 0\nlet Z = 2X\nshow Pr(Z >= 1) <= E(Z) by floor", "floor"),
        ("let x real\nlet f table\nfact low: f(x) <= 1 for all x\nshow f(x) <= max(x, 1)\n case f(x) > 1: by low\n case otherwise:", "low"),
    ],
)  # fmt: skip
def test_a_right_proof_is_accepted(text, rests_on):
    assert check.prove(text).rests_on == set(rests_on.split())


@pytest.mark.slow
def test_optimism_is_proved_in_fifteen_lines_from_what_the_book_says_it_uses():
    claim = check.prove(episodic.optimism, OPTIMISM)
    shown = output_of(claim).data
    assert set(shown[MIME_TYPE]["cites"]) == {x.name for x in episodic.optimism.uses}
    assert claim.rests_on == episodic.optimism.rests_on
    headings = [(x["depth"], x["label"]) for x in shown[MIME_TYPE]["proof"] if x["label"]]
    assert headings[1:] == [(0, "Base."), (0, "Step."), (1, "Claim 1"), (2, "Case"), (2, "Case")]
    assert "> > **Case** $n_{h}^{k}(s,a) \\ge 1$." in shown["text/markdown"]
    assert "> > **Case** $n_{h}^{k}(s,a) \\lt 1$." in shown["text/markdown"]


def test_a_fact_of_one_s_own_is_proved_in_its_own_names():
    x, f = Symbol("x", real=True), Function("f", real=True)
    square = check.fact("square", 2 * f(x) <= f(x) ** 2 + 1, [x])
    check.prove(square, "2f(x) = f(x)^2 + 1 - (f(x) - 1)^2 <= f(x)^2 + 1")
    assert square.rests_on == set()


@pytest.mark.parametrize(
    ("text", "error", "line", "words"),
    [
        ("let x real\nshow x <= x^2 + 1\n x <= x^2\n <= x^2 + 1", check.Refuted, 3, "false at x = "),
        ("let x real\nshow sqrt(x)^2 = x", check.Refuted, 2, "not defined at x = -"),
        (BACKUP.replace("given h <= H,", "given"), check.Undecided, 10, "bellman needs h <= H"),
        (BACKUP.replace("by below", "by idle"), check.Undecided, 11, "if you cited below"),
        (BACKUP.replace("by bellman", "by bellman2"), ValueError, 10, "did you mean bellman?"),
        (SUMS + "show p(1) <= 1 by each", check.Undecided, 6, "each does not mention anything"),
        (SUMS + "show sum(f(k) for k in 0..K) <= sum(g(k) for k in 0..K) by each", check.Undecided, 6, "each needs"),
        ("let x real\nshow 0 <= x^2\n case x > 0:\n case x < 0:", check.Undecided, 3, "gap: no case applies at x = 0"),
        ("let x real\nshow 0 <= x^2\n 1 <= 2", check.Undecided, 3, "the chain proves 1 <= 2, and the goal is 0 <= x**2"),
        ("let x real\nshow 0 < 1 + x^2\n 0 <= 1 + x^2", check.Undecided, 3, "the chain proves"),
        (STAGES.replace("H + 1 - h", "H - h"), check.Undecided, 9, "does not follow"),
        (STAGES.replace("by last", "by hypothesis"), ValueError, 9, "no fact here is called hypothesis"),
        (STAGES.replace("given h <= H + 1", ""), check.Undecided, 8, "only if h <= "),
        (STAGES.replace("for all h, s with", "for all s with"), ValueError, 8, "about one h"),
        ("let x real\nshow x <= |x|\n case x >= 0:\n  claim up: x >= 0\n  by up\n case x < 0:\n  by up", ValueError, 7, "called up"),
        ("let x real\nshow x <= 0\n claim same: x <= 0 with x <= 0\n by same", check.Refuted, 4, "false at"),
        ("let x real\nshow x <= 0\n claim same: x <= 0 by same\n by same", ValueError, 3, "called same"),
        ("let x real\nshow x <= 0\n fact so: x <= 0\n by so", ValueError, 3, "fact cannot stand here"),
        ("let x real\nshow x <= 0\n given x <= 0", ValueError, 3, "given cannot stand here"),
        ("let x real\nshow 1 <= 2\n 1 <= 2\n 3 <= 2", ValueError, 4, "second chain"),
        ("let x real\nshow 1 <= 2\n by algebra\n 3 <= 2", ValueError, 4, "already complete"),
        ("show 1 <= 2\n 1 <= 3\n >= 2", ValueError, 3, "both up and down"),
        ("let x real\ngiven x > 1, x < 0\nshow 1 <= 0", check.Undecided, 3, "contradict"),
        ("let f table\nshow f(1) <= f(1, 2)", ValueError, 2, "1 places elsewhere, and 2 here"),
        ("let x real\nlet x integer", ValueError, 2, "already has a meaning"),
        (LAW + "let Var(x) = P(x^2) - P(x)^2\nshow Var(y) = 0", ValueError, 5, "runs over y"),
        (LAW + "let f(x) = P(x)\nlet g(x) = f(x + 1)\nshow g(V(y)) = V(y) + 1", ValueError, 6, "runs over y"),
        (LAW + "let S(x) = sum(x for y in 1..2)\nshow S(y) = 2y", ValueError, 5, "runs over y"),
        ("let x real\nlet m = x + 1\nlet f(x) = m", ValueError, 3, "pass it as a place"),
        ("let x, y real\ngiven 0 <= x, y <= 1", ValueError, 2, "ambiguous"),
        ("let x, y real\ngiven x, y > 0", ValueError, 2, "for each variable"),
        (LAW + "show V(pi(y + 1)) = V(pi y + pi)", ValueError, 4, "pi is a number"),
        ("let V, s real\nshow V(s) = s V", ValueError, 2, "V is a number"),
        ("let x real\nfact algebra: x >= 1", ValueError, 2, "keyword"),
        ("let x real\nshow x <= |x|\n x <= |x| with x >= 0", ValueError, 3, "with cannot stand here"),
        ("let x real\nfact f: ln(x) <= x for all x", check.Undecided, 2, "needs a proviso after with"),
        (CHANCE + "given X >= 0\nshow E(X) >= 0", check.Undecided, 3, "state it as a fact"),
        (CHANCE + "show E(|X|) <= |E(X)|", check.Undecided, 2, "does not follow"),
        (CHANCE + "show E(X E(X)) = E(X^2)", check.Undecided, 2, "does not follow"),
        (SUMS + "show sum(f(k) - f(k-1) for k in 1..K) = f(K) - f(1)", check.Undecided, 6, "does not follow"),
        (SUMS + "show max(f(k) for k in 1..K) <= 1", ValueError, 6, "no max over a range"),
        (CHANCE + "let Z = X\nshow E(Z) = Z", check.Undecided, 3, "does not follow"),
        (CHANCE + "fact good: X <= 1 with Y <= 0\nshow Pr(X > 1) <= 0 by good", check.Undecided, 3, "good needs"),
        (SUMS + "show sum(min(f(k), 2) for k in 0..K) <= 2K", check.Undecided, 6, "does not follow"),
        ("let x real\nshow x <= 0\n let x = 0\n by algebra", ValueError, 3, "already has a meaning"),
        ("let x positive\nlet z real\nshow z > 0\n let x = z\n by algebra", check.Undecided, 4, "only if z > 0"),
        ("let x real\nlet m real\nfact f: m <= x\nshow m <= 0\n let x = 0\n by f", ValueError, 5, "held fixed"),
        ("let V[h](s) table\nshow V(1) <= 1", ValueError, 2, "2 places elsewhere"),
        ("let s, y integer\nlet V table\nlet P(s) average over y\nshow P(V(y)) <= 1", ValueError, 4, "as in P(V(y), s)"),
        ("let t, T integer\nlet f table\nshow sum(f(t) for t) <= 1", ValueError, 3, "for t in 1..T"),
        ("let x, n real\nlet f table\nfact all: f(x) <= 1 for all x\nshow f(n) <= 1 by all(x = 1/n)", check.Undecided, 4, "all needs its terms to be defined"),
        ("let n, m integer\ngiven n >= 0\nshow n <= 0\n let m = n\n induct on n, up from 0\n base: by algebra\n step: by hypothesis", check.Undecided, 7, "does not follow"),
        ("let x[k] real", ValueError, 1, "declare it a table"),
        ("let x, c real\nfact f: c >= 1\nshow 1 <= c", check.Undecided, 3, "if you cited f"),
        ("let k integer\nlet b table\nfact w: b(k) > 0\nshow b(1) > 0 by w", check.Undecided, 4, "for all k"),
        (SUMS + "fact w: f(k) > 0 for all k\nshow 0 <= sum(1/f(k) for k in 1..K) by w", check.Undecided, 7, "let w positive table"),
        (SUMS + "show f(p(1) + 1) <= g(p(1) + 1) by each", check.Undecided, 6, "an integer table"),
        (CHANCE + "show 2Pr(X > 0) <= 1", check.Undecided, 2, "at Pr(0 < X) = 1,"),
        ("let X real\nshow E(X) <= 1", ValueError, 2, "let X random"),
        (SUMS + "show sum(f(k) for k) <= 1", ValueError, 6, "give k its range"),
        ("let m, c real\nfact f: m <= 1 with c > 0\nshow m <= 1 by f", check.Undecided, 3, "f needs c > 0"),
        ("let x complex", ValueError, 1, "write one of"),
        ("let x, y real\nshow xy <= 1", ValueError, 2, "write x*y"),
        ("show __import__('os') <= 1", ValueError, 1, "no meaning here"),
    ],
)  # fmt: skip
def test_a_failure_names_its_line_and_its_cause(text, error, line, words):
    with pytest.raises(error) as caught:
        check.prove(text)
    said = str(caught.value)
    assert said.startswith(f"line {line}, ") and len(re.findall(r"line \d", said)) == 1
    assert words in said


@pytest.mark.parametrize(
    ("right", "wrong", "line", "words"),
    [
        ("P(V_star))   ", "P(V_star) + 1)", 9, "does not follow"),
        ("by hypothesis", "by backup", 8, "if you cited hypothesis"),
        ("by accurate", "", 9, "if you cited accurate"),
        ("a) < 1:", "a) < 0:", 6, "leave a gap"),
    ],
)
@pytest.mark.slow
def test_a_slip_in_the_book_s_proof_is_found(right, wrong, line, words):
    with pytest.raises(check.Undecided, match=words) as caught:
        check.prove(episodic.optimism, OPTIMISM.replace(right, wrong))
    assert caught.value.line == line


@pytest.mark.slow
def test_a_lemma_is_not_proved_by_itself_nor_by_another_theory():
    with pytest.raises(ValueError, match="the statement that it is to prove"):
        check.prove(episodic.cap, "by cap")
    with pytest.raises(check.Undecided) as caught:
        check.prove(episodic.cap, "by backup")
    assert "cited cap" not in str(caught.value)
    assert "pulls" in bandits.THEORY.notation
    with pytest.raises(ValueError, match="pulls is not declared"):
        check.prove(episodic.cap, "pulls(a, 1) <= H")


@pytest.mark.parametrize("name", ["defined", "Symbol", "unevaluated", "THEORY", "check"])
def test_a_text_reaches_only_a_theory_s_notation(name):
    assert hasattr(episodic, name) and name not in episodic.THEORY.notation


def test_a_standing_fact_is_used_unasked_and_only_where_it_is_needed():
    cites = output_of(check.prove(episodic.surplus_ceiling, "by cap")).data[MIME_TYPE]["cites"]
    assert set(cites) == {"the cap", "rewards", "V̂ is at least 0"}
    check.prove(episodic.cap, "claim small: delta^2 < delta\nby backup, unvisited")
    with pytest.raises(check.Undecided):  # It is a standing fact itself, and must not prove itself.
        check.prove(episodic.plan_ceiling, "by algebra")


@pytest.mark.parametrize(
    ("short", "whole"),
    [
        ("sum(r(h,s,a) for h, s, a)", "sum(r(h,s,a) for h in 1..H for s in 1..S for a in 1..A)"),
        ("sum(b(h,s,y) for k, y if y > 1)", "sum(b(h,s,y) for k in 1..K for y in 1..S if y > 1)"),
        ("surplus(2) + Gamma(h)", "surplus(2,state(2),action(2)) + Gamma(h,state(h))"),
    ],
)
def test_a_theory_s_shorthand_is_what_the_manual_says(short, whole):
    scope = episodic.cap._scope()
    assert formula(short, scope) == formula(whole, scope)


def test_a_claim_may_take_the_name_of_a_theory_s_statement():
    proof = "claim rewards: Q_hat(h,s,a) <= H + 1 by cap\nby rewards"
    with pytest.raises(check.Undecided, match="does not follow"):
        check.prove(episodic.surplus_ceiling, proof)


def test_a_mean_does_not_run_into_the_next_factor():
    claim = check.prove(CHANCE + "fact m: E(X) = 0\nshow E(X) Y = 0 by m")
    assert output_of(claim).data[MIME_TYPE]["first"] == r"\left(\mathbb{E}\, X\right) Y"


def test_a_comment_is_shown_and_stays_text():
    proof = "let x_bar real\nshow 0 <= x_bar^2\n 0 <= x_bar^2  # `x_bar^2` $\\input$ <b> `1/2x`"
    (line,) = output_of(check.prove(proof)).data[MIME_TYPE]["lines"]
    assert line["reason"] == "$\\bar{x}^{2}$ ＄\\input＄ <b> 1/2x"


def test_a_notebook_shows_a_refusal_once(monkeypatch):
    shown = []
    monkeypatch.setattr("builtins.display", lambda data, raw: shown.append(data), raising=False)
    for text, words in [("let x real\nshow x <= 0", "False at"), ("show 1 <= y", "not declared")]:
        with pytest.raises((check.NotProved, ValueError)) as caught:
            check.prove(text)
        everything = str([caught.value._render_traceback_(), shown]).lower()
        assert everything.count(words.lower()) == 1


def test_the_verdict_shows_each_fact_on_which_it_rests():
    shown = check.prove(
        "let n integer\nfact f: n > 0\nfact idle: n < 9\nshow n >= 1 by f"
    )._repr_markdown_()
    assert shown.startswith(r"**Assumed** (f). $n \gt 0$.") and "idle" not in shown
    assert shown.endswith("✓ Proved for integer $n$.")


def test_a_block_lends_its_hypotheses():
    x = Symbol("x", real=True)
    with check.as_written(given=[x >= 1]):
        assert repr(check.prove("let x real\nshow x <= x^2")).endswith("for x >= 1")


@pytest.mark.slow
def test_the_manual_s_examples_run():
    manual = (Path(__file__).parents[2] / "docs/typed-proofs.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert len(examples) == 4
    for example in examples:
        exec(example, {})
