"""Split logarithms of products, as far as the signs of the factors are known."""

from collections.abc import Callable
from functools import lru_cache

import sympy

from ..language.terms import Term

IsPositive = Callable[[Term], bool]
LARGEST_POWER = 64  # Above it, a power is neither factored nor multiplied out.


def is_zero(term: Term, is_positive: IsPositive) -> bool:
    """Return True only if multiplying out shows that `term` is 0 wherever it is defined."""
    if term == 0 or _has_large_power(term):
        return bool(term == 0)
    term = term.replace(
        lambda part: part.is_Pow and not part.exp.is_Rational,
        lambda part: sympy.exp(part.exp * sympy.log(part.base)),
    )
    term = split_logs(term, is_positive).replace(
        sympy.exp, lambda x: sympy.exp(x.expand()).expand()
    )
    numerator = sympy.expand(term.as_numer_denom()[0])
    parts = [part.as_coeff_Mul() for part in sympy.Add.make_args(numerator)]
    if all(isinstance(log, sympy.log) and abs(c.p) <= 8 and c.q == 1 for c, log in parts):
        product = sympy.Mul(*(log.args[0] ** c for c, log in parts))  # ln a + ln b = ln(ab)
        return not product.has(sympy.log) and is_zero(product - 1, is_positive)
    return bool(numerator == 0)


def split_logs(term: Term, is_positive: IsPositive) -> Term:
    """Rewrite each logarithm in `term`: ln(2 T²/δ) becomes ln 2 + 2 ln T − ln δ."""
    if not term.has(sympy.log):
        return term
    if isinstance(term, sympy.log):
        split = _log_of_size(term.args[0], is_positive)
        return term if split is None else split
    return term.func(*(split_logs(arg, is_positive) for arg in term.args))


def _log_of_size(x: Term, is_positive: IsPositive) -> Term | None:
    """Return ln|x| as a sum, or None if some factor of x may vanish or change sign."""
    if x.is_Rational and x != 0:
        primes = sympy.factorrat(abs(x), limit=1000)
        return sympy.Add(*(power * sympy.log(prime) for prime, power in primes.items()))
    if isinstance(x, sympy.exp):
        return split_logs(x.args[0], is_positive)
    if x.is_Add and not _has_large_power(x):
        x = _factored(x)
    if x.is_Pow and (inner := _log_of_size(x.base, is_positive)) is not None:
        return split_logs(x.exp, is_positive) * inner
    if x.is_Mul:
        parts = [_log_of_size(factor, is_positive) for factor in x.args]
        if None not in parts:
            return sympy.Add(*parts)
    return next((sympy.log(size) for size in (x, -x) if is_positive(size)), None)


@lru_cache(maxsize=1024)
def _factored(x: Term) -> Term:
    return sympy.factor(x) if x.is_rational_function() else sympy.factor_terms(sympy.together(x))


def _has_large_power(term: Term) -> bool:
    powers = [p for p in term.atoms(sympy.Pow) if p.base.is_Add and p.exp.is_Rational]
    return any(abs(power.exp) > LARGEST_POWER for power in powers)
