# SPDX-License-Identifier: GPL-2.0
"""Print C that compiles only if the module's view of amdgpu-gl2.h is the header's."""

import ctypes
from typing import Any

from amdgpu_gl2 import _library

SCALARS = {
    None: "void",
    ctypes.c_bool: "bool",
    ctypes.c_char: "char",
    ctypes.c_char_p: "const char *",
    ctypes.c_double: "double",
    ctypes.c_int: "int",
    ctypes.c_uint: "unsigned int",
    ctypes.c_ulonglong: "__u64",
    ctypes.c_void_p: "void *",
    ctypes.POINTER(ctypes.c_void_p): "void *",
}


def c_type(kind: Any) -> str:  # noqa: ANN401
    if kind in SCALARS:
        return SCALARS[kind]
    if issubclass(kind, ctypes.Structure):
        return f"struct {kind.__name__}"
    if issubclass(kind, ctypes.Array):
        return f"{c_type(kind._type_)}[{kind._length_}]"
    return f"{c_type(kind._type_)} *"


def require(condition: str) -> None:
    print(f'_Static_assert({condition}, "differs in _library.py");')


def main() -> None:
    print("#include <amdgpu-gl2.h>\n#include <stddef.h>")
    for name, item in vars(_library).items():
        if name.startswith("GL2_"):
            require(f"{name} == {item}")
        elif name.startswith("gl2_"):
            require(f"sizeof(struct {name}) == {ctypes.sizeof(item)}")
            for field, kind in item._fields_:
                offset = getattr(item, field).offset
                declared = f"typeof(((struct {name} *)0)->{field})"
                require(f"offsetof(struct {name}, {field}) == {offset}")
                require(f"__builtin_types_compatible_p({declared}, {c_type(kind)})")

    for name, (result, *arguments) in _library.PROTOTYPES.items():
        returns = c_type(result)
        if returns.endswith("*") and not returns.startswith("const"):
            returns = f"const {returns}"
        parameters = ", ".join(f"{c_type(a)} a{i}" for i, a in enumerate(arguments))
        values = ", ".join(f"a{i}" for i in range(len(arguments)))
        print(f"{returns} call_{name}({parameters}) {{ return {name}({values}); }}")


if __name__ == "__main__":
    main()
