"""What the derivations about UCB-VI take on trust, and what they prove.

A state, an action or an episode outside its range stands for the nearest one inside it, so no
statement needs those ranges as provisos.
"""

from typing import TYPE_CHECKING, Any

# isort: off
# This is the order of the statements: none may be proved from a later one.
from .notation import *
from .charges import *
from .mdp import *
from .ucbvi import *
from .events import *
from .counting import *
from .optimistic import *
from .basic import *
from .improved import *
from .clipped import *

globals().update(THEORY.names)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
