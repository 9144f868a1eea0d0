"""The notation of UCB-VI's proofs, as formulas that the checker can reason about.

Stages and episodes count from 1. What belongs to one episode takes the episode k and the run's
outcome ω without being told: write `V_hat(h, s)`. The path of episode k is still to be drawn under
`E_k`, and `really` puts in the one that the run took.
"""

from collections.abc import Callable
from typing import Any

import sympy
from sympy import Eq, Max, Min, Ne, Piecewise, Symbol, sqrt, symbols

from ... import check, probability
from ... import symbols as _symbols
from ...check.chance import E, E_k, Random, next_draw, omega, path, really, where
from ...check.chance import P as Pr
from ...check.front.theories import Theory
from ...check.language.expressions import Notation, unevaluated
from ...notation import defined, real_table
from ...symbols import A, Delta, H, K, L, S, iota, n
from .. import bounds

h, k, i = symbols("h k i", positive=True, integer=True)
s, a, y, j = symbols("s a y j", integer=True)  # y is the next state, and j a count
Delta_min = Symbol(r"\Delta_{\min}", positive=True)
stages, episodes, states, actions = (h, 1, H), (k, 1, K), (s, 1, S), (a, 1, A)
pair = h, s, a

THEORY = Theory(
    "UCB-VI",
    "regretbook.episodic.theory",
    unwritten=(k,),
    ranges=(stages, episodes, states, actions, (y, 1, S)),
    parent=probability.THEORY,
)


class PerEpisode(Notation):
    """A table or a named formula whose last places are the episode and the outcome."""

    def __init__(self, function: Any):
        self.function = function
        function.hidden = 2

    def __call__(self, *place: Any) -> Any:
        return self.function(*place, k, omega)


def _per_episode(name: str, tex: str, places: list[Symbol], formula: Callable[[], Any]) -> Any:
    return PerEpisode(defined(name, tex, [*places, k, omega], formula))


# The MDP.
r = real_table("r", "r_{#1}(#2,#3)")
#: P(f, h, s, a) is the mean of f at the next state y.
P = check.average("P", over=y, tex="P_{#1}#0(#2,#3)")
chance = real_table("chance", "P_{#1}(#4)", nonnegative=True)
Q_star, V_star = real_table("Q_star", "Q^*_{#1}(#2,#3)"), real_table("V_star", "V^*_{#1}(#2)")
pi_star = real_table("pi_star", r"\pi^*_{#1}(#2)", integer=True)
gap = defined("gap", r"\Delta_{#1}(#2,#3)", [h, s, a], lambda: V_star(h, s) - Q_star(h, s, a))
_reachable = real_table("reachable", r"#2 \text{ reachable}", event=True)


def reachable(stage: Any, state: Any) -> Any:
    return Eq(_reachable(stage, state), 1)


def fails(event: Any) -> Any:
    return Ne(*event.args)


# The transition stack. A sample's last parameters are its size and the outcome.
_stack = Random("stack", "y_{#4}", integer=True)
sample = check.average("P_hat", over=y, tex=r"\hat P_{#1,#4}#0(#2,#3)")
frequency = Random("frequency", r"\hat P_{#1,#5}(#4)", nonnegative=True)
_empirical = check.average("P_hat", over=y, tex=r"\hat P_{#1}#0(#2,#3)")
_seen = Random("frequency", r"\hat P_{#1}(#4)", nonnegative=True)

# One episode's plan.
count = PerEpisode(real_table("count", "n_{#1}^{#4}(#2,#3)", integer=True, nonnegative=True))
b = PerEpisode(real_table("b", "b_{#1}(#2,#3)"))
Q_hat = PerEpisode(real_table("Q_hat", r"\hat Q_{#1}(#2,#3)"))
V_hat = PerEpisode(real_table("V_hat", r"\hat V_{#1}(#2)"))
pi = PerEpisode(real_table("pi", r"\pi^{#3}_{#1}(#2)", integer=True))
V_pi = PerEpisode(real_table("V_pi", r"V^{\pi^{#3}}_{#1}(#2)"))

with unevaluated():
    played, visited, chosen = h <= H, count(*pair) >= 1, Eq(a, pi(h, s))


def P_hat(f: Any, *pair: Any) -> Any:
    """Return the mean of f under a pair's empirical kernel."""
    return _empirical(f, *pair, count(*pair), omega)


def seen(*pair_and_state: Any) -> Any:
    """Return the empirical kernel's chance of one next state."""
    return _seen(*pair_and_state, count(*pair_and_state[:3]))


#: The arguments of `averaged` for the two kernels at the pair (h, s, a).
under_P, under_P_hat = (P, h, s, a), (_empirical, h, s, a, count(h, s, a), omega)

