"""Build claims as written, from text."""

import sympy

from regretbook import check

NAMES = {
    **{name: getattr(sympy, name) for name in sympy.__all__},
    **{name: sympy.Symbol(name, positive=True) for name in "x y lam L c p q Delta delta".split()},
    **{name: sympy.Symbol(name, positive=True, integer=True) for name in "A H K T S n j".split()},
    **{name: sympy.Symbol(name, real=True) for name in "u v t".split()},
    **{name: sympy.Symbol(name, integer=True) for name in "i k".split()},
    "w": sympy.Symbol("w", nonnegative=True),
    "check": check,
    "half": sympy.S.Half,
    "kl": check.named(
        r"\operatorname{kl}",
        lambda p, q: p * sympy.log(p / q) + (1 - p) * sympy.log((1 - p) / (1 - q)),
    ),
    "clip": check.named(
        r"\operatorname{clip}", lambda x, t: sympy.Piecewise((x, x >= t), (0, True))
    ),
}


def run(claim, given="", by="()"):
    with check.as_written():
        relation = next(r for r in (" <= ", " == ", " < ") if r in claim)
        lhs, rhs = (eval(side, NAMES) for side in claim.split(relation))
        step = (relation.strip().replace("==", "="), rhs, "", eval(by, NAMES))
        return check.chain(lhs, step, given=eval(f"[{given}]", NAMES))
