"""A proof that is set as an exercise: any valid answer passes, and nothing else does."""

import math

import pytest

from regretbook import check, exercises, probability
from regretbook.check.search import effort
from regretbook.episodic import theory

TEXT = """
let h, s integer
let U, V, W table
fact first: U(h,s) <= V(h,s)   for all h, s
fact second: V(h,s) <= W(h,s)   for all h, s
show U(1,s) <= W(1,s)
"""
TASK = exercises.proof(TEXT, facts_per_line=1)
RIGHT = "U(1,s) <= V(1,s)   by first\n       <= W(1,s)   by second"
CEILING = """
induct on h, down from H + 1
base: by the_end
step:
  V_star(h,s) = Q_star(h,s,pi_star(h,s))   by best_action
    = r(h,s,pi_star(h,s)) + P(V_star, h,s,pi_star(h,s))   by bellman
    <= 1 + (H - h)   by {}
"""


@pytest.mark.parametrize(
    "answer",
    [
        RIGHT,
        "\ufeff" + RIGHT.replace("<=", "≤").replace("\n", "\r\n\t").replace("by", "BY"),
        "W(1,s) >= V(1,s) by second\n>= U(1,s) by first",
        "let m = V(1,s)\nclaim low: U(1,s) <= m by first\nU(1,s) <= m by low\n<= W(1,s) by second",
        f"case s >= 0:\n  {RIGHT}\ncase otherwise:\n  {RIGHT}",
    ],
)
def test_any_valid_proof_is_right(answer):
    mark = TASK(answer)
    assert mark and mark.status == "right" and "✗" not in mark.reason


CHEATS = {
    "by first, second": "uses 2 facts or claims (first, second), and may use 1",
    "U(1,s) <= W(1,s) + 0 ln(1 + W(1,s) - U(1,s))   by first": "line",
    "claim a: U(1,s) <= V(1,s) by first\nby a, second": "may use 1",
    "fact mine: U(1,s) <= W(1,s)\nby mine": "cannot have fact",
    "given U(1,s) <= W(1,s)\nby algebra": "cannot have given",
    "show 1 <= 2": "cannot have show",
    "claim first: 1 <= 2\n" + RIGHT: "first already has a meaning",
    "let W(h,s) = V(h,s)\nby first": "W already has a meaning",
    "let e = 3\n" + RIGHT: "e already has a meaning",
    "let s = 1\n" + RIGHT: "s already has a meaning",
    "U(1,s) <= V(1,s)   by first": "the chain proves",
    "U(2,s) <= V(2,s) by first\n<= W(2,s) by second": "the chain proves",
    "claim all: U(1,s) <= W(1,s)\n  by all\nby all": "all is not among the facts",
    "case s > 0:\n  " + RIGHT: "the cases leave a gap",
    f"case s >= 0:\n  {RIGHT}\ncase s < 0: by first": "does not follow",
    "claim odd: U(1,s) <= W(1,s) with s < s\nby odd": "contradict",
    "by hypothesis": "not among the facts",
    "__import__('os').system('true')": "has no meaning here",
    "U(1,s) <= 9^9^9^9": "symbols",
    "U(1,s)" + "\n= U(1,s)" * 100: "at most 80 steps",
    "# " * 4000: "at most 6,000 characters",
    "# nothing": "only comments",
}


@pytest.mark.parametrize("answer", CHEATS, ids=lambda answer: answer[:30])
def test_nothing_else_is(answer):
    mark = TASK(answer)
    assert mark.status == "wrong" and CHEATS[answer].lower() in mark.reason.lower()


@pytest.mark.parametrize("answer", [..., "", "\n  ...\n", "…"])
def test_an_empty_answer_is_not_attempted(answer):
    assert TASK(answer).status == "not attempted"


def test_each_line_has_its_verdict_and_a_fault_stops_no_other():
    mark = TASK("U(1,s) <= V(1,s) by second\n<= W(1,s) by second")
    first, second = mark.reason.splitlines()[2:]
    assert mark.status == "wrong" and first.startswith("- ✗ Line 1") and "- ✓ Line 2" in second
    assert "first" not in mark.reason  # It would give the answer away.


def test_an_open_step_is_shown_and_is_never_right():
    mark = TASK(RIGHT.replace("second", "?"))
    assert mark.status == "undecided" and "- ✓ Line 1" in mark.reason
    assert r"Left to prove: $V(1, s) \le W(1, s)$" in mark.reason
    assert TASK("by ?").status == "undecided"
    assert TASK("U(1,s) <= V(1,s) by ?\n<= W(1,s) by first").status == "wrong"
    with pytest.raises(check.Undecided, match="left open"):
        check.prove(TEXT + "by ?")


