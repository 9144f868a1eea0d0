"""Find the random generators that exist in this process, and read and set their states."""

import gc
import pickle
import random
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.random import BitGenerator, RandomState

from .seeds import SeedSequence

Source = BitGenerator | RandomState | random.Random  # A `Generator` keeps its state in the first.

# What `np.random.normal`, `random.choice` and scipy's `rvs` draw from. These two are never copied.
GLOBAL_GENERATORS = vars(np.random.mtrand)["_rand"], vars(random)["_inst"]
# These modules draw for their own ends, such as the name of a temporary file.
BYSTANDERS = sys.stdlib_module_names | {"joblib", "numba", "sympy"}


def sources_among(things: Iterable[Any]) -> list[Source]:
    """A `RandomState` stands for the bit generator inside it."""
    kinds = BitGenerator, RandomState, random.Random
    found = {x: None for x in things if issubclass(type(x), kinds)}
    inner = {x._bit_generator for x in found if isinstance(x, RandomState)}
    return [x for x in found if x not in inner and not isinstance(x, random.SystemRandom)]


class Census:
    """Lists every generator but those that a run's seed has made.

    Going through all of Python's objects takes a tenth of a second. Until the garbage collector
    next moves some into its oldest generation, only the two young ones can hold a new generator.
    """

    def __init__(self) -> None:
        self.known: list[Source] = []
        self.promotions = -1

    def take(self) -> list[Source]:
        things = gc.get_objects(0) + gc.get_objects(1) + self.known
        promotions = sum(older["collections"] for older in gc.get_stats()[1:])
        if promotions != self.promotions:
            things, self.known = [], []  # This lets go of the dead.
            things = gc.get_objects()
        found = sources_among(things)
        self.known = [x for x in found if type(getattr(x, "seed_seq", None)) is not SeedSequence]
        self.promotions = promotions
        return self.known


def within_reach(owner: object, sources: list[Source]) -> list[Source]:
    """Leave out garbage, and what belongs to another thread's variables or to a bystander."""
    modules = [(name.partition(".")[0], module) for name, module in sys.modules.copy().items()]
    seen = {id(getattr(module, "__dict__", None)) for top, module in modules if top in BYSTANDERS}
    front, wanted = [owner, *(module for _, module in modules)], set(map(id, sources))
    while front and not wanted <= seen:
        new = {id(x): x for x in front if id(x) not in seen and type(x) is not Census}
        seen.update(new)
        front = list(filter(gc.is_tracked, gc.get_referents(*new.values())))
    return [source for source in sources if id(source) in seen]


def state_of(source: Source) -> Any:
    if isinstance(source, BitGenerator):
        return source.state
    return source.get_state(legacy=False) if isinstance(source, RandomState) else source.getstate()


def has_moved(source: Source, state: Any) -> bool:
    return pickle.dumps(state) != pickle.dumps(state_of(source))  # A state may hold arrays.


def set_state(source: Source, state: Any) -> None:
    if isinstance(source, BitGenerator):
        source.state = state
    elif isinstance(source, RandomState):
        source.set_state(state)
    else:
        source.setstate(state)


def reseed(source: Source, seed: np.random.SeedSequence) -> None:
    if isinstance(source, BitGenerator):
        source.state = type(source)(seed).state
    elif isinstance(source, RandomState):
        source.seed(seed.generate_state(4))
    else:
        source.seed(seed.generate_state(4).tobytes())
