"""Name the source that a compiled loop can take in, so that no other edit discards it.

numba notices a change only to its own version, or to the one file that holds a function. But a loop
also holds what it calls, and the constants that it reads. All of that is in a module that compiles
something, or in one that such a module imports.
"""

import re
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

import numpy as np

PACKAGE = Path(__file__).parent.parent
# Parsing the modules would add a tenth of a second to every import of the package.
IMPORT = re.compile(r"^ *from (\.+)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def edition() -> str:
    sources = [np.__version__, *(source for _, source in sorted(compiled_sources().items()))]
    return sha256(repr(sources).encode()).hexdigest()


def compiled_sources() -> dict[Path, str]:
    sources = {path: path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py")}
    waiting, found = {path for path, source in sources.items() if "jit" in source}, {}
    while waiting:
        path = waiting.pop()
        found[path] = sources[path]
        waiting |= set(_imported(path, sources)) - found.keys()
    return found


def _imported(path: Path, sources: dict[Path, str]) -> Iterator[Path]:
    for dots, module, names in IMPORT.findall(sources[path]):
        holder = path.parents[len(dots) - 1].joinpath(*module.split("."))
        for name in re.findall(r"\w+", names):  # It is a module itself, or else is in one.
            files = (
                f for x in (holder / name, holder) for f in (x / "__init__.py", Path(f"{x}.py"))
            )
            yield from [file for file in files if file in sources][:1]
