"""Run the notebooks on all cores before Sphinx reads them, and reuse what is still valid.

myst-nb finds the results in jupyter-cache, which matches a notebook by its code cells. Each edition
of the package and of the pins gets a cache of its own.
"""

import os
import shutil
from pathlib import Path
from typing import Any

import joblib
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from jupyter_cache.executors.utils import single_nb_execution
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util import logging

from regretbook.show.sliders import STATIC

from ..book.catalogue import notebooks
from ..book.executed import PACKAGE, edition, to_execute

# Names the pages to execute, separated by spaces; the others show their stored text.
ONLY = "ONLY"
# At Python's own rate, looking for garbage takes a fourteenth of a chapter's time.
COLLECT_SELDOM = "--IPKernelApp.exec_lines=__import__('gc').set_threshold(10_000)"

logger = logging.getLogger(__name__)


def configure(app: Sphinx, config: Any) -> None:
    root, caches = Path(app.srcdir), Path(app.outdir).parent / ".jupyter_cache"
    config.nb_execution_cache_path = str(current := caches / edition(root))
    for old in set(caches.glob("*/")) - {current}:
        shutil.rmtree(old)
    if chosen := os.environ.get(ONLY, "").split():
        paths = [path.relative_to(root).as_posix() for path in notebooks(root)]
        if unknown := set(chosen) - set(paths):
            raise ValueError(f"{ONLY} names {min(unknown)}, which is not a notebook in _toc.yml")
        config.nb_execution_excludepatterns = [path for path in paths if path not in chosen]
    # The kernels inherit these. They must import the very package that names the edition.
    os.environ[STATIC] = "1"
    others = filter(None, [os.environ.get("PYTHONPATH")])
    os.environ["PYTHONPATH"] = os.pathsep.join([str(PACKAGE.parent), *others])


def execute(app: Sphinx) -> None:
    root, config = Path(app.srcdir), app.config
    cache, waiting = get_cache(config.nb_execution_cache_path), {}
    for path in notebooks(root):
        if path.relative_to(root).as_posix() not in config.nb_execution_excludepatterns:
            notebook = to_execute(root, path)
            try:
                cache.match_cache_notebook(notebook)
            except KeyError:
                waiting[path] = notebook
    longest_first = sorted(waiting, key=lambda path: -path.stat().st_size)
    pool = joblib.Parallel(-1, batch_size=1, return_as="generator_unordered")
    jobs = (joblib.delayed(_run)(p, waiting[p], config.nb_execution_timeout) for p in longest_first)
    failures = []
    for path, notebook, seconds, error in pool(jobs):
        logger.info(f"executed {path.relative_to(root)} in {seconds:.0f} s")
        if edition(root) != Path(config.nb_execution_cache_path).name:
            raise SphinxError("the package or the pins changed during the build: build again")
        if error:
            failures.append(f"{path.relative_to(root)} failed:\n{error}")
        else:
            bundle = CacheBundleIn(notebook, str(path), data={"execution_seconds": seconds})
            cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)
    if failures:
        raise SphinxError("\n".join(failures))


def _run(path: Path, notebook: NotebookNode, timeout: int) -> tuple[Path, NotebookNode, float, str]:
    options: dict[str, Any] = {"allow_errors": False, "extra_arguments": [COLLECT_SELDOM]}
    result = single_nb_execution(notebook, str(path.parent), timeout, **options)
    return path, result.nb, result.time, result.exc_string or ""


def register(app: Sphinx) -> None:
    app.connect("config-inited", configure)
    app.connect("builder-inited", execute)
