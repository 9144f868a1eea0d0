"""Derivations from facts: sound ones go through and say what they rest on; unsound ones do not."""

import pickle
import re

import pytest
from markdown_it import MarkdownIt
from sympy import Abs, And, Eq, Function, Min, Ne, Piecewise, Sum, exp, log, oo, sqrt, symbols

from regretbook import check
from regretbook.check.kernel import proof
from regretbook.check.kernel.citations import Citation
from regretbook.check.second_opinion.at_points import SecondOpinion
from tools.book.catalogue import ROOT

h, s, a, y, k = symbols("h s a y k", integer=True)
H, K = symbols("H K", positive=True, integer=True)
x, c = symbols("x c", real=True)
Q, V, W, r, b, Q_star, V_star = symbols("Q V W r b Q_star V_star", cls=Function, real=True)
best, n = symbols("best n", cls=Function, integer=True)
P, P_hat = check.average("P", over=y), check.average("P_hat", over=y)

bellman = check.fact(
    "Bellman equation",
    Eq(Q(h, s, a), r(h, s, a) + P(V(h + 1, y), h, s, a)),
    for_all=[h, s, a],
    given=[h <= H],
)
below = check.fact("V is below W", V(h, s) <= W(h, s), for_all=[h, s])
backup = r(h, s, a) + P(W(h + 1, y), h, s, a)
onward = below.at({h: h + 1, s: y}).averaged(P, h, s, a)


def does_not_follow(match="does not follow (from these facts|by algebra alone)"):
    return pytest.raises(check.Undecided, match=match)


def test_what_a_claim_rests_on_is_carried_through_every_lemma():
    claim = check.at_most(Q(h, s, a), backup, given=[h <= H], by=[bellman, onward])
    again = check.at_most(Q(1, 2, a), r(1, 2, a) + P(W(2, y), 1, 2, a), by=claim.at({h: 1, s: 2}))
    assert claim.rests_on == again.rests_on == {"Bellman equation", "V is below W"}
    assert repr(again).endswith("Rests on: Bellman equation; V is below W")
    assert pickle.loads(pickle.dumps(again)).rests_on == again.rests_on


def test_the_step_that_does_not_follow_is_typeset():
    with does_not_follow() as failure:
        check.chain(Q(h, s, a), ("<=", Q(h, s, a) + 1), ("<=", 15, bellman), given=[h <= H])
    step, verdict = failure.value._typeset.split("\n\n")
    assert "+ 1" in step and r"\le 15" in step and "Bellman equation" in step
    assert verdict.startswith("✗ This step does not follow from these facts: at $Q(h, s, a) = ")
    value, left = re.search(
        r"a\) = (\d+), the left side is (\d+) and the right is 15", str(failure.value)
    ).groups()
    assert int(value) + 1 == int(left) > 15


def test_a_sound_step_that_falls_short_of_the_lemma_is_not_blamed():
    lemma = check.fact("lemma", V(h, s) <= W(h, s) + 16, [h, s])
    weaker = check.at_most(V(h, s), W(h, s) + 17, by=below)
    with does_not_follow() as failure:
        lemma.proved(weaker)
    goal, verdict = failure.value._typeset.split("\n\n")
    assert "16" in goal and verdict.startswith("✗ This is what was to be proved")


def test_a_reason_that_is_a_fact_is_used_and_named():
    middle = r(h, s, a) + P(V(h + 1, y), h, s, a)
    claim = check.chain(
        Q(h, s, a), ("=", middle, bellman), ("<=", backup, [onward]), given=[h <= H]
    )
    assert r"\text{Bellman equation}" in claim._repr_markdown_()
    with does_not_follow():
        check.chain(Q(h, s, a), ("=", middle, "Bellman equation"), given=[h <= H])
    with does_not_follow():  # A fact serves the step that names it, and no later one.
        check.chain(Q(h, s, a), ("=", middle, [bellman, onward]), ("<=", backup), given=[h <= H])


