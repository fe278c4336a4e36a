// SPDX-License-Identifier: GPL-2.0
/* Whether samples of the built-in load's waves name its process, and how many have a PC. */
#include <errno.h>
#include <string.h>

#include "doctor.h"
#include "waves.h"

#define POLL_NS		(50 * NSEC_PER_MSEC)
#define SHORTEST_NS	NSEC_PER_SEC
#define LONGEST_NS	(3 * NSEC_PER_SEC)
/* This many samples give a share to within 7 points, and fewer than FEW give none. */
#define ENOUGH		200
#define FEW		30
/* The least share of the named waves that is the load's.  A desktop at rest has far less. */
#define OWN_SHARE	0.8
/* With more than this share lost or unknown, a profile says little.  A gfx1151 had 20%. */
#define MOST		0.5

/* For JSON.  A newer module's further reasons are among the unknown, but get no name. */
static const char *const pc_reasons[] = {
	[GL2_PC_NO_ANSWER] = "no_answer",
	[GL2_PC_WAVE_ENDED] = "wave_ended",
	[GL2_PC_IMPLAUSIBLE] = "implausible",
	[GL2_PC_IN_TRAP] = "in_trap",
};

/* But for @samples, these are sums of the samples' weights. */
struct tally {
	pid_t load;
	u64 samples, all;
	u64 own, others, kernel, nameless;
	u64 no_pc, no_pc_because[ARRAY_SIZE(pc_reasons)];
};

/* If not, this records why. */
bool samples_can_be_checked(struct report *report)
{
	if (waves_are_on())
		return true;
	report_record(report, "samples", SKIPPED, "not tried: %s",
		      waves_explain(report->gpu, -ENXIO));
	return false;
}

static void take_sample(const struct wave *wave, void *arg)
{
	struct tally *tally = arg;

	tally->samples++;
	tally->all += wave->weight;
	if (wave->raw.owner_state == GL2_OWNER_KNOWN && wave->pid == tally->load)
		tally->own += wave->weight;
	else if (wave->raw.owner_state == GL2_OWNER_KNOWN ||
		 wave->raw.owner_state == GL2_OWNER_ELSEWHERE)
		tally->others += wave->weight;
	else if (wave->raw.owner_state == GL2_OWNER_KERNEL)
		tally->kernel += wave->weight;
	else
		tally->nameless += wave->weight;

	if (wave->raw.pc_state == GL2_PC_KNOWN)
		return;
	tally->no_pc += wave->weight;
	if (wave->raw.pc_state < ARRAY_SIZE(pc_reasons))
		tally->no_pc_because[wave->raw.pc_state] += wave->weight;
}

static bool is_unresponsive(const struct wave_totals *totals)
{
	return !strcmp(totals->status, gl2_status_name(GL2_STATUS_UNRESPONSIVE));
}

/* The PMU's status shows a fault only while the event is enabled, so the totals are read first. */
static void sample_load(struct work *work, struct waves *waves, struct tally *tally,
			struct wave_totals *totals)
{
	u64 start = now_ns();

	own_load_begin(work);
	waves_enable(waves, true);
	do {
		work_wait(work, now_ns() + POLL_NS);
		waves_drain(waves, take_sample, tally);
		waves_read(waves, totals);
	} while (work->own.running && !is_unresponsive(totals) &&
		 now_ns() - start < (tally->samples < ENOUGH ? LONGEST_NS : SHORTEST_NS));
	waves_enable(waves, false);
	own_load_end(work);
}

/* No address goes into the report: it could be another user's. */
static void note_tally(struct report *report, const struct tally *tally,
		       const struct wave_totals *totals)
{
	struct json_object *facts = json_add_object(report->facts, "samples"), *o;
	double all = tally->all;

	json_add_count(facts, "count", tally->samples);
	json_add_count(facts, "enabled_ns", totals->enabled_ns);
	json_add_count(facts, "lost_ns", totals->lost_ns);
	o = json_add_object(facts, "owners");
	json_add_real(o, "load", tally->own / all);
	json_add_real(o, "others", tally->others / all);
	json_add_real(o, "kernel", tally->kernel / all);
	json_add_real(o, "unknown", tally->nameless / all);
	json_add_real(facts, "unknown_pc", tally->no_pc / all);
	o = json_add_object(facts, "unknown_pc_reasons");
	for (int i = GL2_PC_NO_ANSWER; i < ARRAY_SIZE(pc_reasons); i++)
		json_add_real(o, pc_reasons[i], tally->no_pc_because[i] / all);
}

