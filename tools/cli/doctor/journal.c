// SPDX-License-Identifier: GPL-2.0
/*
 * The journal is the report so far.  Its file is RUNNING until the run ends with no
 * fault of the GPU, and then FINISHED.  A run that finds RUNNING renames it to STOPPED,
 * with the next number, and nothing ever writes to that again.
 */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "journal.h"
#include "process.h"

#define LOCK		"lock"
#define NEW		"new"
#define RUNNING		"running.json"
#define FINISHED	"last.json"
#define STOPPED_PREFIX	"stopped-"
#define STOPPED		STOPPED_PREFIX "%d.json"

#define STOPS_REPORTED	3
#define BOOT_ID_MAX	40

static void read_boot_id(char *id)
{
	read_line(id, BOOT_ID_MAX, "/proc/sys/kernel/random/boot_id");
}

/* The caller frees the text. */
static char *text_of(struct json_object *report, size_t *size)
{
	char *text;
	FILE *out = alloc_or_die(open_memstream(&text, size));

	json_print(out, json_object_get(report), true);
	fputc('\n', out);
	fclose(out);
	return alloc_or_die(text);
}

/* Make the file hold just this report, on disk.  Returns its size, or -1. */
static off_t store(int fd, struct json_object *report)
{
	size_t size, done = 0;
	char *text = text_of(report, &size);
	ssize_t written = 1;

	while (done < size && written > 0) {
		written = pwrite(fd, text + done, size - done, done);
		done += written > 0 ? written : 0;
	}
	free(text);
	return done < size || ftruncate(fd, size) || fsync(fd) ? -1 : (off_t)size;
}

