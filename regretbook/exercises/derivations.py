"""Judge a derivation: does it prove the stated claim, from the stated hypotheses alone?"""

from collections.abc import Sequence
from typing import Any

from sympy import Expr, Symbol, Tuple

from .. import check
from ..check.display.typeset import tex
from .formulas import formula
from .marks import NotAttempted, Wrong, quoted

_UPWARDS = {"=": "=", "==": "=", "<": "<", **dict.fromkeys(["<=", "≤", "⩽", r"\le", r"\leq"], "<=")}
_DOWNWARDS = {">", ">=", "≥", "⩾", r"\ge", r"\geq"}


def require_at_most(first: Expr, last: Expr, steps: Any, given: Sequence[Any] = ()) -> list[Expr]:
    """`steps`, as `check.chain` takes them, must lead from `first` up to `last`. Return the lines.

    The chain is made here, so its start and its hypotheses are ours. A lemma in a step's `by`
    brings none of its own, since the checker proves them wherever the lemma is used.
    """
    if steps is ...:
        raise NotAttempted("`steps`")
    if not isinstance(steps, list | tuple) or not steps:
        raise Wrong("`steps` should be a list of steps, each `(relation, formula, reason)`.")
    lines = [_line(step, i, Tuple(first, last)) for i, step in enumerate(steps, start=1)]
    left = first
    for i, line in enumerate(lines, start=1):
        try:
            facts = check.chain(left, line, given=given).rests_on
        except check.Refuted as error:
            raise Wrong(f"Step {i} fails.\n\n{error._typeset}") from None
        except check.Undecided as error:
            raise error.within(f"in step {i},") from None
        except (TypeError, ValueError) as error:
            raise Wrong(f"The checker cannot read step {i}: {quoted(str(error))}.") from None
        if facts:
            raise Wrong(f"Step {i} takes {quoted(min(facts))} on trust, and should prove it.")
        left = line[1]
    try:
        check.equal(left, last, given=given)
    except check.Refuted:
        ends = f"the last line is ${tex(left, as_written=False)}$, and should be ${tex(last)}$"
        raise Wrong(f"Every step holds, but {ends}.") from None
    return [line[1] for line in lines]


def _line(step: Any, i: int, claim: Tuple) -> tuple[Any, ...]:
    if step is ... or isinstance(step, list | tuple) and any(part is ... for part in step):
        raise NotAttempted(f"step {i}")
    if not isinstance(step, list | tuple) or not 2 <= len(step) <= 4:
        raise Wrong(f"Step {i} should be `(relation, formula, reason)`.")
    sign = str(step[0]).strip()
    if sign in _DOWNWARDS:
        raise Wrong(f"Step {i} has {quoted(sign)}, which cannot lead to an upper bound.")
    if sign not in _UPWARDS:
        raise Wrong(f'Step {i} opens with {quoted(sign)}, and should with `"="`, `"<="` or `"<"`.')
    line = formula(step[1], f"step {i}", sorted(claim.free_symbols, key=str))
    # The index of a sum is matched by name too.
    ours = {symbol.name: symbol for symbol in claim.atoms(Symbol)}
    line = line.xreplace({symbol: ours.get(symbol.name, symbol) for symbol in line.atoms(Symbol)})
    return _UPWARDS[sign], line, *step[2:]
