/* SPDX-License-Identifier: GPL-2.0 */
/* Signals, the user's command, workers, and being run through sudo. */
#ifndef PROCESS_H
#define PROCESS_H

#include <signal.h>
#include <sys/signalfd.h>

#include "util.h"

/* Plus the signal's number, as in a shell. */
#define EXIT_SIGNALLED	128

struct child {
	pid_t pid;		/* 0 if there is none, or no longer */
	int status;		/* as a shell would give it */
	int stop_signal;	/* the last that we got and that means stop; or 0 */
	bool adopts;		/* its orphans become our children */
};

#define MAX_GROUPS	1024

struct rights {
	uid_t uid;
	gid_t gid;
	int nr_groups;
	gid_t groups[MAX_GROUPS];
};

void raise_file_limit(void);
int signals_open(const int *more);
int signals_next(int fd, bool *from_key);
bool signal_means_stop(int number);

bool is_program(const char *word);
bool child_start(struct child *child, char **argv, bool aside);
bool child_reap(struct child *child, bool wait);
void child_adopt_orphans(struct child *child);
bool child_handle_signals(struct child *child, int signals);
int subject_open(pid_t pid, bool has_command);

pid_t worker_fork(int *fd);
pid_t worker_fork_as(const struct rights *rights, int *fds, int count);

int open_as_user(const char *path, int flags);
FILE *output_open(const char *path);
bool outputs_collide(FILE *a, FILE *b);
bool paths_collide(const char *a, const char *b);
void output_begin(FILE *file);

#endif
