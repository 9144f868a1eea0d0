import matplotlib
from hypothesis import settings

matplotlib.use("agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# Its modules need requirements-site.txt. pytest still collects a folder that it is given by name.
collect_ignore = ["site"]