static void judge_owners(struct report *report, const struct tally *tally)
{
	u64 not_own = tally->others + tally->kernel;
	bool nameless = tally->nameless > MOST * tally->all;
	bool misnamed = tally->own < OWN_SHARE * (tally->own + not_own);
	struct check *check;

	check = report_record(report, "samples",
			      nameless ? WARNING : !misnamed ? PASSED :
			      report->seen.busy_before ? UNDECIDED : WARNING,
			      "of %llu samples, %.0f%% name the load's process, %.0f%% another owner and %.0f%% none",
			      tally->samples, 100.0 * tally->own / tally->all,
			      100.0 * not_own / tally->all, 100.0 * tally->nameless / tally->all);
	if (check->verdict == UNDECIDED)
		check_remedy(check, "The GPU has other work.  End it and try again.");
	else if (check->verdict == WARNING)
		check_remedy(check, "do not trust the processes in a profile of this GPU, and %s",
			     REPORT_IT);
}

static void judge_pcs(struct report *report, const struct tally *tally)
{
	double share = 1.0 * tally->no_pc / tally->all;
	struct check *check = report_record(report, "sample_pcs", share > MOST ? WARNING : PASSED,
					    "the PC is unknown in %.0f%% of them", 100 * share);

	if (check->verdict == WARNING)
		check_remedy(check, "a profile of this GPU says little about kernels; " REPORT_IT);
}

static void record_hang(struct report *report)
{
	check_remedy(report_record(report, "samples", FAILED,
				   "the GPU stopped answering while its waves were read"),
		     "load the module without wave_sampling=1, see %s, and attach this report to a bug",
		     SEE_DMESG);
	report_halt(report, GPU_FAULT);
}

static void judge(struct report *report, const struct tally *tally,
		  const struct wave_totals *totals)
{
	if (is_unresponsive(totals))
		return record_hang(report);
	/* The end of the step records a reset. */
	work_check(report);
	if (is_halted(report) || gpu_was_reset(report, GL2_STATUS_IDLE))
		return;

	if (totals->lost_ns > MOST * totals->enabled_ns) {
		explain_loss(report,
			     report_record(report, "samples", WARNING,
					   "the waves could not be read for %.0f%% of the time",
					   100.0 * totals->lost_ns / totals->enabled_ns),
			     GL2_STATUS_IDLE);
	} else if (tally->samples < FEW) {
		check_remedy(report_record(report, "samples", tally->samples ? UNDECIDED : WARNING,
					   "only %llu waves were found in %.1f s of the load",
					   tally->samples, totals->enabled_ns / 1e9),
			     "The built-in load keeps the shaders busy, so %s.", REPORT_IT);
	} else {
		judge_owners(report, tally);
		judge_pcs(report, tally);
	}
}

/* Sampling needs CAP_PERFMON even where counting does not. */
static void record_refusal(struct report *report, int err)
{
	const char *reason = waves_explain(report->gpu, err);

	if (err == -EACCES || err == -EPERM || err == -ENOBUFS)
		report_record(report, "samples", SKIPPED, "not tried: %s", reason);
	else
		check_remedy(report_record(report, "samples", FAILED,
					   "the module refuses to sample: %s", strerror(-err)),
			     "%s", reason);
}

void check_samples(struct report *report)
{
	struct tally tally = { .load = load_pid(&report->work->own.loads[LOAD_COMPUTE]) };
	struct wave_totals totals;
	struct waves waves;
	int err = waves_open(&waves, report->gpu, DEFAULT_WAVE_RATE);

	if (err)
		return record_refusal(report, err);
	sample_load(report->work, &waves, &tally, &totals);
	waves_close(&waves);
	note_tally(report, &tally, &totals);
	judge(report, &tally, &totals);
}
