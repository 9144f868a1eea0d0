"""UCB-VI's leaps against its plain loop, and the time that C* takes."""

import math
from collections.abc import Iterator
from functools import partial
from unittest import mock

import gymnasium

import regretbook as rb
from regretbook.episodic import engine
from regretbook.episodic.instances import ladder, random_mdp, two_state

from .growth import playing
from .ours import game
from .workloads import cpu_seconds


def seconds(mdp: rb.EpisodicMDP, K: int, *, leaping: bool = True, repeats: int = 2) -> float:
    with mock.patch.object(engine, "FIRST_LEAP", engine.FIRST_LEAP if leaping else math.inf):
        return cpu_seconds(playing(mdp, rb.UCBVI(), K), repeats)


def leaps() -> Iterator[tuple[str, str]]:
    for H in (3, 5):
        plain = 100 * seconds(ladder(H), 10**7, leaping=False)  # Every episode costs the same.
        leaping = seconds(ladder(H), 10**9)
        yield f"H = {H}, K = 10⁹", f"{leaping:.2g} s, {plain / leaping:.0f}× the plain loop's speed"
        long, short = seconds(ladder(H), 10**12), seconds(ladder(H), 10**6)
        yield f"H = {H}, K = 10¹²", f"{long:.2g} s, {long / short:.2g}× the time of K = 10⁶"
    for name, mdp, K in [
        ("Tied best actions, K = 10⁷", two_state(3, (0.5, 0.5)), 10**7),
        ("Dense, S=3, A=2, H=3, K = 10⁷", game("small ucbvi")[0], 10**7),
        ("Dense, S=10, A=4, H=10, K = 3 × 10⁶", game("ucbvi")[0], 3 * 10**6),
    ]:
        # Taking turns exposes both to the same noise.
        pairs = [[seconds(mdp, K, leaping=x, repeats=1) for x in (True, False)] for _ in range(3)]
        leaping, plain = map(min, zip(*pairs, strict=True))
        yield name, f"{leaping / plain:.2f}× the plain loop's time"


def complexities() -> Iterator[tuple[str, str]]:
    def toy(name: str, H: int) -> rb.EpisodicMDP:
        return rb.EpisodicMDP.from_gymnasium(gymnasium.make(name), H)

    for name, mdp in [
        ("S = A = 2, H = 100", random_mdp(100, 2, 2)),
        ("FrozenLake, H = 100", toy("FrozenLake-v1", 100)),
        ("Taxi, H = 20", toy("Taxi-v4", 20)),
    ]:
        yield f"C*: {name}", f"{cpu_seconds(partial(rb.pac_complexity, mdp), 2):.2g} s"
