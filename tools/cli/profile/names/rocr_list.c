// SPDX-License-Identifier: GPL-2.0
/*
 * libhsa-runtime64.so exports _amdgpu_r_debug, a struct r_debug like the dynamic linker's.
 * ROCr's loader/executable.cpp appends a struct link_map for each code object, with the URI as
 * its name, and zeroes one that it removes.  It takes no lock that we could: the list may change
 * while we walk it.
 */
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "rocr_list.h"
#include "uri.h"

#define LIBRARY		"/libhsa-runtime64"
#define SYMBOL		"_amdgpu_r_debug"
#define MAX_SEGMENTS	32
#define MAX_TAGS	128
#define MAX_EXPORTS	16384
#define USUAL_URI_BYTES	256

struct search {
	struct rocr_lists *lists;
	const struct target *target;
};

/* The address of the dynamic section of the shared library at @base, or 0. */
static u64 find_dynamic(const struct target *target, u64 base)
{
	Elf64_Phdr segments[MAX_SEGMENTS];
	Elf64_Ehdr header;

	if (!target_read(target, base, &header, sizeof(header)) ||
	    memcmp(header.e_ident, ELFMAG, SELFMAG) || header.e_phnum > MAX_SEGMENTS ||
	    !target_read(target, base + header.e_phoff, segments,
			 header.e_phnum * sizeof(*segments)))
		return 0;
	for (int i = 0; i < header.e_phnum; i++)
		if (segments[i].p_type == PT_DYNAMIC)
			return base + segments[i].p_vaddr;
	return 0;
}

/* glibc relocates these addresses in place, and musl does not. */
static u64 find_table(const Elf64_Dyn *tags, Elf64_Sxword tag, u64 base)
{
	for (int i = 0; i < MAX_TAGS && tags[i].d_tag != DT_NULL; i++)
		if (tags[i].d_tag == tag)
			return tags[i].d_un.d_ptr + (tags[i].d_un.d_ptr < base ? base : 0);
	return 0;
}

/* Look in memory and not in the file, which an upgrade may have replaced.  Returns 0 if absent. */
static u64 find_symbol(const struct target *target, u64 base)
{
	u64 dynamic = find_dynamic(target, base), symbols, names;
	Elf64_Dyn tags[MAX_TAGS] = {};
	char name[sizeof(SYMBOL)];
	Elf64_Sym symbol;

	target_read_some(target, dynamic, tags, sizeof(tags));
	symbols = find_table(tags, DT_SYMTAB, base);
	names = find_table(tags, DT_STRTAB, base);
	for (int i = 0; i < MAX_EXPORTS; i++) {
		if (!target_read(target, symbols + i * sizeof(symbol), &symbol, sizeof(symbol)))
			break;
		if (ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT && symbol.st_shndx != SHN_UNDEF &&
		    target_read(target, names + symbol.st_name, name, sizeof(name)) &&
		    !memcmp(name, SYMBOL, sizeof(name)))
			return base + symbol.st_value;
	}
	return 0;
}

static void try_mapping(void *argument, u64 start, u64 offset, const char *path)
{
	const struct search *search = argument;
	struct rocr_lists *lists = search->lists;
	u64 address;

	if (offset || !starts_with(strrchr(path, '/'), LIBRARY) || lists->count == MAX_RUNTIMES)
		return;
	address = find_symbol(search->target, start);
	if (address)
		lists->addresses[lists->count++] = address;
}

static bool read_uri(const struct target *target, u64 address, char uri[URI_BYTES])
{
	return memchr(uri, '\0', target_read_some(target, address, uri, USUAL_URI_BYTES)) ||
	       memchr(uri, '\0', target_read_some(target, address, uri, URI_BYTES));
}

static const char *walk(const struct target *target, u64 address, entry_fn *fn, void *argument)
{
	static const char broken[] = "ROCr's list of code objects is damaged, or was changing";
	char uri[URI_BYTES];
	struct rocr_entry entry = { .uri = uri };
	struct r_debug debug;
	struct link_map map;
	u64 previous = 0;
	int count = 0;

	if (!target_read(target, address, &debug, sizeof(debug)))
		return broken;
	for (entry.node = (u64)debug.r_map; entry.node; entry.node = (u64)map.l_next) {
		if (count++ == MAX_LISTED)
			return "ROCr lists over 16384 code objects, and the rest are not read";
		/* Where a list loops, some entry is reached from two others. */
		if (!target_read(target, entry.node, &map, sizeof(map)) ||
		    (u64)map.l_prev != previous || !read_uri(target, (u64)map.l_name, uri))
			return broken;
		entry.delta = map.l_addr;
		fn(argument, &entry);
		previous = entry.node;
	}
	return NULL;
}

/* Call @fn for each entry, oldest first.  Returns NULL, or why some were not reached. */
const char *rocr_each_entry(struct rocr_lists *lists, const struct target *target, entry_fn *fn,
			    void *argument)
{
	const char *why = NULL;

	if (!lists->count && now_ns() >= lists->search_at) {
		target_each_mapping(target, try_mapping, &(struct search){ lists, target });
		lists->search_at = now_ns() + SEARCH_NS;
	}
	for (int i = 0; i < lists->count; i++)
		why = walk(target, lists->addresses[i], fn, argument) ?: why;
	return why;
}
