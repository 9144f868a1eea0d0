"""Search small MDPs for one that breaks a conjectured inequality."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from .. import instances
from ..core.report import Row, row
from ..core.validation import number, whole_number
from ..discounted.problems import DiscountedMDP
from ..episodic.problems import EpisodicMDP
from ..mdps.tables import TwoReadings

LARGEST = 5, 5, 3  # H, S, A


@dataclass(frozen=True, eq=False, repr=False)
class Search:
    """The end of a search. Finding nothing proves nothing.

    Attributes:
        tries: how many MDPs were tried.
        witness: the MDP that broke the inequality, or None.
        seed: the witness's own seed.
        recipe: the call that makes the witness again, to a function of `regretbook.instances`.
        left: the left side on the witness; for arrays, the first entry that failed.
        right: the right side there.
    """

    tries: int
    witness: Any = None
    seed: int | None = None
    recipe: str | None = None
    left: float | None = None
    right: float | None = None

    @property
    def refuted(self) -> bool:
        """Whether there is a witness."""
        return self.witness is not None

    def __repr__(self) -> str:
        if not self.refuted:
            return f"not refuted in {self.tries:,} tries"
        sides = "" if self.left is None else f": {self.left:.4g} ≤ {self.right:.4g} is false"
        return f"refuted by {self.recipe}{sides}"


def search(
    inequality: Callable[[Any], Any],
    tries: int = 1000,
    *,
    seed: int = 0,
    discount: float | None = None,
) -> Search:
    """Try `inequality` on random and hard MDPs with rewards in [0, 1], the smallest first.

    `inequality(mdp)` returns `(left, right)`, numbers or arrays, to claim that left ≤ right up to
    rounding; or it returns True or False; or None, to pass over an MDP that the claim is not
    about. The MDPs are episodic, or discounted if a `discount` is given. One with H = S = A is
    passed over if the claim's policy has two readings there, as `policy_value` explains.

    >>> import regretbook as rb
    >>> rb.search(lambda mdp: (rb.solve(mdp).value, mdp.horizon), 100)
    not refuted in 100 tries
    >>> rb.search(lambda mdp: (rb.solve(mdp).value, 1), 100).witness.horizon
    2
    """
    if not callable(inequality):
        raise TypeError(f"inequality must be a function of an MDP, got {inequality!r}")
    tries, tried = whole_number("tries", tries, most=10**7), 0
    rng = np.random.default_rng(whole_number("seed", seed, least=0))
    gamma = None if discount is None else number("discount", discount, "[0, 1)")
    for make, arguments in _candidates(tries, rng, gamma):
        mdp = make(**arguments)
        recipe = f"{make.__name__}({', '.join(f'{k}={v}' for k, v in arguments.items())})"
        try:
            answer = inequality(mdp)
            verdict = None if answer is None else _judge(answer)
        except TwoReadings:
            continue
        except Exception as error:
            error.add_note(f"The MDP was {recipe}.")
            raise
        tried += verdict is not None
        if verdict is not None and not verdict.held:
            sides = (verdict.left, verdict.right) if isinstance(answer, tuple) else ()
            return Search(tried, mdp, arguments.get("seed"), recipe, *sides)
    return Search(tried)


def _judge(answer: Any) -> Row:
    if isinstance(answer, tuple) and len(answer) == 2:
        if any(np.isnan(np.asarray(side, float)).any() for side in answer):
            raise ValueError("a side of the inequality is NaN")
        left, right = np.broadcast_arrays(*answer)
        return row("", left.ravel(), right.ravel(), {"entry": None})
    if np.asarray(answer).dtype != bool:
        raise TypeError(f"inequality must return (left, right), True or False, got {answer!r}")
    return row("", not np.all(answer), 0)


Candidate = tuple[Callable[..., EpisodicMDP | DiscountedMDP], dict[str, Any]]


def _candidates(tries: int, rng: np.random.Generator, gamma: float | None) -> Iterator[Candidate]:
    """Share the tries equally among the sizes, so that the first witness is a small one."""
    most_H, most_S, most_A = LARGEST if gamma is None else (1, 2 * LARGEST[1], LARGEST[2])
    sizes = product(range(1, most_H + 1), range(1, most_S + 1), range(2, most_A + 1))
    ordered = sorted(sizes, key=lambda size: (np.prod(size), size))
    for i in range(tries):
        H, S, A = ordered[i * len(ordered) // tries]
        seed, p = int(rng.integers(10**6)), float(rng.choice([0.5, 0.1, 0.01]))
        successors = int(rng.integers(1, S + 1))
        drawn = {"S": S, "A": A, "seed": seed, "successors": successors}
        choices: list[Candidate]
        if gamma is None:
            choices = [(instances.random_mdp, {"H": H, **drawn})] * 2
            choices += [(instances.coarse_mdp, {"H": H, "S": S, "A": A, "seed": seed})]
            choices += [(instances.random_lock, {"H": H, "A": A, "seed": seed})] * (H + 1 == S)
            choices += [(instances.two_state, {"H": H, "rates": (p / 2, p)})] * ((S, A) == (2, 2))
            choices += [(instances.fan, {"m": S - 1})] * (H == A == 2 <= S)
            choices += [(instances.short_side_road, {"p": p})] * ((H, S, A) == (2, 3, 2))
        else:
            choices = [(instances.random_discounted_mdp, {**drawn, "discount": gamma})] * 4
            choices += [(instances.river_swim, {"S": S, "discount": gamma})] * (A == 2 <= S)
        yield choices[rng.integers(len(choices))]
