// SPDX-License-Identifier: GPL-2.0
/* libFuzzer's entry for what a profiled process controls: code objects, URIs and RADV's log. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "code_object.h"
#include "radv.h"
#include "uri.h"

int fuzz_one(const char *data, size_t size) __asm__("LLVMFuzzerTestOneInput");

static void try_code_object(char *image, size_t size)
{
	struct code_object object;

	code_object_parse(&object, image, size);
	for (size_t i = 0; i < object.nr_functions; i++) {
		const struct function *function = &object.functions[i];
		struct span span = function->span, same = object.span;

		assert(object.span.start <= span.start && span.start <= span.end &&
		       span.end <= object.span.end);
		assert(function->offset + (span.end - span.start) <= size);
		assert(strlen(object.names + function->name));
		if (span.start < span.end)
			assert(code_object_find(&object, span.end - 1, &same) == function &&
			       !memcmp(&same, &span, sizeof(span)));
	}
	code_object_free(&object);
}

int fuzz_one(const char *data, size_t size)
{
	char *image = memcpy(malloc(size), data, size), *text = strndup(data, size);
	struct radv_shader shader;
	struct uri uri;

	try_code_object(image, size);
	if (uri_parse(text, &uri))
		assert(uri.in_memory ? uri.size : strlen(uri.path));
	if (radv_parse_line(text, &shader))
		assert(span_has(shader.span, shader.span.start & PC_MASK) && strlen(shader.stage));
	free(image);
	free(text);
	return 0;
}
