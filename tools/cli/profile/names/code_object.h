/* SPDX-License-Identifier: GPL-2.0 */
/* The functions of an AMDGPU ELF code object.  Addresses are those in the ELF. */
#ifndef CODE_OBJECT_H
#define CODE_OBJECT_H

#include <elf.h>

#include "span.h"

#define MAX_SYMBOLS	(1024 * 1024)

struct function {
	struct span span;	/* no two overlap */
	u64 offset;		/* of its code in the image */
	u32 name;		/* an offset in the names */
};

struct code_object {
	struct span span;	/* of all that is loaded */
	u32 elf_flags;
	struct function *functions;
	size_t nr_functions;
	char *names;
	size_t names_size;
};

const char *code_object_check(const Elf64_Ehdr *header, u64 size);
const char *code_object_parse(struct code_object *object, char *image, size_t size);
const struct function *code_object_find(const struct code_object *object, u64 address,
					struct span *same);
void code_object_free(struct code_object *object);

#endif
