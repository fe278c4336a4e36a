# SPDX-License-Identifier: GPL-2.0 OR MIT
"""What this package uses of amdgpu-gl2.h, under the same names."""

import ctypes
import functools
import os
from ctypes import (
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_uint,
    c_ulonglong,
    c_void_p,
)

from ._errors import Error

SONAME = "libamdgpu-gl2.so.1"

GL2_QUANTITY_LIMIT = 256
GL2_WORD_SIZE = 24
GL2_NAME_SIZE = 64
GL2_FORMULA_SIZE = 256
GL2_TEXT_SIZE = 512


class gl2_quantity(Structure):
    _fields_ = [
        ("name", c_char * GL2_NAME_SIZE),
        ("formula", c_char * GL2_FORMULA_SIZE),
        ("event", c_char * GL2_NAME_SIZE),
        ("unit", c_char * GL2_WORD_SIZE),
        ("description", c_char_p),
        ("available", c_bool),
        ("inferred", c_bool),
        ("is_count", c_bool),
        ("uses_peak", c_bool),
        ("uses_clock", c_bool),
        ("filtered", c_bool),
        ("reserved", c_ulonglong * 8),
    ]


class gl2_regions_options(Structure):
    _fields_ = [
        ("flags", c_uint),
        ("peak", c_double),
        ("clock", c_double),
        ("reserved", c_ulonglong * 8),
    ]


class gl2_error(Structure):
    _fields_ = [
        ("number", c_int),
        ("index", c_int),
        ("text", c_char * GL2_TEXT_SIZE),
        ("fits", c_bool * GL2_QUANTITY_LIMIT),
        ("reserved", c_ulonglong * 8),
    ]


class gl2_region_info(Structure):
    _fields_ = [
        ("name", c_char * GL2_NAME_SIZE),
        ("parent", c_int),
        ("depth", c_int),
        ("calls", c_ulonglong),
        ("ns", c_ulonglong),
    ]


class gl2_region_value(Structure):
    _fields_ = [
        ("total", c_double),
        ("count", c_ulonglong),
        ("ns", c_ulonglong),
        ("lost_ns", c_ulonglong),
        ("calls", c_ulonglong),
        ("mean", c_double),
        ("stddev", c_double),
        ("min", c_double),
        ("max", c_double),
        ("missing", c_uint),
        ("reason", c_char * GL2_TEXT_SIZE),
        ("reserved", c_ulonglong * 8),
    ]


# Each function's result, and then its arguments.  An opaque handle is a c_void_p.
PROTOTYPES: dict[str, tuple[object, ...]] = {
    "gl2_gpu_scan": (c_int, POINTER(c_void_p), c_int),
    "gl2_gpu_close": (None, c_void_p),
    "gl2_gpu_number": (c_int, c_void_p),
    "gl2_gpu_pci_address": (c_char_p, c_void_p),
    "gl2_explain_error": (c_char_p, c_void_p, c_int),
    "gl2_plan_quantity": (POINTER(gl2_quantity), c_void_p, c_int),
    "gl2_regions_open": (
        c_int,
        c_void_p,
        POINTER(c_char_p),
        POINTER(gl2_regions_options),
        POINTER(c_void_p),
        POINTER(gl2_error),
    ),
    "gl2_regions_close": (None, c_void_p),
    "gl2_regions_plan": (c_void_p, c_void_p),
    "gl2_regions_pause": (c_int, c_void_p),
    "gl2_regions_resume": (c_int, c_void_p, POINTER(gl2_error)),
    "gl2_regions_error": (c_char_p, c_void_p),
    "gl2_regions_reset": (None, c_void_p),
    "gl2_regions_count": (c_int, c_void_p),
    "gl2_region_begin": (c_int, c_void_p, c_char_p),
    "gl2_region_end": (c_int, c_void_p, c_char_p),
    "gl2_region_get": (POINTER(gl2_region_info), c_void_p, c_int),
    "gl2_region_total": (c_int, c_void_p, c_int, c_int, POINTER(gl2_region_value)),
    "gl2_region_last": (c_int, c_void_p, c_int, c_int, POINTER(gl2_region_value)),
}


@functools.cache
def library() -> ctypes.PyDLL:
    """Load the copy that pip or make has put in this package, or else the system's.

    A PyDLL keeps the GIL during a call.  Waiting to get it back from another
    thread could add 5 ms to a region.
    """
    own = os.path.join(os.path.dirname(__file__), SONAME)
    try:
        loaded = ctypes.PyDLL(own if os.path.exists(own) else SONAME)
    except OSError as cause:
        raise Error(
            f"{cause}; in amdgpu-gl2's source, run 'make -C tools library' "
            "or 'pip install .', or install the library's package"
        ) from None
    for name, (result, *arguments) in PROTOTYPES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded
