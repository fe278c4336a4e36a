/* SPDX-License-Identifier: GPL-2.0 */
/* Disassembling a kernel with llvm-objdump. */
#ifndef OBJDUMP_H
#define OBJDUMP_H

#include "util.h"

struct code {
	char *bytes;
	u64 address, size;
	u32 elf_flags;		/* of its code object */
};

const char *disassemble(const struct code *code, FILE **listing);

#endif
