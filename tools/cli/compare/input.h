/* SPDX-License-Identifier: GPL-2.0 */
/* The objects that stat --json wrote, out of a file that may hold other text too. */
#ifndef INPUT_H
#define INPUT_H

#include "json.h"

struct input {
	const char *name;	/* safe to print */
	long line;		/* on which the last object began */
	long skipped, first_skipped;	/* lines that stat --json did not write */

	/* The rest is private. */
	int fd;
	bool ended;
	char *buffer;
	size_t size, start, end;	/* the text from @start to @end is yet to be used */
	long next_line, last_skipped;
	const char *other_format;	/* what the skipped text seems to be; or NULL */
	struct json_tokener *tokener;
};

void input_open(struct input *in, const char *path, const char *name);
struct json_object *input_next(struct input *in);
void input_close(struct input *in);

void __printf(2, 3) __noreturn input_refuse(const struct input *in, const char *fmt, ...);
void __noreturn input_refuse_all(const struct input *in);

#endif
