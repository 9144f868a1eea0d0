"""The part of running a reader's function that needs numba."""

import ctypes
import inspect
import math
from collections.abc import Callable, Sequence
from typing import Any

import numba
from numba.core.errors import NumbaError, UnsupportedBytecodeError

from .arithmetic import compile_guarded
from .decorators import jit

OfFields = Callable[[tuple[Any, ...]], float]


class CannotCompile(Exception):
    pass


def compile_with_fallback(
    name: str, source: Any, plain: OfFields, kinds: Sequence[Any], example: tuple[Any, ...]
) -> tuple[OfFields, bool]:
    """Return `source` compiled, asking `plain` where it fails; and whether it draws at random."""
    guarded, kind = _for_first_that_serves(source, kinds, example)
    result, size = guarded.nopython_signatures[0].return_type, len(kind._fields)
    if isinstance(result, numba.types.Array) and result.ndim == 0:  # as from `np.where`
        result = result.dtype
    if not isinstance(result, numba.types.Integer | numba.types.Float | numba.types.Boolean):
        raise TypeError(f"the {name} must return one number, but it returns {result}")
    c_types = (ctypes.c_int64 if isinstance(x, int) else ctypes.c_double for x in example)
    ask_python = ctypes.CFUNCTYPE(ctypes.c_double, *c_types)(lambda *fields: plain(fields))

    def compiled(fields: Any) -> float:
        try:
            value = 1.0 * guarded(kind(*fields[:size]))
        except Exception:
            value = math.nan
        return ask_python(*fields) if math.isnan(value) else value

    return jit(compiled), guarded.get_metadata(guarded.signatures[0])["draws"]


def _for_first_that_serves(source: Any, kinds: Sequence[Any], example: tuple[Any, ...]) -> Any:
    if not inspect.isfunction(source):
        raise CannotCompile("it is not a plain function")
    for kind in kinds:
        try:
            guarded, argument = compile_guarded(source), kind(*example[: len(kind._fields)])
            guarded.get_call_template((numba.typeof(argument),), {})  # This allows for defaults.
            return guarded, kind
        except (NumbaError, UnsupportedBytecodeError, TypeError) as error:
            lines = [line for line in str(error).splitlines() if line and "pipeline" not in line]
    raise CannotCompile(lines[0])


def seed_numba(for_numpy: int, for_random: int) -> None:
    """Compiled code draws from generators of numba's own, a pair for each thread."""
    helpers = vars(numba)["_helperlib"]
    helpers.rnd_seed(helpers.rnd_get_np_state_ptr(), for_numpy)
    helpers.rnd_seed(helpers.rnd_get_py_state_ptr(), for_random)
