"""True claims are proved and false ones refuted. Claims are built as written, from text."""

import re

import pytest
import sympy
from claims_from_text import NAMES, run

from regretbook import check
from regretbook.check.second_opinion.at_points import SecondOpinion


@pytest.fixture(autouse=True, params=["with the second opinion", "without the second opinion"])
def second_opinion(request, monkeypatch):
    """The proofs must be right by themselves, and the second opinion must let them through."""
    if request.param == "without the second opinion":
        monkeypatch.setattr(SecondOpinion, "test", lambda self: None)
        monkeypatch.setattr(SecondOpinion, "confirm", lambda self, error: None)


TRUE = [
    ("sqrt(x*y) <= (lam*x + y/lam)/2",),
    ("2*H <= H**2", "H >= 2"),
    ("1 + log(K) <= 2*log(K)", "K >= 3"),
    ("1 + log(K) <= 2*log(K)", "K > 2"),
    ("T*x + 16*A*log(T)/x == 8*sqrt(A*T*log(T))", "T >= 2, Eq(x, 4*sqrt(A*log(T)/T))"),
    ("8*sqrt(A*T*log(T)) <= T*x + 16*A*log(T)/x",),
    ("1 <= x + sqrt(x - 1)", "x >= 1"),
    ("sqrt(x - 1)**2 == x - 1", "x >= 1"),
    ("sqrt(u**2) == Abs(u)",),
    ("1 + u <= exp(u)",),
    ("u*exp(-u) <= 1/E",),
    ("log(1/(1 - p)) == -log(1 - p)", "p < 1"),
    ("exp(-2*log(T)) == 1/T**2",),
    ("sqrt(2*L/ceiling(2*L/(c*Delta)**2)) <= c*Delta",),
    ("exp(-n*(1 - c)**2*Delta**2/2) <= T**(-2*(1 - c)**2/c**2)", "n >= 4*log(T)/(c*Delta)**2"),
    ("ceiling(x) + 1 + 1/T <= x + 3",),
    ("ceiling(x) <= n", "x <= n"),
    ("1/sqrt(n) <= 2*(sqrt(n) - sqrt(n - 1))",),
    ("(1 + 1/H)**H <= E",),
    ("x*exp(-n*x**2) <= 1/sqrt(2*E*n)",),
    ("A*exp(-n*x**2) <= delta", "n >= log(A/delta)/x**2"),
    ("2**S*exp(-S*L) <= 2*exp(-L)", "L >= log(2)"),
    ("8/E + 8/log(2) <= 15",),
    ("4*(exp(Rational(5, 4)) - 1)/5 < 2",),
    ("log(x) <= sqrt(x)*3/4", "x <= 100"),
    ("log(2*K*H*S*A/delta) <= log(2*K*H*S**2*A/delta)",),
    ("Max(u, v) + Min(u, v) == u + v",),
    ("clip(x, y) <= x",),
    ("Piecewise((log(u), u > 0), (u - 1, True)) <= u - 1",),
    ("log(8, 2) == 3",),
    ("0 <= u**66",),
    ("Derivative(log(sqrt(2*pi*u**2)), u) == 1/u", "u > 0"),
    ("Derivative(sqrt((1 - p)**2), p) == -1", "p < 1"),
    ("Derivative((u**2)**Rational(3, 2), u, 3) == 6", "u > 0"),
    ("u**65 <= 0", "u <= 0"),
    ("ceiling(2**n) == 2**n",),
    ("floor(n + u) == n + floor(u)",),
    ("(x*y)**u == x**u*y**u",),
    ("factorial(n + 2) == (n + 2)*(n + 1)*factorial(n)",),
    ("log(1 + sqrt(2)) + log(sqrt(2) - 1) == 0",),
    ("Sum(Piecewise((1, Eq(i, 2)), (0, True)), (i, 1, 3)) == 1",),
    ("Sum(Piecewise((1, ceiling(2**j/10) > 2**j/10), (0, True)), (j, 1, 3)) == 3",),
    ("Sum(Sum(i, (i, 1, k)), (k, 1, 3)) == 10",),
    ("Sum(n, (n, 1, n)) == n*(n + 1)/2",),
    ("Sum(2/k, (k, 1, n)) == 2 + 2*Sum(1/i, (i, 2, n))",),
    ("Sum(1/j**2, (j, 1, oo)) == pi**2/6",),
    ("Sum(p**j, (j, 1, oo)) == p/(1 - p)", "p < 1"),
    ("Integral(exp(-lam*x), (x, 0, oo)) == 1/lam",),
    ("Derivative(log(1 - p + p*exp(u)), u) == p*exp(u)/(1 - p + p*exp(u))", "p < 1"),
    ("Sum(1/sqrt(j), (j, 1, n)) <= 2*sqrt(n)", "", "check.induction(n, 1)"),
    ("Sum(1/j, (j, 1, n)) <= 1 + log(n)", "", "check.induction(n, 1)"),
    ("Sum(x**(j - 1), (j, 1, H)) == (x**H - 1)/(x - 1)", "x > 1", "check.induction(H, 1)"),
    ("2*3**(n - 2) <= factorial(n)", "n >= 2", "check.induction(n, 2)"),
    ("2*(p - q)**2 <= kl(p, q)", "p < 1, q < 1", "check.derivative(q, at=p)"),
    ("log(x) <= (x - 1)/sqrt(x)", "x >= 1", "check.derivative(x, at=1)"),
    ("exp(-x) <= 1 - x + x**2/2", "", "check.derivative(x, at=0)"),
    ("log(1 - p + p*exp(u)) <= p*u + u**2/8", "p < 1", "check.tangent(u, at=0)"),
    ("exp(-x) <= 1 - (1 - 1/E)*x", "x <= 1", "check.chord(x, 0, 1)"),
    ("-log(1 - x) <= 2*x*log(2)", "x <= half", "check.chord(x, 0, half)"),
]

