"""Problem sheets, and a course in which nbgrader marks them."""
