#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Measure one region of a benchmark from inside it, with group reads.

    sudo ./region.py 'COMMAND'

The counts cover the whole GPU: every process on it, the compositor included.
Here the region is a shell command.  In a benchmark, wait for the GPU (with
torch.cuda.synchronize(), say) just before the "with" and at the end of it.
"""

import ctypes
import os
import struct
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

PMU = "/sys/bus/event_source/devices/amdgpu_gl2_0"
PERF_EVENT_OPEN = {"x86_64": 298, "aarch64": 241}[os.uname().machine]
FORMAT_GROUP_WITH_TIMES = 0b1011
FLAG_FD_CLOEXEC = 8
ATTR_SIZE = 64


def sysfs(name: str) -> str:
    with open(f"{PMU}/{name}") as file:
        return file.read().strip()


def open_event(name: str, leader: int) -> int:
    terms = dict(term.split("=") for term in sysfs(f"events/{name}").split(","))
    config = int(terms.get("block", "0"), 0) << 16 | int(terms["event"], 0)
    # struct perf_event_attr: type, size, config and, further on, read_format
    attr = struct.pack(
        "IIQ16xQ24x", int(sysfs("type")), ATTR_SIZE, config, FORMAT_GROUP_WITH_TIMES
    )
    rest = map(ctypes.c_long, (-1, int(sysfs("cpumask")), leader, FLAG_FD_CLOEXEC))
    fd: int = ctypes.CDLL(None, use_errno=True).syscall(PERF_EVENT_OPEN, attr, *rest)
    if fd < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), name)
    return fd


@contextmanager
def counting(*events: str) -> Iterator[dict[str, int]]:
    """Yield a dictionary that has each event's count once the region has ended."""
    layout = struct.Struct(f"8xQQ{len(events) + 1}Q")
    counts: dict[str, int] = {}
    with ExitStack() as stack:
        fds: list[int] = []
        for name in (*events, "lost_ns"):
            fds.append(open_event(name, fds[0] if fds else -1))
            stack.callback(os.close, fds[-1])

        # One read latches every counter at the same instant.
        before = layout.unpack(os.read(fds[0], layout.size))
        yield counts
        after = layout.unpack(os.read(fds[0], layout.size))

    rises = (b - a for a, b in zip(before, after, strict=True))
    enabled, running, *values, lost = rises
    if lost or running != enabled:
        raise RuntimeError("part of the region was not counted")
    counts.update(zip(events, values, strict=True))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(f"usage: {sys.argv[0]} 'COMMAND'")
    with counting("hit", "miss", "mem_read_bytes") as counts:
        if os.system(sys.argv[1]):
            print("the command failed", file=sys.stderr)
    print(
        f"{counts['hit']} hits, {counts['miss']} misses and "
        f"{counts['mem_read_bytes']} bytes read, on the whole GPU"
    )


if __name__ == "__main__":
    main()
