"""The notation of discounted MDPs.

A real number names each MDP, each stationary policy and each history. A statement about a run holds
M fixed, as the MDP in which the run takes place. A state or an action outside its range stands for
the nearest one inside it.
"""

from typing import Any

from sympy import Function, Symbol, symbols

from ... import check, probability
from ... import symbols as _symbols
from ...check.chance import Random, omega
from ...check.front.theories import Theory
from ...check.language.expressions import unevaluated
from ...notation import defined, power
from ...symbols import A, S, T
from .. import bounds

s, a, y = symbols("s a y", integer=True)
t = Symbol("t", positive=True, integer=True)
n = Symbol("n", nonnegative=True, integer=True)
M, M_hat, pi = symbols("M M_hat pi", real=True)
#: The number of states that the MDPs share. In R-MAX's proof it is S + 1.
size = Symbol(r"|\mathcal{S}|", positive=True, integer=True)
#: Numbers the sets of true states that are neither empty nor everything.
U = Symbol("U", positive=True, integer=True)
with unevaluated():
    _sets = 2**S - 2

THEORY = Theory(
    "discounted MDPs",
    "regretbook.discounted.theory",
    ranges=((s, 1, S), (a, 1, A), (y, 1, size), (t, 1, T), (U, 1, _sets)),
    parent=probability.THEORY,
)

# Any MDP, and any stationary policy.
r = Function("r", tex="r_{#1}(#2,#3)", real=True)
chance = Function("chance", tex=r"P_{#1}(#4 \mid #2,#3)", nonnegative=True)
#: P(f, M, s, a) is the mean of f at the next state y.
P = check.average("P", over=y, tex="P_{#1}#0(#2,#3)")
#: act(f, pi, s) is the mean of f over the action a that the policy plays.
act = check.average("act", over=a, tex=r"\mathbb{E}_{a \sim #1(#2)}#0")
V = Function("V", tex="V^{#2}_{#1}(#3)", real=True)
Q = Function("Q", tex="Q^{#2}_{#1}(#3,#4)", real=True)
best = Function("best", tex=r"\pi^*_{#1}", real=True)
V_star = defined("V_star", "V^*_{#1}(#2)", [M, s], lambda: V(M, best(M), s))
gap = defined("gap", r"\Delta(#2,#3)", [M, s, a], lambda: V_star(M, s) - Q(M, best(M), s, a))

# Any learner's run.
state, action = Random("state", "s_{#1}", integer=True), Random("action", "a_{#1}", integer=True)
W = Random("W", "W_{#1}")
_loss = defined(
    "loss", r"\operatorname{loss}_{#2}", [M, t, omega], lambda: V_star(M, state(t)) - W(t)
)
_given_the_past = check.average("E_t", over=omega, tex=r"\mathbb{E}_{#1}#0")
_given_the_past.table.hidden = _loss.hidden = 1


def E_t(f: Any, step: Any) -> Any:
    """Return the mean of f over the rest of the run, given all that is known before that step."""
    return _given_the_past(f, step, omega)


def loss(step: Any) -> Any:
    return _loss(M, step, omega)


THEORY.declare(vars(_symbols) | vars() | {"power": power}, E_t=E_t, loss=loss)
THEORY.declare({x.name: x for x in (bounds.Lambda, bounds.alpha, bounds.beta, bounds.gamma)})
