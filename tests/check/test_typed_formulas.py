"""The reader of typed proofs is trusted for what a formula means, so Python's arithmetic judges it."""
# ruff: noqa: E501

import math
from fractions import Fraction

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sympy import Rational, Symbol

from regretbook import check
from regretbook.check.arithmetic.algebra import substitute
from regretbook.check.front.typed.formulas import formula
from regretbook.check.front.typed.scope import Scope
from regretbook.check.front.typed.spelling import spelled
from regretbook.check.language.clock import timed
from regretbook.check.language.expressions import parse
from regretbook.check.language.text import as_typed

POINT = {"x": Fraction(3), "y": Fraction(-5, 7), "delta": Fraction(2, 11), "x_1": Fraction(13)}
SCOPE = Scope({name: Symbol(name, real=True) for name in POINT})


def read(text):
    return formula(spelled(text), SCOPE)


def value(expr):
    return expr.doit().subs({SCOPE.things[name]: Rational(x) for name, x in POINT.items()})


def both(python, *typed):
    """Pairs of a Python expression and one way to type it, with the operands still to come."""
    return st.sampled_from([(python, each) for each in typed])


def filled(forms, *operands):
    return st.tuples(forms, *operands).map(
        lambda drawn: tuple(drawn[0][i].format(*(x[i] for x in drawn[1:])) for i in (0, 1))
    )


LEAVES = st.one_of(
    both("x", "x"), both("y", "y"), both("delta", "delta", "δ"), both("x_1", "x_1", "x₁"),
    both("F(2)", "2"), both("F(1,10)", "0.1", ".1", "0.10"), both("F(1,2)", "(½)"),
    both("(F(2)*x)", "(2x)", "(2 x)"), both("x**2", "(x²)", "x^2", "x**2"), both("x**-1", "(x⁻¹)", "x^-1"),
)  # fmt: skip


def compound(inner):
    """Nothing is bracketed unless its form says so: Python and the reader must agree on precedence."""
    signs = [("+", "+"), ("-", "-", "−"), ("*", "*", "×", "·"), ("/", "/", "÷")]
    infix = [both(f"{{}}{x[0]}{{}}", *(f"{{}} {sign} {{}}" for sign in x[1:])) for x in signs]
    of_two = both("min({},{})", "min({}, {})", "Min({},{})"), both("(({})*({}))", "(({})[{}])")
    of_one = [
        both("-{}", "-{}", "− {}"),
        both("({})", "({})", "[{}]", "{{{}}}"),
        both("abs({})", "abs({})", "(|({})|)"),
        both("({})**2", "({})^2", "({})²"),
        both("F(floor({}))", "floor({})"),
        both("(({}) if x>1 else F(7))", "(({}) if x > 1 else 7)", "(({}) if not x ≤ 1 else 7)"),
        both("F({}>0)", "indicator({} > 0)"),
        both("sum(k*({}) for k in (1,2))", "sum(k*({}) for k in 1..2)"),
        both(
            "(F(4)*({}))",
            "sum(j*({}) for i in 1..2 for j in 1..i)",
            "sum(j*({}) for i in 1..2, j in 1..i)",
        ),
    ]
    return filled(st.one_of(*infix, *of_two), inner, inner) | filled(st.one_of(*of_one), inner)


