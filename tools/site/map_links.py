"""Make links of the boxes in the map of chapters, and of the names in the maps of results.

A map's cell is tagged `chapter-map` or `result-map`, and draws an SVG for the site and a PNG for
paper. What is to be a link has an id: `chapter-3`, or a row's number and its result's label, as
in `0:thm-ucb`. The links of an SVG work only if it is inline.
"""

from functools import cached_property
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from docutils import nodes
from sphinx.transforms.post_transforms import SphinxPostTransform

from ..book.catalogue import chapter_numbers
from ..book.links import Labels, complain


class LinkTheMap(SphinxPostTransform):
    default_priority = 900  # after myst-nb has chosen between the SVG and the PNG
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        for kind, link in ("chapter-map", self._link_chapters), ("result-map", self._link_results):
            cells = self.document.findall(nodes.container)
            for cell in [cell for cell in cells if f"tag_{kind}" in cell["classes"]]:
                for image in list(cell.findall(nodes.image)):
                    svg = _inline(Path(self.env.srcdir, image["uri"]))
                    link({group.attrib.pop("id", ""): group for group in svg.iter("g")})
                    svg.attrib |= {"class": kind, "role": "group", "aria-label": image["alt"]}
                    markup = ElementTree.tostring(svg, encoding="unicode")
                    image.parent.replace(image, nodes.raw("", markup, format="html"))

    def _link_chapters(self, groups: dict[str, ElementTree.Element]) -> None:
        for page, number in chapter_numbers(Path(self.env.srcdir)).items():
            if (box := groups.get(f"chapter-{number}")) is None:
                raise ValueError(f"{self.env.docname}: the map has no box for chapter {number}")
            self._link(box, page)
            ElementTree.SubElement(box, "title").text = self.env.titles[page].astext()

    def _link_results(self, groups: dict[str, ElementTree.Element]) -> None:
        for key, group in groups.items():
            if label := key.partition(":")[2]:
                self._link(group, self._pages[label], f"#{label}")

    @cached_property
    def _pages(self) -> dict[str | None, str]:
        return {label: page for page, label in Labels(Path(self.env.srcdir), complain).statements}

    def _link(self, group: ElementTree.Element, page: str, place: str = "") -> None:
        group.tag = "a"
        group.set("href", self.app.builder.get_relative_uri(self.env.docname, page) + place)


def _inline(path: Path) -> ElementTree.Element:
    svg = ElementTree.parse(path).getroot()
    for element in svg.iter():  # HTML has no namespaces.
        element.tag = _local(element.tag)
        element.attrib = {_local(name): value for name, value in element.items()}
    # matplotlib's style sheet would apply to the whole page.
    for unwanted in [*svg.findall("metadata"), *svg.findall("defs[style]")]:
        svg.remove(unwanted)
    return svg


def _local(name: str) -> str:
    return name.rpartition("}")[2]
