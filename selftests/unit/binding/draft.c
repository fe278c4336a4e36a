// SPDX-License-Identifier: GPL-2.0
/* Write split BTF, as the kernel's Documentation/bpf/btf.rst specifies it. */
#include <assert.h>

#include "draft.h"

#define SECTION_MAX	(256 << 10)

struct section {
	u32 size;
	char data[SECTION_MAX];
};

struct writer {
	const struct section *base_strings;
	struct section types, strings;
};

void draft_init(struct draft *d)
{
	d->last = 0;
	d->last_in_kernel = 0;
	d->types_last = false;
}

u32 draft_add(struct draft *d, u32 kind, const char *name, u32 size_or_type)
{
	assert(d->last + 1 < DRAFT_TYPES);
	d->type[++d->last] = (struct draft_type){ kind, name, .size = size_or_type };
	return d->last;
}

u32 draft_int(struct draft *d, const char *name, u32 size)
{
	u32 id = draft_add(d, BTF_KIND_INT, name, size);

	d->type[id].count = 8 * size;
	return id;
}

u32 draft_pointer(struct draft *d, u32 type)
{
	return draft_add(d, BTF_KIND_PTR, NULL, type);
}

u32 draft_array(struct draft *d, u32 type, u32 count)
{
	u32 id = draft_add(d, BTF_KIND_ARRAY, NULL, type);

	d->type[id].count = count;
	return id;
}

void draft_item(struct draft *d, u32 id, const char *name, u32 type, u32 value)
{
	struct draft_type *t = &d->type[id];

	assert(t->items < DRAFT_ITEMS);
	t->item[t->items++] = (struct draft_item){ name, type, value };
}

u32 draft_copy(struct draft *d, u32 id)
{
	u32 copy = draft_add(d, 0, NULL, 0);

	d->type[copy] = d->type[id];
	return copy;
}

/* One type named "sample" of each kind, in order, with three items if the kind has items. */
void draft_every_kind(struct draft *d)
{
	for (u32 kind = BTF_KIND_INT; kind <= BTF_KIND_ENUM64; kind++) {
		u32 id = draft_add(d, kind, "sample", 1);

		if (kind == BTF_KIND_STRUCT || kind == BTF_KIND_UNION || kind == BTF_KIND_ENUM ||
		    kind == BTF_KIND_ENUM64 || kind == BTF_KIND_FUNC_PROTO ||
		    kind == BTF_KIND_DATASEC)
			for (int i = 0; i < 3; i++)
				draft_item(d, id, "item", 1, 0);
		/* A function's item count is its linkage, and nothing follows. */
		if (kind == BTF_KIND_FUNC)
			d->type[id].items = BTF_FUNC_GLOBAL;
	}
}

u32 draft_find(const struct draft *d, u32 kind, const char *name)
{
	for (u32 id = 1; id <= d->last; id++)
		if (d->type[id].kind == kind && !strcmp(d->type[id].name ?: "", name))
			return id;
	abort();
}

struct draft_type *draft_resolve(struct draft *d, u32 id)
{
	while (d->type[id].kind == BTF_KIND_TYPEDEF)
		id = d->type[id].type;
	return &d->type[id];
}

/*
 * The member at a dotted @path in struct @id. The structs on the way are replaced
 * by copies, so that changing the member changes no other user of them.
 */
struct draft_item *draft_member(struct draft *d, u32 id, const char *path)
{
	size_t len = strcspn(path, ".");

	for (u32 i = 0; i < d->type[id].items; i++) {
		struct draft_item *item = &d->type[id].item[i];

		if (!item->name || strncmp(item->name, path, len) || item->name[len])
			continue;
		if (!path[len])
			return item;
		item->type = draft_copy(d, draft_resolve(d, item->type) - d->type);
		return draft_member(d, item->type, path + len + 1);
	}
	abort();
}

static void append(struct section *s, const void *data, size_t size)
{
	assert(s->size + size <= SECTION_MAX);
	memcpy(s->data + s->size, data, size);
	s->size += size;
}

static void put(struct writer *w, u32 word)
{
	append(&w->types, &word, sizeof(word));
}

/* Like pahole, use the kernel's copy of a string if it has one. */
static void put_name(struct writer *w, const char *name)
{
	const struct section *base = w->base_strings;
	const char *found;
	size_t size;

	if (!name)
		return put(w, 0);
	size = strlen(name) + 1;
	found = base ? memmem(base->data, base->size, name, size) : NULL;
	if (found)
		return put(w, found - base->data);
	put(w, (base ? base->size : 0) + w->strings.size);
	append(&w->strings, name, size);
}

static void put_item(struct writer *w, u32 kind, const struct draft_item *item)
{
	switch (kind) {
	case BTF_KIND_STRUCT:
	case BTF_KIND_UNION:
		put_name(w, item->name);
		put(w, item->type);
		return put(w, item->value);
	case BTF_KIND_ENUM:
		put_name(w, item->name);
		return put(w, item->value);
	case BTF_KIND_ENUM64:
		put_name(w, item->name);
		put(w, item->value);
		return put(w, 0);
	case BTF_KIND_FUNC_PROTO:
		put_name(w, item->name);
		return put(w, item->type);
	case BTF_KIND_DATASEC:
		put(w, item->type);
		put(w, item->value);
		return put(w, 0);
	}
}

static void put_type(struct writer *w, const struct draft_type *t)
{
	put_name(w, t->name);
	put(w, (u32)t->kflag << 31 | t->kind << 24 | t->items);
	put(w, t->kind == BTF_KIND_ARRAY ? 0 : t->size);

	if (t->kind == BTF_KIND_ARRAY) {
		put(w, t->type);
		put(w, 1);		/* the type of its index */
	}
	if (t->kind == BTF_KIND_ARRAY || t->kind == BTF_KIND_INT || t->kind == BTF_KIND_VAR ||
	    t->kind == BTF_KIND_DECL_TAG)
		put(w, t->count);
	for (u32 i = 0; i < t->items; i++)
		put_item(w, t->kind, &t->item[i]);
}

static struct gl2_blob emit(struct writer *w, const struct draft *d, u32 first, u32 last)
{
	struct btf_header h = { .magic = BTF_MAGIC, .version = 1, .hdr_len = sizeof(h) };
	struct gl2_blob blob;

	w->types.size = 0;
	w->strings.size = 0;
	if (!w->base_strings)
		append(&w->strings, "", 1);
	for (u32 id = first; id <= last; id++)
		put_type(w, &d->type[id]);

	h.type_len = w->types.size;
	h.str_len = w->strings.size;
	if (d->types_last)
		h.type_off = (h.str_len + 3) & ~3;
	else
		h.str_off = h.type_len;

	blob.size = sizeof(h) + max(h.type_off + h.type_len, h.str_off + h.str_len);
	blob.data = calloc(1, blob.size);
	assert(blob.data);
	memcpy(blob.data, &h, sizeof(h));
	memcpy(blob.data + sizeof(h) + h.type_off, w->types.data, h.type_len);
	memcpy(blob.data + sizeof(h) + h.str_off, w->strings.data, h.str_len);
	return blob;
}

struct blobs draft_emit(const struct draft *d)
{
	static struct writer kernel, module = { .base_strings = &kernel.strings };
	struct blobs blobs;

	blobs.kernel = emit(&kernel, d, 1, d->last_in_kernel);
	blobs.module = emit(&module, d, d->last_in_kernel + 1, d->last);
	return blobs;
}

void blobs_free(struct blobs *blobs)
{
	free(blobs->kernel.data);
	free(blobs->module.data);
}
