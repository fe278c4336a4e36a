// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reruns.h"

#define LINES_IN_A_LOG	10

/* The first run would use up a pipe, and do other work than the rest.  So no run gets one. */
static void prepare_input(struct reruns *r)
{
	struct stat st;
	int null;

	if (fstat(STDIN_FILENO, &st))
		return;
	if (S_ISREG(st.st_mode))
		r->input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
	if (!S_ISFIFO(st.st_mode) && !S_ISSOCK(st.st_mode))
		return;
	r->pipe = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
	null = open("/dev/null", O_RDONLY | O_CLOEXEC);
	if (null < 0 || dup2(null, STDIN_FILENO) < 0)
		die("cannot give the command /dev/null for its input: %m");
	close(null);
}

void reruns_init(struct reruns *r, int nr_repeats, int nr_passes, bool may_replace_input)
{
	*r = (struct reruns){ nr_repeats * nr_passes, nr_passes, .input_start = -1, .pipe = -1 };
	if (r->nr_runs > 1 && may_replace_input)
		prepare_input(r);
}

/* A script's input is often a pipe that nothing comes through, which is worth no warning. */
static void check_pipe(struct reruns *r)
{
	int waiting;

	if (r->pipe < 0 || ioctl(r->pipe, FIONREAD, &waiting) || !waiting)
		return;
	complain("a pipe cannot be read again, so the command gets no input; use '< FILE'");
	r->pipe = -1;
}

/* A terminal gets up to a line a second, and a log one for each tenth of the runs. */
static bool is_due(const struct reruns *r)
{
	if (!r->begun)
		return true;
	if (isatty(STDERR_FILENO))
		return now_ns() - r->shown_at >= NSEC_PER_SEC;
	return r->begun * LINES_IN_A_LOG / r->nr_runs !=
	       (r->begun - 1) * LINES_IN_A_LOG / r->nr_runs;
}

/* The command writes to the same terminal, so a line is never drawn over. */
static void show_progress(struct reruns *r)
{
	char text[TEXT_MAX];

	format_to(text, sizeof(text), "run %d of %d", r->begun + 1, r->nr_runs);
	if (r->nr_passes > 1)
		append_to(text, sizeof(text), ", for pass %d of %d", r->begun % r->nr_passes + 1,
			  r->nr_passes);
	r->shown_at = now_ns();
	if (r->begun) {
		u64 each = (r->shown_at - r->start_time) / r->begun;

		append_to(text, sizeof(text), "; about %llu s left",
			  each * (r->nr_runs - r->begun) / NSEC_PER_SEC + 1);
	}
	complain("%s", text);
}

/* Call before each run. */
void reruns_begin(struct reruns *r)
{
	if (!r->begun)
		r->start_time = now_ns();
	if (r->input_start >= 0)
		lseek(STDIN_FILENO, r->input_start, SEEK_SET);
	check_pipe(r);
	if (r->nr_runs > 1 && is_due(r))
		show_progress(r);
	r->begun++;
}

void reruns_end(struct reruns *r)
{
	check_pipe(r);
}
