"""Change of measure: two laws of one outcome, and then one learner on two bandits.

A prime marks the second law, or the alternative instance. Every divergence is taken to be finite.
"""

from typing import TYPE_CHECKING, Any

from sympy import Eq, Symbol, log

from ... import check
from ...check.chance import Random, omega
from ...check.front.theories import Stated, Theory
from ...notation import real_table
from ...symbols import A
from . import concentration

THEORY = Theory("two bandits", __name__, parent=concentration.THEORY)

_y = Symbol("y", real=True)
_paid = check.average("P", over=_y, tex=r"\mathbb{E}_{y \sim P_{#1}}#0")


def _kl(p: Any, q: Any) -> Any:
    return p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))


THEORY.declare(
    {
        "y": _y,
        "P": _paid,
        "E'": check.average("E'", over=omega, tex=r"\mathbb{E}'#0"),
        "W": Random("W", "W", positive=True)(),
        "D": Symbol("D", real=True),
        "choices": Random("choices", r"\pi", positive=True)(),
        "chance": Random("chance", "p", positive=True)(),
        "chance'": Random("chance'", "p'", positive=True)(),
        "density": real_table("density", "p_{#1}(#2)", positive=True),
        "density'": real_table("density'", "p'_{#1}(#2)", positive=True),
        "KL": real_table("KL", r"\mathrm{KL}(P_{#1}, P'_{#1})"),
        "kl": check.named(r"\operatorname{kl}", _kl),
        "mu'": real_table("mu'", r"\mu'_{#1}"),
        "gap'": real_table("gap'", r"\Delta'_{#1}"),
        "mu_star'": Symbol(r"\mu'^*", real=True),
        "R'": Random("R'", "R'(#1)"),
        "a'": Symbol("a'", integer=True),
        "gaussian": Eq(real_table("gaussian", r"\text{Gaussian arms}", event=True)(A), 1),
        "bernoulli": Eq(real_table("bernoulli", r"\text{Bernoulli arms}", event=True)(A), 1),
    }
)

THEORY.state("""
let Z random
let z real
let u, v, p positive
let g table

# likelihood ratio
fact ratio: E(Z W) <= E'(Z)   for all Z
  assuming nonnegative: Z >= 0
# divergence
fact divergence: D = E(ln(1/W))
# chance of a history
fact histories: W = chance'/chance,
  ln(chance) = ln(choices) + sum(ln(density(arm(t),reward(t))) for t),
  ln(chance') = ln(choices) + sum(ln(density'(arm(t),reward(t))) for t)
# a reward is a fresh draw
fact fresh_reward: E(g(arm(t),reward(t))) = E(P(g(arm(t),y), arm(t)))
  for all g, t with 1 <= t <= T
# divergence of an arm
fact arm_divergence: KL(a) = P(ln(density(a,y)) - ln(density'(a,y)), a)
  for all a with 1 <= a <= A
# regret on the alternative
fact regret': R'(T) = sum(gap'(arm(t)) for t)
# gaps of the alternative
fact gaps': gap'(a) = mu_star' - mu'(a), gap'(a) >= 0   for all a with 1 <= a <= A
# the neglected arm
fact neglected: E(pulls(a',T)) <= E(pulls(b,T))   for all b with 2 <= b <= A
# it is not the first arm
fact another_arm: 2 <= a' <= A   with A >= 2
# the first bandit
fact first_bandit: mu(b) = mu(1) - Delta   for all b with 2 <= b <= A
# the raised arm
fact raised: mu'(a') = mu(1) + Delta
# the other arms
fact unchanged: mu'(b) = mu(b), KL(b) = 0   for all b with 1 <= b <= A, b != a'
# the Gaussian pair
fact gaussian_pair: Delta = sqrt((A - 1)/T)/2, KL(a') = (2 Delta)^2/2   with gaussian, A >= 2
# the Bernoulli pair
fact bernoulli_pair: Delta = sqrt((A - 1)/T)/4   with bernoulli, A >= 2
# divergence of the Bernoulli pair
fact bernoulli_arm: KL(a') = kl(1/2, 1/2 + 2 Delta)   with bernoulli, Delta < 1/4

# divergence decomposition
lemma divergence_decomposition: D = sum(E(pulls(a,T)) KL(a) for a)
  by one_arm, some_arm, counts, divergence, histories, fresh_reward, arm_divergence
# Bretagnolle–Huber
lemma bretagnolle_huber: E(Z) + E'(1 - Z) >= exp(-D)/2   for all Z
  assuming bounded: 0 <= Z <= 1
  by ratio, divergence
# change of measure
lemma change_of_measure: E(R(T)) + E'(R'(T)) >= T Delta/4 * exp(-E(pulls(a,T)) KL(a))
  for all a, Delta with 1 <= a <= A
  assuming bad_here: gap(a) >= Delta
  assuming best_there: gap'(b) >= Delta   for all b with 1 <= b <= A, b != a
  assuming alike: KL(b) = 0   for all b with 1 <= b <= A, b != a
  by pick, gaps, best_mean, some_arm, counts, regret, few_pulls, regret', gaps',
    divergence_decomposition, bretagnolle_huber
# the two regrets
lemma two_regrets: E(R(T)) + E'(R'(T)) >= T Delta/4 * exp(-T KL(a')/(A - 1))
  with A >= 2, KL(a') >= 0
  by gaps, best_mean, all_pulls, gaps', neglected, another_arm, first_bandit, raised, unchanged,
    change_of_measure
# minimax, Gaussian arms
lemma minimax_gaussian: max(E(R(T)), E'(R'(T))) >= sqrt((A - 1) T)/27
  with gaussian, A >= 2, T >= A - 1
  by gaussian_pair, two_regrets
# minimax, Bernoulli arms
lemma minimax_bernoulli: max(E(R(T)), E'(R'(T))) >= sqrt((A - 1) T)/64
  with bernoulli, A >= 2, T >= 2(A - 1)
  by bernoulli_pair, bernoulli_arm, two_regrets
# pulls of a consistent learner
lemma many_pulls: E(pulls(a,T)) KL(a) >= (1 - p) ln(T) + ln(Delta/4)
  for all a, Delta, p with 1 <= a <= A, E(R(T)) + E'(R'(T)) <= T^p
  assuming bad_here: gap(a) >= Delta
  assuming best_there: gap'(b) >= Delta   for all b with 1 <= b <= A, b != a
  assuming alike: KL(b) = 0   for all b with 1 <= b <= A, b != a
  by change_of_measure
# half of data processing
lemma one_half: E(Z ln(1/W)) >= u ln(u/v)   for all Z, u, v with u = E(Z), v = E'(Z)
  assuming nonnegative: Z >= 0
  by ratio
# data processing
lemma data_processing: D >= kl(u,v)
  for all Z, u, v with u = E(Z), v = E'(Z), u < 1, v < 1
  assuming bounded: 0 <= Z <= 1
  by divergence, one_half
""")
globals().update(THEORY.names)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Stated: ...
