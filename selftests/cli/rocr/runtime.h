/* SPDX-License-Identifier: GPL-2.0 */
/* The part of ROCr that lists code objects for debuggers.  It is built as libhsa-runtime64.so.1. */
#ifndef RUNTIME_H
#define RUNTIME_H

#include <link.h>

struct link_map *runtime_list(unsigned long delta, const char *uri);
struct link_map *runtime_list_file(unsigned long delta, const char *path, size_t offset,
				   size_t size);
struct link_map *runtime_list_memory(unsigned long delta, const void *image, size_t size);
void runtime_unlist(struct link_map *map);

#endif
