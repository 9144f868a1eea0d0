import re
from itertools import combinations

import ipywidgets
import matplotlib.pyplot as plt
import pytest

from regretbook import show
from regretbook.instances import side_road
from regretbook.show import sliders, text
from tools.book.executed import without_a_kernel


def draw(height):
    show.axes("x", "y", ylim=(0, 4)).plot([0, 1], [0, height])


@pytest.fixture
def shown(monkeypatch):
    bundles = []

    def show_without_a_kernel(data, raw, metadata=None):
        bundles.append(without_a_kernel({"data": data, "metadata": metadata or {}})["data"])

    for module in (sliders, text):
        monkeypatch.setattr(module, "display", show_without_a_kernel)
    yield bundles
    plt.close("all")


def test_a_static_slider_carries_every_frame_and_escapes_its_text(shown, monkeypatch):
    monkeypatch.setenv(sliders.STATIC, "1")
    show.slider(draw, "<i>", [1, 2, 3], alt='"><script>', start=2)
    page = shown[0]["text/html"]
    assert len(set(re.findall(r'src="([^"]+)"', page))) == 3
    assert re.findall(r'data-value="(\d)" hidden', page) == ["1", "3"]
    assert "<i>" not in page and "<script>" not in page
    assert plt.get_fignums() == []


def test_a_live_slider_shows_each_value_s_figure_whatever_becomes_of_its_names(shown):
    names = {"draw": draw, "scale": 1}
    show.slider(eval("lambda height: draw(scale * height)", names), "height", [1, 2], alt="")
    names.update(draw=None, scale=2)
    model = shown[0]["application/vnd.jupyter.widget-view+json"]["model_id"]
    box = ipywidgets.widget_serialization["from_json"](f"IPY_MODEL_{model}", None)
    control, picture = box.children
    control.value = 1
    assert picture.value == sliders._image(sliders._picture(draw, 2), "")


def test_a_slider_s_error_is_raised_in_its_cell(shown):
    with pytest.raises(ZeroDivisionError):
        show.slider(lambda height: draw(1 / height), "height", [1, 0], alt="")
    assert shown == [] and plt.get_fignums() == []


def test_a_slider_needs_a_figure(shown):
    with pytest.raises(ValueError, match="one new figure"):
        show.slider(lambda value: None, "x", [1], alt="")


def test_table_cells_stay_text(shown):
    show.table(["a", "b"], [["<b>|*", "$|x|$"], [1234.5, 0.12345]])
    rows = shown[0]["text/markdown"].splitlines()[2:]
    assert rows == [r"| \<b\>\|\* | $\vert x\vert $ |", "| 1,234 | 0.123 |"]


def test_labels_of_coinciding_curves_do_not_overlap(shown):
    ax = show.axes("x", "y")
    for name in "abcd":
        ax.plot([0, 1], [0, 1], label=name)
    show.label_ends(ax)
    ax.figure.canvas.draw()
    boxes = [label.get_window_extent() for label in ax.texts]
    assert [box.count_overlaps(boxes) for box in boxes] == [1, 1, 1, 1]


def test_no_two_labels_of_a_drawn_mdp_overlap(shown):
    ax = show.mdp(side_road(), height=3.3)
    ax.figure.canvas.draw()
    boxes = [words.get_window_extent() for words in ax.texts if words.get_text().startswith("0.")]
    assert len(boxes) == 10
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
