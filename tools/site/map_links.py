"""Make each box in the map of chapters a link.

The map's cell is tagged `chapter-map`, draws an SVG for the site and a PNG for paper, and gives the
box of chapter 3 the id `chapter-3`. The links of an SVG work only if it is inline.
"""

from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from docutils import nodes
from sphinx.transforms.post_transforms import SphinxPostTransform

from ..book.catalogue import chapter_numbers


class LinkTheMap(SphinxPostTransform):
    default_priority = 900  # after myst-nb has chosen between the SVG and the PNG
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        for cell in list(self.document.findall(nodes.container)):
            if "tag_chapter-map" in cell["classes"]:
                for image in list(cell.findall(nodes.image)):
                    image.parent.replace(image, nodes.raw("", self._linked(image), format="html"))

    def _linked(self, image: nodes.image) -> str:
        root = Path(self.env.srcdir)
        svg = ElementTree.parse(root / image["uri"]).getroot()
        for element in svg.iter():  # HTML has no namespaces.
            element.tag = _local(element.tag)
            element.attrib = {_local(name): value for name, value in element.items()}
        # matplotlib's style sheet would apply to the whole page.
        for unwanted in [*svg.findall("metadata"), *svg.findall("defs[style]")]:
            svg.remove(unwanted)
        boxes = {group.get("id"): group for group in svg.iter("g")}
        for page, number in chapter_numbers(root).items():
            if (box := boxes.get(f"chapter-{number}")) is None:
                raise ValueError(f"{self.env.docname}: the map has no box for chapter {number}")
            box.tag = "a"
            box.set("href", self.app.builder.get_relative_uri(self.env.docname, page))
            ElementTree.SubElement(box, "title").text = self.env.titles[page].astext()
        svg.attrib |= {"class": "chapter-map", "role": "group", "aria-label": image["alt"]}
        return ElementTree.tostring(svg, encoding="unicode")


def _local(name: str) -> str:
    return name.rpartition("}")[2]
