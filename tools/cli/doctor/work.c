// SPDX-License-Identifier: GPL-2.0
/* The loads under which doctor measures: its own, or the user's command. */
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "doctor.h"

#define ALONE_MS		500
#define BRIEF_MS		50
#define OWN_LOAD_POLL_NS	(100 * NSEC_PER_MSEC)
#define USER_LOAD_END_POLL_NS	(20 * NSEC_PER_MSEC)
#define USER_LOAD_END_NS	(2 * NSEC_PER_SEC)

#define OTHER_LOADS \
	"'sudo amdgpu-gl2 doctor -- glmark2 --off-screen -s 3840x2160' (Debian package glmark2-x11)"

/* @command is the user's load, or NULL.  From now on, only work_wait() acts on signals. */
void work_init(struct work *work, struct run *run, const struct gpu_choice *choice, u64 blocks,
	       char **command, bool no_load)
{
	*work = (struct work) {
		.user.command = command,
		.own.wanted = !no_load && !command,
		.choice = choice,
		.blocks = blocks,
		.run = run,
		.signals = signals_open((const int[]){ SIGCHLD, SIGPIPE, 0 }),
	};
}

static void collect_own_load(struct own_load *own)
{
	enum load_status status = load_wait(&own->loads[own->kind], 0, &own->last);

	own->running = status == LOAD_RUNNING;
	if (status == LOAD_OK) {
		own->bytes_checked += own->last.size.bytes;
		own->wrong_words += own->last.wrong_words;
		own->wrong |= !own->last.correct;
	} else if (!own->running) {
		own->failed = true;
		own->failed_kind = own->kind;
	}
}

/* Returns the number of a signal that means stop, or 0. */
static int poll_loads(struct work *work, u64 deadline)
{
	struct pollfd fds[] = {
		{ work->signals, POLLIN },
		{ work->own.running ? work->own.loads[work->own.kind].fd : -1, POLLIN },
	};
	int number, stop = 0;

	poll(fds, ARRAY_SIZE(fds), timeout_until(deadline));
	if (work->own.running)
		collect_own_load(&work->own);
	while ((number = signals_next(work->signals, NULL)))
		if (signal_means_stop(number))
			stop = number;
	child_reap(&work->user.child, false);
	return stop;
}

/* Wait until @deadline at the latest, and keep up with the loads.  A signal ends the program. */
void work_wait(struct work *work, u64 deadline)
{
	int stop = poll_loads(work, deadline);

	if (!stop)
		return;
	run_interrupt(work->run, stop);
	work_stop(work);
	exit(EXIT_SIGNALLED + stop);
}

/* Start a run of the built-in load, if that is in use.  own_load_end() must follow. */
void own_load_begin(struct work *work)
{
	struct own_load *own = &work->own;

	own->last = (struct load_result){};
	own->running = own->ready && !own->failed;
	if (own->running)
		load_start(&own->loads[own->kind], NEVER);
}

void own_load_end(struct work *work)
{
	if (work->own.running)
		load_cut_short(&work->own.loads[work->own.kind]);
	while (work->own.running)
		work_wait(work, now_ns() + OWN_LOAD_POLL_NS);
}

void own_load_run(struct work *work, int ms)
{
	u64 end = now_ns() + ms * NSEC_PER_MSEC;

	own_load_begin(work);
	while (work->own.running && now_ns() < end)
		work_wait(work, min_u64(end, now_ns() + OWN_LOAD_POLL_NS));
	own_load_end(work);
}

void own_load_close(struct work *work)
{
	for (int kind = 0; kind < NR_LOAD_KINDS; kind++)
		load_close(&work->own.loads[kind]);
	work->own = (struct own_load){ .wanted = work->own.wanted };
}

static void record_early_failure(struct report *report, const char *name, const struct load *load,
				 bool wrong)
{
	struct check *check;

	check = report_record(report, name, FAILED, "%s, %s",
			      report->seen.shares_counters ? "while another program counted" :
						    "with no counter in use",
			      wrong ? "its results were wrong" : load->error);
	if (report->seen.shares_counters)
		check_remedy(check,
			     "end that program and try again, to see whether it is the cause");
	else
		check_remedy(check, "counting is not the cause; %s; or try another load, as in %s",
			     wrong ? "see " SEE_DMESG : load->remedy, OTHER_LOADS);
	report_halt(report, GPU_FAULT);
}

/* The load first runs alone, so that a fault of its own is not put down to counting. */
void own_load_open(struct report *report)
{
	struct own_load *own = &report->work->own;
	struct load *load = &own->loads[LOAD_COMPUTE];
	enum load_status status = load_open(load, report->address, LOAD_COMPUTE);
	struct json_object *facts = json_add_object(report->facts, "load");
	double speed;

	own->ready = status == LOAD_OK;
	own->tried = BIT(LOAD_COMPUTE);
	own->usable = own->ready ? own->tried : 0;
	json_add_string(facts, "device", *load->device ? load->device : NULL);
	json_add_string(facts, "driver", *load->driver ? load->driver : NULL);
	if (status == LOAD_UNAVAILABLE) {
		report_record(report, "load", SKIPPED, "%s; %s", load->error, load->remedy);
		return;
	}

	own_load_run(report->work, ALONE_MS);
	/* A key's signal may have reached the load too, and is then no failure of it. */
	work_wait(report->work, 0);
	if (!own->ready || own->failed || own->wrong)
		return record_early_failure(report, "load", load, own->wrong);

	speed = 1.0 * own->last.size.bytes / own->last.ns;
	json_add_count(facts, "pass_bytes", load->pass.bytes);
	json_add_count(facts, "pass_waves", load->pass.waves);
	json_add_real(facts, "read_gb_per_s", speed);
	report_record(report, "load", PASSED, "%s reads and writes %.1f GB/s each", load->device,
		      speed);
}

