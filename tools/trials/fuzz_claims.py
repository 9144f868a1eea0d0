"""Give the checker random claims: `python -m tools.trials.fuzz_claims [claims [seed]]`.

An evaluator that shares no code with the checker tests each verdict. A proof that only the
checker's own second opinion stops counts as wrong too: one of the two is at fault.
"""

import random
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import Any
from unittest import mock

from regretbook import check
from regretbook.check.second_opinion.at_points import SecondOpinion

from .oracle import Scope, Undefined, Unsure, holds, value_of
from .random_claims import Claim, build, claims

VALUES = {
    "x": "1 2 1/2 1/50 9/8 3".split(),
    "w": "0 0 1 1/2 2 7/3".split(),
    "u": "0 1 -1 -3 -1/8 1/2 2".split(),
    "n": "1 2 3 5".split(),
}
POINTS = 100
POINTS_WITH_CALCULUS = 20


class Disagreement(Exception):
    """The second opinion stopped a verdict."""


def _completed(claim: Claim, known: Scope) -> Scope:
    """Give a value to each symbol that `known` lacks: by its equation if it has one, or else 1."""
    equations = [m.groups() for c in claim.given if (m := re.fullmatch(r"Eq\((\w),(.*)\)", c))]
    known = {s: value_of(x, {}) for s, x in equations if not re.search("[a-zA-Z]", x)} | known
    point = dict.fromkeys([*VALUES, "L"], Fraction(1)) | known
    for symbol, formula in equations * len(equations):
        if symbol not in known:
            point[symbol] = value_of(formula, point)
        elif formula in point.keys() - known.keys():
            point[formula] = point[symbol]
    return point


def _judged(claim: Claim, known: Scope) -> tuple[bool | None, bool | None]:
    """Return whether the hypotheses hold at a point, and whether the claim does."""
    try:
        point = _completed(claim, known)
    except (Undefined, Unsure) as error:
        return None if isinstance(error, Unsure) else False, None
    conditions = ["x > 0", "w >= 0", "n >= 1", "Eq(n, floor(n))", *claim.given]
    met = [holds(c, point) for c in conditions if not c.startswith("Eq(L,")]
    if False in met:
        return False, None
    return None if None in met else True, holds(claim.relation, point)


def _points(claim: Claim) -> Iterator[Scope]:
    rng, text = random.Random(0), " ".join([claim.relation, *claim.given])
    choices = {s: values if re.search(rf"\b{s}\b", text) else ["1"] for s, values in VALUES.items()}
    choices = {
        s: values for s, values in choices.items() if f"Eq({s}," not in " ".join(claim.given[:1])
    }
    drawn = dict.fromkeys(tuple(map(rng.choice, choices.values())) for _ in range(5 * POINTS))
    for values in islice(drawn, POINTS_WITH_CALCULUS if re.search("Integral|oo", text) else POINTS):
        yield dict(zip(choices, map(Fraction, values), strict=True))


def _loudly(method: Any) -> Any:
    def wrapped(*arguments: Any) -> None:
        try:
            method(*arguments)
        except check.NotProved as error:
            raise Disagreement(error) from error

    return wrapped


def _counterexample(claim: Claim) -> Any:
    """Return None if the claim is proved."""
    left, relation, right = re.split(r" (<=|<|==|>=|>) ", claim.relation, maxsplit=1)
    with (
        mock.patch.multiple(
            SecondOpinion, test=_loudly(SecondOpinion.test), confirm=_loudly(SecondOpinion.confirm)
        ),
        check.as_written(),
    ):
        try:
            left, right, *given = map(build, [left, right, *claim.given])
        except (TypeError, ValueError) as error:  # sympy will not build Max(1/0, 1).
            raise check.Undecided from error
        relation = relation.replace("==", "=")
        try:
            if claim.refute:
                with suppress(check.NotProved):
                    return check.refute(left, relation, right, given)._refutation.point  # type: ignore[union-attr]
            check.chain(left, (relation, right, "", build(claim.by)), given=given)
        except check.Refuted as error:
            return error.counterexample
    return None


def verdict(claim: Claim) -> str:
    """Return "proved", "refuted" or "undecided", after "wrongly" if the evaluator disagrees."""
    try:
        found = _counterexample(claim)
    except check.Undecided:
        return "undecided"
    if found is None:
        is_false = any(_judged(claim, point) == (True, False) for point in _points(claim))
        return "wrongly proved" if is_false else "proved"
    allowed, is_true = _judged(claim, {str(s): Fraction(v.p, v.q) for s, v in found.items()})
    if "Integral" in claim.relation and any(str(s).endswith("'") for s in found):
        is_true = None  # Quadrature cannot see that an integrand is undefined at one place.
    return "wrongly refuted" if allowed is False or is_true else "refuted"


def main(count: int = 10_000, seed: int = 1) -> int:
    tally: Counter[str] = Counter()
    slowest = 0.0
    for claim in islice(claims(seed), count):
        start = time.process_time()
        try:
            outcome = verdict(claim)
        except Exception as error:
            outcome = f"wrongly raised {type(error).__name__}"
            print(str(error)[:300])
        seconds = time.process_time() - start
        tally[outcome] += 1
        if outcome.startswith("wrongly") or seconds > 10:
            print(f"{tally.total()}: {outcome} in {seconds:.0f} s: {claim}", flush=True)
        slowest = max(slowest, seconds)
    print(dict(tally), f"slowest {slowest:.0f} s")
    return any(outcome.startswith("wrongly") for outcome in tally)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
