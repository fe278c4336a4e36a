// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "messages.h"

/* Say why a value of @plan is missing.  @text is left empty if the value is there. */
void explain_missing(char text[TEXT_MAX], const struct gl2_plan *plan,
		     const struct gl2_value *value)
{
	char reason[GL2_TEXT_SIZE];

	if (value->missing == GL2_MISSING_OVERDUE)
		return format_to(text, TEXT_MAX, "amdgpu-gl2 was stopped for %.0f of %.0f ms",
				 1.0 * value->missed_ns / NSEC_PER_MSEC,
				 1.0 * value->enabled_ns / NSEC_PER_MSEC);
	if (value->missing == GL2_MISSING_ZERO_DIVISOR && !strcmp(value->divisor, "clock"))
		return format_to(text, TEXT_MAX, "amdgpu gave no reading of the clock");
	gl2_explain_missing(plan, value, reason);
	format_to(text, TEXT_MAX, "%s", reason);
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
