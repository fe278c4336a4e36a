// SPDX-License-Identifier: GPL-2.0
#include "audit.h"

#define CALIBRATION_MS	2
#define LOG_INTERVAL_NS	(5 * NSEC_PER_SEC)

static u64 truth(const struct audit *audit)
{
	return gpu_truth_of(audit->spec) - audit->origin;
}

void audit_open(struct audit *audit, const char *spec, const char *load)
{
	*audit = (struct audit){};
	snprintf(audit->spec, sizeof(audit->spec), "%s", spec);

	audit->origin = gpu_truth_of(spec);
	gpu_load(text("%s ms=%d", load, CALIBRATION_MS));
	audit->per_ms = truth(audit) / CALIBRATION_MS;
	audit->per_ms += audit->per_ms / 100 + MAX_INSTANCES;	/* rounding */

	audit->lost_fd = event_open(text("lost_ns,pinned,instances=%#llx", BIT(event_block(spec))));
	audit->fd = event_open(audit->spec);
	audit->origin = gpu_truth_of(audit->spec);
}

u64 audit_lost(struct audit *audit)
{
	return event_count(audit->lost_fd);
}

/* The total has neither fallen nor passed the truth. */
bool audit_sane(struct audit *audit)
{
	u64 before = audit->count, most;

	audit->count = event_count(audit->fd);
	most = truth(audit);
	if (audit->count >= before && audit->count <= most)
		return true;
	warnx("%s went from %llu to %llu; the truth is %llu", audit->spec, before, audit->count,
	      most);
	return false;
}

bool audit_exact(struct audit *audit)
{
	if (audit_sane(audit) && audit->count == truth(audit))
		return true;
	warnx("%s is %llu, not %llu", audit->spec, audit->count, truth(audit));
	return false;
}

/* What is missing from the total would have fitted in the time that is reported as lost. */
bool audit_accounted(struct audit *audit)
{
	u64 missing, lost;

	if (!audit_sane(audit))
		return false;
	missing = truth(audit) - audit->count;
	lost = audit_lost(audit);
	if (missing <= (double)lost * audit->per_ms / NSEC_PER_MSEC)
		return true;
	warnx("%s misses %llu at %llu a ms, but only %llu ns are lost", audit->spec, missing,
	      audit->per_ms, lost);
	return false;
}

/* No time is being lost at present. */
bool audit_settled(struct audit *audit)
{
	u64 lost = audit_lost(audit);

	sleep_ms(100);
	event_count(audit->fd);
	return lost == audit_lost(audit);
}

/* Whatever happened before, the event is counting now: a new load is exact. */
bool audit_counts(struct audit *audit)
{
	u64 missing, lost;

	/* Other events may cause a probe, which borrows the counter and says so. */
	for (int try = 0; try < 3; try++) {
		/* The status comes back a moment before the selects and baselines do. */
		if (!status_becomes("counting") || !eventually(audit_settled(audit)) ||
		    !audit_sane(audit))
			return false;

		missing = truth(audit) - audit->count;
		lost = audit_lost(audit);
		gpu_load("mixed ms=10");
		if (!audit_sane(audit))
			return false;
		missing = truth(audit) - audit->count - missing;
		if (!missing)
			return true;
		lost = audit_lost(audit) - lost;
		warnx("%s missed %llu of a new load, and lost %llu ns", audit->spec, missing, lost);
		if (!lost)
			break;
	}
	return false;
}

/* A module that reported all time as lost would pass the checks above. */
bool audit_loses_no_more(struct audit *audit)
{
	u64 lost = audit_lost(audit);

	gpu_load("mixed ms=300");
	return audit_sane(audit) && audit_lost(audit) == lost;
}

/*
 * The module logs each message at most once in five seconds, so an earlier test's line
 * could hold back this test's.  Reloading the module clears that limit.
 * Returns the time to pass to message_logged().
 */
u64 reset_rate_limits(void)
{
	reload_module();
	return now_ns();
}

/* The message has been logged since the module was loaded, and no more often than its limit. */
bool message_logged(const char *needle, u64 since)
{
	u64 lines;

	if (!eventually(kernel_log_count(needle, since))) {
		warnx("no line of the log has '%s'", needle);
		return false;
	}
	lines = kernel_log_count(needle, since);
	if (lines <= 1 + (now_ns() - since) / LOG_INTERVAL_NS)
		return true;
	warnx("%llu lines of the log have '%s'", lines, needle);
	return false;
}
