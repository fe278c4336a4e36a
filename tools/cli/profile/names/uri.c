// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "uri.h"

static bool skip(const char **text, const char *word)
{
	if (!starts_with(*text, word))
		return false;
	*text += strlen(word);
	return true;
}

/* As C writes it: ROCr gives addresses in hexadecimal, and the rest in decimal. */
static bool take_number(const char **text, u64 *number)
{
	char *end;

	if (!isdigit((unsigned char)**text))
		return false;
	errno = 0;
	*number = strtoull(*text, &end, 0);
	*text = end;
	return !errno;
}

static bool take_path(const char **text, char path[PATH_MAX])
{
	const char *at = *text;
	int length = 0;

	for (; *at && *at != '#' && *at != '?'; at++) {
		char byte = *at;

		if (byte == '%') {
			if (!isxdigit((unsigned char)at[1]) || !isxdigit((unsigned char)at[2]))
				return false;
			byte = strtol((char[]){ at[1], at[2], '\0' }, NULL, 16);
			at += 2;
		}
		if (!byte || length == PATH_MAX - 1)
			return false;
		path[length++] = byte;
	}
	path[length] = '\0';
	*text = at;
	return length;
}

/* The process ID in a memory URI is ignored: the memory is always that of the list's owner. */
bool uri_parse(const char *text, struct uri *uri)
{
	u64 pid;

	*uri = (struct uri){ .in_memory = skip(&text, "memory://") };
	if (uri->in_memory ? !take_number(&text, &pid) :
			     !skip(&text, "file://") || !take_path(&text, uri->path))
		return false;
	if (!*text)
		return !uri->in_memory;
	return (skip(&text, "#") || skip(&text, "?")) &&
	       skip(&text, "offset=") && take_number(&text, &uri->offset) &&
	       skip(&text, "&size=") && take_number(&text, &uri->size) && uri->size && !*text;
}
