# SPDX-License-Identifier: GPL-2.0
"""Run "amdgpu-gl2 profile" on fake-waves.c, and feed it samples as perf would."""

import json
import mmap
import os
import struct
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

RING_SIZE = 4 << 20
HEAD, TAIL = 1024, 1032  # in struct perf_event_mmap_page
RECORD_LOST, RECORD_SAMPLE = 2, 9
LOAD, STORE, LDS, EXPORT, BARRIER, WAIT_UNKNOWN = 1, 2, 4, 8, 16, 0x80
NO_ANSWER, IN_TRAP = 1, 4
OWNER_UNKNOWN, OWNER_KERNEL, OWNER_ELSEWHERE = 1, 2, 3
NO_SUCH_PID = 1 << 22


def eventually(holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline, "this never held"
        time.sleep(0.005)


class Ring:
    """One GPU's ring.  It starts near its end, so that a record wraps around."""

    def __init__(self, gpu: int = 0) -> None:
        with open(f"ring-{100 + gpu}", "w+b") as file:
            file.truncate(mmap.PAGESIZE + RING_SIZE)
            self.map = mmap.mmap(file.fileno(), 0)
        self.words = memoryview(self.map).cast("Q")
        self.words[HEAD // 8] = self.words[TAIL // 8] = RING_SIZE - 88
        self.tick = self.wave_ns = 0
        self.totals()

    def totals(
        self, lost_ns: int = 0, lost_samples: int = 0, lost_wave_ns: int = 0
    ) -> None:
        wave_ns = self.wave_ns + lost_wave_ns
        struct.pack_into("6Q", self.map, 0, 2, 10**9, wave_ns, lost_samples, lost_ns, 0)

    def record(self, kind: int, body: bytes) -> None:
        data = struct.pack("IHH", kind, 0, 8 + len(body)) + body
        head = self.words[HEAD // 8]
        eventually(lambda: head + len(data) - self.words[TAIL // 8] <= RING_SIZE)
        at = mmap.PAGESIZE + head % RING_SIZE
        first = min(len(data), len(self.map) - at)
        self.map[at : at + first] = data[:first]
        self.map[mmap.PAGESIZE : mmap.PAGESIZE + len(data) - first] = data[first:]
        self.words[HEAD // 8] = head + len(data)

    def add(
        self,
        pid: int,
        pc: int,
        weight: int = 1000,
        *,
        waits: int = 0,
        why: int = NO_ANSWER,
        owner: int = 0,
        same_tick: bool = False,
        extra: int = 0,
    ) -> None:
        """A sample.  Its raw data has `extra` bytes that a newer module might add."""
        self.tick += not same_tick
        self.wave_ns += weight
        raw = struct.pack("I3B", self.tick, 0 if pc else why, owner, waits).ljust(
            28 + extra, b"\0"
        )
        self.record(
            RECORD_SAMPLE, struct.pack("QiiQI", pc, pid, pid, weight, len(raw)) + raw
        )


class Process:
    """A process with a name and kernels, which lives until end() or until we do."""

    def __init__(self, name: bytes = b"app") -> None:
        script = (
            'IFS= read -rd "" name; printf %s "$name" > /proc/$$/comm; echo; read -r'
        )
        self.child = subprocess.Popen(
            ["bash", "-c", script],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "LC_ALL": "C"},
        )
        assert self.child.stdin and self.child.stdout
        self.child.stdin.write(name + b"\0")
        self.child.stdin.flush()
        self.child.stdout.readline()
        self.pid = self.child.pid
        Path(f"symbols-{self.pid}").unlink(missing_ok=True)

    def load(self, name: bytes, address: int, size: int = 0x100) -> None:
        with open(f"symbols-{self.pid}", "ab") as file:
            file.write(b"%d %d %s\0" % (address, size, name))

    def end(self) -> None:
        self.child.kill()
        self.child.wait()


class Profile:
    """A run that lasts until finish(), if its command reads its input to the end."""

    def __init__(self, *options: str, command: tuple[str, ...] = ("cat",)) -> None:
        control, self.control = os.pipe()
        self.ack, ack = os.pipe()
        self.child = subprocess.Popen(
            [
                "amdgpu-gl2",
                "profile",
                f"--control=fd:{control},{ack}",
                *options,
                "--",
                *command,
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=(control, ack),
        )
        os.close(control)
        os.close(ack)
        self.errors = ""

    def tell(self, word: bytes = b"ping") -> None:
        """Return once the samples so far have been read."""
        os.write(self.control, word + b"\n")
        assert os.read(self.ack, 5) == b"ack\n\0"

    def finish(self) -> str:
        """The output, which must be valid UTF-8."""
        output, errors = self.child.communicate(timeout=120)
        os.close(self.control)
        os.close(self.ack)
        self.errors = errors.decode()
        print(output[:3000].decode(), self.errors, file=sys.stderr)
        assert self.child.returncode == 0
        return output.decode()

    def json(self) -> dict[str, Any]:
        return dict(json.loads(self.finish()))


def by_name(rows: list[Any], key: str = "percent") -> dict[str, Any]:
    named = {row["name"]: row[key] for row in rows}
    assert len(named) == len(rows)
    return named