def test_a_proviso_is_proved_at_every_use():
    with does_not_follow("'Bellman equation' does not apply, .* h <= H is false"):
        check.at_most(Q(h, s, a), backup, by=[bellman, onward])
    claim = check.at_most(Q(h, s, a), backup, given=[h <= H], by=[bellman, onward])
    with does_not_follow("hypothesis 1 \\+ H <= H is false"):
        check.at_most(Q(H + 1, s, a), backup.subs(h, H + 1), by=claim.at({h: H + 1}))


def test_a_proviso_may_follow_from_an_earlier_fact():
    visited = check.fact("visited", n(s) >= 1, [s])
    bonus = check.fact("bonus", Eq(b(s), 1 / sqrt(n(s))), [s], given=[n(s) >= 1])
    assert check.at_most(b(s), 1, by=[visited, bonus]).rests_on == {"visited", "bonus"}
    with does_not_follow("'bonus' does not apply"):
        check.at_most(b(s), 1, by=[bonus, visited])


def test_a_declaration_is_a_proviso():
    grows = check.fact("grows", V(K) >= K, [K])
    check.at_most(3, V(3), by=grows.at({K: 3}))
    for value in 0, x**2 + 1:
        with does_not_follow("'grows' does not apply"):
            check.at_most(value, V(value), by=grows.at({K: value}))


@pytest.mark.parametrize("given", [[], [y >= 0], [Eq(y, 1)]], ids=str)
def test_under_an_average_a_proviso_must_hold_at_every_point(given):
    capped = check.fact("capped", V(y) <= 1, [y], given=[y >= 0])
    with does_not_follow("'capped' does not apply"):
        check.at_most(P(V(y), s), 1, given=given, by=capped.averaged(P, s))


def test_under_a_sum_a_proviso_must_hold_over_the_range():
    capped = check.fact("capped", V(k) <= 1, [k], given=[k >= 1, k <= K])
    check.at_most(Sum(V(h), (h, 1, K)), K, by=capped.summed(k, 1, K))
    for first, last in (0, K), (1, K + 1):
        with does_not_follow("'capped' does not apply"):
            total = Sum(V(k), (k, first, last))
            check.at_most(total, K + 1, given=[k >= 1, k <= K], by=capped.summed(k, first, last))


def test_a_sum_may_be_empty_but_not_run_backwards():
    strict = check.fact("positive", V(k) > 0, [k])
    check.at_most(0, Sum(V(k), (k, 1, h)), given=[h >= 0], by=strict.summed(k, 1, h))
    with does_not_follow():
        check.chain(0, ("<", Sum(V(k), (k, 1, h)), strict.summed(k, 1, h)), given=[h >= 0])
    with does_not_follow("'positive' does not apply"):
        check.at_most(0, h, by=check.fact("positive", V(k) < 1, [k]).summed(k, 1, h))


def test_sums_and_averages_nest():
    unit = check.fact("unit", And(V(k, y) >= 0, V(k, y) <= 1), [k, y])
    total = Sum(P(V(k, y), k), (k, 1, K))
    check.chain(0, ("<=", total, each := unit.averaged(P, k).summed(k, 1, K)), ("<=", K, each))
    check.at_most(Sum(P(V(k, y), s), (k, 1, K)), K, by=unit.summed(k, 1, K).averaged(P, s))


def test_only_equations_and_inequalities_can_be_averaged():
    with pytest.raises(TypeError, match="only equations and inequalities"):
        check.at_most(0, 1, by=check.fact("never 0", Ne(V(y), 0), [y]).averaged(P))


