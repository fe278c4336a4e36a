# SPDX-License-Identifier: GPL-2.0 OR MIT
"""The module's functions, which keep one Counters for each thread and list of names."""

import threading
from collections.abc import Hashable, Iterable

from ._errors import UsageError
from ._regions import Counters, Region, as_tuple, state

kept: dict[Hashable, Counters] = {}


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
    thread = threading.get_ident()
    if names is None:
        around = [call.region for call in state.calls if call.thread == thread]
        if not around or (gpu, peak, clock) != (None, None, None):
            raise UsageError(
                f"the region {name!r} needs a list of names, such as ['l2_hit_rate']; "
                "only one inside another, with no options of its own, can do without"
            )
        return around[-1]._counters.region(name)

    names = as_tuple(names)
    key = thread, names, gpu, peak, clock
    if key not in kept:
        kept[key] = Counters(names, gpu=gpu, peak=peak, clock=clock)
    return kept[key].region(name)


def regions() -> list[Region]:
    """Return all that region() has measured, each before the regions inside it."""
    return [found for counters in list(kept.values()) for found in counters.regions()]


def report() -> str:
    """Return the figures of regions() as text for people."""
    return "\n".join(map(str, regions()))


def reset() -> None:
    """Forget the calls of regions() that have ended, as after a warm-up."""
    for counters in list(kept.values()):
        counters.reset()


def release() -> None:
    """Give up all counters that no open region is using, so that the GPU can sleep.

    The figures are kept, and the next region takes the counters again.
    """
    with state.lock:
        state.release_idle()
