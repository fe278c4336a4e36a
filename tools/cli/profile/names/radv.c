// SPDX-License-Identifier: GPL-2.0
/*
 * Mesa's radv_pipeline.c writes and flushes a line for each shader of each new pipeline, with
 * 48-bit addresses.  It logs nothing when a pipeline is destroyed.
 *
 * Every process writes to the same path and first empties the file, while their addresses are
 * much alike.  So the log is believed only if it ends where the target stopped writing, and has no
 * hole of the kind that the target leaves when it writes on after another has emptied the file.
 */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "radv.h"

#define MAX_SHADERS	(1024 * 1024)
#define FIRST_ROOM	256

static const char shared[] = "another Vulkan instance wrote to it; run one at a time";
static const char unknown_format[] = "it has a line in an unknown format";

bool radv_parse_line(const char *line, struct radv_shader *shader)
{
	struct span *span = &shader->span;
	int length = 0;

	return sscanf(line, "pipeline_hash=%16llx, VA=%16llx-%16llx, stage=%31[^\n]%n",
		      &shader->pipeline, &span->start, &span->end, shader->stage, &length) == 4 &&
	       !strcmp(line + length, "\n") && span->start < span->end && span->end <= PC_MASK + 1;
}

/* Is what we have read still in the log? */
static bool continues(const struct radv *radv, int fd)
{
	ssize_t length = strlen(radv->last_line);
	char line[RADV_LINE_BYTES];

	return pread(fd, line, length, radv->consumed - length) == length &&
	       !memcmp(line, radv->last_line, length);
}

static const char *read_lines(struct radv *radv, FILE *log, u64 size)
{
	char line[RADV_LINE_BYTES];

	while (radv->consumed < size && fgets(line, sizeof(line), log)) {
		if (radv->count == MAX_SHADERS)
			return "it has over a million shaders, and the rest are not read";
		if (radv->count == radv->room) {
			radv->room = 2 * radv->room ?: FIRST_ROOM;
			radv->shaders = alloc_or_die(reallocarray(radv->shaders, radv->room,
								  sizeof(*radv->shaders)));
		}
		if (!radv_parse_line(line, &radv->shaders[radv->count]))
			return starts_with(line, "pipeline_hash=") ? unknown_format : shared;
		radv->count++;
		radv->consumed += strlen(line);
		format_to(radv->last_line, RADV_LINE_BYTES, "%s", line);
	}
	return NULL;
}

/* Lines before a hole are another process's, so a bad line takes back all the new ones. */
static const char *read_log(struct radv *radv, int fd, u64 size)
{
	FILE *log = alloc_or_die(fdopen(dup(fd), "r"));
	struct radv before = *radv;
	const char *why;

	/* The target has made a new instance of Vulkan, which starts the log again. */
	if (size < radv->consumed) {
		radv->consumed = 0;
		*radv->last_line = '\0';
	}
	fseek(log, radv->consumed, SEEK_SET);
	why = continues(radv, fd) ? read_lines(radv, log, size) : shared;
	fclose(log);
	if (why == shared || why == unknown_format) {
		before.shaders = radv->shaders;
		before.room = radv->room;
		*radv = before;
	}
	return why;
}

/* Read the log as far as the target has written it.  Returns whether it had more shaders. */
bool radv_refresh(struct radv *radv, const struct target *target, long position,
		  char trouble[TEXT_MAX])
{
	size_t count = radv->count;
	const char *why;
	u64 size;
	int fd;

	why = target_open(target, RADV_LOG, &fd, &size);
	if (!why) {
		why = size == (u64)position ? read_log(radv, fd, size) : shared;
		close(fd);
	}
	if (why)
		format_to(trouble, TEXT_MAX, "cannot use all of " RADV_LOG ": %s", why);
	return radv->count != count;
}

/* The newest shader at @pc decides.  Its ID has no serial number, unlike that of a kernel. */
void radv_find(const struct radv *radv, u64 pc, struct find_reply *reply)
{
	const struct radv_shader *shader;
	size_t n = radv->count;

	while (n && !span_narrow(&reply->same, pc, radv->shaders[n - 1].span))
		n--;
	if (!n)
		return;
	shader = &radv->shaders[n - 1];
	reply->id = n;
	reply->address = shader->span.start;
	reply->size = shader->span.end - shader->span.start;
	/* A pipeline that was linked quickly from libraries has no hash. */
	if (shader->pipeline)
		format_to(reply->linkage_name, NAME_BYTES, "pipeline %016llx", shader->pipeline);
	else
		format_to(reply->linkage_name, NAME_BYTES, "shader at %#llx", reply->address);
	append_to(reply->linkage_name, NAME_BYTES, " (%s)", shader->stage);
	format_to(reply->object, NAME_BYTES, RADV_LOG);
}