def test_substitution_captures_no_bound_symbol():
    centred = check.fact("centred", Eq(P(V(s, y)), 0), [s])
    with does_not_follow():
        check.equal(P(V(y, y)), 0, by=centred.at({s: y}))
    with does_not_follow():
        check.equal(P(V(y, y)), 0, by=centred.at({s: y}).averaged(P))
    rows = check.fact("rows", Eq(Sum(V(s, k), (k, 1, K)), 1), [s])
    with does_not_follow():
        check.equal(Sum(V(k, k), (k, 1, K)), 1, by=rows.at({s: k}))


def test_substitution_is_simultaneous():
    check.at_most(V(s, h), W(s, h), by=below.at({h: s, s: h}))
    check.at_most(V(3, 3), W(3, 3), by=below.at({h: s}).at({s: 3}))


@pytest.fixture(params=["with its warnings", "with the rules alone"])
def refusal(request, monkeypatch):
    """If the helpful errors are taken away, the rules still let nothing through."""
    if request.param == "with its warnings":
        return pytest.raises(ValueError, match="s is held fixed by 'one state'")
    monkeypatch.setattr(
        Citation,
        "through",
        lambda self, rule, *_: type(self)(rule, self.general, self.assumptions, self.name),
    )
    return does_not_follow()


@pytest.mark.parametrize(
    "attempt",
    [
        lambda lemma: check.at_most(V(7), 1, by=lemma.at({s: 7})),
        lambda lemma: check.at_most(Sum(V(s), (s, 1, K)), K, by=lemma.summed(s, 1, K)),
        lambda lemma: check.at_most(
            check.average("R", s)(V(s)), 1, by=lemma.averaged(check.average("R", s))
        ),
    ],
)
@pytest.mark.parametrize("through_a_claim", [False, True])
def test_a_fixed_symbol_is_never_generalised(refusal, attempt, through_a_claim):
    lemma = check.fact("one state", V(s) <= 1)
    lemma = check.at_most(V(s), 1, by=lemma) if through_a_claim else lemma
    with refusal:
        attempt(lemma)


def test_a_symbol_inside_a_named_function_is_fixed():
    hidden = check.named("hidden", lambda z: z - s)
    claim = check.at_most(V(1), s, by=check.fact("hides s", hidden(V(1)) <= 0))
    with pytest.raises(ValueError, match="held fixed"):
        claim.at({s: 0})


def test_a_move_does_not_carry_a_fixed_symbol_with_it():
    step = check.fact("one step", V(K + 1) <= V(K))
    with does_not_follow("does not follow"):
        check.at_most(V(K), V(1), by=[check.induction(K, 1), step])
    steps = check.fact("every step", V(K + 1) <= V(K), [K])
    assert check.at_most(V(K), V(1), by=[check.induction(K, 1), steps]).rests_on == {"every step"}


def test_facts_that_contradict_each_other_prove_nothing():
    rises = check.fact("rises", V(s) < V(a), [s, a])
    with does_not_follow("contradict"):
        check.at_most(1, 0, by=rises.at({a: s}))


def test_a_fact_about_numbers_is_no_ground_for_a_counterexample():
    level = check.fact("level", Eq(c, 2 * log(K)))
    assert check.equal(exp(-c), 1 / K**2, by=level).rests_on == {"level"}
    with does_not_follow():
        check.at_most(c, 1, by=level)


def test_two_facts_cannot_share_a_name():
    twin = check.fact("V is below W", V(h, s) <= W(h, s), for_all=[h, s])
    assert check.at_most(V(h, s), W(h, s), by=[below, twin]).rests_on == {"V is below W"}
    with pytest.raises(ValueError, match="two different facts are both called 'V is below W'"):
        check.at_most(V(h, s), 0, by=[below, check.fact("V is below W", W(h, s) <= 0)])