FALSE = [
    ("2*H <= H**2", "H >= 1"),
    ("1 + log(K) <= 2*log(K)", "K >= 2"),
    ("1 + log(x) <= 2*log(x)", "x >= Rational(2718, 1000)"),
    ("sqrt(x*y) <= (lam*x + y/lam)/3",),
    ("sqrt(x*y) < (x + y)/2",),
    ("sqrt(u**2) == u",),
    ("log(x + y) == log(x) + log(y)",),
    ("exp(u) <= 1 + u + u**2",),
    ("sqrt(2*L/floor(2*L/Delta**2)) <= Delta", "2*L >= Delta**2"),
    ("ceiling(x) <= x + Rational(999, 1000)",),
    ("(1 + 1/H)**H <= Rational(27, 10)",),
    ("pi <= Rational(3141592653589793, 10**15)",),
    ("x <= x - Rational(1, 10**30)",),
    ("x <= clip(x, y)",),
    ("0 <= u**65",),
    ("Derivative(sqrt(u**2), u) == 0", "u > 0"),
    ("Derivative(1/sqrt(u**2), u) == 0", "u > 100000"),
    ("v == 0", "u > 0, Eq(v, Derivative(sqrt(u**2), u))"),
    ("0 <= u**1000001",),
    ("0 < w**66",),
    ("0 < w**Rational(1, 100)",),
    ("ceiling(2**n/10) <= 2**n/10",),
    ("floor(6**n/4) == 6**n/4",),
    ("Sum(Piecewise((1, Eq(i, 2)), (0, True)), (i, 1, 3)) == 0",),
    ("Sum(Piecewise((1, Ne(i, 2)), (0, True)), (i, 1, 3)) == 3",),
    ("0 <= Piecewise((sqrt(u), u > 0), (-1, True))",),
    ("0 <= Piecewise((sqrt(u), u >= 0), (-1, True))",),
    ("0 <= Piecewise((sqrt(u + 977), u >= -977), (-1, True))",),
    ("L <= 1", "Eq(L, log(T)), T >= 2"),
    ("Sum(1/j**2, (j, 1, oo)) <= Rational(16, 10)",),
    ("Derivative(x**3, x) == 2*x**2",),
    ("Sum(1/j, (j, 1, n)) <= 2*log(n)", "n >= 2", "check.induction(n, 2)"),
    ("Sum(1/j, (j, 1, n)) <= 5", "", "check.induction(n, 1)"),
    ("n**2 <= 2**n", "", "check.induction(n, 4)"),
    ("3*(p - q)**2 <= kl(p, q)", "p < 1, q < 1", "check.derivative(q, at=p)"),
    ("log(x) <= (x - 1)/sqrt(x)", "", "check.derivative(x, at=1)"),
    ("exp(u) <= 1 + u", "", "check.tangent(u, at=0)"),
    ("2*u + 1 <= exp(u)", "", "check.tangent(u, at=0)"),
    ("exp(-x) <= 1 - (1 - 1/E)*x", "", "check.chord(x, 0, 1)"),
    # The slack rises wherever it is defined, but a pole lies between the two points.
    ("1/u <= -1", "u >= 1", "check.derivative(u, at=-1)"),
    ("x <= floor(x)", "", "check.derivative(x, at=0)"),
]

