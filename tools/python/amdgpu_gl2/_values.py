# SPDX-License-Identifier: GPL-2.0 OR MIT
"""One event or metric in one region."""

from dataclasses import dataclass


def show(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"


@dataclass(frozen=True, kw_only=True)
class Value:
    """The figures at the time of asking.  None is unknown, and a count is an int."""

    name: str
    unit: str
    total: float | None
    """Of all calls together: a count is their sum, and a rate is of their sums."""
    reason: str | None
    """Why there is no total."""
    last: float | None
    """Of the latest call alone."""
    last_reason: str | None
    calls: int
    """How many calls had a value.  The next four are of those values."""
    mean: float | None
    stddev: float | None
    min: float | None
    max: float | None
    lost_ns: int
    """How much of the calls' time was not counted."""
    inferred: bool
    """AMD does not document the event or metric for this chip."""

    def __str__(self) -> str:
        if self.total is None:
            text = f"missing: {self.reason}"
        elif isinstance(self.total, int):
            text = f"{self.total:,} {self.unit}".rstrip()
        else:
            text = f"{show(self.total)} {self.unit}".rstrip()
        if self.mean is not None and self.stddev is not None:
            spread = f"{show(self.mean)} +- {show(self.stddev)}"
            text += f"  ({spread} in each of {self.calls} calls)"
        return text + ("  (inferred)" if self.inferred else "")
