"""Mark the proofs in a folder of students' saved answers or notebooks. No code of theirs is run."""

import argparse
import runpy
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .. import exercises
from .table import Tasks, marked, write


def _tasks_among(things: Iterable[tuple[str, Any]]) -> Tasks:
    """One of the book's goes by its marker's name, as `ucb.some_proof`."""
    tasks = {}
    for name, thing in things:
        if isinstance(thing, exercises.Task):
            tasks[name] = thing
        elif hasattr(thing, "task") and hasattr(thing, "__wrapped__"):
            tasks[f"{thing.__module__.rpartition('.')[2]}.{thing.__name__}"] = thing
    return tasks


def _files(folder: Path, table: Path) -> list[Path]:
    """Leave out what Jupyter, macOS and an earlier marking put there."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.suffix != table.suffix
        if not any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)
    ]


def main() -> int:
    parser = argparse.ArgumentParser("python -m regretbook.marking", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tasks", type=Path, help="a Python file of yours: mark only its tasks")
    parser.add_argument("--to", type=Path, default="marks.csv", help="the table to write")
    options = parser.parse_args()
    if options.to.exists():
        parser.error(f"{options.to} exists, and may hold your changes: remove it, or use --to")
    if options.to.suffix != ".csv" or not options.to.parent.is_dir():
        parser.error(f"--to must name a .csv file in a folder that exists, got {options.to}")
    if not (files := _files(options.folder, options.to)):
        parser.error(f"{options.folder} is not a folder with files in it")
    if options.tasks and not options.tasks.is_file():
        parser.error(f"there is no file {options.tasks}")
    modules = (vars(getattr(exercises, name)) for name in exercises.__all__)
    homes = [runpy.run_path(options.tasks)] if options.tasks else modules
    if not (tasks := _tasks_among(item for home in homes for item in home.items())):
        parser.error(f"{options.tasks} gives no task a name, as in: first = exercises.proof(...)")

    rows = []
    for path in files:
        rows.append(row := marked(path, options.folder, tasks))
        for words in row.trouble:
            print(f"{row.file!r}: {words}", file=sys.stderr)
    columns = [x for x in tasks if options.tasks or any(x in row.points for row in rows)]
    # Excel needs the byte-order mark to read UTF-8.
    with options.to.open("x", encoding="utf-8-sig", errors="replace", newline="") as stream:
        write(rows, columns, stream)
    count = sum(row.is_read for row in rows)
    print(f"Marked {count} of {len(rows)} files, and wrote {options.to}.")
    return int(count < len(rows))


if __name__ == "__main__":
    sys.exit(main())
