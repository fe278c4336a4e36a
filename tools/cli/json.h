/* SPDX-License-Identifier: GPL-2.0 */
/* Short ways to build and print json-c objects. */
#ifndef JSON_H
#define JSON_H

#include <json-c/json.h>

#include "util.h"

struct json_object *json_new(void);
struct json_object *json_add_object(struct json_object *to, const char *key);
struct json_object *json_add_array(struct json_object *to, const char *key);
void json_add_string(struct json_object *to, const char *key, const char *text);
void json_add_integer(struct json_object *to, const char *key, long long number);
void json_add_count(struct json_object *to, const char *key, u64 count);
void json_add_real(struct json_object *to, const char *key, double number);
void json_add_bool(struct json_object *to, const char *key, bool truth);
void json_print(FILE *out, struct json_object *object, bool pretty);

#endif
