# SPDX-License-Identifier: GPL-2.0
"""Print what the module counts in each load of in-guest.lib's "judged"."""

import os
import sys

import amdgpu_gl2


def status() -> str:
    with open("/sys/bus/event_source/devices/amdgpu_gl2_0/status") as file:
        return file.read().strip()


def judge(name: str, gpu: str, events: list[str]) -> amdgpu_gl2.Region:
    with amdgpu_gl2.region(name, events, gpu=gpu) as r:
        assert not os.system(f"judged {gpu} {' '.join(events).upper()}")
    print(*(value.last for value in r.values()))
    return r


def main(gpu0: str, gpu1: str) -> None:
    full = ["hit", "miss", "req", "ea_rdreq"]
    with amdgpu_gl2.region("outer", full, gpu=gpu0) as outer:
        judge("inner", gpu0, full)
        # The child closes its copies of the events, which must go on counting here.
        if not os.fork():
            os._exit(0)
        os.wait()
        inner = judge("inner", gpu0, full)
    assert (inner.path, inner.calls) == (("outer", "inner"), 2)
    assert outer["hit"].total == inner["hit"].total

    judge("needs their counters", gpu0, ["ea_wrreq"])
    judge("other GPU", gpu1, ["hit"])
    assert status() == "counting"
    amdgpu_gl2.release()
    assert status() == "idle"
    judge("takes them again", gpu0, full)


if __name__ == "__main__":
    main(*sys.argv[1:])
