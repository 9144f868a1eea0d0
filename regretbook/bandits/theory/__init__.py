"""What the bandit chapters' derivations take on trust, and what they prove."""

from typing import TYPE_CHECKING, Any

# isort: off
# This is the order of the statements: none may be proved from a later one.
from .notation import *
from .every_learner import *
from .concentration import *
from .ucb import *

globals().update(THEORY.names)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
