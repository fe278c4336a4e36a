# SPDX-License-Identifier: GPL-2.0
"""profile_cases.py NAME: one test of host/tool-profile.sh, on made-up samples."""

import fcntl
import json
import math
import os
import random
import re
import signal
import struct
import subprocess
import sys
import termios
import threading
import time
from pathlib import Path

import made_up_waves as waves
from made_up_waves import NO_SUCH_PID, Process, Profile, Ring, by_name, eventually

Tick = list[tuple[int, int]]  # each sample's PC and weight


def model(app: Process, game: Process, gpu: int = 0) -> Ring:
    """A million ns of wave time, in samples whose numbers would give other shares."""
    ring = Ring(gpu)
    for _ in range(50):
        ring.add(app.pid, 0x1010, 6000, waits=waves.LOAD)
        ring.add(app.pid, 0x10FC, 2000, waits=waves.LOAD | waves.LDS, extra=8)
        ring.add(app.pid, 0x1100, 4000)
        ring.record(waves.RECORD_LOST, bytes(16))
        ring.add(app.pid, 0, 3000, waits=waves.WAIT_UNKNOWN)
        ring.add(game.pid, 0xFFFF12345678, 2600, waits=waves.EXPORT)
        ring.add(-1, 0, 1200, waits=waves.WAIT_UNKNOWN, owner=waves.OWNER_UNKNOWN)
        ring.add(
            -1,
            0,
            800,
            waits=waves.WAIT_UNKNOWN,
            why=waves.IN_TRAP,
            owner=waves.OWNER_KERNEL,
        )
        ring.add(0, 0x40, 400, waits=waves.BARRIER, owner=waves.OWNER_ELSEWHERE)
    ring.totals()
    return ring


def model_processes() -> tuple[Process, Process]:
    app = Process()
    app.load(b"rms_norm<float, 32>", 0x1000)
    app.load(b"norm<1>", 0x1100)
    return app, Process(b"game")


def shares_are_weighted() -> None:
    app, game = model_processes()
    model(app, game)
    result = Profile("--json").json()
    assert (result["samples"], result["wave_ns"], result["lost_ns"]) == (400, 10**6, 0)
    assert list(by_name(result["processes"]).items()) == [
        ("app", 75),
        ("game", 13),
        ("[unknown process]", 6),
        ("[amdgpu]", 4),
        ("[other PID namespaces]", 2),
    ]
    assert [
        (k["pid"], k["kind"], k["name"], k["percent"]) for k in result["kernels"]
    ] == [
        (app.pid, "named", "rms_norm<float, 32>", 40),
        (app.pid, "named", "norm<1>", 20),
        (app.pid, "unknown", "[unknown address]", 15),
        (game.pid, "address", "0xffff12345678", 13),
        (None, "unknown", "[unknown address]", 6),
        (None, "unknown", "[unknown address]", 4),
        (None, "address", "0x40", 2),
    ]
    assert result["unknown_process"]["percent"] == 6
    assert result["unknown_address"]["percent"] == 25
    reasons = result["unknown_address"]["reasons"]
    assert {k: v["percent"] for k, v in reasons.items()} == {
        "no_answer": 21,
        "in_trap": 4,
    }
    waits = result["kernels"][0]["waits"]
    assert {k: v["percent"] for k, v in waits.items()} == {"load": 100, "lds": 25}
    waits = {k: round(v["percent"] * 0.75, 2) for k, v in result["waits"].items()}
    assert waits == {"load": 40, "lds": 10, "nothing": 20, "export": 13, "barrier": 2}
    assert ["names_missing" in p for p in result["processes"][:2]] == [False, True]


def has_lines(text: str, *patterns: str) -> None:
    for pattern in patterns:
        assert re.search(f"^ *{pattern}$", text, re.MULTILINE), pattern