UNDEFINED = [
    ("1 <= x + sqrt(x - 1)",),
    ("sqrt(x - 1)**2 == x - 1",),
    ("u/u == 1",),
    ("Sum(1/floor(1000*x), (k, 1, floor(1000*x))) == 1",),
    ("Sum(Sum(1/i, (k, 1, i)), (i, 0, 1000)) == 1001",),
    ("log(w**65) <= w**65",),
    ("sqrt(w*u) == sqrt(w)*sqrt(u)", "w*u >= 0"),
    ("0*log(u) == 0",),
    ("exp(log(u)) == u",),
    ("log(u*v) == log(u) + log(v)", "u*v > 0"),
    ("1/log(T) <= 2",),
    ("0 <= u**x",),
    ("Sum(1/(j - 2), (j, 1, n)) <= 10*n",),
    ("Integral(1/u**2, (u, -1, 1)) <= 0",),
    ("Integral(1/x**2, (x, 0, 1)) <= 0",),
    ("Sum(p**j, (j, 1, oo)) == p/(1 - p)", "Ne(p, 1)"),
    ("Integral(Abs(x), (x, -1, 1)) == 0",),
    ("Derivative(sqrt(u**2), u) <= 1",),
    ("0 <= Piecewise((u, u > 0))",),
    ("1 <= u", "sqrt(u - 1) >= 0"),
]


@pytest.mark.slow
@pytest.mark.parametrize("case", TRUE, ids=str)
def test_true_claims_are_proved(case):
    assert repr(run(*case)).startswith("Proved")


@pytest.mark.parametrize("case", FALSE, ids=str)
def test_false_claims_are_refuted_at_a_point_where_they_fail(case):
    with pytest.raises(check.Refuted) as caught:
        run(*case)
    point = caught.value.counterexample
    if "Eq(" not in str(case[1:]) and not re.search("Derivative|Piecewise", case[0]):
        names = NAMES | {str(symbol): value for symbol, value in point.items()}
        names |= {name: NAMES[name].definition for name in ("kl", "clip")}
        assert all(eval(f"[{case[1]}]", names)) if case[1:] else True
        assert not eval(case[0].replace("Sum", "summation"), names)


@pytest.mark.slow
@pytest.mark.parametrize("case", UNDEFINED, ids=str)
def test_undefined_claims_are_not_proved(case):
    with pytest.raises(check.NotProved):
        run(*case)


@pytest.mark.parametrize(
    "given",
    ["x < 1, x > 2", "x < 0", "n > 1, n < 2", "exp(u) < u", "Eq(L, log(p)), p < 1", "Eq(n, half)"],
)
def test_contradictory_hypotheses_prove_nothing(given):
    with pytest.raises(check.Undecided, match="contradict"):
        run("x <= x", given)


