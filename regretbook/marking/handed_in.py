"""Find the proofs in a file that the page "Your work" saved, or in a notebook. Nothing is run."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

LARGEST_FILE, LONGEST_CELL = 20_000_000, 100_000  # bytes, and characters
MOST_TRIES = 5  # of one task in one notebook; the last ones count


@dataclass
class Work:
    """One student's file."""

    name: str = ""
    proofs: dict[str, list[str]] = field(default_factory=dict)  # by task; empty if unreadable
    others: list[str] = field(default_factory=list)  # her answers to anything else


def read(path: Path, tasks: Collection[str]) -> Work:
    """Raise `ValueError`, with the reason, if the file is of neither kind."""
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError(f"it is over {LARGEST_FILE // 10**6} MB")
    try:
        whole = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        whole = None
    match whole:
        case {"format": "regretbook answers", "version": 1, "answers": dict(answers)}:
            return _saved(str(whole.get("name", "")), answers, tasks)
        case {"format": "regretbook answers", "version": int(version)} if version > 1:
            raise ValueError("a later edition of the book saved it")
        case {"nbformat": 4, "cells": list(cells)}:
            return Work(proofs=_proofs(list(_code(cells)), tasks))
    raise ValueError("it is neither a saved file of answers nor a notebook, or it is damaged")


def _saved(name: str, answers: dict[str, Any], tasks: Collection[str]) -> Work:
    work = Work(name, others=[marker for marker in answers if marker not in tasks])
    for marker in answers.keys() & tasks:
        match answers[marker]:
            case {"text": str(cell), **rest}:  # She may have experimented since she was right.
                cells = [str(rest.get("right", "")), cell]
                work.proofs[marker] = _proofs(cells, [marker]).get(marker, [])
            case _:
                work.proofs[marker] = []
    return work


def _code(cells: list[Any]) -> Iterator[str]:
    for cell in cells:
        match cell:
            case {"cell_type": "code", "source": str(source) | list(source)}:
                yield "".join(map(str, source))


def _proofs(cells: list[str], tasks: Collection[str]) -> dict[str, list[str]]:
    """A proof is a string in a call of the task, or one that was given a name above the call."""
    found: dict[str, list[str]] = {}
    texts: dict[str, str | None] = {}
    for cell in cells:
        if not (statements := _parsed(cell)):
            found = {x: [] for x in tasks if re.search(rf"\b{re.escape(x)}\(", cell)} | found
        for statement in statements:
            for call in (x for x in ast.walk(statement) if isinstance(x, ast.Call)):
                called = f".{_dotted(call.func)}"
                for task in (x for x in tasks if called.endswith(f".{x}")):
                    given = [*call.args, *(keyword.value for keyword in call.keywords)]
                    proofs = (_text(x, texts) for x in given[:1])
                    found.setdefault(task, []).extend(x for x in proofs if x is not None)
            match statement:
                case ast.Assign([ast.Name(name)], value):
                    texts[name] = _text(value, texts)
    return {task: list(dict.fromkeys(x[::-1]))[:MOST_TRIES] for task, x in found.items()}


def _parsed(cell: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of a backslash in her proof
            return ast.parse(cell).body if len(cell) <= LONGEST_CELL else []
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _dotted(node: ast.expr) -> str:
    """Return as much of a called name as tells one task from another."""
    match node:
        case ast.Attribute(ast.Name(module) | ast.Attribute(attr=module), name):
            return f"{module}.{name}"
        case ast.Name(name):
            return name
    return ""


def _text(node: ast.expr, texts: dict[str, str | None]) -> str | None:
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.Name(name):
            return texts.get(name)
    return None
