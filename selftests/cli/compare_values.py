# SPDX-License-Identifier: GPL-2.0
"""compare_values.py NAME: one test of what compare finds, and of its rules."""

import csv
import math
import random
import sys

from made_up_results import (
    SECOND,
    Json,
    changes,
    compare,
    line,
    member,
    rows,
    run,
    save,
    says,
)

PASSED, MISTAKE, FAILED, UNDECIDED = 0, 2, 3, 4
HITS_BEFORE = [70.1, 69.8, 70.4, 70.0, 69.7]
HITS_AFTER = [65.2, 64.1, 66.0, 64.9, 65.3]
LOST = {"value": None, "reason": "gl2c lost 250.0 of 1000 ms"}


def estimate(values: list[float], error: float) -> Json:
    return member("", values) | {"estimate": True, "error": error}


def table() -> None:
    files = save(
        [line({"l2_hit_rate": HITS_BEFORE, "read_bandwidth": [70, 80, 90, 75, 85]})],
        [line({"l2_hit_rate": HITS_AFTER, "read_bandwidth": [72, 82, None, 92, 82]})],
    )
    assert run(*files) == (
        """GPU 0: gfx1201 at 0000:03:00.0
  before  a.json, 5 runs
  after   b.json, 5 runs

                  before  after       change  noise
  l2_hit_rate       70.0   65.1 %     -7.00%  1.20%  lower by 4.90 pp
  read_bandwidth    80.0   82.0 GB/s  +2.50%  16.2%  within noise; 4 of 5 runs after
  seconds              1      1 s         0%     0%  within noise

An unchanged value stays within the noise 95% of the time.
""",
        "",
    )
    row = next(csv.DictReader(run("--csv", *files)[0].splitlines()))
    keys = "name", "before", "after", "after_n", "result"
    assert [row[key] for key in keys] == ["l2_hit_rate", "70", "65.1", "5", "lower"]
    assert math.isclose(float(row["change_percent"]), -7)


def agrees_with_scipy() -> None:
    """The figures are from ttest_ind(equal_var=False) and t.ppf() of SciPy 1.10.1."""
    cases: list[tuple[object, object, float, float]] = [
        (HITS_BEFORE, HITS_AFTER, 1.8184971e-05, 0.8412994),
        ([1, 2], [4, 9], 0.28563632, 27.246607),
        ([10, 10, 10], [11, 13], 0.29516724, 12.706205),
        ([5, 7, 9, 11, 30, 2, 8], [9, 9.5, 10], 0.82848517, 8.472959),
        (list(range(1000)), [x * 1.05 for x in range(900)], 0.032881365, 25.283438),
    ]
    for before, after, p_value, noise in cases:
        row = changes({"x": before}, {"x": after})["x"]
        assert math.isclose(row["p_value"], p_value, rel_tol=1e-6), row
        assert math.isclose(row["noise"], noise, rel_tol=1e-6), row
        assert (row["result"] == "within_noise") == (p_value > 0.05)

    # Appended runs, with and without -r, are one sample.
    before = [line({"x": HITS_BEFORE[:3]}), *(line({"x": x}) for x in HITS_BEFORE[3:])]
    row = rows(compare(*save(before, [line({"x": x}) for x in HITS_AFTER])))["x"]
    assert math.isclose(row["p_value"], cases[0][2], rel_tol=1e-6)


def false_alarms() -> None:
    generator = random.Random(1)

    def draw(mean: float) -> Json:
        return {
            f"v{i}": [generator.gauss(mean, 2) for _ in range(10)] for i in range(2000)
        }

    def share(mean: float, *results: str) -> float:
        found = changes(draw(100), draw(mean)).values()
        return sum(row["result"] in results for row in found) / 2000

    assert 0.035 < share(100, "higher", "lower") < 0.065
    assert share(96, "lower") > 0.97


def single_runs() -> None:
    for before, after in (80, 40), ([80, 81], 40), (80, [40, 41]), ([80, None], [1, 2]):
        row = changes({"x": before}, {"x": after})["x"]
        assert row["result"] == "cannot_tell" and row["change"] < 0
        assert row["noise"] is None and row["p_value"] is None
    assert "A single run cannot tell" in run("a.json", "b.json")[0]


def error_bars() -> None:
    found = changes(
        {"near": estimate([100, 100], 3), "far": estimate([100, 100], 3)},
        {"near": estimate([104.9, 104.9], 4), "far": estimate([105.1, 105.1], 4)},
    )
    assert (found["near"]["noise"], found["near"]["result"]) == (5, "within_noise")
    assert found["far"]["result"] == "higher" and found["far"]["after"]["error"] == 4
    assert "~104.9" in run("a.json", "b.json")[0]


