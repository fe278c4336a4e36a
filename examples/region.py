#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Measure one region of a benchmark from inside it, with the amdgpu_gl2 module.

    sudo ./region.py 'COMMAND'

The counts cover the whole GPU: every process on it, the compositor included.
Here the region is a shell command.  In a benchmark, wait for the GPU (with
torch.cuda.synchronize(), say) just before the "with" and at the end of it.
"""

import os
import sys

# So that the example also runs in the source tree, after "make".
sys.path.append(os.path.join(sys.path[0], os.pardir, "tools", "python"))

import amdgpu_gl2  # noqa: E402


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(f"usage: {sys.argv[0]} 'COMMAND'")
    try:
        with amdgpu_gl2.region("command", ["hit", "miss", "mem_read_bytes"]) as r:
            if os.system(sys.argv[1]):
                print("the command failed", file=sys.stderr)
    except amdgpu_gl2.Error as error:
        sys.exit(str(error))

    for value in r.values():
        if value.total is None:
            sys.exit(f"part of the region was not counted: {value.reason}")
    print(
        f"{r['hit'].total} hits, {r['miss'].total} misses and "
        f"{r['mem_read_bytes'].total} bytes read, on the whole GPU"
    )


if __name__ == "__main__":
    main()
