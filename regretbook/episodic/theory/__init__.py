"""What the derivations about UCB-VI take on trust, and what they prove.

A state or an action outside its range stands for the nearest one inside it, and after episode K the
last plan is kept. So only the statements that count visits need those ranges as provisos.
"""

from typing import TYPE_CHECKING, Any

# isort: off
# This is the order of the statements: none may be proved from a later one.
from .notation import *
from .charges import *
from .mdp import *
from .ucbvi import *
from .stack import *
from .events import *
from .counting import *
from .optimistic import *
from .basic import *
from .improved import *
from .clipped import *

globals().update(THEORY.names)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
