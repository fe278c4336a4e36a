// SPDX-License-Identifier: GPL-2.0
/*
 * A bounds-checked reader for split BTF.  The kernel's own exports too little
 * to look up a member by name.  Whatever the input, time and memory are linear
 * in its size.  This file also builds in user space.
 */
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "binding/btf.h"

#define MAX_TYPEDEF_CHAIN	32
#define MAX_ANONYMOUS_DEPTH	8
#define VISITS_PER_BYTE		8

/* Bytes that follow @t, or -EINVAL for a kind that we could not step over. */
static long tail_size(const struct btf_type *t)
{
	long n = BTF_INFO_VLEN(t->info);

	switch (BTF_INFO_KIND(t->info)) {
	case BTF_KIND_PTR:
	case BTF_KIND_FWD:
	case BTF_KIND_TYPEDEF:
	case BTF_KIND_VOLATILE:
	case BTF_KIND_CONST:
	case BTF_KIND_RESTRICT:
	case BTF_KIND_FUNC:
	case BTF_KIND_FLOAT:
	case BTF_KIND_TYPE_TAG:
		return 0;
	case BTF_KIND_INT:
	case BTF_KIND_VAR:
	case BTF_KIND_DECL_TAG:
		return sizeof(u32);
	case BTF_KIND_ARRAY:
		return sizeof(struct btf_array);
	case BTF_KIND_STRUCT:
	case BTF_KIND_UNION:
		return n * sizeof(struct btf_member);
	case BTF_KIND_ENUM:
		return n * sizeof(struct btf_enum);
	case BTF_KIND_ENUM64:
		return n * sizeof(struct btf_enum64);
	case BTF_KIND_FUNC_PROTO:
		return n * sizeof(struct btf_param);
	case BTF_KIND_DATASEC:
		return n * sizeof(struct btf_var_secinfo);
	default:
		return -EINVAL;
	}
}

static int index_types(struct gl2_btf *btf, u32 len)
{
	u32 at = 0;

	btf->offsets = kvmalloc_array(len / sizeof(struct btf_type) + 1, sizeof(u32), GFP_KERNEL);
	if (!btf->offsets)
		return -ENOMEM;

	while (len - at >= sizeof(struct btf_type)) {
		long tail = tail_size((const struct btf_type *)(btf->types + at));

		if (tail < 0 || tail > (long)(len - at - sizeof(struct btf_type)))
			break;
		btf->offsets[btf->end_id++ - btf->first_id] = at;
		at += sizeof(struct btf_type) + tail;
	}
	if (at == len)
		return 0;

	gl2_btf_close(btf);
	return -EINVAL;
}

/**
 * gl2_btf_open() - check and index a blob
 * @btf: filled in
 * @data: the blob, aligned to 4 bytes; it must outlive @btf
 * @size: its size
 * @base: the blob that it continues, or NULL
 *
 * Return: 0, -EINVAL if it is malformed, or -ENOMEM.
 */
int gl2_btf_open(struct gl2_btf *btf, const void *data, size_t size, const struct gl2_btf *base)
{
	const struct btf_header *h = data;
	u64 types, strings;

	memset(btf, 0, sizeof(*btf));
	if (size < offsetofend(struct btf_header, str_len) || h->magic != BTF_MAGIC ||
	    h->version != BTF_VERSION || h->hdr_len < offsetofend(struct btf_header, str_len))
		return -EINVAL;

	types = (u64)h->hdr_len + h->type_off;
	strings = (u64)h->hdr_len + h->str_off;
	if (types % sizeof(u32) || types + h->type_len > size || strings + h->str_len > size)
		return -EINVAL;

	btf->base = base;
	btf->types = (const u8 *)data + types;
	btf->strings = (const char *)data + strings;
	btf->strings_len = h->str_len;
	if (h->str_len && btf->strings[h->str_len - 1])
		return -EINVAL;

	btf->first_id = base ? base->end_id : 1;
	btf->end_id = btf->first_id;
	btf->budget = (u64)size * VISITS_PER_BYTE;
	return index_types(btf, h->type_len);
}

void gl2_btf_close(struct gl2_btf *btf)
{
	kvfree(btf->offsets);
	btf->offsets = NULL;
}

static const struct btf_type *type_by_id(const struct gl2_btf *btf, u32 id)
{
	if (id < btf->first_id && btf->base)
		btf = btf->base;
	if (id < btf->first_id || id >= btf->end_id)
		return NULL;
	return (const struct btf_type *)(btf->types + btf->offsets[id - btf->first_id]);
}

