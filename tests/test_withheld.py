"""The setting that withholds solutions, short of building the site with it."""

import shutil

import pytest
import yaml

from tools.book.catalogue import ROOT, cells_of, chapter_numbers, statements, text
from tools.book.solutions import FOLDER, page_cells
from tools.book.withholding import withheld

UCB = chapter_numbers()["chapters/bandits/ucb"]


def book(folder, setting):
    shutil.copy(ROOT / "_toc.yml", folder)
    shutil.copytree(ROOT / "chapters", folder / "chapters")
    (folder / "_config.yml").write_text(f"withhold_solutions: {setting}")
    return folder


def test_chapters_are_chosen_by_name_wherever_they_stand(tmp_path):
    root, pages = book(tmp_path, "[ucb, mdps]"), {"chapters/bandits/ucb", "chapters/episodic/mdps"}
    assert withheld(root) == pages
    toc = yaml.safe_load((root / "_toc.yml").read_text("utf-8"))
    toc["parts"][0]["chapters"].insert(0, {"file": "chapters/bandits/inserted"})
    (root / "_toc.yml").write_text(yaml.safe_dump(toc))
    assert chapter_numbers(root)["chapters/bandits/ucb"] == UCB + 1 and withheld(root) == pages


def test_numbers_are_refused_and_the_names_given(tmp_path):
    with pytest.raises(ValueError, match=rf", ucb \({UCB}\), \w+ \({UCB + 1}\)"):
        withheld(book(tmp_path, [3, 4]))


@pytest.mark.parametrize(
    "setting", ["3", "ucb", "[ucb, 4]", "[ubc]", "[[ucb]]", "yes", "[yes]", ""]
)
def test_a_slip_in_the_setting_stops_the_build(tmp_path, setting):
    with pytest.raises(ValueError, match="withhold_solutions in _config.yml must be all, or a"):
        withheld(book(tmp_path, setting))


def test_all_leaves_every_exercise_and_hint_and_no_link_to_a_solution(tmp_path):
    root = book(tmp_path, "all")
    for page in chapter_numbers():
        cells = page_cells(root, root / f"{page}.ipynb")
        kinds = [box.kind for box in statements(cells_of(root / f"{page}.ipynb"))]
        assert [box.kind for box in statements(cells)] == [k for k in kinds if k != "Solution"]
        assert FOLDER.removeprefix("chapters") not in "".join(map(text, cells))