def table_and_stacks() -> None:
    app, game = model_processes()
    model(app, game).totals(
        lost_ns=250_000_000, lost_samples=7, lost_wave_ns=2 * 10**9 - 10**6
    )
    text = Profile("-n", "4").finish()
    has_lines(
        text,
        r"GPU 0: gfx1201 at 0000:03:00.0, 1.000 s, 400 samples",
        r"On average about 3 of its 2048 wave slots were occupied.",
        rf"75.0% \+-\d.\d +{app.pid}  app",
        rf"40.0% \+-\d.\d +{app.pid}  load 100% lds 25% +rms_norm<float, 32>",
        r"12.0% +\[3 more\]",
        r"53.3% \+-\d.\d +load",
        r"Unknown address +25.0% \+-\d.\d: no answer 21.0%, in a trap 4.0%",
        r"Unknown process +6.0% \+-\d.\d",
        r"Lost time +250.0 ms, 25.0% of the run",
        r"Lost samples +7, with 100.0% of the wave time; lower -F",
        rf"Names in process {game.pid}: it has no\\x1b\[2J symbols",
    )
    assert max(map(len, text.splitlines())) <= 80

    model(app, game).totals(lost_samples=7)
    run = Profile("--folded")
    stacks = run.finish().splitlines()
    assert stacks[0] == f"app-{app.pid};rms_norm<float, 32> 400000"
    assert stacks[4] == "[unknown process];[unknown address] 60000"
    assert sum(int(line.split()[-1]) for line in stacks) == 10**6
    assert "7 lost samples" in run.errors


def nothing_is_not_an_idle_gpu() -> None:
    Ring()
    assert "shaders were idle" in Profile().finish()
    Ring()
    assert Profile("--json").json()["chosen"]["percent"] is None
    Ring().totals(lost_ns=10**9)
    text = Profile().finish()
    assert "idle" not in text and "100.0% of the run" in text


def two_gpus() -> None:
    app, game = model_processes()
    model(app, game)
    Ring(1).add(app.pid, 0x1100)
    first, second = map(json.loads, Profile("--json").finish().splitlines())
    assert (first["samples"], by_name(second["kernels"])) == (400, {"norm<1>": 100})
    Ring(1).add(app.pid, 0x1100)
    assert Profile("--folded").finish() == f"gpu1;app-{app.pid};norm<1> 1000\n"
    Ring(1)
    assert Profile("--json", "--gpu", "1").json()["gpu"] == 1

    os.remove("ring-101")
    os.environ["FAKE_ERRNO"] = "19"
    model(app, game)
    first, second = map(json.loads, Profile("--json").finish().splitlines())
    assert first["samples"] == 400 and "not bound" in second["reason"]


def draw_ticks(
    rng: random.Random, truth: list[float], count: int, alike: float
) -> list[Tick]:
    """Ticks of up to four waves, which with chance `alike` are all in one kernel."""
    ticks = []
    for _ in range(count):
        weight = rng.randrange(500, 1500)
        kernels = rng.choices(range(len(truth)), truth, k=rng.choice((1, 3, 4, 4, 4)))
        if rng.random() < alike:
            kernels = [kernels[0]] * len(kernels)
        ticks.append([(0x1000 + 4 * kernel, weight) for kernel in kernels])
    return ticks


def profile_ticks(ticks: list[Tick]) -> dict[int, tuple[float, float]]:
    ring = Ring()
    for tick in ticks:
        for i, (pc, weight) in enumerate(tick):
            ring.add(NO_SUCH_PID, pc, weight, same_tick=i > 0)
    rows = Profile("--json").json()["kernels"]
    return {int(row["name"], 16): (row["percent"], row["error"]) for row in rows}


def error_bars_match_a_jackknife() -> None:
    for alike in 0, 0.5, 1:
        ticks = draw_ticks(random.Random(1), [0.5, 0.3, 0.2], 4000, alike)
        wholes = [sum(weight for _, weight in tick) for tick in ticks]
        whole = sum(wholes)
        for pc, (percent, error) in profile_ticks(ticks).items():
            parts = [sum(weight for at, weight in tick if at == pc) for tick in ticks]
            part = sum(parts)
            spread = sum(
                ((part - y) / (whole - x) - part / whole) ** 2
                for y, x in zip(parts, wholes, strict=True)
            )
            assert abs(percent - 100 * part / whole) < 0.0001
            assert 0.99 < error / (196 * math.sqrt(spread)) < 1.04, (alike, pc, error)


