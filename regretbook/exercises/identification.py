"""`exercises.identification` marks the exercises of its chapter.

That is "Best-policy identification by phased elimination".
"""

import math
from typing import Any

from sympy import Symbol, sqrt

from .formulas import Counterexample, formula, require, require_equal
from .marks import NotAttempted, Wrong, call, marker, quoted
from .proofs import Task, proof, proof_marker
from .returned_values import arm_in, numbers_in, require_function

_b = Symbol("b", positive=True)
#: Means, ε, δ, and the most that an empirical mean errs, as a share of η.
_GAMES = [
    ([0.5, 0.2, 0.5], 0.1, 0.05, 0.15),  # a tie
    ([0.15, 0.9], 0.01, 0.1, 0.15),  # a clear winner
    ([0.3, 0.62, 0.55, 0.61, 0.45], 0.0625, 0.01, 0.15),  # ε is exactly some 2η
    ([0.1, 0.4, 0.9, 0.8], 1.0, 0.2, 0.15),  # one phase only
    ([0.125, 0.125, 0.25, 0.625, 0.75], 0.1, 0.1, 0),  # gaps of exactly η; two arms go at once
    ([0.5, 0.7, 0.66, 0.6, 0.69, 0.4], 0.01, 0.1, 0.45),  # the last phase's means would mislead
]


@marker
def epsilon_elimination(good_enough: Any) -> str:
    """Mark `good_enough(pull, A, epsilon, delta)`: phased elimination that stops once 2η ≤ ε."""
    for means, epsilon, delta, noise in _GAMES:
        game = _Game(means, epsilon, delta, noise)
        game.finish(
            call(
                require_function(good_enough, "good_enough"), game.pull, len(means), epsilon, delta
            )
        )
    return f"It took the right samples, and kept an ε-optimal arm, on {len(_GAMES)} fixed bandits."


class _Game:
    """A bandit whose empirical means are scripted, and always accurate."""

    def __init__(self, means: list[float], epsilon: float, delta: float, noise: float):
        self.means, self.delta, self.noise, self.calls = means, delta, noise, [0] * len(means)
        self.where = rf"With $A = {len(means)}$, $\varepsilon = {epsilon}$ and $\delta = {delta}$"
        self.active, self.due, self.last = list(range(len(means))), [0] * len(means), 0
        while len(self.active) > 1 and (self.last == 0 or 2 * 2**-self.last > epsilon):
            self.last += 1
            seen = {a: self.mean(a, self.last) for a in self.active}
            for a in seen:
                self.due[a] += 1
            self.active = [a for a in seen if max(seen.values()) - seen[a] <= 2**-self.last]

    def mean(self, arm: int, phase: int) -> float:
        return self.means[arm] + self.noise * math.sin(5 * arm + 3 * phase) / 2.0**phase

    def arm(self, value: Any, source: str) -> int:
        if (arm := arm_in(value, len(self.means))) is None:
            raise Wrong(f"{self.where}, {source} {quoted(repr(value))}, which is not an arm.")
        return arm

    def pull(self, a: Any, m: Any) -> float:
        arm = self.arm(a, "you pull")
        self.calls[arm] += 1
        phase = self.calls[arm]
        if phase > self.last:
            raise Wrong(f"{self.where}, you begin phase {phase}, but should have stopped by then.")
        if phase > self.due[arm]:
            raise Wrong(
                f"{self.where}, you pull arm {arm} in phase {phase}, when it is not active."
            )
        size = math.ceil(2 * 4**phase * math.log(4 * phase**2 * len(self.means) / self.delta))
        if (asked := numbers_in(m)) is None or asked.tolist() != size:
            raise Wrong(
                f"{self.where}, you ask for {quoted(str(m))} rewards of arm {arm} in phase "
                f"{phase}, but the algorithm's $m$ is {size}."
            )
        return self.mean(arm, phase)

    def finish(self, answer: Any) -> None:
        if answer is ...:
            raise NotAttempted("`good_enough`")
        for arm, (calls, due) in enumerate(zip(self.calls, self.due, strict=True)):
            if calls < due:
                missed = f"arm {arm} is still active in phase {calls + 1}"
                early = " Check your rule for stopping." if calls == max(self.calls) else ""
                raise Wrong(f"{self.where}, {missed}, but you do not pull it then.{early}")
        if self.arm(answer, "you return") not in self.active:
            raise Wrong(f"{self.where}, you return arm {answer}, which has been eliminated.")


@marker
def best_ratio(factor: Any, best: Any) -> str:
    """Mark the least `factor`, in b, of 1/Δ² in an arm's samples, and the `best` b."""
    truth = 4 * _b**4 / (_b**2 - 1)
    require_equal(formula(factor, "factor", [_b]), truth, "factor", given=[_b > 1])
    ratio = formula(best, "best")
    require(1, "<", ratio, lambda at: "Your `factor` is right, but `best` should be above 1.")

    def reason(at: Counterexample) -> str:
        there = at.value(truth.subs(_b, ratio))
        return f"Your `factor` is right. At your `best` it is {there}, and it can be smaller."

    require(ratio, "=", sqrt(2), reason)
    return "No other $b$ has a smaller factor."


@proof_marker
def wrong_guesses() -> Task:
    """Mark a proof that in a bandit all the phases together cost at most 192 L C*."""
    return proof("""
let a, ell, n, A positive integer
let L, C_star positive
let Delta[a] positive table
let N[a] positive integer table
let k[a](ell) table
fact charge: k(a,ell) <= 9L * 4^ell   for all a, ell
fact last_phase: 2^N(a) <= 4/Delta(a)   for all a
fact complexity: C_star = sum(1/Delta(a)^2 for a in 1..A - 1)
show sum(sum(k(a,ell) for ell in 1..N(a)) for a in 1..A - 1) <= 192L C_star
""", facts_per_line=1)  # fmt: skip


@proof_marker
def one_phase() -> Task:
    """Mark a proof that keeping the leader of one accurate phase loses at most 2x a stage."""
    return proof("""
let h, s, a, y, H integer
let x positive
let V_star[h](s), V[h](s), Q_hat[h](s,a), r[h](s,a) table
let pi_star[h](s), pi_hat[h](s) integer table
let P[h](s,a) average over y
fact the_end: V_star(H+1,s) = V(H+1,s)   for all s
fact bellman: V_star(h,s) = r(h,s,a) + P(V_star(h+1,y), h,s,a)
  for all h, s, a with h <= H, a = pi_star(h,s)
fact own_bellman: V(h,s) = r(h,s,a) + P(V(h+1,y), h,s,a)
  for all h, s, a with h <= H, a = pi_hat(h,s)
fact accurate: |Q_hat(h,s,a) - r(h,s,a) - P(V(h+1,y), h,s,a)| <= x
  for all h, s, a with h <= H
fact leader: Q_hat(h,s,a) <= Q_hat(h,s,pi_hat(h,s))   for all h, s, a with h <= H
given h <= H + 1
show V_star(h,s) <= V(h,s) + 2x (H + 1 - h)
""", starter="""
induct on h, down from H + 1
base: by the_end
step:
  let a = pi_star(h,s)
  V_star(h,s) = r(h,s,a) + P(V_star(h+1,y), h,s,a)   by bellman
    <= Q_hat(h,s,a) + x                              by accurate
    <= Q_hat(h,s,pi_hat(h,s)) + x                    by leader
    <= V(h,s) + 2x                                   by accurate, own_bellman
    <= V(h,s) + 2x (H + 1 - h)
""")  # fmt: skip
