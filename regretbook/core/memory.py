"""Refuse a request at once if it is too large, or would not fit in this machine's memory."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

MOST_ENTRIES = 500_000_000  # in one table or result: 4 GB
SMALL = 2**27  # bytes; a request below this is not worth a look at the machine

ROOT = Path("/")
# For each version of Linux's control groups: where it is mounted, the files with a group's limit
# and its usage, and the entry of memory.stat for the cache that the kernel would give up.
CGROUPS = {
    "": ("sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"),
    "memory": (
        "sys/fs/cgroup/memory",
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        "total_inactive_file",
    ),
}


def require_room(name: str, entries: int, advice: str, peak: int | None = None) -> None:
    """`peak` is the bytes that making the table takes, if that is more than the table itself."""
    if entries > MOST_ENTRIES:
        raise ValueError(
            f"{name} would have {entries:,} entries, and the limit is {MOST_ENTRIES:,}: {advice}"
        )
    require_memory(name, peak or 8 * entries, advice)


def require_memory(name: str, peak: int, advice: str) -> None:
    if peak > SMALL and not _is_free(peak):
        raise ValueError(
            f"{name} would need about {peak / 1e9:.2g} GB of memory, which is not free: {advice}"
        )


def _is_free(size: int) -> bool:
    try:
        np.empty(size, np.uint8)  # This touches nothing, but meets any limit on the process.
    except (MemoryError, ValueError):  # The second is for a size that no address could reach.
        return False
    if sys.platform == "emscripten":  # A browser's Python has no other limit, and no psutil.
        return True
    import psutil

    return all(size <= free for free in [psutil.virtual_memory().available, *_free_in_groups()])


def _free_in_groups() -> Iterator[int]:
    """Yield what each control group around this process has left. psutil sees only the host.

    A container mounts its own group at the top, and a batch job's limit may be on any level.
    """
    listing = ROOT / "proc/self/cgroup"
    for line in listing.read_text().splitlines() if listing.exists() else ():
        _, controllers, path = line.split(":", 2)
        for version in CGROUPS.keys() & controllers.split(","):
            mount, limit, usage, cache = CGROUPS[version]
            for group in [own := Path(path.lstrip("/")), *own.parents]:
                folder = ROOT / mount / group
                with suppress(OSError, ValueError):  # It is not mounted, or its limit is "max".
                    most, used = (int((folder / name).read_text()) for name in (limit, usage))
                    words = (folder / "memory.stat").read_text().split()
                    yield most - used + int(words[words.index(cache) + 1])
