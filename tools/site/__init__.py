"""The Sphinx extension that builds the site and the PDF from plain notebooks."""
