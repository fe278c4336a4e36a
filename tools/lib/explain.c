// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Words for errors and for missing values. */
#include "explain.h"
#include "sys.h"

#define MODULE		"/sys/module/amdgpu_gl2"
#define LEVEL_FILE	"power_dpm_force_performance_level"
/* Shorter times are given in microseconds. */
#define LEAST_IN_MS	(10 * NSEC_PER_MSEC)

#define NO_GPU \
	"amdgpu_gl2 found no GPU that it supports; 'sudo amdgpu-gl2 doctor' says why"
#define NO_SYSFS \
	"/sys is empty; mount sysfs there, and on the host run 'sudo modprobe amdgpu_gl2'"
#define IN_USER_NAMESPACE \
	"permission denied; use sudo outside this user namespace, whose capabilities do not count"
#define FILTERED \
	"permission denied, probably by a seccomp filter; allow perf_event_open, or give the container CAP_SYS_ADMIN"
#define TOO_PARANOID \
	"permission denied; use sudo, or give a container CAP_SYS_ADMIN (with perf_event_paranoid above 2, CAP_PERFMON is not enough)"

/* Text that has no room ends in "...". */
void append_text(char text[GL2_TEXT_SIZE], const char *fmt, ...)
{
	int length = strlen(text);
	va_list args;

	va_start(args, fmt);
	length += vsnprintf(text + length, GL2_TEXT_SIZE - length, fmt, args);
	va_end(args);
	if (length >= GL2_TEXT_SIZE)
		memcpy(text + GL2_TEXT_SIZE - sizeof("..."), "...", sizeof("..."));
}

/* A message may quote the caller's text, and be shown on a terminal. */
static void make_printable(char *text)
{
	for (; *text; text++)
		if (*text < ' ' || *text > '~')
			*text = '?';
}

/* Fill in @error, and return @number. */
int refuse(struct gl2_error *error, int number, int index, const char *fmt, ...)
{
	va_list args;

	*error = (struct gl2_error){ .number = number, .index = index };
	va_start(args, fmt);
	vsnprintf(error->text, sizeof(error->text), fmt, args);
	va_end(args);
	make_printable(error->text);
	return number;
}

/* NULL if the status is no fault. */
const char *remedy_for_fault(enum gl2_status fault)
{
	switch (fault) {
	case GL2_STATUS_GATED:
		return "the counters stand still on a busy GPU; write profile_standard to its "
		       LEVEL_FILE;
	case GL2_STATUS_PREEMPTED:
		return "another profiler has the counters; wait for it, or if it died write 1 to "
		       MODULE "/parameters/takeover";
	case GL2_STATUS_UNRESPONSIVE:
		return "the counters will not start; see dmesg, then try profile_standard in "
		       LEVEL_FILE;
	case GL2_STATUS_RESETTING:
		return "the GPU is being reset; try again afterwards";
	case GL2_STATUS_SUSPENDED:
		return "the GPU is suspended; try again when it has resumed";
	case GL2_STATUS_UNBOUND:
		return "amdgpu is not bound to this GPU; bind it again";
	case GL2_STATUS_UNKNOWN:
		return "the module reports a fault; see dmesg";
	default:
		return NULL;
	}
}

static int ignore_name(const char *name, void *arg)
{
	return 0;
}

static const char *explain_no_gpu(void)
{
	char state[GL2_WORD_SIZE];

	if (!sys_read_line(MODULE "/initstate", state, sizeof(state)))
		return NO_GPU;
	if (sys_list("/sys/bus", ignore_name, NULL) == -ENOENT)
		return NO_SYSFS;
	return "the amdgpu_gl2 module is not loaded; run 'sudo modprobe amdgpu_gl2'";
}

/* The host's user namespace maps every ID.  A kernel without user namespaces has no map. */
static bool is_in_user_namespace(void)
{
	char map[GL2_NAME_SIZE];

	return !sys_read_line("/proc/self/uid_map", map, sizeof(map)) &&
	       strcmp(strrchr(map, ' ') ?: "", " 4294967295");
}