def test_the_second_opinion_stands_behind_a_step_from_facts(monkeypatch):
    monkeypatch.setattr(proof.Proof, "_follow", lambda *_, **__: None)
    with does_not_follow():
        check.at_most(W(h, s), V(h, s), by=below)


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda: check.fact(V(s) <= 1, [s]), TypeError, "first argument is its name"),
        (lambda: check.fact("f", V(s) == 1), TypeError, r"write Eq\(a, b\)"),
        (lambda: check.fact("f", V(s)), TypeError, "must be a condition"),
        (lambda: check.fact("f", V(s) <= 1, s), TypeError, "for_all must be a list"),
        (lambda: check.fact("f", V(s) <= 1, [a]), ValueError, "for_all has a"),
        (lambda: check.fact("f", 1 / n(s) <= 1, [s]), check.Undecided, "needs a proviso"),
        (lambda: below.averaged(P, h), ValueError, "y is not a symbol of V is below W, which has"),
        (lambda: below.averaged(V, h), TypeError, "made by check.average"),
        (lambda: check.average("P", over=[y]), TypeError, "over a sympy Symbol"),
        (lambda: check.cases(n(s) > 0, []), TypeError, r"must be \(condition, by\)"),
        (lambda: check.equal(Sum(K, (symbols("K"), 1, H)), H * K), ValueError, "called K"),
        (
            lambda: check.backward_induction(V(H) <= 0, symbols("H", integer=True), K),
            ValueError,
            "called H",
        ),
        (lambda: check.fact("f", And(V(s) > 0, V(s) < 1)).proved([]), TypeError, "an inequality"),
        (
            lambda: check.fact("V is below W", V(1, 1) <= W(1, 1)).proved(below.at({h: 1, s: 1})),
            ValueError,
            "both called",
        ),
        (lambda: below.summed(h, 1, oo), ValueError, "finite range only"),
        (lambda: below.at([h, 1]), TypeError, "takes a dictionary"),
        (lambda: P(V, s), TypeError, "takes formulas"),
        (lambda: P(y > 0, s), TypeError, "takes formulas"),
        (lambda: check.fact("f", Function("V", tex="#2")(s) > 0), ValueError, "needs more than 1"),
        (lambda: check.backward_induction(V(x) <= 1, x, H), ValueError, "must be integers"),
        (lambda: check.backward_induction(V(h) <= 1, h, h + 1), ValueError, "must not depend"),
        (lambda: check.backward_induction(V(h, s) <= 1, h, s, [s]), ValueError, "must not depend"),
    ],
)
def test_a_mistake_is_named(mistake, error, words):
    with pytest.raises(error, match=words):
        mistake()


def test_a_name_stays_text():
    name = "<script>alert(1)</script> *and* [a](b)"
    fact = check.fact(name, V(s) <= 1, [s], given=[s >= 0])
    for shown in fact, check.at_most(V(0), 1, by=fact.at({s: 0})):
        page = MarkdownIt().render(shown._repr_markdown_())
        assert "&lt;script&gt;alert(1)&lt;/script&gt; *and* [a](b)" in page
    assert repr(fact) == f"Assumed ({name}): V(s) <= 1, for all s, where s >= 0; integer s"


def falling():
    """V starts at 0 in the last stage, and falls with each step back."""
    last = check.fact("last", Eq(V(H, s), 0), [s])
    each = check.fact("each", V(h, s) <= P(V(h + 1, y), s), [h, s], given=[h < H])
    return last, each, check.backward_induction(V(h, s) <= 0, h, H, for_all=[s])


def test_an_induction_discharges_its_hypothesis():
    last, each, stages = falling()
    later = stages.hypothesis.at({s: y}).averaged(P, s)
    step = check.at_most(V(h, s), 0, given=[h < H], by=[each, later])
    assert step.rests_on == {"each", "induction hypothesis on h"}
    theorem = stages.conclude(base=last, step=step)
    assert check.at_most(V(1, 5), 0, by=theorem.at({h: 1, s: 5})).rests_on == {"last", "each"}
    with does_not_follow("is false"):
        check.at_most(V(H + 1, s), 0, by=theorem.at({h: H + 1}))


