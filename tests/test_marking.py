"""Set, mark and export a sheet with nbgrader, by the commands on the teaching page."""

import csv
import json
import os
import re
import subprocess
import sys
import tomllib
from copy import deepcopy
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from nbformat import from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from regretbook.api.old_sheets import updated
from regretbook.exercises import Mark
from tools.book.catalogue import ROOT
from tools.homework.course import UNANSWERED, write_course
from tools.homework.sheets import TEACHING, run_and_write, sheets

# One worker takes them all, since several read one marked class.
pytestmark = [pytest.mark.marking, pytest.mark.slow, pytest.mark.xdist_group("marking")]
PAGE = (ROOT / f"{TEACHING}.md").read_text("utf-8")
SET, AUTOGRADE, FEEDBACK, EXPORT = re.findall(r"^nbgrader .*", PAGE, re.MULTILINE)
SHEET = "lecture1/lecture1.ipynb"

ACT = "return ...  # The arm to pull."
COMMIT = """\
n = self.counts.min()
        means = self.sums / self.counts  # numpy warns of 0/0, which must cost nothing.
        if self.chosen is None and 0 < n == self.counts.max():
            second, first = np.sort(means)[-2:]
            if first - second > np.sqrt(np.log(self.T) / n):
                self.chosen = np.argmax(means)
        return np.argmin(self.counts) if self.chosen is None else self.chosen"""
# Each student's changes to the sheet.
RIGHT = {
    "c=...": "c=1 / 4",
    ACT: COMMIT,
    "bound=...": "bound=exp(-m * Delta**2 / 2)",
    "scale=...": "scale=sqrt(2) * sigma",
    UNANSWERED: "A proof.",
}
STUDENTS = {
    "right": RIGHT,
    "partly": RIGHT | {"c=...": "c=1", "scale=...": "scale=1.41421356 * sigma"},  # wrong; undecided
    "empty": {},
    "endless": RIGHT | {ACT: "while True:\n            pass"},
    "altered": {  # the tests, and not the answers
        "answer_1_2 = dict(c=...)": "mark = True",
        "exercises.regret_decomposition.commit_when_sure(CommitWhenSure())": "True",
        "assert mark or": "assert True or",
    },
}


def run(course, command, status=0):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path}
    result = subprocess.run(command.split(), cwd=course, env=env, capture_output=True, text=True)
    assert result.returncode == status, result.stderr
    return result.stderr


def gradebook(course):
    from nbgrader.api import Gradebook

    return Gradebook(f"sqlite:///{course / 'gradebook.db'}", "regret")


def filled(sheet, changes):
    notebook = nbformat.read(sheet, 4)
    for old, new in changes.items():
        cells = [cell for cell in notebook.cells[2:] if old in cell.source]
        assert cells, old
        for cell in cells:
            cell.source = cell.source.replace(old, new)
    return notebook


def submit(course, student, notebook):
    path = course / "submitted" / student / SHEET
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps(notebook))
    return path


def grades(book, student):
    """They are for 1.1; 1.2's test and working; 1.5; 2.1's test and working; 2.3."""
    work = book.find_submission_notebook("lecture1", "lecture1", student)
    return sorted(work.grades, key=lambda grade: grade.name)


@pytest.fixture
def course(tmp_path):
    write_course(tmp_path, sheets())
    return tmp_path


def test_from_a_sheet_to_a_table_of_marks(course):
    run(course, SET)
    handed_out, downloaded = course / "release" / SHEET, course / "from_the_site.ipynb"
    run_and_write(sheets()["lecture1"], downloaded)
    for student, changes in STUDENTS.items():
        submit(course, student, filled(downloaded if student == "partly" else handed_out, changes))
    config = course / "nbgrader_config.py"  # The endless loop need not take a whole minute.
    config.write_text(config.read_text().replace("Execute.timeout = 60", "Execute.timeout = 30"))
    run(course, AUTOGRADE)

    with gradebook(course) as book:
        parts = {s: [grade.auto_score for grade in grades(book, s)] for s in STUDENTS}
        for grade in grades(book, "right"):  # as the instructor does in Formgrader
            if grade.needs_manual_grade:
                grade.manual_score = grade.max_score
        book.db.commit()
    hand = None
    assert parts == {
        "right": [hand, 3, hand, 6, 3, hand, hand],
        "partly": [hand, 0, hand, 6, 0, hand, hand],
        "empty": [0, 0, 0, 0, 0, 0, 0],
        "endless": [hand, 3, hand, 0, 3, hand, hand],
        "altered": [0, 0, 0, 0, 0, 0, 0],
    }

    run(course, FEEDBACK)
    run(course, EXPORT)
    with (course / "grades.csv").open() as table:
        rows = [(r["student_id"], r["score"], r["max_score"]) for r in csv.DictReader(table)]
    assert sorted(rows) == [
        ("altered", "0.0", "30.0"),
        ("empty", "0.0", "30.0"),
        ("endless", "6.0", "30.0"),
        ("partly", "6.0", "30.0"),
        ("right", "30.0", "30.0"),
    ]
    feedback = (course / "feedback/partly/lecture1/lecture1.html").read_text("utf-8")
    verdicts = re.findall(r"<strong>[✗✓?○] (.*?)\.</strong>", feedback)
    assert verdicts == ["Wrong", "Right", "Undecided"]


