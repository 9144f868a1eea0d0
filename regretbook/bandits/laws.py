"""The law of one arm's rewards: a distribution of scipy's, or a constant."""

import math
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from ..core.validation import FloatArray


@dataclass(frozen=True)
class Law:
    name: str
    mean: float
    low: float
    high: float
    is_bernoulli: bool
    distribution: Any = field(default=None, compare=False)

    def draw(self, rng: np.random.Generator, n: int) -> FloatArray:
        if self.distribution is None:
            return np.full(n, self.mean)
        if hasattr(self.distribution, "sample"):  # such as scipy.stats.Normal()
            return np.asarray(self.distribution.sample(n, rng=rng), float)
        return np.asarray(self.distribution.rvs(size=n, random_state=rng), float)


def law_of(arm: Any, a: int) -> Law:
    if isinstance(arm, Real):
        x = float(arm)
        law = Law(repr(x), x, x, x, x in (0, 1))
    else:
        try:
            mean, low, high = (np.asarray(x).item() for x in (arm.mean(), *arm.support()))
        except (AttributeError, TypeError, ValueError):
            raise TypeError(
                f"arm {a} must be a number or one frozen distribution, such as "
                f"scipy.stats.beta(2, 5), got {_name(arm)}"
            ) from None
        # On [0, 1], P(X = 0) ≤ 1 − μ, with equality only for a coin. We do not ask `pmf`, since
        # that of scipy's transformed laws recurses for ever.
        is_unit = 0 <= low <= high <= 1 and hasattr(arm, "cdf")
        is_bernoulli = is_unit and math.isclose(arm.cdf(0) + mean, 1)
        law = Law(_name(arm), mean, low, high, is_bernoulli, arm)
    if not math.isfinite(law.mean):
        raise ValueError(f"arm {a} must have a finite mean, but that of {law.name} is {law.mean}")
    if _family(arm) and hasattr(arm, "pmf") and arm.median() % 1:
        raise ValueError(
            f"arm {a}, {law.name}, has a fractional loc, which scipy drops when it draws: "
            "list its values with scipy.stats.rv_discrete(values=...)"
        )
    return law


def _family(arm: Any) -> str | None:
    kind = type(family := getattr(arm, "dist", arm))
    is_scipy_s = kind.__module__.startswith("scipy.") and kind.__name__.endswith("_gen")
    return family.name if is_scipy_s and family is not arm else None


def _name(arm: Any) -> str:
    """Two laws with one name are equal, so only scipy's own families go by their parameters."""
    if not (family := _family(arm)):
        return repr(arm)
    parameters = [*map(str, arm.args), *(f"{key}={x}" for key, x in arm.kwds.items())]
    return f"{family}({', '.join(parameters)})"
