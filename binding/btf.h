/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_BTF_H
#define GL2_BTF_H

#include <linux/types.h>
#include <uapi/linux/btf.h>

/**
 * struct gl2_btf - one BTF blob, indexed
 * @base: the blob that this one continues (vmlinux, for a module), or NULL
 * @types: start of the type section
 * @strings: start of the string section
 * @strings_len: its length
 * @offsets: where each type starts in @types
 * @first_id: number of the first type in this blob
 * @end_id: one past the number of the last
 * @budget: members that gl2_btf_member() may still visit
 */
struct gl2_btf {
	const struct gl2_btf *base;
	const u8 *types;
	const char *strings;
	u32 strings_len;
	u32 *offsets;
	u32 first_id;
	u32 end_id;
	u64 budget;
};

int gl2_btf_open(struct gl2_btf *btf, const void *data, size_t size, const struct gl2_btf *base);
void gl2_btf_close(struct gl2_btf *btf);

const struct btf_type *gl2_btf_type(const struct gl2_btf *btf, u32 id);
const struct btf_type *gl2_btf_next(const struct gl2_btf *btf, u32 *id, u32 kind, const char *name);
bool gl2_btf_named(const struct gl2_btf *btf, u32 name_off, const char *name);
bool gl2_btf_points_to(const struct gl2_btf *btf, const struct btf_type *t, const char *name);
int gl2_btf_member(struct gl2_btf *btf, const struct btf_type *owner, const char *path,
		   u32 *offset, const struct btf_type **type);

static inline bool gl2_btf_is(const struct btf_type *t, u32 kind)
{
	return t && BTF_INFO_KIND(t->info) == kind;
}

/* What follows a type: its members, parameters, enumerators or array bounds. */
static inline const void *gl2_btf_tail(const struct btf_type *t)
{
	return t + 1;
}

#endif