@pytest.mark.parametrize("words", ["contradiction", "nested too deeply", "stalled for"])
def test_her_words_are_not_taken_for_the_checker_s(words):
    mark = TASK(f"claim a: U(1,s) <= V(1,s) by ?\nU(1,s) <= V(1,s) by a\n<= W(1,s) by {words}")
    assert (mark.status, mark.line) == ("wrong", 3) and "- ✗ Line 3" in mark.reason


@pytest.mark.parametrize("answer", ["by algebra", "by f"])
def test_a_true_step_that_the_checker_gives_up_on_is_undecided(answer):
    text = "let n integer\nlet g table\nfact f: g(1) = 2\ngiven n >= 1\nshow {}^n <= 2 factorial(n)"
    mark = exercises.proof(text.format("g(1)" if answer == "by f" else 2))(answer)
    assert mark.status == "undecided" and "could not settle" in mark.reason


def test_an_open_step_that_is_false_outright_is_wrong():
    task = exercises.proof("let x real\nshow 0 <= x^2 + 1")
    assert task("0 <= x by ?\n<= x^2 + 1").status == "wrong"
    assert task("0 <= x^2 by ?\n<= x^2 + 1").status == "undecided"


def test_an_open_step_that_a_fact_about_numbers_would_close_is_not_wrong():
    task = exercises.proof("let x real\nfact small: x <= 1\nshow x <= 2")
    assert task("x <= 2 by ?").status == "undecided"
    assert "If a fact rules that out, cite it" in task("x <= 2").reason
    assert task("x <= 3 by ?\n<= 2 by ?").status == "wrong"


@pytest.mark.parametrize("blank", ["U(1,s) <= ... by first", "by …", "case s > 0:\n ..."])
def test_a_blank_that_is_left_is_not_attempted(blank):
    assert TASK(blank).status == "not attempted"


def test_a_proof_to_be_mended_is_not_attempted_until_it_is_changed():
    task = exercises.proof(TEXT, starter="by first")
    assert task("\r\n by  first ").status == "not attempted" and task(RIGHT)
    assert task("by second").status == "wrong"


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("sum(k^k for k in 1..10^9)", "over 1,000 symbols"),
        ("sum(sum(1/(k + j) for k in 1..90) for j in 1..90)", "over 1,000 symbols"),
        ("integral(exp(-x^3) ln(1 + x^2) for x in 0..oo)", "has no integral"),
    ],
)
def test_a_formula_that_would_take_for_ever_is_refused_unread(formula, words):
    task = exercises.proof("let x, y real\nlet j, k integer\nshow 0 <= y^2")
    assert words in task(f"0 <= {formula}").reason


@pytest.mark.slow
def test_a_long_search_stops_at_a_count_of_its_work(monkeypatch):
    monkeypatch.setattr(effort, "SECONDS", math.inf)
    task = exercises.proof("let a, b, c, d, f, g, p real\nshow 0 <= a^2")
    hard = "(a+b+c+d+f+g+p)^6 <= 7^5 (a^6+b^6+c^6+d^6+f^6+g^6+p^6)"
    answer = "".join(f"claim c{i}: {hard} + {i} by ?\n" for i in range(50)) + "by algebra"
    mark = task(answer)
    assert mark.status == "undecided" and "too long a search" in mark.reason and mark.line < 5
    assert task(answer) == mark and task("by algebra")


def test_a_case_is_ruled_out_by_a_claim_only_if_the_claim_contradicts_it():
    text = "let x, y real\nfact a: x <= y\nfact b: y <= 1\nshow x <= 1"
    task = exercises.proof(text, facts_per_line=2)
    answer = "case x > 1:\n claim big: y > {} by a\n by big, b\ncase otherwise: by algebra"
    assert task(answer.format(1))
    assert [task(answer.format(y)).status for y in (0, 2)] == ["wrong", "wrong"]
    assert task(answer.format(1).replace("by a\n", "by ?\n")).status == "undecided"
    assert not task("case x > 1:\n claim big: y > 1 by a\n by big, b\ncase otherwise: by big")


def test_a_false_step_about_means_is_refuted_at_one_outcome():
    task = exercises.proof("let X random\nlet c positive\nshow Pr(X >= c) <= E(|X|)/c")
    reason = task("Pr(X >= c) <= E(X/c)\n<= E(|X|)/c").reason
    assert "Inside the mean it says indicator(X >= c) <= X/c, but at" in reason


def test_a_chain_may_leave_its_last_step_of_algebra_unsaid():
    task = exercises.proof("let n, T, A positive\nfact most: T <= A n\nshow n >= T/A")
    assert task("T <= A n by most") and "The chain proves" in task("T <= 2A n by most").reason


def test_a_union_bound_may_cite_several_facts_with_provisos():
    task = exercises.proof(
        "let R, B, C, X, Y random\nfact one: R <= B with X <= 0\nfact two: R <= C with Y <= 0\n"
        "show Pr(R > min(B, C)) <= Pr(X > 0) + Pr(Y > 0)",
        facts_per_line=2,
    )
    assert task("by one, two") and not task("by one")
    assert not task("Pr(R > min(B, C)) <= Pr(X > 0) by one, two\n<= Pr(X > 0) + Pr(Y > 0)")