/* perf and the module refuse with EACCES.  Docker's and Podman's seccomp filters give EPERM. */
static const char *explain_permission(int err)
{
	char level[GL2_WORD_SIZE];

	if (is_in_user_namespace())
		return IN_USER_NAMESPACE;
	if (err == -EPERM)
		return FILTERED;
	/* Debian's kernel has a level of its own. */
	sys_read_line("/proc/sys/kernel/perf_event_paranoid", level, sizeof(level));
	if (atoi(level) > 2)
		return TOO_PARANOID;
	return "permission denied; use sudo, or give this program or its container CAP_PERFMON";
}

const char *gl2_explain_error(const struct gl2_gpu *gpu, int err)
{
	switch (-err) {
	case EACCES:
	case EPERM:
		return explain_permission(err);
	case EBUSY:
		return remedy_for_fault(GL2_STATUS_PREEMPTED);
	case ENODEV:
	case ENOENT:
		return gpu ? remedy_for_fault(GL2_STATUS_UNBOUND) : explain_no_gpu();
	case EIO:
		if (gpu && gl2_gpu_status(gpu) == GL2_STATUS_GATED)
			return remedy_for_fault(GL2_STATUS_GATED);
		return remedy_for_fault(GL2_STATUS_UNRESPONSIVE);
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

/* Add "MISSED of ENABLED ms", with this many decimals in the first. */
static void append_times(char *text, int decimals, const struct gl2_value *value)
{
	bool in_ms = value->enabled_ns >= LEAST_IN_MS;
	double unit = in_ms ? NSEC_PER_MSEC : 1000;

	append_text(text, "%.*f of %.0f %s", decimals, value->missed_ns / unit,
		    value->enabled_ns / unit, in_ms ? "ms" : "us");
}

static void explain_loss(char *text, const struct gl2_gpu *gpu, const struct gl2_value *value)
{
	const struct gl2_block_info *block = gl2_gpu_block(gpu, value->block);

	append_text(text, "%s ", block ? block->name : "a block");
	if (value->window_closed)
		return append_text(text, "has work but counts none: its window is closed");
	append_text(text, "lost ");
	append_times(text, 1, value);
	if (gl2_status_is_fault(value->fault))
		append_text(text, " (%s)", gl2_status_name(value->fault));
}

static void explain_wait(char *text, const char *cause, const struct gl2_value *value)
{
	append_text(text, "%s for ", cause);
	append_times(text, 0, value);
}

static void explain_turns(char *text, const char *cause, const struct gl2_value *value)
{
	append_text(text, "%s; exact %s", cause,
		    value->split ? "only with fewer events in the formula" :
		    !value->takes_turns ? "if no other program counts" :
		    value->shared ? "if named alone, while no other program counts" :
				    "if named alone");
}

void gl2_explain_missing(const struct gl2_plan *plan, const struct gl2_value *value,
			 char text[GL2_TEXT_SIZE])
{
	const struct gl2_gpu *gpu = gl2_plan_gpu(plan);

	*text = '\0';
	switch (value->missing) {
	case GL2_NOT_MISSING:
		return;
	case GL2_MISSING_UNAVAILABLE:
		return append_text(text, "%s cannot count it", gl2_gpu_chip(gpu));
	case GL2_MISSING_NOT_STARTED:
		return append_text(text, "counting was not enabled");
	case GL2_MISSING_LOST:
		return explain_loss(text, gpu, value);
	case GL2_MISSING_CROWDED_OUT:
		return explain_wait(text, "another program had the counters", value);
	case GL2_MISSING_OVERDUE:
		return explain_wait(text, "the passes were not rotated", value);
	case GL2_MISSING_NO_TURN:
		return explain_turns(text, "it had no turn on the counters", value);
	case GL2_MISSING_FEW_TURNS:
		return explain_turns(text, "it had too few turns", value);
	case GL2_MISSING_BURSTS:
		return explain_turns(text, "the work came in bursts", value);
	case GL2_MISSING_UNSURE_ZERO:
		return explain_turns(text, "a burst may have been missed", value);
	case GL2_MISSING_ZERO_DIVISOR:
		return append_text(text, "%s is zero", value->divisor);
	case GL2_MISSING_OUT_OF_RANGE:
		return append_text(text, "the result is too large for a number");
	}
}