/* Go on without a kind of the built-in load. */
void own_load_forgo(struct work *work, enum load_kind kind)
{
	work->own.tried |= BIT(kind);
}

/*
 * Set up another kind of the built-in load, whose warm-up runs with no counter in use.  If that
 * goes wrong while the compute load still works, the fault is that kind's alone.
 */
void own_load_add(struct report *report, enum load_kind kind, const char *name)
{
	struct own_load *own = &report->work->own;
	struct load *load = &own->loads[kind];
	enum load_status status = load_open(load, report->address, kind);

	own->tried |= BIT(kind);
	if (status == LOAD_OK) {
		own->usable |= BIT(kind);
		report_record(report, name, PASSED, "it runs, and its results are right");
		return;
	}
	if (status == LOAD_UNAVAILABLE) {
		report_record(report, name, SKIPPED, "%s", load->error);
		return;
	}

	own_load_run(report->work, BRIEF_MS);
	if (own->failed || own->wrong)
		return record_early_failure(report, name, load, false);
	check_remedy(report_record(report, name, WARNING, "%s", load->error),
		     "doctor went on without that kind of load; %s, and " REPORT_IT, load->remedy);
}

bool own_load_has(const struct work *work, enum load_kind kind)
{
	return work->own.usable & BIT(kind);
}

/* The next runs are of this kind.  Go back to LOAD_COMPUTE afterwards. */
void own_load_choose(struct work *work, enum load_kind kind)
{
	work->own.kind = kind;
}

/* End the command and whatever it started, which may have outlived it. */
static void user_load_stop(struct work *work)
{
	struct user_load *load = &work->user;
	u64 deadline = now_ns() + USER_LOAD_END_NS;

	if (!load->group)
		return;
	child_reap(&load->child, false);
	load->cut_short = load->child.pid;
	kill(-load->group, SIGTERM);
	while (!kill(-load->group, 0) && now_ns() < deadline)
		poll_loads(work, now_ns() + USER_LOAD_END_POLL_NS);
	kill(-load->group, SIGKILL);
	load->group = 0;
	child_reap(&load->child, true);
}

void work_stop(struct work *work)
{
	own_load_close(work);
	user_load_stop(work);
}

void user_load_start(struct work *work)
{
	work->user.started = true;
	child_start(&work->user.child, work->user.command, true);
	work->user.group = work->user.child.pid;
}

/* The wait for the user's load is over.  @arrived means that some GPU is now busy. */
void user_load_judge_start(struct report *report, bool arrived)
{
	struct user_load *load = &report->work->user;

	load->seen_working = arrived && !report->seen.busy_before;

	if (load->child.status) {
		load->end_recorded = true;
		report_halt(report, HALTED);
		check_remedy(report_record(report, "load", FAILED, "it ended with status %d",
					   load->child.status),
			     "see that the load runs by itself; under sudo it runs as you, with sudo's PATH");
	} else if (report->seen.busy_before) {
		struct check *check;

		check = report_record(report, "load", UNDECIDED,
				      "the GPU was busy before it started, so the counts may not be its work");
		check_remedy(check,
			     "Try again when the GPU is idle, or check its work with --no-load.");
	}
}

static void check_own_load(struct report *report)
{
	const struct own_load *own = &report->work->own;
	struct check *check;

	if (own->wrong)
		check = report_record(report, "results", FAILED,
				      "the load's results went wrong while %s: %llu wrong words",
				      report->step, own->wrong_words);
	else if (own->failed)
		check = report_record(report, "results", FAILED, "while %s, %s", report->step,
				      own->loads[own->failed_kind].error);
	else
		return;

	report_halt(report, GPU_FAULT);
	json_add_count(report->facts, "wrong_words", own->wrong_words);
	if (!explain_reset(report, check, GL2_STATUS_IDLE))
		check_remedy(check,
			     "the load ran well alone, so counting may disturb this GPU: run 'sudo rmmod amdgpu_gl2', see %s, and attach this report to a bug",
			     SEE_DMESG);
}

/* Record a load that has gone wrong since the last call. */
void work_check(struct report *report)
{
	struct user_load *load = &report->work->user;

	if (is_halted(report))
		return;
	check_own_load(report);
	child_reap(&load->child, false);
	if (!load->child.status || load->end_recorded)
		return;

	/* Counting may have killed the load.  But timeout(1) ends so too, hence a warning. */
	load->end_recorded = true;
	check_remedy(report_record(report, "load", WARNING,
				   "it ended with status %d during the checks",
				   load->child.status),
		     "if it lasts longer alone, see " SEE_DMESG " and " REPORT_IT);
}

/* The remedy for a check that saw too little work.  @lack is what there was too little of. */
void work_advise(const struct report *report, struct check *check, const char *lack)
{
	const struct work *work = report->work;

	if (work->own.ready)
		check_remedy(check, "The built-in load makes %s, but too few were counted; %s.",
			     lack, REPORT_IT);
	else if (work->own.wanted)
		check_remedy(check,
			     "The GPU made too few %s.  For the built-in load, %s.  Or name a load, as in %s.",
			     lack, work->own.loads[LOAD_COMPUTE].remedy, OTHER_LOADS);
	else
		check_remedy(check,
			     "The %s made too few %s.  Plain 'sudo amdgpu-gl2 doctor' brings a load that makes enough.",
			     work->user.command ? "load" : "GPU", lack);
}
