/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's log, which a test can search. */
#ifndef SHIM_LOG_H
#define SHIM_LOG_H

#define RATELIMIT_MSG_ON_RELEASE	0

struct ratelimit_state {
	u64 interval_ns;
	u64 quiet_until;
};

void ratelimit_state_init(struct ratelimit_state *state, int jiffies, int burst);
bool __ratelimit(struct ratelimit_state *state);

#define ratelimit_set_flags(...)

/* Everything that has been printed.  A test may empty this. */
extern char shim_log[4096];

void pr_warn(const char *format, ...);

#define pr_debug(...)	((void)snprintf(NULL, 0, __VA_ARGS__), \
			 shim_require(!shim.irqs_off, "a debug message with interrupts off"))

/* End the test, as failed, unless @condition holds. */
#define shim_require(condition, ...)	((condition) ? (void)0 : shim_fail(__VA_ARGS__))
#define WARN_ON(condition)		shim_require(!(condition), "WARN_ON(%s)", #condition)
#define shim_fail(...)			(shim_report(__VA_ARGS__), _exit(EXIT_FAILURE))

void shim_report(const char *format, ...);

#endif