static const char *string_at(const struct gl2_btf *btf, u32 off)
{
	if (btf->base) {
		if (off < btf->base->strings_len)
			return btf->base->strings + off;
		off -= btf->base->strings_len;
	}
	return off < btf->strings_len ? btf->strings + off : "";
}

bool gl2_btf_named(const struct gl2_btf *btf, u32 name_off, const char *name)
{
	return !strcmp(string_at(btf, name_off), name);
}

/* Type @id without its typedefs and qualifiers; NULL for void or a bad number. */
const struct btf_type *gl2_btf_type(const struct gl2_btf *btf, u32 id)
{
	int i;

	for (i = 0; i < MAX_TYPEDEF_CHAIN; i++) {
		const struct btf_type *t = type_by_id(btf, id);

		if (!gl2_btf_is(t, BTF_KIND_TYPEDEF) && !gl2_btf_is(t, BTF_KIND_CONST) &&
		    !gl2_btf_is(t, BTF_KIND_VOLATILE) && !gl2_btf_is(t, BTF_KIND_RESTRICT) &&
		    !gl2_btf_is(t, BTF_KIND_TYPE_TAG))
			return t;
		id = t->type;
	}
	return NULL;
}

/* The next type after *@id (0 to begin) with this kind and name, leaving out the base. */
const struct btf_type *gl2_btf_next(const struct gl2_btf *btf, u32 *id, u32 kind, const char *name)
{
	for (*id = *id ? *id + 1 : btf->first_id; *id < btf->end_id; ++*id) {
		const struct btf_type *t = type_by_id(btf, *id);

		if (gl2_btf_is(t, kind) && gl2_btf_named(btf, t->name_off, name))
			return t;
	}
	return NULL;
}

/* Is @t a pointer to struct @name, be that defined or only declared? */
bool gl2_btf_points_to(const struct gl2_btf *btf, const struct btf_type *t, const char *name)
{
	if (!gl2_btf_is(t, BTF_KIND_PTR))
		return false;
	t = gl2_btf_type(btf, t->type);
	return (gl2_btf_is(t, BTF_KIND_STRUCT) || gl2_btf_is(t, BTF_KIND_FWD)) &&
	       gl2_btf_named(btf, t->name_off, name);
}

/* Find a member of *@t, in anonymous members too.  Adds to *@bits and moves *@t to its type. */
static int find_member(struct gl2_btf *btf, const struct btf_type **t, const char *name,
		       size_t len, u64 *bits, int depth)
{
	const struct btf_type *owner = *t;
	const struct btf_member *m;
	u32 i;

	if (!gl2_btf_is(owner, BTF_KIND_STRUCT) && !gl2_btf_is(owner, BTF_KIND_UNION))
		return -ENOENT;
	if (depth > MAX_ANONYMOUS_DEPTH)
		return -EINVAL;

	for (i = 0, m = gl2_btf_tail(owner); i < BTF_INFO_VLEN(owner->info); i++, m++) {
		const char *s = string_at(btf, m->name_off);
		int err;

		if (!btf->budget)
			return -EINVAL;
		btf->budget--;

		if (*s && (strncmp(s, name, len) || s[len]))
			continue;
		*t = gl2_btf_type(btf, m->type);
		err = *s ? 0 : find_member(btf, t, name, len, bits, depth + 1);
		if (err == -ENOENT)
			continue;
		if (BTF_INFO_KFLAG(owner->info) && BTF_MEMBER_BITFIELD_SIZE(m->offset))
			return -EINVAL;
		*bits += m->offset;
		return err;
	}
	return -ENOENT;
}

/**
 * gl2_btf_member() - look up a member, as offsetof() would
 * @btf: the blob
 * @owner: a struct
 * @path: member names joined by dots
 * @offset: set to the member's offset in bytes
 * @type: set to its type, without typedefs and qualifiers
 *
 * Return: 0, -ENOENT if there is none, or -EINVAL for a bit field or malformed BTF.
 */
int gl2_btf_member(struct gl2_btf *btf, const struct btf_type *owner, const char *path,
		   u32 *offset, const struct btf_type **type)
{
	u64 bits = 0;

	*type = owner;
	while (*path) {
		size_t len = strcspn(path, ".");
		int err = find_member(btf, type, path, len, &bits, 0);

		if (err)
			return err;
		path += len + !!path[len];
	}
	if (!*type || bits % 8 || bits / 8 >= owner->size)
		return -EINVAL;
	*offset = bits / 8;
	return 0;
}
