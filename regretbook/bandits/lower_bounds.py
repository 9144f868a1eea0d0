"""What no learner can beat: the Lai–Robbins constant, and the bandits of the minimax proof."""

from math import inf, log, sqrt

import numpy as np

from ..core.memory import require_room
from ..core.validation import number, one_of, whole_number
from .problems import Bandit, BernoulliBandit, GaussianBandit


def kl(p: float, q: float) -> float:
    """Return the divergence of a coin with mean q from one with mean p, which may be infinite.

    >>> from regretbook.bandits.lower_bounds import kl
    >>> round(kl(0.4, 0.6), 4), kl(0.5, 1)
    (0.0811, inf)
    """
    p, q = number("p", p, "[0, 1]"), number("q", q, "[0, 1]")
    return _outcome(p, q, q - p) + _outcome(1 - p, 1 - q, p - q)


def _outcome(p: float, q: float, difference: float) -> float:
    """Return p ln(p/q) + q − p. Its terms cancel when q is near p, so there we use the series."""
    if abs(difference) < 1e-3 * p:
        u = difference / p
        return p * u**2 * (1 / 2 - u / 3 + u**2 / 4 - u**3 / 5)
    if p == 0 or q == 0:
        return q if p == 0 else inf
    return p * (log(p / q) if p / q < inf else log(p) - log(q)) + difference


def lai_robbins(bandit: Bandit) -> float:
    """Return Σ Δ/KL(arm, best arm), the least that regret/ln T can tend to if it is consistent.

    An arm adds nothing if its divergence is infinite, as when the best coin never fails.

    >>> from regretbook import GaussianBandit
    >>> from regretbook.bandits.lower_bounds import lai_robbins
    >>> lai_robbins(GaussianBandit([1, 0.5, 0]))
    6.0
    """
    if not isinstance(bandit, BernoulliBandit | GaussianBandit):
        raise TypeError(f"bandit must be a BernoulliBandit or a GaussianBandit, got {bandit!r}")
    best, worse = float(bandit.means.max()), bandit.means[bandit.gaps > 0].tolist()
    if isinstance(bandit, GaussianBandit):
        return float(sum(2 * bandit.sigma**2 / (best - mean) for mean in worse))
    return float(sum((best - mean) / kl(mean, best) for mean in worse))


def hard_instance(
    A: int, T: float, raised: int | None = None, rewards: str = "bernoulli"
) -> BernoulliBandit | GaussianBandit:
    """Return a bandit of the minimax proof, for A arms and T rounds.

    Arm 0 leads the others by a gap of order √(A/T). In the twin, the arm `raised` leads arm 0 by
    the same gap. Every learner suffers the lower bound on the first bandit or on one of its twins.
    `rewards` are "bernoulli", or "gaussian" with variance 1.

    >>> from regretbook.instances import hard_instance
    >>> hard_instance(3, 32), hard_instance(3, 32, raised=2)
    (BernoulliBandit([0.5625, 0.5, 0.5]), BernoulliBandit([0.5625, 0.5, 0.625]))
    """
    coins = one_of("rewards", rewards, ["bernoulli", "gaussian"]) == "bernoulli"
    A = whole_number("A", A, least=2)
    require_room("means", A, "use fewer arms", 32 * A)
    T = whole_number("T", T, least=2 * (A - 1) if coins else A - 1)
    gap, lead = sqrt((A - 1) / T) / (4 if coins else 2), np.zeros(A)
    lead[0] = gap
    if raised is not None:
        lead[whole_number("raised", raised, most=A - 1)] = 2 * gap
    return BernoulliBandit(0.5 + lead) if coins else GaussianBandit(lead)
