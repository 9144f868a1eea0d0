"""Find the line of a cell on which it failed. This module is shipped to the page."""

import ast
import re
import traceback

OPENS_WITH_A_CONTINUATION = re.compile(r"""\w*["']+\\\n""")


def failing_line(error: BaseException, source: str, file: str) -> int | None:
    """`file` is the name under which `source` was compiled. Lines count from 1."""
    if isinstance(error, SyntaxError) and error.filename == file:
        return error.lineno
    frames = [at for at in traceback.extract_tb(error.__traceback__) if at.filename == file]
    if not frames:
        return None
    at = frames[-1]
    calls = (x for x in ast.walk(ast.parse(source)) if isinstance(x, ast.Call))
    failed = (x for x in calls if (x.end_lineno, x.end_col_offset) == (at.end_lineno, at.end_colno))
    return _in_the_cell(getattr(error, "line", None), next(failed, None), source) or at.lineno


def marked_line(line: int | None, statement: ast.stmt, source: str) -> int | None:
    """Return the cell's line for that `line` of the proof which `statement` has had marked."""
    call = getattr(statement, "value", None)
    return _in_the_cell(line, call, source) if isinstance(call, ast.Call) else None


def _in_the_cell(line: object, call: ast.Call | None, source: str) -> int | None:
    if not isinstance(line, int) or not (text := call and _text_passed(call)):
        return None
    typed = ast.get_source_segment(source, text) or ""
    opening = OPENS_WITH_A_CONTINUATION.match(typed)
    if re.search(r"\\[n\n]", typed[opening.end() if opening else 0 :]):
        return None  # The proof's lines are not the cell's.
    return min(text.lineno + bool(opening) + line - 1, text.end_lineno or text.lineno)


def _text_passed(call: ast.Call) -> ast.expr | None:
    """Return the string that is written out in the call."""
    for given in [*call.args, *(keyword.value for keyword in call.keywords)]:
        if isinstance(given, ast.JoinedStr) or isinstance(getattr(given, "value", 0), str):
            return given
    return None