def test_an_induction_cannot_hide_a_fact_behind_another_s_name():
    _, each, stages = falling()
    later = stages.hypothesis.at({s: y}).averaged(P, s)
    with pytest.raises(ValueError, match="both called 'each'"):
        stages.conclude(check.fact("each", Eq(V(H, s), 0), [s]), [each, later])


def test_the_verdict_keeps_each_sign_that_the_facts_do_not_fix():
    p = symbols("p", positive=True)
    capped = check.fact("capped", V(p) <= p, [p])
    assert "for p > 0" in repr(check.at_most(V(1), 1 + p, by=capped.at({p: 1})))
    assert "p > 0" in repr(check.at_most(0, check.average("R", p)(p, s)))


def test_an_induction_needs_its_base_and_its_step():
    last, each, stages = falling()
    later = stages.hypothesis.at({s: y}).averaged(P, s)
    with does_not_follow("in the base"):
        stages.conclude(base=[], step=[each, later])
    with does_not_follow("in the base .* 'induction hypothesis on h' does not apply"):
        stages.conclude(base=stages.hypothesis, step=[each, later])
    with does_not_follow("in the step"):
        stages.conclude(base=last, step=[each, stages.hypothesis])


def test_the_hypothesis_cannot_be_moved_to_its_own_stage():
    stages = falling()[2]
    with pytest.raises(ValueError, match="h is held fixed"):
        stages.hypothesis.at({h: h - 1})
    restated = check.at_most(V(h + 1, s), 0, given=[h < H], by=stages.hypothesis)
    with pytest.raises(ValueError, match="h is held fixed"):
        restated.at({h: h - 1})


def test_another_induction_s_hypothesis_is_not_discharged():
    last, _, stages = falling()
    other = check.backward_induction(V(k - 1, s) <= 0, k, H, for_all=[s])
    theorem = other.conclude(
        check.fact("base", V(H - 1, s) <= 0, [s]), check.fact("all", V(k - 1, s) <= 0, [k, s])
    )
    assert theorem.rests_on == {"base", "all"}
    shifted = check.backward_induction(V(h - 1, s) <= 0, h, H, for_all=[s])
    with pytest.raises(ValueError, match="'induction hypothesis on h' is about one h"):
        stages.conclude(base=last, step=shifted.hypothesis)


@pytest.mark.parametrize("for_all", [[h], [s]], ids=str)
def test_an_induction_cannot_rest_on_a_fact_about_one_stage_or_state(for_all):
    last, _, stages = falling()
    with pytest.raises(ValueError, match="'once' is about one"):
        stages.conclude(base=last, step=check.fact("once", V(h, s) <= 0, for_all))


pair = h, s, a
stages_played = [h >= 1, h <= H]
OPTIMISM = {
    "last": (And(Eq(V(H + 1, s), 0), Eq(V_star(H + 1, s), 0)), [s], []),
    "plan": (
        Eq(Q(*pair), Min(H, r(*pair) + P_hat(V(h + 1, y), *pair) + b(*pair))),
        pair,
        [*stages_played, n(*pair) >= 1],
    ),
    "unvisited": (Eq(Q(*pair), H), pair, [*stages_played, n(*pair) <= 0]),
    "largest": (Q(*pair) <= V(h, s), pair, stages_played),
    "Bellman": (Eq(Q_star(*pair), r(*pair) + P(V_star(h + 1, y), *pair)), pair, stages_played),
    "attained": (Eq(V_star(h, s), Q_star(h, s, best(h, s))), [h, s], stages_played),
    "range": (Q_star(*pair) <= H, pair, stages_played),
    "event": (
        Abs(P_hat(V_star(h + 1, y), *pair) - P(V_star(h + 1, y), *pair)) <= b(*pair),
        pair,
        [*stages_played, n(*pair) >= 1],
    ),
}


