/* SPDX-License-Identifier: GPL-2.0 */
/* A BTF builder. A test drafts types, spoils some if it likes, and then emits the blobs. */
#ifndef DRAFT_H
#define DRAFT_H

#include "binding/offsets.h"

#define DRAFT_TYPES	512
#define DRAFT_ITEMS	32

/* A member with its offset in bits, a parameter, or an enumerator with its value. */
struct draft_item {
	const char *name;
	u32 type;
	u32 value;
};

/**
 * struct draft_type - one type
 * @kind: its BTF kind
 * @name: its name, or NULL
 * @size: its size, for the kinds that have one
 * @type: for the others, the type that it refers to; for an array, that of its elements
 * @count: an array's elements, or an integer's bits
 * @kflag: BTF's kind flag
 * @items: how many of @item are in use
 * @item: what follows it
 */
struct draft_type {
	u32 kind;
	const char *name;
	union {
		u32 size;
		u32 type;
	};
	u32 count;
	bool kflag;
	u32 items;
	struct draft_item item[DRAFT_ITEMS];
};

/**
 * struct draft - the types of a kernel and of one module
 * @last: the number of the latest type; they start from 1
 * @last_in_kernel: the rest are the module's
 * @types_last: emit the strings first, so that ASan guards the end of the types
 * @type: by number
 */
struct draft {
	u32 last;
	u32 last_in_kernel;
	bool types_last;
	struct draft_type type[DRAFT_TYPES];
};

struct blobs {
	struct gl2_blob kernel, module;
};

void draft_init(struct draft *d);
u32 draft_add(struct draft *d, u32 kind, const char *name, u32 size_or_type);
u32 draft_int(struct draft *d, const char *name, u32 size);
u32 draft_pointer(struct draft *d, u32 type);
u32 draft_array(struct draft *d, u32 type, u32 count);
void draft_item(struct draft *d, u32 id, const char *name, u32 type, u32 value);
u32 draft_copy(struct draft *d, u32 id);
void draft_every_kind(struct draft *d);

u32 draft_find(const struct draft *d, u32 kind, const char *name);
struct draft_type *draft_resolve(struct draft *d, u32 id);
struct draft_item *draft_member(struct draft *d, u32 id, const char *path);

struct blobs draft_emit(const struct draft *d);
void blobs_free(struct blobs *blobs);

#endif
