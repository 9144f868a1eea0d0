"""Bandit problems."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.containers import listed
from ..core.validation import FloatArray, Immutable, distribution, number, require, table
from .laws import Law, law_of


class Bandit(Immutable):
    """Arms with any laws: each is a frozen scipy distribution, or a number that it always pays.

    The other kinds of bandit are subclasses. They are quicker, since the loop draws their rewards.

    Attributes:
        means: (A,) each arm's mean reward.

    >>> import regretbook as rb
    >>> from scipy import stats
    >>> rb.Bandit([stats.beta(2, 6), stats.bernoulli(0.375), 0.5]).gaps.tolist()
    [0.25, 0.125, 0.0]
    """

    means: FloatArray
    _laws: tuple[Law, ...] = ()

    def __init__(self, arms: Iterable[Any]):
        entries = listed("arms", arms, "laws or numbers")
        laws = tuple(law_of(arm, a) for a, arm in enumerate(entries))
        if not laws:
            raise ValueError("arms is empty: a bandit needs at least one arm")
        self._set(means=np.array([law.mean for law in laws], float), _laws=laws)

    def __repr__(self) -> str:
        return f"Bandit([{', '.join(law.name for law in self._laws)}])"

    def _draw(self, row: int, rng: np.random.Generator, n: int) -> FloatArray:
        """Return n rewards of one arm. The rows of one context follow those of another."""
        if self._laws:
            return self._laws[row].draw(rng, n)
        return (rng.random(n) < self.means.flat[row]).astype(float)

    @property
    def gaps(self) -> FloatArray:
        """How far each arm's mean is below the best."""
        return self.means.max(axis=-1, keepdims=True) - self.means


class BernoulliBandit(Bandit):
    """Arm a pays 1 with probability `means[a]`, and otherwise 0.

    >>> import regretbook as rb
    >>> rb.BernoulliBandit([0.75, 0.25]).gaps.tolist()
    [0.0, 0.5]
    """

    def __init__(self, means: ArrayLike):
        self._set(means=_probabilities(_means(means, ["arm"]), ["arm"]))

    def __repr__(self) -> str:
        return f"BernoulliBandit({self.means.tolist()})"


class GaussianBandit(Bandit):
    """Arm a pays a normal reward with mean `means[a]` and standard deviation `sigma`."""

    sigma: float

    def __init__(self, means: ArrayLike, sigma: float = 1):
        self._set(means=_means(means, ["arm"]), sigma=number("sigma", sigma, "[0, inf)"))

    def __repr__(self) -> str:
        return f"GaussianBandit({self.means.tolist()}, sigma={self.sigma:g})"

    def _draw(self, row: int, rng: np.random.Generator, n: int) -> FloatArray:
        return rng.normal(self.means[row], self.sigma, n)


class ContextualBandit(Bandit):
    """Each round draws a context x and shows it; arm a then pays 1 with probability `means[x, a]`.

    `contexts` gives the contexts' probabilities; by default they are equal. Counts and sums gain
    an axis for the context, and regret is measured against each context's own best arm.
    """

    contexts: FloatArray

    def __init__(self, means: ArrayLike, contexts: ArrayLike | None = None):
        axes = ["context", "arm"]
        checked = _probabilities(_means(means, axes), axes)
        X = len(checked)
        chances = np.full(X, 1 / X) if contexts is None else contexts
        self._set(means=checked, contexts=distribution("contexts", chances, X, "context"))

    def __repr__(self) -> str:
        return "ContextualBandit with X = {}, A = {}".format(*self.means.shape)


def require_unit_rewards(bandit: Bandit, agent: object) -> None:
    if isinstance(bandit, GaussianBandit):
        raise ValueError(
            f"{type(agent).__name__} is made for rewards in [0, 1], and a GaussianBandit's are "
            f"unbounded: use UCB(sigma={bandit.sigma:g})"
        )
    for a, law in enumerate(bandit._laws):
        if law.low < 0 or law.high > 1:
            raise ValueError(
                f"{type(agent).__name__} is made for rewards in [0, 1], but arm {a}, {law.name}, "
                f"pays from {law.low:g} to {law.high:g}: rescale it, or use UCB(sigma=...)"
            )


def require_bernoulli_rewards(bandit: Bandit, agent: object) -> None:
    for a, law in enumerate(bandit._laws):
        if not law.is_bernoulli:
            raise ValueError(
                f"{type(agent).__name__} is made for Bernoulli rewards, 0 or 1, but arm {a} is "
                f"{law.name}: for rewards in [0, 1] use KLUCB(), or write your own BanditAgent"
            )
    require_unit_rewards(bandit, agent)


def _means(values: ArrayLike, axes: list[str]) -> FloatArray:
    means = table("means", values)
    if means.size == 0:
        raise ValueError("means is empty: a bandit needs at least one arm")
    if means.ndim != len(axes):
        raise ValueError(f"means must have shape ({'s, '.join(axes)}s), got {means.shape}")
    require("means", means, np.isfinite(means), axes, "be finite")
    return means


def _probabilities(means: FloatArray, axes: list[str]) -> FloatArray:
    require("means", means, (means >= 0) & (means <= 1), axes, "lie in [0, 1]")
    return means