def optimism(without=None):
    f = {name: check.fact(name, *rest) for name, rest in OPTIMISM.items()}
    if without:
        f[without] = check.fact(without, V(h, s, a, a) >= 0, [h, s, a])
    stages = check.backward_induction(V_star(h, s) <= V(h, s), h, H + 1, [s], given=[h >= 1])
    later = stages.hypothesis.at({s: y}).averaged(P_hat, *pair)
    by = check.cases(
        (n(*pair) >= 1, [f["plan"], f["Bellman"], f["event"], later]),
        (n(*pair) <= 0, f["unvisited"]),
    )
    q = check.at_most(Q_star(*pair), Q(*pair), given=stages_played, by=[f["range"], by])
    at_best = {a: best(h, s)}
    return stages.conclude(f["last"], [f["attained"], q.at(at_best), f["largest"].at(at_best)])


@pytest.mark.slow
def test_optimism_follows_from_the_definitions():
    assert optimism().rests_on == set(OPTIMISM)


@pytest.mark.slow
@pytest.mark.parametrize("name", OPTIMISM)
def test_optimism_needs_each_of_its_facts(name):
    with does_not_follow("does not follow"):
        optimism(without=name)


def test_a_case_inside_a_formula_gives_no_fact_outside_it(monkeypatch):
    monkeypatch.setattr(SecondOpinion, "test", lambda self: None)  # It would stop this too.
    guarded = Piecewise((V(sqrt(x)), x >= 0), (0, True))  # To compare V(√x) with V(c) needs √x.
    with does_not_follow():
        check.at_most(0, x, given=[guarded >= V(c)])


def test_termwise_proves_each_term_and_no_more():
    capped = check.fact("capped", V(k, y) <= k, [k, y], given=[k >= 1, k <= K])
    total, bound = Sum(P(V(k, y), k), (k, 1, K)), Sum(P(k + r(y) ** 2, k), (k, 1, K))
    claim = check.chain(2 * total, ("<=", 2 * bound, check.termwise([k, y], capped)))
    assert claim.rests_on == {"capped"} and r"\text{capped}" in claim._repr_markdown_()
    with does_not_follow():
        check.at_most(-total, -bound, by=check.termwise([k, y], capped))
    with does_not_follow():  # This hypothesis is about one k.
        left, right = Sum(V(k), (k, 1, K)), Sum(W(k), (k, 1, K))
        check.at_most(left, right, given=[V(k) <= W(k)], by=check.termwise(k))
    with pytest.raises(ValueError, match="the same sums or averages over k"):
        check.at_most(left, Sum(W(k), (k, 1, H)), by=check.termwise(k))


def test_entries_at_equal_places_are_equal():
    check.equal(V(best(h), n(s)), V(a, 3), given=[Eq(best(h), a), n(s) > 2, n(s) < 4])
    with does_not_follow():
        check.equal(V(best(h), n(s)), V(a, 3), given=[Eq(best(h), a), n(s) > 2, n(s) < 5])


def test_a_fact_is_proved_only_for_all_that_it_says():
    weaker = check.fact("weaker", V(h, s) <= W(h, s) + 1, [h, s])
    assert repr(weaker.proved(below)).endswith("Proves: weaker. Rests on: V is below W")
    with pytest.raises(ValueError, match="uses the statement that it is to prove"):
        weaker.proved(weaker)
    with pytest.raises(ValueError, match="'one state' is about one s"):
        weaker.proved(check.fact("one state", V(h, s) <= W(h, s), [h]))
    with does_not_follow():
        weaker.proved(check.at_most(V(h, s), W(h, s) + 1, given=[h <= H], by=below))
    with does_not_follow():
        below.proved(weaker)


@pytest.mark.parametrize("example", [2, 3])
def test_the_manual_s_example_runs(example):
    manual = (ROOT / "docs/checker.md").read_text(encoding="utf-8")
    scope = {}
    exec(manual.split("```python\n")[example].split("```")[0], scope)
    assert scope["claim"].rests_on