def extreme_values() -> None:
    big = 2**64 - 3
    found = changes(
        {"new": [0, 0], "none": [0, 0], "neg": -4, "big": [big] * 2, "far": -1e308},
        {"new": [5, 5], "none": [0, 0], "neg": -2, "big": [big + 1] * 2, "far": 1e308},
    )
    assert (found["new"]["change"], found["new"]["change_percent"]) == (5, None)
    assert found["none"]["change_percent"] == 0 and found["none"]["p_value"] == 1
    assert (found["neg"]["change_percent"], found["far"]["change_percent"]) == (50, 200)
    assert (found["big"]["after"]["value"], found["big"]["change"]) == (big + 1, 1)
    out = run("a.json", "b.json")[0]
    assert "inf" not in out and "nan" not in out


def no_change_is_made_up() -> None:
    def formula(text: str) -> Json:
        return {"value": 1, "formula": text}

    found = changes(
        {"lost": 1, "gone": 1, "unit": 1, "scope": 1}
        | {"mine": formula("hit"), "same": formula("hit+miss")},
        {"lost": LOST, "new": 1, "unit": {"value": 1, "unit": "KiB"}}
        | {"scope": {"value": 1, "scope": "process"}}
        | {"mine": formula("hit/2"), "same": formula("hit + miss")},
    )
    assert {k: row["reason"] for k, row in found.items() if row["change"] is None} == {
        "lost": "missing after: gl2c lost 250.0 of 1000 ms",
        "gone": "only before",
        "new": "only after",
        "unit": "its unit was '' and is 'KiB'",
        "scope": "it covers one process after, and the whole GPU before",
        "mine": "its formula was 'hit' and is 'hit/2'",
    }
    mixed = [line({"x": formula(text)}) for text in ("hit", "hit", "miss")]
    row = rows(compare(*save(mixed, mixed[:2])))["x"]
    assert row["reason"] == "missing before: lines 1 and 3 differ in its formula"


def spellings() -> None:
    found = changes(
        {"FETCH_SIZE": 1, "GL2C_HIT_sum": 2, "req_max": 3},
        {"fetch_size": {"value": 2, "unit": ""}, "hit": 4, "req": 9},
    )
    assert {name: row["change"] for name, row in found.items()} == {
        "fetch_size": 1,
        "hit": 2,
        "seconds": 0,
        "req_max": None,
        "req": None,
    }
    run("a.json", "b.json", "--fail-if", "GL2C_HIT_sum>50%", status=FAILED)


def gpus() -> None:
    def gpu(number: int, bus: int, chip: str, value: int) -> Json:
        address = f"0000:{bus:02x}:00.0"
        return line({"x": value}, gpu=number, pci_address=address, chip=chip)

    before = [gpu(0, 3, "gfx1201", 10), gpu(1, 7, "gfx1201", 20)]
    after = [gpu(0, 1, "gfx1103", 1), gpu(1, 7, "gfx1201", 40), gpu(2, 3, "gfx1201", 9)]
    files = save(before, after)
    result = compare(*files)
    assert [rows(result, i)["x"]["change"] for i in range(3)] == [-1, 20, None]
    assert result["warnings"] == ["GPU 0, gfx1103 at 0000:01:00.0, is only in b.json"]
    assert "on GPU 1" in run(*files, "--fail-if", "x>50%", status=FAILED)[1]
    run(*files, "--fail-if", "x>500%", status=UNDECIDED)
    run(*files, "--fail-if", "x>500%", "--gpu", "gfx1201")
    run("--gpu", "03:00.0", *files, "--fail-if", "x>50%")
    says(1, "no GPU '5' in the files", "--gpu", "5", *files)

    others: list[tuple[Json, str]] = [
        ({"chip": "gfx1100", "pci_address": "x"}, "chips differ: gfx1201 in a.json"),
        ({"select_map": "soc24"}, "select maps differ"),
        ({"peak": {"value": 320}}, "peak bandwidths differ: 640 GB/s in a.json"),
        ({"replay": {"runs_differ": True}}, "different work in the runs of --replay"),
    ]
    for other, warning in others:
        files = save([line({"x": 1}, peak={"value": 640})], [line({"x": 2}, **other)])
        out, err = run(*files)
        assert "+100.0%" in out and warning in err and err.count("\n") == 1
    assert "a.json:2: this has the time" in run(*save(before[:1] * 2, before[:1]))[1]


