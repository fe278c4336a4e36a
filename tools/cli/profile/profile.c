// SPDX-License-Identifier: GPL-2.0
/* amdgpu-gl2 profile: sample waves while a command runs. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>

#include "clients/procfs.h"
#include "commands.h"
#include "control.h"
#include "output.h"
#include "process.h"

/* A process that ends before its first sample has been read takes its names with it. */
#define MIN_PAUSE_NS	(10 * NSEC_PER_MSEC)
#define MAX_PAUSE_NS	(200 * NSEC_PER_MSEC)
/* Where names are slow to read, pause so many times longer than a drain took. */
#define PAUSE_FACTOR	20

struct run {
	struct profile_options opt;
	struct gpus gpus;
	struct profile profile[MAX_GPUS];
	struct owners owners;
	FILE *out;
	struct control control;
	struct child child;
	int signals;
	int pidfd;		/* of the process whose end is the run's, or -1 */
	bool enabled;
};

static void choose_processes(struct run *run)
{
	static const char foreign_proc[] =
		"/proc is another PID namespace's; mount this one's, as with unshare --mount-proc";
	struct profile_options *opt = &run->opt;

	owners_init(&run->owners);
	if (run->owners.proc < 0 && opt->own)
		die("--own cannot follow the command: %s", foreign_proc);
	if (run->owners.proc < 0)
		complain("there will be no names: %s", foreign_proc);
	if (opt->own)
		child_adopt_orphans(&run->child);

	run->pidfd = -1;
	if (!opt->pid)
		return;
	opt->pid = proc_process_of(run->owners.proc, opt->pid);
	run->pidfd = subject_open(opt->pid, opt->command);
}

/* One GPU that fails does not stop the others, unless the cause is common to all. */
static void open_gpus(struct run *run)
{
	bool any = false;

	gpus_choose(&run->gpus, &run->opt.gpus);
	for (int i = 0; i < run->gpus.count; i++) {
		struct profile *p = &run->profile[i];
		int err;

		*p = (struct profile){ run->gpus.gpu[i], &run->opt, &run->owners };
		err = waves_open(&p->waves, p->gpu, run->opt.rate ?: DEFAULT_WAVE_RATE);
		if (err == -EACCES || err == -EPERM || (err == -ENXIO && !waves_are_on()))
			die("%s", waves_explain(p->gpu, err));
		if (err) {
			p->failure = waves_explain(p->gpu, err);
			complain("cannot sample %s: %s", gl2_gpu_pci_address(p->gpu), p->failure);
		} else if (p->waves.rate < run->opt.rate) {
			complain("the kernel allows only -F %d; see perf_event_max_sample_rate",
				 p->waves.rate);
		}
		any |= !err;
	}
	if (!any)
		exit(EXIT_FAILURE);
}

static void enable(struct run *run, bool on)
{
	for (struct profile *p = run->profile; p < run->profile + run->gpus.count; p++)
		if (!p->failure)
			waves_enable(&p->waves, on);
	run->enabled = on;
}

/* Returns when the next drain is due. */
static u64 drain(struct run *run)
{
	u64 began = now_ns(), took;

	for (struct profile *p = run->profile; p < run->profile + run->gpus.count; p++) {
		if (p->failure)
			continue;
		owners_begin_drain(&run->owners);
		waves_drain(&p->waves, rows_add, p);
	}
	took = now_ns() - began;
	return now_ns() + min_u64(max_u64(PAUSE_FACTOR * took, MIN_PAUSE_NS), MAX_PAUSE_NS);
}

/* Returns false if the process of --pid has ended. */
static bool wait_for_input(struct run *run, u64 deadline)
{
	struct pollfd fds[] = {
		{ run->pidfd, POLLIN }, { run->signals, POLLIN }, { run->control.fd, POLLIN }
	};

	poll(fds, ARRAY_SIZE(fds), timeout_until(deadline));
	return !fds[0].revents;
}

static void sample(struct run *run)
{
	long delay_ms = run->opt.delay_ms;
	u64 enable_at = delay_ms > 0 ? now_ns() + delay_ms * NSEC_PER_MSEC : NEVER;

	while (!child_handle_signals(&run->child, run->signals)) {
		enum control_command command = control_next(&run->control);
		u64 drain_at;

		if (command == CONTROL_ENABLE || command == CONTROL_DISABLE ||
		    now_ns() >= enable_at) {
			enable(run, command != CONTROL_DISABLE);
			enable_at = NEVER;
		}
		/* A command that ends as soon as it has its answer must have been named by then. */
		drain_at = drain(run);
		if (command)
			control_ack(&run->control);
		if (!wait_for_input(run, min_u64(enable_at, run->enabled ? drain_at : NEVER)))
			break;
	}
}

/* Returns false if the command could not be run, in which case no file has lost anything. */
static bool start(struct run *run)
{
	const struct profile_options *opt = &run->opt;

	run->out = opt->output ? output_open(opt->output) : stdout;
	if (!opt->delay_ms)
		enable(run, true);
	if (opt->command && !child_start(&run->child, opt->command, false))
		return false;
	if (opt->output)
		output_begin(run->out);
	return true;
}

static void print_profiles(struct run *run)
{
	bool annotated = false;

	for (struct profile *p = run->profile; p < run->profile + run->gpus.count; p++) {
		rows_finish(p);
		if (run->opt.format == PROFILE_JSON)
			profile_json(run->out, p);
		else if (run->opt.format == PROFILE_FOLDED)
			profile_folded(run->out, p, run->gpus.count > 1);
		else
			profile_table(run->out, p);
		annotated |= p->nr_annotated;
	}
	fflush(run->out);
	if (run->opt.annotate && !annotated)
		complain("--annotate: no kernel that was sampled has '%.80s' in its name",
			 run->opt.annotate);
}

/* The GPU is let go, and the profile is out, before any wait for a command that lingers. */
static void finish(struct run *run)
{
	enable(run, false);
	drain(run);
	for (struct profile *p = run->profile; p < run->profile + run->gpus.count; p++) {
		if (p->failure)
			continue;
		waves_read(&p->waves, &p->totals);
		waves_close(&p->waves);
	}
	print_profiles(run);

	while (run->child.pid) {
		wait_for_input(run, NEVER);
		if (control_next(&run->control))
			control_ack(&run->control);
		child_handle_signals(&run->child, run->signals);
	}
	if (ferror(run->out))
		die("cannot write %.160s; is the disk full, or the pipe closed?",
		    run->opt.output ?: "the output");
}

int profile_main(int argc, char **argv)
{
	static struct run run;

	if (!profile_options_parse(&run.opt, argc, argv))
		return EXIT_SUCCESS;
	control_open(&run.control, run.opt.control);
	run.signals = signals_open((const int[]){ SIGCHLD, SIGPIPE, 0 });
	choose_processes(&run);
	open_gpus(&run);

	if (start(&run)) {
		sample(&run);
		finish(&run);
	}
	return run.child.status;
}
