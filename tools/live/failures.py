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
    line, text = getattr(error, "line", None), _text_passed(frames[-1], source)
    if not isinstance(line, int) or text is None:
        return frames[-1].lineno
    typed = ast.get_source_segment(source, text) or ""
    opening = OPENS_WITH_A_CONTINUATION.match(typed)
    if re.search(r"\\[n\n]", typed[opening.end() if opening else 0 :]):
        return frames[-1].lineno  # The proof's lines are not the cell's.
    return min(text.lineno + bool(opening) + line - 1, text.end_lineno or text.lineno)


def _text_passed(at: traceback.FrameSummary, source: str) -> ast.expr | None:
    """Return the string that is written out in the call that failed."""
    for call in (x for x in ast.walk(ast.parse(source)) if isinstance(x, ast.Call)):
        if (call.end_lineno, call.end_col_offset) == (at.end_lineno, at.end_colno):
            for given in [*call.args, *(keyword.value for keyword in call.keywords)]:
                if isinstance(given, ast.JoinedStr) or isinstance(getattr(given, "value", 0), str):
                    return given
    return None
