# SPDX-License-Identifier: GPL-2.0
"""The amdgpu_gl2 module, over a library that is linked with ../library/fake_sys.c."""

import ast
import ctypes
import errno
import os
import pickle
import re
import statistics
import threading
import unittest
from collections.abc import Callable
from pathlib import Path
from unittest import mock

import amdgpu_gl2
from amdgpu_gl2 import Counters, _handle, _library, _shared, region

# What the fake counts in a millisecond, which follows from the events' selects.
HIT, MISS, WRITE, GFX11_HIT = 410_000, 420_000, 60_000, 420_000
ALL_OF_GL2C = ["hit", "miss", "req", "read"]
GL2C_MASK = 1

fake = ctypes.CDLL(_library.SONAME)
fake.sys_now_ns.restype = ctypes.c_ulonglong


def work(ms: int) -> None:
    fake.fake_pass_time(ctypes.c_ulonglong(ms * 1_000_000))


def lose(ms: int) -> None:
    fake.fake_lose_blocks(ctypes.c_ulonglong(GL2C_MASK))
    work(ms)
    fake.fake_lose_blocks(ctypes.c_ulonglong(0))


def in_a_thread(function: Callable[[], object]) -> object:
    """Return the function's result, or its exception."""
    results: list[object] = []

    def run() -> None:
        try:
            results.append(function())
        except amdgpu_gl2.Error as error:
            results.append(error)

    thread = threading.Thread(target=run)
    thread.start()
    thread.join()
    return results[0]


class Case(unittest.TestCase):
    def tearDown(self) -> None:
        amdgpu_gl2.release()
        _shared.kept.clear()
        self.assertEqual(fake.fake_nr_fds(), 0)


class Figures(Case):
    def test_one_call(self) -> None:
        with region("decode", ["hit", "l2_hit_rate", "twice = 2 * miss"]) as r:
            work(3)
        self.assertEqual(list(r), ["hit", "l2_hit_rate", "twice"])
        self.assertEqual((r.calls, r.seconds), (1, 0.003))
        self.assertEqual(repr(r["hit"].total), repr(3 * HIT))
        self.assertEqual(r["twice"].total, 6 * MISS)
        rate = r["l2_hit_rate"]
        self.assertAlmostEqual(rate.total or 0, 100 * HIT / (HIT + MISS))
        self.assertEqual((rate.unit, rate.reason, rate.stddev), ("percent", None, None))

    def test_repeats_add_up_and_open_nothing(self) -> None:
        for ms in 1, 6, 2:
            with region("step", ["hit"]) as r:
                work(ms)
            work(50)
            fake.fake_fail_next_open(-errno.EIO)
        self.assertRaises(amdgpu_gl2.Error, Counters, ["miss"])
        hit = r["hit"]
        self.assertEqual((r.calls, hit.calls, hit.total), (3, 3, 9 * HIT))
        self.assertEqual((hit.last, hit.min, hit.max), (2 * HIT, HIT, 6 * HIT))
        self.assertAlmostEqual(hit.mean or 0, 3 * HIT)
        self.assertAlmostEqual(hit.stddev or 0, HIT * statistics.stdev([1, 6, 2]), 3)

    def test_nesting_and_report(self) -> None:
        for name in "prefill", "decode", "prefill":
            with region(name, ["hit"]):
                work(1)
                with region("layer\n") as layer:
                    work(2)
        with region("prefill", ["hit"]), region("last"):
            pass
        self.assertEqual(layer.path, ("prefill", "layer\n"))
        self.assertEqual(
            [(*r.path, r.calls, r["hit"].total) for r in amdgpu_gl2.regions()],
            [
                ("prefill", 3, 6 * HIT),
                ("prefill", "layer\n", 2, 4 * HIT),
                ("prefill", "last", 1, 0),
                ("decode", 1, 3 * HIT),
                ("decode", "layer\n", 1, 2 * HIT),
            ],
        )
        self.assertIn(
            "prefill > 'layer\\n': 2 calls, 0.004000 s\n"
            "  hit  1,640,000  (820,000 +- 0 in each of 2 calls)\n",
            amdgpu_gl2.report(),
        )

    def test_missing_values_have_reasons(self) -> None:
        for step in lose, work:
            with region("r", ["hit", "mc_rdreq", "none = sq_waves / (0 * hit)"]) as r:
                step(20)
        hit = r["hit"]
        self.assertEqual((hit.total, hit.lost_ns), (None, 20_000_000))
        self.assertIn("gl2c lost 20.0 of 40 ms", hit.reason or "")
        self.assertEqual((hit.last, hit.last_reason, hit.calls), (20 * HIT, None, 1))
        self.assertIn("missing: gfx1201 cannot count it", str(r["mc_rdreq"]))
        self.assertIsNone(r["none"].last)
        self.assertIn("is zero", r["none"].last_reason or "")

    def test_reset_forgets_a_warm_up(self) -> None:
        for ms in 9, 2:
            amdgpu_gl2.reset()
            with region("r", "hit") as r:
                work(ms)
        self.assertEqual((r.calls, r["hit"].total), (1, 2 * HIT))

    def test_exception_ends_the_region(self) -> None:
        with self.assertRaises(ZeroDivisionError), region("r", ["hit"]) as r:
            work(1)
            raise ZeroDivisionError
        self.assertEqual(r["hit"].total, HIT)

    def test_gpu_by_number_or_address(self) -> None:
        spellings: list[int | str] = [3, "3", "0000:c1:00.0", "C1:00.0\n"]
        for gpu in spellings:
            with Counters(["hit"], gpu=gpu) as counters, counters.region("r") as r:
                work(1)
            self.assertEqual(r["hit"].total, GFX11_HIT)

    def test_peak_and_clock(self) -> None:
        with region("r", ["x = hit / peak", "y = clock"], peak=10, clock=2e9) as r:
            work(1)
        self.assertEqual((r["x"].total, r["y"].total), (HIT / 10, 2e9))


