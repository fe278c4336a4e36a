// SPDX-License-Identifier: GPL-2.0
/*
 * Every "{" outside an object is tried as the start of one.  So it does not matter how the
 * objects are laid out, whether they are in an array, or what the measured program printed
 * between them.  Only one object is in memory at a time.
 */
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "input.h"
#include "process.h"

#define READ_SIZE	65536
#define MAX_OBJECT_MIB	64
/* White space, an array's punctuation, the separator of jq --seq, and a byte order mark's bytes. */
#define PADDING		" \t\r\n[],\x1e\ufeff"

void input_refuse(const struct input *in, const char *fmt, ...)
{
	char text[TEXT_MAX];
	va_list args;

	va_start(args, fmt);
	vsnprintf(text, sizeof(text), fmt, args);
	va_end(args);
	die("%s:%ld: %s", in->name, in->line, text);
}

/* For a file in which there was no object of stat's. */
void input_refuse_all(const struct input *in)
{
	if (!in->skipped)
		die("%s is empty; did stat fail?", in->name);
	die("%s:%ld: this is %s; compare reads what 'amdgpu-gl2 stat --json' writes", in->name,
	    in->first_skipped, in->other_format ?: "no result of stat's, nor is any later line");
}

/* A @path of "-" is standard input. */
void input_open(struct input *in, const char *path, const char *name)
{
	*in = (struct input){ .name = name, .next_line = 1 };
	in->fd = strcmp(path, "-") ? open_as_user(path, O_RDONLY) : dup(STDIN_FILENO);
	if (in->fd < 0)
		die("cannot read %s: %m", name);
	/* It is not strict, because json-c 0.18 would then refuse any text that is not ASCII. */
	in->tokener = alloc_or_die(json_tokener_new());
}

void input_close(struct input *in)
{
	json_tokener_free(in->tokener);
	free(in->buffer);
	close(in->fd);
}

static const char *unused(const struct input *in)
{
	return in->buffer + in->start;
}

static void consume(struct input *in, size_t length)
{
	const char *end = unused(in) + length;

	for (const char *c = unused(in); (c = memchr(c, '\n', end - c)); c++)
		in->next_line++;
	in->start += length;
}

/* Add to the unused text, which a NUL follows.  Returns false at the end of the file. */
static bool read_more(struct input *in)
{
	ssize_t got;

	if (in->ended)
		return false;
	if (in->start)
		memmove(in->buffer, unused(in), in->end - in->start);
	in->end -= in->start;
	in->start = 0;
	if (in->size <= in->end + READ_SIZE) {
		in->size = 2 * (in->end + READ_SIZE);
		in->buffer = alloc_or_die(realloc(in->buffer, in->size));
	}

	got = read(in->fd, in->buffer + in->end, READ_SIZE);
	if (got < 0)
		die("cannot read %s: %m", in->name);
	in->buffer[in->end + got] = '\0';
	if (memchr(in->buffer + in->end, '\0', got)) {
		consume(in, strlen(in->buffer));
		in->line = in->next_line;
		input_refuse(in, "this is UTF-16, compressed or not text; save it as plain UTF-8");
	}
	in->end += got;
	in->ended = !got;
	return got;
}

static bool holds(const char *text, size_t length, const char *part)
{
	return memmem(text, length, part, strlen(part));
}

/* Text that has one of stat's keys is a damaged result, which must not be skipped. */
static bool has_our_key(const char *text, size_t length)
{
	static const char *const keys[] = {
		"\"time_ns\"", "\"pci_address\"", "\"select_map\"", "\"enabled_ns\"", "\"lost_ns\"",
	};

	for (int i = 0; i < ARRAY_SIZE(keys); i++)
		if (holds(text, length, keys[i]))
			return true;
	return holds(text, length, "},\"events\":");
}