surplus = _per_episode(
    "surplus",
    r"\xi_{#1}(#2,#3)",
    [h, s, a],
    lambda: Q_hat(h, s, a) - r(h, s, a) - P(V_hat(h + 1, y), h, s, a),
)
Gamma = _per_episode("Gamma", r"\Gamma_{#1}(#2)", [h, s], lambda: V_hat(h, s) - V_pi(h, s))
excess = _per_episode("excess", "f_{#1}(#2)", [h, s], lambda: V_hat(h, s) - V_star(h, s))
loss = _per_episode("loss", r"\ell_{#1}(#2)", [h, s], lambda: V_star(h, s) - V_pi(h, s))

# One episode's path.
under_E_k = next_draw, k, omega
_state = real_table("state", "s_{#1}", integer=True)
_empirical.table.hidden = 2
_state.hidden = 1
_action = defined("action", "a_{#1}", [h, path, k, omega], lambda: pi(h, _state(h, path)))


def state(stage: Any) -> Any:
    return _state(stage, path)


def action(stage: Any) -> Any:
    return _action(stage, path, k, omega)


def on_path(stage: Any) -> dict[Symbol, Any]:
    """Return the values that put a statement about (h, s, a) on the path."""
    return {h: stage, s: state(stage), a: action(stage)}


#: The count of the pair that the path meets at a stage.
_met = defined("met", "n_{#1}^{#3}", [h, path, k, omega], lambda: count(h, state(h), action(h)))


def met(stage: Any) -> Any:
    return _met(stage, path, k, omega)


#: 1 if episode k visits the pair, and 0 if not.
_hit = defined(
    "hit",
    "I_{#1}^{#4}(#2,#3)",
    [*pair, k, omega],
    lambda: really(where(Eq(s, state(h)) & Eq(a, action(h)), 1)),
)

with unevaluated():
    episode_regret = E_k(V_star(1, state(1)) - V_pi(1, state(1)))

# The whole run.
R = Random("R", "R(#1)")
visits = Random("visits", "N_{#1}(#2,#3)", integer=True, nonnegative=True)


def _width(name: str, formula: Callable[[], Any]) -> Any:
    return defined(
        name, r"\bar\beta(#1)", [j], lambda: Piecewise((Min(H, formula()), j >= 1), (H, True))
    )


basic_width = _width("basic_width", lambda: (1 + sqrt(S)) * H * sqrt(L / (2 * j)))
width = _width("width", lambda: H * sqrt(2 * L / j) + 2 * H**2 * S * iota / j)

_x, _t = symbols("x t", real=True)
clip = defined(
    "clip",
    r"\operatorname{clip}\left(#1 \,\middle|\, #2\right)",
    [_x, _t],
    lambda: where(_x >= _t, _x),
)
weight = defined("weight", r"\lambda_{#1}", [h], lambda: (1 + 1 / H) ** (h - 1))
rho = defined("rho", r"\rho", [H], lambda: bounds.growth)(H)
floored_gap = defined(
    "floored_gap", r"\bar\Delta_{#1}(#2,#3)", [h, s, a], lambda: Max(gap(h, s, a), Delta_min)
)
z = PerEpisode(real_table("z", "z_{#1}(#2,#3)"))
U = PerEpisode(real_table("U", "U_{#1}(#2)"))
N = defined("N", r"n_{\max}(#1)", [Delta], lambda: bounds.visits_until_clipped)
g = defined("g", r"g\left(#1\right)", [Delta], lambda: bounds.pair_cost)


e = sympy.E


def _at_this_pair(mean: Callable[..., Any]) -> Callable[..., Any]:
    """In a typed proof, P(V_hat) is the mean of the next stage's table from the pair (h, s, a)."""
    return lambda f, *at: mean(
        f if isinstance(f, sympy.Expr) else f((at or pair)[0] + 1, y), *at or pair
    )


def _or_on_the_path(table: Callable[..., Any], places: int) -> Callable[..., Any]:
    """In a typed proof, surplus(h) is the surplus of the pair that the path meets at stage h."""
    return lambda h, *rest: table(h, *rest or (state(h), action(h))[: places - 1])


THEORY.declare({}, surplus=_or_on_the_path(surplus, 3), z=_or_on_the_path(z, 3))
THEORY.declare({}, Gamma=_or_on_the_path(Gamma, 2), U=_or_on_the_path(U, 2))
THEORY.declare(vars(_symbols) | vars(), P=_at_this_pair(P), P_hat=_at_this_pair(P_hat), Pr=Pr, E=E)
THEORY.declare({}, state=state, action=action, met=met)
THEORY.declare({}, reachable=reachable, seen=seen, hit=lambda *place: _hit(*place, omega))
THEORY.declare({"stack": _stack}, P_n=lambda f: sample(f, *pair, n, omega))
