// SPDX-License-Identifier: GPL-2.0
/* The command's side of a reader: starting it, asking it, and remembering its answers. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "annotate.h"
#include "procfs.h"
#include "reader.h"
#include "symbols.h"

#define ANSWER_NS	(5 * NSEC_PER_SEC)
#define MAX_READERS	256
/* A process gets another reader when it changes its user or its program. */
#define MAX_STARTS	8
#define MAX_KEPT_BYTES	(64 << 20)
#define MAX_ANSWERS	(256 * 1024)
#define MAX_CODE_BYTES	(16 << 20)
/* After a refresh that took longer than this, sampling gets three times as long to itself. */
#define SLOW_NS		(100 * NSEC_PER_MSEC)

struct known_symbol {
	struct symbol symbol;
	int start;		/* which reader gave it */
	u64 id;
	char texts[];
};

struct answer {
	struct span span;
	const struct symbol *symbol;
};

struct symbols {
	int dir;		/* in /proc.  It never leads to a later process with that ID */
	struct rights rights;
	struct log_writer log_writer;

	pid_t reader;		/* 0 if there is none */
	int pidfd, socket, starts;
	bool failed, stale, empty;
	u64 rest_until;
	char trouble[TEXT_MAX];

	void *known;		/* a tree of struct known_symbol */
	size_t known_bytes;
	void *answers;		/* a tree of struct answer */
	int nr_answers;
};

static int nr_readers;

static void forget_answers(struct symbols *s)
{
	tdestroy(s->answers, free);
	s->answers = NULL;
	s->nr_answers = 0;
}

/*
 * A dead reader may have been reaped with the orphans of the user's command.  One that the
 * kernel will not let go, as on a dead network file system, is left behind.
 */
static void stop_reader(struct symbols *s)
{
	struct pollfd ended = { .fd = s->pidfd, .events = POLLIN };

	if (!s->reader)
		return;
	if (!syscall(SYS_pidfd_send_signal, s->pidfd, SIGKILL, NULL, 0) &&
	    poll(&ended, 1, MSEC_PER_SEC) > 0)
		waitpid(s->reader, NULL, WNOHANG);
	close(s->pidfd);
	close(s->socket);
	s->reader = 0;
	nr_readers--;
}

/* The answers so far stay, and there will be no more. */
static bool give_up(struct symbols *s, const char *why)
{
	stop_reader(s);
	s->failed = true;
	format_to(s->trouble, TEXT_MAX, "%s", why);
	return false;
}

static bool ask(struct symbols *s, struct request question, void *reply, ssize_t size)
{
	struct pollfd socket = { .fd = s->socket, .events = POLLIN };
	u64 deadline = now_ns() + ANSWER_NS;
	int ready;

	if (!s->reader)
		return false;
	send(s->socket, &question, sizeof(question), MSG_NOSIGNAL | MSG_DONTWAIT);
	do {
		ready = poll(&socket, 1, timeout_until(deadline));
	} while (ready < 0 && errno == EINTR);
	if (!ready)
		return give_up(s, "reading its names took over 5 s, and was given up");
	if (recv(s->socket, reply, size, MSG_DONTWAIT) != size)
		return give_up(s, "the process that read its names has died");
	return true;
}

static bool same_rights(const struct rights *a, const struct rights *b)
{
	return !memcmp(a, b, sizeof(*a));
}

static void fork_reader(struct symbols *s, struct target *target)
{
	int fds[] = { -1, target->mem, target->maps, target->root };
	pid_t pid = worker_fork_as(&s->rights, fds, ARRAY_SIZE(fds));

	if (!pid) {
		target->mem = fds[1];
		target->maps = fds[2];
		target->root = fds[3];
		reader_run(fds[0], target);
	}
	if (pid < 0) {
		format_to(s->trouble, TEXT_MAX, "cannot start a process to read its names: %m");
		return;
	}
	s->reader = pid;
	s->pidfd = syscall(SYS_pidfd_open, pid, 0);
	s->socket = fds[0];
	s->starts++;
	s->stale = false;
	nr_readers++;
	forget_answers(s);
}

