// SPDX-License-Identifier: GPL-2.0
/*
 * The list and the URIs are laid out as in ROCR-Runtime's loader/executable.cpp and
 * amd_hsa_loader.cpp.  Nothing here comes from the command's reader of them.
 */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime.h"

struct r_debug _amdgpu_r_debug = { .r_version = 10 };
static struct link_map *last;

/* @delta is the address of the first segment on the GPU, less its address in the ELF. */
struct link_map *runtime_list(unsigned long delta, const char *uri)
{
	struct link_map *map = malloc(sizeof(*map));

	*map = (struct link_map){ .l_addr = delta, .l_name = strdup(uri), .l_prev = last };
	*(last ? &last->l_next : &_amdgpu_r_debug.r_map) = map;
	last = map;
	return map;
}

/* A @size of 0 means the whole file, which has no range in its URI. */
struct link_map *runtime_list_file(unsigned long delta, const char *path, size_t offset,
				   size_t size)
{
	char uri[3 * strlen(path) + 80], *end = stpcpy(uri, "file://");

	for (const unsigned char *c = (const unsigned char *)path; *c; c++)
		end += sprintf(end, isalnum(*c) || strchr("/-_.~", *c) ? "%c" : "%%%02X", *c);
	if (size)
		sprintf(end, "#offset=%zu&size=%zu", offset, size);
	return runtime_list(delta, uri);
}

struct link_map *runtime_list_memory(unsigned long delta, const void *image, size_t size)
{
	char uri[80];

	sprintf(uri, "memory://%d#offset=%p&size=%zu", getpid(), image, size);
	return runtime_list(delta, uri);
}

void runtime_unlist(struct link_map *map)
{
	*(map->l_prev ? &map->l_prev->l_next : &_amdgpu_r_debug.r_map) = map->l_next;
	*(map->l_next ? &map->l_next->l_prev : &last) = map->l_prev;
	free(map->l_name);
	memset(map, 0, sizeof(*map));
}
