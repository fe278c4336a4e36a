# SPDX-License-Identifier: GPL-2.0 OR MIT
"""The module's functions, which keep one Counters for each thread and list of names."""

import threading
from collections.abc import Hashable, Iterable

from ._errors import UsageError
from ._regions import Counters, Region, as_tuple, state

# A thread's identifier would not do as a key, because a later thread may get the same.
kept: dict[tuple[threading.Thread, Hashable], Counters] = {}


def release_ended_threads() -> list[tuple[threading.Thread, Hashable]]:
    """Close the events of the threads that have ended, and return their keys."""
    alive = set(threading.enumerate())
    ended = [k for k, c in kept.items() if k[0] not in alive and not state.innermost(c)]
    for key in ended:
        kept[key].release()
    return ended


def region(
    name: str,
    names: Iterable[str] | None = None,
    *,
    gpu: int | str | None = None,
    peak: float | None = None,
    clock: float | None = None,
) -> Region:
    """Return a context manager that measures one call of the region `name`.

    `names` and the rest are as for Counters.  Without them, the region counts what
    the region around it does.  Calls with the same arguments add up.
    """
    if names is None:
        thread = threading.get_ident()
        around = [call.region for call in state.calls if call.thread == thread]
        if not around or (gpu, peak, clock) != (None, None, None):
            raise UsageError(
                f"the region {name!r} needs a list of names, such as ['l2_hit_rate']; "
                "only one inside another, with no options of its own, can do without"
            )
        return around[-1]._counters.region(name)

    names = as_tuple(names)
    key = threading.current_thread(), (names, gpu, peak, clock)
    if key not in kept:
        with state.lock:
            # Opening first keeps the GPU awake in between.
            kept[key] = Counters(names, gpu=gpu, peak=peak, clock=clock)
            release_ended_threads()
    return kept[key].region(name)


def regions() -> list[Region]:
    """Return all that region() has measured, each before the regions inside it."""
    return [found for counters in list(kept.values()) for found in counters.regions()]


def report() -> str:
    """Return the figures of regions() as text for people."""
    return "\n".join(map(str, regions()))


def reset() -> None:
    """Forget the calls of regions() that have ended, as after a warm-up."""
    with state.lock:
        ended = release_ended_threads()
        for counters in kept.values():
            counters.reset()
        for key in ended:
            del kept[key]


def release() -> None:
    """Give up all counters that no open region is using, so that the GPU can sleep.

    The figures are kept, and the next region takes the counters again.
    """
    with state.lock:
        state.release_idle()
