# SPDX-License-Identifier: GPL-2.0 OR MIT
"""A struct gl2_regions, with exceptions in place of its errors."""

import errno
import math
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_char_p, c_void_p

from ._errors import (
    AccessError,
    BadNameError,
    BusyError,
    Error,
    NoGPUError,
    TooManyEventsError,
    UsageError,
)
from ._library import (
    gl2_error,
    gl2_quantity,
    gl2_region_info,
    gl2_region_value,
    gl2_regions_options,
    library,
)
from ._values import Value

MAX_GPUS = 64

EXCEPTIONS: dict[int, type[Error]] = {
    errno.ENODEV: NoGPUError,
    errno.EACCES: AccessError,
    errno.EPERM: AccessError,
    errno.EBUSY: BusyError,
    errno.EINVAL: BadNameError,
    errno.EEXIST: BadNameError,
    errno.E2BIG: BadNameError,
}


def encode(text: str, exception: type[Error]) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"a name must be a str, not {type(text).__name__}")
    if "\0" in text:
        raise exception(f"the name {text!r} has a NUL character; take it out")
    return text.encode(errors="surrogateescape")


def decode(text: bytes) -> str:
    return text.decode(errors="surrogateescape")


def known(number: float) -> float | None:
    return None if math.isnan(number) else number


def exception_for(error: gl2_error, names: tuple[str, ...]) -> Error:
    text = decode(error.text)
    if error.number == -errno.ENOSPC:
        too_many = TooManyEventsError(text)
        too_many.fits = tuple(name for i, name in enumerate(names) if error.fits[i])
        return too_many
    if error.number == -errno.ENOENT:
        return NoGPUError(text) if error.index < 0 else BadNameError(text)
    return EXCEPTIONS.get(-error.number, Error)(text)


@contextmanager
def find_gpu(wanted: int | str | None) -> Iterator[int | None]:
    """Yield the struct gl2_gpu with this number or PCI address, or NULL for None."""
    if wanted is None:
        yield None
        return
    lib, found = library(), (c_void_p * MAX_GPUS)()
    gpus = found[: max(lib.gl2_gpu_scan(found, MAX_GPUS), 0)]
    try:
        choices = []
        for gpu in gpus:
            number = lib.gl2_gpu_number(gpu)
            address = decode(lib.gl2_gpu_pci_address(gpu))
            # lspci leaves out the domain if that is 0.
            spellings = str(number), address, address.removeprefix("0000:")
            if str(wanted).strip().lower() in spellings:
                yield gpu
                return
            choices.append(f"{number} ({address})")
        if not choices:
            raise NoGPUError(decode(lib.gl2_explain_error(None, -errno.ENODEV)))
        raise NoGPUError(f"there is no GPU {wanted!r}; choose {' or '.join(choices)}")
    finally:
        for gpu in gpus:
            lib.gl2_gpu_close(gpu)


class Handle:
    """Counts from the moment that it is made.  The caller keeps threads apart."""

    def __init__(
        self, names: tuple[str, ...], gpu: int | str | None, peak: float, clock: float
    ) -> None:
        texts = (c_char_p * (len(names) + 1))(*(encode(n, BadNameError) for n in names))
        options, error = gl2_regions_options(peak=peak, clock=clock), gl2_error()
        self.lib, self.names, self.pointer = library(), names, c_void_p()
        with find_gpu(gpu) as chosen:
            if self.lib.gl2_regions_open(chosen, texts, options, self.pointer, error):
                raise exception_for(error, names)
        self.close = weakref.finalize(self, self.lib.gl2_regions_close, self.pointer)
        # The program's own exit functions, and its daemon threads, may still need it.
        self.close.atexit = False
        self.paused = False

        plan = self.lib.gl2_regions_plan(self.pointer)
        self.quantities: list[gl2_quantity] = [
            self.lib.gl2_plan_quantity(plan, i).contents for i in range(len(names))
        ]
        self.indexes = {decode(q.name): i for i, q in enumerate(self.quantities)}

    def check(self, result: int) -> int:
        if result < 0:
            raise UsageError(decode(self.lib.gl2_regions_error(self.pointer)))
        return result

    def begin(self, name: bytes) -> int:
        return self.check(self.lib.gl2_region_begin(self.pointer, name))

    def end(self, name: bytes) -> None:
        self.check(self.lib.gl2_region_end(self.pointer, name))

    def pause(self) -> None:
        if not self.paused:
            self.check(self.lib.gl2_regions_pause(self.pointer))
            self.paused = True

    def resume(self) -> None:
        error = gl2_error()
        if self.lib.gl2_regions_resume(self.pointer, error):
            raise exception_for(error, self.names)
        self.paused = False

    def reset(self) -> None:
        self.lib.gl2_regions_reset(self.pointer)

    def info(self, region: int) -> gl2_region_info:
        info: gl2_region_info = self.lib.gl2_region_get(self.pointer, region).contents
        return gl2_region_info.from_buffer_copy(info)

    def walk(self) -> list[int]:
        """All regions' numbers, each before those of the regions inside it."""

        def lineage(region: int) -> list[int]:
            return [] if region < 0 else [*lineage(self.info(region).parent), region]

        return sorted(range(self.lib.gl2_regions_count(self.pointer)), key=lineage)

    def value(self, region: int, index: int) -> Value:
        quantity = self.quantities[index]
        total, last = gl2_region_value(), gl2_region_value()
        self.lib.gl2_region_total(self.pointer, region, index, total)
        self.lib.gl2_region_last(self.pointer, region, index, last)

        def number(value: gl2_region_value) -> float | None:
            exact: float = value.count if quantity.is_count else value.total
            return None if value.missing else exact

        return Value(
            name=decode(quantity.name),
            unit=decode(quantity.unit),
            total=number(total),
            reason=decode(total.reason) or None,
            last=number(last),
            last_reason=decode(last.reason) or None,
            calls=total.calls,
            mean=known(total.mean),
            stddev=known(total.stddev),
            min=known(total.min),
            max=known(total.max),
            lost_ns=total.lost_ns,
            inferred=quantity.inferred,
        )