def error_bars_cover_the_truth() -> None:
    truth = [0.3, 0.2, 0.1, 0.1] + [0.05] * 4 + [0.01] * 10
    rng = random.Random(2)
    for count, alike in (1000, 0), (1000, 1), (30, 0.7):
        held = [
            abs(percent - 100 * truth[(pc - 0x1000) // 4]) <= error
            for _ in range(40)
            for pc, (percent, error) in profile_ticks(
                draw_ticks(rng, truth, count, alike)
            ).items()
        ]
        coverage = sum(held) / len(held)
        print(f"{count} ticks, {alike} alike: {coverage:.3f} of {len(held)}")
        assert 0.93 < coverage < (0.99 if count > 30 else 1.01)
    # Ten ticks agree, and Wilson's interval for 10 of 10 begins at 72.25%.
    assert round(profile_ticks([[(0x1000, 1000)] * 4] * 10)[0x1000][1], 2) == 27.75


def names_stay_text() -> None:
    app = Process(b'#a) 1;\x1b[2J\xff"\n')
    process = '#a) 1;?[2J?"?'
    names = {
        b"a\x1b]0;title\x07\r\n\t\x7f": r"a\x1b]0;title\x07\x0d\x0a\x09\x7f",
        "größe<核, 🙂>".encode(): "größe<核, 🙂>",
        "\x9b2J\u202eabc\u2028".encode(): r"\xc2\x9b2J\xe2\x80\xaeabc\xe2\x80\xa8",
        b"\xc0\xaf\xed\xa0\x80\x80\xe6\xa0": r"\xc0\xaf\xed\xa0\x80\x80\xe6\xa0",
        b"\xf4\x90\x80\x80\xf8": r"\xf4\x90\x80\x80\xf8",
        b'%s%n"\\;x 12': '%s%n"\\;x 12',
        b"[unknown address]": r"\x5bunknown address]",
        b"long" * 1000: "long" * 1000,
    }
    for i, name in enumerate(names):
        app.load(name, 0x1000 * (i + 1))

    def output(*options: str) -> str:
        ring = Ring()
        for i in range(len(names)):
            ring.add(app.pid, 0x1000 * (i + 1), 100 - i)
        text = Profile(*options).finish()
        assert text.replace("\n", "").isprintable()
        return text

    kernels = json.loads(output("--json"))["kernels"]
    for key in "name", "linkage_name", "object":
        assert [kernel[key] for kernel in kernels] == list(names.values())
    assert kernels[0]["process"] == process
    has_lines(
        output("--annotate", "title"),
        *(".*" + re.escape(n) for n in (process, *names.values())),
    )

    stacks = output("--folded").splitlines()
    assert [line.count(";") for line in stacks] == [1] * len(names)
    assert stacks[5] == rf'\x23a) 1\x3b?[2J?"?-{app.pid};%s%n"\\x3bx\x2012 95'


def a_terminal_gets_names_cut() -> None:
    app = Process()
    app.load(("x" + "é" * 100).encode(), 0x1000)
    Ring().add(app.pid, 0x1000)
    screen, terminal = os.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    Profile("-o", os.ttyname(terminal)).finish()
    text = b""
    while b"Lost samples" not in text:
        text += os.read(screen, 4096)
    has_lines(text.decode(), r".{45}xé{25}\.\.\.\r")

    Ring().add(app.pid, 0x1000)
    copied = "x" + "é" * 25 + "..."
    assert "addresses" in Profile("--json", "--annotate", copied).json()["kernels"][0]


def names_are_read_in_time() -> None:
    ring, app = Ring(), Process()
    app.load(b"first", 0x1000)
    run = Profile("--json")
    ring.add(app.pid, 0x1000, 5)
    run.tell()
    app.load(b"loaded later", 0x2000)
    ring.add(app.pid, 0x2000, 4)
    run.tell()
    app.load(b"in its place", 0x1000)
    time.sleep(0.15)
    ring.add(app.pid, 0x1000, 3)
    run.tell()
    app.end()
    ring.add(app.pid, 0x2000, 4)
    eventually(Path(f"freed-{app.pid}").exists)
    result = run.json()
    assert by_name(result["processes"]) == {"app": 100}
    assert by_name(result["kernels"], "wave_ns") == {
        "first": 5,
        "loaded later": 8,
        "in its place": 3,
    }


def a_reused_pid_is_another_process() -> None:
    """This must be the first process of a PID namespace."""
    ring, old = Ring(), Process(b"old")
    run = Profile("--json")
    ring.add(old.pid, 0x1000, 3)
    run.tell()
    old.end()
    time.sleep(0.15)
    Path("/proc/sys/kernel/ns_last_pid").write_text(str(old.pid - 1))
    new = Process(b"new")
    assert new.pid == old.pid
    ring.add(new.pid, 0x1000, 1)
    assert by_name(run.json()["processes"]) == {"old": 75, "new": 25}


def a_foreign_proc_gives_no_names() -> None:
    """This must be in a PID namespace that /proc does not show."""
    Ring().add(1, 0x1000)
    run = Profile("--json")
    assert by_name(run.json()["processes"], "pid") == {"[no name]": 1}
    assert "--mount-proc" in run.errors


def pid_chooses_a_process() -> None:
    app, game = model_processes()
    model(app, game)
    result = Profile("--json", "--pid", str(app.pid)).json()
    assert by_name(result["processes"]) == {"app": 100}
    assert (result["chosen"]["percent"], result["unknown_process"]["percent"]) == (
        75,
        6,
    )
    assert result["unknown_address"]["percent"] == 20

    model(app, game)
    run = Profile("-p", str(game.pid), command=())
    run.tell()
    game.end()
    run.child.wait(60)
    has_lines(
        run.finish(),
        rf"Process {game.pid} had 13.0% .*",
        r"Unknown process .* left out above",
    )

    thread = threading.Thread(target=time.sleep, args=(600,), daemon=True)
    thread.start()
    Ring().add(os.getpid(), 0x1000)
    assert (
        Profile("--json", "--pid", str(thread.native_id)).json()["chosen"]["percent"]
        == 100
    )


def own_chooses_descendants() -> None:
    ring, other = Ring(), Process()
    script = "sleep 60 >&- 2>&- & echo $$ $! $(sleep 60 >&- 2>&- & echo $!); cat"
    run = Profile("--json", "--own", command=("sh", "-c", script))
    assert run.child.stdout
    own = [int(pid) for pid in os.read(run.child.stdout.fileno(), 100).split()]
    for pid in *own, other.pid, NO_SUCH_PID:
        ring.add(pid, 0x1000)
    run.tell()
    for pid in own[1:]:
        os.kill(pid, signal.SIGKILL)
    eventually(lambda: not Path(f"/proc/{own[2]}").exists())
    result = run.json()
    assert {process["pid"] for process in result["processes"]} == set(own)
    assert (result["chosen"]["percent"], result["unknown_process"]["percent"]) == (
        60,
        20,
    )


def own_leaves_inherited_children() -> None:
    ring = Ring()
    script = "sleep 60 >&- & echo $!; "
    script += "exec amdgpu-gl2 profile --own --json -- sh -c 'echo $$; cat'"
    run = subprocess.Popen(
        ["sh", "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    )
    assert run.stdout
    inherited, command = int(run.stdout.readline()), int(run.stdout.readline())
    # Once the last sample has left the ring, the first two have been looked up.
    for pid in inherited, command, NO_SUCH_PID:
        ring.add(pid, 0x1000)
    eventually(lambda: ring.words[waves.TAIL // 8] == ring.words[waves.HEAD // 8])
    result = json.loads(run.communicate(timeout=120)[0])
    os.kill(inherited, signal.SIGKILL)
    assert [process["pid"] for process in result["processes"]] == [command]


def annotate_picks_its_kernel() -> None:
    app, game = model_processes()
    model(app, game)
    has_lines(
        Profile("--annotate", "rms").finish(),
        r"75.0% \S+ +\+0x10",
        r"25.0% \S+ +\+0xfc",
    )
    model(app, game)
    kernels = Profile("--annotate", "rms", "--json").json()["kernels"]
    assert [(a["offset"], a["percent"]) for a in kernels[0]["addresses"]] == [
        (16, 75),
        (252, 25),
    ]
    assert "addresses" not in kernels[1]
    model(app, game)
    run = Profile("--annotate", "softmax")
    assert (
        "norm<1>" in run.finish()
        and "no kernel that was sampled has 'softmax'" in run.errors
    )

    os.environ["FAKE_OBJDUMP"] = "1"
    model(app, game).add(game.pid, 0x1000)
    run = Profile("--annotate", "norm")
    run.tell()
    app.end()
    game.end()
    eventually(Path(f"freed-{game.pid}").exists)
    has_lines(
        run.finish(), "2 kernels match.*", rf"instruction {app.pid} norm<1> 0 1.000 50"
    )


def real_kernels_are_annotated() -> None:
    """This needs the command with real names, and names.lib's stand-in."""
    app = subprocess.Popen(
        ["./rocr-standin", os.path.abspath("llm-gfx1201.hsaco")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    assert app.stdout
    lines = list(iter(app.stdout.readline, b"ready\n"))
    address, size, _ = next(line for line in lines if b"flash_attn" in line).split()
    ring = Ring()
    ring.add(app.pid, int(address, 16), 3000)
    ring.add(app.pid, int(address, 16) + int(size) - 4, 1000)
    run = Profile("--annotate", "flash_attn_vec")
    run.tell()
    app.communicate()
    has_lines(
        run.finish(),
        r"100.0% .* flash_attn_vec<128, _Float16>",
        r"75.0% +1 .* [sv]_\w+.*",
        r"25.0% +1 .* s_endpgm.*",
    )


def rows_are_bounded() -> None:
    ring, app = Ring(), Process()
    app.load(b"late", 0x1000)
    run = Profile("--json")
    for i in range(100_000):
        ring.add(app.pid, 0x10000 + 4 * i, 1)
    for i in range(5000):
        ring.add(NO_SUCH_PID + i, 0, 1)
    ring.add(app.pid, 0x1000, 7)
    result = run.json()
    kernels = by_name([k for k in result["kernels"] if k["pid"] == app.pid], "wave_ns")
    assert (kernels["late"], kernels["[further addresses]"]) == (7, 100_000 - 32768)
    assert len(result["processes"]) == 4097 and result["merged"]
    for rows in "processes", "kernels":
        assert sum(row["wave_ns"] for row in result[rows]) == ring.wave_ns

    ring = Ring()
    for pid in *range(NO_SUCH_PID, NO_SUCH_PID + 5000), app.pid:
        ring.add(pid, 0x1000)
    result = Profile("--json", "--pid", str(app.pid)).json()
    assert by_name(result["kernels"]) == {"late": 100} and not result["merged"]


def control_and_delay() -> None:
    Ring()
    run = Profile("--delay", "-1")
    for word, enabled in (b"ping", False), (b"enable", True), (b"disable", False):
        run.tell(word)
        assert Path("enabled").exists() == enabled
    run.finish()
    run = Profile("--delay", "1h")
    run.tell()
    assert not Path("enabled").exists()
    run.finish()
    run = Profile("--delay", "50")
    eventually(Path("enabled").exists)
    run.finish()


def a_short_record_is_refused() -> None:
    Ring().record(waves.RECORD_SAMPLE, bytes(32))
    done = subprocess.run(
        ["amdgpu-gl2", "profile", "true"], capture_output=True, check=False
    )
    assert done.returncode == 1 and b"not as this command expects" in done.stderr


def one_sample() -> None:
    """For the tests in shell."""
    Ring().add(NO_SUCH_PID, 0xABC0)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