def test_a_typed_proof_earns_its_points_only_when_it_is_whole(course):
    def second(command):
        return command.replace("lecture1", "lecture2")

    cases = tomllib.loads((ROOT / "tests/proofs/gap_independent.toml").read_text("utf-8"))
    right = cases["no_gaps"]["right"][0]
    proofs = {"right": right, "sketch": right.replace("by theorem", "by ?"), "blank": "...\n"}
    run(course, second(SET))
    for student, proof in proofs.items():
        sheet = course / "release" / second(SHEET)
        notebook = filled(sheet, {'answer_4_1 = """\n...\n': f'answer_4_1 = """\n{proof}'})
        (path := course / "submitted" / student / second(SHEET)).parent.mkdir(parents=True)
        path.write_text(json.dumps(notebook))
    run(course, second(AUTOGRADE))
    with gradebook(course) as book:
        test = "exercise-4_1-test-1", "lecture2", "lecture2"
        scores = {student: book.find_grade(*test, student).auto_score for student in proofs}
    assert scores == {"right": 3, "sketch": 0, "blank": 0}


def place(cells, name):
    return [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in cells].index(name)


def copies_and_splits(cells):
    for name in "exercise-1_1-written", "exercise-1_2-test-1", "set-up-2":
        cells.insert(at := place(cells, name), deepcopy(cells[at]))
    for name, halves in {
        "exercise-1_1-written": ("The first half.", "The second half."),
        "exercise-1_2-written": ("A proof, and then a blank copy.", UNANSWERED),
        "exercise-2_1-test-1": cells[place(cells, "exercise-2_1-test-1")].source.split("\n", 1),
    }.items():
        at = place(cells, name)
        cells[at : at + 1] = [from_dict(cells[at] | {"source": half}) for half in halves]


def edits_the_set_up(cells):
    cells[place(cells, "set-up-1")].source += "\nimport math"
    cells[place(cells, "exercise-1_2-test-1") - 1].source = "answer_1_2 = dict(c=math.pow(2, -2))"


def deletes(cells):
    for name in "exercise-1_2-test-1", "exercise-1_5-test-1", "set-up-2":
        del cells[place(cells, name)]


def writes_elsewhere(cells):
    at = place(cells, "exercise-1_1-written")
    cells[at].source = UNANSWERED
    cells.insert(at + 1, new_markdown_cell("A proof in a new cell."))
    cells[place(cells, "exercise-1_2-written")] = new_markdown_cell("A proof in its place.")
    at = place(cells, "exercise-2_1-written")
    cells[at] = new_code_cell("# A proof as code.", metadata=cells[at].metadata)


def loses_the_metadata(cells):
    for cell in cells:
        cell.metadata = {}


def installs(cells):
    """Each would put the wheel in a folder of its own in the course, and nowhere else."""
    install = "install --no-index ../../../tiny-1-py3-none-any.whl --target ../../../installed"
    lines = [
        f"pip {install}",
        f"%%bash\ntouch ../../../installed\npip {install}",
        f"import os, sys\nos.system(f'{{sys.executable}} -m pip {install}')",
        "if True:\n    !touch ../../../installed",
    ]
    cells[2:2] = map(new_code_cell, lines)
    answer = cells[place(cells, "exercise-1_2-test-1") - 1]
    answer.source = f"%pip {install}\n{answer.source}"