static void note_skipped(struct input *in, const char *format)
{
	in->first_skipped = in->first_skipped ?: in->line;
	in->skipped += in->last_skipped != in->line;
	in->last_skipped = in->line;
	in->other_format = in->other_format ?: format;
}

/* How much of the unused text comes before one of @stops.  Very long text comes in parts. */
static size_t length_before(struct input *in, const char *stops)
{
	size_t length = 0;

	do {
		length += strcspn(unused(in) + length, stops);
	} while (!unused(in)[length] && length < READ_SIZE && read_more(in));
	return length;
}

/* Pass the text up to the next "{" or the next line. */
static void skip_text(struct input *in)
{
	size_t length = length_before(in, "{\n"), padding = strspn(unused(in), PADDING);
	const char *text = unused(in);

	if (padding < length) {
		text += padding;
		if (has_our_key(text, length - padding))
			input_refuse(in, "this is part of a result, whose start is missing");
		note_skipped(in, starts_with(text, "time_ns,") ? "CSV" :
				 starts_with(text, "GPU ") ? "a report for people" : NULL);
		/* A result can be commented out. */
		if (text[0] == '#' && text[1 + strspn(text + 1, " \t")] == '{')
			length = length_before(in, "\n");
	}
	consume(in, length + (unused(in)[length] == '\n'));
}

static bool has(struct json_object *object, const char *key)
{
	return json_object_object_get_ex(object, key, NULL);
}

static bool is_ours(struct json_object *o)
{
	if (has(o, "metrics") || has(o, "events"))
		return has(o, "pci_address") || has(o, "chip") || has(o, "enabled_ns");
	return has(o, "select_map") && has(o, "time_ns");
}

static void __noreturn refuse_damaged(struct input *in, size_t length)
{
	enum json_tokener_error error = json_tokener_get_error(in->tokener);
	char place[WORD_MAX * 2] = "";

	if (error == json_tokener_continue)
		input_refuse(in, "the file ends within this result; remove it to read the rest");
	consume(in, length);
	if (in->next_line != in->line)
		format_to(place, sizeof(place), "on line %ld", in->next_line);
	else
		format_to(place, sizeof(place), "at its byte %zu", length + 1);
	input_refuse(in, "this result is not valid JSON %s (%s); %s", place,
		     json_tokener_error_desc(error),
		     "was it cut short, or did a program print into it? stat -o FILE prevents that");
}

/* The unused text begins with "{".  Returns NULL if that began no object of stat's. */
static struct json_object *take_object(struct input *in)
{
	struct json_object *object;
	size_t length = 0;
	bool unfinished;

	json_tokener_reset(in->tokener);
	do {
		/* Given more than a line, json-c would take a "/" on the next for a comment. */
		const char *text = unused(in) + length, *end = strchrnul(text, '\n');

		object = json_tokener_parse_ex(in->tokener, text, end - text + !!*end);
		length += json_tokener_get_parse_end(in->tokener);
		unfinished = json_tokener_get_error(in->tokener) == json_tokener_continue;
		if (length > (size_t)MAX_OBJECT_MIB << 20)
			input_refuse(in, "this is over %d MiB, the limit for one result",
				     MAX_OBJECT_MIB);
	} while (unfinished && (unused(in)[length] || read_more(in)));

	if (!object && (unfinished || has_our_key(unused(in), length)))
		refuse_damaged(in, length);
	consume(in, length);
	if (object && is_ours(object))
		return object;

	note_skipped(in, has(object, "traceEvents") ? "a trace" :
			 has(object, "wave_ns") ? "a profile" : NULL);
	json_object_put(object);
	return NULL;
}

/* Returns an object for the caller to put, or NULL at the end of the file. */
struct json_object *input_next(struct input *in)
{
	struct json_object *object = NULL;

	while (!object && (in->start < in->end || read_more(in))) {
		in->line = in->next_line;
		if (*unused(in) == '{')
			object = take_object(in);
		else
			skip_text(in);
	}
	return object;
}
