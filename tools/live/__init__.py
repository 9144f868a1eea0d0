"""The Python that runs cells in the page, and its build."""