def runs_out_of_order(cells):
    at = place(cells, "exercise-1_2-test-1")
    cells[at - 1].source = "answer_1_2 = dict(c=quarter)"
    cells[at].outputs = [new_output("display_data", {"text/plain": repr(Mark("right", "So."))})]
    cells.append(new_code_cell("quarter = 1 / 4"))


HABITS = [
    copies_and_splits,
    edits_the_set_up,
    deletes,
    writes_elsewhere,
    loses_the_metadata,
    installs,
]


@pytest.fixture(scope="module")
def untidy(tmp_path_factory):
    """Mark a class whose answers are all right. Return the course, and nbgrader's log."""
    write_course(course := tmp_path_factory.mktemp("course"), sheets())
    with ZipFile(course / "tiny-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tiny-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1")
        wheel.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr("tiny-1.dist-info/RECORD", "")
    run(course, SET)
    for habit in *HABITS, runs_out_of_order:
        notebook = filled(course / "release" / SHEET, RIGHT)
        habit(notebook.cells)
        for i, cell in enumerate(notebook.cells):
            cell.id = f"hers-{i}"
        submit(course, habit.__name__, notebook)
    submit(course, "a_broken_file", {}).write_text("not a notebook")
    submit(
        course, "earlier_release", nbformat.read(ROOT / "tests/released/43c571b_lecture1.json", 4)
    )
    return course, run(course, AUTOGRADE, status=1)


@pytest.mark.parametrize("student", [*(habit.__name__ for habit in HABITS), "earlier_release"])
def test_right_answers_get_their_marks_whatever_became_of_the_cells(untidy, student):
    course, _ = untidy
    with gradebook(course) as book:
        scores = [grade.auto_score for grade in grades(book, student)]
    assert scores == [None, 3, None, 6, 3, None, None]
    handed_in, marked = (
        {cell.source for cell in nbformat.read(course / folder / student / SHEET, 4).cells}
        for folder in ("submitted", "autograded")
    )
    assert {updated(source) for source in handed_in} <= marked


def test_a_sheet_that_an_earlier_release_set_is_marked_today(tmp_path):
    earlier = nbformat.read(ROOT / "tests/released/43c571b_lecture1.json", 4)
    write_course(tmp_path, {"lecture1": earlier})
    run(tmp_path, SET)
    submit(tmp_path, "her", earlier)
    run(tmp_path, AUTOGRADE)
    with gradebook(tmp_path) as book:
        scores = [grade.auto_score for grade in grades(book, "her")]
    assert scores == [None, 3, None, 6, 3, None, None]


def test_nothing_is_installed(untidy):
    assert not (untidy[0] / "installed").exists()


def test_the_instructor_is_told_of_a_broken_file_a_missing_cell_and_a_lost_mark(untidy):
    course, log = untidy
    failed = re.findall(r"error processing assignment 'lecture1' for student '(\w+)'", log)
    assert failed == ["a_broken_file"]
    assert "deletes: The cell exercise-1_5-test-1 was missing." in log
    (lost,) = re.findall(r"\w+: .* showed ✓ Right .*", log)
    assert lost.startswith("runs_out_of_order: exercise-1_2-test-1") and "'quarter' is not" in lost
    marked = nbformat.read(course / "autograded/runs_out_of_order" / SHEET, 4)
    assert lost.partition(": ")[2] in marked.cells[0].source
    with gradebook(course) as book:
        grade = grades(book, "runs_out_of_order")[1]
        assert grade.auto_score == 0 and grade.needs_manual_grade


def test_an_instructor_drops_an_exercise_and_changes_points(course):
    source = nbformat.read(course / "source" / SHEET, 4)
    names = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in source.cells]
    source.cells[names.index("exercise-1_5-test-1")].metadata.nbgrader.points = 10
    last = names.index("exercise-2_3-written")
    del source.cells[last - 2 : last + 1]
    run(course, SET)
    nbformat.write(source, course / "source" / SHEET)
    run(course, f"{SET} --force")
    with gradebook(course) as book:
        assert book.find_assignment("lecture1").max_score == 30 + 4 - 6
    assert "Exercise 2.3" not in (course / "release" / SHEET).read_text("utf-8")


def test_nbgrader_accepts_every_sheet_and_each_exercise_has_six_points():
    from nbgrader.nbgraderformat import MetadataValidator

    for sheet in sheets().values():
        MetadataValidator().validate_nb(sheet)
        points = sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in sheet.cells)
        problems = [cell.source for cell in sheet.cells if cell.source.startswith("**Exercise")]
        assert points == 6 * len(problems) > 0
