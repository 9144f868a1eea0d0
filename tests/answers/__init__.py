"""For each chapter: RIGHT answers, WRONG ones with words of the reason, STARTERS, and SLIPS.

A slip is one small edit to a right answer in code. TYPED has, for each marker of a formula, the
text that a reader might put for each `...` in turn.
"""

import inspect


def slips(marker, right, edits, *others):
    """Return (marker, name, answers) for `right` itself, unnamed, and for each edit (old, new)."""
    source, cases = inspect.getsource(right), []
    for name, (old, new) in {None: ("", ""), **edits}.items():
        assert name is None or source.count(old) == 1, name
        names = dict(vars(inspect.getmodule(right)))
        exec(source.replace(old, new), names)
        answer = names[right.__name__]
        cases.append((marker, name, (answer() if inspect.isclass(answer) else answer, *others)))
    return cases
