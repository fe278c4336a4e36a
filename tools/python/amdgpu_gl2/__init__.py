# SPDX-License-Identifier: GPL-2.0 OR MIT
"""Measure regions of a program with the counters of an AMD RDNA3 or RDNA4 GPU.

    with amdgpu_gl2.region("decode", ["mem_read_bandwidth", "l2_hit_rate"]) as r:
        model(tokens)
        torch.cuda.synchronize()
    print(r["l2_hit_rate"].total)

The counts are of the whole GPU, so wait for it before a region and at its end.
The GPU stays awake from the first region until release(), or the program's end.
"""

from ._errors import (
    AccessError,
    BadNameError,
    BusyError,
    Error,
    NoGPUError,
    TooManyEventsError,
    UsageError,
)
from ._regions import Counters, Region
from ._shared import region, regions, release, report, reset
from ._values import Value

__all__ = [
    "AccessError",
    "BadNameError",
    "BusyError",
    "Counters",
    "Error",
    "NoGPUError",
    "Region",
    "TooManyEventsError",
    "UsageError",
    "Value",
    "region",
    "regions",
    "release",
    "report",
    "reset",
]
