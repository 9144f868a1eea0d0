"""A figure with a slider: a widget in a notebook, and plain markup on the static site.

Every frame is drawn at once. Drawn later, it would read whatever the notebook's names had come to
mean by then, and its errors would reach no cell.
"""

import base64
import html
import io
import os
from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
from IPython.display import display
from PIL import Image

from ..core.plots import WIDTH
from ..core.progress import someone_is_watching

# If this is set, the widget's metadata holds under this name what a page with no kernel shows.
STATIC = "REGRETBOOK_STATIC_SLIDERS"
DPI = 140
REVIVAL = "This is a saved picture. Run the notebook again for its slider."


def slider(
    draw: Callable[[Any], object], name: str, values: Iterable[Any], *, alt: str, start: Any = None
) -> None:
    """Show the figure that `draw(value)` makes, with a slider over `values`.

    `name` labels the slider, `alt` describes the figure for a reader who cannot see it, and
    `start` is the first value shown. Fix the axes' limits in `draw`, or they jump as it moves.
    `draw` is called for every value before the slider appears.
    """
    options = list(values)
    if not options:
        raise ValueError("values is empty: a slider needs at least one")
    if start is not None and start not in options:
        raise ValueError(f"start must be one of values, got {start!r}")
    first = 0 if start is None else options.index(start)
    labels = [_label(value) for value in options]
    frames = [_picture(draw, value) for value in options]

    text = f"A slider over {name}, from {labels[0]} to {labels[-1]}. Run the cell to move it."
    metadata = {}
    if os.environ.get(STATIC):
        page = _page(frames, name, labels, alt, first)
        still = io.BytesIO()  # for print
        Image.open(io.BytesIO(frames[first])).save(still, "png")
        png = base64.b64encode(still.getvalue()).decode()
        metadata[STATIC] = {"text/html": page, "image/png": png, "text/plain": text}
    widget = _widget(frames, name, labels, alt, first)
    view = {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}
    data = {"application/vnd.jupyter.widget-view+json": view, "text/plain": text}
    display(data, metadata=metadata, raw=True)
    if someone_is_watching():
        caption = f"{name}: {labels[first]}. {REVIVAL}"
        display({"text/html": _stand_in(widget, frames[first], alt, caption)}, raw=True)


def _label(value: Any) -> str:
    if isinstance(value, str):
        return value
    return f"{int(value):,}" if float(value).is_integer() else f"{value:.3g}"


def _picture(draw: Callable[[Any], object], value: Any) -> bytes:
    before = set(plt.get_fignums())
    try:
        draw(value)
        if len(made := set(plt.get_fignums()) - before) != 1:
            raise ValueError(f"draw must make one new figure, but it made {len(made)}")
        png, webp = io.BytesIO(), io.BytesIO()
        plt.figure(made.pop()).savefig(png, dpi=DPI, pil_kwargs={"compress_level": 0})
    finally:
        for number in set(plt.get_fignums()) - before:
            plt.close(number)
    Image.open(png).convert("RGB").save(webp, "webp", lossless=True, method=1, quality=50)
    return webp.getvalue()


def _image(picture: bytes, alt: str) -> str:
    source = "data:image/webp;base64," + base64.b64encode(picture).decode()
    size = f'style="width: {WIDTH * 100:.0f}px; max-width: 100%"'
    return f'<img src="{source}" alt="{html.escape(alt)}" {size}>'


def _widget(
    frames: list[bytes], name: str, labels: list[str], alt: str, first: int
) -> ipywidgets.VBox:
    control = ipywidgets.SelectionSlider(
        options=[(label, i) for i, label in enumerate(labels)],
        value=first,
        description=name,
        style={"description_width": "initial"},
        layout={"width": "32em"},
    )
    picture = ipywidgets.HTML(_image(frames[first], alt))
    control.observe(
        lambda change: setattr(picture, "value", _image(frames[change.new], alt)), "value"
    )
    return ipywidgets.VBox([control, picture])


def _stand_in(widget: ipywidgets.VBox, picture: bytes, alt: str, caption: str) -> str:
    """Return a picture that is saved with the notebook, and that `widget` hides while it lives.

    A widget dies with its kernel. The picture then hides the error that JupyterLab shows for it.
    """
    name = f"still-{widget.model_id}"
    hiding = ipywidgets.HTML(f"<style>.{name} {{ display: none }}</style>")
    hiding.layout.display = "none"
    widget.children += (hiding,)
    dead = f".jp-OutputArea-child:has(+ .jp-OutputArea-child .{name}):not(:has(.widget-vbox))"
    return (
        f'<div class="{name}"><style>{dead} {{ display: none }}</style>'
        f"{_image(picture, alt)}<p><em>{html.escape(caption)}</em></p></div>"
    )


def _page(frames: list[bytes], name: str, labels: list[str], alt: str, first: int) -> str:
    """Return the markup that _static/sliders.js brings to life."""
    images = [
        f'<div data-value="{html.escape(label)}"{" hidden" * (i != first)}>'
        f"{_image(frame, f'{alt} ({name}: {label})')}</div>"
        for i, (frame, label) in enumerate(zip(frames, labels, strict=True))
    ]
    control = f'<input type="range" min="0" max="{len(frames) - 1}" value="{first}">'
    shown = f"<output>{html.escape(labels[first])}</output>"
    return (
        f'<div class="slider"><label>{html.escape(name)} {control} {shown}</label>'
        f"{''.join(images)}</div>"
    )
