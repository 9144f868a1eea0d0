"""A sheet that a student filled in with a release runs again, once it is updated."""

import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from regretbook.api.old_sheets import updated

HERE = Path(__file__).parent
FILLED = (HERE / "43c571b_lecture1.json").read_bytes()


def run_the_command(sheet):
    command = [sys.executable, "-m", "regretbook.api.old_sheets", sheet]
    return subprocess.run(command, capture_output=True, text=True)


def test_every_sheet_finds_what_it_takes_from_the_package():
    for line in (HERE / "43c571b_sheet_imports.txt").read_text().splitlines():
        exec(updated(line), {})


def test_her_answers_are_still_right_and_no_file_is_overwritten(tmp_path):
    (sheet := tmp_path / "my sheet.ipynb").write_bytes(FILLED)
    assert run_the_command(sheet).returncode == 0
    notebook = NotebookClient(nbformat.read(tmp_path / "my sheet-updated.ipynb", 4)).execute()
    shown = [
        x.data["text/plain"]
        for cell in notebook.cells
        for x in cell.get("outputs", [])
        if "data" in x
    ]
    assert sum(text.startswith("✓ Right") for text in shown) == 3
    assert "my sheet-updated.ipynb: File exists" in run_the_command(sheet).stderr
    assert sheet.read_bytes() == FILLED


@pytest.mark.parametrize("contents", [b"\xff not text", b"[]", b"{}"])
def test_what_is_no_notebook_is_refused(tmp_path, contents):
    (sheet := tmp_path / "sheet.ipynb").write_bytes(contents)
    assert "sheet.ipynb is not a Jupyter notebook" in run_the_command(sheet).stderr
    assert list(tmp_path.iterdir()) == [sheet]