def one_run(*parts: tuple[float, Json]) -> list[Json]:
    """Each part is an interval's seconds and its values."""
    start = end = line({})["start_ns"]
    lines = []
    for seconds, metrics in parts:
        length = int(seconds * SECOND)
        end += length
        lines.append(line(metrics, start_ns=start, time_ns=end, enabled_ns=length))
    return lines


def intervals() -> None:
    totals = "hit", "GL2C_MISS_sum", "req_avr", "gl2c:0x2a", "fetch_size", "cs_waves"
    means = "read_bandwidth", "cu_count", "native_wave_size"
    rough = "l2_hit_rate", "read_bandwidth_while_busy", "mine"
    names = *totals, *means, *rough, "req_max"
    lines = one_run((3, dict.fromkeys(names, 10)), (1, dict.fromkeys(names, 50)))
    result = compare(*save(lines, [line(dict.fromkeys(names, 1))]))
    found = {name: row["before"] for name, row in rows(result).items()}
    assert {name: (v["value"], "approximate" in v) for name, v in found.items()} == {
        **dict.fromkeys(totals, (60, False)),
        **dict.fromkeys(means, (20, False)),
        **dict.fromkeys(rough, (20, True)),
        **{"req_max": (60, True), "seconds": (4, False)},
    }
    assert {v["n"] for v in found.values()} == {1}
    assert rows(result)["mine"]["result"] == "incomparable"
    assert "l2_hit_rate and 2 more: intervals give only" in result["warnings"][0]

    idle = {"value": None, "reason": "hit + miss is zero"}
    lines = one_run(
        (4.9, {"hit": 49, "miss": 1, "l2_hit_rate": 70}),
        (4.9, {"hit": 49, "miss": LOST, "l2_hit_rate": idle}),
        (0.2, {"hit": LOST, "miss": 1, "l2_hit_rate": 70}),
    )
    after = rows(compare(*save(lines, lines)))
    assert math.isclose(after["hit"]["after"]["value"], 100)
    assert math.isclose(after["hit"]["after"]["error"], 2)
    assert after["miss"]["reason"] == "missing in both: gl2c lost 250.0 of 1000 ms"
    assert after["l2_hit_rate"]["after"]["value"] == 70

    lines = [x for n in (1, 3) for x in one_run((1, {"hit": n}), (1, {"hit": n}))]
    hit = rows(compare(*save(lines, lines)))["hit"]["after"]
    assert (hit["n"], hit["value"]) == (2, 4)


def unmarked_lines() -> None:
    def runs(times: list[tuple[float, float]], *words: str) -> int:
        """Each line's end and enabled time, in ms."""
        lines = [
            line({}, start_ns=None, time_ns=int(end * 1e6), enabled_ns=int(on * 1e6))
            for end, on in times
        ]
        count: int = compare(*save(lines, lines), *words)["gpus"][0]["after"]["runs"]
        return count

    assert runs([(100, 100), (203, 100), (306, 100)]) == 3
    assert runs([(100, 100), (203, 100), (306, 100)], "--lines", "intervals") == 1
    assert runs([(100, 100), (200, 100), (300, 100)]) == 1
    assert runs([(100, 100), (200, 100), (300, 100)], "--lines", "runs") == 3
    # Each is from another boot.
    assert runs([(900, 100), (500, 100), (510, 100)]) == 3
    # stat was held up before it read the clock, and then during a pause.
    assert runs([(100, 100), (200, 100), (320, 100), (400, 100), (500, 100)]) == 1
    assert runs([(100, 100), (200, 100), (300, 0), (409, 0), (500, 50)]) == 1
    assert runs([(100, 0), (209, 0), (300, 0), (409, 0), (500, 50)]) == 1
    assert runs([(100, 0), (200, 50), (250, 0), (5000, 0), (5100, 50)]) == 2
    assert runs([(100, 100), (130, 30), (235, 100), (335, 100), (430, 95)]) == 2
    assert runs([(100, 100), (200, 100), (295, 95), (400, 100), (500, 100)]) == 2
    assert runs([(100, 100), (200, 100), (300, 100), (900, 100), (1000, 100)]) == 2


