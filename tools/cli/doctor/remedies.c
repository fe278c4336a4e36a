// SPDX-License-Identifier: GPL-2.0
/* What to advise when the counters stand still, or lose time. */
#include <errno.h>

#include "doctor.h"
#include "messages.h"

/* Add the remedy for counters that stand still. */
void advise_profile_level(const struct report *report, struct check *check)
{
	if (starts_with(report->seen.level, "profile_"))
		check_remedy(check,
			     "profile_standard should start them, but %s has not; %s",
			     report->seen.level, REPORT_IT);
	else
		check_remedy(check,
			     "run 'echo profile_standard | sudo tee %s/%s/%s'; it pins the clocks, so write auto afterwards",
			 PCI_DEVICES, report->address, LEVEL_FILE);
}

/* The status can come and go between two reads of it, but the log remembers. */
static bool met(const struct report *report, enum gl2_status fault, enum gl2_status wanted,
		const char *opening)
{
	return fault == wanted || log_find(report, report->log_start, opening, NULL);
}

/* The module logs a reset only while an event is open, and not twice in a few seconds. */
bool gpu_was_reset(const struct report *report, enum gl2_status fault)
{
	return met(report, fault, GL2_STATUS_RESETTING, "the GPU is being reset") ||
	       log_find(report, report->log_start, AMDGPU_RESET_LINE, NULL);
}

/* Give the remedy if the GPU was reset.  @fault is the PMU's status, if that showed a fault. */
bool explain_reset(struct report *report, struct check *check, enum gl2_status fault)
{
	if (!gpu_was_reset(report, fault))
		return false;

	/* If counting hung the GPU, a riskier step could hang it for good. */
	report_halt(report, GPU_FAULT);
	check_remedy(check,
		     "amdgpu reset the GPU while doctor was %s; %s says why; if that happens only under doctor, attach this report to a bug",
		     report->step, SEE_DMESG);
	return true;
}

void explain_loss(struct report *report, struct check *check, enum gl2_status fault)
{
	if (explain_reset(report, check, fault))
		return;

	if (met(report, fault, GL2_STATUS_UNBOUND, "amdgpu was unbound")) {
		check_remedy(check, "%s", gl2_explain_error(report->gpu, -ENODEV));
	} else if (met(report, fault, GL2_STATUS_SUSPENDED, "the GPU is suspended")) {
		check_remedy(check, "the GPU was suspended meanwhile; try again");
	} else if (met(report, fault, GL2_STATUS_PREEMPTED, "another profiler")) {
		check_remedy(check, "stop other profilers and try again");
	} else if (index_has_moved(report)) {
		check_remedy(check,
			     "GRBM_GFX_INDEX moves under the module, so this GPU's firmware may share it; no setting helps; see %s and %s",
			     SEE_DMESG, REPORT_IT);
	} else {
		check_remedy(check, "%s says why; if it happens again, %s", SEE_DMESG, REPORT_IT);
	}
}
