import gc
import os

# The workers fill the cores, and a second thread of BLAS would spin while it waited for one.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import matplotlib
from hypothesis import settings

gc.set_threshold(10_000)  # At Python's own rate, looking for garbage takes a tenth of the time.
matplotlib.use("agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# Its modules need requirements-site.txt. pytest still collects a folder that it is given by name.
collect_ignore = ["site"]


def pytest_collection_modifyitems(items):
    """Start the files that have slow tests first, so that no worker is left alone with one."""
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow)
