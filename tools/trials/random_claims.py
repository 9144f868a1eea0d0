"""Random claims, as text, in every construct that docs/checker.md offers."""

import random
import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from unittest import mock

import sympy

from regretbook import check
from regretbook.check.language import clock

from .oracle import NAMED

SYMBOLS = {
    "x": sympy.Symbol("x", positive=True),
    "w": sympy.Symbol("w", nonnegative=True),
    "u": sympy.Symbol("u", real=True),
    "n": sympy.Symbol("n", positive=True, integer=True),
    "L": sympy.Symbol("L", real=True),  # It occurs only with a definition.
    "j": sympy.Symbol("j", integer=True),  # These two are indices.
    "t": sympy.Symbol("t", real=True),
}
PATIENCE = 5  # seconds for sympy to suggest a right-hand side
LEAVES = "x x u u w n n 1 2 (1/2) 10".split()
SHAPES = """
    {0}+{1} {0}-{1} {0}*{1} {0}/{1} {0}+{1} {0}*{1} {0}**2 {0}**3 {0}**65 {0}**(-66) {0}**(2/3)
    {0}**{1} 2**{0} sqrt({0}) log({0}) log({0},{1}) exp({0}) Abs({0}) Max({0},{1}) Min({0},{1})
    floor({0}) ceiling({0}) factorial({0}) clip({0}) entropy({0}) E*{0} pi-{0} sqrt({0}**2)
    Piecewise(({0},{2}),({1},True)) Piecewise(({0},{2}),({1},True))
""".split()
CONDITIONS = (
    "{0}>{1} {0}<={1} Eq({0},{1}) Ne({0},{1}) Or({0}<1,{1}>2) And({0}>0,Not({1}>1))".split()
)
SUMMANDS = """
    {0}**j ({0}/2)**j*(1-{0}/2) j*{0}**j {0}**j/factorial(j) j*{0}**j/factorial(j) {0}**j/j
    {0}/j**2 1/(2*j+1)**2 1/(j*(j+1)) 1/((j+{0})*(j+{0}+1)) exp(-{0}*j) {0}*j+1 j**2 1/j
""".split()
INTEGRANDS = """
    1/(1-t) {0}/(t+{0})**2 1/(t**2+{0}*t+1) exp(-{0}*t) t*exp(-{0}*t) t**{0} log(t) 1/(t+{0})
    1/(t*(t+1)) 1/sqrt(t) 1/(1+t**2) exp(-{0}*t**2) Abs(t-{0}) Min(1,{0}/t**2) 1/t**2 {0}*t**2
    1/(t*log(t)**2) sqrt(t)*exp(-t) Piecewise((t,t<{0}),(0,True))
""".split()
# Each is true where it is defined, or nearly so: that is where a checker goes wrong.
INEQUALITIES = """
    {0} <= {1} | {0} < {0} + {1}**2 | 0 <= {0} | {0} >= floor({0}) | ceiling({0}) <= {0}
    log({0}) <= {0} - 1 | log({0}) <= {0} - 1001/1000 | exp({0}) >= 1 + {0} | exp({0}) > 1 + {0}
    sqrt({0})**2 == {0} | sqrt({0}**2) == {0} | sqrt({0}*{1}) == sqrt({0})*sqrt({1})
    sqrt({0}*{1}) <= ({0} + {1})/2 | log({0}*{1}) == log({0}) + log({1}) | {0}/{0} == 1
    2*{0}*{1} <= {0}**2 + {1}**2 | 2001*{0}*{1}/1000 <= {0}**2 + {1}**2 | Abs({0}) == {0}
    ceiling({0}) < {0} + 1 | ceiling({0}) <= {0} + 9/10 | exp({0}) <= exp(Max({0},{1}))
"""
MOVES = """
    induction(n,1) induction(n,2) derivative(x,at=1) derivative(u,at=0) derivative(w,at=0)
    tangent(x,at=1) tangent(u,at=0) chord(w,0,1)
""".split()
# A lemma's two sides, its hypotheses, and its symbol.
LEMMAS = [("n", "n**2", "", "n"), ("x", "x**2", "x >= 1", "x"), ("0", "log(1 + w)", "", "w")]


class Claim(NamedTuple):
    relation: str
    given: tuple[str, ...] = ()
    by: str = "()"
    refute: bool = False  # Ask `check.refute` instead.


def build(text: str) -> Any:
    """Return the sympy form of `text`, whose numbers are all exact."""
    return eval(re.sub(r"\b\d+\b", r"S(\g<0>)", text), NAMES)