def regions() -> None:
    def part(hits: list[int], *path: str) -> Json:
        metrics = {"hit": member("hit", hits)}
        return {"path": path, "calls": 4, "enabled_ns": 5000, "metrics": metrics}

    def result(hits: list[int], p99: int, *more: Json) -> list[Json]:
        parts = [part([9, 9], "attention"), part(hits, "decode", "attention"), *more]
        frames = part([1, 1]) | {"p99_ns": p99}
        return [line({"hit": [50, 50]}, regions=parts, frames=frames)]

    files = save(result([20, 21], 2000000), result([40, 41], 3000000, part([1], "a<b")))
    found = rows(compare(*files))
    assert found["decode/attention/hit"]["result"] == "higher"
    assert found["attention/hit"]["result"] == found["hit"]["result"] == "within_noise"
    assert found["a<b/hit"]["result"] == "only_after"
    assert found["frames/p99_ms"]["change"] == 1
    out = run(*files)[0]
    assert "\nRegion decode/attention\n" in out
    assert "cannot tell; one figure for all runs\n" in out and "single" not in out
    err = run(*files, "--fail-if", "frames/p99_ms>+5")[1]
    assert "one figure for all runs" in err and "single" not in err
    for rule, status in {
        "hit>5%": PASSED,
        "attention/hit>5%": PASSED,
        "decode/attention/hit>5%": FAILED,
        "frames/p99_ms > +0.5 ms": FAILED,
        "a<b/hit>5%": UNDECIDED,
        "decode/hit>5%": UNDECIDED,
    }.items():
        run(*files, "--fail-if", rule, status=status)


def unlike_calls() -> None:
    def frames(calls: int, **more: object) -> list[Json]:
        metrics = {name: member(name, 40) for name in ("fetch_size", "l2_hit_rate")}
        part = {"calls": calls, "enabled_ns": 5000, "p99_ns": 9, "metrics": metrics}
        return [line({}, frames=part, regions=[part | {"path": ["a"]} | more])]

    # Each frame fetches twice as much, and the total is the same.
    files = save(frames(4), frames(2))
    for name, is_total in {
        "frames/fetch_size": True,
        "a/fetch_size": True,
        "a/seconds": True,
        "a/l2_hit_rate": False,
        "a/calls": False,
        "frames/p99_ms": False,
    }.items():
        err = run(*files, "--fail-if", f"{name}>+5%")[1]
        assert ("a total over 4 calls before and 2 after" in err) == is_total, err

    err = run(*save(frames(4), frames(4, unfinished=1)), "--fail-if=a/seconds>5%")[1]
    assert "b.json: GPU 0: region a lacks calls that had no end" in err
    assert "total over" not in err and "a.json" not in err


def rule_limits() -> None:
    files = save(
        [line({"l2_hit_rate": 40, "read_bandwidth": 0.7, "miss": 0, "hit": 0})],
        [line({"l2_hit_rate": 37, "read_bandwidth": 0.665, "miss": 8, "hit": 0})],
    )
    for rule, status in {
        "l2_hit_rate<-5%": FAILED,
        "l2_hit_rate<-8%": PASSED,
        "l2_hit_rate<-5pp": PASSED,
        "l2_hit_rate<-2pp": FAILED,
        "l2_hit_rate>+5%": PASSED,
        "l2_hit_rate<0": FAILED,
        "read_bandwidth<-5%": PASSED,
        "read_bandwidth<=-5%": FAILED,
        "read_bandwidth<-0.03GB/s": FAILED,
        "read_bandwidth<-0.04": PASSED,
        "miss>1000%": FAILED,
        "miss<-1%": PASSED,
        "miss>+8": PASSED,
        "hit>0%": PASSED,
        "hit<+10%": FAILED,
    }.items():
        err = run(*files, "--fail-if", rule, status=status)[1]
        assert "a single run cannot tell" in err and err.count("\n") == 1
    says(MISTAKE, "add pp for percentage points", *files, "--fail-if=l2_hit_rate<-5")
    says(MISTAKE, "is in GB/s", *files, "--fail-if=read_bandwidth<-5pp")
    says(MISTAKE, "has no unit", *files, "--fail-if=miss>+5k")
    assert "not of the value" in run(*files, "--fail-if=l2_hit_rate>30%")[1]


