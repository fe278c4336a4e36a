// SPDX-License-Identifier: GPL-2.0
/* The module's lines in the kernel's log, and amdgpu's about a reset. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "doctor.h"

#define PREFIX		"amdgpu_gl2: "
#define AMDGPU_PREFIX	"amdgpu "
/* A read of /dev/kmsg fails unless it has room for the longest record. */
#define RECORD_MAX	8192
/* A record that user space wrote has a facility, and so a higher number. */
#define LAST_KERNEL_PRIORITY	7
#define LINES_REPORTED	50

static struct {
	bool tried;
	FILE *kmsg;
	int count;
	struct line {
		u64 us;
		const char *prefix;
		char text[2 * TEXT_MAX];	/* after the prefix */
	} *line;
} kept;

static struct line *add_line(u64 us, const char *prefix)
{
	kept.line = alloc_or_die(reallocarray(kept.line, kept.count + 1, sizeof(*kept.line)));
	kept.line[kept.count] = (struct line){ .us = us, .prefix = prefix };
	return &kept.line[kept.count++];
}

static void keep(const char *record)
{
	const char *text = strchr(record, ';');
	unsigned int priority;
	struct line *line;
	u64 us;

	if (sscanf(record, "%u,%*u,%llu", &priority, &us) != 2 ||
	    priority > LAST_KERNEL_PRIORITY || !text++)
		return;

	if (starts_with(text, PREFIX)) {
		text += strlen(PREFIX);
		line = add_line(us, PREFIX);
		format_to(line->text, sizeof(line->text), "%.*s", (int)strcspn(text, "\n"), text);
	} else if (starts_with(text, AMDGPU_PREFIX) && strstr(text, ": " AMDGPU_RESET_LINE)) {
		/* Keep the address, and none of the words that vary with the kernel. */
		text += strlen(AMDGPU_PREFIX);
		line = add_line(us, AMDGPU_PREFIX);
		format_to(line->text, sizeof(line->text), "%.*s " AMDGPU_RESET_LINE,
			  (int)strcspn(text, " "), text);
	} else {
		return;
	}
	make_printable(line->text);
}

/* Read what is new, and return how many lines there have been. */
int log_length(void)
{
	static char buffer[RECORD_MAX], record[RECORD_MAX];

	if (!kept.tried) {
		int fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);

		kept.tried = true;
		kept.kmsg = fd < 0 ? NULL : alloc_or_die(fdopen(fd, "r"));
		if (kept.kmsg)
			setvbuf(kept.kmsg, buffer, _IOFBF, sizeof(buffer));
	}

	/* EPIPE says that records were overwritten before they were read. */
	while (kept.kmsg) {
		clearerr(kept.kmsg);
		errno = 0;
		if (fgets(record, sizeof(record), kept.kmsg))
			keep(record);
		else if (errno != EPIPE)
			break;
	}
	return kept.count;
}

/*
 * Find the last line about this GPU, from number @start on, that has this @opening, and
 * copy the @rest of it, unless that is NULL.  What was logged before the GPU last got a
 * PMU is about an earlier load of the module.
 */
bool log_find(const struct report *report, int start, const char *opening, char *rest)
{
	char about[TEXT_MAX];

	format_to(about, sizeof(about), "%s: ", report->address);
	for (int i = log_length() - 1; i >= start; i--) {
		const char *text = kept.line[i].text;

		if (!starts_with(text, about))
			continue;
		text += strlen(about);
		if (starts_with(strchrnul(text, ' '), " is amdgpu_gl2_"))
			break;
		if (!starts_with(text, opening))
			continue;
		if (rest)
			format_to(rest, TEXT_MAX, "%s", text + strlen(opening));
		return true;
	}
	return false;
}

/* A line can name the tree that the module was built in, and so its owner. */
static void add_without_paths(char *to, size_t size, const char *text)
{
	while (*text) {
		int length = strcspn(text, " ");
		const char *name = memrchr(text, '/', length);

		if (*text == '/' && !starts_with(text, "/sys/") && !starts_with(text, "/usr/src/"))
			append_to(to, size, "...%.*s", (int)(text + length - name), name);
		else
			append_to(to, size, "%.*s", length, text);
		text += length;
		if (*text)
			append_to(to, size, "%c", *text++);
	}
}

/* The latest lines; null if this user may not read the log. */
void log_add_json(struct json_object *to, const char *key)
{
	int count = log_length();
	struct json_object *array;
	char text[3 * TEXT_MAX];

	if (!kept.kmsg)
		return json_add_string(to, key, NULL);

	array = json_add_array(to, key);
	for (int i = count > LINES_REPORTED ? count - LINES_REPORTED : 0; i < count; i++) {
		format_to(text, sizeof(text), "[%.6f] %s", kept.line[i].us / 1e6,
			  kept.line[i].prefix);
		add_without_paths(text, sizeof(text), kept.line[i].text);
		json_add_string(array, NULL, text);
	}
}
