"""Whatever a verdict displays means one thing."""

import pytest
import sympy
from sympy import Dummy, Function, Symbol, exp, log, symbols

from regretbook import check

x, z = symbols("x z", positive=True)
k, y = symbols("k y", integer=True)
P = check.average("P", over=y, tex=r"\mathbb{E}#0")
V = Function("V", real=True, tex="V(#1)")  # Its second place is not typeset.


def table(name, tex=None, **declared):
    return Function(name, **({"tex": tex} if tex else {}), **declared or {"real": True})


def named(tex, shift):
    return check.named(tex, lambda u: u + shift)


LOOKALIKES = {
    "named functions": (named("f", 0)(x), named("f", 1)(x)),
    "named functions, at two places": (named("f", 0)(x), named("f", 1)(z)),
    "a name in two fonts": (named("f", 0)(x), named(r"\operatorname{f}", 1)(x)),
    "a name with spare braces": (named("f_1", 0)(x), named("f_{1}", 1)(z)),
    "a named function and a table": (named("f", 0)(x), table("f")(x)),
    "a named function and ln": (named(r"\ln", 0)(x + 1), log(x + 1)),
    "tables declared differently": (table("f", negative=True)(x), table("f", positive=True)(z)),
    "tables with one TeX": (table("f", "Q_{#1}")(x), table("g", "Q_{#1}")(z)),
    "a table and a symbol": (table("f", "x")(k), x),
    "entries at places that are not typeset": (V(x, k), V(x, k + 1)),
    "the same, in an average": (P(V(y, k) - V(y, k + 1)), 0),
    "the same, in two averages": (P(V(x, y)), P(V(x, y + 1))),
    "laws with one TeX": (P(V(y)), check.average("R", over=y, tex=r"\mathbb{E}#0")(V(y) + 1)),
    "laws over two symbols": (P(V(y)), check.average("P", over=k)(V(y) + 1)),
    "symbols declared differently": (Symbol("x", negative=True), x),
    "symbols with one TeX": (Symbol("x1"), Symbol("x_1")),
    "epsilons": (Symbol("epsilon"), Symbol(r"\varepsilon")),
    "dummies": (Dummy("u"), Dummy("u")),
    "a symbol and e": (Symbol("e", positive=True) ** x, exp(z)),
    "a symbol and pi": (Symbol("pi"), sympy.pi),
    "a symbol and a number": (Symbol("2"), 2),
    "a symbol and a product": (Symbol("x z"), x * z),
    "a symbol inside a named function": (named("f", x)(0), Symbol("x", negative=True)),
}


@pytest.mark.parametrize("name", LOOKALIKES)
@pytest.mark.parametrize(
    "state",
    [
        lambda one, other: check.chain(one, ("<", other), given=[one < other]),
        lambda one, other: check.at_most(0, 1, given=[one < other]),
        lambda one, other: check.refute(one, "=", other),
        lambda one, other: check.fact("differ", one < other),
        lambda one, other: check.backward_induction(one < other, Symbol("h", integer=True), 1),
    ],
    ids=["claim", "hypothesis", "refutation", "fact", "induction"],
)
def test_two_things_cannot_look_alike(name, state):
    with pytest.raises(ValueError, match="two different things are both"), check.as_written():
        state(*LOOKALIKES[name])


def test_one_thing_may_be_made_twice_or_written_in_two_ways():
    assert repr(check.equal(named("f", 1)(x), named("f", 1)(x))) == "Proved: f(x) = f(x), for x > 0"
    assert "Proved" in repr(check.equal(table("f", "Q_{#1}")(x), table("f", "R_{#1}")(x)))
    halved = x / 2
    with check.as_written():
        assert "Proved" in repr(check.equal(V(halved), V(x / 2)))


def test_a_random_variable_may_stand_beside_its_mean():
    claim = check.equal(P(V(x, y)) - V(x, k), -V(x, k) + P(V(x, y)))
    assert r"-V(x) + \mathbb{E}\, V(x)" in claim._repr_markdown_()


def test_a_claim_s_table_is_that_of_its_facts():
    fact = check.fact("large", table("f")(x) >= 1, [x])
    with pytest.raises(ValueError, match="both called f.*that of 'large'"):
        check.at_most(1, table("f", positive=True)(x), by=fact)
