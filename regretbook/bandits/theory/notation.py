"""The notation of the bandit chapters.

Arms and rounds count from 1. A random quantity is a table whose last place is the outcome ω.
"""

from sympy import Function, Symbol, symbols

from ... import probability
from ... import symbols as _symbols
from ...check.chance import E, P, Random
from ...check.chance import omega as omega
from ...check.front.theories import Theory
from ...check.language.expressions import unevaluated
from ...symbols import A, T

a, b, s, t = symbols("a b s t", integer=True)
u = Symbol("u", positive=True, integer=True)
c, x = Symbol("c", positive=True), Symbol("x", real=True)
mu_star, a_star = Symbol("mu^*", real=True), Symbol("a^*", integer=True)

THEORY = Theory(
    "bandits", "regretbook.bandits.theory", ranges=((a, 1, A), (t, 1, T)), parent=probability.THEORY
)

mu = Function("mu", tex=r"\mu_{#1}", real=True)
gap = Function("gap", tex=r"\Delta_{#1}", real=True)
arm = Random("arm", "a_{#1}", integer=True)
reward = Random("reward", "r_{#1}")
pulls = Random("pulls", "n_{#1}(#2)", integer=True, nonnegative=True)
R = Random("R", "R(#1)")
R_realised = Random("R_realised", r"\tilde R(#1)")
stack = Random("stack", "Y_{#1,#2}")
mu_hat = Random("mu_hat", r"\hat\mu_{#1,#2}")
U = Random("U", "U_{#1,#2}")
lowest_U = Random("lowest_U", r"\min_{n \le T} U_{a^*,n}")
tau = Random("tau", r"\tau_{#1,#2}", integer=True)

with unevaluated():
    any_arm = [a >= 1, a <= A]

THEORY.declare(vars(_symbols) | vars(), E=E, Pr=P, lowest_U=lowest_U())