static void replace_reader(struct symbols *s, struct target *target, int error)
{
	stop_reader(s);
	if (error == EACCES || error == EPERM || (geteuid() && geteuid() != s->rights.uid))
		give_up(s, "no right to read its memory; use sudo");
	else if (error)
		give_up(s, strerror(error));
	else if (s->starts == MAX_STARTS)
		give_up(s, "it keeps changing its user or its program");
	else if (nr_readers == MAX_READERS)
		format_to(s->trouble, TEXT_MAX, "at most 256 processes have their names read");
	else
		fork_reader(s, target);
}

/*
 * Look at the process again after opening it.  If it has exited, its last samples need the old
 * reader.  If its rights have changed, the memory might be another user's.
 */
static void start_reader(struct symbols *s, const struct rights *rights)
{
	struct rights after;
	struct target target;
	int error = procfs_open_target(s->dir, &target);

	if (procfs_rights(s->dir, &after) && same_rights(rights, &after)) {
		s->rights = after;
		replace_reader(s, &target, error);
	}
	if (!error)
		procfs_close_target(&target);
}

struct symbols *symbols_new(pid_t pid)
{
	struct symbols *s = alloc_or_die(calloc(1, sizeof(*s)));
	char path[WORD_MAX];

	format_to(path, sizeof(path), "/proc/%d", pid);
	s->dir = open(path, O_PATH | O_CLOEXEC);
	format_to(s->trouble, TEXT_MAX, "it exited before its names could be read");
	if (s->dir < 0)
		give_up(s, errno == ENOENT ? "it is gone, or hidden in /proc" : strerror(errno));
	return s;
}

static void refresh_reader(struct symbols *s)
{
	struct request request = {
		.what = READER_REFRESH,
		.log_position = procfs_log_position(s->dir, &s->log_writer),
	};
	struct refresh_reply reply;

	if (!ask(s, request, &reply, sizeof(reply)))
		return;
	if (reply.changed)
		forget_answers(s);
	s->empty = reply.empty;
	s->stale = reply.stale;
	/* What goes wrong while a process exits says nothing about its names. */
	if (!reply.stale)
		format_to(s->trouble, TEXT_MAX, "%.*s", TEXT_MAX - 1, reply.trouble);
}

/* Learn what the process has loaded since the last call.  If it has exited, its names stay. */
void symbols_refresh(struct symbols *s)
{
	u64 began = now_ns(), took;
	struct rights rights;

	if (s->failed || began < s->rest_until || !procfs_rights(s->dir, &rights))
		return;
	if (s->reader && !s->stale && same_rights(&rights, &s->rights))
		refresh_reader(s);
	if (!s->failed && (!s->reader || s->stale || !same_rights(&rights, &s->rights))) {
		int starts = s->starts;

		start_reader(s, &rights);
		if (s->starts != starts)
			refresh_reader(s);
	}
	took = now_ns() - began;
	if (took > SLOW_NS)
		s->rest_until = now_ns() + 3 * took;
}

static int compare_known(const void *left, const void *right)
{
	const struct known_symbol *a = left, *b = right;

	if (a->start != b->start)
		return a->start - b->start;
	return (a->id > b->id) - (a->id < b->id);
}

static const char *keep_text(char **at, const char *text)
{
	const char *copy = *at;

	*at = stpcpy(*at, text) + 1;
	return copy;
}

static const struct symbol *keep_symbol(struct symbols *s, struct find_reply *reply)
{
	struct known_symbol key = { .start = s->starts, .id = reply->id }, *known;
	struct known_symbol **found = tfind(&key, &s->known, compare_known);
	size_t size;
	char *at;

	if (found)
		return &(*found)->symbol;
	reply->name[NAME_BYTES - 1] = '\0';
	reply->linkage_name[NAME_BYTES - 1] = '\0';
	reply->object[NAME_BYTES - 1] = '\0';
	size = sizeof(key) + strlen(reply->name) + strlen(reply->linkage_name) +
	       strlen(reply->object) + 3;
	known = alloc_or_die(malloc(size));
	*known = key;
	at = known->texts;
	known->symbol.name = keep_text(&at, reply->name);
	known->symbol.linkage_name = keep_text(&at, reply->linkage_name);
	known->symbol.object = keep_text(&at, reply->object);
	known->symbol.address = reply->address;
	known->symbol.size = reply->size;
	alloc_or_die(tsearch(known, &s->known, compare_known));
	s->known_bytes += size;
	if (s->known_bytes > MAX_KEPT_BYTES)
		give_up(s, "the names of its sampled kernels take over 64 MiB");
	return &known->symbol;
}

