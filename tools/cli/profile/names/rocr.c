// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "code_object.h"
#include "rocr.h"
#include "uri.h"

#define MAX_BYTES	BIT(30)
#define MAX_OBJECTS	(2 * MAX_LISTED)
/* A refresh starts on no further object after this long.  The next one goes on. */
#define LOADING_NS	(500 * NSEC_PER_MSEC)
/* Samples of an unloaded object may still be on their way for this long. */
#define LINGER_NS	(5 * NSEC_PER_SEC)

/* A symbol's ID is its object's serial number above its index there. */
#define SERIAL_SHIFT	32

struct rocr_object {
	struct rocr_object *older;
	struct rocr_entry entry;
	u32 serial;
	u64 listed_at;		/* the last time that it may have been in the list */
	bool unloaded;
	bool hidden;		/* something unknown may have taken its place */
	bool asked;		/* its code may be wanted when the run is over */
	const char *why;	/* it has no names, or NULL */
	struct code_object code;
	void *mapping;		/* a file's pages, or a copy of the target's memory */
	size_t mapping_size;
	char *image;
	u64 bytes;
};

struct refresh {
	struct rocr *rocr;
	struct target *target;
	u64 began;
	bool changed, new_failure;
	const char *unfinished;
};

static const char too_large[] = "it would take the names over their limit of 1 GiB";

static const char *copy_memory(struct rocr_object *object, const struct target *target,
			       const struct uri *uri, u64 room)
{
	static const char unreadable[] = "that memory cannot be read";
	Elf64_Ehdr header;
	const char *why;

	if (!target_read(target, uri->offset, &header, sizeof(header)))
		return unreadable;
	why = code_object_check(&header, uri->size);
	if (why || uri->size > room)
		return why ?: too_large;
	object->mapping = mmap(NULL, uri->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			       -1, 0);
	if (object->mapping == MAP_FAILED)
		return strerror(errno);
	object->mapping_size = uri->size;
	object->image = object->mapping;
	object->bytes = uri->size;
	return target_read(target, uri->offset, object->image, uri->size) ? NULL : unreadable;
}

static const char *map_range(struct rocr_object *object, int fd, u64 file_size, struct uri *uri)
{
	u64 slack = uri->offset % getpagesize();

	uri->size = uri->size ?: file_size;
	if (!file_size || uri->offset > file_size || uri->size > file_size - uri->offset)
		return "the file is too short";
	object->mapping = mmap(NULL, slack + uri->size, PROT_READ, MAP_PRIVATE, fd,
			       uri->offset - slack);
	if (object->mapping == MAP_FAILED)
		return strerror(errno);
	object->mapping_size = slack + uri->size;
	object->image = (char *)object->mapping + slack;
	return NULL;
}

static const char *map_file(struct rocr_object *object, struct target *target, struct uri *uri)
{
	const char *why;
	u64 size;
	int fd;

	why = target_open(target, uri->path, &fd, &size);
	if (why)
		return why;
	why = target_has_older_file(target, fd) ? "the file was replaced after it was loaded" :
						  map_range(object, fd, size, uri);
	close(fd);
	return why;
}

static const char *load(struct rocr_object *object, struct target *target, u64 room)
{
	const struct code_object *code = &object->code;
	const char *why;
	struct uri uri;

	if (!uri_parse(object->entry.uri, &uri))
		return "that is not the URI of a code object";
	why = uri.in_memory ? copy_memory(object, target, &uri, room) :
			      map_file(object, target, &uri);
	why = why ?: code_object_parse(&object->code, object->image, uri.size);
	object->bytes += code->names_size + code->nr_functions * sizeof(*code->functions);
	return why ?: object->bytes > room ? too_large : NULL;
}

static void release(struct rocr_object *object)
{
	code_object_free(&object->code);
	if (object->mapping_size)
		munmap(object->mapping, object->mapping_size);
	object->mapping_size = 0;
	object->bytes = 0;
}

static int compare_entries(const void *left, const void *right)
{
	const struct rocr_entry *a = left, *b = right;

	if (a->node != b->node)
		return a->node < b->node ? -1 : 1;
	if (a->delta != b->delta)
		return a->delta < b->delta ? -1 : 1;
	return strcmp(a->uri, b->uri);
}

static void add_object(struct refresh *refresh, const struct rocr_entry *entry)
{
	struct rocr_object *object = alloc_or_die(calloc(1, sizeof(*object)));
	struct rocr *rocr = refresh->rocr;

	object->entry = *entry;
	object->entry.uri = alloc_or_die(strdup(entry->uri));
	object->serial = ++rocr->last_serial;
	object->listed_at = refresh->began;
	object->why = load(object, refresh->target, MAX_BYTES - rocr->bytes);
	if (object->why) {
		release(object);
		refresh->new_failure = true;
	}
	object->older = rocr->newest;
	rocr->newest = object;
	rocr->count++;
	rocr->bytes += object->bytes;
	alloc_or_die(tsearch(&object->entry, &rocr->listed, compare_entries));
	refresh->changed = true;
}

