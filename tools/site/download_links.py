"""Link to the files that only `make site` builds. Any other build shows the link's words alone."""

import os

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import ReferenceRole

WHOLE_SITE = "REGRETBOOK_SITE"


def is_whole_site() -> bool:
    return bool(os.environ.get(WHOLE_SITE))


class SiteFile(ReferenceRole):
    """{site-file}`words <path>` links to `path` in the site's folder `downloads`."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        if not is_whole_site():
            return [nodes.Text(self.title)], []
        address = "../" * self.env.docname.count("/") + f"downloads/{self.target}"
        link = nodes.reference("", self.title, refuri=address, internal=True)
        return [link], []


def register(app: Sphinx) -> None:
    app.add_role("site-file", SiteFile())
