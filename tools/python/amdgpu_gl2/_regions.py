# SPDX-License-Identifier: GPL-2.0 OR MIT
"""Sets of counters, and the regions that are measured with them."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from ._errors import BusyError, UsageError
from ._handle import Handle, decode, encode
from ._values import Value


@dataclass(eq=False)
class Call:
    region: Region
    thread: int
    was_left: bool = False


class State:
    """What all the counters of a process share."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.counters: weakref.WeakSet[Counters] = weakref.WeakSet()
        # The calls that have begun and not ended, oldest first.
        self.calls: list[Call] = []

    def innermost(self, counters: Counters) -> Call | None:
        for call in reversed(self.calls):
            if call.region._counters is counters:
                return call
        return None

    def release_idle(self) -> bool:
        """Take the counters from each set with no open region.  True if one had any."""
        idle = [c for c in self.counters if c._is_open() and not self.innermost(c)]
        for counters in idle:
            counters.release()
        return bool(idle)

    def after_fork(self) -> None:
        """A child's copies of the descriptors would keep the counters taken."""
        self.lock = threading.RLock()
        self.calls = []
        for counters in self.counters:
            if counters._handle:
                counters._handle.close()
            counters._handle = None


state = State()
os.register_at_fork(after_in_child=state.after_fork)


def as_tuple(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


class Counters:
    """Events and metrics that are counted together, and their regions.

    Each name is an event, a metric or "NAME=FORMULA".  `gpu` is the N of
    amdgpu_gl2_N or a PCI address.  `peak`, in GB/s, and `clock`, in Hz, are for
    the formulas that use them.

    The counters are taken at once, and keep the GPU awake until release(), the end
    of a "with" block around them, or the end of this object and its regions.
    """

    def __init__(
        self,
        names: Iterable[str],
        *,
        gpu: int | str | None = None,
        peak: float | None = None,
        clock: float | None = None,
    ) -> None:
        self._arguments = as_tuple(names), gpu, peak or 0.0, clock or 0.0
        self._handle: Handle | None = None
        self._needs_room = False
        with state.lock:
            self._acquire()
            state.counters.add(self)

    def __enter__(self) -> Counters:
        return self

    def __exit__(self, *exception: object) -> None:
        self.release()

    def region(self, name: str) -> Region:
        """Return a context manager that measures one call of the region `name`."""
        return Region(self, name)

    def regions(self) -> list[Region]:
        """Return the regions so far, each before those inside it."""
        with state.lock:
            handle = self._handle
            if not handle:
                return []
            found = []
            for number in handle.walk():
                found.append(Region(self, decode(handle.info(number).name)))
                found[-1]._place = handle, number
            return found

    def report(self) -> str:
        """Return all regions' figures as text for people."""
        return "\n".join(map(str, self.regions()))

    def reset(self) -> None:
        """Forget the calls that have ended, as after a warm-up."""
        with state.lock:
            if self._handle:
                self._handle.reset()

    def release(self) -> None:
        """Let the GPU sleep until the next region.  The figures are kept."""
        with state.lock:
            if self._handle:
                self._handle.pause()

    def _is_open(self) -> bool:
        return self._handle is not None and not self._handle.paused

    def _open(self) -> Handle:
        if not self._handle:
            self._handle = Handle(*self._arguments)
        elif self._handle.paused:
            self._handle.resume()
        return self._handle

    def _acquire(self) -> Handle:
        # The library waits a while for counters, so learn that only once.
        if self._needs_room and not self._is_open():
            state.release_idle()
        try:
            return self._open()
        except BusyError as busy:
            if state.release_idle():
                self._needs_room = True
                return self._acquire()
            if not state.calls:
                raise
            held = state.calls[-1].region._counters._arguments[0]
            raise BusyError(
                f"{busy}; an open region of this program is counting "
                f"{', '.join(held)}: end it first, or use its names"
            ) from None


class Region(Mapping[str, Value]):
    """A named part of a program.  It maps each event and metric to its Value.

    Each "with" is one call, and the figures are of all calls that have ended.  A
    name that is used inside two different regions stands for two regions.
    """

    def __init__(self, counters: Counters, name: str) -> None:
        self.name = name
        self._counters = counters
        self._encoded = encode(name, UsageError)
        self._place: tuple[Handle, int] | None = None

    def __enter__(self) -> Region:
        counters, thread = self._counters, threading.get_ident()
        with state.lock:
            around = state.innermost(counters)
            if around and around.thread != thread:
                raise UsageError(
                    "another thread is in a region of these Counters; "
                    "give each thread its own"
                )
            handle = counters._acquire()
            call = Call(self, thread)
            try:
                self._place = handle, handle.begin(self._encoded)
                state.calls.append(call)
            except UsageError:
                raise
            except BaseException:
                # Ctrl-C during the read is raised after it, and no __exit__ follows.
                with suppress(UsageError):
                    handle.end(self._encoded)
                with suppress(ValueError):
                    state.calls.remove(call)
                raise
        return self

    def __exit__(self, *exception: object) -> None:
        counters = self._counters
        with state.lock:
            own = [call for call in state.calls if call.region is self]
            # There is none in a child of fork(), as the call is the parent's to end.
            if not own or not counters._handle:
                return
            call = state.innermost(counters)
            # A call that is left out of turn ends as soon as those inside it have.
            own[-1].was_left = True
            if call and call is not own[-1]:
                raise UsageError(
                    f"the region {self.name!r} ended before {call.region.name!r}, "
                    "which began inside it; do not await or yield in a region"
                )
            while call and call.was_left:
                try:
                    counters._handle.end(call.region._encoded)
                finally:
                    state.calls.remove(call)
                call = state.innermost(counters)

    def _locate(self) -> tuple[Handle, int]:
        if not self._place or self._place[0] is not self._counters._handle:
            raise UsageError(
                f"the region {self.name!r} has not run in this process; "
                "use it in a 'with' statement first"
            )
        return self._place

    @property
    def path(self) -> tuple[str, ...]:
        """The names of the regions around this one, outermost first, and its own."""
        handle, number = self._locate()
        path: tuple[str, ...] = ()
        while number >= 0:
            info = handle.info(number)
            path, number = (decode(info.name), *path), info.parent
        return path

    @property
    def calls(self) -> int:
        handle, number = self._locate()
        return int(handle.info(number).calls)

    @property
    def seconds(self) -> float:
        """The time of all calls together."""
        handle, number = self._locate()
        return float(handle.info(number).ns / 1e9)

    def __getitem__(self, name: str) -> Value:
        handle, number = self._locate()
        if name not in handle.indexes:
            raise KeyError(f"{name} is not among the region's names: {', '.join(self)}")
        return handle.value(number, handle.indexes[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._locate()[0].indexes)

    def __len__(self) -> int:
        return len(self._locate()[0].indexes)

    def __repr__(self) -> str:
        return f"<amdgpu_gl2.Region {self.name!r}>"

    def __str__(self) -> str:
        path = " > ".join(n if n.isprintable() else repr(n) for n in self.path)
        calls = "1 call" if self.calls == 1 else f"{self.calls:,} calls"
        width = max(map(len, self))
        lines = [f"{path}: {calls}, {self.seconds:.6f} s"]
        lines += (f"  {name:{width}}  {value}" for name, value in self.items())
        return "\n".join(lines)