class Manual(Case):
    def test_first_examples_run(self) -> None:
        page = Path(__file__).parents[2] / "Documentation/user/python.rst"
        for text in amdgpu_gl2.__doc__ or "", page.read_text():
            (arguments,) = re.findall(r"with amdgpu_gl2.region(\(.*\)) as r:", text)
            with region(*ast.literal_eval(arguments)) as r:
                work(1)
            self.assertEqual([value.reason for value in r.values()], [None, None])


class Holding(Case):
    def test_release_keeps_the_figures(self) -> None:
        for _ in range(2):
            with region("r", ["hit"]) as r:
                amdgpu_gl2.release()
                work(1)
            self.assertGreater(fake.fake_nr_fds(), 0)
            amdgpu_gl2.release()
            self.assertEqual(fake.fake_nr_fds(), 0)
        self.assertEqual(r["hit"].total, 2 * HIT)

    def test_last_reference_closes(self) -> None:
        with Counters(["hit"]).region("r") as r:
            self.assertGreater(fake.fake_nr_fds(), 0)
        del r
        self.assertEqual(fake.fake_nr_fds(), 0)

    def test_lists_that_do_not_fit_together_take_turns(self) -> None:
        for _ in range(3):
            began = fake.sys_now_ns()
            with region("a", ALL_OF_GL2C) as a:
                work(1)
            with region("b", ["write"]) as b:
                work(2)
        self.assertEqual((a["hit"].total, b["write"].total), (3 * HIT, 6 * WRITE))
        # By the last round, neither list waits for the other's counters.
        self.assertEqual(fake.sys_now_ns() - began, 3_000_000)

    def test_but_cannot_nest(self) -> None:
        with region("a", ALL_OF_GL2C) as a:
            with self.assertRaisesRegex(amdgpu_gl2.BusyError, "counting hit, miss"):
                region("b", ["write"])
        self.assertEqual(a["hit"].total, round(a.seconds * 1000) * HIT)

    def test_threads_nest_apart(self) -> None:
        def other() -> object:
            with region("other", ["hit"]) as r:
                work(2)
            return r.path, r["hit"].total

        with region("main", ["hit"]) as r:
            self.assertEqual(in_a_thread(other), (("other",), 2 * HIT))
            work(1)
        self.assertEqual(r["hit"].total, 3 * HIT)

    def test_thread_does_not_inherit_from_one_that_has_ended(self) -> None:
        def one_call() -> object:
            with region("r", ["hit"]) as r:
                work(1)
            return r.calls, fake.fake_nr_fds()

        # libc often gives a new thread the identifier of the last one.
        self.assertEqual([in_a_thread(one_call) for _ in range(3)], [(1, 2)] * 3)
        self.assertEqual([r.calls for r in amdgpu_gl2.regions()], [1, 1, 1])
        amdgpu_gl2.reset()
        self.assertEqual(amdgpu_gl2.regions(), [])

    def test_ctrl_c_during_a_read_leaves_no_region_open(self) -> None:
        def then_interrupt(real: Callable[..., object]) -> Callable[..., None]:
            def call(*arguments: object) -> None:
                real(*arguments)
                raise KeyboardInterrupt

            return call

        for method in "begin", "end":
            interrupted = then_interrupt(getattr(_handle.Handle, method))
            with self.assertRaises(KeyboardInterrupt):
                with mock.patch.object(_handle.Handle, method, interrupted):
                    with region("first", ["hit"]):
                        pass
            with region(method, ["hit"]) as r:
                work(1)
            self.assertEqual((r.path, r["hit"].total), ((method,), HIT))

    def test_threads_cannot_share_counters(self) -> None:
        with Counters(["hit"]) as counters, counters.region("main"):
            error = in_a_thread(counters.region("other").__enter__)
        self.assertIsInstance(error, amdgpu_gl2.UsageError)

    def test_child_of_fork_starts_afresh(self) -> None:
        with region("r", ["hit"]) as r:
            work(1)
            child = os.fork()
        if not child:
            held = fake.fake_nr_fds()
            with region("r", ["hit"]) as r:
                work(5)
            os._exit(held or r["hit"].total != 5 * HIT)
        self.assertEqual(os.waitpid(child, 0)[1], 0)
        self.assertEqual(r["hit"].total, HIT)


