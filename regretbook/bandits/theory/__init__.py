"""What the bandit chapters' derivations take on trust, and what they prove."""

from typing import TYPE_CHECKING, Any

# isort: off
# This is the order of the statements: none may be proved from a later one.
from .notation import *
from .every_learner import *
from .concentration import *
from . import bounded as bounded, counting as counting
from . import explore_then_commit, ucb, ucb_sharper, ucb1, widths, hoeffding_ucb
from .ucb import G1 as G1, G2 as G2

#: Each algorithm has a theory of its own, and so its own index and logarithm.
ALGORITHMS = tuple(
    x.THEORY for x in (explore_then_commit, ucb, ucb_sharper, ucb1, widths, hoeffding_ucb)
)

# The algorithms' facts share names, such as `index`, so only UCB's are offered here.
globals().update({k: x for each in ALGORITHMS for k, x in each.names.items() if x.uses is not None})
globals().update(THEORY.names | ucb.THEORY.names)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
