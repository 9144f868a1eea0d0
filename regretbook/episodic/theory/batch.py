"""Online-to-batch conversion: the loss of a policy that is drawn from any learner's run."""

from typing import TYPE_CHECKING

from sympy import Symbol

from ... import probability
from ...check.chance import Random, k
from ...check.front.theories import Stated, Theory
from ...symbols import H, K, delta, epsilon

THEORY = Theory("online-to-batch", __name__, ranges=((k, 1, K),), parent=probability.THEORY)

B = Symbol("B", nonnegative=True)
loss = Random("loss", r"\operatorname{loss}(\pi^{#1})")
drawn_loss = Random("drawn_loss", r"\operatorname{loss}(\hat\pi)")()
R = Random("R", "R(#1)")

THEORY.declare(vars(), H=H, delta=delta, epsilon=epsilon)
THEORY.state("""
let f(x) table

# range of a loss
fact losses: 0 <= loss(k) <= H   for all k with k <= K
# regret as a sum of losses
fact regret: R(K) = sum(loss(k) for k)
# uniform draw
fact uniform_draw: E(f(drawn_loss)) = E(sum(f(loss(k)) for k)/K)   for all f

# mean loss of the draw
lemma mean_loss: E(drawn_loss) = E(R(K))/K
  by regret, uniform_draw
# chance of a bad draw
lemma bad_draw: Pr(drawn_loss > epsilon) <= E(R(K))/(K epsilon)
  by losses, regret, uniform_draw
# mean loss, from a likely bound
lemma mean_loss_likely: E(drawn_loss) <= B/K + delta H   with Pr(R(K) > B) <= delta
  by losses, regret, mean_loss
# bad draw, from a likely bound
lemma bad_draw_likely: Pr(drawn_loss > epsilon) <= B/(K epsilon) + delta
  with Pr(R(K) > B) <= delta
  by losses, regret, uniform_draw
""")
globals().update(THEORY.names)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Stated: ...
