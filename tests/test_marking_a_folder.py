"""Mark a folder of files by the commands on the teaching page."""

import csv
import json
import re
import subprocess
import sys
import tomllib

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from regretbook import exercises
from regretbook.marking.handed_in import read
from regretbook.marking.table import marked
from tools.book.catalogue import ROOT
from tools.homework.course import answer_cells

PAGE = (ROOT / "chapters/appendix/teaching.md").read_text("utf-8")
HOMEWORK, EXAMINATION = re.findall(r"^python (-m regretbook.marking .*)", PAGE, re.MULTILINE)
EXAM, ITS_CELL = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
PROOFS = tomllib.loads((ROOT / "tests/proofs/first_proofs.toml").read_text("utf-8"))
LINE, CHAIN = "first_proofs.one_line", "first_proofs.a_chain"
RIGHT = {x: PROOFS[x.partition(".")[2]]["right"][0] for x in (LINE, CHAIN)}
TASKS = {LINE: exercises.first_proofs.one_line}


def cell(marker, proof):
    return f'exercises.{marker}("""\n{proof}""")'


def saved(cells, name=""):
    """Every answer claims to be right, as an edited file could."""
    verdict = {"status": "right", "markdown": "Right."}
    answers = {x: {"text": text, "verdict": verdict | {"of": text}} for x, text in cells.items()}
    whole = {"format": "regretbook answers", "version": 1, "name": name, "answers": answers}
    return json.dumps(whole, indent=1)


def notebook(*cells):
    return json.dumps(new_notebook(cells=[new_code_cell(x) for x in cells]))


def run(folder, command, files):
    for name, content in files.items():
        (path := folder / "handed_in" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, "utf-8")
    arguments = [sys.executable, *command.split()]
    return subprocess.run(arguments, cwd=folder, capture_output=True, text=True)


def table(folder):
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as stream:
        return {row["file"]: row for row in csv.DictReader(stream)}


@pytest.mark.slow
def test_a_class_is_marked_afresh_and_none_of_its_code_runs(tmp_path):
    both = {marker: cell(marker, proof) for marker, proof in RIGHT.items()}
    trap = "open('sprung', 'w')\n"
    files = {
        "a.json": saved(both, "Zoë"),
        "b/answers.json": "\ufeff" + saved({CHAIN: cell(CHAIN, "by index")}, '=HYPERLINK("x")'),
        "c.json": saved({LINE: trap + both[LINE], "ucb.write_ucb": trap}, "007"),
        "d.json": saved(both)[:-40],
        "e.ipynb": notebook(trap, both[CHAIN], cell(LINE, "...")),
        "f.json": saved({LINE: both[LINE][:-1], CHAIN: cell(CHAIN, "by ?")}, "a;=1+1"),
        "g.pdf": "%PDF",
        ".ipynb_checkpoints/e.ipynb": notebook(),
    }
    result = run(tmp_path, HOMEWORK, files)
    rows = table(tmp_path)
    assert {
        file: [row[x] for x in ("name", "right", LINE, CHAIN)] for file, row in rows.items()
    } == {
        "a.json": ["Zoë", "2", "1", "1"],
        "b/answers.json": ['\'=HYPERLINK("x")', "0", "", "0"],
        "c.json": ["'007", "1", "1", ""],
        "d.json": ["", "", "", ""],
        "e.ipynb": ["", "1", "", "1"],
        "f.json": ["a; '=1+1", "0", "0", "0"],
        "g.pdf": ["", "", "", ""],
    }
    assert "Line 2, `by index`. This step does not follow" in rows["b/answers.json"]["remarks"]
    assert "not marked: 1 more" in rows["c.json"]["remarks"]
    assert re.search("plain string.*Left to prove", rows["f.json"]["to look at"])
    assert result.returncode == 1 and "Marked 5 of 7 files" in result.stdout
    assert "'d.json': not marked" in result.stderr and not (tmp_path / "sprung").exists()

    again = run(tmp_path, HOMEWORK, {})
    assert "marks.csv exists" in again.stderr and table(tmp_path) == rows


@pytest.mark.slow
def test_an_examination_is_set_in_ten_lines(tmp_path):
    assert len(EXAM.splitlines()) <= 10
    (tmp_path / "exam.py").write_text(EXAM, "utf-8")
    proof = "mu(best) <= mu_hat(best) + c by accurate\n<= mu_hat(pick) + c by greedy\n"
    proof += "<= mu(pick) + 2c by accurate"
    easier = "from regretbook import exercises\ngreed = exercises.proof('show 1 <= 2')"
    files = {
        "right.ipynb": notebook(ITS_CELL.replace("...", proof)),
        "blank.ipynb": notebook(ITS_CELL),
        "own_task.ipynb": notebook(easier, "greed('1 <= 2')"),
    }
    assert run(tmp_path, EXAMINATION, files).returncode == 0
    marks = {file: row["greed"] for file, row in table(tmp_path).items()}
    assert marks == {"right.ipynb": "1", "blank.ipynb": "", "own_task.ipynb": "0"}


@pytest.mark.parametrize(
    "cells",
    [
        [x.source for x in answer_cells("1.1", "", [cell(LINE, RIGHT[LINE])])],
        [cell(LINE, RIGHT[LINE]).replace("\n", "\r\n"), cell(LINE, "1 <= 0")],
        ["%pip install x", f"text = {RIGHT[LINE]!r}", f"rb.exercises.{LINE}(proof=text)"],
    ],
)
def test_a_proof_is_found_wherever_a_notebook_has_it(tmp_path, cells):
    (path := tmp_path / "hers.ipynb").write_text(notebook(*cells), "utf-8")
    assert marked(path, tmp_path, TASKS).points == {LINE: 1}


@pytest.mark.parametrize(("earlier", "points"), [(RIGHT[LINE], 1), ("1 <= 0", 0)])
def test_the_proof_that_she_had_right_before_is_marked_too(tmp_path, earlier, points):
    whole = json.loads(saved({LINE: cell(LINE, "p <= 1")}))
    whole["answers"][LINE]["right"] = cell(LINE, earlier)
    (path := tmp_path / "hers.json").write_text(json.dumps(whole), "utf-8")
    assert marked(path, tmp_path, TASKS).points == {LINE: points}


@pytest.mark.parametrize("text", ["(" * 50_000, "x" + ".y" * 40_000, "\0", "#" * 200_000, 5])
def test_a_cell_that_cannot_be_read_is_left_to_the_instructor(tmp_path, text):
    (path := tmp_path / "hers.json").write_text(saved({LINE: text}), "utf-8")
    assert "plain string" in marked(path, tmp_path, TASKS).trouble[0]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("[" * 100_000, "damaged"),
        ("null", "damaged"),
        (saved({}).replace('"version": 1', '"version": 2'), "later edition"),
        (" " * 20_000_001, "over 20 MB"),
    ],
    ids=["deep", "null", "later", "huge"],
)
def test_a_bad_file_says_why(tmp_path, content, words):
    (path := tmp_path / "hers.json").write_text(content, "utf-8")
    with pytest.raises(ValueError, match=words):
        read(path, TASKS)
