"""How much memory this process can still have, and giving back what it no longer uses."""

import ctypes
import sys
from contextlib import suppress
from pathlib import Path

_M_ARENA_MAX = -8
_CGROUP_FILES = {  # by controller: where its groups are; the limit, the use, and the cache in it
    "": ("", "memory.max", "memory.current", "inactive_file"),
    "memory": ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}


def available_memory(root: Path = Path("/")) -> int:
    """In bytes. psutil knows the machine's; a container or a cluster's job may allow less."""
    import psutil

    left = [int(psutil.virtual_memory().available)]
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controller, group = line.split(":", 2)
            if controller in _CGROUP_FILES:
                top, *files = _CGROUP_FILES[controller]
                for each in (Path(group), *Path(group).parents):
                    with suppress(OSError, ValueError):  # no such level, or no limit on it
                        left.append(_left(root / f"sys/fs/cgroup/{top}{each}", *files))
    return max(min(left), 0)


def use_one_heap() -> None:
    """Call before any thread starts. glibc would give each its own, which it cannot fully trim."""
    if sys.platform == "linux" and (tune := getattr(ctypes.CDLL(None), "mallopt", None)):
        tune(_M_ARENA_MAX, 1)


def release_freed() -> None:
    """glibc keeps what each thread has freed, which after large fits can be a gigabyte."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(ctypes.c_size_t(0))


def _left(group: Path, limit: str, use: str, cache: str) -> int:
    statistics = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
    most, used = (int((group / name).read_text()) for name in (limit, use))
    return most - used + int(statistics.get(cache, 0))