def test_a_true_claim_beyond_reach_is_not_refuted():
    with pytest.raises(check.Undecided, match="check.derivative"):
        run("Sum(1/j**2, (j, 1, T)) <= 2")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "move"),
    [
        (("2*(p - q)**2 <= kl(p, q)", "p < 1, q < 1"), "tangent(p, at=q)"),
        (("w - w**2/2 <= log(1 + w)",), "derivative(w, at=0)"),
        (("w**2/(2 + 2*w/3) <= (1 + w)*log(1 + w) - w",), "tangent(w, at=0)"),
        (("log(1 - p + p*exp(u)) <= p*u + u**2/8", "p < 1"), "tangent(u, at=0)"),
    ],
    ids=str,
)
def test_an_obvious_move_is_found_and_named(case, move):
    assert repr(run(*case)).endswith(f"Found: {move}")
    assert "Found" not in repr(run(*(*case, "")[:2], by=f"check.{move}"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "case",
    [
        ("Rational(21, 10)*(p - q)**2 <= kl(p, q)", "p < 1, q < 1"),
        ("u - u**2/2 <= log(1 + u)", "u > -1"),
        ("log(1 - p + p*exp(u)) <= p*u + u**2/9", "p < 1"),
    ],
    ids=str,
)
def test_being_tight_at_a_point_proves_nothing(case):
    with pytest.raises(check.Refuted):
        run(*case)


def test_a_geometric_law_has_mass_one():
    assert run("Sum((1 - q)*q**k, (k, 0, oo)) == 1", "q < 1").rests_on == set()


def test_cases_may_have_moves_of_their_own():
    bend = "log(2*(E - 2))"
    by = f"check.cases((u <= {bend}, check.tangent(u, 0)), (u > {bend}, check.chord(u, {bend}, 1)))"
    claim = "exp(u) <= 1 + u + (E - 2)*u**2"
    assert repr(run(claim, "u <= 1", by)).startswith("Proved")
    with pytest.raises(check.Refuted):
        run(claim, "u <= 2", by)


def test_cases_must_cover_the_hypotheses():
    with pytest.raises(check.Undecided, match="no case applies at u = 0"):
        run("0 <= u**2", by="check.cases((u < 0, []), (u > 0, []))")
    with pytest.raises(check.Refuted, match="at u = 0"):
        run("0 < u**2", by="check.cases((u < 0, []), (u > 0, []))")
    with pytest.raises(check.Refuted, match="at u = 0"):
        run("0 < u**2", by="check.cases((Ne(u, 0), []), (Eq(u, 0), []))")


def test_a_move_that_fails_does_not_refute_a_true_claim():
    with pytest.raises(check.Undecided, match="by= does not prove"):
        run("0 <= u**2", "", "check.derivative(u, at=1)")


def test_a_claim_that_would_stall_a_groebner_basis():
    A, T = sympy.symbols("A T", positive=True, integer=True)
    c, d, eps = sympy.symbols("c d epsilon", positive=True)
    constants = [sympy.Eq(c, 32 * A / eps**2), sympy.Eq(d, 4 * A / eps)]
    with check.as_written(given=[*constants, eps <= 1, c * sympy.log(d * T) <= T]):
        claim = check.at_most(
            2 * (2 * A * sympy.log(d * T) / T) ** sympy.Rational(3, 2) + eps / 2, eps
        )
    assert repr(claim).startswith("Proved")


def test_a_named_function_may_not_hide_the_index(monkeypatch):
    i = NAMES["i"]
    monkeypatch.setitem(NAMES, "f", check.named("f", lambda z: z * sympy.sqrt(i - 5) ** 2))
    for claim in ["Sum(f(1), (i, 1, 2)) == -7", "Sum(f(i), (i, 6, 7)) == 20"]:
        with pytest.raises(check.Undecided, match="pass i as an argument"):
            run(claim, "i >= 5")
    run("Sum(f(1), (k, 1, 2)) == 2*(i - 5)", "i >= 5")


def test_a_definition_does_not_capture_its_argument(monkeypatch):
    t, i = NAMES["t"], NAMES["i"]
    for name, definition in {
        "F": lambda z: sympy.Integral(z * t, (t, 0, 1)),
        "G": lambda z: sympy.Sum(z**2 * i, (i, 1, 2)),
        "D": lambda z: sympy.Derivative(z * t, t),
    }.items():
        monkeypatch.setitem(NAMES, name, check.named(name, definition))
    for claim in ["F(t) == t/2", "Sum(G(i), (i, 1, 2)) == G(1) + G(2)", "D(u) == u"]:
        run(claim)
    for claim in ["F(t) == Rational(1, 3)", "G(i) == 9", "D(t) == 2*t"]:
        with pytest.raises(check.NotProved):
            run(claim)


def test_a_lemma_s_value_is_not_captured_by_its_index():
    i, k, n = (NAMES[name] for name in "ikn")
    lemma = check.at_most(
        sympy.Sum(k / i, (i, 1, n)), k * n, given=[k >= 0], by=check.induction(n, 1)
    )
    check.at_most(sympy.Sum(i / k, (k, 1, n)), i * n, given=[i >= 0], by=lemma.at({k: i}))
    with pytest.raises(check.Refuted):
        check.at_most(sympy.Sum(i / i, (i, 1, n)), i * n, given=[i >= 0], by=lemma.at({k: i}))


@pytest.mark.parametrize("claim", ["0 <= w**n", "Sum(n, (n, 0, 3)) == 6", "(-1)**n <= 1"])
def test_a_true_claim_outside_the_checker_s_language_is_not_refuted(claim):
    with pytest.raises(check.Undecided, match="base is positive|declared"):
        run(claim)