def test_a_letter_that_the_line_does_not_show_is_asked_for():
    assert "as in split(x = …)" in exercises.first_proofs.a_value("by split").reason


def test_a_table_is_chosen_by_its_name_and_a_wrong_choice_is_shown():
    answer = """
    Pr(|M - mu| >= epsilon) <= Pr(sum(B(j) for j in 1..k) >= k/2)   by median
    <= Pr(sum(B(j) - E(B(j)) for j in 1..k) >= k/4)   by chebyshev
    <= exp(-k/8)   by hoeffding_bounded(Y = B, b = 0, n = k, x = {}, c = 1), apart, zero_or_one
    """
    task = exercises.concentration.median_of_means
    assert task(answer.format("1/4"))
    assert "With these choices, hoeffding_bounded says Pr(" in task(answer.format("k/4")).reason


def test_a_false_step_about_whole_sums_is_refuted_with_two_terms():
    task = exercises.proof(
        "let s integer\nlet S positive integer\nlet w nonnegative table\n"
        "show sum(sqrt(w(s)) for s in 1..S) <= sqrt(S sum(w(s) for s in 1..S))"
    )
    assert task("by algebra")  # by induction on S
    step = "sum(sqrt(w(s)) for s in 1..S) <= sqrt({} sum(w(s) for s in 1..S))"
    assert "With S = 2 it says" in task(step.format("")).reason
    assert "✓" not in task(step.format("max(1, S - 1)")).reason


def test_a_refusal_shows_the_mean_that_only_a_cited_fact_has():
    reason = exercises.first_proofs.an_average("V(h,s) <= 1 + c by bellman, reward").reason
    assert "Here bellman says V(h, s) = " in reason and "P(V(1 + h, y), h, s)" in reason


def test_a_fact_about_another_entry_of_a_table_is_not_said_to_be_about_something_else():
    task = exercises.proof("let V, W table\nfact v: V(1) <= 0\nfact w: W(1) <= 0\nshow V(2) <= 0")
    assert "v does not fit this line" in task("by v").reason
    assert "w does not mention anything" in task("by w").reason


def test_one_answer_leaves_nothing_behind_for_the_next():
    answer = "let Z table\nclaim mine: Z({0}) <= Z({0})\n" + RIGHT
    assert TASK(answer.format("1")) and TASK(answer.format("1, 2"))
    assert "not among the facts" in TASK("by mine").reason


def test_her_words_stay_text():
    reason = TASK("<img src=x onerror=alert(1)> ` $\\input{x}$").reason
    assert "<img" not in "".join(reason.split("`")[::2]) and "$" not in "".join(
        reason.split("`")[::2]
    )


def test_a_task_shows_its_goal_and_names_its_facts():
    shown = TASK._repr_markdown_()
    assert r"$$U(1, s) \le W(1, s)$$" in shown and "at most 1 on a line" in shown
    assert r"- `first`: $U(h, s) \le V(h, s)$, for all $h, s$." in shown


def test_a_lemma_of_the_book_may_not_cite_itself_or_a_later_one():
    task = exercises.proof(
        theory.value_ceiling, may_cite=["the_end", "best_action", theory.bellman]
    )
    assert task(CEILING.format("hypothesis")) and task(CEILING.format("?")).status == "undecided"
    for name in "value_ceiling", "plan_ceiling", "greedy":
        assert f"{name} is not among the facts" in task(CEILING.format(name)).reason
    assert task("by algebra").status == "wrong"  # The lemma is a standing one.
    for later in theory.value_ceiling, theory.optimism:
        with pytest.raises(ValueError, match="which is not before it"):
            exercises.proof(theory.value_ceiling, may_cite=[later])


def test_a_general_lemma_is_set_with_its_premises():
    task = exercises.proof(probability.markov)
    assert "`nonnegative`" in task._repr_markdown_()
    assert task("by nonnegative") and task("by markov").status == "wrong"


def test_a_text_may_use_a_theory():
    text = "let X random\nlet x positive\nshow Pr(X^2 >= x) <= E(X^2)/x"
    assert exercises.proof(probability, text, may_cite=["markov"])("by markov")
    assert not exercises.proof(probability, text)("by markov")


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        ([TEXT + RIGHT], {}, "leave out the proof"),
        ([TEXT], {"facts_per_line": 0}, "whole number from 1"),
        ([TEXT], {"may_cite": ["third"]}, "'third', which is not in scope"),
        ([theory.bellman], {}, "a lemma of the book"),
    ],
)
def test_a_task_that_is_badly_set_says_why(arguments, options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        exercises.proof(*arguments, **options)