static void see_entry(void *argument, const struct rocr_entry *entry)
{
	struct refresh *refresh = argument;
	char **known = tfind(entry, &refresh->rocr->listed, compare_entries);
	struct rocr_object *object;

	if (known) {
		object = (struct rocr_object *)(*known - offsetof(struct rocr_object, entry));
		object->listed_at = refresh->began;
	} else if (refresh->rocr->count == MAX_OBJECTS) {
		refresh->unfinished = "it loads code objects faster than they can be followed";
	} else if (now_ns() - refresh->began > LOADING_NS) {
		refresh->unfinished = "some of its code objects had not been read yet";
	} else {
		add_object(refresh, entry);
	}
}

/* Deal with the objects that a walk of the whole list did not meet. */
static void retire_unloaded(struct refresh *refresh)
{
	struct rocr *rocr = refresh->rocr;
	struct rocr_object **link = &rocr->newest, *object;

	while ((object = *link)) {
		if (object->listed_at != refresh->began && !object->unloaded) {
			object->unloaded = true;
			object->listed_at = refresh->began;
			tdelete(&object->entry, &rocr->listed, compare_entries);
		}
		if (object->unloaded && !object->hidden &&
		    (refresh->new_failure || refresh->unfinished)) {
			object->hidden = true;
			refresh->changed = true;
		}
		if (!object->unloaded || object->asked ||
		    refresh->began - object->listed_at < LINGER_NS) {
			link = &object->older;
			continue;
		}
		*link = object->older;
		rocr->count--;
		rocr->bytes -= object->bytes;
		release(object);
		free(object->entry.uri);
		free(object);
	}
}

static void describe_failures(const struct rocr *rocr, char trouble[TEXT_MAX])
{
	const struct rocr_object *first = NULL;
	int count = 0;

	for (const struct rocr_object *object = rocr->newest; object; object = object->older) {
		if (object->why) {
			first = object;
			count++;
		}
	}
	if (first)
		format_to(trouble, TEXT_MAX, "no names from %.140s: %s", first->entry.uri,
			  first->why);
	if (count > 1)
		append_to(trouble, TEXT_MAX, "; nor from %d more", count - 1);
}

/* Read the objects that are new.  Returns whether an address may have changed its name. */
bool rocr_refresh(struct rocr *rocr, struct target *target, char trouble[TEXT_MAX])
{
	struct refresh refresh = { .rocr = rocr, .target = target, .began = now_ns() };
	const char *why = rocr_each_entry(&rocr->lists, target, see_entry, &refresh);

	target_forget_mappings(target);
	if (!why)
		retire_unloaded(&refresh);
	if (why || refresh.unfinished)
		format_to(trouble, TEXT_MAX, "%s", why ?: refresh.unfinished);
	else
		describe_failures(rocr, trouble);
	return refresh.changed;
}

static struct span loaded_span(const struct rocr_object *object, struct span span)
{
	u64 start = (span.start + object->entry.delta) & PC_MASK;

	return (struct span){ start, start + span.end - span.start };
}

/* The newest object at @pc decides.  Returns false if there is none. */
bool rocr_find(struct rocr *rocr, u64 pc, struct find_reply *reply)
{
	const struct function *function;
	struct rocr_object *object;
	struct span same;

	for (object = rocr->newest; object; object = object->older)
		if (object->code.nr_functions && !object->hidden &&
		    span_narrow(&reply->same, pc, loaded_span(object, object->code.span)))
			break;
	if (!object)
		return false;

	same = object->code.span;
	function = code_object_find(&object->code, (pc - object->entry.delta) & PC_MASK, &same);
	span_narrow(&reply->same, pc, loaded_span(object, same));
	object->asked = true;
	if (function) {
		reply->id = (u64)object->serial << SERIAL_SHIFT |
			    (function - object->code.functions);
		reply->address = loaded_span(object, function->span).start;
		reply->size = function->span.end - function->span.start;
		format_to(reply->linkage_name, NAME_BYTES, "%.*s", NAME_BYTES - 1,
			  object->code.names + function->name);
		format_to(reply->object, NAME_BYTES, "%s", object->entry.uri);
	}
	return true;
}

void rocr_code(const struct rocr *rocr, u64 id, u64 offset, struct code_reply *reply)
{
	const struct rocr_object *object = rocr->newest;
	const struct function *function;
	u64 size;

	while (object && object->serial != id >> SERIAL_SHIFT)
		object = object->older;
	if (!object)
		return;
	function = &object->code.functions[(u32)id];
	size = function->span.end - function->span.start;
	if (offset >= size)
		return;
	reply->elf_flags = object->code.elf_flags;
	reply->size = min_u64(size - offset, CODE_CHUNK);
	memcpy(reply->bytes, object->image + function->offset + offset, reply->size);
}
