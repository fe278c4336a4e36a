// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <string.h>

#include "messages.h"

#define TAKEOVER	"/sys/module/amdgpu_gl2/parameters/takeover"

static const char no_capability[] = "permission denied; use sudo, or give this program CAP_PERFMON";
static const char too_paranoid[] =
	"permission denied; use sudo (with perf_event_paranoid above 2, CAP_PERFMON is not enough)";
static const char preempted[] =
	"another profiler has the counters; wait for it, or if it died write 1 to " TAKEOVER;
static const char gated[] =
	"the counters stand still on a busy GPU; write profile_standard to its " LEVEL_FILE;
static const char unresponsive[] =
	"the counters will not start; see dmesg, then try profile_standard in " LEVEL_FILE;

/* What a negative errno from opening an event means, and the remedy. */
const char *explain_open_error(const struct gl2_gpu *gpu, int err)
{
	switch (-err) {
	case EACCES:
	case EPERM:
		/* Debian's kernel has a level of its own. */
		if (read_number(2, "/proc/sys/kernel/perf_event_paranoid") > 2)
			return too_paranoid;
		return no_capability;
	case EBUSY:
		return preempted;
	case ENODEV:
	case ENOENT:
		return "amdgpu is not bound to this GPU; bind it again";
	case EIO:
		return gl2_gpu_status(gpu) == GL2_STATUS_GATED ? gated : unresponsive;
	case EINVAL:
		return "the module refuses an event; check raw selects against 'amdgpu-gl2 list'";
	case ESRCH:
		return "the process has ended";
	case EOPNOTSUPP:
		return "this module or GPU cannot count one process; 'amdgpu-gl2 doctor' says more";
	case EMFILE:
		return "too many open files; raise 'ulimit -n' or count less";
	default:
		return strerror(-err);
	}
}

static double ms(u64 ns)
{
	return 1.0 * ns / NSEC_PER_MSEC;
}

static void explain_loss(char *text, const struct gl2_gpu *gpu, const struct gl2_value *value)
{
	if (value->window_closed)
		return format_to(text, TEXT_MAX,
				 "%s has work but counts none: its window is closed",
				 gl2_gpu_block(gpu, value->block)->name);
	format_to(text, TEXT_MAX, "%s lost %.1f of %.0f ms", gl2_gpu_block(gpu, value->block)->name,
		  ms(value->missed_ns), ms(value->enabled_ns));
	if (gl2_status_is_fault(value->fault))
		append_to(text, TEXT_MAX, " (%s)", gl2_status_name(value->fault));
}

static void explain_wait(char *text, const char *cause, const struct gl2_value *value)
{
	format_to(text, TEXT_MAX, "%s for %.0f of %.0f ms", cause, ms(value->missed_ns),
		  ms(value->enabled_ns));
}

static void explain_turns(char *text, const char *cause, const struct gl2_value *value)
{
	format_to(text, TEXT_MAX, "%s; exact %s", cause,
		  value->split ? "only with fewer events in the formula" :
		  !value->takes_turns ? "if no other program counts" :
		  value->shared ? "if named alone, while no other program counts" :
				 "if named alone");
}

/* Say why a value of @plan is missing.  @text is left empty if the value is there. */
void explain_missing(char text[TEXT_MAX], const struct gl2_plan *plan,
		     const struct gl2_value *value)
{
	const struct gl2_gpu *gpu = gl2_plan_gpu(plan);

	*text = '\0';
	switch (value->missing) {
	case GL2_NOT_MISSING:
		return;
	case GL2_MISSING_UNAVAILABLE:
		return format_to(text, TEXT_MAX, "%s cannot count it", gl2_gpu_chip(gpu));
	case GL2_MISSING_NOT_STARTED:
		return format_to(text, TEXT_MAX, "counting was not enabled");
	case GL2_MISSING_LOST:
		return explain_loss(text, gpu, value);
	case GL2_MISSING_CROWDED_OUT:
		return explain_wait(text, "another program had the counters", value);
	case GL2_MISSING_OVERDUE:
		return explain_wait(text, "amdgpu-gl2 was stopped", value);
	case GL2_MISSING_NO_TURN:
		return explain_turns(text, "it had no turn on the counters", value);
	case GL2_MISSING_FEW_TURNS:
		return explain_turns(text, "it had too few turns", value);
	case GL2_MISSING_BURSTS:
		return explain_turns(text, "the work came in bursts", value);
	case GL2_MISSING_UNSURE_ZERO:
		return explain_turns(text, "a burst may have been missed", value);
	case GL2_MISSING_ZERO_DIVISOR:
		if (!strcmp(value->divisor, "clock"))
			return format_to(text, TEXT_MAX, "amdgpu gave no reading of the clock");
		return format_to(text, TEXT_MAX, "%s is zero", value->divisor);
	case GL2_MISSING_OUT_OF_RANGE:
		return format_to(text, TEXT_MAX, "the result is too large for a number");
	}
}

/* A divisor that adds up all the request sizes is too long for a line. */
const char *shorten_reason(const struct gl2_value *value, const char *reason)
{
	return strstr(value->divisor, " + ea_") ? "there were no requests" : reason;
}

/* An error as a percentage of @whole, for people: empty if exact, and unknown for a zero. */
void format_error(char *text, size_t size, bool estimate, double error, double whole)
{
	double percent = whole ? 100 * error / fabs(whole) : 0;

	if (!estimate)
		*text = '\0';
	else if (!whole)
		format_to(text, size, "+-?");
	else if (percent < 0.95)
		format_to(text, size, "+-%.1f%%", fmax(percent, 0.1));
	else
		format_to(text, size, "+-%.0f%%", fmin(percent, 999));
}
