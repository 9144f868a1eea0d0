"""The upper end of a confidence interval in the Bernoulli divergence."""

from math import exp, log, log1p, sqrt

from ..compiled.decorators import jit_separately


@jit_separately
def kl_upper(p: float, budget: float) -> float:
    """Return the largest q with kl(p, q) ≤ budget.

    kl(p, ·) is convex and rises on [p, 1), so Newton's method descends to q from any point above.

    >>> from math import log
    >>> from regretbook.bandits.kl import kl_upper
    >>> round(kl_upper(0.0, log(100) / 10), 6)
    0.369043
    """
    if p == 1 or budget == 0:
        return p
    if p == 0:
        return 1 - exp(-budget)
    # Each term solves a lower bound on kl: (q − p)²/2q, and kl without its −p ln q.
    q = min(
        p + budget + sqrt(budget * (budget + 2 * p)),
        1 - (1 - p) * exp((p * log(p) - budget) / (1 - p)),
    )
    while p < q and q - p < 1 - p:
        rise = q - p  # log1p keeps the digits that matter when q is close to p.
        excess = -p * log1p(rise / p) - (1 - p) * log1p(-rise / (1 - p)) - budget
        step = excess * q * (1 - q) / rise
        if not step > 1e-9 * min(rise, 1 - q) + 1e-16 * q:
            return q - step if step > 0 else q
        q -= step
    return q
