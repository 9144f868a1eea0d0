"""The ways in which we compile with numba.

Python calls compiled code only through a main loop, and only on a helper thread: see
`core.interrupts`. Without numba each decorator leaves its function as it is.
"""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from types import FunctionType
from typing import Any, TypeVar, cast

from .edition import edition

try:
    import numba
    from numba.extending import overload, register_jitable
except ModuleNotFoundError:
    IS_ENABLED = False
else:
    IS_ENABLED = not vars(numba.config)["DISABLE_JIT"]

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {
    "nogil": True,  # Worker threads share one compiled copy.
    "no_cfunc_wrapper": True,  # No C code calls it, and the wrapper takes time to compile.
    "error_model": "numpy",
    "_nrt": True,
}
_UNCOUNTED: Any = _OPTIONS | {"_nrt": False}

# Read now: by the time of a loop's first use, the files may differ from what was imported.
EDITION = edition() if IS_ENABLED else ""


def jit(function: Function) -> Function:
    """Compile on first use."""
    return cast(Function, numba.njit(function, **_OPTIONS)) if IS_ENABLED else function


def jit_loop(function: Function) -> Function:
    """Like `jit`, for a main loop: count no references to its arrays.

    The counting takes half of a small problem's time. Without it the function can neither make an
    array nor raise an error with arguments, though a `jit_separately` function that it calls may.
    """
    return cast(Function, numba.njit(function, **_UNCOUNTED)) if IS_ENABLED else function


def cached_jit_loop(loop: Function, *parts: Any) -> Function:
    """Like `jit_loop`, and keep the result on disk until the `edition` changes.

    `parts` are the functions and the constants that the loop was built around. If one of them is
    from outside the package, we could not tell when it changed, so nothing is kept.
    """
    is_ours = all(str(x.__module__).startswith("regretbook.") for x in parts if callable(x))
    if not (IS_ENABLED and is_ours):
        return jit_loop(loop)
    return cast(Function, _on_disk(loop, parts, _UNCOUNTED))


def jit_inline(function: Function) -> Function:
    """Leave a function as Python, and let compiled code take in a `jit_loop` copy of it."""
    if IS_ENABLED:
        register_jitable(forceinline=True, **_UNCOUNTED)(function)
    return function


def jit_separately(function: Function) -> Function:
    """Leave a function as Python, and let compiled code call one copy that is kept on disk."""
    if IS_ENABLED:
        compiled = _on_disk(function, (), _OPTIONS)
        overload(function, jit_options=_UNCOUNTED)(lambda *x: lambda *x: compiled(*x))
    return function


def _on_disk(function: Any, parts: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """Each variant gets files of its own, so that two processes cannot overwrite each other's."""
    names = [f"{x.__module__}.{x.__name__}" if callable(x) else x for x in parts]
    key = sha256(repr([EDITION, names]).encode())
    copy = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    copy.__qualname__ = f"{function.__name__}_{key.hexdigest()[:16]}"
    with suppress(RuntimeError):  # No folder is writable.
        return numba.njit(copy, cache=True, **options)
    return numba.njit(copy, **options)