static int open_file(const struct journal *journal, const char *name, int flags)
{
	return openat(journal->dir, name, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
}

/* Returns NULL if the file is missing or damaged. */
static struct json_object *load_file(const struct journal *journal, const char *name)
{
	int fd = open_file(journal, name, O_RDONLY);
	struct json_object *report = fd < 0 ? NULL : json_object_from_fd(fd);

	if (fd >= 0)
		close(fd);
	if (json_object_is_type(report, json_type_object))
		return report;
	json_object_put(report);
	return NULL;
}

static void copy_field(char *to, size_t size, struct json_object *from, const char *key)
{
	format_to(to, size, "%s", json_object_get_string(json_object_object_get(from, key)) ?: "");
	make_printable(to);
}

static void describe_stop(struct stop *stop, struct json_object *report)
{
	struct json_object *step = json_object_object_get(report, "gpu_fault") ?:
				   json_object_object_get(report, "unfinished");
	char then[BOOT_ID_MAX], now[BOOT_ID_MAX];

	copy_field(stop->step, sizeof(stop->step), step, "step");
	copy_field(stop->address, sizeof(stop->address), step, "pci_address");
	copy_field(stop->subject, sizeof(stop->subject), step, "check");
	stop->signal = json_object_get_int(json_object_object_get(step, "signal"));
	copy_field(then, sizeof(then), report, "boot_id");
	read_boot_id(now);
	stop->restarted = *then && *now && strcmp(then, now);
}

/* Returns false, with errno set, if a directory is missing and cannot be made. */
static bool make_directories(void)
{
	char path[] = JOURNAL_DIR;

	for (char *end = path; *end;) {
		char *start = end, next;
		int parent;

		end = strchrnul(start + 1, '/');
		next = *end;
		*end = '\0';
		if (!mkdir(path, next ? 0755 : 0700)) {
			/* A new directory is on disk only once its parent is. */
			*start = '\0';
			parent = open(*path ? path : "/", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
			*start = '/';
			fsync(parent);
			close(parent);
		} else if (errno != EEXIST) {
			return false;
		}
		*end = next;
	}
	return true;
}

/* A lock of this kind is not inherited, so a load that outlives its doctor cannot keep it. */
static bool take_lock(const struct journal *journal)
{
	struct flock lock = { .l_type = F_WRLCK };
	int fd = open_file(journal, LOCK, O_RDWR | O_CREAT);
	struct json_object *report;
	struct stop other = {};

	if (fd < 0)
		return false;
	if (!fcntl(fd, F_SETLK, &lock))
		return true;
	if ((errno != EAGAIN && errno != EACCES) || fcntl(fd, F_GETLK, &lock))
		return false;

	report = load_file(journal, RUNNING);
	describe_stop(&other, report);
	json_object_put(report);
	complain("waiting for another doctor, process %d, which is %s", lock.l_pid,
		 *other.step ? other.step : "running");
	return !fcntl(fd, F_SETLKW, &(struct flock){ .l_type = F_WRLCK });
}

static int highest_stop(void)
{
	glob_t files = {};
	int highest = 0;

	glob(JOURNAL_DIR "/" STOPPED_PREFIX "*.json", 0, NULL, &files);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		long number = strtol(files.gl_pathv[i] + strlen(JOURNAL_DIR "/" STOPPED_PREFIX),
				     NULL, 10);

		if (number > highest && number < INT_MAX)
			highest = number;
	}
	globfree(&files);
	return highest;
}

/* Tell of a run that left RUNNING behind.  If its file cannot be moved, it stays as it is. */
static void find_last_stop(struct journal *journal, bool writable)
{
	char name[TEXT_MAX];

	journal->stops = highest_stop();
	if (faccessat(journal->dir, RUNNING, F_OK, AT_SYMLINK_NOFOLLOW))
		return;

	journal->last_report = load_file(journal, RUNNING);
	describe_stop(&journal->last, journal->last_report);

	format_to(name, sizeof(name), STOPPED, journal->stops + 1);
	if (writable && renameat(journal->dir, RUNNING, journal->dir, name)) {
		format_to(journal->problem, TEXT_MAX, "cannot rename %s/%s: %m", JOURNAL_DIR,
			  RUNNING);
		writable = false;
	}
	journal->stops += writable;
	format_to(journal->last.file, TEXT_MAX, "%s/%s", JOURNAL_DIR, writable ? name : RUNNING);
}

/* Wait for any other doctor.  A failure is noted in @journal->problem, and the run goes on. */
void journal_open(struct journal *journal)
{
	struct stat st;

	*journal = (struct journal){ .dir = -1 };
	if (geteuid())
		return format_to(journal->problem, TEXT_MAX, "only root can use %s", JOURNAL_DIR);

	if (make_directories())
		journal->dir = open(JOURNAL_DIR, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (journal->dir < 0 || fstat(journal->dir, &st))
		return format_to(journal->problem, TEXT_MAX, "cannot use %s: %m", JOURNAL_DIR);
	if (st.st_uid || st.st_mode & 0022)
		return format_to(journal->problem, TEXT_MAX, "others than root can write to %s",
				 JOURNAL_DIR);

	if (!take_lock(journal))
		format_to(journal->problem, TEXT_MAX, "cannot write to %s: %m", JOURNAL_DIR);
	find_last_stop(journal, !*journal->problem);
}

/* Once this returns, the report is on disk, or else the journal has a problem. */
void journal_write(struct journal *journal, struct json_object *report, bool finished)
{
	int dir = journal->dir, fd = -1;
	char id[BOOT_ID_MAX];

	if (!*journal->problem) {
		read_boot_id(id);
		json_add_string(report, "boot_id", id);
		unlinkat(dir, NEW, 0);
		fd = open_file(journal, NEW, O_WRONLY | O_CREAT | O_EXCL);
		if (fd < 0 || store(fd, report) < 0 || renameat(dir, NEW, dir, RUNNING) ||
		    (finished && renameat(dir, RUNNING, dir, FINISHED)) || fsync(dir)) {
			format_to(journal->problem, TEXT_MAX, "cannot write to %s: %m",
				  JOURNAL_DIR);
			/* The next run would take an old entry for the place of a hang. */
			unlinkat(dir, RUNNING, 0);
		}
		json_object_object_del(report, "boot_id");
	}
	if (fd >= 0)
		close(fd);
}

/* A damaged journal may have anything in an array's place. */
static size_t length_of(struct json_object *array)
{
	return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

static void add_left_out(struct json_object *names, struct json_object *gpu)
{
	struct json_object *before = json_object_object_get(json_object_object_get(gpu, "facts"),
							    "left_out");

	for (size_t i = 0; i < length_of(before); i++)
		json_object_array_add(names, json_object_get(json_object_array_get_idx(before, i)));
}

/*
 * Returns a new array of the checks to leave out on one GPU: the one in which the last run
 * stopped, and those that the last run left out itself.  So each run gets further, and after
 * one has finished, all are tried again.  That takes a journal which can be written.
 */
struct json_object *journal_left_out(const struct journal *journal, const char *address)
{
	struct json_object *gpus = json_object_object_get(journal->last_report, "gpus");
	struct json_object *names = alloc_or_die(json_object_new_array());
	const struct stop *last = &journal->last;
	char then[WORD_MAX];

	if (*journal->problem)
		return names;
	for (size_t i = 0; i < length_of(gpus); i++) {
		copy_field(then, sizeof(then), json_object_array_get_idx(gpus, i), "pci_address");
		if (!strcmp(then, address))
			add_left_out(names, json_object_array_get_idx(gpus, i));
	}
	if (*last->subject && last->signal != SIGINT && !strcmp(last->address, address))
		json_add_string(names, NULL, last->subject);
	return names;
}

static void add_stop(const struct journal *journal, struct json_object *array, const char *name)
{
	struct json_object *report, *o;
	struct stop stop = {};

	if (faccessat(journal->dir, name, F_OK, AT_SYMLINK_NOFOLLOW))
		return;
	report = load_file(journal, name);
	describe_stop(&stop, report);
	if (report)
		json_object_object_del(report, "boot_id");

	o = json_add_object(array, NULL);
	json_add_string(o, "file", name);
	json_add_bool(o, "restarted_since", stop.restarted);
	json_object_object_add(o, "report", report);
}

/* The latest runs that stopped, newest first, each with all that it had found. */
void journal_add_stops(const struct journal *journal, struct json_object *array)
{
	char name[TEXT_MAX];

	if (!strcmp(journal->last.file, JOURNAL_DIR "/" RUNNING))
		add_stop(journal, array, RUNNING);
	for (int n = journal->stops; n > 0 && n > journal->stops - STOPS_REPORTED; n--) {
		format_to(name, sizeof(name), STOPPED, n);
		add_stop(journal, array, name);
	}
}

/* Only an empty file that nothing else writes to can be written over and over. */
void draft_open(struct draft *draft)
{
	struct stat st;

	*draft = (struct draft){};
	draft->usable = !fstat(STDOUT_FILENO, &st) && S_ISREG(st.st_mode) &&
			!(fcntl(STDOUT_FILENO, F_GETFL) & O_APPEND) &&
			!outputs_collide(stdout, stderr);
}

/* Returns false if standard output does not now hold the report. */
bool draft_write(struct draft *draft, struct json_object *report)
{
	struct stat st;

	if (!draft->usable || fstat(STDOUT_FILENO, &st) || st.st_size != draft->size) {
		draft->usable = false;
		return false;
	}
	draft->size = store(STDOUT_FILENO, report);
	draft->usable = draft->size >= 0;
	if (!draft->usable && ftruncate(STDOUT_FILENO, 0))
		complain("cannot empty the output: %m");
	lseek(STDOUT_FILENO, 0, SEEK_END);
	return draft->usable;
}