class Refusals(Case):
    def refuses(self, kind: type[Exception], text: str, *names: str) -> None:
        with self.assertRaisesRegex(kind, text):
            region("r", names)

    def test_names(self) -> None:
        bad = amdgpu_gl2.BadNameError
        self.refuses(bad, "'hti' is no event or metric; the nearest are: hit", "hti")
        self.refuses(bad, "is a list", "hit,miss")
        self.refuses(bad, "NUL", "hit\0x")
        self.refuses(bad, "in x, at", "x = hit +* 2")
        self.refuses(bad, "needs the peak", "x = hit / peak")
        self.refuses(bad, "nothing to count")
        self.refuses(bad, "too many names", *["hit"] * 300)

    def test_too_many_events_suggests_a_list_that_works(self) -> None:
        with self.assertRaisesRegex(amdgpu_gl2.TooManyEventsError, "4 counters") as c:
            region("r", [*ALL_OF_GL2C, "write", "sq_waves"])
        # As from a worker of multiprocessing.
        fits = pickle.loads(pickle.dumps(c.exception)).fits
        self.assertEqual(fits, (*ALL_OF_GL2C, "sq_waves"))
        Counters(fits)

    def test_opens(self) -> None:
        for number, kind, text in (
            (errno.EACCES, amdgpu_gl2.AccessError, "use sudo"),
            (errno.EBUSY, amdgpu_gl2.BusyError, "has the counters|have the counters"),
            (errno.ENODEV, amdgpu_gl2.NoGPUError, "bind it again"),
            (errno.EIO, amdgpu_gl2.Error, "see dmesg"),
        ):
            fake.fake_fail_next_open(-number)
            self.refuses(kind, text, "hit")
        with self.assertRaisesRegex(amdgpu_gl2.NoGPUError, r"choose 0 \(.*\) or 3 "):
            Counters(["hit"], gpu=1)

    def test_misuse_loses_nothing(self) -> None:
        self.assertRaisesRegex(amdgpu_gl2.UsageError, "list of names", region, "r")
        with region("outer", ["hit"]) as outer:
            for name in "", "x" * 64, "a\0b":
                with self.assertRaises(amdgpu_gl2.UsageError), region(name):
                    pass
            self.assertRaises(amdgpu_gl2.UsageError, str, region("unused"))
            work(1)
        self.assertEqual(outer["hit"].total, HIT)
        self.assertRaisesRegex(KeyError, "names: hit", outer.__getitem__, "miss")

    def test_regions_that_cross(self) -> None:
        first, second = region("task", ["hit"]), region("task", ["hit"])
        first.__enter__()
        second.__enter__()
        self.assertRaisesRegex(amdgpu_gl2.UsageError, "await", first.__exit__)
        second.__exit__()
        with region("next", ["hit"]) as r:
            self.assertEqual(r.path, ("next",))


if __name__ == "__main__":
    unittest.main()
