"""Make a reader's code follow the run's seed, even where it draws from generators of its own.

Nothing here reads her code. A *stray* is a generator that outlives a run, and it gives itself away
by its state, which differs after the runs from what it was before.
"""

import io
import pickle
import random
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

import numpy as np

from .generators import (
    GLOBAL_GENERATORS,
    Census,
    Source,
    has_moved,
    reseed,
    set_state,
    sources_among,
    state_of,
    within_reach,
)
from .seeds import STRAY, branch

Result = TypeVar("Result")

ADVICE = (
    "Draw from the `rng` that `start` is given or, in an index or a bonus, from `np.random.normal` "
    "and the like"
)
SEVERAL = (
    "the agent draws from several random generators that outlive a run, and a seed can fix only "
    f"one. {ADVICE}"
)
MOST_PLAYS = 4

_one_at_a_time = threading.RLock()  # All threads share the global generators.
_census = Census()


@contextmanager
def seeded(
    seed: np.random.SeedSequence, strays: list[Source], parts: Iterable[Any] = ()
) -> Iterator[None]:
    """Seed the global generators, the `strays`, any among `parts`, and any made without a seed.

    Afterwards, put them back as they were.
    """
    sources = sources_among([*GLOBAL_GENERATORS, *parts])
    # Another process could not tell strays apart, so they all get the same seed.
    *children, for_strays, for_new = branch(seed, STRAY).spawn(len(sources) + 2)
    pairs = [*zip(sources, children, strict=True), *((stray, for_strays) for stray in strays)]
    with _one_at_a_time, _entropy_from(for_new), ExitStack() as stack:
        for source, child in pairs:
            stack.callback(set_state, source, state_of(source))
            reseed(source, child)
        states = {stray: state_of(stray) for stray in strays}
        yield
        kinds = [type(stray) for stray, state in states.items() if has_moved(stray, state)]
        if len(set(kinds)) < len(kinds):
            raise ValueError(SEVERAL)


@contextmanager
def _entropy_from(seed: np.random.SeedSequence) -> Iterator[None]:
    """Stand in for the operating system, when this thread makes a generator without a seed."""
    thread, ours = threading.get_ident(), random.Random(seed.generate_state(4).tobytes())
    module = vars(np.random.bit_generator)
    system_bits, system_seed = module["randbits"], random.Random.seed

    def bits(k: int) -> int:
        return ours.getrandbits(k) if threading.get_ident() == thread else system_bits(k)

    def seed_with(self: random.Random, a: Any = None, version: int = 2) -> None:
        system_seed(self, bits(128) if a is None else a, version)

    module["randbits"], random.Random.seed = bits, seed_with  # type: ignore[method-assign]
    try:
        yield
    finally:
        module["randbits"], random.Random.seed = system_bits, system_seed  # type: ignore[method-assign]


def adopting(strays: list[Source], owner: object, play: Callable[[], Result]) -> Result:
    """Return `play()`. If the code of `owner` drew from more `strays`, add them and play again.

    Each run that `play` makes must be `seeded` with that list.
    """
    with _one_at_a_time:
        for attempt in range(MOST_PLAYS):
            before = {source: state_of(source) for source in _census.take()}
            result = play()
            suspects = [
                source
                for source in _census.take()
                if source not in GLOBAL_GENERATORS
                # One that was made on first use exists now. Any that are made later are leftovers.
                and (has_moved(source, before[source]) if source in before else attempt == 0)
            ]
            if not (found := suspects and within_reach(owner, suspects)):
                return result
            for source in before.keys() & found:
                set_state(source, before[source])
            strays += found
    raise ValueError(SEVERAL)


def packed(thing: Any) -> bytes:
    """Pickle a reader's code for another process, whose global generators it will then use."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):
        def persistent_id(self, part: object) -> int | None:
            return places.get(id(part))

    places = {id(rng): i for i, rng in enumerate(GLOBAL_GENERATORS)}
    Pickler(contents := io.BytesIO()).dump(thing)
    return contents.getvalue()


def unpacked(contents: bytes) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, place: int) -> object:
            return GLOBAL_GENERATORS[place]

    return Unpickler(io.BytesIO(contents)).load()
