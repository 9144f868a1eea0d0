"""What the derivations about discounted MDPs and R-MAX take on trust, and what they prove."""

from typing import TYPE_CHECKING, Any

# isort: off
# This is the order of the statements: none may be proved from a later one.
from .notation import *
from .any_mdp import *
from .escapes import *
from .rmax import *

globals().update(THEORY.names)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
