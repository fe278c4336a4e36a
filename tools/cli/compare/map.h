/* SPDX-License-Identifier: GPL-2.0 */
/* Pointers by name.  A json-c object serves as the hash table, and NULL is an empty one. */
#ifndef MAP_H
#define MAP_H

#include "json.h"

static inline void *map_get(struct json_object *map, const char *key)
{
	return json_object_get_userdata(json_object_object_get(map, key));
}

/* Not json_new(): its hash crowds names that differ only in their last digits. */
static inline void map_put(struct json_object **map, const char *key, void *pointer)
{
	struct json_object *holder = alloc_or_die(json_object_new_boolean(true));

	json_object_set_userdata(holder, pointer, NULL);
	if (!*map)
		*map = alloc_or_die(json_object_new_object());
	if (json_object_object_add(*map, key, holder))
		die("out of memory");
}

#endif
