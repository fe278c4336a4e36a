# SPDX-License-Identifier: GPL-2.0 OR MIT
"""The exceptions.  The text of each gives the cause and the remedy."""


class Error(Exception):
    """The base of this module's exceptions, and a fault of the GPU or the system."""


class NoGPUError(Error):
    """The kernel module is not loaded, or it has no such GPU."""


class AccessError(Error, PermissionError):
    """This process may not count."""


class BusyError(Error):
    """Another profiler, another program or another open region has the counters."""


class BadNameError(Error, ValueError):
    """A name or a formula is wrong, or it needs a peak or a clock."""


class TooManyEventsError(Error, ValueError):
    """The names need more counters than the GPU has.  Those in `fits` do not."""

    fits: tuple[str, ...] = ()


class UsageError(Error, ValueError):
    """A region has a bad name, is past a limit, or does not nest properly."""
