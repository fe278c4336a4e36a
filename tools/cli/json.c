// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "json.h"

/* The usual hash waits for the kernel's entropy, which can stall a young machine for seconds. */
struct json_object *json_new(void)
{
	json_global_set_string_hash(JSON_C_STR_HASH_PERLLIKE);
	return alloc_or_die(json_object_new_object());
}

/* With no @key, @to is an array. */
static struct json_object *add(struct json_object *to, const char *key, struct json_object *value)
{
	if (key ? json_object_object_add(to, key, value) : json_object_array_add(to, value))
		die("out of memory");
	return value;
}

struct json_object *json_add_object(struct json_object *to, const char *key)
{
	return add(to, key, json_new());
}

struct json_object *json_add_array(struct json_object *to, const char *key)
{
	return add(to, key, alloc_or_die(json_object_new_array()));
}

/* NULL is null. */
void json_add_string(struct json_object *to, const char *key, const char *text)
{
	add(to, key, text ? alloc_or_die(json_object_new_string(text)) : NULL);
}

void json_add_integer(struct json_object *to, const char *key, long long number)
{
	add(to, key, alloc_or_die(json_object_new_int64(number)));
}

void json_add_count(struct json_object *to, const char *key, u64 count)
{
	add(to, key, alloc_or_die(json_object_new_uint64(count)));
}

/* json-c would print 17 digits, the last of them noise, and NaN, which is not JSON. */
void json_add_real(struct json_object *to, const char *key, double number)
{
	char text[32];

	format_to(text, sizeof(text), "%.15g", number);
	if (!strpbrk(text, ".e"))
		append_to(text, sizeof(text), ".0");
	add(to, key,
	    isfinite(number) ? alloc_or_die(json_object_new_double_s(number, text)) : NULL);
}

void json_add_bool(struct json_object *to, const char *key, bool truth)
{
	add(to, key, alloc_or_die(json_object_new_boolean(truth)));
}

/* Print an object, with no line end, and free it. */
void json_print(FILE *out, struct json_object *object, bool pretty)
{
	int flags = JSON_C_TO_STRING_NOSLASHESCAPE;

	if (pretty)
		flags |= JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED;
	fputs(alloc_or_die((void *)json_object_to_json_string_ext(object, flags)), out);
	json_object_put(object);
}
