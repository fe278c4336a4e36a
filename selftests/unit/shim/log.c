// SPDX-License-Identifier: GPL-2.0
/* The kernel's log, and the report of a rule that has been broken. */
#include <sanitizer/common_interface_defs.h>
#include <stdarg.h>

char shim_log[4096];

void ratelimit_state_init(struct ratelimit_state *state, int jiffies, int burst)
{
	assert(burst == 1);
	*state = (struct ratelimit_state){ .interval_ns = jiffies * NSEC_PER_JIFFY };
}

bool __ratelimit(struct ratelimit_state *state)
{
	if (shim.now < state->quiet_until)
		return false;
	state->quiet_until = shim.now + state->interval_ns;
	return true;
}

void pr_warn(const char *format, ...)
{
	size_t used = strlen(shim_log);
	va_list args;

	shim_require(!shim.irqs_off, "printing with interrupts off, where perf may hold any lock");
	va_start(args, format);
	vsnprintf(shim_log + used, sizeof(shim_log) - used, format, args);
	va_end(args);
}

void shim_report(const char *format, ...)
{
	va_list args;

	fprintf(stderr, "# at %llu ns: ", shim.now);
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
	__sanitizer_print_stack_trace();
}