def _named(name: str) -> Any:
    argument, body = NAMED[name]
    return check.named(name, lambda z: build(f"lambda {argument}: {body}")(z))


NAMES = vars(sympy) | vars(check) | SYMBOLS | {name: _named(name) for name in NAMED}


def _formula(rng: random.Random, depth: int, leaves: list[str] = LEAVES) -> str:
    if depth == 0:
        return rng.choice(leaves)
    parts = [_formula(rng, rng.randrange(depth), leaves) for _ in range(2)]
    return "(" + rng.choice(SHAPES).format(*parts, _condition(rng, leaves)) + ")"


def _condition(rng: random.Random, leaves: list[str] = LEAVES) -> str:
    first = rng.choice([leaf for leaf in leaves if leaf.isalpha()])
    return rng.choice(CONDITIONS).format(first, rng.choice([x for x in leaves if x != first]))


def _calculus(rng: random.Random) -> str:
    kind, parameter = rng.randrange(5), _formula(rng, int(rng.random() < 0.2))
    if kind == 0:
        return f"Derivative({_formula(rng, 2)},{rng.choice('xuw')})"
    if kind == 1:
        body = _formula(rng, rng.randint(1, 2), [*LEAVES, *"jjjjjj"])
        return f"Sum({body},(j,{rng.choice('01')},{rng.choice(['3', 'n', 'n-1'])}))"
    if kind == 2:
        last = rng.choice(["oo", "oo", "n"])
        return f"Sum({rng.choice(SUMMANDS).format(parameter)},(j,{rng.choice('0112n')},{last}))"
    ends = rng.choice("0,1 0,1 0,oo 1,oo 2,oo 0,x 1,x 1,n w,1 -1,1 0,u -oo,oo".split())
    return f"Integral({rng.choice(INTEGRANDS).format(parameter)},(t,{ends}))"


def _what_sympy_says(text: str, otherwise: str) -> str:
    """Its answer is often right only for most values of the symbols."""

    def ask() -> Any:
        answer = build(text).doit()
        if re.search("Sum|Integral", text):  # Drop its conditions.
            return answer.replace(sympy.Piecewise, lambda *cases: cases[0].expr)
        return answer

    try:
        with mock.patch.object(clock, "SECONDS", PATIENCE):
            answer = str(clock.timed(ask))
    except Exception:
        return otherwise
    allowed = {*SYMBOLS, *NAMED, *re.findall(r"[A-Za-z]+", " ".join(SHAPES)), "Eq", "Ne"}
    is_plain = set(re.findall(r"[A-Za-z_&|~]+", answer)) <= allowed and len(answer) < 200
    return f"({answer})" if is_plain else otherwise


def _claim(rng: random.Random) -> Claim:
    given = tuple(_condition(rng) for _ in range(rng.choice([0, 0, 1, 2])))
    leaves, by, kind = LEAVES, "()", rng.random()
    if rng.random() < 0.1:
        given, leaves = (*given, f"Eq(L,{_formula(rng, 1)})"), [*LEAVES, *"LLLL"]
    if kind < 0.4:
        left = _calculus(rng) if kind < 0.25 else _formula(rng, rng.randint(1, 3), leaves)
        ending = rng.choice(["== {}", "== {}", "<= {}", "<= {} - 1/100", "> {} - 1/100"])
        relation = f"{left} {ending.format(_what_sympy_says(left, _formula(rng, 1)))}"
    elif kind < 0.45:
        left, right, hypothesis, symbol = rng.choice(LEMMAS)
        value = _formula(rng, rng.randrange(3), leaves)
        relation = re.sub(rf"\b{symbol}\b", value, f"{left} <= {right}")
        by = f"at_most({left},{right},given=[{hypothesis}]).at({{{symbol}:{value}}})"
    else:
        parts = (_formula(rng, rng.randrange(depth), leaves) for depth in (4, 2))
        relation = rng.choice(re.split(r"\s*[|\n]\s*", INEQUALITIES.strip())).format(*parts)
    if by == "()" and rng.random() < 0.15:
        by = rng.choice(MOVES[: 2 if "==" in relation else None])
    return Claim(relation, given, by, by == "()" and rng.random() < 0.05)


def claims(seed: int) -> Iterator[Claim]:
    """Yield claims, all different."""
    rng, seen = random.Random(seed), set()
    while True:
        if (claim := _claim(rng)) not in seen:
            seen.add(claim)
            yield claim