/* Spans that overlap are equal. */
static int compare_answers(const void *left, const void *right)
{
	const struct answer *a = left, *b = right;

	return (a->span.start >= b->span.end) - (a->span.end <= b->span.start);
}

static void keep_answer(struct symbols *s, struct span same, const struct symbol *symbol)
{
	struct answer *answer = alloc_or_die(malloc(sizeof(*answer))), **kept;

	if (s->nr_answers == MAX_ANSWERS)
		forget_answers(s);
	*answer = (struct answer){ same, symbol };
	kept = alloc_or_die(tsearch(answer, &s->answers, compare_answers));
	if (*kept == answer)
		s->nr_answers++;
	else
		free(answer);
}

/* Returns NULL if @pc has no name.  A symbol stays at its address until symbols_free(). */
const struct symbol *symbols_find(struct symbols *s, u64 pc)
{
	struct answer key = { .span = { pc & PC_MASK, (pc & PC_MASK) + 1 } };
	struct answer **found = tfind(&key, &s->answers, compare_answers);
	struct request request = { .what = READER_FIND, .pc = key.span.start };
	const struct symbol *symbol;
	struct find_reply reply;

	if (found)
		return (*found)->symbol;
	if (s->empty || !ask(s, request, &reply, sizeof(reply)))
		return NULL;
	symbol = reply.id ? keep_symbol(s, &reply) : NULL;
	keep_answer(s, reply.same, symbol);
	return symbol;
}

/* NULL, or why names may be missing.  The text may quote the process, and is not escaped. */
const char *symbols_trouble(const struct symbols *s)
{
	return *s->trouble ? s->trouble : NULL;
}

static const char *fetch_code(struct symbols *s, const struct known_symbol *known,
			      struct code *code)
{
	struct request request = { .what = READER_CODE, .id = known->id };
	struct code_reply reply;

	for (; request.offset < code->size; request.offset += reply.size) {
		if (known->start != s->starts || !ask(s, request, &reply, sizeof(reply)))
			return "its code can no longer be read";
		if (!reply.size || reply.size > min_u64(code->size - request.offset, CODE_CHUNK))
			return "only ROCm's kernels have code that can be read";
		memcpy(code->bytes + request.offset, reply.bytes, reply.size);
		code->elf_flags = reply.elf_flags;
	}
	return NULL;
}

/**
 * symbols_annotate() - print the instructions of a kernel, with their shares of its samples
 * @out: where to print
 * @s: the process's names.  The process may have exited.
 * @symbol: from symbols_find()
 * @hot: the sampled addresses in @symbol, in order
 * @count: their number
 *
 * Return: false, with a complaint and nothing printed, if that cannot be done.
 */
bool symbols_annotate(FILE *out, struct symbols *s, const struct symbol *symbol,
		      const struct hot_address *hot, int count)
{
	struct code code = { .address = symbol->address, .size = symbol->size };
	const char *why = "it has over 16 MiB of code";
	char name[80];

	if (code.size <= MAX_CODE_BYTES) {
		code.bytes = alloc_or_die(malloc(code.size));
		why = fetch_code(s, (const struct known_symbol *)symbol, &code) ?:
		      annotate(out, &code, hot, count);
		free(code.bytes);
	}
	if (why) {
		format_to(name, sizeof(name), "%s", symbol->name);
		make_printable(name);
		complain("cannot show the instructions of %s: %s", name, why);
	}
	return !why;
}

void symbols_free(struct symbols *s)
{
	if (!s)
		return;
	stop_reader(s);
	forget_answers(s);
	tdestroy(s->known, free);
	if (s->dir >= 0)
		close(s->dir);
	free(s);
}