@pytest.mark.slow
@settings(max_examples=400)
@given(st.recursive(LEAVES, compound, max_leaves=7))
@example(("-x**2", "-x^2"))
@example(("2**x**2", "2^x^2"))
@example(("F(2)**-x*y", "2^-x y"))
@example(("x**2*y", "x²y"))
@example(("x*(y+1)**2", "x(y + 1)^2"))
@example(("delta*x/2", "δx/2"))
@example(("abs(x-abs(y))*abs(y)", "|x - |y|| |y|"))
def test_a_formula_has_the_value_that_python_gives_it(pair):
    python, typed = pair
    try:
        expected = eval(python, {"F": Fraction, "floor": math.floor, **POINT})
    except ZeroDivisionError:
        return
    assert value(expr := read(typed)) == expected
    assert value(again := read(as_typed(expr))) == expected
    assert timed(lambda: substitute(parse(again), {}) == substitute(parse(expr), {}))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        *((text, "ambiguous") for text in "1/2x 1/-2x 1/x(y+1) e^2x 2e-1 2½ x²^3 x^2²".split()),
        ("1 000", "0"),
        ("max(1,000)", "without commas"),
        ("x 2", "sign is missing"),
        ("ln x", "needs brackets"),
        ("(x + 1", "still open"),
        ("(x + 1]", "did not expect"),
        ("(x < 1) + 1", "indicator"),
        ("9^9^9^9", "over 20,000"),
        ("((9^99)^99)^99", "over 20,000"),
        ("(" * 900 + "1" + ")" * 900, "nested more than"),
        ("-" * 1500 + "1", "nested more than"),
        ("x^" * 900 + "x", "nested more than"),
        ("9" * 61, "at most 60 digits"),
    ],
)
def test_what_is_ambiguous_or_absurd_is_refused_by_name(text, words):
    with pytest.raises(ValueError, match=f"^line 2, .*{words}"):
        check.prove(f"let x, y real\nshow {text} <= 1")


def test_a_text_that_is_too_long_or_doubles_at_each_line_is_refused():
    with pytest.raises(ValueError, match="at most 20,000 characters"):
        check.prove("show " + "(" * 10**4 + "1" + ")" * 10**4 + " <= 1")
    for step in "let z{} = z{} + z{}", "let z{}(x) = z{}(x + 1) + z{}(x + 2)":
        lets = [step.format(i + 1, i, i) for i in range(99)]
        with pytest.raises(ValueError, match="over 20,000"):
            check.prove("\n".join([f"let z0{'(x)' * ('x' in step)} = 1", *lets]))


@pytest.mark.parametrize(
    "claim",
    [
        "x/x = 1",
        "0/0 = 0",
        "0*ln(x) = 0",
        "min(1, 1/x, 1/x) <= 1",
        "indicator(1/x > 0 or not 1/x > 0) = 1",
    ],
)
def test_reading_simplifies_nothing(claim):
    with pytest.raises(check.Refuted, match="not defined"):
        check.prove(f"let x real\nshow {claim}")


WORDS = """let fact given show claim case induct base step by random else `x` for all with in if and or not on down from
x k f P real integer table average over one one: hypothesis otherwise sum( min( ln( indicator( f( P( ( ) ) [ ] | , : = <= > != + - * / ^
0 1 2 0.5 .. ² ½ δ ' _ $ \\ # oo induction(k=1) (x=2)""".split()
OPENING = (
    "let x real\nlet k integer\nlet f table\nlet P average over k\nfact one: f(k) <= 1 for all k\n"
)
PROOF = """show P ( f ( k ) , x ) + sum ( f ( k ) for k in 1 .. 2 ) <= 3 + | x |
claim c : 0 <= | x | by algebra
case x >= 0 : by one , c
case otherwise : by one ( k = k )""".replace("\n", " \n ").split(" ")


@st.composite
def spoilt_proofs(draw):
    words = list(PROOF)
    for _ in range(draw(st.integers(1, 3))):
        place = draw(st.integers(0, len(words) - 1))
        words[place : place + draw(st.integers(0, 2))] = draw(
            st.lists(st.sampled_from([*WORDS, "\n"]), max_size=2)
        )
    return " ".join(words)


@pytest.mark.slow
@settings(max_examples=300)
@given(
    spoilt_proofs()
    | st.text(max_size=20).map("show {}".format)
    | st.lists(st.sampled_from([*WORDS, "\n", "\n "]), max_size=12).map(" ".join)
)
def test_any_text_gets_a_verdict_or_a_clear_error(text):
    try:
        assert "✓ Proved" in check.prove(OPENING + text)._repr_markdown_()
    except (check.NotProved, ValueError) as error:
        assert str(error).startswith(("line ", "the text has no line that opens with show"))


@pytest.mark.parametrize("typed", ["1/log2(x)^3", "1/log₂(x)³", "1/Log2(x)^3"])
def test_a_logarithm_to_base_two(typed):
    assert float(value(read(typed))) == pytest.approx(math.log2(3) ** -3)
