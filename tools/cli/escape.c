// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "escape.h"
#include "util.h"

#define ESCAPE		"\\x%02x"
#define ESCAPE_LENGTH	4

/* Characters that steer a terminal, end a line or reorder the text around them, or are none. */
static const struct {
	u32 first, last;
} unsafe[] = {
	{ 0, 0x1f }, { 0x7f, 0x9f }, { 0x61c, 0x61c }, { 0x200e, 0x200f }, { 0x2028, 0x202e },
	{ 0x2066, 0x2069 }, { 0xd800, 0xdfff }, { 0x110000, ~0U },
};

/* The length of the UTF-8 character at @text, or 0 if it is invalid or unsafe. */
static int safe_length(const unsigned char *text)
{
	static const u32 least[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	int length = *text < 0x80 ? 1 : *text < 0xc0 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 :
		     *text < 0xf8 ? 4 : 0;
	u32 code = *text & (0xff >> length);

	for (int i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	for (int i = 0; i < ARRAY_SIZE(unsafe); i++)
		if (code >= unsafe[i].first && code <= unsafe[i].last)
			return 0;
	return code >= least[length] ? length : 0;
}

/*
 * A copy to free(), which is valid UTF-8 and has \xNN for each byte of anything unsafe.
 * Our own labels are in brackets, so a name cannot begin with one.
 */
char *escape_name(const char *name)
{
	char *escaped = alloc_or_die(malloc(ESCAPE_LENGTH * strlen(name) + 1)), *to = escaped;

	for (const unsigned char *c = (const unsigned char *)name; *c;) {
		int length = to == escaped && *c == '[' ? 0 : safe_length(c);

		if (length)
			to = mempcpy(to, c, length);
		else
			to += sprintf(to, ESCAPE, *c);
		c += length ?: 1;
	}
	*to = '\0';
	return alloc_or_die(realloc(escaped, to - escaped + 1));
}

/*
 * Print a name as a frame of a folded stack.  There, ';' ends a frame, '#' can begin a
 * comment, and a last word that is a number would be read as a weight.
 */
void put_frame(FILE *out, const char *escaped)
{
	const char *space = strrchr(escaped, ' ');

	if (space && space[1 + strspn(space + 1, "0123456789.")])
		space = NULL;
	for (const char *c = escaped; *c; c++) {
		if (*c == ';' || c == space || (c == escaped && *c == '#'))
			fprintf(out, ESCAPE, *c);
		else
			fputc(*c, out);
	}
}
