"""Mark each file afresh, and lay the marks out with a row to a file and a column to a task."""

import csv
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from ..exercises import Mark
from .handed_in import read

Tasks = Mapping[str, Callable[[str], Mark]]
BEST_FIRST = ["right", "undecided", "wrong", "not attempted"]
LONGEST_REMARK = 300  # characters, so that a row's remarks fit in a spreadsheet's cell


@dataclass
class Row:
    file: str
    name: str = ""
    points: dict[str, int] = field(default_factory=dict)  # for each task that she attempted
    remarks: list[str] = field(default_factory=list)
    trouble: list[str] = field(default_factory=list)  # what the instructor should look at
    is_read: bool = True


def marked(path: Path, folder: Path, tasks: Tasks) -> Row:
    file = path.relative_to(folder).as_posix()
    try:
        work = read(path, tasks)
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", error)
        return Row(file, trouble=[f"not marked: {why}"], is_read=False)
    row = Row(file, work.name[:LONGEST_REMARK])
    for task in (x for x in tasks if x in work.proofs):
        marks = [_mark(tasks[task], proof) for proof in work.proofs[task]]
        unread = Mark("undecided", "Its cell is not Python that gives the task a plain string.")
        mark = min(marks, key=lambda x: BEST_FIRST.index(x.status), default=unread)
        if mark.status != "not attempted":
            row.points[task] = int(bool(mark))
        if mark.status in ("wrong", "undecided"):
            (row.remarks if mark.status == "wrong" else row.trouble).append(_remark(task, mark))
    if work.others:
        row.remarks.append(f"Not among these proofs, so not marked: {len(work.others)} more.")
    return row


def _mark(task: Callable[[str], Mark], proof: str) -> Mark:
    try:
        return task(proof)
    except Exception as error:  # A fault of the checker's must not cost the class its marks.
        return Mark("undecided", f"The checker failed on it: {error!r}")


def _remark(task: str, mark: Mark) -> str:
    first = re.search(r"(?m)^- [✗?] (.*)", mark.reason)
    words = re.sub(r"\\([^a-zA-Z])", r"\1", first[1] if first else mark.reason)
    return f"{task}: {words[:LONGEST_REMARK]}"


def write(rows: Sequence[Row], tasks: Sequence[str], stream: TextIO) -> None:
    table = csv.writer(stream)
    table.writerow(["file", "name", "right", *tasks, "to look at", "remarks"])
    for row in rows:
        points = [row.points.get(task, "") for task in tasks]
        total = sum(row.points.values()) if row.is_read else ""
        notes = (_as_text(" | ".join(x)) for x in (row.trouble, row.remarks))
        table.writerow([_as_text(row.file), _as_text(row.name), total, *points, *notes])


def _as_text(words: str) -> str:
    """A spreadsheet would run `=…` as a formula, and make a number or a date of `007` or `1-2`.

    Some split a row at each semicolon or tab too, so a formula must not follow one of those.
    """
    words = re.sub(r';[\s"]*(?=[-+=@])', "; '", " ".join(words.split()))
    return "'" * bool(words and not words[0].isalpha()) + words
