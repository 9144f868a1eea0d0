"""What nbval does with a chapter, besides comparing each cell with its stored output.

After the full run it runs every check and marker again, last first. Then it spoils
every name in the notebook, as a reader might, and moves each slider from end to end.
A run in which every cell passed is kept, so that `make book` need not repeat it.
"""

import os
import re
from unittest import mock

import pytest
from nbformat.v4 import new_code_cell, new_output

from tools.book.catalogue import ROOT
from tools.book.executed import COLLECT_SELDOM, Run, kernel_environment

VERDICTS = re.compile(r"\b(check|exercises)\.")
# `make quick` leaves out a notebook that runs an experiment or derives a lemma.
LONG_RUN = re.compile(
    r"\b(rb\.(simulate|trace|audit|search)|show\.slider|default_rng|proved)\(|BanditAgent"
    r"|check\.prove\((theory|pac)"
)
MOVE_THE_SLIDERS = """
globals().update({name: None for name in globals() if name[0] != "_"})
import gc, ipywidgets
for box in [x for x in gc.get_objects() if type(x) is ipywidgets.VBox]:
    control, picture = box.children
    seen = set()
    for _, control.value in control.options:
        seen.add(picture.value)
    print(len(seen) == len(control.options))
"""


def pytest_collectstart(collector):
    if (
        collector.path.suffix == ".ipynb"
    ):  # The notebooks store no pictures. nbval skips PNGs.
        collector.skip_compare += ("image/svg+xml",)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if collector.path.suffix == ".ipynb" and collector.path.parent.name != "solutions":
        report.result += list(_after_the_run(collector, report.result))
    if collector.path.suffix == ".ipynb" and LONG_RUN.search(
        collector.path.read_text("utf-8")
    ):
        collector.add_marker("slow")
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    """A notebook's kernel starts while its first cell is set up."""
    if item.path.suffix != ".ipynb" or item.name != "Cell 0":
        return (yield)
    item.parent.run, item.parent.passed = Run(ROOT, item.path), []
    with mock.patch.dict(os.environ, kernel_environment()):
        yield
    item.parent.kernel.execute_cell_input(COLLECT_SELDOM)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    yield
    if hasattr(notebook := item.parent, "run"):
        notebook.passed.append(item)
        cells = [cell for cell in notebook.nb.cells if cell.cell_type == "code"]
        if [each.cell for each in notebook.passed] == cells:
            notebook.run.keep([each.test_outputs for each in notebook.passed])


def _after_the_run(notebook, items):
    def like(item, name, cell):
        fields = {"cell_num": item.cell_num, "cell": cell, "options": item.options}
        return type(item).from_parent(notebook, name=name, **fields)

    sliders = [item for item in items if "show.slider(" in item.cell.source]
    for item in reversed(items):
        if VERDICTS.search(item.cell.source) and item not in sliders:
            yield like(item, f"{item.name} again", item.cell)
    if sliders:
        moved = new_output("stream", text="True\n" * len(sliders))
        cell = new_code_cell(MOVE_THE_SLIDERS, execution_count=1, outputs=[moved])
        yield like(sliders[0], "Sliders", cell)