def rule_doubts() -> None:
    before = {"noisy": [80, 120], "clear": [99, 101, 100], "lost": 1, "gone": 1}
    after = {"noisy": [60, 100], "clear": [79, 81, 80], "lost": LOST}
    files = save(
        [line(before | {"rough": estimate([100], 30), "some": [1, 1, 1]})],
        [line(after | {"rough": estimate([80], 40), "some": [1, 1, None]})],
    )
    for rule, status, reason in (
        ("clear<-5%", FAILED, "it fell by 20%, with noise of 2.267%"),
        ("clear>-19%", PASSED, "it fell by 20%"),
        ("clear>-21%", UNDECIDED, "within the noise"),
        ("clear>-30%", FAILED, "it fell by 20%"),
        ("noisy<-5%", UNDECIDED, "past the limit but within the noise"),
        ("noisy<-25%", PASSED, "with noise of 121.7%"),
        ("rough<-5%", UNDECIDED, "within the error bars of 50%"),
        ("some<-5%", PASSED, "only 2 of 3 runs after have it"),
        ("lost<-5%", UNDECIDED, "it is missing after: gl2c lost"),
        ("gone<-5%", UNDECIDED, "it is only before"),
        ("claer<-5%", UNDECIDED, "neither file has a value called 'claer'"),
    ):
        assert reason in run(*files, "--csv", "--fail-if", rule, status=status)[1]

    words = [f"--fail-if={rule}" for rule in ("gone>1%", "clear<-5%", "clear>1%")]
    found = compare(*files, *words, status=FAILED)["rules"]
    assert [rule["result"] for rule in found] == ["undecided", "failed", "passed"]
    assert "twice" not in run(*files, words[0], words[2], status=UNDECIDED)[1]

    files = save([line({"x": 1})], [line({"x": 1}, runs=0, runs_asked=5)])
    err = run(*files, "--fail-if=x>1%", status=UNDECIDED)[1]
    assert "b.json:1: stat -r ended early" in err and "completed no run" in err


def failed_commands() -> None:
    good = [line({"x": 100}), line({"x": 100})]
    crashed = [line({"x": 100}), line({"x": 99}, exit_status=139)]
    for before, after, name in (good, crashed, "b.json"), (crashed, good, "a.json"):
        err = run(*save(before, after), "--fail-if=x>5%", status=UNDECIDED)[1]
        assert f"warning: {name}:2: the command failed with status 139" in err
        assert f"but the command failed in {name}" in err
    worse = [line({"x": 200}, exit_status=1)]
    run(*save(good, worse), "--fail-if=x>5%", status=FAILED)

    # stat -r has left the run out itself.
    cut_short = [line({"x": [100, 100]}, runs_asked=3, exit_status=1)]
    assert "ended early" in run(*save(good, cut_short), "--fail-if=x>5%")[1]

    replay = {"passes": 2, "run_ns": {"n": 0}}
    files = save(good, [line({}, enabled_ns=0, replay=replay)])
    err = run(*files, "--fail-if=seconds>5%", status=UNDECIDED)[1]
    assert "completed no run" in err
    # With -r, "replay" is of one repeat only.  Without, a value's own reason says more.
    run(*save(good, [line({"x": [100, 100, None]}, replay=replay)]), "--fail-if=x>5%")
    files = save(good, [line({"x": LOST}, replay=replay)])
    assert "gl2c lost" in run(*files, "--fail-if=x>5%", status=UNDECIDED)[1]


def rule_spellings() -> None:
    files = save([line({"l2_hit_rate": 40})], [line({"l2_hit_rate": 37})])
    failing = [
        " l2_hit_rate < - 5 % ",
        "l2_hit_rate\u00a0\u2264\u00a0\u22125\u202f%\r",
        "\u201cL2CacheHit<\u20135.0 percent\u201d",
        "'L2_HIT_RATE=<-.5e1%'",
        "l2_hit_rate &lt; -2 percentage points",
    ]
    words = [f"--fail-if={rule}" for rule in failing]
    found = compare(*files, *words, status=FAILED)["rules"]
    assert [rule["result"] for rule in found] == ["failed"] * len(failing)

    for rule, cause in {
        "": "needs < or >",
        "l2_hit_rate": "quotes to keep those from the shell",
        "l2_hit_rate<5%": "needs a sign",
        "l2_hit_rate<-2,5%": "decimal point",
        "l2_hit_rate<-nan%": "a number must follow",
        "l2_hit_rate<-1e999%": "too large",
        "l2_hit_rate<-5%%": "only %, pp or the value's unit",
        "l2_hit_rate>+-5%": "a rule for each direction",
        "l2_hit_rate<-5%,miss>5%": "once for each rule",
        "<-5%": "name must come first",
        "hit+miss>5%": "no formula",
    }.items():
        says(MISTAKE, cause, *files, "--fail-if", rule)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
