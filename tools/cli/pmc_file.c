// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "namelist.h"
#include "pmc_file.h"
#include "process.h"

#define MAX_KIB		64
#define MAX_BYTES	(MAX_KIB * 1024)
#define BYTE_ORDER_MARK	"\ufeff"
/* A spreadsheet adds the commas and quotes. */
#define PADDING		" \t,;\""
#define KEY		"pmc"
#define REMEDY		"write lines such as 'pmc: SQ_WAVES FETCH_SIZE'"

struct reader {
	struct names *names;
	struct name_source source;
	int lists;			/* lines that had names */
	int ignored, first_ignored;
	const char *ignored_text;
};

/* @text has room for MAX_BYTES and one more. */
static void load(char *text, const char *path)
{
	int fd = strcmp(path, "-") ? open_as_user(path, O_RDONLY) : dup(STDIN_FILENO);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "r");
	size_t size = file ? fread(text, 1, MAX_BYTES + 1, file) : 0;

	if (!file || ferror(file))
		die_usage("cannot read %.160s: %m", path);
	fclose(file);
	if (size > MAX_BYTES)
		die_usage("%.160s is over %d KiB, the limit for a file of counters", path, MAX_KIB);
	if (memchr(text, '\0', size))
		die_usage("%.160s is UTF-16, or is not text; save it as UTF-8", path);
	text[size] = '\0';
}

/* Cut off the first line, whichever way it ends.  Returns NULL after the last. */
static char *take_line(char **text)
{
	char *line = *text, *end = line + strcspn(line, "\r\n");

	if (!*line)
		return NULL;
	*text = end + (starts_with(end, "\r\n") ? 2 : !!*end);
	*end = '\0';
	return line;
}

static char *trim(char *line)
{
	char *end;

	/* Files that were joined have a byte order mark at each start. */
	if (starts_with(line, BYTE_ORDER_MARK))
		line += strlen(BYTE_ORDER_MARK);
	line += strspn(line, PADDING);
	for (end = strchrnul(line, '#'); end > line && strchr(PADDING, end[-1]);)
		end--;
	*end = '\0';
	return line;
}

static bool is_yaml_or_json(const char *line)
{
	return *line == '{' || *line == '[' ||
	       !fnmatch("@(jobs*( ):*|-+( )" KEY ":*)", line, FNM_EXTMATCH) ||
	       !fnmatch(KEY ":*( )\\[*", line, FNM_EXTMATCH);
}

static void read_line_of(struct reader *r, const char *line)
{
	bool has_key = !fnmatch(KEY "*([ \t]):*", line, FNM_EXTMATCH | FNM_CASEFOLD);
	const char *list = has_key ? strchr(line, ':') + 1 : line;

	if (is_yaml_or_json(line))
		die_usage("%.160s:%d: this is YAML or JSON; only rocprofv3's text form is read: %s",
			  r->source.file, r->source.line, REMEDY);
	if (!*list)
		return;

	if (has_key || namelist_is_all_known(list)) {
		namelist_read(r->names, list, &r->source);
		r->lists++;
	} else if (!r->ignored++) {
		r->first_ignored = r->source.line;
		r->ignored_text = line;
	}
}

/*
 * Add the names in a file, or with "-" on standard input.  rocprofv3 runs the program once for
 * each line; here all the lines make one list.  Other lines are ignored, with a warning.
 */
void pmc_file_read(struct names *names, const char *path)
{
	static char buffer[MAX_BYTES + 1];
	struct reader r = { names, { NAMES_MIXED, path } };
	char *text = buffer, *line, more[WORD_MAX] = "";

	load(buffer, path);
	while ((line = take_line(&text))) {
		r.source.line++;
		read_line_of(&r, trim(line));
	}

	if (!r.lists)
		die_usage("%.160s names no counters; %s", path, REMEDY);
	if (r.ignored > 1)
		format_to(more, sizeof(more), " and %d more", r.ignored - 1);
	if (r.ignored)
		complain("%.160s:%d: ignoring '%.40s'%s; only 'pmc:' lines have any effect",
			 path, r.first_ignored, r.ignored_text, more);
}

/* Refuse an @output that would overwrite a file that @names came from. */
void pmc_file_keep(const struct names *names, const char *output)
{
	for (const struct name *name = names->name; name < names->name + names->count; name++)
		if (name->file && paths_collide(name->file, output))
			die_usage("%.160s is read by -i; write to another file", output);
}
