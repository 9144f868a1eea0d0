"""Nothing is proved in a circle, or from facts that are seen to contradict each other."""

import pickle

import pytest
from sympy import And, Eq, Function, Ne, Not, Or, Piecewise, Rational, symbols

from regretbook import check
from regretbook.check.chance import P, Random, omega

x, r = symbols("x r", real=True)
n, N = symbols("n N", positive=True, integer=True)
V, W = symbols("V W", cls=Function, real=True)
X, Y = Random("X", "X"), Random("Y", "Y")


def contradiction():
    return pytest.raises(check.Undecided, match="contradict each other")


def opposed(place, for_all=(), given=()):
    return [
        check.fact("high", V(place) >= 1, for_all, given),
        check.fact("low", V(place) <= 0, for_all, given),
    ]


@pytest.mark.parametrize("length", [2, 3, 5])
def test_no_circle_closes(length):
    facts = [check.fact(f"fact {i}", V(x) + i <= i, [x]) for i in range(length)]
    for one, following in zip(facts, facts[1:], strict=False):
        one.proved(by=following)
    assert facts[0].rests_on == {facts[-1].name}
    with pytest.raises(ValueError, match=f"goes back to '{facts[-1].name}'"):
        facts[-1].proved(by=facts[0])
    with pytest.raises(ValueError, match="goes back to"):
        facts[-1].proved(by=check.at_most(V(x), 0, by=facts[0]))


def test_a_claim_rests_on_what_its_fact_was_proved_from():
    weak, strong = check.fact("weak", V(x) <= 1, [x]), check.fact("strong", V(x) <= 0, [x])
    weak.proved(strong)
    claim = pickle.loads(pickle.dumps(check.at_most(V(x), 2, by=weak)))
    assert claim.rests_on == {"strong"} and repr(claim).endswith("Cites: weak. Rests on: strong")


def test_a_contradiction_in_every_case():
    both = opposed(0)
    with contradiction():
        check.at_most(W(0), 0, by=check.cases((x >= 0, both), (x < 0, both)))
    above, below = opposed(0, given=[W(1) > 0]), opposed(1, given=[W(1) <= 0])
    below = [check.fact(f"{f.name} too", f.statement, given=f.given) for f in below]
    with contradiction():
        check.at_most(W(0), 0, by=check.cases((W(1) > 0, above), (W(1) <= 0, below)))


@pytest.mark.parametrize("given", [[], [x >= 0]], ids=["always", "in that case"])
def test_a_contradiction_in_one_case(given):
    left = check.fact("left", W(x) <= 0, [x], [x < 0])
    with contradiction():
        check.at_most(W(x), 0, by=check.cases((x >= 0, opposed(x, [x], given)), (x < 0, left)))


def test_a_contradiction_that_needs_the_case():
    facts = [check.fact("grows", V(x) >= x, [x]), check.fact("capped", V(x) <= 2, [x])]
    left = check.fact("left", W(x) <= 0, [x], [x <= 2])
    inner = check.cases((x > 2, []), (x <= 2, left))
    with contradiction():
        check.at_most(W(x), 0, by=[*facts, check.cases((x > 0, inner), (x <= 0, left))])
    with pytest.raises(check.Undecided, match="a claim that is false at x = "):
        check.at_most(x, 2, by=facts)


def test_a_contradiction_between_cases_or_steps():
    high, low = opposed(0)
    with contradiction():
        check.at_most(0, x * V(0), by=check.cases((x >= 0, high), (x < 0, low)))
    with contradiction():
        check.chain(W(0) + 1, ("<=", W(0) + V(0), high), ("<=", W(0), low))


@pytest.mark.parametrize("given", [[], [n < N]], ids=["always", "in the step"])
def test_a_contradiction_inside_a_move(given):
    first = check.fact("first", W(1) <= 0)
    with contradiction():
        by = [check.induction(n, 1), first, *opposed(n, [n], given)]
        check.at_most(W(n), 0, given=[n <= N], by=by)


def test_a_contradiction_beneath_two_claims_or_an_induction():
    high, low = opposed(x, [x])
    one, other = check.at_most(0, V(x) + x**2, by=high), check.at_most(V(0), 5, by=low.at({x: 0}))
    with pytest.raises(check.Undecided, match="'high' contradicts 'low'"):
        check.at_most(-(x**2), V(x), by=[one, other])
    stages = check.backward_induction(V(n) * (N - n - Rational(1, 2)) <= 0, n, N)
    with pytest.raises(check.Undecided, match="'high' contradicts 'low'"):
        stages.conclude(base=high.at({x: n}), step=low.at({x: n}))


def test_a_case_may_still_be_closed_by_contradiction():
    left = check.fact("left", W(x) <= 0, [x], [x < 0])
    right = check.fact("right", V(x) <= 0, [x], [x >= 0])
    claim = check.at_most(W(x), 0, [V(x) >= 1], check.cases((x >= 0, right), (x < 0, left)))
    assert claim.rests_on == {"left", "right"}
    negative = check.fact("negative", r < 0)
    claim = check.at_most(W(r), 0, by=check.cases((r >= 0, negative), (r < 0, left.at({x: r}))))
    assert claim.rests_on == {"left", "negative"}


EVENTS = [
    lambda: X() > r,
    lambda: r <= X(),
    lambda: -X() > -r,
    lambda: r - X() >= Y(),
    lambda: -X() < 3,
    lambda: Eq(r, X()),
    lambda: Ne(r, X() - Y()),
    lambda: Not(X() > r),
    lambda: And(X() > r, Y() > X()),
    lambda: Or(Y() >= r, X() > Y()),
]


@pytest.mark.parametrize("event", EVENTS, ids=lambda event: str(event()))
def test_a_fact_proves_itself_inside_as_written_and_out(event):
    outside = check.fact("outside", P(event()) <= W(r))
    with check.as_written():
        inside = check.fact("inside", P(event()) <= W(r))
        assert check.at_most(P(event()), W(r), by=outside).rests_on == {"outside"}
    assert check.at_most(P(event()), W(r), by=inside).rests_on == {"inside"}


@pytest.mark.parametrize("other", [X() >= r, X() < r, -X() > r], ids=str)
def test_another_event_is_another_unknown(other):
    with pytest.raises(check.Undecided, match="does not follow"):
        check.at_most(P(other), W(r), by=check.fact("tail", P(X() > r) <= W(r)))
    assert omega not in P(other).free_symbols


def test_cases_may_stand_in_a_condition():
    size = Piecewise((x, x >= 0), (-x, True))
    beyond = Piecewise((1, size > 2), (0, True))
    assert "ITE" not in check.at_most(2 * beyond, abs(x))._repr_markdown_()
    with pytest.raises(check.Refuted) as failure:
        check.at_most(3 * beyond, abs(x))
    assert 2 < abs(failure.value.counterexample[x]) < 3
